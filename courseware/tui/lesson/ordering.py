"""Options to put in order."""

from typing import ClassVar

from textual.binding import BindingType

from courseware.tui.keys import key
from courseware.tui.lesson.options import CHOSEN, Options
from courseware.tui.text import EMPTY, Block, clickable, plain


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
