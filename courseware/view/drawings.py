"""The figures that a source has shown."""

from collections.abc import Mapping, Sequence

from courseware.course.fields import Expression
from courseware.course.problem import Problem
from courseware.figures import Figure, Live, Progress
from courseware.files.fingerprints import fingerprint
from courseware.flow.session import Refused
from courseware.view.page import Experiment, Shown


class Drawings:
    """Each is computed once. An experiment keeps its id from page to page."""

    def __init__(self) -> None:
        self._drawn: dict[str, Figure | Live] = {}  # By what is drawn, wherever it is asked for.
        self._shown: dict[tuple[Problem, Expression], Figure | Experiment] = {}

    def of(self, problem: Problem, formulas: Sequence[Expression]) -> Shown:
        shown = self._shown
        for formula in formulas:
            if (problem, formula) not in shown:
                shown[problem, formula] = self._figure(problem, formula)
        return tuple([shown[problem, formula] for formula in formulas])

    def _figure(self, problem: Problem, formula: Expression) -> Figure | Experiment:
        id = fingerprint([problem.variant, formula.node, sorted(problem.chosen.items())])
        if id not in self._drawn:
            (self._drawn[id],) = problem.figures([formula])
        if isinstance(figure := self._drawn[id], Live):
            return Experiment(id, figure.title, tuple(figure.knobs), figure.note)
        return figure

    def run(
        self, experiment: str, settings: Mapping[str, str], progress: Progress
    ) -> Sequence[Figure]:
        if not isinstance(live := self._drawn.get(experiment), Live):
            raise Refused("No such experiment is on show.")
        if any(settings.get(knob.name, knob.start) not in knob.values for knob in live.knobs):
            raise Refused("A knob has no such setting.")
        return live.run(settings, progress)
