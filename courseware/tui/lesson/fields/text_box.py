"""The box for a learner's own words. It is a module of its own since TextArea is slow to import."""

from typing import ClassVar

from textual.binding import BindingType
from textual.widgets import TextArea
from textual.widgets.text_area import Edit, EditResult

from courseware.flow.refusals import ANSWER_LIMIT
from courseware.tui.keys import key, say
from courseware.tui.lesson.fields.base import TOO_LONG, Edited, in_turn
from courseware.tui.text import plain


class TextBox(TextArea, inherit_bindings=False):
    """One box serves every text: it lies over the field in hand."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("up", "climb(-1)"),
        key("down", "climb(1)"),
        key("ctrl+a", "select_all", "select all"),
        *in_turn(TextArea.BINDINGS),
    ]

    def __init__(self, placeholder: str) -> None:
        super().__init__(placeholder=placeholder, highlight_cursor_line=False)
        self.cursor_blink = False

    def edit(self, edit: Edit) -> EditResult:
        lines = edit.text.replace("\r\n", "\n").replace("\r", "\n")  # As terminals paste them.
        edit.text = plain(lines.replace("\t", " ")).plain
        kept = len(self.text) - len(self.get_text_range(edit.top, edit.bottom))
        if edit.text and kept + len(edit.text) > ANSWER_LIMIT:
            say(self, TOO_LONG, error=True)
            return EditResult(self.cursor_location, "")
        return super().edit(edit)

    def on_text_area_changed(self) -> None:
        self.post_message(Edited())

    async def action_climb(self, step: int) -> None:
        rows, here = self.navigator, self.cursor_location
        if rows.is_first_wrapped_line(here) if step < 0 else rows.is_last_wrapped_line(here):
            await self.run_action(f"screen.move({step})")
        else:
            await self.run_action("cursor_up" if step < 0 else "cursor_down")
