"""The instructor's report: one page that needs no other file and runs no script."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from markupsafe import Markup

from courseware.arithmetic.display import counted
from courseware.grading.results import Result, TaskResult
from courseware.markup.pages import environment
from courseware.reports import wording
from courseware.reports.summary import FEWEST, summaries


def render(results: Sequence[Result]) -> Iterator[str]:
    lessons = summaries(results)
    pieces = environment.get_template("reports/report.html").generate(
        title=lessons[0].title if len(lessons) == 1 else counted(len(lessons), "lesson"),
        results=results,
        lessons=lessons,
        wording=wording,
        for_tasks=_for_tasks,
        fewest=FEWEST,
    )
    while batch := list(islice(pieces, 100)):
        yield wording.inert_markup("".join(batch))


def _for_tasks(macro: Callable[[TaskResult], Markup]) -> Callable[[Result], Markup]:
    """A function that gives the macro's markup for all of a result's tasks, quicker than a loop."""
    cached = wording.once_per_task(macro)
    return lambda result: Markup("".join(map(cached, result.tasks)))
