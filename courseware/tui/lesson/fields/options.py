"""Fields made of options: one, or several.

The cursor is not a choice, and it is hidden until it is moved, so nothing ever looks chosen.
"""

import re
from collections.abc import Sequence

from textual.content import Content

from courseware.course.forms import Option
from courseware.course.tasks.base import Raw, parts_of
from courseware.tui.lesson.fields.base import Field
from courseware.tui.text import EMPTY, Block, clickable, height_of, plain, unbroken

SHORT = 8  # Options up to this long may share a line.
CURSOR, CHOSEN = "reverse $primary", "bold $primary"


class Options(Field):
    """A key or a click calls a method by its name, through the task list's action `use`."""

    glyphs = "○●"
    alone = False  # No other task is on its page, so ↑ and ↓ need not lead out of a single line.
    single = False  # A new choice replaces the last, so a guess at a half-typed name is harmless.

    def __init__(self, options: Sequence[Option], raw: Raw) -> None:
        self.ids, self.texts = [each.id for each in options], [each.text for each in options]
        short = all(len(text) <= SHORT for text in self.texts)
        # With options such as T1 or 10, a digit names an option and not a place in the list.
        self.numbered = not any(re.match(r".*\d" if short else r"\d", text) for text in self.texts)
        self.inline = short and len(options) > 4
        self.cursor = -1
        self.digits = self.letters = ""  # The start of a name, as typed so far.
        self.aimed = False  # The arrows have moved the cursor since the last choice.
        self.chosen = self.restore(list(parts_of(raw)))

    def restore(self, saved: list[str]) -> list[str]:
        """A saved answer may name options that the lesson no longer has."""
        return [id for id in saved if id in self.ids]

    @property
    def raw(self) -> Raw:
        return tuple(self.chosen)

    @property
    def keys(self) -> set[str]:
        """What the key bar should call ←→ and Space."""
        return {"move", "choose"} if self.inline else {"choose"}

    def choose(self, row: int) -> None:
        self.chosen = [self.ids[row]]

    def let_go(self) -> None:
        self.cursor, self.digits, self.letters = -1, "", ""

    def draw(self, width: int, *, held: bool) -> list[Block]:
        blocks = []
        for row, (id, text) in enumerate(zip(self.ids, self.texts, strict=True)):
            on, action = id in self.chosen, f"use('pick', [{row}])"
            lead = self.number(row) + plain(f"{self.glyphs[on]} ", CHOSEN if on else "")
            body = plain(text, CURSOR if row == self.cursor else CHOSEN if on else "")
            blocks.append(Block(clickable(body, action), clickable(lead, action)))
        if self.inline:
            return [Block(plain("   ").join(unbroken(each.lead + each.body) for each in blocks))]
        return blocks

    def number(self, row: int) -> Content:
        return plain(f"{row + 1} " if row < 9 else "  ", "$muted") if self.numbered else EMPTY

    def cursor_line(self, width: int) -> int:
        """The line that must stay in view."""
        return height_of(self.draw(width, held=True)[: max(self.cursor, 0) + 1], width) - 1

    def step(self, step: int) -> bool:
        """Move the cursor up or down. False if that leads out of the field."""
        row = len(self.ids) - 1 if self.cursor < 0 and step < 0 else self.cursor + step
        if inside := 0 <= row < len(self.ids) and (self.alone or not self.inline):
            self.cursor, self.aimed = row, True
        return inside

    def across(self, step: int) -> None:
        self.cursor, self.aimed = max(min(self.cursor + step, len(self.ids) - 1), 0), True

    def press(self) -> None:
        self.pick(max(self.cursor, 0))

    def pick(self, row: int) -> None:
        if row < len(self.ids):
            self.cursor, self.aimed = row, False
            self.choose(row)

    def named(self, start: str) -> list[int]:
        """The rows whose names begin so, shortest first. A sentence is no name.

        Case matters only in a name such as T1, which has its digits, so that `t` stays a key.
        """
        found = (
            (len(text), row)
            for row, text in enumerate(self.texts)
            if (len(text) <= SHORT or " " not in text)
            and (
                text.startswith(start)
                if re.search(r"\d", text)
                else text.casefold().startswith(start.casefold())
            )
        )
        return [row for _, row in sorted(found)]

    def spelled(self, character: str) -> str:
        """The start of a name that this character would continue or begin, if there is one."""
        if self.letters and self.named(self.letters + character):
            return self.letters + character
        return character if character.isalpha() and self.named(character) else ""

    def type(self, character: str) -> None:
        before, self.letters = self.letters, self.spelled(character)
        if not self.letters:
            if character.isdecimal():
                self._type_digit(character)
        elif len(self.letters) == 1 or len(self.named(before)) > 1:  # Else it is picked already.
            row, *others = self.named(self.letters)
            self.cursor, self.aimed, self.digits = row, True, ""
            if self.single or not others:
                self.pick(row)

    def _type_digit(self, digit: str) -> None:
        if self.numbered:
            if int(digit):
                self.pick(int(digit) - 1)
            return
        # In a single choice, digits run on: 1 then 2 is the option 12, if there is one.
        before = self.digits if self.single and not self.aimed else ""
        numbers = [re.sub(r"\D", "", text) for text in self.texts]
        for typed in (before + digit, digit):
            if found := [(len(x), row) for row, x in enumerate(numbers) if x.startswith(typed)]:
                self.digits = typed
                self.pick(min(found)[1])
                return

    def offer_retry(self) -> None:
        self.digits = self.letters = ""


class Choice(Options):
    single = True

    @property
    def raw(self) -> Raw:
        return "".join(self.chosen)

    def prepare(self) -> bool:
        if self.cursor >= 0:
            self.press()
        return True


class Prediction(Choice):
    alone = True

    def prepare(self) -> bool:
        """It is binding, so an option that Enter chooses takes a second Enter."""
        before = self.chosen
        return super().prepare() and self.chosen == before


class Several(Options):
    glyphs = "□■"

    def choose(self, row: int) -> None:
        picked = {*self.chosen} ^ {self.ids[row]}
        self.chosen = [id for id in self.ids if id in picked]
