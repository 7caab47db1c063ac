"""Functions that read an experiment's table."""

from fractions import Fraction
from itertools import pairwise

from courseware.arithmetic.formulas import number
from courseware.course.quantities.base import Quantity, Slip, Slips
from courseware.course.quantities.general import lowest, where
from courseware.course.values import Record, Value, spoken

TRAINING = Slip(
    "training-error",
    "That does best on the rows that it was fitted to. Which column scores it on other rows?",
)
TWO_ERRORS = Slip(
    "outside-the-band",
    "Close, but more than one standard error above the best. What is the best plus its SE?",
)
FAR = Slip(
    "far-from-the-least",
    "Its error is well above the least. In the table, which row has the least, and what is its SE?",
)


@Quantity
def band(rows: list[Record], column: str) -> Fraction:
    """The least value in a column, plus the standard_error of its row."""
    best = lowest(rows, column)[0]
    return number(best[column]) + number(best["standard_error"])


@band.working
def _band_working(rows: list[Record], column: str) -> str:
    best = lowest(rows, column)[0]
    return (
        f"The least is {spoken(best[column])}, and its standard error is "
        f"{spoken(best['standard_error'])}. Together they make {spoken(band(rows, column))}."
    )


@Quantity
def at_most(rows: list[Record], column: str, limit: Fraction) -> list[Record]:
    """The rows whose value in a column is no more than the limit."""
    return [row for row in rows if number(row[column]) <= limit]


@Quantity
def defensible(rows: list[Record], column: str) -> list[Record]:
    """The rows within one standard error of the least value in a column."""
    return at_most(rows, column, band(rows, column))


@defensible.working
def _defensible_working(rows: list[Record], column: str) -> str:
    return f"{_band_working(rows, column)} At or below that: {spoken(defensible(rows, column))}."


@defensible.rare_slips
def _defensible_slips(rows: list[Record], column: str) -> Slips:
    closest_fit = lowest(rows, "train_error") if "train_error" in rows[0] else []
    if closest_fit:
        yield TRAINING, closest_fit
    reach = 2 * band(rows, column) - lowest(rows, column)[0][column]
    yield TWO_ERRORS, at_most(rows, column, reach)
    if far := [row for row in rows if row[column] > reach and row not in closest_fit]:
        yield FAR, far


@Quantity
def row_at(rows: list[Record], column: str, value: Value) -> Record:
    """The first row that has this value in a column."""
    return where(rows, column, value)[0]


@Quantity
def rises(values: list[Fraction]) -> int:
    """How many of the numbers are greater than the one before."""
    return sum(later > earlier for earlier, later in pairwise(values))
