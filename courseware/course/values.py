"""What formulas compute with, and how it is written in a sentence."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

from courseware.arithmetic.display import exact_places, fixed, plain
from courseware.arithmetic.formulas import kind_of
from courseware.arithmetic.operations import FormulaError
from courseware.figures import Figure, Live
from courseware.files import suggest
from courseware.markup.rich import join

STYLE = r"\.\d[f%]|%|fraction"


class Record(dict[str, Any]):
    """A row or a whole fixture: a name, and fields that formulas reach with a dot.

    The lesson decides each field's type, so `Quantity` reports a wrong one as the author's fault.
    """

    owner: "Rows | None" = None
    draw: Callable[[], Figure | Live] | None = None

    def __init__(self, name: str, fields: Mapping[str, "Value"]) -> None:
        super().__init__(fields, name=name)
        self.name = name

    def __missing__(self, field: str) -> "Value":
        raise FormulaError(f"{self.name} has no {field}. {suggest(field, self)}")


class Rows(Record):
    """A table. Its fields are `rows`, each row by name, and each column as a list."""

    headings: Callable[[], dict[str, str]] | None = None  # Of the columns on show.

    def __init__(self, name: str, rows: list[Record], note: str = "") -> None:
        columns = {column: [row[column] for row in rows] for column in rows[0]}
        super().__init__(name, {**columns, **{row.name: row for row in rows}, "rows": rows})
        self.rows, self.note = rows, note
        for row in rows:
            row.owner = self

    @cached_property
    def derived(self) -> dict[str, list[Record]]:
        """Where a quantity may keep, under its own name, rows that it computed from these."""
        return {}


Value: TypeAlias = Fraction | str | bool | Sequence["Value"] | Record | Figure | Live
# An answer once it has been read: a number, an option or words, a set of options, or a list.
Answer = Fraction | str | frozenset[str] | tuple[str, ...]


def items(value: Value) -> Sequence[Value]:
    """A list, a table's rows, or one value, as a list."""
    return value.rows if isinstance(value, Rows) else value if isinstance(value, list) else [value]


def listed(words: Iterable[str], conjunction: str = "and") -> str:
    *first, last = [*words] or ["none"]
    return join(f" {conjunction} ", [join(", ", first), last]) if first else last


def spoken(value: Value, style: str = "") -> str:
    """The value as it is written in a sentence or a cell."""
    if type(value) is Fraction:  # For Fraction, isinstance is slow to say no.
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
    if style.endswith("f"):
        return fixed(value, int(style[1]))
    if style == "fraction":
        return f"{value} ≈ {plain(value)}" if exact_places(value) is None else plain(value)
    if style.endswith("%"):
        return _number(value * 100, "" if style == "%" else f"{style[:-1]}f") + "%"
    return plain(value)


def as_heading(column: str) -> str:
    return column.replace("_", " ").capitalize()


def column_style(values: Iterable[Value], least: int = 0) -> str:
    """One style for a column, with decimals enough to show its numbers exactly."""
    needs = [exact_places(value) for value in values if type(value) is Fraction]
    return f".{min(max([least, *(4 if need is None else need for need in needs)]), 9)}f"
