"""The instructor's report: one page that needs no other file and runs no script."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from markupsafe import Markup

from courseware.arithmetic.display import counted
from courseware.grading.results import Result, TaskResult
from courseware.markup.pages import environment
from courseware.reports import wording
from courseware.reports.summary import FEWEST, summaries

Macro = Callable[[TaskResult], str]


def render(results: Sequence[Result]) -> Iterator[str]:
    lessons = summaries(results)
    pieces = environment.get_template("reports/report.html").generate(
        title=lessons[0].title if len(lessons) == 1 else counted(len(lessons), "lesson"),
        results=results,
        lessons=lessons,
        wording=wording,
        rows=_rows,
        fewest=FEWEST,
    )
    while batch := list(islice(pieces, 100)):
        yield wording.inert_markup("".join(batch))


def _rows(
    results: list[Result], feedback: Macro, sign: Macro
) -> Iterator[tuple[Result, str, Markup, Markup, str, list[str]]]:
    """Each result, its score, feedback, signs, slips and remarks. Jinja is slow to make calls."""
    feedback, sign = wording.once_per_task(feedback), wording.once_per_task(sign)
    for result in sorted(results, key=lambda result: result.name.casefold()):
        yield (
            result,
            wording.marks(wording.score_of(result)),
            Markup("".join(map(feedback, result.tasks))),
            Markup("".join(map(sign, result.tasks))),
            ", ".join({task.slip: None for task in result.tasks if task.slip}),
            wording.remarks(result),
        )
