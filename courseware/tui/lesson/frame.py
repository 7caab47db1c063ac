"""Lays a page out and keeps the focus in view. What the keys change is the screen's job."""

import asyncio
from collections.abc import Mapping, Sequence

from textual.app import ComposeResult
from textual.content import Content
from textual.geometry import Size
from textual.reactive import Reactive
from textual.screen import Screen
from textual.widget import Widget

from courseware.course.tasks.base import Raw
from courseware.tui.app import WIDE
from courseware.tui.keys import KeyBar
from courseware.tui.lesson.chrome import onward_label, status, strip
from courseware.tui.lesson.column import Card, Column, Item
from courseware.tui.lesson.gallery import Gallery
from courseware.tui.lesson.page import Note, Page, Place, Shown
from courseware.tui.parts import Ground
from courseware.tui.text import EMPTY, Block, Text, height_of, line

READABLE = 92  # The longest line of prose.
BANNER_LINES = 8
WORK_LINES = 7  # What figures must leave for the task in hand.
TASK_LINES = 3  # The least that a table leaves.


def _run_in(head: Sequence[Block]) -> Sequence[Block]:
    """The title run into the first paragraph, which saves a line under the figures."""
    if len(head) < 2 or head[1].lead:
        return head
    return [Block(head[0].body + " · " + head[1].body), *head[2:]]


