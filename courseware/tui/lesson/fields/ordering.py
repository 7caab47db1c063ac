"""Options to put in order."""

from courseware.course.forms import OrderForm
from courseware.course.tasks.base import Raw
from courseware.tui.lesson.fields.options import CHOSEN, CURSOR, Options
from courseware.tui.text import EMPTY, Block, clickable, plain


class Ordering(Options):
    def __init__(self, form: OrderForm, raw: Raw) -> None:
        super().__init__(form.options, raw)
        self.numbered, self.inline, self.lifted = True, False, False

    def restore(self, saved: list[str]) -> list[str]:
        return saved if sorted(saved) == sorted(self.ids) else []

    @property
    def keys(self) -> set[str]:
        return {"lift or drop"}

    def named(self, start: str) -> list[int]:
        return []  # A key names a place, and not an item.

    def prepare(self) -> bool:
        self.chosen, self.lifted = self.chosen or self.ids, False
        return True

    def let_go(self) -> None:
        self.cursor, self.lifted = -1, False

    def draw(self, width: int, *, held: bool) -> list[Block]:
        blocks, texts = [], dict(zip(self.ids, self.texts, strict=True))
        for row, id in enumerate(self.chosen or self.ids):
            lead = EMPTY.join(
                clickable(plain(arrow, "$muted"), f"use('carry', [{row}, {row + step}])")
                for arrow, step in (("▲ ", -1), ("▼ ", 1))
            )
            if self.lifted and row == self.cursor:
                place, ink = plain(" ↕  ", "bold $accent"), "reverse $accent"
            else:
                place, ink = plain(f"{row + 1:>2}  ", CHOSEN), CURSOR if row == self.cursor else ""
            body = clickable(plain(texts[id], ink), f"use('point', [{row}])")
            blocks.append(Block(body, lead + place))
        return blocks

    def step(self, step: int) -> bool:
        if self.lifted:
            self.carry(self.cursor, self.cursor + step)
        return self.lifted or super().step(step)

    def press(self) -> None:
        self.point(max(self.cursor, 0))

    def point(self, row: int) -> None:
        """Lift this item, or drop the lifted one here."""
        if self.lifted:
            self.carry(self.cursor, row)
        self.cursor, self.lifted = row, not self.lifted

    def pick(self, row: int) -> None:
        self.carry(max(self.cursor, 0), row)

    def carry(self, row: int, to: int) -> None:
        if 0 <= to < len(self.ids):
            order = list(self.chosen or self.ids)
            order.insert(to, order.pop(row))
            self.chosen, self.cursor = order, to
