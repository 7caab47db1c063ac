"""A code task. Nothing is typed here: `Coding` gives it lines that name the file to edit."""

from courseware.course.tasks.base import Raw
from courseware.tui.lesson.fields.base import Field
from courseware.tui.text import Block


class CodeField(Field):
    def __init__(self, raw: Raw) -> None:
        self.saved = raw
        self.lines: list[Block] = []

    @property
    def raw(self) -> Raw:
        return self.saved

    def draw(self, width: int, *, held: bool) -> list[Block]:
        return list(self.lines)