class Frame(Screen[None], Ground):
    AUTO_FOCUS = ""
    DEFAULT_CSS = """
    Frame { overflow: hidden; }
    Frame #strip { padding: 0 1; background: $surface; }
    Frame #banner { padding: 0 1; max-height: 8; }
    Frame #body { height: 1fr; }
    Frame #status { padding: 0 1; }
    Frame #below { padding: 1 2 0 2; }
    """

    # By default each move of the focus paints the whole screen again.
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)
    ending = "Finish"  # What Enter does on the last page.

    def __init__(self, title: str) -> None:
        super().__init__()
        self.page: Page | None = None
        self.flash: Content = EMPTY
        self.zoomed = False
        self.mode = ""
        self._measured = False  # Until then, the sizes are those of the page before.
        self.drawing = asyncio.Lock()
        self._laid_out: object = None
        self.strip = Text([line(title, "bold")], id="strip")
        self.banner = Text(id="banner")
        self.column, self.gallery = Column(), Gallery()
        # The status follows the column where there is room, and otherwise keeps to the bottom.
        self.below, self.status = Text(id="below"), Text(id="status")
        self.side = Ground(self.column, self.below)
        self.body = Ground(self.side, self.gallery, id="body")

    def compose(self) -> ComposeResult:
        yield self.strip
        yield self.banner
        yield self.body
        yield self.status
        yield KeyBar()

    @property
    def scroller(self) -> Widget:
        return self.body if self.mode == "flowing" else self.column

    @property
    def item(self) -> Item | None:
        return self.column.current

    @property
    def card(self) -> Card | None:
        """The task that is being answered."""
        return (
            self.item if isinstance(self.item, Card) and self.focused is not self.gallery else None
        )

    async def draw(self, page: Page, typed: Mapping[str, Raw], *, keep: bool) -> None:
        self.page, self.zoomed, self._laid_out = page, self.zoomed and keep, None
        held = self.item.item.id if self.item and keep else None
        async with self.drawing, self.batch():
            mounts = self.column.show(page.body, typed, keep=keep)
            items = self.column.reachable
            same = (each for each in items if each.item.id == held)
            item = next(same, None) or next(iter(self.column.cards or items[::-1]), None)
            self.column.mark(item)
            if not keep:
                self._measured = False
                for each in (self.column, self.body):
                    each.scroll_to(y=0, animate=False, immediate=True)
            for mount in mounts:
                await mount
            self.hold(item)
        self.refresh(layout=True)  # All of it, or the strip would be painted a frame late.

    def hold(self, item: Item | None) -> None:
        self.column.mark(item)
        self.set_focus(item.control if item else None, scroll_visible=False)
        if (self.page, self.figures, self.zoomed) == self._laid_out:
            self._fit_table()
            self.show_status()
        else:
            self.lay_out()

    @property
    def figures(self) -> Sequence[Shown]:
        return self.item.item.figures if self.item else self.page.body.figures if self.page else ()

    def lay_out(self) -> None:
        if not (page := self.page):
            return
        width, height = self.app.size
        wide = width >= WIDE
        figures = self.figures
        self._laid_out = (page, figures, self.zoomed)
        reading = page.place.stage in ("brief", "verdict", "gate")
        mode = "beside" if wide else "flowing" if reading and not self.zoomed else "pinned"
        height -= 3 + min(height_of(self.banner.blocks, width - 2), BANNER_LINES)
        side = width
        if self.zoomed:
            room = Size(width - 2 * wide, height - wide)
        elif wide:
            any_figures = figures or any(each.figures for each in page.body.items)
            side = min(width * 9 // 20, READABLE) if any_figures else READABLE
            room = Size(min(width - 3 - side, 120) if any_figures else 0, height - 1)
        elif reading:
            side -= 1
            room = Size(side, height)
        else:
            room = Size(width, height - max(WORK_LINES, height * 2 // 5 if height > 21 else 0))
        if mode != self.mode:
            self._arrange(mode)
        head, pinned = page.body.head, mode == "pinned"
        self.column.head.show(_run_in(head) if pinned and figures else head)
        self.side.display = not self.zoomed
        self.side.styles.width = side
        self.side.styles.padding = (int(pinned and bool(head) and not figures), 0, 0, 0)
        self.column.styles.max_height = height - 3 if wide else None
        self.below.display, self.status.display = wide, not wide
        self._fit_table()
        self.gallery.show(figures, room, flowing=mode == "flowing", whole=self.zoomed)
        self.strip.show([strip(page, width - 2, wide=wide)])
        self.show_status()
        self.refresh_bindings()

    def _arrange(self, mode: str) -> None:
        """Figures go beside the work, pinned above it, or flowing after it.

        The styles are set one by one, since a class would restyle every widget on the page.
        """
        self.mode = mode
        beside, pinned, flowing = mode == "beside", mode == "pinned", mode == "flowing"
        body, column, gallery = self.body.styles, self.column.styles, self.gallery.styles
        body.layout = "horizontal" if beside else "vertical"
        body.align_horizontal = "center" if beside else "left"
        body.padding = (int(not pinned), int(beside), 0, int(beside))
        body.overflow_y = "auto" if flowing else "hidden"
        body.scrollbar_gutter = "stable" if flowing else "auto"
        column.height = self.side.styles.height = "1fr" if pinned else "auto"
        column.overflow_y = "hidden" if flowing else "auto"
        column.scrollbar_gutter = "stable" if pinned else "auto"
        gallery.dock = "top" if pinned else "none"
        gallery.margin = (int(flowing), 0, 0, 0)

    def _spare_room(self) -> bool:
        """A table may take all the lines that the item in hand can spare. True if that is new."""
        lines = 0
        if self.mode == "pinned" and not self.zoomed:
            needed = self.item.outer_size.height if self.item else 0
            lines = self.body.size.height - min(max(needed, TASK_LINES), WORK_LINES)
        before, self.gallery.table_room = self.gallery.table_room, lines
        return lines != before

    def show_status(self) -> None:
        if self.page:
            more = "↓ more" if self.lines_below and not self.zoomed else ""
            shown = self.below if self.below.display else self.status
            shown.show([status(self.page, self.next_step()[0], self.flash, more, shown.size.width)])

    @property
    def lines_below(self) -> int:
        return (self.scroller.max_scroll_y - self.scroller.scroll_offset.y) * self._measured

    def next_step(self) -> tuple[str, Item | Place | None]:
        """What Enter does now: its name, and where it leads."""
        assert self.page
        page = self.page
        if self.zoomed or self.focused is self.gallery:
            return "Back", self.item
        if card := self.card:
            if card.item.kind == "prediction":
                return "Commit" if card.field.raw else "Choose", card
            return "Keep" if card.item.kind == "text" else "Check", card
        if self.item and (later := self.pending(after=self.item)):
            return "Continue", later[0]
        if not self.item and self.lines_below > 1 and page.place.stage != "carry":
            return "Read on", page.place
        place = page.beside(1)
        if not place and page.place.stage == "gate":
            place = Place("work", page.first_undone)
        return (onward_label(page, place), place) if place else (self.ending, None)

    def pending(self, after: Item) -> list[Item]:
        """What is still to be answered, or has been revealed, further down."""
        items = self.column.items
        return [
            each
            for each in items[items.index(after) + 1 :]
            if not isinstance(each.item, Note) or (each.item.reveal and not each.item.shut)
        ]

    def visit(self, item: Item | None) -> None:
        self.zoomed = False
        self.hold(item)
        self.call_after_refresh(self.column.bring_into_view)

    def on_compose(self) -> None:
        for each in (self.column, self.body):
            self.watch(each, "scroll_y", self.show_status, init=False)
        self.screen_layout_refresh_signal.subscribe(self, self._measure)
        self.app.theme_changed_signal.subscribe(self, lambda _: self.column.mark(self.item))

    def _measure(self, _: object) -> None:
        self._measured = True
        self.column.sweep()
        self._fit_table()
        self.show_status()

    def _fit_table(self) -> None:
        if self._spare_room() and self.gallery.as_table:
            self.gallery.lay_out()
            self.call_after_refresh(self.column.bring_into_view)

    def on_resize(self) -> None:
        self.lay_out()

    def on_descendant_focus(self) -> None:
        if (item := self.column.holder(self.focused)) and item is not self.item:
            self.visit(item)
