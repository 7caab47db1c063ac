"""Sends actions to the source one at a time, shows the page that follows, and saves drafts."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from textual.timer import Timer

from courseware.course.forms import TextForm
from courseware.course.tasks.base import Raw
from courseware.figures import Figure, Progress
from courseware.files import Fault, InputError
from courseware.flow.events import Action, Check, Draft, Predict, Restart
from courseware.flow.session import Refused
from courseware.tui.lesson.dialogs import Hints
from courseware.tui.lesson.layout import Layout
from courseware.tui.text import EMPTY, line, plain
from courseware.view.page import Page, Place, Work
from courseware.view.source import Source

T = TypeVar("T")

PAUSE = 0.5  # Seconds without typing, after which drafts are saved.
# Seconds for which later keys wait for a job, so that typing ahead lands where it should.
PATIENCE = 1.0
LAB_PATIENCE = 0.15  # An experiment is not waited for.
WAITING = plain("Working…", "$accent")


class Controller:
    """The source has a thread of its own, so that no disk write or experiment holds up a key."""

    source: Source

    def __init__(
        self, layout: Layout, fail: Callable[[InputError | Refused], None], *, lab: bool
    ) -> None:
        self.layout, self.fail = layout, fail
        self.patience = LAB_PATIENCE if lab else PATIENCE
        self.jobs = 0  # Those that are not finished.
        self.turn = asyncio.Lock()
        self._typed: dict[str, Raw] = {}  # Newer than the page, which may be older than a draft.
        self._saved: dict[str, Raw] = {}
        self._pause: Timer | None = None
        self._thread = ThreadPoolExecutor(1)
        # For code tasks: told of each page and whether it is new, and of an experiment's figures.
        self.shown: Callable[[bool], None] = lambda _: None
        self.add_to: Callable[[Sequence[Figure], Progress], Sequence[Figure]] = lambda x, _: x

    def call(self, function: Callable[..., T], *arguments: object) -> "asyncio.Future[T]":
        return asyncio.wrap_future(self._thread.submit(function, *arguments))

    async def perform(self, job: Callable[..., Awaitable[None]], *arguments: object) -> None:
        """Run a job after those before it. A slow one goes on behind a live screen."""
        layout, done = self.layout, asyncio.Event()

        async def run() -> None:
            async with self.turn:
                layout.flash = EMPTY
                try:
                    await job(*arguments)
                except (InputError, Refused) as error:
                    self.fail(error)
                self.jobs -= 1
                layout.show_status(EMPTY if layout.flash is WAITING else None)
                done.set()

        self.jobs += 1
        layout.run_worker(run())
        with suppress(TimeoutError):
            await asyncio.wait_for(done.wait(), self.patience)
        if not done.is_set():
            layout.show_status(WAITING)
            if not layout.page:
                layout.show_words(line("Setting the lesson up…", "$accent"))

    async def begin(self, source: Source, place: Place | None, *, keep: bool = False) -> None:
        """Open another source, or a cleared one. With `keep`, the typing and the focus stay."""
        page = await self.call(source.view, place)
        self.source, self._typed, self._saved = source, {}, {}
        self.layout.figures.use(self.run)
        self._show(page, keep=keep)

    def run(
        self, experiment: str, settings: Mapping[str, str], progress: Progress
    ) -> Sequence[Figure]:
        return self.add_to(self.source.run(experiment, settings, progress), progress)

    async def open(self, place: Place, *actions: Action, keep: bool = False) -> None:
        """Send these actions, and show this place as it then is."""

        def exchange() -> Page:
            for action in actions:
                self.source.send(action)
            return self.source.view(place)

        page = await self.call(exchange)
        self._collect()
        self._show(page, keep=keep)

    def _show(self, page: Page, *, keep: bool) -> None:
        layout, tasks = self.layout, self.layout.tasks
        keep = keep and layout.page is not None and page.place == layout.page.place
        layout.show_page(page, self._typed, keep=keep)
        held, field = tasks.held, tasks.field
        if page.place.stage == "carry" and held and field and field.raw == held.checked:
            layout.visit(None)  # So that the letter keys work.
        elif not keep and held and held is not tasks.body.items[0]:
            layout.call_after_refresh(layout.bring_into_view)
        if isinstance(dialog := layout.app.screen, Hints) and isinstance(page.body, Work):
            dialog.follow(page.body)
        self.shown(not keep)

    async def go(self, place: Place, *actions: Action) -> None:
        await self.open(place, *actions)
        assert self.layout.page
        self.save_later(self.layout.page.visit)

    async def send(self, action: Action) -> None:
        assert self.layout.page
        await self.open(self.layout.page.place, action, keep=True)

    async def predict(self, option: str) -> None:
        await self.go(Place("work"), Predict(option))

    async def check(self, task: str, check: Check) -> None:
        """Then stay on a wrong answer, ready for another, or go on from a right one."""
        await self.send(check)
        layout, tasks = self.layout, self.layout.tasks
        for id, raw in check.answers.items():
            if id in tasks.fields and tasks.fields[id].raw == raw:
                tasks.fields[id].offer_retry()
        if not (item := tasks.held) or item.id != task:
            return  # The learner has moved on in the meantime.
        if item.form and not item.kept:
            layout.visit(item)
            return
        layout.flash = plain("✓ Kept" if item.kept else "✓ Right", "bold $success")
        unanswered = (x for x in tasks.reachable if x.form and not x.kept)
        still_open = (x for x in unanswered if not isinstance(x.form, TextForm))
        # With nothing left after words that are kept, none is in hand, so that Enter goes on.
        layout.visit(next(iter([*layout.pending(item), *still_open]), None if item.kept else item))

    async def go_again(self) -> None:
        await self.save_drafts()
        await self.begin(await self.call(self.source.on_new_numbers), Place())
        assert self.layout.page
        self.save_later(self.layout.page.visit)

    async def restart(self) -> None:
        await self.save_drafts()
        await self.call(self.source.send, Restart())
        await self.begin(self.source, Place())

    def edited(self) -> None:
        if self._pause:
            self._pause.stop()
        self._pause = self.layout.set_timer(PAUSE, self.save_later)

    def _collect(self) -> None:
        tasks = self.layout.tasks
        for id, field in tasks.fields.items():
            item = tasks.items[id]
            untouched = field.raw == item.typed or (field.blank and not "".join(item.typed))
            if item.sort != "prediction" and (id in self._typed or not untouched):
                self._typed[id] = field.raw

    async def save_drafts(self) -> None:
        """One that is refused is reported once, and does not hold up the others."""
        self._collect()
        refused = []
        for id, raw in list(self._typed.items()):
            if self._saved.get(id) != raw:
                try:
                    await self.call(self.source.send, Draft({id: raw}))
                except Refused as refusal:
                    refused.append(Fault(id, None, f"This draft is not saved. {refusal}"))
                self._saved[id] = raw
        if refused:
            raise InputError(*refused)

    def save_later(self, *actions: Action) -> None:
        async def save() -> None:
            async with self.turn:
                try:
                    await self.save_drafts()
                    for action in actions:
                        with suppress(Refused):  # Another terminal has started over.
                            await self.call(self.source.send, action)
                except InputError as error:
                    self.fail(error)

        self.layout.run_worker(save())
