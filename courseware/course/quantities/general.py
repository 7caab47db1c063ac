"""Functions for lessons on any subject."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import ceil, floor

from courseware.arithmetic import operations
from courseware.arithmetic.display import equals, rounded
from courseware.arithmetic.formulas import ITEM_LIMIT, number, tests_as_ones
from courseware.arithmetic.operations import FormulaError, Undefined
from courseware.course.draws import Draws
from courseware.course.quantities.base import Quantity, Slip, Slips
from courseware.course.values import Record, Value, items, listed, spoken

WRONG_BASE = Slip("log-base", "That uses a logarithm to another base. Which base is asked for?")
OTHER_END = Slip("other-end", "That is the other extreme. Is more better here, or less?")

LONGEST_LIST = 12  # Working counts a longer list, and does not write it out.


def numbers_in(values: Iterable[Value]) -> list[Fraction]:
    return [number(item) for value in values for item in items(value)]


def _amounts(values: Iterable[Value]) -> list[Fraction]:
    """As `numbers_in`, with the tests in a list as 1 and 0."""
    return numbers_in(tests_as_ones(value) for value in values)


def in_brief(values: Sequence[Value]) -> str:
    """A list as working writes it."""
    return spoken(values) if len(values) <= LONGEST_LIST else f"the {len(values)} values"


@Quantity
def abs_(x: Fraction) -> Fraction:
    """The size of x, without its sign."""
    return abs(x)


@Quantity
def sqrt(x: Fraction) -> Fraction:
    """The square root of x."""
    return operations.square_root(x)


@Quantity
def exp(x: Fraction) -> Fraction:
    """e to the power x, for x within ±100."""
    return operations.exp(x)


@Quantity
def ln(x: Fraction) -> Fraction:
    """The natural logarithm of x, which must be above 0."""
    return operations.ln(x)


@Quantity
def log2(x: Fraction) -> Fraction:
    """The logarithm to base 2 of x, which must be above 0."""
    return operations.log2(x)


@log2.rare_slips
def _other_bases(x: Fraction) -> Slips:
    return [(WRONG_BASE, ln(x)), (WRONG_BASE, log10(x))]


@Quantity
def log10(x: Fraction) -> Fraction:
    """The logarithm to base 10 of x, which must be above 0."""
    return operations.log10(x)


@Quantity
def round_(x: Fraction, places: int = 0) -> Fraction:
    """x to 0 to 30 decimal places, with halves rounded away from zero."""
    if not 0 <= places <= 30:
        raise ValueError
    return rounded(x, places)


@Quantity
def floor_(x: Fraction) -> int:
    """The greatest whole number not above x."""
    return floor(x)


@Quantity
def ceil_(x: Fraction) -> int:
    """The least whole number not below x."""
    return ceil(x)


@Quantity
def min_(*values: Value) -> Fraction:
    """The least of some numbers or lists of numbers."""
    return min(numbers_in(values))


@Quantity
def max_(*values: Value) -> Fraction:
    """The greatest of some numbers or lists of numbers."""
    return max(numbers_in(values))


@Quantity
def sum_(*values: Value) -> Fraction:
    """The total of some numbers or lists of numbers. Of a list of tests, how many hold."""
    return operations.total(_amounts(values))


@Quantity
def mean(*values: Value) -> Fraction:
    """The average of some numbers or lists of numbers. Of a list of tests, the share that hold."""
    if not (found := _amounts(values)):
        raise Undefined("An empty list has no mean. Does a selection keep no item?")
    return operations.total(found) / len(found)


@Quantity
def count(things: list[Value]) -> int:
    """How many items a list has, or how many rows a table."""
    return len(things)


def _summary_working(quantity: Quantity[..., Fraction], word: str) -> None:
    """Give the quantity a line of working for lists. Plain numbers stay in the arithmetic."""

    def step(*values: Value) -> str:
        if all(isinstance(value, Fraction) for value in values):
            return ""
        found, result = [item for value in values for item in items(value)], quantity(*values)
        if found and all(isinstance(item, bool) for item in found):
            held, count = found.count(True), len(found)
            share = f" {held} ÷ {count} {equals(result)}" if quantity is mean else ""
            return f"The test holds for {held} of the {count}.{share}"
        return f"The {word} of {in_brief(_amounts(values))} {equals(result)}"

    quantity.working(step)


_summary_working(min_, "least")
_summary_working(max_, "greatest")
_summary_working(sum_, "total")
_summary_working(mean, "mean")


@count.working
def _count_working(things: list[Value]) -> str:
    short = 0 < len(things) <= LONGEST_LIST
    return f"Counting {spoken(things)} gives {len(things)}." if short else ""


@Quantity
def distinct(things: list[Value]) -> list[Value]:
    """A list without its repeats."""
    return list({spoken(thing, "fraction"): thing for thing in things}.values())


@Quantity
def sort(things: list[Value], column: str = "") -> list[Value]:
    """Numbers from least to greatest; or rows, by a column."""
    if not column:
        return sorted(things, key=number)
    rows = [each for each in things if isinstance(each, Record)]
    if len(rows) < len(things):
        raise FormulaError("Only rows have columns. To sort numbers, write sort(numbers).")
    return [*sorted(rows, key=lambda row: number(row[column]))]


@Quantity
def where(rows: list[Record], column: str, value: Value) -> list[Record]:
    """The rows that have this value in a column."""
    return [row for row in rows if row[column] == value]


def _compared(rows: list[Record], column: str, word: str, found: list[Record]) -> str:
    scores = listed(f"{row.name} has {spoken(row[column])}" for row in rows)
    return f"In {column.replace('_', ' ')}, {scores}. The {word} is at {spoken(found)}."


@Quantity
def highest(rows: list[Record], column: str) -> list[Record]:
    """The rows with the greatest value in a column: a list, since there may be a tie."""
    return where(rows, column, max(number(row[column]) for row in rows))


@Quantity
def lowest(rows: list[Record], column: str) -> list[Record]:
    """The rows with the least value in a column: a list, since there may be a tie."""
    return where(rows, column, min(number(row[column]) for row in rows))


highest.working(lambda rows, column: _compared(rows, column, "highest", highest(rows, column)))
lowest.working(lambda rows, column: _compared(rows, column, "lowest", lowest(rows, column)))
highest.rare_slips(lambda rows, column: [(OTHER_END, lowest(rows, column))])
lowest.rare_slips(lambda rows, column: [(OTHER_END, highest(rows, column))])


@Quantity
def between(draws: Draws, low: Fraction, high: Fraction, step: Fraction = Fraction(1)) -> Fraction:
    """A random one of low, low + step, and so on up to high."""
    # Over one denominator they are whole numbers, which are far faster than fractions.
    (a, b), (c, d), (e, f) = map(Fraction.as_integer_ratio, (low, high, step))
    first, last, stride = a * d * f, c * b * f, e * b * d
    if stride <= 0 or last < first:
        raise Undefined("between(low, high, step) needs low ≤ high, and a step above 0.")
    return Fraction(first + stride * draws.whole(0, (last - first) // stride), b * d * f)


@Quantity
def one_of(draws: Draws, *options: Value) -> Value:
    """A random one of some values, or of one list."""
    return draws.choice(items(options[0]) if len(options) == 1 else options)


@Quantity
def shuffled(draws: Draws, things: list[Value]) -> list[Value]:
    """A list in random order."""
    return draws.shuffled(things)


@Quantity
def repeat(count: int, formula: Value) -> list[Value]:
    """A list of so many values of a formula, which draws afresh for each."""
    if not 0 <= count <= ITEM_LIMIT:
        raise FormulaError(f"A list has at most {ITEM_LIMIT:,} items. Repeat 0 to so many times.")
    return [formula] * count
