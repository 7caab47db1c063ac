"""One typed line: a word, or a number with what was read from it."""

from typing import ClassVar

from textual.binding import BindingType
from textual.content import Content
from textual.events import Paste
from textual.widgets import Input
from textual.widgets.input import Selection

from courseware.arithmetic.typed import Unreadable, read_number
from courseware.course.forms import NumberForm, WordForm
from courseware.course.tasks.base import Raw, parts_of
from courseware.files.writing import printable
from courseware.flow.refusals import ANSWER_LIMIT
from courseware.tui.keys import key, say
from courseware.tui.lesson.fields.base import TOO_LONG, Edited, Field, in_turn
from courseware.tui.text import Block, plain

PLACEHOLDERS = {"number": "a number, or arithmetic", "word": "a word or short phrase"}
CARET = "› "


class NumberBox(Input, inherit_css=False, inherit_bindings=False):
    """One box serves every number and word: it lies over the field in hand."""

    COMPONENT_CLASSES = Input.COMPONENT_CLASSES
    BINDINGS: ClassVar[list[BindingType]] = [
        *in_turn(Input.BINDINGS),
        key("up", "screen.move(-1)"),
        key("down", "screen.move(1)"),
    ]

    def __init__(self) -> None:
        super().__init__(select_on_focus=False)
        self.cursor_blink, self.noun = False, "number"

    def on_paste(self, event: Paste) -> None:
        event.stop().prevent_default()  # Input would keep the first line, and drop the others.
        self.replace(event.text.strip("\r\n"), *sorted(self.selection))

    def replace(self, text: str, start: int, end: int) -> None:
        if len(self.value) - abs(end - start) + len(text) > max(ANSWER_LIMIT, len(self.value)):
            say(self, TOO_LONG, error=True)
        elif (lines := len(text.splitlines())) > 1:
            reason = f"it has {lines} lines, and a {self.noun} has 1"
            say(self, f"That was not taken: {reason}.", error=True)
        else:
            super().replace(printable(text.replace("\t", " ")), start, end)

    def on_input_changed(self) -> None:
        self.post_message(Edited())


def box_width(width: int) -> int:
    """The share of a field's width that is for typing in."""
    return max(min((width - len(CARET) - 1) // 2, 30), 1)


class LineField(Field):
    def __init__(self, form: NumberForm | WordForm, raw: Raw) -> None:
        self.form, self.text = form, printable(" ".join(parts_of(raw)))
        self.noun = "word" if isinstance(form, WordForm) else "number"
        self.placeholder = PLACEHOLDERS[self.noun]
        self.selection = Selection.cursor(len(self.text))
        self.box: NumberBox | None = None

    @property
    def raw(self) -> str:
        return self.box.value if self.box else self.text

    def take(self, box: NumberBox) -> None:
        self.box, box.noun, box.placeholder = box, self.noun, self.placeholder
        with box.prevent(Input.Changed):
            box.value, box.selection = self.text, self.selection

    def let_go(self) -> None:
        if self.box:
            self.text, self.selection, self.box = self.raw, self.box.selection, None

    def offer_retry(self) -> None:
        self.selection = Selection(0, len(self.raw))
        if self.box:
            self.box.select_all()

    def draw(self, width: int, *, held: bool) -> list[Block]:
        size = box_width(width)
        typed = plain(self.raw) if self.raw else plain(self.placeholder, "$muted")
        box = plain(CARET, "$primary") + typed.truncate(size, ellipsis=True, pad=True)
        row = box.stylize("on $surface") + " " + self._remark()
        return [Block(row.truncate(width, ellipsis=True))]

    def _remark(self) -> Content:
        if isinstance(self.form, WordForm):
            return plain("case and spacing do not matter", "$muted")
        try:
            value = self.form.echo(read_number(self.raw, self.form.unit).value)
        except Unreadable:
            return plain(self.form.precision if self.blank else "not a number yet", "$muted")
        return plain("read as ", "$muted") + plain(value, "$primary")
