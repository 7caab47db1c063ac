"""All that a front end talks to: it asks for a view, and sends an action."""

import shlex
from collections.abc import Mapping, Sequence
from functools import cached_property
from hashlib import sha256
from typing import Protocol, Self

from courseware.course.fields import Expression
from courseware.course.lesson import Lesson
from courseware.course.problem import Problem
from courseware.figures import Figure, Live, Progress
from courseware.flow.events import Action
from courseware.flow.progress import fresh_variant
from courseware.flow.session import Refused, Session
from courseware.flow.state import Rules
from courseware.flow.store import Store
from courseware.view.page import Experiment, Page, Place, Shown
from courseware.view.stages import page


class Source(Protocol):
    """One learner's work on one lesson. Any call may be slow, and may raise InputError."""

    def view(self, place: Place | None = None) -> Page:
        """With no place, where the learner left off."""

    def send(self, action: Action) -> None:
        """Raises Refused. When it returns, the action is saved."""

    def run(
        self, experiment: str, settings: Mapping[str, str], progress: Progress
    ) -> Sequence[Figure]:
        """The figures of an experiment that a view has shown. It may run beside other calls."""

    def on_new_numbers(self) -> Self: ...


class LocalSource:
    """A lesson on this machine. `address` is the arguments that name it on a command line."""

    def __init__(
        self,
        lesson: Lesson,
        variant: str | None,
        store: Store,
        address: Sequence[str] = (),
        rules: Rules | None = None,
    ) -> None:
        self.lesson, self.variant, self.store = lesson, variant, store
        self.address, self.rules = address or [lesson.id], rules
        self._drawn: dict[str, Figure | Live] = {}  # By what is drawn, wherever it is asked for.
        self._shown: dict[tuple[Problem, Expression], Figure | Experiment] = {}

    @cached_property
    def session(self) -> Session:
        return Session(self.lesson, self.variant, self.store, self.rules)

    def view(self, place: Place | None = None) -> Page:
        self.session.refresh()
        state = self.session.state
        return page(
            state, place or Place(state.stage, state.exercise), self._figures, self._hand_in
        )

    def send(self, action: Action) -> None:
        self.session.send(action)

    def run(
        self, experiment: str, settings: Mapping[str, str], progress: Progress
    ) -> Sequence[Figure]:
        if not isinstance(live := self._drawn.get(experiment), Live):
            raise Refused("No such experiment is on show.")
        if any(settings.get(knob.name, knob.start) not in knob.values for knob in live.knobs):
            raise Refused("A knob has no such setting.")
        return live.run(settings, progress)

    def on_new_numbers(self) -> Self:
        variant = fresh_variant(self.lesson, self.store)
        return type(self)(self.lesson, variant, self.store, self.address, self.rules)

    @property
    def _hand_in(self) -> str:
        # One word, so that a variant that starts with a dash is not taken for an option.
        variant = [f"--variant={self.variant}"] if self.variant else []
        words = [*self.address, *variant, "--output", f"{self.lesson.id}-answers.toml"]
        return f"courseware answers {shlex.join(words)}"

    def _figures(self, formulas: Sequence[Expression]) -> Shown:
        """Each is computed once. An experiment keeps its id from page to page."""
        problem, shown = self.session.state.problem, self._shown
        for formula in formulas:
            if (problem, formula) not in shown:
                shown[problem, formula] = self._figure(problem, formula)
        return tuple([shown[problem, formula] for formula in formulas])

    def _figure(self, problem: Problem, formula: Expression) -> Figure | Experiment:
        what = ascii([self.variant, formula.node, sorted(problem.chosen.items())])
        id = sha256(what.encode()).hexdigest()[:16]
        if id not in self._drawn:
            (self._drawn[id],) = problem.figures([formula])
        if isinstance(figure := self._drawn[id], Live):
            return Experiment(id, figure.title, tuple(figure.knobs), figure.note)
        return figure
