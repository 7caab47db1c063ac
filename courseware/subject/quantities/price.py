"""The price per leaf at which a smaller subtree overtakes a larger, and how it goes wrong."""

from fractions import Fraction
from itertools import combinations, pairwise

from courseware.arithmetic.display import equals, plain, rounded
from courseware.arithmetic.formulas import number
from courseware.arithmetic.operations import FormulaError
from courseware.course.quantities.base import Quantity, Slip, Slips, long_shots, quotients
from courseware.course.values import Record, column_style, spoken
from courseware.markup.rich import typeset

GIVEN_UP = "How many leaves does this one step give up?"
ADDED = "How much training error does this one step add?"

NO_DIVISION = Slip(
    "no-division", "That is all the error added, not a price per leaf. How many leaves share it?"
)
ONE_TREE = Slip("one-tree-leaves", f"That divides by the leaves of one tree. {GIVEN_UP}")
MINUS_ONE = Slip(
    "leaves-minus-one",
    "That divides by leaves − 1, which fits only a cut down to a single leaf. "
    "How many leaves does the smaller tree still have?",
)
VALIDATION = Slip(
    "validation-as-error",
    typeset("That uses validation accuracy, which plays no part in $R_α$. Which column is R?"),
)
OTHER_PAIR = Slip(
    "not-neighbours",
    "That measures between a different pair of trees. Which two does this question compare?",
)
MIXED_PAIRS = Slip(
    "mixed-rows",
    "That takes the errors from one pair of trees and the leaves from another. "
    "Which two rows does the question name?",
)
RELATIVE = Slip(
    "relative-cp",
    "That is rpart's cp, the price divided by the root's error. What is it before that scaling?",
)
OFF_BY_ONE = Slip("leaves-off-by-one", f"The count of leaves is out by one. {GIVEN_UP}")
MULTIPLIED = Slip(
    "multiplied", "That multiplies by the leaves given up. What does “per leaf” ask you to do?"
)
WHOLE_ERROR = Slip("one-tree-error", f"That uses one tree's whole error, not a change. {ADDED}")
LEAVES_COMBINED = Slip(
    "leaves-combined", f"That combines the two leaf counts without subtracting them. {GIVEN_UP}"
)
ERRORS_COMBINED = Slip(
    "errors-combined", f"That combines the two errors without subtracting them. {ADDED}"
)
PER_LEAF = Slip(
    "error-per-leaf",
    "That divides each tree's error by its own leaves. What changes from one tree to the other?",
)
BRACKETS = Slip(
    "brackets", "The division came before a subtraction. Which differences need brackets?"
)
NODES = Slip(
    "nodes-not-leaves", f"That counts all the nodes, but only leaves are priced. {GIVEN_UP}"
)
PROPORTION = Slip(
    "relative-change", f"That takes the change as a share of an error, not as it stands. {ADDED}"
)
ROUNDED = Slip(
    "early-rounding", "The errors were rounded on the way. What do you get with every decimal kept?"
)
TWO_PRICES = Slip(
    "prices-combined",
    "That combines this price with another. What does this one step cost on its own?",
)
SCORE = Slip(
    "score-not-price", typeset("That is the score $R_α$ where the trees tie. At what α is that?")
)
LEAVES_ONLY = Slip("leaves-only", f"That uses the leaves alone. {ADDED}")


@Quantity
def price(larger: Record, smaller: Record) -> Fraction:
    """The α at which the smaller subtree overtakes the larger: error added ÷ leaves given up."""
    given_up = difference(larger["leaves"], smaller["leaves"])
    if given_up[0] <= 0:
        raise FormulaError(f"Name the larger tree first: {larger.name} is not the larger here.")
    return per_leaf(difference(smaller["error"], larger["error"]), given_up)


def difference(first: object, second: object) -> tuple[int, int]:
    """first − second as a numerator and a denominator, so that a price is reduced only once."""
    (a, b), (c, d) = number(first).as_integer_ratio(), number(second).as_integer_ratio()
    return a * d - c * b, b * d


def per_leaf(added: tuple[int, int], given_up: tuple[int, int]) -> Fraction:
    return Fraction(added[0] * given_up[1], added[1] * given_up[0])


@price.working
def _working(larger: Record, smaller: Record) -> str:
    errors = [smaller["error"], larger["error"]]
    after, before = (spoken(error, column_style(errors, 3)) for error in errors)
    many, few = larger["leaves"], smaller["leaves"]
    return (
        f"error added ÷ leaves given up = ({after} − {before}) ÷ ({many} − {few}) "
        f"= {plain(errors[0] - errors[1])} ÷ {many - few} {equals(price(larger, smaller))}"
    )


