"""Learners' sources, kept between requests, and the threads that do their slow work."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import lru_cache
from threading import Event
from typing import TypeVar

from courseware.figures import Figure
from courseware.flow.events import Visit
from courseware.flow.session import Refused
from courseware.flow.store import Store
from courseware.view.course_map import Entry, course_map
from courseware.view.data import Writer
from courseware.view.page import Page, Place
from courseware.view.source import Source
from courseware.web.flushing import Flusher
from courseware.web.learners import Learner

T = TypeVar("T")

KEPT = 2500  # A source that is dropped is made again from the store.
REPLACED = "This lesson has gone on to new numbers in another window. Open it again to see them."


@dataclass
class Slot:
    """One learner's source for one lesson. A request that waits for its turn holds no thread."""

    source: Source | None = None
    variant: str | None = None  # The source's, once it has been asked for.
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    writer: Writer = field(default_factory=Writer)


class Sources:
    def __init__(self, store: Store) -> None:
        self.flusher = Flusher(store.flush)
        self.slot = lru_cache(KEPT)(lambda learner, lesson: Slot())
        # Apart, so that a lab's check never waits for an experiment on show.
        self.labs, self.experiments = ThreadPoolExecutor(4), ThreadPoolExecutor(4)
        self.opening = asyncio.Lock()
        # By learner, so that nobody takes every thread.
        self.experiment_turns = defaultdict[str, asyncio.Lock](asyncio.Lock)
        self.map_turns = defaultdict[str, asyncio.Lock](asyncio.Lock)

    async def call(self, is_slow: bool, job: Callable[..., T], *arguments: object) -> T:
        """Pencil work is done at once: handing it to a thread would cost more than doing it."""
        if not is_slow:
            return job(*arguments)
        return await asyncio.wrap_future(self.labs.submit(job, *arguments))

    async def course_map(self, learner: Learner) -> list[Entry]:
        lessons = list(learner.lessons().values())
        async with self.map_turns[learner.id]:
            progress = {x.id: await self.call(bool(x.slow), learner.progress, x) for x in lessons}
        return course_map(lessons, progress)


class OpenLesson:
    """A request's way to a source. With a `variant`, it refuses to work on other numbers."""

    def __init__(
        self,
        sources: Sources,
        learner: str,
        lesson: str,
        make: Callable[[], Source],
        variant: str | None = None,
        *,
        is_slow: bool,
    ) -> None:
        self.sources, self.learner, self.make, self.variant = sources, learner, make, variant
        self.is_slow = is_slow
        self.slot: Slot = sources.slot(learner, lesson)

    async def use(self, job: Callable[[Source], T]) -> T:
        """Run a job, with the source to itself. What it saved is then on disk."""

        def run() -> T:
            source = self.slot.source = self.slot.source or self.make()
            if self.variant is not None:
                if self.slot.variant is None:
                    self.slot.variant = source.view(Place()).variant or ""
                if self.variant != self.slot.variant:
                    raise Refused(REPLACED)
            return job(source)

        if not self.slot.source:  # Dealing is slow, so other requests go between one and the next.
            async with self.sources.opening:
                await asyncio.sleep(0)
        async with self.slot.turn:
            outcome = await self.sources.call(self.is_slow, run)
            await self.sources.flusher.wait()
        return outcome

    async def go_again(self) -> Page:
        """The first page, on new numbers."""

        def replace(source: Source) -> Page:
            if not source.view(Place("gate")).can_go_again:
                raise Refused("New numbers are not on offer now.")
            fresh = source.on_new_numbers()
            fresh.send(Visit("brief"))  # So that these are the numbers to resume.
            self.slot.source, self.slot.variant = fresh, None
            return fresh.view()

        return await self.use(replace)

    async def run(
        self,
        place: Place | None,
        experiment: str,
        settings: Mapping[str, str],
        has_left: Callable[[], Awaitable[bool]],
    ) -> Sequence[Figure]:
        """The figures of an experiment at this place. It stops if whoever asked has left."""
        unwanted = Event()

        def shown(source: Source) -> Source:
            source.view(place)
            return source

        def progress(share: float) -> None:
            if unwanted.is_set():
                raise Refused("The experiment was stopped.")

        source = await self.use(shown)
        async with self.sources.experiment_turns[self.learner]:
            job = self.sources.experiments.submit(source.run, experiment, settings, progress)
            figures = asyncio.wrap_future(job)
            try:
                while not figures.done() and not await has_left():
                    await asyncio.wait([figures], timeout=0.05)
            finally:
                unwanted.set()
            return await figures
