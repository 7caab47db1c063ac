"""Sends events to the desk one at a time, shows the page that follows, and saves drafts."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from textual.timer import Timer

from courseware.course.tasks.base import Raw
from courseware.files import InputError
from courseware.flow.events import Action, Draft, Visit
from courseware.flow.session import Refused
from courseware.tui.app import say
from courseware.tui.lesson.desk import Desk
from courseware.tui.lesson.frame import Frame
from courseware.tui.lesson.page import Place
from courseware.tui.lesson.sheets import Hints
from courseware.tui.text import EMPTY, line, plain

PAUSE = 0.5  # Seconds without typing, after which drafts are saved.
# Seconds for which later keys wait for a job, so that typing ahead lands where it should.
PATIENCE = 1.0
LAB_PATIENCE = 0.15  # An experiment is not waited for.


class Turns(Frame):
    desk: Desk

    def __init__(self, title: str, *, lab: bool = False) -> None:
        super().__init__(title)
        self.patience = LAB_PATIENCE if lab else PATIENCE
        self.typed: dict[str, Raw] = {}  # Newer than the page, which may be older than a draft.
        self._saved: dict[str, Raw] = {}
        self._pause: Timer | None = None
        self._turn = asyncio.Lock()
        self._busy = 0

    async def perform(self, job: Callable[[], Awaitable[None]]) -> None:
        """Run a job after those before it. A slow one goes on behind a live screen."""
        done = asyncio.Event()

        async def run() -> None:
            async with self._turn:
                self.flash = EMPTY
                try:
                    await job()
                except (InputError, Refused) as error:
                    self.fail(error)
                if self.flash is waiting:
                    self.flash = EMPTY
                self._busy -= 1
                self.show_status()
                done.set()

        waiting = plain("Working…", "$accent")
        self._busy += 1
        self.run_worker(run())
        try:
            await asyncio.wait_for(done.wait(), self.patience)
        except TimeoutError:
            async with self.drawing:  # Keys must not arrive at a page that is half mounted.
                if done.is_set():
                    return
            self.flash = waiting
            self.show_status()
            if not self.page:
                self.column.head.show([line(""), line("Setting the lesson up…", "$accent")])

    def fail(self, error: InputError | Refused) -> None:
        if self.page:
            say(self, str(error), error=isinstance(error, InputError))
        else:
            self.column.head.show([line(""), line(str(error), "$error", "✗ ")])

    async def open(self, place: Place | None = None, *, keep: bool = False) -> None:
        page = await self.desk.page(place)
        keep = keep and self.page is not None and page.place == self.page.place
        self._collect()
        await self.draw(page, self.typed, keep=keep)
        if page.place.stage == "carry" and not any(card.edited for card in self.column.cards):
            self.hold(None)  # So that the letter keys work.
        elif not keep and self.item and self.item is not self.column.items[0]:
            self.visit(self.item)
        if isinstance(sheet := self.app.screen, Hints):
            sheet.follow(page.body)

    async def go(self, place: Place) -> None:
        await self.open(place)
        assert self.page
        stage, exercise = self.page.place
        task = self.page.tallies[exercise].first if stage == "work" else ""
        self.save_later(Visit(stage, task))

    async def send(self, event: Action) -> None:
        assert self.page
        await self.desk.send(event)
        await self.open(self.page.place, keep=True)

    def on_edited(self) -> None:
        self.flash = EMPTY
        self.column.bring_into_view()
        self.show_status()
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(PAUSE, self.save_later)

    def _collect(self) -> None:
        for card in self.column.cards:
            id, raw = card.item.id, card.field.raw
            if card.item.kind != "prediction" and (id in self.typed or card.touched):
                self.typed[id] = raw

    async def leave(self) -> None:
        """Save what has been typed."""
        self._collect()
        if unsaved := {id: raw for id, raw in self.typed.items() if self._saved.get(id) != raw}:
            await self.desk.send(Draft(unsaved))
            self._saved |= unsaved

    def save_later(self, *events: Action) -> None:
        async def save() -> None:
            async with self._turn:
                try:
                    await self.leave()
                    for event in events:
                        with suppress(Refused):  # Another terminal has started over.
                            await self.desk.send(event)
                except InputError as error:
                    self.fail(error)

        self.run_worker(save())

    async def begin(self, desk: Desk, place: Place, *, same: bool = False) -> None:
        """Open another desk, or a cleared one. With `same`, the typing and the focus stay."""
        page = await desk.page(place)
        self._collect()
        self.desk, self.typed, self._saved = desk, self.typed if same else {}, {}
        await self.draw(page, self.typed, keep=same)