def _table_rows(larger: Record, smaller: Record) -> list[Record]:
    same_table = larger.owner and larger.owner is smaller.owner
    return larger.owner.rows if larger.owner and same_table else [larger, smaller]


@price.slips
def _slips(larger: Record, smaller: Record) -> Slips:
    many, few = larger["leaves"], smaller["leaves"]
    added, given_up = smaller["error"] - larger["error"], many - few
    first, *_, last = _table_rows(larger, smaller)
    if "validation" in larger:
        yield VALIDATION, abs(larger["validation"] - smaller["validation"]) / given_up
    if first is not larger:
        yield OTHER_PAIR, price(first, smaller)
    if last is not smaller:
        yield OTHER_PAIR, price(larger, last)
    if not added:
        return
    yield NO_DIVISION, added
    yield ONE_TREE, added / many
    yield ONE_TREE, added / few
    if few > 1:
        yield MINUS_ONE, added / (many - 1)
    if last["leaves"] == 1:
        yield RELATIVE, added / given_up / last["error"]


@price.rare_slips
def _rare_slips(larger: Record, smaller: Record) -> Slips:
    rows = _table_rows(larger, smaller)
    low, high, many, few = larger["error"], smaller["error"], larger["leaves"], smaller["leaves"]
    added, given_up, alpha = high - low, many - few, price(larger, smaller)
    ratios = [
        (ROUNDED, rounded(high, 2) - rounded(low, 2), given_up),
        (ROUNDED, rounded(added, 2), given_up),
        (MULTIPLIED, added * given_up, 1),
        (OFF_BY_ONE, added, given_up + 1),
        (OFF_BY_ONE, added, given_up - 1),
        (LEAVES_COMBINED, added, many + few),
        *((WHOLE_ERROR, error, n) for error in (low, high) for n in (given_up, 1)),
        (PER_LEAF, high, few),
        (PER_LEAF, high / few - low / many, 1),
        (ERRORS_COMBINED, high + low, given_up),
        (BRACKETS, high - low / given_up, 1),
        (BRACKETS, added / many - few, 1),
        (BRACKETS, high - low / many - few, 1),
        (PROPORTION, added, low * given_up),
    ]
    far = [
        (ROUNDED, rounded(high, 1) - rounded(low, 1), given_up),
        (MINUS_ONE, added, few - 1),
        (NODES, added, 2 * given_up),
        *((LEAVES_COMBINED, added, n) for n in ((many + few) / 2, many * few)),
        *((LEAVES_COMBINED, added, n) for n in (many / few, given_up / many)),
        (PER_LEAF, low, many),
        *((ERRORS_COMBINED, high + low, n) for n in (many + few, 2 * given_up)),
        *((ERRORS_COMBINED, high, n) for n in (low * given_up, low)),
        *((PROPORTION, added, n) for n in (low, high * given_up, high)),
        (RELATIVE, added, rows[-1]["error"]),
        (SCORE, low + alpha * many, 1),
        (LEAVES_ONLY, given_up, 1),
        (LEAVES_ONLY, 1, given_up),
        (ONE_TREE, added, rows[0]["leaves"]),
    ]
    if "validation" in larger:
        change = abs(larger["validation"] - smaller["validation"])
        ratios.append((VALIDATION, change, 1))
        far += [(VALIDATION, change, n) for n in (many, few)]
        far.append((VALIDATION, 1 - smaller["validation"] - low, given_up))
    # The rows that an eye slips to: the ends of the table and those next door.
    at = [index for index, row in enumerate(rows) if row is larger or row is smaller]
    near = [
        rows[i]
        for i in sorted({0, max(at[0] - 1, 0), *at, min(at[1] + 1, len(rows) - 1), len(rows) - 1})
    ]
    for big, small in combinations(near, 2):
        top, bottom = small["error"] - big["error"], big["leaves"] - small["leaves"]
        far.append((OTHER_PAIR, top, bottom))
        if big is larger or small is smaller:
            far += [(MIXED_PAIRS, top, given_up), (MIXED_PAIRS, added, bottom)]
    if earlier := [price(*pair) for pair in pairwise(rows[: at[0] + 1])]:
        far += [(TWO_PRICES, alpha + sum(earlier), 1), (TWO_PRICES, alpha - earlier[-1], 1)]
    # A typed 0 is a guess far more often than it is a slip that happens to come to nothing.
    return [*quotients(ratios), *((slip, x) for slip, x in long_shots(far) if x)]
