"""Find the numbers in text, and judge whether one is a key."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from courseware.course.fields import Expression
from courseware.course.problem import Problem
from courseware.course.tasks.number import NumberQuestion
from courseware.figures import Live

Cells = tuple[tuple[str, ...], ...]

NUMERAL = re.compile(
    r"(?<![\w.])([-−]?(?:\d{1,30}(?:,\d{3}){0,9}(?:\.\d{1,30})?|\.\d{1,30})(?:/[1-9]\d{0,30})?)"
    r"(?!\w|\.\d)( ?%)?"
)


class Numeral(NamedTuple):
    value: Fraction
    unit: Fraction  # What its last digit is worth.
    before: str = ""  # The words that lead up to it.

    def gives(self, question: NumberQuestion) -> bool:
        """Whether it is the key, to the digits shown, and would pass."""
        return question.accepts(self.value) and abs(self.value - question.key) <= self.unit


@lru_cache(256)  # The same text is read once to find suspects, and again for each of them.
def numerals(text: str) -> list[Numeral]:
    return list(_numerals(text))


def _numerals(text: str) -> Iterator[Numeral]:
    """A percentage comes twice: as points, and as a proportion."""
    for found in NUMERAL.finditer(text):
        top, _, bottom = found[1].replace("−", "-").replace(",", "").partition("/")
        value = Fraction(top) / int(bottom or 1)
        unit = Fraction(0) if bottom else Fraction(1, 10 ** len(top.partition(".")[2]))
        before = text[max(found.start() - 30, 0) : found.start()]
        yield Numeral(value, unit, before)
        if found[2]:
            yield Numeral(value / 100, unit / 100, before)


def rows_of(problem: Problem, formula: Expression) -> Cells:
    """A figure's cells. An experiment has none: reading its results is the task, and no leak."""
    (figure,) = problem.figures([formula])
    return () if isinstance(figure, Live) else tuple(map(tuple, figure.table.rows))


@lru_cache(256)
def numerals_in(rows: Cells) -> dict[tuple[int, int, int], Numeral]:
    """A table's numbers, by their row, their column and their place in the cell."""
    return {
        (row, column, index): numeral
        for row, cells in enumerate(rows)
        for column, cell in enumerate(cells)
        for index, numeral in enumerate(numerals(cell))
    }


def distinctive(value: Fraction) -> bool:
    """Whether it has two significant digits or more, and so rarely turns up by chance."""
    return len(f"{abs(float(value)):e}".partition("e")[0].rstrip("0")) > 2


def typed_in(data: Any) -> Iterator[Fraction]:
    """Every number that an author typed in this part of a lesson file."""
    if isinstance(data, list | dict):
        for item in data.values() if isinstance(data, dict) else data:
            yield from typed_in(item)
    elif isinstance(data, str | int | Decimal):
        yield from (abs(each.value) for each in numerals(str(data)))
