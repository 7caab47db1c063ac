"""One option for each of several columns."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import ClassVar, Literal, Self

from pydantic import Field

from courseware.arithmetic.typed import Unreadable
from courseware.course.fields import Expression, Formula, Template
from courseware.course.forms import GridForm
from courseware.course.quantities.base import Slip
from courseware.course.scope import Scope
from courseware.course.slips import quantity_slips
from courseware.course.tasks.base import Incomplete, Raw
from courseware.course.tasks.choice import TIE, ChoiceQuestion
from courseware.course.tasks.options import OptionQuestion, PartsTask
from courseware.course.values import Value, column_style, items, listed, spoken
from courseware.markup.rich import join, rich

Marks = tuple[str, ...]
COLUMN_LIMIT = 12


class GridTask(PartsTask):
    has_places: ClassVar[bool] = True
    seconds: ClassVar[int] = 80

    kind: Literal["grid"]
    key: Formula = Field(description="The right option for one column.")
    columns: Formula = Field(description="A list or table, with an item for each column.")
    each: str = Field("column", description="What the key and heading call a column's item.")
    heading: Template | None = Field(None, description="A column's heading, if not its item.")

    def local_names(self) -> set[str]:
        return {self.each}

    def key_parts(self) -> list[Expression | None]:
        return [*super().key_parts(), self.columns]

    def pose(self, scope: Scope) -> "GridQuestion":
        return GridQuestion(self, scope)


class GridQuestion(OptionQuestion[Marks]):
    """Each column is a choice of its own, but they are marked together."""

    task: GridTask

    @cached_property
    def items(self) -> Sequence[Value]:
        found = self.scope.evaluate(self.task.columns, items)
        if not 1 <= len(found) <= COLUMN_LIMIT:
            raise self.scope.error(self.task.columns, f"A grid has 1 to {COLUMN_LIMIT} columns.")
        return found

    @cached_property
    def cells(self) -> list[ChoiceQuestion]:
        scopes = (self.scope.bind({self.task.each: item}) for item in self.items)
        cells = [ChoiceQuestion(self.task, scope, self.formula) for scope in scopes]
        for cell in cells:
            cell.offers = self.offers
        return cells

    @cached_property
    def columns(self) -> list[str]:
        """The headings."""
        labelled = zip(self.scopes, self._labels(), strict=True)
        return [scope.text(self.task.heading) or label for scope, label in labelled]

    @cached_property
    def form(self) -> GridForm:
        return GridForm(self.shown_options, (*self.columns,), self.task.each, (*self._labels(),))

    @property
    def scopes(self) -> list[Scope]:
        return [cell.scope for cell in self.cells]

    @property
    def key(self) -> Marks:
        return tuple(cell.key for cell in self.cells)

    @property
    def wrong_answers(self) -> float:
        every: int = len(self.offers) ** len(self.cells)
        return every - prod(len(cell.right) for cell in self.cells)

    def read(self, raw: Raw) -> Marks:
        parts, wanted = self.parts(raw), len(self.items)
        if len(parts) != wanted:
            raise Unreadable(f"Give {wanted} options, one for each column, and not {len(parts)}.")
        marks = tuple(self.read_option(part) if part.strip() else "" for part in parts)
        if not all(marks):
            blank = [name for name, mark in zip(self.columns, marks, strict=True) if not mark]
            raise Incomplete(f"Every column needs a mark. Still blank: {listed(blank)}.")
        return marks

    def blank(self) -> Raw:
        return ("",) * len(self.items)

    def accepts(self, answer: Marks) -> bool:
        return all(map(ChoiceQuestion.accepts, self.cells, answer))

    def share_right(self, raw: Raw) -> Fraction:
        return self.share_in_place(raw, [cell.right for cell in self.cells])

    def diagnose(self, answer: Marks, raw: Raw) -> Slip | None:
        if slip := super().diagnose(answer, raw):
            return slip
        for cell, mark in zip(self.cells, answer, strict=True):
            if not cell.accepts(mark) and (why := cell.why(mark)):
                return Slip(mark, why)
        return self._patterns.get(answer)

    @cached_property
    def _patterns(self) -> dict[Marks, Slip]:
        """The grids that one slip, made in every column, leads to."""
        node = self.task.key.node
        columns = [list(quantity_slips(node, cell.scope, rare=True)) for cell in self.cells]
        rows = [row for row in zip(*columns, strict=False) if len({slip for slip, _ in row}) == 1]
        return {tuple(spoken(value) for _, value in row): row[0][0] for row in reversed(rows)}

    def feedback(self, answer: Marks) -> str:
        # Only a count: naming the columns would give the grid away in a few tries.
        right = sum(map(ChoiceQuestion.accepts, self.cells, answer))
        return f"Right in {right} of {len(answer)} columns. Which are you least sure of?"

    def working(self) -> list[str]:
        steps = [join(" ", cell.working()) for cell in self.cells]
        return [
            rich(
                [name, ": ", step, " → " if step else "", listed(map(cell.echo, cell.right), "or")]
            )
            for name, step, cell in zip(self.columns, steps, self.cells, strict=True)
        ]

    def flaws(self, authored: Self) -> Iterator[str]:
        if not all(cell.right for cell in self.cells):
            yield "A column has no right option. Correct the key, or the numbers."
        elif max(len(c.right) for c in self.cells) > max(len(c.right) for c in authored.cells):
            yield TIE

    def _labels(self) -> list[str]:
        style = column_style(self.items)
        return self.scope.evaluate(
            self.task.columns, lambda _: [spoken(x, style) for x in self.items]
        )
