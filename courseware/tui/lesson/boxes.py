"""The box for a typed number, with what was read from it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input

from courseware.arithmetic.typed import Unreadable
from courseware.course.tasks.base import Raw
from courseware.course.tasks.number import NumberQuestion
from courseware.files.writing import printable
from courseware.tui.keys import key
from courseware.tui.lesson.page import Ask
from courseware.tui.parts import Ground, Part
from courseware.tui.text import Block, Text, plain


class Edited(Message):
    """An answer has changed."""


def in_turn(bindings: Iterable[BindingType]) -> list[BindingType]:
    """A widget's own keys with priority, so that quick typing cannot overtake a Backspace."""
    return [replace(each, priority=True, show=False) for each in Binding.make_bindings(bindings)]


class Box(Input, Part, inherit_css=False, inherit_bindings=False):
    DEFAULT_CSS = """
    Box { width: 1fr; max-width: 30; height: 1; background: $surface; pointer: text; }
    Box > .input--cursor { text-style: reverse; }
    Box > .input--placeholder { color: $muted; }
    Box > .input--selection { background: $surface; color: $primary; text-style: reverse; }
    """
    COMPONENT_CLASSES = Input.COMPONENT_CLASSES
    BINDINGS: ClassVar[list[BindingType]] = [
        *in_turn(Input.BINDINGS),
        key("up", "screen.move(-1)"),
        key("down", "screen.move(1)"),
    ]

    def watch_has_focus(self, _has_focus: bool) -> None:
        """It looks the same either way, which spares a pass over the CSS."""

    def replace(self, text: str, start: int, end: int) -> None:
        super().replace(printable(text.replace("\t", " ")), start, end)  # As when pasted.


class NumberField(Ground):
    DEFAULT_CSS = """
    NumberField { layout: horizontal; height: 1; }
    NumberField > Text { width: 1fr; height: 1; margin-left: 1; }
    NumberField > #caret { width: 2; margin: 0; background: $surface; }
    """

    def __init__(self, ask: Ask, raw: Raw) -> None:
        super().__init__()
        assert isinstance(ask.question, NumberQuestion)
        self.question = ask.question
        self.box = Box(printable(str(raw)), "a number, or arithmetic", select_on_focus=False)
        self.box.cursor_blink = False
        self.echo = Text(self._echo())
        self._last = self.raw

    def compose(self) -> ComposeResult:
        yield Text([Block(plain("›", "$primary"))], id="caret")
        yield self.box
        yield self.echo

    @property
    def raw(self) -> Raw:
        return self.box.value

    @property
    def control(self) -> Widget:
        return self.box

    def prepare(self) -> bool:
        return True

    def offer_retry(self) -> None:
        """Select a wrong number, so that typing replaces it. A typing slip is left to be mended."""
        with suppress(Unreadable):
            self.question.read(self.raw)
            self.box.select_all()

    def on_input_changed(self) -> None:
        if self.raw != self._last:
            self._last = self.raw
            self.echo.show(self._echo())
            self.post_message(Edited())

    def _echo(self) -> list[Block]:
        question = self.question
        if not self.box.value.strip():
            return [Block(plain(question.form.precision, "$muted"))]
        try:
            value = question.echo(question.read(self.raw))
        except Unreadable:
            return [Block(plain("not a number yet", "$muted"))]
        return [Block(plain("read as ", "$muted") + plain(value, "$primary"))]
