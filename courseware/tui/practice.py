"""The front page of practice. A sitting itself is drawn by the lesson screen."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.geometry import Region
from textual.screen import Screen

from courseware.files import InputError
from courseware.flow.practice.sitting import Sitting
from courseware.flow.session import Refused
from courseware.tui.dialog import Dialog, key_table
from courseware.tui.keys import KeyBar, key, say
from courseware.tui.lesson.screen import LessonScreen
from courseware.tui.map_text import troubles
from courseware.tui.text import GAP, Block, Text, clickable, height_of, line, plain, spaced
from courseware.view.practice import MASTERY, NO_SLIPS, Overview, Practice
from courseware.view.sitting import SittingSource

KEYS = [
    ("↑↓", "Choose what to do, or an exercise to drill"),
    ("Enter", "Begin it"),
    ("t", "Take a mixed test"),
    ("s", "Your slips"),
    ("i", "Glossary: what a term means"),
    ("d", "Light or dark"),
    ("q", "Quit"),
]

Opening = Callable[[], Sitting | None]


class Row(NamedTuple):
    glyph: str
    title: str
    words: str
    style: str
    opening: Opening | None  # With none, it shows the slips.
    heading: str = ""  # Stands above it.


class PracticeScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("up", "step(-1)", "choose"),
        key("down", "step(1)"),
        key("k,shift+tab", "step(-1)"),
        key("j,tab", "step(1)"),
        key("pageup", "step(-10)"),
        key("pagedown", "step(10)"),
        key("home", "step(-10_000)"),
        key("end", "step(10_000)"),
        key("enter", "open", "begin"),
        key("t", "test", "test"),
        key("s", "slips", "slips"),
        key("escape", "dismiss", "map"),
        key("question_mark,f1", "help", "help"),
    ]

    def __init__(
        self, practice: Practice, first: Sitting | None = None, *, from_map: bool = False
    ) -> None:
        """With a `first` sitting, that is opened at once."""
        super().__init__()
        self.practice, self.first, self.from_map = practice, first, from_map
        self.overview: Overview | None = None  # None until it is first worked out.
        self.rows: list[Row] = []
        self.cursor = 0
        self.text = Text([line("Working out what is due…", "$muted")])
        self.list = Vertical(self.text, id="practice")

    def compose(self) -> ComposeResult:
        yield Text([line("Practice", "bold")], id="strip")
        yield self.list
        yield KeyBar()

    async def on_mount(self) -> None:
        if self.first:
            await self._sit(self.first)
        else:
            self._catch_up()

    def _catch_up(self, _: object = None) -> None:
        async def work_out() -> None:
            try:
                self.overview = overview = await asyncio.to_thread(self.practice.overview)
            except InputError as error:
                self.text.show(troubles(error.faults)[1:])
            else:
                # The ways to begin come and go. An exercise that was drilled stays chosen.
                from_end, ways = len(self.rows) - self.cursor, self.rows[: self.cursor + 1]
                self.rows = self._rows(overview)
                drilled = any(row.heading for row in ways)
                self.cursor = max(len(self.rows) - from_end, 0) if drilled else 0
                self.redraw()
            self.refresh_bindings()

        self.run_worker(work_out())

    def _rows(self, overview: Overview) -> list[Row]:
        begin, rows = self.practice.begin, []
        if overview.resume:
            rows.append(Row("◐", overview.resume, "", "$primary", self.practice.left))
        if overview.due:
            words = "about ten minutes a sitting"
            rows.append(Row("→", "Practise what is due", words, "$accent", partial(begin, "due")))
        if overview.can_test:
            words = "no hints, marked at the end"
            rows.append(Row("?", "Take a mixed test", words, "$muted", partial(begin, "test")))
        if overview.lessons:
            rows.append(Row("!", "Your slips", overview.slip_count, "$muted", None))
        for lesson in overview.lessons:
            for place, each in enumerate(lesson.exercises):
                glyph, style = ("★", "$success") if each.mastered else ("○", "$muted")
                drill = partial(begin, "drill", lesson.id, each.name)
                heading = "" if place else lesson.title + (" · mastered" if lesson.mastered else "")
                style = "$accent" if each.is_due else style
                rows.append(Row(glyph, each.title, each.words, style, drill, heading))
        return rows

    def redraw(self) -> None:
        assert self.overview
        blocks, region = [line(self.overview.headline, "bold $primary"), GAP], Region(0, 0, 1, 1)
        width = self.text.size.width or 76
        for number, row in enumerate(self.rows):
            top = height_of(blocks, width) if number == self.cursor > 0 else 0
            blocks += [GAP, line(row.heading, "bold")] if row.heading else []
            title = plain(
                f" {row.title} ", "bold reverse $primary" if number == self.cursor else ""
            )
            body, lead, tail = (
                clickable(each, f"screen.click({number})")
                for each in (title, plain(row.glyph, row.style), plain(row.words, row.style))
            )
            blocks.append(Block(body, lead + " ", tail=tail))
            if number == self.cursor:
                region = Region(0, top, 1, height_of(blocks, width) - top)
        note = [line(MASTERY, "$muted")] if self.rows else []
        self.text.show(spaced(blocks, note, troubles(self.overview.faults)))
        self.list.scroll_to_region(region, animate=False)
        if self.cursor == len(self.rows) - 1:
            self.list.scroll_end(animate=False)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "test":
            return bool(self.overview and self.overview.can_test)
        if action in ("step", "open", "click", "slips"):
            return bool(self.overview and self.rows)
        return action != "dismiss" or self.from_map

    def action_step(self, step: int) -> None:
        self.cursor = max(min(self.cursor + step, len(self.rows) - 1), 0)
        self.redraw()

    async def action_click(self, number: int) -> None:
        self.action_step(number - self.cursor)
        await self.action_open()

    async def action_open(self) -> None:
        opening = self.rows[self.cursor].opening
        await (self._open(opening) if opening else self.action_slips())

    async def action_test(self) -> None:
        await self._open(partial(self.practice.begin, "test"))

    async def _open(self, opening: Opening) -> None:
        try:
            sitting = await asyncio.to_thread(opening)
        except (InputError, Refused) as error:
            say(self, str(error), error=isinstance(error, InputError))
        else:
            await self._sit(sitting) if sitting else self._catch_up()

    async def _sit(self, sitting: Sitting) -> None:
        lab = any(item.exercise.is_lab for item in sitting.items)
        screen = LessonScreen("Practice", SittingSource(sitting), lab=lab, back_to="practice")
        await self.app.push_screen(screen, self._catch_up)

    async def action_slips(self) -> None:
        assert self.overview
        slips = [
            [
                line(name, *("bold $success", "✓ ") if gone else ("bold $warning", "! ")),
                line(feedback, "$muted" if gone else "", "  "),
                line(words, "$muted", "  "),
            ]
            for name, feedback, gone, words in self.overview.slips
        ]
        await self.app.push_screen(Dialog("Your slips", spaced(*slips) or [line(NO_SLIPS)]))

    async def action_help(self) -> None:
        await self.app.push_screen(
            Dialog("Keys", spaced(key_table(KEYS), [line(MASTERY, "$muted")]))
        )
