"""Plain text. Every line begins with our own words, so none can be a command to a CI runner."""

from collections.abc import Iterator, Sequence

from courseware.arithmetic.display import counted
from courseware.files.writing import loggable
from courseware.grading.results import Result, TaskResult
from courseware.reports.summary import LessonSummary, summaries
from courseware.reports.wording import (
    SIGNS,
    marked,
    marks,
    once_per_task,
    own_account,
    share,
    shortened,
    standing,
    tally,
    verdict,
)

WORDS = {"met": "PASS ", "not-met": "FAIL ", "error": "ERROR"}
BAR, TOP = 20, 5


def render(results: Sequence[Result]) -> Iterator[str]:
    alone = len(results) == 1
    line = once_per_task(_task_line)
    for result in results:
        yield loggable(_heading(result)) + "\n"
        for task in marked(result):
            if alone or task.status != "correct":
                yield line(task)
        for remark in (*result.errors, *result.warnings):
            yield loggable(f"  ! {remark}") + "\n"
        if result.account:
            yield f"  {own_account(result.account)}\n"
    if not alone:
        yield from (loggable(line) + "\n" for line in class_summary(results))


def _task_line(task: TaskResult) -> str:
    return loggable(f"  {SIGNS[task.status]} {task.id}: {verdict(task)}") + "\n"


def _heading(result: Result) -> str:
    about = f", {result.lesson}" if result.lesson else ""
    if result.variant:
        about += f", variant {result.variant}"
    return f"{WORDS[result.gate]} {result.name} ({result.place}{about}): {standing(result)}"


def class_summary(results: Sequence[Result]) -> Iterator[str]:
    for summary in summaries(results):
        if summary.size > 1:
            yield from _lesson(summary)
    yield ""
    if twice := sum(result.duplicate for result in results):
        yield f"{twice:,} submissions share a learner's name with another. All are counted."
    yield tally(results)


def _lesson(summary: LessonSummary) -> Iterator[str]:
    yield ""
    yield f"Lesson {summary.id}: {summary.met:,} of {summary.size:,} met the gate"
    yield (
        f"  Scores out of {marks(summary.max_score)}: lowest {marks(min(summary.scores))}, "
        f"median {marks(summary.median)}, mean {float(summary.mean):.2f}, "
        f"highest {marks(max(summary.scores))}"
    )
    width = max([4, *(len(task.id) for task in summary.tasks)])
    yield f"  {'Task':<{width}}  {'Right':<{BAR + 5}}  Discrimination"
    for task in summary.tasks:
        bar = ("█" * round(task.facility * BAR)).ljust(BAR, "·")
        right = share(task.statuses["correct"], summary.size)
        correlation = "–" if task.discrimination is None else f"{task.discrimination:.2f}"
        yield f"  {task.id:<{width}}  {bar} {right:>4}  {correlation:>5}"
    if summary.slips:
        yield "  Commonest slips"
    for slip in summary.slips[:TOP]:
        yield f"  {slip.learners:>6,} × {slip.name} ({slip.tasks}): {slip.meaning}"
    if summary.unexplained:
        yield "  Common wrong answers that no slip explains"
    for answer in summary.unexplained[:TOP]:
        yield f"  {answer.learners:>6,} × {answer.tasks}: {shortened(answer.name)}"
    yield from _predictions(summary)


def _predictions(summary: LessonSummary) -> Iterator[str]:
    if summary.options:
        common = ", ".join(f"{option.id} ({option.learners:,})" for option in summary.options[:TOP])
        yield f"  Predictions: {common}"
    # Learners read this format too, and are told the outcome only once they have met the gate.
    passed = (result.prediction for result in summary.results if result.gate == "met")
    if told := [each.held for each in passed if each and each.held is not None]:
        held = f"{sum(told):,} of {counted(len(told), 'prediction')} held"
        yield f"  Among those who met the gate, {held}"
