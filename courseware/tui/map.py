"""The course map: where the learner stands, and where to go next."""

import asyncio
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.geometry import Region
from textual.screen import Screen

from courseware.course.catalog import Course
from courseware.course.lesson import Lesson
from courseware.files import Fault, InputError
from courseware.flow.progress import Progress
from courseware.flow.store import Store
from courseware.tui.app import WIDE
from courseware.tui.dialog import Dialog, key_table
from courseware.tui.keys import KeyBar, key
from courseware.tui.map_text import course_tree, detail, heading, outline, row, takeaways, troubles
from courseware.tui.pane import FigurePane, height_for
from courseware.tui.text import Block, Text, height_of, line, spaced
from courseware.view.course_map import Entry, course_map

KEYS = [
    ("↑↓  1-9", "Choose a lesson"),
    ("Enter", "Open it, or resume it"),
    ("PgUp  PgDn", "Scroll your takeaways"),
    ("i", "Glossary: what a term means"),
    ("d", "Light or dark"),
    ("q", "Quit"),
]
MARKS = (
    "★ mastered   ✓ passed   ◐ started   ○ open   · not yet. Any lesson can be opened. "
    "A pass is assisted if you read an answer first; passing on new numbers clears that."
)


class BaseMap(Screen[None]):
    """Draws entries and moves among them. A subclass says where they come from."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("up", "step(-1)", "choose"),
        key("down", "step(1)"),
        key("k,shift+tab", "step(-1)"),
        key("j,tab", "step(1)"),
        key("enter", "open", "open"),
        key("pageup", "page(-1)"),
        key("pagedown", "page(1)"),
        key("d", "app.flip_theme", "light or dark"),
        *(key(str(digit), f"choose({digit - 1})") for digit in range(1, 10)),
        key("question_mark,f1", "help", "help"),
    ]
    more_keys: Sequence[tuple[str, str]] = ()

    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[Entry] = ()
        self.unknown: set[str] = set()  # Still being worked out.
        self.remarks: list[Block] = []
        self.troubles: list[Block] = []
        self.chosen: int | None = None  # Until the learner chooses, the next lesson.
        self.strip, self.rows, self.about = Text(id="strip"), Text(), Text()
        self.list, self.panel = Vertical(self.rows, id="list"), Vertical(self.about, id="about")
        self.pane = FigurePane()
        self.pane.can_focus = False
        self.pane.roles = {"accent": "plain", "strong": "plain"}  # Green would read as passed.
        self.body = Vertical(self.list, Vertical(self.panel, self.pane, id="details"), id="map")

    def compose(self) -> ComposeResult:
        yield self.strip
        yield self.body
        yield KeyBar()

    @property
    def cursor(self) -> int:
        following = (n for n, entry in enumerate(self.entries) if entry.next)
        return next(following, 0) if self.chosen is None else self.chosen

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        if not self.entries:
            return
        entries, cursor = self.entries, self.cursor
        wide = self.app.size.width >= WIDE
        self.body.set_class(wide, "wide")
        known = [not self.unknown & {e.id, *e.needs} for e in entries]
        rows = [
            row(entry, n, chosen=n == cursor, known=known[n], roomy=wide)
            for n, entry in enumerate(entries)
        ]
        self.strip.show([heading(entries)])
        self.rows.show(block for blocks in rows for block in blocks)
        about = detail(entries[cursor], entries, known=known[cursor], roomy=wide)
        self.about.show(spaced(self.remarks, about, self.troubles, takeaways(entries)))
        self.pane.display = wide and any(entry.needs for entry in entries)
        if self.pane.display:
            self.pane.show(tree := course_tree(entries, entries[cursor]))
            self.pane.styles.height = height_for(
                tree, min(self.app.size.width // 2 - 2, 76), self.app.size.height // 2
            )
        heights = [height_of(blocks, self.rows.size.width or 76) for blocks in rows]
        region = Region(0, sum(heights[:cursor]), 1, heights[cursor])
        self.list.scroll_to_region(region, animate=False)

    def action_step(self, step: int) -> None:
        self.load()
        self.action_choose((self.cursor + step) % len(self.entries))

    def action_choose(self, number: int) -> None:
        self.load()
        if number < len(self.entries):
            self.chosen = number
            self.redraw()

    async def action_click(self, number: int) -> None:
        if number == self.cursor:
            await self.action_open()
        else:
            self.action_choose(number)

    def action_page(self, step: int) -> None:
        self.panel.scroll_relative(y=step * max(self.panel.size.height - 1, 1), animate=False)

    def load(self) -> None:
        """Find the entries, if there are none yet: a key may come before the second frame."""

    @abstractmethod
    def lesson_screen(self, number: int) -> Screen[None]: ...

    @abstractmethod
    async def catch_up(self, number: int) -> None:
        """Draw the map again, after work on this lesson."""

    async def action_open(self) -> None:
        self.load()
        self.chosen = number = self.cursor
        await self.app.push_screen(self.lesson_screen(number), lambda _: self._come_back(number))

    def _come_back(self, number: int) -> None:
        async def move_on() -> None:
            await self.catch_up(number)
            if self.chosen == number and self.entries[number].progress.standing not in unmoved:
                self.chosen = None
                self.redraw()

        unmoved = self.entries[number].progress.standing, "started"
        self.run_worker(move_on())

    async def action_help(self) -> None:
        keys = key_table([*self.more_keys, *KEYS])
        await self.app.push_screen(Dialog("Keys", spaced(keys, [line(MARKS, "$muted")])))


class MapScreen(BaseMap):
    """A course on this machine."""

    BINDINGS: ClassVar[list[BindingType]] = [key("p", "practice", "practice")]
    more_keys = (("p", "Practice: finished exercises come back, on new numbers"),)

    def __init__(self, course: Course, store: Store) -> None:
        super().__init__()
        self.course, self.store = course, store
        self.progress: dict[str, Progress] = {}
        self.failed: dict[str, tuple[Fault, ...]] = {}

    @property
    def lessons(self) -> list[Lesson]:
        return self.course.lessons

    def on_mount(self) -> None:
        # Validating every lesson takes longer than drawing, so their titles are painted first.
        wide = self.app.size.width >= WIDE
        self.body.set_class(wide, "wide")
        self.pane.display = False
        self.strip.show([line("Course map", "bold")])
        self.rows.show(outline(self.course.folder, roomy=wide))
        self.call_after_refresh(self.load)

    def load(self) -> None:
        if self.entries:
            return
        self.unknown = {each.id for each in self.lessons if self.store.extent(each.id)[0]}
        self._show()
        begun = [lesson for lesson in self.lessons if lesson.id in self.unknown]
        self.run_worker(self._work_out(begun))

    async def _work_out(self, lessons: list[Lesson]) -> None:
        if not lessons:
            return
        from courseware.flow.practice.learning import learning_in

        # Marking a lab's answers runs its experiments, so the labs come last.
        for lesson in sorted(lessons, key=lambda lesson: bool(lesson.slow)):
            try:
                learning = await asyncio.to_thread(learning_in, lesson, self.store)
                self.progress[lesson.id] = learning.progress
                self.failed[lesson.id] = tuple(learning.faults)
            except InputError as error:
                self.failed[lesson.id] = error.faults
            self.unknown.discard(lesson.id)
            self._show()

    def _show(self) -> None:
        found = course_map(self.lessons, self.progress)
        self.entries = [replace(entry, next=False) for entry in found] if self.unknown else found
        self.remarks = [line(remark, "$warning", "! ")] if (remark := self.store.remark()) else []
        self.troubles = troubles([*self.course.contents[1], *chain(*self.failed.values())])
        self.redraw()

    def lesson_screen(self, number: int) -> Screen[None]:
        from courseware.tui.local import lesson_screen

        lesson = self.lessons[number]
        variant = next(iter(self.store.variants(lesson.id)), None)
        return lesson_screen(lesson.id, lesson, variant, self.course, self.store, from_map=True)

    async def catch_up(self, number: int) -> None:
        lesson = self.lessons[number]
        self.unknown.add(lesson.id)
        await self._work_out([lesson])

    async def action_practice(self) -> None:
        from courseware.tui.practice import PracticeScreen
        from courseware.view.practice import Practice

        def come_back(_: None) -> None:
            self.run_worker(self._work_out([x for x in self.lessons if x.id in self.progress]))

        screen = PracticeScreen(Practice(self.lessons, self.store), from_map=True)
        await self.app.push_screen(screen, come_back)
