"""All that a front end talks to: it asks for a view, and sends an action."""

import shlex
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Protocol, Self

from courseware.course.lesson import Lesson
from courseware.figures import Figure, Progress
from courseware.flow.events import Action
from courseware.flow.progress import fresh_variant
from courseware.flow.session import Session
from courseware.flow.state import Rules
from courseware.flow.store import Store
from courseware.view.drawings import Drawings
from courseware.view.page import Page, Place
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
        self._drawings = Drawings()
        self._latest: tuple[object, Page] | None = None  # A page, after all that it rests on.

    @cached_property
    def session(self) -> Session:
        return Session(self.lesson, self.variant, self.store, self.rules)

    def view(self, place: Place | None = None) -> Page:
        self.session.refresh()
        state = self.session.state
        place = place or Place(state.stage, state.exercise)
        basis = self.session.last, state.rules, place
        if not self._latest or self._latest[0] != basis:
            figures = partial(self._drawings.of, state.problem)
            self._latest = basis, page(state, place, figures, self._arguments)
        return self._latest[1]

    def send(self, action: Action) -> None:
        self.session.send(action)

    def run(
        self, experiment: str, settings: Mapping[str, str], progress: Progress
    ) -> Sequence[Figure]:
        return self._drawings.run(experiment, settings, progress)

    def on_new_numbers(self) -> Self:
        variant = fresh_variant(self.lesson, self.store)
        return type(self)(self.lesson, variant, self.store, self.address, self.rules)

    @property
    def _arguments(self) -> str:
        """What names this work on a command line."""
        # One word, so that a variant that starts with a dash is not taken for an option.
        variant = [f"--variant={self.variant}"] if self.variant else []
        return shlex.join([*self.address, *variant])
