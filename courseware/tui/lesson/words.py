"""The box for a learner's own words. It is a module of its own since TextArea is slow to import."""

from typing import ClassVar

from textual.binding import BindingType
from textual.widget import Widget
from textual.widgets import TextArea
from textual.widgets.text_area import Edit, EditResult

from courseware.course.tasks.base import Raw
from courseware.tui.keys import key
from courseware.tui.lesson.boxes import Edited, in_turn
from courseware.tui.text import plain


class WordsField(TextArea, inherit_bindings=False):
    DEFAULT_CSS = """
    WordsField, WordsField:focus {
        height: auto; min-height: 4; max-height: 12; padding: 0 1;
        border: round $line; background: $background;
    }
    WordsField:focus { border: round $primary; }
    WordsField .text-area--placeholder { color: $muted; }
    WordsField .text-area--cursor {
        color: $foreground; background: $background; text-style: reverse;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        key("up", "climb(-1)"),
        key("down", "climb(1)"),
        key("ctrl+a", "select_all", "select all"),
        *in_turn(TextArea.BINDINGS),
    ]

    def __init__(self, raw: Raw) -> None:
        text = plain(str(raw)).plain
        super().__init__(text, placeholder="Your own words", highlight_cursor_line=False)
        self.cursor_blink = False

    def on_mount(self) -> None:
        self.move_cursor(self.document.end)

    @property
    def raw(self) -> Raw:
        return self.text

    @property
    def control(self) -> Widget:
        return self

    def prepare(self) -> bool:
        return True

    def edit(self, edit: Edit) -> EditResult:
        edit.text = plain("\n".join(edit.text.expandtabs(1).split("\r"))).plain  # As when pasted.
        return super().edit(edit)

    def on_text_area_changed(self) -> None:
        self.post_message(Edited())

    async def action_climb(self, step: int) -> None:
        rows, here = self.navigator, self.cursor_location
        if rows.is_first_wrapped_line(here) if step < 0 else rows.is_last_wrapped_line(here):
            await self.run_action(f"screen.move({step})")
        else:
            await self.run_action("cursor_up" if step < 0 else "cursor_down")
