"""A lesson in progress: turns keys into events, and shows the page that follows."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.timer import Timer

from courseware.course.tasks.base import Raw
from courseware.files import InputError
from courseware.flow.events import Carry, Check, Draft, Event, Predict, Restart, Stage, Visit
from courseware.flow.session import Refused
from courseware.grading.marking import is_blank
from courseware.tui.app import say
from courseware.tui.keys import key
from courseware.tui.lesson.boxes import NumberField
from courseware.tui.lesson.column import Card
from courseware.tui.lesson.desk import Desk
from courseware.tui.lesson.frame import Frame
from courseware.tui.lesson.page import Place
from courseware.tui.lesson.sheets import Hints, StartOver, help_sheet, unread
from courseware.tui.text import EMPTY, line, plain

PAUSE = 0.5  # Seconds without typing, after which drafts are saved.


class Working(Frame):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "onward"),
        key("escape", "figures('stop')", "stop"),
        key("escape", "back", "back"),
        key("r,f8", "figures('run')", "run"),
        key("a", "again", "again, on new numbers"),
        # Without priority: a text box or a grid has first call on the arrows.
        Binding("left", "figures('price', -1)", "price"),
        Binding("right", "figures('price', 1)", show=False),
        Binding("left", "figures('knob', -1)", "turn"),
        Binding("right", "figures('knob', 1)", show=False),
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        key("k,f7", "knobs", "knobs"),
        key("h,f2", "hints", "hints"),
        key("t,f3", "figures('table')", "table"),
        key("t,f3", "figures('picture')", "picture"),
        key("f,f4", "figures('next_leaf')", "figure"),
        key("n,ctrl+n", "step(1)", "next"),
        key("z,f5", "zoom", "zoom"),
        key("escape", "close", "map"),
        key("p,ctrl+p", "step(-1)", "previous"),
        key("s,f6", "figures('save')", "save"),
        key("ctrl+r", "restart", "start over"),
        key("tab", "cycle(1)"),
        key("shift+tab", "cycle(-1)"),
        key("pagedown", "page(1)"),
        key("pageup", "page(-1)"),
        key("question_mark,f1", "help", "help"),
    ]
    more_keys: Sequence[tuple[str, str]] = ()

    from_map = False
    desk: Desk

    def __init__(self, title: str) -> None:
        super().__init__(title)
        # Seconds for which later keys wait for a job, so that typing ahead lands where it should.
        self.patience = 1.0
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

    async def send(self, event: Event) -> None:
        assert self.page
        await self.desk.send(event)
        await self.open(self.page.place, keep=True)

    # Drafts.

    def on_edited(self) -> None:
        self.flash = EMPTY
        self.column.bring_into_view()
        self.show_status()
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(PAUSE, self._save_later)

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

    def _save_later(self, *events: Event) -> None:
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

    # Keys.

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if not (page := self.page):
            return action == "help" or (action == "close" and self.from_map)
        match action:
            case "figures":
                return self.gallery.check_action(str(parameters[0]), ())
            case "step":
                return page.beside(1 if parameters == (1,) else -1) is not None
        return {
            "hints": bool(page.body.rungs),
            "knobs": bool(self.gallery.knobs) and self.focused is not self.gallery,
            "zoom": bool(self.gallery.shown),
            "again": page.place.stage in ("gate", "carry") and not page.shut["carry"],
            "back": self.focused is self.gallery,
            "close": self.from_map,
        }.get(action, True)

    async def action_onward(self) -> None:
        assert self.page
        if self._busy:
            return  # What Enter would do depends on a page that has not come yet.
        _, target = self.next_step()
        if self.focused is self.gallery:
            self.action_back()
        elif card := self.card:
            await self._submit(card)
        elif target == self.page.place:
            self.action_page(1)
        elif isinstance(target, Place):
            await self.action_go(*target)
        elif target:
            self.visit(target)
        else:
            await (self.action_close() if self.from_map else self.app.action_quit())

    async def _submit(self, card: Card) -> None:
        self.column.bring_into_view()
        if not card.field.prepare():
            return
        raw = card.field.raw
        if is_blank(raw) and card.item.kind != "text":
            choosing = card.item.kind == "prediction"
            self.flash = plain(
                "Choose one first" if choosing else "Nothing to check yet", "$warning"
            )
            self.show_status()
        elif card.item.kind == "prediction":
            await self.perform(partial(self._predict, str(raw)))
        elif self.page and self.page.place.stage == "carry":
            await self.perform(partial(self.send, Carry(str(raw))))
        else:
            others = [c for c in self.column.cards if c.edited and not is_blank(c.field.raw)]
            answers = {each.item.id: each.field.raw for each in (*others, card)}
            await self.perform(partial(self._check, card.item.id, answers))

    async def _predict(self, option: str) -> None:
        await self.desk.send(Predict(option))
        await self.go(Place("work"))

    async def _check(self, task: str, answers: dict[str, Raw]) -> None:
        await self.send(Check(answers))
        if not (item := self.item) or item.item.id != task:
            return  # The learner has moved on in the meantime.
        still_open = [card for card in self.column.cards if card.item.kind != "text"]
        if isinstance(item, Card) and isinstance(item.field, NumberField) and not item.edited:
            item.field.offer_retry()
        if item not in still_open:
            self.flash = plain("✓ Kept" if isinstance(item, Card) else "✓ Right", "bold $success")
            item = next(iter([*self.pending(after=item), *still_open]), item)
        if isinstance(item, Card) and item.item.id == task and item.item.kind == "text":
            self.hold(None)  # Nothing is left here, so Enter goes on.
        else:
            self.visit(item)

    async def action_go(self, stage: Stage, exercise: int | None = None) -> None:
        assert self.page
        if reason := self.page.shut[stage]:
            say(self, reason)
            return
        if exercise is None:
            undone = (n for n, each in enumerate(self.page.tallies) if each.accepted < each.tasks)
            exercise = next(undone, 0)
        await self.perform(partial(self.go, Place(stage, exercise)))

    async def go(self, place: Place) -> None:
        await self.open(place)
        assert self.page
        stage, exercise = self.page.place
        task = self.page.tallies[exercise].first if stage == "work" else ""
        self._save_later(Visit(stage, task))

    async def action_step(self, step: int) -> None:
        if self.page and (place := self.page.beside(step)):
            await self.action_go(*place)

    def action_back(self) -> None:
        self.visit(self.item)

    async def action_close(self) -> None:
        async def close() -> None:
            await self.leave()
            self.dismiss()

        await self.perform(close)

    async def action_hints(self) -> None:
        """Asking for hints reads the next open one, but never the answer."""
        assert self.page
        await self.app.push_screen(Hints(self.page.body, self.action_read))
        if (rung := unread(self.page.body.rungs, answer=False)) is not None:
            await self.action_read(rung)

    async def action_read(self, rung: int) -> None:
        assert self.page
        await self.perform(partial(self.send, self.page.body.rungs[rung].event))

    async def action_again(self) -> None:
        async def again() -> None:
            await self.leave()
            await self.begin(await self.desk.on_new_numbers(), Place())
            self._save_later(Visit("brief"))

        await self.perform(again)

    async def action_restart(self) -> None:
        async def restart() -> None:
            await self.leave()
            await self.desk.send(Restart())
            await self.begin(self.desk, Place())

        async def answered(sure: bool | None) -> None:
            if sure:
                await self.perform(restart)

        await self.app.push_screen(StartOver(), answered)

    async def action_help(self) -> None:
        await self.app.push_screen(help_sheet(self.more_keys))
