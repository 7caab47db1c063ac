"""A Session on a thread of its own, so that no disk write or experiment holds up a key."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TypeVar

from courseware.arithmetic.formulas import Node
from courseware.course.fields import Expression
from courseware.course.lesson import Lesson
from courseware.course.problem import Problem
from courseware.flow.events import Action
from courseware.flow.progress import fresh_variant
from courseware.flow.session import Session
from courseware.flow.store import Store
from courseware.tui.lesson.page import Page, Place, Shown
from courseware.tui.lesson.stages import Setting, page_of

T = TypeVar("T")


class Desk:
    """Jobs run in the order asked. Each may raise InputError, and `send` also Refused."""

    def __init__(
        self,
        lesson: Lesson,
        variant: str | None,
        store: Store,
        address: Sequence[str] = (),
    ) -> None:
        self.lesson, self.variant, self.store = lesson, variant, store
        self.setting = Setting(self._figures, address or [lesson.id])
        self._thread = ThreadPoolExecutor(1)
        self._drawn: dict[tuple[Problem, Node], Shown] = {}

    @cached_property
    def session(self) -> Session:
        return Session(self.lesson, self.variant, self.store)

    def page(self, place: Place | None) -> "asyncio.Future[Page]":
        """With no place, where the learner left off."""

        def build() -> Page:
            self.session.refresh()
            state = self.session.state
            return page_of(state, place or Place(state.stage, state.exercise), self.setting)

        return self.do(build)

    def send(self, event: Action) -> "asyncio.Future[None]":
        return self.do(lambda: self.session.send(event))

    async def on_new_numbers(self) -> "Desk":
        variant = await self.do(lambda: fresh_variant(self.lesson, self.store))
        return type(self)(self.lesson, variant, self.store, self.setting.address)

    def do(self, job: Callable[[], T]) -> "asyncio.Future[T]":
        return asyncio.wrap_future(self._thread.submit(job))

    def _figures(self, formulas: Sequence[Expression]) -> list[Shown]:
        # The same Live each time, so that a new page does not run its experiment again.
        problem = self.session.state.problem
        for formula in formulas:
            if (problem, formula.node) not in self._drawn:
                self._drawn[problem, formula.node] = problem.figures([formula])[0]
        return [self._drawn[problem, formula.node] for formula in formulas]
