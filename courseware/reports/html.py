"""The instructor's report: one page that needs no other file and runs no script."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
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
    results: list[Result], feedback: Macro, sign: Macro, cells: Callable[..., str]
) -> Iterator[tuple[Result, Markup, list[str], str]]:
    """Each result, its feedback, its remarks and its other cells. Jinja is slow to make calls."""
    feedback, sign = wording.once_per_task(feedback), wording.once_per_task(sign)
    cells = cache(cells)
    for result in sorted(results, key=lambda result: result.name.casefold()):
        score = wording.marks(wording.score_of(result))
        signs = Markup("".join(map(sign, result.tasks)))
        slips = ", ".join({task.slip: None for task in result.tasks if task.slip})
        yield (
            result,
            Markup("".join(map(feedback, result.tasks))),
            wording.remarks(result),
            cells(result.gate, score, signs, slips, result.prediction),
        )
