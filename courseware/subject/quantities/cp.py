"""rpart's cp: a price per split, in units of the root's error."""

from fractions import Fraction

from courseware.arithmetic.display import equals, plain
from courseware.arithmetic.operations import FormulaError
from courseware.course.quantities.base import Quantity, Ratios, Slip, Slips, long_shots, quotients
from courseware.course.values import Record, Rows, column_style, spoken
from courseware.figures import Table
from courseware.subject.fixtures.cp_table import HEADINGS

PER_SPLIT = "How many splits share the drop?"
SAVED = "How many errors does the tree save?"
BASE = "Whose errors is it measured against?"

RIGHT_ONES = Slip("commonest-class", "Those are the rows that the root gets right. Which are left?")
ALL_ROWS = Slip("all-rows", "That is every row. Which class does the root predict?")
COIN = Slip("coin-toss", "That is what guessing would get wrong. Which class does it predict?")
LEAD = Slip("lead", "That is the lead of one class over the rest. Which rows are wrong?")
RATE = Slip("rate-not-count", "That is a share of the rows. How many rows is that?")

ERRORS_LEFT = Slip("errors-left", f"That goes by the errors that are left. {SAVED}")
NOT_RELATIVE = Slip("counts-not-shares", f"That is still a count of errors. {BASE}")
OTHER_BASE = Slip("other-base", f"That is a share of something else. {BASE}")
ERRORS_COMBINED = Slip("errors-combined", f"That combines the errors without subtracting. {SAVED}")
NO_DIVISION = Slip("no-division", f"That is the whole drop, not a drop per split. {PER_SPLIT}")
LEAVES = Slip("leaves-not-splits", "That divides by leaves. How many splits make that many leaves?")
MISCOUNTED = Slip("splits-miscounted", f"That divides by another count. {PER_SPLIT}")
MULTIPLIED = Slip("multiplied", "That multiplies by the count. What does “per split” ask for?")
BRACKETS = Slip("brackets", "A division came before a subtraction. Which parts need brackets?")

UNSCALED = Slip("unscaled", "That has not changed its unit. What is the root's error rate?")
WRONG_WAY = Slip(
    "wrong-way", "That scales the wrong way. Which of the two is relative to the root's error?"
)
ROOT_COUNT = Slip("counts-not-rates", "That scales by a count. What is the root's error rate?")
ACCURACY = Slip("root-accuracy", "That scales by the root's accuracy. What is its error rate?")
RATE_ALONE = Slip("root-rate", "That is the root's error rate alone. What should it scale?")
NOT_SCALED = Slip("added", "That adds or subtracts the root's error rate. How is a unit changed?")

ROW_ABOVE = Slip("row-above", "That is the step from the row above. Which step does CP price?")
OTHER_ROWS = Slip("not-neighbours", "That spans other rows. Which two does this CP compare?")
XERROR = Slip(
    "xerror-column", "That uses xerror, but CP comes from training. Which column is that?"
)
ALL_SPLITS = Slip("all-splits", "That divides by one tree's size. How many splits does a step add?")
ONE_ERROR = Slip("one-error", "That uses one row's rel error. How far does it fall in this step?")
GUESSED = Slip("interpolated", "That goes by the other CPs. Which two columns is CP made from?")
ABSOLUTE = Slip("absolute-alpha", "That is rescaled by the root's error. Is rel error not already?")


@Quantity
def root_errors(*class_counts: Fraction) -> Fraction:
    """The errors of a single leaf, which predicts the commonest class."""
    return sum(class_counts) - max(class_counts)


@root_errors.working
def _root_working(*counts: Fraction) -> str:
    most, total = plain(max(counts)), plain(Fraction(sum(counts)))
    terms = f"{total} − {most} {equals(root_errors(*counts))}"
    return f"The root predicts the commonest class, with {most} rows, so its errors are {terms}"


@root_errors.rare_slips
def _root_slips(*counts: Fraction) -> Slips:
    total, most, wrong = sum(counts), max(counts), root_errors(*counts)
    yield from quotients([(RIGHT_ONES, most, 1), (ALL_ROWS, total, 1), (LEAD, most - wrong, 1)])
    yield from quotients([(COIN, total, 2), (COIN, 2 * most * wrong, total), (RATE, wrong, most)])
    yield from quotients((RATE, n * part, total) for part in (wrong, most) for n in (1, 100))


@Quantity
def relative_drop(before: Fraction, after: Fraction) -> Fraction:
    """The share of its errors that a tree loses: (before − after) ÷ before."""
    return (before - after) / before


@relative_drop.working
def _drop_working(before: Fraction, after: Fraction) -> str:
    terms = f"({plain(before)} − {plain(after)}) ÷ {plain(before)}"
    return f"errors saved ÷ errors before = {terms} {equals(relative_drop(before, after))}"


