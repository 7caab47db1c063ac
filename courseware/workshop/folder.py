"""The folder in which a learner writes code: what `courseware code` and the terminal ask of it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median

from courseware.course.calls import read_calls
from courseware.course.forms import CodeForm
from courseware.course.runs import Run
from courseware.figures import Figure, Plot, Series, other_colour
from courseware.files import Fault, InputError
from courseware.workshop.runner import Outcome, Runner
from courseware.workshop.starter import file_for

CURVE_SECONDS = 10  # For each of its calls.
YOURS = "Your code"


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._runners: list[Runner] = []

    def results(self, forms: Mapping[str, CodeForm]) -> dict[str, str]:
        """Each task's answer. Raises InputError or Cancelled."""
        outcomes = self._run(next(iter(forms.values())), [form.calls for form in forms.values()])
        pairs = zip(forms.items(), outcomes, strict=True)
        return {id: outcome.written(form.stamp) for (id, form), outcome in pairs}

    def cancel(self) -> None:
        """End every run that is under way."""
        for runner in [*self._runners]:
            runner.cancel()

    def _run(self, form: CodeForm, tasks: Sequence[str], seconds: float = 0) -> list[Outcome]:
        file = file_for(form, self.path)
        try:
            for calls in tasks:
                read_calls(calls)
        except ValueError:
            message = "This task's calls hold more than numbers and lists, so nothing is run."
            raise InputError(Fault(str(file), None, message)) from None
        self._runners.append(runner := Runner(file, [x.name for x in form.starter], seconds))
        try:
            return runner.run(tasks)
        finally:
            self._runners.remove(runner)

    def with_curve(self, form: CodeForm, figures: Sequence[Figure]) -> list[Figure]:
        """The figures, with the line that the learner's code gives added to each plot."""
        assert form.curve
        (outcome,) = self._run(form, [form.curve.calls], CURVE_SECONDS)
        found: dict[int, list[float]] = {}
        for x, result in zip(form.curve.x, outcome.results, strict=False):
            if type(result) in (int, float):
                found.setdefault(x, []).append(result)
        points = {x: median(results) for x, results in found.items()}
        note = f" Your line ends early. Your code {outcome.stop.text}" if outcome.stop else ""
        return [_with_line(x, points, note) if isinstance(x, Plot) else x for x in figures]


def _with_line(plot: Plot, points: Mapping[int, float], note: str) -> Plot:
    cells = {str(x): f"{y:.4f}" for x, y in points.items()}
    rows = [(*row, cells.get("".join(row[:1]).replace(",", ""), "")) for row in plot.table.rows]
    table = plot.table._replace(columns=(*plot.table.columns, YOURS), rows=rows)
    line = [Series(YOURS, [*points], [*points.values()], colour=other_colour(0))] if points else []
    return plot._replace(series=(*plot.series, *line), table=table, note=plot.note + note)


def asides(answer: str) -> list[str]:
    """What is worth a word though the results are right: the first printing, and the remarks."""
    run = Run.read(answer)
    return [*[*run.printed.values()][:1], *run.remarks]
