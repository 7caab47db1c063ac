"""Shares the screen between the tasks and the figures, and keeps the item in hand in view."""

from collections.abc import Mapping, Sequence

from textual.app import ComposeResult
from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget

from courseware.course.forms import BoardForm
from courseware.course.tasks.base import Raw
from courseware.tui.app import WIDE
from courseware.tui.lesson.bars import status, strip
from courseware.tui.lesson.bodies import Item, blocks_of
from courseware.tui.lesson.fields.base import Field
from courseware.tui.lesson.figure_panel import FigurePanel
from courseware.tui.lesson.task_list import TaskList
from courseware.tui.text import EMPTY, GAP, Block, Text, height_of, line
from courseware.view.page import Brief, Gate, Page, Place, Shown, Summary, Verdict

READABLE = 92  # The longest line of prose.
BOARD_WIDTH = 140
BANNER_LINES = 8
WORK_LINES = 7  # What figures must leave for the task in hand.
TASK_LINES = 3  # The least that a table leaves.


def _run_in(head: Sequence[Block]) -> Sequence[Block]:
    """The title run into the first paragraph, which saves a line under the figures."""
    if len(head) < 2 or head[1].lead:
        return head
    return [Block(head[0].body + " · " + head[1].body), *head[2:]]


class Layout(Widget):
    """The figures are `beside` the tasks, `pinned` above them, or `flowing` after the text."""

    def __init__(self, title: str, ending: str) -> None:
        """`ending` is what Enter is said to do on the last page."""
        super().__init__()
        self.ending = ending
        self.page: Page | None = None
        self.flash: Content = EMPTY  # Stands beside Enter until the next change.
        self.zoomed = False
        self.mode = "pinned"
        self._measured = False  # Until then, the sizes are those of the page before.
        self._column_height = 0
        self.strip, self.banner = Text([line(title, "bold")], id="strip"), Text(id="banner")
        self.tasks, self.figures = TaskList(), FigurePanel()
        self.column = Widget(self.tasks, self.tasks.number_box, id="column")
        # The status follows the column where there is room, and otherwise keeps to the bottom.
        self.below, self.status = Text(id="below"), Text(id="status")
        self.side = Widget(self.column, self.below, id="side")
        self.body = Widget(self.side, self.figures, id="body", classes=self.mode)

    def compose(self) -> ComposeResult:
        yield from (self.strip, self.banner, self.body, self.status)

    def on_mount(self) -> None:
        for each in (self.column, self.body):
            self.watch(each, "scroll_y", lambda: self.show_status(), init=False)
        self.screen.screen_layout_refresh_signal.subscribe(self, self._measure)

    @property
    def scroller(self) -> Widget:
        return self.body if self.mode == "flowing" else self.column

    @property
    def field(self) -> Field | None:
        """The one that is being answered."""
        return None if self.figures.held else self.tasks.field

    @property
    def shown(self) -> Shown:
        return (self.tasks.held or self.tasks.body).figures

    def show_page(self, page: Page, typed: Mapping[str, Raw], *, keep: bool) -> None:
        """With `keep`, it is the same page after a change, and the learner's place in it stays."""
        tasks = self.tasks
        self.page, self.zoomed = page, self.zoomed and keep
        held = tasks.held.id if tasks.held and keep else None
        tasks.load(blocks_of(page), typed, keep=keep)
        items = tasks.reachable
        done = items if all(x.sort == "reveal" for x in items) else items[-1:]
        choices = [x for x in items if x.id == held] or [x for x in items if x.form] or done
        if not keep:
            self._measured = False
            for each in (self.column, self.body):
                each.scroll_to(y=0, animate=False, immediate=True)
        self._take(choices[0] if choices else None)
        self.lay_out()

    def show_words(self, block: Block) -> None:
        """In place of a page, while there is none."""
        self.tasks.set_text([GAP, block], min(self.app.size.width - 1, READABLE))
        self.tasks.redraw()

    def show_banner(self, blocks: Sequence[Block]) -> None:
        if blocks or self.banner.blocks:
            self.banner.show(blocks)
            self.lay_out()

    def visit(self, item: Item | None) -> None:
        """Put an item in hand, with its figures, and scroll to it."""
        before, self.zoomed = (self.shown, self.zoomed), False
        self._take(item)
        if before == (self.shown, False):
            self.tasks.redraw()
            self._fit_table()
            self.show_status()
            self.refresh_bindings()
        else:
            self.lay_out()
        self.call_after_refresh(self.bring_into_view)

    def _take(self, item: Item | None) -> None:
        self.tasks.hold(item)
        self.screen.set_focus(self.tasks.box or self.tasks, scroll_visible=False)

    def hold_figures(self, *, zoomed: bool) -> None:
        self.zoomed = zoomed
        self.screen.set_focus(self.figures, scroll_visible=False)
        self.body.scroll_to(y=0, animate=False, immediate=True)
        self.lay_out()
        self.figures.lay_out()

    def lay_out(self) -> None:
        if not (page := self.page):
            return
        width, height = self.app.size
        wide, figures, body = width >= WIDE, self.shown, self.tasks.body
        reading = isinstance(page.body, Brief | Verdict | Gate | Summary)
        mode = "beside" if wide else "flowing" if reading and not self.zoomed else "pinned"
        height -= 3 + min(height_of(self.banner.blocks, width - 2), BANNER_LINES)
        side = width
        if self.zoomed:
            room = Size(width - 2, height - 1) if wide else Size(width, height)
        elif wide:
            any_figures = figures or any(each.figures for each in body.items)
            side = min(width * 9 // 20, READABLE) if any_figures else READABLE
            if not figures and any(isinstance(each.form, BoardForm) for each in body.items):
                side, any_figures = min(width - 3, BOARD_WIDTH), False
            room = Size(min(width - 3 - side, 120) if any_figures else 0, height - 1)
        elif reading:
            side -= 1
            room = Size(side, height)
        else:
            room = Size(width, height - max(WORK_LINES, height * 2 // 5 if height > 21 else 0))
        if mode != self.mode:
            self.body.update_classes({self.mode: False, mode: True}, update=False)
            self.app.stylesheet.update_nodes([self.body, self.side, self.column, self.figures])
            self.mode = mode
        head, pinned = body.head, mode == "pinned"
        if pinned and head:
            head = _run_in(head) if figures else [GAP, *head]
        self.tasks.set_text(head, side - (2 if pinned else 1))  # A scroll bar takes the rest.
        self.tasks.redraw()
        self.side.display, self.side.styles.width = not self.zoomed, side
        self.column.styles.max_height = height - 3 if wide else None
        self.below.display, self.status.display = wide, not wide
        self._fit_table()
        self.figures.show(figures, room, flowing=mode == "flowing", whole=self.zoomed)
        self.strip.show([strip(page, width - 2, wide=wide)])
        self.show_status()
        self.refresh_bindings()

    def _fit_table(self) -> None:
        """A table may take all the lines that the item in hand can spare."""
        lines = 0
        if self.mode == "pinned" and not self.zoomed:
            needed = len(self.tasks.rows[self.tasks.held.id]) if self.tasks.held else 0
            lines = self.body.size.height - min(max(needed, TASK_LINES), WORK_LINES)
        before, self.figures.table_room = self.figures.table_room, lines
        if lines != before and self.figures.as_table:
            self.figures.lay_out()
            self.call_after_refresh(self.bring_into_view)

    def _measure(self, _: object) -> None:
        self._measured = True
        if self._column_height != self.column.size.height:  # A notice may have taken a line.
            self._column_height = self.column.size.height
            self.bring_into_view()
        self._fit_table()
        self.show_status()

    def bring_into_view(self) -> None:
        top = self.tasks.scroll_for(self.column.scroll_offset.y, self.column.size.height)
        self.column.scroll_to(y=top, animate=False, immediate=True)

    def show_status(self, flash: Content | None = None) -> None:
        self.flash = self.flash if flash is None else flash
        if self.page:
            more = "↓ more" if self.lines_below and not self.zoomed else ""
            shown = self.below if self.below.display else self.status
            shown.show([status(self.page, self.next_step()[0], self.flash, more, shown.size.width)])

    @property
    def lines_below(self) -> int:
        return self.scroller.max_scroll_y - self.scroller.scroll_offset.y if self._measured else 0

    def next_step(self) -> tuple[str, Item | Place | None]:
        """What Enter does now: its name, and where it leads."""
        assert self.page
        page, item = self.page, self.tasks.held
        if self.figures.held:
            return "Back", item
        if item and self.field:
            if item.sort == "prediction":
                return "Choose" if self.field.blank else "Commit", item
            return "Keep" if item.unmarked else self.field.on_enter, item
        if item and (later := self.pending(after=item)):
            return "Continue", later[0]
        if not item and self.lines_below > 1 and page.place.stage != "carry":
            return "Read on", page.place
        return page.onward or (self.ending, None)

    def pending(self, after: Item) -> list[Item]:
        """What is still to be answered, or has been revealed, further down."""
        later = list(self.tasks.items.values())[list(self.tasks.items).index(after.id) + 1 :]
        return [item for item in later if item.form or item.sort == "reveal"]

    def move(self, step: int, *, around: bool) -> None:
        """To the next item. At either end: `around` to the other, or else a line further."""
        items, held = self.tasks.reachable, self.tasks.held
        index = [each.id for each in items].index(held.id) + step if held else 0 if around else -1
        if self.figures.held and around:
            self.visit(held)
        elif items and (around or 0 <= index < len(items)):
            self.visit(items[index % len(items)])
        elif not around:
            self.scroller.scroll_relative(y=step, animate=False, immediate=True)

    def turn_page(self, step: int) -> None:
        figures, panes = self.figures, self.figures.visible_panes
        rows = any(pane.hidden - pane.top if step > 0 else pane.top for pane in panes)
        if self.figures.held or (rows and figures.as_table and figures.table_room):
            figures.slide(step * 10)
            return
        lines = step * max(self.scroller.size.height - 2, 1)
        if step > 0 and self.scroller is self.body:  # A figure that is cut off comes next, whole.
            view = self.body.content_region
            cut = [pane.region for pane in panes if pane.region.bottom > view.bottom]
            lines = min([lines, *(each.y - view.y for each in cut if each.y > view.y)])
        self.scroller.scroll_relative(y=lines, animate=False, immediate=True)

    def on_edited(self) -> None:
        self.tasks.redraw()
        self.bring_into_view()
        self.show_status(EMPTY)

    def on_descendant_focus(self) -> None:
        self.show_status()  # A click on a box takes the keys back from the figures.
