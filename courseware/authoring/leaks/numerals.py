"""Find the numbers in text, and judge whether one is a key."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from courseware.course.tasks.number import NumberQuestion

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


@lru_cache(256)  # A text is read once to look keys up, and again for each key found.
def numerals(text: str) -> list[Numeral]:
    """The numbers in a text. A percentage comes twice: as points, and as a proportion."""
    found = []
    for match in NUMERAL.finditer(text):
        top, _, bottom = match[1].replace("−", "-").replace(",", "").partition("/")
        value = Fraction(top) / int(bottom or 1)
        unit = Fraction(0) if bottom else Fraction(1, 10 ** len(top.partition(".")[2]))
        before = text[max(match.start() - 30, 0) : match.start()]
        found.append(Numeral(value, unit, before))
        if match[2]:
            found.append(Numeral(value / 100, unit / 100, before))
    return found


def distinctive(value: Fraction) -> bool:
    """Whether it has two significant digits or more, and so rarely turns up by chance."""
    return len(f"{abs(float(value)):e}".partition("e")[0].rstrip("0")) > 2


def numbers_typed(data: object) -> Iterator[Fraction]:
    """Every number that an author typed in this part of a lesson file."""
    if isinstance(data, list | dict):
        for item in data.values() if isinstance(data, dict) else data:
            yield from numbers_typed(item)
    elif isinstance(data, str | int | Decimal):
        yield from (abs(each.value) for each in numerals(str(data)))