@relative_drop.slips
def _drop_slips(before: Fraction, after: Fraction) -> Slips:
    yield ERRORS_LEFT, after / before
    if before != 1:
        yield NOT_RELATIVE, before - after


@relative_drop.rare_slips
def _drop_rare_slips(before: Fraction, after: Fraction) -> Slips:
    saved, both = before - after, before + after
    yield from quotients([(OTHER_BASE, saved, after), (ERRORS_COMBINED, both, before)])
    yield from ((ERRORS_LEFT, after), (BRACKETS, before - after / before))
    far = [(OTHER_BASE, saved, both), (OTHER_BASE, 2 * saved, both)]
    far += [(ERRORS_COMBINED, before, both), *((ERRORS_LEFT, after, n) for n in (both, saved))]
    yield from long_shots(far)


@Quantity
def step_cp(root_errors: Fraction, errors: Fraction, leaves: Fraction) -> Fraction:
    """The cp of the step from the root to a tree: its relative drop in errors, per split."""
    return relative_drop(root_errors, errors) / (leaves - 1)


@step_cp.working
def _step_working(root_errors: Fraction, errors: Fraction, leaves: Fraction) -> str:
    terms = f"{plain(relative_drop(root_errors, errors))} ÷ ({leaves} − 1)"
    return f"relative drop ÷ splits = {terms} {equals(step_cp(root_errors, errors, leaves))}"


@step_cp.slips
def _step_slips(root_errors: Fraction, errors: Fraction, leaves: Fraction) -> Slips:
    yield LEAVES, relative_drop(root_errors, errors) / leaves
    yield NOT_RELATIVE, (root_errors - errors) / (leaves - 1)
    if leaves > 2:
        yield NO_DIVISION, relative_drop(root_errors, errors)


@step_cp.rare_slips
def _step_rare_slips(root_errors: Fraction, errors: Fraction, leaves: Fraction) -> Slips:
    drop, splits, saved = relative_drop(root_errors, errors), leaves - 1, root_errors - errors
    ratios: Ratios = [
        (ERRORS_LEFT, 1 - drop, splits),
        *((MISCOUNTED, drop, n) for n in (leaves + 1, splits - 1)),
        (MULTIPLIED, drop * splits, 1),
        *((NOT_RELATIVE, saved, n) for n in (leaves, 1)),
        (OTHER_BASE, saved, errors * splits),
        (ERRORS_COMBINED, 2 - drop, splits),
        (BRACKETS, drop / leaves - 1, 1),
        (BRACKETS, 1 - (1 - drop) / splits, 1),
    ]
    far: Ratios = [
        *((ERRORS_LEFT, 1 - drop, n) for n in (leaves, 1)),
        *((MISCOUNTED, drop, n) for n in (2 * splits, 2 * splits + 1)),
        (MULTIPLIED, drop * leaves, 1),
    ]
    return [*quotients(ratios), *long_shots(far)]


@Quantity
def absolute(relative: Fraction, root_errors: Fraction, cases: Fraction) -> Fraction:
    """A cp as a price α, or an xerror as an error rate: it times the root's error rate."""
    return relative * root_errors / cases


@Quantity
def relative(absolute: Fraction, root_errors: Fraction, cases: Fraction) -> Fraction:
    """A price α as a cp, or an error rate as a rel error: it over the root's error rate."""
    return absolute * cases / root_errors


def _rescaling(quantity: Quantity[[Fraction, Fraction, Fraction], Fraction], power: int) -> None:
    """The working and slips of multiplying by the root's error rate to the power 1 or −1."""

    @quantity.working
    def _working(value: Fraction, errors: Fraction, cases: Fraction) -> str:
        sign, result = "×" if power > 0 else "÷", quantity(value, errors, cases)
        terms = f"{plain(value)} {sign} ({plain(errors)} ÷ {plain(cases)})"
        return f"{plain(value)} {sign} the root's error rate = {terms} {equals(result)}"

    @quantity.slips
    def _slips(value: Fraction, errors: Fraction, cases: Fraction) -> Slips:
        if value:
            yield UNSCALED, value
            yield WRONG_WAY, value / (errors / cases) ** power
            yield ROOT_COUNT, value * errors**power

    @quantity.rare_slips
    def _rare_slips(value: Fraction, errors: Fraction, cases: Fraction) -> Slips:
        rate = errors / cases
        yield from ((ACCURACY, value * (1 - rate) ** power), (RATE_ALONE, rate))
        yield from ((ROOT_COUNT, value * n) for n in (errors**-power, cases, 1 / cases))
        far: Ratios = [
            (ACCURACY, value, (1 - rate) ** power),
            *((NOT_SCALED, n, 1) for n in (value + rate, abs(value - rate))),
            (OTHER_BASE, value * errors**power, (cases - errors) ** power),
            (WRONG_WAY, rate, value),
        ]
        yield from long_shots(far)


