"""What an experiment found. Formulas get the very digits that its table shows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from math import nan
from typing import NamedTuple

from courseware.arithmetic.display import fixed, plain, rounded
from courseware.arithmetic.operations import square_root
from courseware.figures import (
    CV_COLOUR,
    HELD_OUT_COLOUR,
    TRAINING_COLOUR,
    TRUE_COLOUR,
    Axis,
    Bar,
    Bars,
    Figure,
    Marker,
    Series,
    Table,
    other_colour,
)
from courseware.files import suggest
from courseware.subject.labs.plan import NONE, SETTINGS, Focus, Plan, UnsuitableData, Value

Measure = Value | float | str  # As an experiment finds it.
Cell = Fraction | str  # As its table shows it.
Row = dict[str, Cell]
SURE_PLACES = 9  # Every machine computes a float alike to this many decimals.
COLOURS = {
    "train_error": TRAINING_COLOUR,
    "held_out_error": HELD_OUT_COLOUR,
    "true_error": TRUE_COLOUR,
    "cv_error": CV_COLOUR,
}
LOG_SPAN = 30  # Values that span more than this factor get a log scale.


class ResultColumn(NamedTuple):
    heading: str
    places: int | None = None  # None for text, and for a number that is kept as it is.


class Findings:
    """A table. Its first column names the rows, unless they have a `name`."""

    def __init__(
        self, plan: Plan, columns: Mapping[str, ResultColumn], rows: Iterable[Mapping[str, Measure]]
    ) -> None:
        """A column is left out if a row lacks it, and kept off show if the plan omits it."""
        given = list(rows)
        self.title = plan.title
        self.columns = {k: c for k, c in columns.items() if all(k in row for row in given)}
        first = next(iter(self.columns))
        self.rows: list[Row] = [
            {key: _rounded_cell(row[key], column.places) for key, column in self.columns.items()}
            | {"name": value_text(row.get("name") or row[first])}
            for row in given
        ]
        for key in plan.columns:
            if key not in self.columns:
                raise UnsuitableData(
                    f"This experiment has no column {key}. {suggest(key, self.columns)}"
                )
        self.shown = list(dict.fromkeys([first, *(plan.columns or self.columns)]))

    def text(self, row: Row, key: str) -> str:
        cell, places = row[key], self.columns[key].places
        return value_text(cell) if places is None or isinstance(cell, str) else fixed(cell, places)

    def table(self) -> Table:
        headings = [self.columns[key].heading for key in self.shown]
        cells = [[self.text(row, key) for key in self.shown] for row in self.rows]
        return Table(self.title, headings, cells)

    def floats(self, key: str) -> list[float]:
        return [nan if isinstance(cell := row[key], str) else float(cell) for row in self.rows]

    def lines(self, x: Sequence[float], *keys: str, spread: str = "") -> list[Series]:
        """A line for each of these columns on show. `spread` is shaded one standard error wide."""
        found = []
        for key in (key for key in keys if key in self.shown):
            others = [each for each in self.shown[1:] if each not in COLOURS]
            colour = COLOURS[key] if key in COLOURS else other_colour(others.index(key))
            line = Series(self.columns[key].heading, x, self.floats(key), colour=colour)
            if key == spread:
                pairs = list(zip(line.y, self.floats("standard_error"), strict=True))
                line = line._replace(low=[y - e for y, e in pairs], high=[y + e for y, e in pairs])
            found.append(line)
        return found

    def bars(self, note: str, *keys: str) -> Bars:
        """A group of bars for each of these columns on show, with a bar for each row."""
        groups = {
            self.columns[key].heading: [
                Bar(self.text(row, self.shown[0]), [size], self.text(row, key))
                for row, size in zip(self.rows, self.floats(key), strict=True)
            ]
            for key in keys
            if key in self.shown
        }
        errors = all(key.endswith("error") for key in keys if key in self.shown)
        colours = {self.columns[key].heading: COLOURS[key] for key in COLOURS.keys() & self.shown}
        return Bars(self.title, [], groups, self.table(), note, errors, colours)

    def reading(self, index: int) -> str:
        """One row, in words."""
        row, keys = self.rows[index], [key for key in self.shown[1:] if key != "standard_error"]
        cells = (f"{self.columns[key].heading.lower()} {self.text(row, key)}" for key in keys)
        return f"At {row['name']}: {', '.join(cells)}."


class Outcome(NamedTuple):
    findings: Findings
    draw: Callable[[Focus], list[Figure]]


def value_text(value: Measure) -> str:
    return NONE if value is None else value if isinstance(value, str) else plain(Fraction(value))


def _rounded_cell(value: Measure, places: int | None) -> Cell:
    if value is None or isinstance(value, str):
        return value_text(value)
    # Rounding twice keeps float noise from deciding a value that lies half-way between two.
    exact = rounded(Fraction(value), SURE_PLACES) if isinstance(value, float) else Fraction(value)
    return exact if places is None else rounded(exact, places)


def rate_columns(plan: Plan) -> dict[str, ResultColumn]:
    """The measures of a fitted model, with decimals enough to tell one held-out row."""
    places = 3 if 1000 % plan.data.held_out == 0 else 4
    return {
        "leaves": ResultColumn("Leaves", 0 if plan.repeats == 1 else 1),
        "train_error": ResultColumn("Training", places),
        "held_out_error": ResultColumn("Held-out", places),
        "standard_error": ResultColumn("± SE", places),
        "true_error": ResultColumn("True", places),
    }


def rate_error(rate: Fraction, rows: int) -> Fraction:
    """The standard error of a rate measured on this many rows."""
    return square_root(rate * (1 - rate) / rows)


def step_axis(plan: Plan) -> tuple[Axis, list[float]]:
    """The axis of the setting that the plan steps through, and where its values stand on it."""
    label = SETTINGS[plan.over].label
    places = [float(value) for value in plan.values if value is not None]
    if len(places) < len(plan.values):  # "No limit" has no place on a scale.
        names = list(map(value_text, plan.values))
        return Axis(label, names=names), list(map(float, range(len(names))))
    return Axis(label, log=max(places) > LOG_SPAN * min(filter(None, places))), places


def step_markers(plan: Plan, focus: Focus, places: Sequence[float]) -> list[Marker]:
    return (
        []
        if focus.step is None
        else [Marker(value_text(plan.values[focus.step]), places[focus.step])]
    )


def spread_line(line: Series, runs: Iterable[Sequence[Fraction]]) -> Series:
    """A line, shaded over the middle half of the repeats behind each of its points."""
    ordered = [sorted(map(float, values)) for values in runs]
    low = [values[(len(values) - 1) // 4] for values in ordered]
    high = [values[-1 - (len(values) - 1) // 4] for values in ordered]
    return line._replace(low=low, high=high)
