"""The HTML report's rows for each learner."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice

from courseware.grading.results import Result
from courseware.reports.html_parts import card, row, table
from courseware.reports.summary import LessonSummary
from courseware.reports.wording import SIGNS, marks, safe, verdict

# A browser lays out only the blocks in view, which keeps a large class quick to open.
BLOCK = 100
GATES = {
    "met": '<span class="tag met">met</span>',
    "not-met": '<span class="tag alert">not met</span>',
}


def ungraded(results: Sequence[Result]) -> Iterator[str]:
    rows = [
        row(
            f"<b>{safe(result.name)}</b><small>{safe(result.place)}</small>",
            "<br>".join(map(safe, [*map(str, result.errors), *result.warnings])),
        )
        for result in results
    ]
    return card("Not graded", _blocks("errors", ("Learner", "Why"), rows), "ungraded")


def learners(lesson: LessonSummary, title: str) -> Iterator[str]:
    return card(safe(title), _learners(lesson), f"learners-{lesson.id}")


def _learners(lesson: LessonSummary) -> Iterator[str]:
    signs = ", ".join(f"{sign} {status}" for status, sign in SIGNS.items())
    yield (
        '<p class="note"><label><input type="checkbox" class="only"> Only those who have not met '
        f"the gate</label>Tasks in order: {', '.join(task.id for task in lesson.tasks)}. {signs}. "
        "Open a name for its feedback and takeaway.</p>"
    )
    said: dict[int, str] = {}  # A class shares most of its task records.
    ordered = sorted(lesson.results, key=lambda result: result.name.casefold())
    headings = ("Learner", "Gate", ">Score", "Tasks", "Slips", "Prediction")
    yield from _blocks("learners", headings, (_row(result, said) for result in ordered))


def _blocks(kind: str, headings: Sequence[str], rows: Iterable[str]) -> Iterator[str]:
    rest = iter(rows)
    while block := list(islice(rest, BLOCK)):
        yield f'<div class="block" style="--rows:{len(block)}">'
        yield from table(kind, headings, block)
        yield "</div>"


def _row(result: Result, said: dict[int, str]) -> str:
    details = [safe(result.place + (f", variant {result.variant}" if result.variant else ""))]
    for task in result.tasks:
        if task.status != "correct":
            if id(task) not in said:
                said[id(task)] = f"<b>{task.id}</b> {safe(verdict(task))}"
            details.append(said[id(task)])
    details += [f"<b>{id}</b> {safe(text)}" for id, text in result.texts]
    if result.takeaway:
        details.append(f"<b>Takeaway</b> {safe(result.takeaway)}")
    details += map(safe, result.warnings)
    flag = "twice" if result.duplicate else "note" if result.warnings else ""
    name = safe(result.name) + (f' <span class="tag warn">{flag}</span>' if flag else "")
    prediction = result.prediction
    return row(
        f"<details><summary>{name}</summary><p>{'<p>'.join(details)}</details>",
        GATES[result.gate],
        f">{marks(result.score)}",
        "".join([_sign(task.id, task.status) for task in result.tasks]),
        safe(", ".join(dict.fromkeys([task.slip for task in result.tasks if task.slip]))),
        safe(prediction.given) + (" ✓" if prediction.held else "") if prediction else "",
        kind=result.gate,
    )


@cache
def _sign(id: str, status: str) -> str:
    return f'<i class="{status}" title="{id}">{SIGNS[status]}</i>'
