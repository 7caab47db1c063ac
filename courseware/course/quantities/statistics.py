"""Summaries of lists of numbers, and measures of how mixed a group is."""

from collections.abc import Iterable
from fractions import Fraction
from math import comb, perm

from courseware.arithmetic import operations
from courseware.arithmetic.display import equals, plain
from courseware.arithmetic.operations import FormulaError, bounded, total
from courseware.course.quantities.base import Quantity, Slip, Slips, quotients
from courseware.course.quantities.general import LONGEST_LIST, in_brief, mean, numbers_in
from courseware.course.values import Value

UNSORTED = Slip("unsorted", "That is the middle of the list as it is given. Is it in order?")
MEAN = Slip("mean", "That is the mean. Which value stands in the middle?")
POPULATION = Slip("divided-by-n", "That divides by n. What does a sample's spread divide by?")
NO_ROOT = Slip("no-root", "That is the variance. What step gives the standard deviation?")
ORDERED = Slip("ordered", "That counts each order separately. Does the order matter here?")
PURITY = Slip("purity", "That stops at the sum of the squared shares. What step is left?")
ONE_CLASS = Slip("one-class", "That has the term of only one class. How many classes are there?")
ERROR_RATE = Slip("error-rate", "That uses the error rate. Which measure is asked for?")
USED_ENTROPY = Slip("other-impurity", "That uses entropy. Which measure is asked for?")
USED_GINI = Slip("other-impurity", "That uses the Gini index. Which measure is asked for?")
NATS = Slip("nats", "That uses natural logarithms, and so is in nats. Which base gives bits?")
BASE_TEN = Slip("log-base", "That uses logarithms to base 10. Which base gives bits?")
AVERAGED = Slip("divided-by-n", "That divides by the number of values. Is RSS a mean or a total?")
VARIANCE = Slip("variance", "That divides by n − 1, as a variance does. Is RSS divided at all?")
UNSQUARED = Slip("not-squared", "That adds the distances from the mean. What is done to each?")
UNCENTRED = Slip("not-centred", "That squares the values themselves. What is a residual?")

CHOOSE_LIMIT = 1000
CLASS_LIMIT = 100


def _added(terms: Iterable[str]) -> str:
    """A sum written out, with the middle of a long one left out."""
    found = list(terms)
    return " + ".join(found if len(found) <= LONGEST_LIST else [*found[:2], "…", found[-1]])


