"""A learner's own words."""

from typing import TYPE_CHECKING

from courseware.course.tasks.base import Raw
from courseware.tui.lesson.fields.base import Field
from courseware.tui.text import EMPTY, Block, plain

if TYPE_CHECKING:
    from courseware.tui.lesson.fields.text_box import TextBox

PLACEHOLDER = "Your own words"
FEWEST_LINES, MOST_LINES = 2, 10


class TextField(Field):
    def __init__(self, raw: Raw) -> None:
        self.text = plain(str(raw)).plain
        self.cursor: tuple[int, int] | None = None
        self.box: TextBox | None = None

    @property
    def raw(self) -> str:
        return self.box.text if self.box else self.text

    def take(self, box: "TextBox") -> None:
        self.box = box
        with box.prevent(box.Changed):
            box.load_text(self.text)
        box.move_cursor(self.cursor or box.document.end)

    def let_go(self) -> None:
        if self.box:
            self.text, self.cursor, self.box = self.raw, self.box.cursor_location, None

    def draw(self, width: int, *, held: bool) -> list[Block]:
        inner = max(width - 4, 2)
        start = self.raw[: MOST_LINES * inner]
        words = plain(start) if start else plain(PLACEHOLDER, "$muted")
        lines = words.wrap(inner - 1)[:MOST_LINES]  # The box keeps a cell for its cursor.
        lines += [EMPTY] * (FEWEST_LINES - len(lines))
        side, rule = plain("│", "$line"), "─" * (inner + 2)
        return [
            Block(plain(f"╭{rule}╮", "$line")),
            *(Block(side + " " + each.truncate(inner + 1, pad=True) + side) for each in lines),
            Block(plain(f"╰{rule}╯", "$line")),
        ]
