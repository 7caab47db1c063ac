"""Fields made of options: one, or several.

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
        self.digits = ""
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
            self.cursor, self.digits = -1, ""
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
        if self.numbered:
            if digit:
                self.action_pick(digit - 1)
            return
        # In a single choice, digits run on: 1 then 2 is the option 12, if there is one.
        before = self.digits if isinstance(self, Choice) and not self.aimed else ""
        numbers = [re.sub(r"\D", "", text) for text in self.ask.options.values()]
        for typed in (f"{before}{digit}", str(digit)):
            if found := [(len(x), row) for row, x in enumerate(numbers) if x.startswith(typed)]:
                self.digits = typed
                self.action_pick(min(found)[1])
                return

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
        self.digits = ""
        if self.cursor < 0 or self.ids[self.cursor] in self.chosen:
            return True
        self.action_press()
        return self.ask.kind != "prediction"  # That is binding, so it takes a second Enter.


class Several(Options):
    glyphs = "□■"

    def choose(self, row: int) -> None:
        picked = {*self.chosen} ^ {self.ids[row]}
        self.chosen = [id for id in self.ids if id in picked]
