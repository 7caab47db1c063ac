"""One option for each of several columns."""

from textual.content import Content

from courseware.course.forms import GridForm
from courseware.course.tasks.base import Raw
from courseware.tui.lesson.fields.options import CHOSEN, CURSOR, Options
from courseware.tui.text import EMPTY, Block, clickable, height_of, plain, unbroken


def _centred(text: Content, size: int) -> Content:
    spare = max(size - text.cell_length, 0)
    return plain(" " * (spare // 2)) + text + " " * (spare - spare // 2)


class Grid(Options):
    """Options down the side and columns along the top; if that is too wide, a column a line."""

    def __init__(self, form: GridForm, raw: Raw) -> None:
        self.columns, self.column = form.columns, 0
        super().__init__(form.options, raw)
        self.inline = False

    def restore(self, saved: list[str]) -> list[str]:
        padded = (saved + [""] * len(self.columns))[: len(self.columns)]
        return [id if id in self.ids else "" for id in padded]

    @property
    def keys(self) -> set[str]:
        return {"column", "mark"}

    def choose(self, row: int) -> None:
        self.chosen[self.column] = self.ids[row]
        self.column = min(self.column + 1, len(self.chosen) - 1)

    def prepare(self) -> bool:
        if self.cursor < 0 or not self.aimed or self.chosen[self.column]:
            return True
        self.press()
        return all(self.chosen)

    def offer_retry(self) -> None:
        super().offer_retry()
        self.column = 0 if all(self.chosen) else self.chosen.index("")

    def across(self, step: int) -> None:
        self.column = max(min(self.column + step, len(self.chosen) - 1), 0)
        self.cursor, self.aimed = max(self.cursor, 0), True

    def mark(self, row: int, column: int) -> None:
        self.column = column
        self.pick(row)

    def draw(self, width: int, *, held: bool) -> list[Block]:
        names = [self.number(row) + plain(text) for row, text in enumerate(self.texts)]
        heads = [
            plain(text, "bold reverse" if held and column == self.column else "bold")
            for column, text in enumerate(self.columns)
        ]
        side = max(name.cell_length for name in names)
        sizes = [max(head.cell_length, 3) + 2 for head in heads]
        if side + sum(sizes) + 2 * len(sizes) <= width:
            sizes = [size + 2 for size in sizes]
        if side + sum(sizes) > width:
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
        return [self._cell(row, column, f"{text} ", 0) for row, text in enumerate(self.texts)]

    def _cell(self, row: int, column: int, text: str, size: int) -> Content:
        on = self.chosen[column] == self.ids[row]
        ink = CURSOR if (row, column) == (self.cursor, self.column) else CHOSEN if on else "$muted"
        cell = unbroken(plain(f" {self.glyphs[on]} {text}", ink))
        return clickable(_centred(cell, size), f"use('mark', [{row}, {column}])")

    def cursor_line(self, width: int) -> int:
        return height_of(self.draw(width, held=True), width) - 1