def _middle(values: list[Fraction]) -> Fraction:
    return mean(values[(len(values) - 1) // 2], values[len(values) // 2])


@Quantity
def median(*values: Value) -> Fraction:
    """The middle of some numbers or lists of numbers, or the mean of the middle two."""
    return _middle(sorted(numbers_in(values)))


@median.working
def _median_working(*values: Value) -> str:
    ordered = in_brief(sorted(numbers_in(values)))
    return f"Put in order, the median of {ordered} {equals(median(*values))}"


@median.rare_slips
def _median_slips(*values: Value) -> Slips:
    found = numbers_in(values)
    return [(UNSORTED, _middle(found)), (MEAN, mean(found))]


@Quantity
def rss(*values: Value) -> Fraction:
    """The sum of the squared distances of one or more numbers from their mean."""
    found = numbers_in(values)
    centre = mean(found)
    return bounded(total((value - centre) ** 2 for value in found))


@rss.working
def _rss_working(*values: Value) -> str:
    found = numbers_in(values)
    centre = mean(found)
    taken = f"+ {plain(-centre)}" if centre < 0 else f"− {plain(centre)}"
    squares = _added(f"({plain(value)} {taken})²" for value in found)
    return f"The mean of {in_brief(found)} {equals(centre)}\nRSS = {squares} {equals(rss(found))}"


@rss.slips
def _rss_slips(*values: Value) -> Slips:
    return [(AVERAGED, rss(*values) / len(numbers_in(values)))]


@rss.rare_slips
def _rss_rare_slips(*values: Value) -> Slips:
    found = numbers_in(values)
    centre = mean(found)
    return [
        *quotients([(VARIANCE, rss(found), len(found) - 1)]),
        (UNSQUARED, total(abs(value - centre) for value in found)),
        (UNCENTRED, total(value**2 for value in found)),
    ]


@Quantity
def sd(*values: Value) -> Fraction:
    """The standard deviation of a sample of two or more numbers, which divides by n − 1."""
    return operations.square_root(rss(*values) / (len(numbers_in(values)) - 1))


@sd.working
def _sd_working(*values: Value) -> str:
    root = f"√({plain(rss(*values))} ÷ ({len(numbers_in(values))} − 1))"
    return f"{_rss_working(*values)}\nStandard deviation = {root} {equals(sd(*values))}"


@sd.rare_slips
def _sd_slips(*values: Value) -> Slips:
    squares, count = rss(*values), len(numbers_in(values))
    return [(POPULATION, operations.square_root(squares / count)), (NO_ROOT, squares / (count - 1))]


@Quantity
def choose(n: int, k: int) -> Fraction:
    """How many ways there are to pick k of n things, up to 1,000. To draw one, use one_of."""
    if n > CHOOSE_LIMIT:
        raise ValueError
    return bounded(Fraction(comb(n, k)))


@choose.working
def _choose_working(n: int, k: int) -> str:
    return f"{n} choose {k} = {n}! ÷ ({k}! × {n - k}!) = {choose(n, k)}" if k <= n else ""


@choose.rare_slips
def _choose_slips(n: int, k: int) -> Slips:
    return [(ORDERED, bounded(Fraction(perm(n, k))))] if n <= CHOOSE_LIMIT else []


def _shares(counts: Iterable[Value]) -> list[Fraction]:
    """The share of each class that has any members."""
    found = numbers_in(counts)
    if len(found) > CLASS_LIMIT:
        raise FormulaError(f"There may be at most {CLASS_LIMIT} classes. Give one count for each.")
    if min(found) < 0 or not (whole := total(found)):
        raise ValueError
    return [bounded(count / whole) for count in found if count]


def _shares_written(counts: Iterable[Value]) -> list[str]:
    found = numbers_in(counts)
    whole = total(found)
    return [plain(x) if whole == 1 else f"{plain(x)}/{plain(whole)}" for x in found if x]


@Quantity
def gini(*counts: Value) -> Fraction:
    """The Gini impurity of classes with these counts or shares: none negative, and not all 0."""
    return 1 - total(share**2 for share in _shares(counts))


@gini.working
def _gini_working(*counts: Value) -> str:
    squares = _added(f"({share})²" for share in _shares_written(counts))
    return f"Gini of {in_brief(numbers_in(counts))} = 1 − ({squares}) {equals(gini(*counts))}"


@gini.rare_slips
def _gini_slips(*counts: Value) -> Slips:
    commonest = max(shares := _shares(counts))
    return [
        (PURITY, 1 - gini(shares)),
        (ONE_CLASS, commonest * (1 - commonest)),
        (ERROR_RATE, 1 - commonest),
        (USED_ENTROPY, entropy(shares)),
    ]


@Quantity
def entropy(*counts: Value) -> Fraction:
    """The entropy in bits of classes with these counts or shares: none negative, and not all 0."""
    return -total(share * operations.log2(share) for share in _shares(counts))


@entropy.working
def _entropy_working(*counts: Value) -> str:
    terms = _added(f"{share} × log2({share})" for share in _shares_written(counts))
    return f"Entropy of {in_brief(numbers_in(counts))} = −({terms}) {equals(entropy(*counts))}"


@entropy.slips
def _entropy_slips(*counts: Value) -> Slips:
    return [(NATS, entropy(*counts) * operations.LN_2)]


@entropy.rare_slips
def _entropy_rare_slips(*counts: Value) -> Slips:
    in_base_ten = entropy(*counts) * operations.log10(Fraction(2))
    return [(BASE_TEN, in_base_ten), (USED_GINI, gini(*counts))]
