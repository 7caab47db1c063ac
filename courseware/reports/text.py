"""Plain text. Every line begins with our own words, so none can be a command to a CI runner."""

from collections import Counter
from collections.abc import Iterator, Sequence

from courseware.arithmetic.display import counted
from courseware.files.writing import loggable
from courseware.grading.results import Result
from courseware.reports.summary import LessonSummary, summaries
from courseware.reports.wording import (
    SIGNS,
    marks,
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
    said: dict[int, str] = {}  # A class shares most of its task records.
    for result in results:
        yield loggable(_heading(result)) + "\n"
        for task in result.tasks:
            if alone or task.status != "correct":
                if id(task) not in said:
                    said[id(task)] = loggable(f"  {SIGNS[task.status]} {task.id}: {verdict(task)}")
                yield said[id(task)] + "\n"
        for remark in (*result.errors, *result.warnings):
            yield loggable(f"  ! {remark}") + "\n"
    if not alone:
        yield from (loggable(line) + "\n" for line in class_summary(results))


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
        sorts = "–" if task.discrimination is None else f"{task.discrimination:.2f}"
        yield f"  {task.id:<{width}}  {bar} {right:>4}  {sorts:>5}"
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
    made = [(r.prediction, r.gate) for r in summary.results if r.prediction]
    counts = Counter([prediction.given for prediction, _ in made if prediction.held is not None])
    if counts:
        common = ", ".join(f"{id} ({count:,})" for id, count in counts.most_common(TOP))
        yield f"  Predictions: {common}"
    # Learners read this format too, and are told the outcome only once they have met the gate.
    if told := [each.held for each, gate in made if gate == "met" and each.held is not None]:
        held = f"{sum(told):,} of {counted(len(told), 'prediction')} held"
        yield f"  Among those who met the gate, {held}"
