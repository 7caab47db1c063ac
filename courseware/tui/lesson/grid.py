"""One option for each of several columns."""

from typing import ClassVar

from textual.binding import BindingType
from textual.content import Content

from courseware.tui.keys import key
from courseware.tui.lesson.options import Options
from courseware.tui.text import EMPTY, Block, clickable, plain, unbroken


def _centred(text: Content, size: int) -> Content:
    spare = max(size - text.cell_length, 0)
    return plain(" " * (spare // 2)) + text + " " * (spare - spare // 2)


class Grid(Options):
    """Options down the side and columns along the top; if that is too wide, a column a line."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("left", "cross(-1)", "column"),
        key("right", "cross(1)"),
        key("space", "press", "mark"),
    ]

    column = 0

    def restore(self, saved: list[str]) -> list[str]:
        padded = (saved + [""] * len(self.ask.columns))[: len(self.ask.columns)]
        return [id if id in self.ids else "" for id in padded]

    def choose(self, row: int) -> None:
        self.chosen[self.column] = self.ids[row]
        self.column = min(self.column + 1, len(self.chosen) - 1)

    def prepare(self) -> bool:
        if self.cursor < 0 or not self.aimed or self.chosen[self.column]:
            return True
        self.action_press()
        return all(self.chosen)

    def action_cross(self, step: int) -> None:
        self.column = max(min(self.column + step, len(self.chosen) - 1), 0)
        self.cursor, self.aimed = max(self.cursor, 0), True
        self.changed()

    def action_mark(self, row: int, column: int) -> None:
        self.column = column
        self.action_pick(row)

    def on_resize(self) -> None:
        self.show(self.draw())

    def draw(self) -> list[Block]:
        names = [self.number(n) + plain(text) for n, text in enumerate(self.ask.options.values())]
        heads = [
            plain(text, "bold reverse" if self.has_focus and n == self.column else "bold")
            for n, text in enumerate(self.ask.columns)
        ]
        side = max(name.cell_length for name in names)
        sizes = [max(head.cell_length, 3) + 2 for head in heads]
        if side + sum(sizes) + 2 * len(sizes) <= (self.size.width or 72):
            sizes = [size + 2 for size in sizes]
        if side + sum(sizes) > (self.size.width or 72):
            return [
                Block(plain(" ").join([head, *self._flowing(column)]), hang=plain("  "))
                for column, head in enumerate(heads)
            ]
        top = EMPTY.join(_centred(head, size) for head, size in zip(heads, sizes, strict=True))
        blocks = [Block(top, plain(" " * side))]
        for row, name in enumerate(names):
            cells = [self._cell(row, column, "", size) for column, size in enumerate(sizes)]
            blocks.append(Block(EMPTY.join(cells), name.pad_right(side - name.cell_length)))
        return blocks

    def _flowing(self, column: int) -> list[Content]:
        texts = enumerate(self.ask.options.values())
        return [self._cell(row, column, f"{text} ", 0) for row, text in texts]

    def _cell(self, row: int, column: int, text: str, size: int) -> Content:
        on = self.chosen[column] == self.ids[row]
        ink = self.ink(row if column == self.column else -2, on) or "$muted"
        cell = unbroken(plain(f" {self.glyphs[on]} {text}", ink))
        return clickable(_centred(cell, size), f"mark({row}, {column})")

    @property
    def cursor_line(self) -> int:
        return self.size.height - 1
