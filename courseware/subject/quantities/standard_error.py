"""How far an error rate, measured on a few rows, may be from the true one."""

from fractions import Fraction

from courseware.arithmetic.display import equals, plain, rounded
from courseware.arithmetic.operations import FormulaError, square_root
from courseware.course.quantities.base import Quantity, Ratios, Slip, Slips, quotients

NO_ROOT = Slip("no-square-root", "That is the variance of the rate. What turns it into an error?")
ONE_ROW = Slip("one-row", "That is the spread of a single row. Where does the count of rows enter?")
NO_COMPLEMENT = Slip(
    "no-complement", "That uses one share alone. What is it multiplied by, under the root?"
)
ROOT_MISPLACED = Slip(
    "root-misplaced", "The square root covers only part of it. What should stand under the root?"
)
COUNT = Slip("count-not-rate", "That is the spread of the count of errors. What is the rate's?")
MARGIN = Slip("margin", "That is the reach of a 95% interval. What is one standard error?")
DIFFERENCE = Slip(
    "two-rates", "That is the error of a difference between two rates. How many are there here?"
)
COIN = Slip("fair-coin", "That takes the rate to be a half. Which rate was measured?")
RATE = Slip("rate-itself", "That is the rate itself. How far would it move on other rows?")
OTHER_COUNT = Slip("other-count", "That divides by another count. How many rows were scored?")
COMBINED = Slip(
    "shares-combined", "The two shares are not multiplied here. What is the variance of one row?"
)
ROUNDED = Slip("early-rounding", "The variance was rounded. What do you get with every decimal?")


@Quantity
def standard_error(rate: Fraction, n: Fraction) -> Fraction:
    """The standard error of a rate from 0 to 1, measured on n rows: √(rate × (1 − rate) ÷ n)."""
    if not 0 <= rate <= 1 or n <= 0:
        raise FormulaError("standard_error needs a rate from 0 to 1, and a count above 0.")
    return square_root(rate * (1 - rate) / n)


@standard_error.working
def _working(rate: Fraction, n: Fraction) -> str:
    terms = f"{plain(rate)} × {plain(1 - rate)} ÷ {plain(n)}"
    return f"√(rate × (1 − rate) ÷ rows) = √({terms}) {equals(standard_error(rate, n))}"


@standard_error.slips
def _slips(rate: Fraction, n: Fraction) -> Slips:
    if (spread := rate * (1 - rate)) and n != 1:
        yield NO_ROOT, spread / n
        yield ONE_ROW, square_root(spread)
        yield ROOT_MISPLACED, square_root(spread) / n
        yield COUNT, square_root(spread * n)


@standard_error.rare_slips
def _rare_slips(rate: Fraction, n: Fraction) -> Slips:
    spread, error = rate * (1 - rate), standard_error(rate, n)
    under_the_root: Ratios = [
        *((NO_COMPLEMENT, share, n) for share in (rate, 1 - rate)),
        *((NO_COMPLEMENT, share**2, n) for share in (rate, 1 - rate)),
        (ROOT_MISPLACED, spread**2, n),
        (DIFFERENCE, 2 * spread, n),
        (COIN, 1, 4 * n),
        *((OTHER_COUNT, spread, count) for count in (n * rate, n * (1 - rate), square_root(n))),
        (COMBINED, 1, n),
        (COMBINED, rate, (1 - rate) * n),
        (COMBINED, rate * (1 + rate), n),
        (COMBINED, abs(1 - 2 * rate), n),
        *((ROUNDED, rounded(spread / n, places), 1) for places in (3, 4)),
        (ROUNDED, rounded(spread, 1), n),
    ]
    yield from ((slip, square_root(value)) for slip, value in quotients(under_the_root))
    yield from ((MARGIN, error * reach) for reach in (Fraction(196, 100), 2))
    yield from ((NO_ROOT, spread), (NO_ROOT, rate / n), (COUNT, spread * n), (RATE, rate))
