"""Fields made of options: one, several, an order, and a grid.

The cursor is not a choice, and it is hidden until it is moved, so nothing ever looks chosen.
"""

import re
from typing import ClassVar

from textual.binding import BindingType
from textual.content import Content
from textual.widget import Widget

from courseware.course.tasks.base import Raw
from courseware.tui.keys import key
from courseware.tui.lesson.boxes import Edited
from courseware.tui.lesson.page import Ask
from courseware.tui.text import EMPTY, Block, Text, clickable, height_of, plain, unbroken

SHORT = 8  # Options up to this long may share a line.
CURSOR, CHOSEN = "reverse $primary", "bold $primary"


def _centred(text: Content, size: int) -> Content:
    spare = max(size - text.cell_length, 0)
    return plain(" " * (spare // 2)) + text + " " * (spare - spare // 2)


class Options(Text, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("left", "along(-1)", "move"),
        key("right", "along(1)"),
        key("up", "step(-1)", "move"),
        key("down", "step(1)"),
        key("space", "press", "choose"),
        *(key(str(digit), f"digit({digit})") for digit in range(10)),
    ]
    glyphs = "○●"

    def __init__(self, ask: Ask, raw: Raw) -> None:
        super().__init__()
        self.ask, self.ids = ask, list(ask.options)
        texts = ask.options.values()
        short = all(len(text) <= SHORT for text in texts)
        # With options such as T1 or 10, a digit names an option and not a place in the list.
        named = any(re.match(r".*\d" if short else r"\d", text) for text in texts)
        self.numbered = ask.kind == "ordering" or not named
        self.inline = short and len(texts) > 4 and ask.kind not in ("grid", "ordering")
        self.cursor = -1
        self.aimed = False  # The arrows have moved the cursor since the last choice.
        self.chosen = self.restore([raw] if isinstance(raw, str) else list(raw))
        self.blocks = self.draw()

    def restore(self, saved: list[str]) -> list[str]:
        """A saved answer may name options that the lesson no longer has."""
        return [id for id in saved if id in self.ids]

    @property
    def raw(self) -> Raw:
        return tuple(self.chosen)

    @property
    def control(self) -> Widget:
        return self

    def prepare(self) -> bool:
        """Enter was pressed. True if the answer is to be checked now."""
        return True

    def choose(self, row: int) -> None:
        raise NotImplementedError

    def draw(self) -> list[Block]:
        blocks = []
        for row, (id, text) in enumerate(self.ask.options.items()):
            on, action = id in self.chosen, f"pick({row})"
            lead = self.number(row) + plain(f"{self.glyphs[on]} ", CHOSEN if on else "")
            body = plain(text, self.ink(row, on))
            blocks.append(Block(clickable(body, action), clickable(lead, action)))
        if self.inline:
            return [Block(plain("   ").join(unbroken(each.lead + each.body) for each in blocks))]
        return blocks

    def number(self, row: int) -> Content:
        return plain(f"{row + 1} " if row < 9 else "  ", "$muted") if self.numbered else EMPTY

    def ink(self, row: int, chosen: bool) -> str:
        return CURSOR if self.has_focus and row == self.cursor else CHOSEN if chosen else ""

    def watch_has_focus(self, has_focus: bool) -> None:
        if not has_focus:
            self.cursor = -1
        self.show(self.draw())

    def changed(self) -> None:
        self.show(self.draw())
        self.post_message(Edited())

    async def action_step(self, step: int) -> None:
        row = len(self.ids) - 1 if self.cursor < 0 and step < 0 else self.cursor + step
        if 0 <= row < len(self.ids) and (not self.inline or self.ask.kind == "prediction"):
            self.cursor, self.aimed = row, True
            self.changed()
        else:
            await self.run_action(f"screen.move({step})")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "along" or self.inline

    def action_along(self, step: int) -> None:
        self.cursor, self.aimed = max(min(self.cursor + step, len(self.ids) - 1), 0), True
        self.changed()

    def action_digit(self, digit: int) -> None:
        texts = enumerate(self.ask.options.values())
        rows = [row for row, text in texts if re.match(rf"\D*{digit}", text)]
        if self.numbered and digit:
            self.action_pick(digit - 1)
        elif rows and not self.numbered:  # Pressing 1 again goes on from 1 to 10.
            again = self.cursor in rows[:-1] and isinstance(self, Choice)
            self.action_pick(rows[rows.index(self.cursor) + 1] if again else rows[0])

    def action_press(self) -> None:
        if self.cursor < 0:
            self.cursor = 0
        self.action_pick(self.cursor)

    def action_pick(self, row: int) -> None:
        if row < len(self.ids):
            self.cursor, self.aimed = row, False
            self.choose(row)
            self.changed()

    @property
    def cursor_line(self) -> int:
        """The line that must stay in view."""
        return height_of(self.blocks[: max(self.cursor, 0) + 1], self.size.width) - 1


class Choice(Options):
    @property
    def raw(self) -> Raw:
        return "".join(self.chosen)

    def choose(self, row: int) -> None:
        self.chosen = [self.ids[row]]

    def prepare(self) -> bool:
        if self.cursor < 0 or self.ids[self.cursor] in self.chosen:
            return True
        self.action_press()
        return self.ask.kind != "prediction"  # That is binding, so it takes a second Enter.


class Several(Options):
    glyphs = "□■"

    def choose(self, row: int) -> None:
        picked = {*self.chosen} ^ {self.ids[row]}
        self.chosen = [id for id in self.ids if id in picked]


class Ordering(Options):
    BINDINGS: ClassVar[list[BindingType]] = [key("space", "press", "lift or drop")]

    held = False

    def restore(self, saved: list[str]) -> list[str]:
        return saved if sorted(saved) == sorted(self.ids) else []

    def prepare(self) -> bool:
        self.chosen, self.held = self.chosen or self.ids, False
        self.changed()
        return True

    def draw(self) -> list[Block]:
        blocks = []
        for row, id in enumerate(self.chosen or self.ids):
            held = self.held and row == self.cursor
            lead = EMPTY.join(
                clickable(plain(arrow, "$muted"), f"carry({row}, {row + step})")
                for arrow, step in (("▲ ", -1), ("▼ ", 1))
            )
            lead += plain(f"{'↕' if held else row + 1:>2}  ", "bold $accent" if held else CHOSEN)
            body = plain(self.ask.options[id], "reverse $accent" if held else self.ink(row, False))
            blocks.append(Block(clickable(body, f"point({row})"), lead))
        return blocks

    async def action_step(self, step: int) -> None:
        if self.held and self.cursor >= 0:
            self.action_carry(self.cursor, self.cursor + step)
        else:
            self.held = False
            await super().action_step(step)

    def action_press(self) -> None:
        self.action_point(max(self.cursor, 0))

    def action_point(self, row: int) -> None:
        """Lift this item, or drop the lifted one here."""
        if held := self.held and self.cursor >= 0:
            self.action_carry(self.cursor, row)
        self.cursor, self.held = row, not held
        self.changed()

    def action_pick(self, row: int) -> None:
        self.action_carry(max(self.cursor, 0), row)

    def action_carry(self, row: int, to: int) -> None:
        if 0 <= to < len(self.ids):
            order = list(self.chosen or self.ids)
            order.insert(to, order.pop(row))
            self.chosen, self.cursor = order, to
            self.changed()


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
            plain(text, "bold underline" if self.has_focus and n == self.column else "bold")
            for n, text in enumerate(self.ask.columns)
        ]
        side = max(name.cell_length for name in names)
        sizes = [max(head.cell_length, 3) + 2 for head in heads]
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
