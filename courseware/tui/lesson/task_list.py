"""The page's text and tasks, drawn by one widget, so that a new page mounts nothing."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, assert_never

from textual import events
from textual.binding import BindingType
from textual.content import Content
from textual.widget import Widget

from courseware.course.forms import (
    BoardForm,
    CodeForm,
    Form,
    GridForm,
    NumberForm,
    OrderForm,
    PickForm,
    TextForm,
    WordForm,
)
from courseware.course.tasks.base import Raw
from courseware.figures.boards import SplitBoard
from courseware.tui.keys import key, say
from courseware.tui.lesson.bodies import Blocks, Item
from courseware.tui.lesson.fields.base import Edited, Field
from courseware.tui.lesson.fields.boards import BoardField, Cuts, Splits
from courseware.tui.lesson.fields.code import CodeField
from courseware.tui.lesson.fields.grid import Grid
from courseware.tui.lesson.fields.line import CARET, LineField, NumberBox, box_width
from courseware.tui.lesson.fields.options import Choice, Options, Prediction, Several
from courseware.tui.lesson.fields.ordering import Ordering
from courseware.tui.lesson.fields.text import PLACEHOLDER, TextField
from courseware.tui.text import EMPTY, Block, Text, height_of, line, plain, wrap

if TYPE_CHECKING:
    from courseware.tui.lesson.fields.text_box import TextBox

MARGIN = 2  # Left of the text, for the bar that marks the item in hand; and again left of a field.
AROUND_BOARD = 14  # The lines that a board leaves for the bars, its prompt and its feedback.
PRESSES = ("choose", "mark", "lift or drop", "split", "cut or restore")
INDENT, BAR = plain(" " * MARGIN), plain("▌ ", "$primary")


def field_for(form: Form, raw: Raw, *, binding: bool) -> Field:
    match form:
        case NumberForm() | WordForm():
            return LineField(form, raw)
        case PickForm():
            return (Several if form.several else Prediction if binding else Choice)(
                form.options, raw
            )
        case GridForm():
            return Grid(form, raw)
        case OrderForm():
            return Ordering(form, raw)
        case BoardForm(board):
            return Splits(board, raw) if isinstance(board, SplitBoard) else Cuts(board, raw)
        case TextForm():
            return TextField(raw)
        case CodeForm():
            return CodeField(raw)
    assert_never(form)


class TaskList(Text, can_focus=True):
    """It takes the keys for options. For typing, a box is laid over the field in hand."""

    FOCUS_ON_CLICK = False
    BINDINGS: ClassVar[list[BindingType]] = [
        *(key("left", f"across({label!r}, -1)", label) for label in ("move", "column")),
        *(key("right", f"across({label!r}, 1)") for label in ("move", "column")),
        key("up", "step(-1)", "move"),
        key("down", "step(1)"),
        *(key("space", f"press({x!r})", x) for x in PRESSES),
        key("u,backspace,ctrl+z", "undo", "undo"),
        key("left", "screen.figures('price', -1)", "price"),
        key("right", "screen.figures('price', 1)"),
        key("left", "screen.figures('knob', -1)", "turn"),
        key("right", "screen.figures('knob', 1)"),
        key("up", "screen.move(-1)"),
        key("down", "screen.move(1)"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.body = Blocks()
        self.items: dict[str, Item] = {}
        self.fields: dict[str, Field] = {}
        self.held: Item | None = None
        self.number_box = NumberBox()
        self.box: Widget | None = None  # The one in use.
        self.text_width = 76
        self.rows: dict[str, range] = {}  # The lines that each item takes.
        self._lines: list[Content] = []
        self._drawn: dict[str, list[Content]] = {}  # By item. A key draws only its own again.
        self._head: list[Content] = []
        self._foot: list[Content] = []

    @cached_property
    def text_box(self) -> "TextBox":
        from courseware.tui.lesson.fields.text_box import TextBox

        assert isinstance(self.parent, Widget)
        self.parent.mount(box := TextBox(PLACEHOLDER))
        return box

    @property
    def field(self) -> Field | None:
        return self.fields.get(self.held.id) if self.held else None

    @property
    def options(self) -> Options | None:
        return self.field if isinstance(self.field, Options) else None

    @property
    def reachable(self) -> list[Item]:
        return [item for item in self.items.values() if item.sort != "shut"]

    def load(self, body: Blocks, typed: Mapping[str, Raw], *, keep: bool) -> None:
        """With `keep`, a task that is still open keeps its field, and so its cursor."""
        before, fields, held = self.items if keep else {}, self.fields, self.field
        self.body, self.items, self.fields = body, {item.id: item for item in body.items}, {}
        for id, item in self.items.items():
            if isinstance(item.form, CodeForm):  # Its answer changes without any typing.
                self.fields[id] = CodeField(item.typed)
            elif item.form and id in before and before[id].form == item.form:
                self.fields[id] = fields[id]
            elif item.form:
                raw = typed.get(id, item.typed)
                self.fields[id] = field_for(item.form, raw, binding=item.sort == "prediction")
                if raw == item.checked:
                    self.fields[id].offer_retry()
        if held not in self.fields.values():
            self.held = None

    def hold(self, item: Item | None) -> None:
        """Put this item in hand. `redraw` shows it."""
        before, earlier, self.held = self.field, self.held, item
        for each in filter(None, (earlier, item)):
            self._drawn.pop(each.id, None)
        if (field := self.field) and field is before:
            return
        if before:
            before.let_go()
        box: Widget | None = None
        if isinstance(field, LineField):
            field.take(box := self.number_box)
        elif isinstance(field, TextField):
            field.take(box := self.text_box)
        if box is not self.box:
            for widget in filter(None, (self.box, box)):
                widget.display = widget is box
        self.box = box

    def set_text(self, head: Sequence[Block], width: int) -> None:
        """Wrap all the text again at the next `redraw`."""
        self.text_width, self._drawn = max(width - MARGIN, 2 * MARGIN), {}
        self.styles.width = width
        self._head, self._foot = self._wrapped_at(head), self._wrapped_at(self.body.foot)

    def redraw(self, changed: str = "") -> None:
        """Draw the item in hand again, and any other that has changed."""
        before, lines = self._lines, list(self._head)
        for id, item in self.items.items():
            if id not in self._drawn or item is self.held or id == changed:
                self._drawn[id] = self._draw(item)
            lines += [EMPTY, *self._drawn[id]]
            self.rows[id] = range(len(lines) - len(self._drawn[id]), len(lines))
        self._lines = [*lines, EMPTY, *self._foot] if self._foot else lines
        self.repaint(before, self._lines)
        if self.box and self.field:
            left, width, height = 2 * MARGIN, self.text_width - MARGIN, 1
            if self.box is self.number_box:
                left, width = left + len(CARET), box_width(width)
            else:
                height = len(self.field.draw(width, held=True))
            styles = self.box.styles
            styles.offset, styles.width, styles.height = (left, self._field_top), width, height

    def lines(self, width: int) -> list[Content]:
        return self._lines

    def _draw(self, item: Item) -> list[Content]:
        margin = BAR if item is self.held else INDENT
        lines = self._wrapped_at(item.blocks, margin)
        if not (field := self.fields.get(item.id)):
            return lines
        if isinstance(field, BoardField):
            field.height = self.app.size.height - AROUND_BOARD
        answer = field.draw(self.text_width - MARGIN, held=item is self.held)
        # Feedback stays while an answer is mended, unless it describes what is on the screen.
        if not isinstance(field, TextField | BoardField) or field.raw == item.checked:
            answer += item.feedback
        if item.footnote:
            answer.append(line(item.footnote, "$muted"))
        return lines + self._wrapped_at(answer, margin + INDENT)

    def _wrapped_at(self, blocks: Iterable[Block], margin: Content = INDENT) -> list[Content]:
        width = self.text_width + MARGIN - margin.cell_length
        return [margin + each for block in blocks for each in wrap(block, width)]

    @property
    def _field_top(self) -> int:
        assert self.held
        return self.rows[self.held.id].start + height_of(self.held.blocks, self.text_width)

    def scroll_for(self, top: int, height: int) -> int:
        """Where to scroll to see the item in hand: all of it, or else its cursor or feedback."""
        if not self.held:
            return top
        rows = self.rows[self.held.id]
        last = rows[-1] if self.field else rows[: max(height, 1)][-1]
        if len(rows) > height and self.options and self.options.raw != self.held.checked:
            last = self._field_top + self.options.cursor_line(self.text_width - MARGIN)
        for row in (rows[0], last):
            top = min(max(top, row + 1 - height), row)
        return top

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "undo":
            return isinstance(self.field, BoardField)
        if action not in ("across", "step", "press"):
            return True
        if not (options := self.options) or (action == "press" and options.spelled(" ")):
            return False
        return action == "step" or parameters[0] in options.keys

    def check_consume_key(self, key: str, character: str | None) -> bool:
        """A letter that spells an option's name is no command."""
        return bool(character and self.options and self.options.spelled(character))

    def action_use(self, method: str, arguments: Sequence[object]) -> None:
        if self.options and hasattr(self.options, method):  # A click may be on the page before.
            getattr(self.options, method)(*arguments)
            self.post_message(Edited())

    def action_across(self, _label: str, step: int) -> None:
        self.action_use("across", [step])

    def action_press(self, _label: str) -> None:
        self.action_use("press", [])

    def action_undo(self) -> None:
        self.action_use("undo", [])

    async def action_step(self, step: int) -> None:
        if self.options and self.options.step(step):
            self.post_message(Edited())
        else:
            await self.run_action(f"screen.move({step})")

    def on_key(self, event: events.Key) -> None:
        if event.is_printable:
            self.action_use("type", [event.character])

    def on_paste(self) -> None:
        say(self, "That was not taken: no text box is in hand.", error=True)

    def on_click(self, event: events.Click) -> None:
        # This is queued before the click's own action, which is for the field in hand.
        for item in self.reachable:
            if event.y in self.rows[item.id]:
                self.app.call_later(self.run_action, f"screen.visit({item.id!r})")
                if isinstance(self.fields.get(item.id), BoardField):
                    top = self.rows[item.id].start + height_of(item.blocks, self.text_width)
                    cell = [event.x - 2 * MARGIN, event.y - top]
                    self.app.call_later(self.run_action, f"use('click', {cell})")
