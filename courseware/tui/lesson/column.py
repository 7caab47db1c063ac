"""The column of text and tasks."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Protocol

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.geometry import Region
from textual.widget import AwaitMount, Widget

from courseware.course.tasks.base import Raw
from courseware.tui.keys import key
from courseware.tui.lesson.boxes import NumberField
from courseware.tui.lesson.grid import Grid
from courseware.tui.lesson.options import Choice, Options, Several
from courseware.tui.lesson.ordering import Ordering
from courseware.tui.lesson.page import Ask, Body, Note
from courseware.tui.parts import Ground, Part
from courseware.tui.text import Block, Text

OPTIONS = {
    "prediction": Choice,
    "choice": Choice,
    "several": Several,
    "ordering": Ordering,
    "grid": Grid,
}


class Field(Protocol):
    @property
    def raw(self) -> Raw: ...

    @property
    def control(self) -> Widget:
        """What takes the focus."""

    def prepare(self) -> bool:
        """Enter was pressed. True if the answer is to be checked now."""


def field_for(ask: Ask, raw: Raw) -> Field:
    if ask.kind in OPTIONS:
        return OPTIONS[ask.kind](ask, raw)
    if ask.kind == "number":
        return NumberField(ask, raw)
    from courseware.tui.lesson.words import WordsField

    return WordsField(raw)


class Card(Part, inherit_css=False):
    """A prompt, its field, and what came of the last check."""

    def __init__(self, item: Ask, raw: Raw) -> None:
        super().__init__(classes="item")
        self.item = item
        self.field = field_for(item, raw)
        self.control = self.field.control
        self.result = Text(self._result())
        self._first = self.field.raw

    def compose(self) -> ComposeResult:
        assert isinstance(self.field, Widget)
        yield Text([self.item.prompt])
        yield self.field.add_class("answer", update=False)
        yield self.result.add_class("answer", update=False)

    @property
    def edited(self) -> bool:
        """Whether the answer differs from the one last checked."""
        return self.field.raw != self.item.checked

    @property
    def touched(self) -> bool:
        return self.field.raw != self._first

    def show(self, item: Ask) -> None:
        self.item = item
        self.result.show(self._result())

    def on_edited(self) -> None:
        self.show(self.item)

    def on_click(self) -> None:
        self.screen.set_focus(self.control, scroll_visible=False)

    def _result(self) -> list[Block]:
        item = self.item
        # Feedback stays while the answer is mended, but "Kept" would be untrue of new words.
        stale = item.checked is None or (item.kind == "text" and self.edited)
        return [*([] if stale else item.feedback), *item.history]


class Passage(Text):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("left", "screen.figures('price', -1)", "price"),
        key("right", "screen.figures('price', 1)"),
        key("up", "screen.move(-1)"),
        key("down", "screen.move(1)"),
    ]

    def __init__(self, item: Note) -> None:
        super().__init__(item.blocks)
        self.item, self.control = item, self
        self.can_focus = not item.shut
        self.add_class("item", update=False)

    def watch_has_focus(self, _has_focus: bool) -> None:
        """The column marks the item in hand, which spares a pass over the CSS."""


Item = Card | Passage


class Column(Ground):
    DEFAULT_CSS = """
    Column { layout: vertical; overflow-y: auto; }
    Column > Text { padding: 0 1 0 2; }
    Column > #foot { margin-top: 1; }
    Column > .item { height: auto; padding: 0 1 0 2; margin-top: 1; }
    Column .answer { margin-left: 2; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.head, self.foot = Text(), Text(id="foot")
        self.items: list[Item] = []
        self.current: Item | None = None
        self._hidden: list[Item] = []

    def compose(self) -> ComposeResult:
        yield self.head
        yield self.foot

    @property
    def cards(self) -> list[Card]:
        return [each for each in self.items if isinstance(each, Card)]

    @property
    def reachable(self) -> list[Item]:
        return [each for each in self.items if each.control.can_focus]

    def show(self, body: Body, typed: Mapping[str, Raw], *, keep: bool) -> list[AwaitMount]:
        """With `keep`, a task that is still open keeps its field, and so its cursor."""
        for text, blocks in ((self.head, body.head), (self.foot, body.foot)):
            text.show(blocks)
            text.display = bool(blocks)
        old = {each.item.id: each for each in self.items} if keep else {}
        stale, self.items = self.items, [_item(x, old.get(x.id), typed) for x in body.items]
        for each in stale:
            if each not in self.items:
                each.display = False
                self._hidden.append(each)
        after: Widget = self.head
        mounts = []
        for each in self.items:
            if not each.parent:
                mounts.append(self.mount(each, after=after))
            after = each
        return mounts

    def sweep(self) -> None:
        """Remove old items once a layout has left them out. A removed box cannot be painted."""
        for each in [each for each in self._hidden if not each.region]:
            self._hidden.remove(each)
            each.remove()

    def mark(self, item: Item | None) -> None:
        """Draw a bar beside the item in hand. Setting the style spares a pass over the CSS."""
        colour = self.app.theme_variables["primary"]
        for each in self.items:
            each.styles.outline_left = ("outer" if each is item else "blank", colour)
        self.current = item

    def holder(self, widget: Widget | None) -> Item | None:
        around = widget.ancestors_with_self if widget else []
        return next((each for each in self.items if each in around), None)

    def bring_into_view(self) -> None:
        """All of the item in hand if it fits, and otherwise its cursor or its feedback."""
        if not (item := self.current):
            return
        regions: Sequence[Region] = [whole := item.virtual_region]
        if isinstance(item, Card) and whole.height > self.size.height:
            row = whole.bottom - 1
            if isinstance(item.field, Options) and item.edited:
                row = whole.y + item.field.virtual_region.y + item.field.cursor_line
            regions = [Region(0, whole.y, 1, 1), Region(0, row, 1, 1)]
        elif whole.height > self.size.height:
            regions = [Region(0, whole.y, 1, self.size.height)]
        top = self.scroll_offset.y
        for region in regions:
            top = min(max(top, region.bottom - self.size.height), region.y)
        self.scroll_to(y=top, animate=False, immediate=True)


def _item(item: Ask | Note, old: Item | None, typed: Mapping[str, Raw]) -> Item:
    if isinstance(item, Note):
        if not isinstance(old, Passage) or old.item.shut != item.shut:
            return Passage(item)
        old.item = item
        old.show(item.blocks)
        return old
    if not isinstance(old, Card) or old.item.question is not item.question:
        return Card(item, typed.get(item.id, item.raw))
    old.show(item)
    return old
