"""What formulas compute with, and how it is written in a sentence.

A value is a Fraction, text, true or false, a list, a Record or a figure.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

from courseware.arithmetic.display import exact_places, fixed, plain
from courseware.arithmetic.formulas import kind_of
from courseware.arithmetic.operations import FormulaError
from courseware.figures import Figure, Live
from courseware.files import suggest

STYLE = r"\.\d[f%]|%|fraction"


class Record(dict[str, Any]):
    """A row, a node or a whole fixture: a name, and fields that formulas reach with a dot."""

    owner: "Rows | None" = None
    draw: Callable[[], Figure | Live] | None = None

    def __init__(self, name: str, fields: Mapping[str, Any]) -> None:
        super().__init__(fields, name=name)
        self.name = name

    def __missing__(self, field: str) -> Any:
        raise FormulaError(f"{self.name} has no {field}. {suggest(field, self)}")


class Rows(Record):
    """A table. Its fields are `rows`, each row by name, and each column as a list."""

    path: list[Record] | None = None  # Kept once computed, since most of a lesson asks for it.

    def __init__(self, name: str, rows: list[Record], note: str = "") -> None:
        columns = {column: [row.get(column) for row in rows] for column in rows[0]}
        super().__init__(name, {**columns, **{row.name: row for row in rows}, "rows": rows})
        self.rows, self.note = rows, note
        for row in rows:
            row.owner = self


def items(value: Any) -> list[Any]:
    """A list, a table's rows, or one value, as a list."""
    return value.rows if isinstance(value, Rows) else value if isinstance(value, list) else [value]


def listed(words: Iterable[str], conjunction: str = "and") -> str:
    *first, last = [*words] or ["none"]
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def spoken(value: Any, style: str = "") -> str:
    if isinstance(value, Fraction):
        return _number(value, style)
    if isinstance(value, Record):
        return value.name
    if isinstance(value, list):
        return listed(spoken(item, style) for item in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, str):
        raise FormulaError(f"This gives {kind_of(value)}, which belongs in `show` and not in text.")
    return value


def _number(value: Fraction, style: str) -> str:
    if style == "fraction":
        return f"{value} ≈ {plain(value)}" if exact_places(value) is None else plain(value)
    if style.endswith("%"):
        return _number(value * 100, re.sub(r"(?<=\d)%", "f", style).rstrip("%")) + "%"
    return fixed(value, int(style[1])) if style else plain(value)


def column_style(values: Iterable[Any], least: int = 0) -> str:
    """One style for a column, with decimals enough to show its numbers exactly."""
    needs = [exact_places(value) for value in values if isinstance(value, Fraction)]
    return f".{min(max([least, *(4 if need is None else need for need in needs)]), 9)}f"