_rescaling(absolute, 1)
_rescaling(relative, -1)


def _neighbours(row: Record) -> tuple[list[Record], Record]:
    """The rows above this one in its table, and the row below."""
    rows = row.owner.rows if row.owner else [row]
    at = next(index for index, each in enumerate(rows) if each is row)
    if at == len(rows) - 1:
        raise FormulaError("The last row's CP is only where growth stopped. Name a row above it.")
    return rows[:at], rows[at + 1]


def _step(upper: Record, lower: Record, column: str = "rel_error") -> tuple[Fraction, Fraction]:
    return upper[column] - lower[column], lower["nsplit"] - upper["nsplit"]


@Quantity
def row_cp(row: Record) -> Fraction:
    """The CP of a cp table's row: the fall in rel error to the next row, per split added."""
    fall, splits = _step(row, _neighbours(row)[1])
    return fall / splits


@row_cp.working
def _row_working(row: Record) -> str:
    below = _neighbours(row)[1]
    fall = f"{plain(row['rel_error'])} − {plain(below['rel_error'])}"
    terms = f"({fall}) ÷ ({below['nsplit']} − {row['nsplit']})"
    return f"fall in rel error to the next row ÷ splits added = {terms} {equals(row_cp(row))}"


@row_cp.slips
def _row_slips(row: Record) -> Slips:
    above, below = _neighbours(row)
    fall, splits = _step(row, below)
    if splits > 1:
        yield NO_DIVISION, fall
    if above:
        yield ROW_ABOVE, row_cp(above[-1])
        yield ALL_SPLITS, fall / below["nsplit"]


@row_cp.rare_slips
def _row_rare_slips(row: Record) -> Slips:
    above, below = _neighbours(row)
    fall, splits = _step(row, below)
    change = row["xerror"] - below["xerror"]
    ratios = [
        *((XERROR, top, n) for top in (change, abs(change)) for n in (splits, 1)),
        *((ALL_SPLITS, fall, n) for n in (row["nsplit"], below["leaves"])),
        *((MISCOUNTED, fall, n) for n in (splits + 1, splits - 1)),
        *((ONE_ERROR, each["rel_error"], splits) for each in (row, below)),
        (OTHER_BASE, fall, row["rel_error"] * splits),
        (ERRORS_COMBINED, row["rel_error"] + below["rel_error"], splits),
        (MULTIPLIED, fall * splits, 1),
        (BRACKETS, row["rel_error"] - below["rel_error"] / splits, 1),
        (OTHER_ROWS, below["cp"], 1),
    ]
    far = [
        (ALL_SPLITS, fall, row["leaves"]),
        (MISCOUNTED, fall, row["nsplit"] + below["nsplit"]),
        *((ONE_ERROR, row["rel_error"], n) for n in (row["nsplit"], 1)),
        (OTHER_BASE, fall, row["rel_error"]),
        (XERROR, row["xerror"] - row["rel_error"], 1),
    ]
    if above:
        fall_before, splits_before = _step(above[-1], row)
        ratios += [(ROW_ABOVE, fall_before, 1), (GUESSED, above[-1]["cp"] + below["cp"], 2)]
        ratios += [(OTHER_ROWS, *_step(above[0], each)) for each in (row, below)]
        far += [(ROW_ABOVE, fall_before, splits), (ROW_ABOVE, fall, splits_before)]
        far += [(OTHER_ROWS, *_step(above[-1], below)), (XERROR, *_step(above[-1], row, "xerror"))]
        far += [(GUESSED, above[-1]["cp"] - below["cp"], 1)]
    if (table := row.owner) and "root_errors" in table:
        rate = table["root_errors"] / table["cases"]
        ratios += [(ABSOLUTE, fall * rate, splits), (ABSOLUTE, fall, splits * rate)]
        ratios += [(NOT_RELATIVE, fall * table["root_errors"], splits)]
    return [*quotients(ratios), *long_shots(far)]


@Quantity
def filled(table: Rows) -> Table:
    """A cp table with the number in its blank cell."""
    if not table.draw or "blank" not in table or not isinstance(figure := table.draw(), Table):
        raise FormulaError("filled needs a cp table that has a blank.")
    whole = (table["blank"][key] for key in HEADINGS)
    rows = list(figure.rows)
    place = table.rows.index(table["blank"])
    rows[place] = [
        spoken(value, column_style([value], 3)) if cell == "?" else cell
        for cell, value in zip(rows[place], whole, strict=True)
    ]
    return figure._replace(rows=rows)
