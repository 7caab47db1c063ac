"""R_α for a table of subtrees, and the path that a rising price takes through it."""

from fractions import Fraction
from math import ceil, floor, lcm

from courseware.arithmetic.display import equals, plain
from courseware.arithmetic.formulas import number
from courseware.arithmetic.operations import FormulaError
from courseware.course.draws import Draws
from courseware.course.quantities.base import Quantity, Slip, Slips
from courseware.course.values import Record, Rows, Value, column_style, listed, spoken
from courseware.markup.rich import Maths, rich, typeset
from courseware.pruning.subtrees import lower_envelope

R_ALPHA = Maths("R_α")
NO_PENALTY = Slip("no-penalty", "That goes by training error alone. What do the leaves cost?")
NO_ERROR = Slip("penalty-only", typeset("That goes by the leaves alone. What else is in $R_α$?"))
ONE_LEAF = Slip("price-once", "That charges the price once. How many leaves pay it?")
SPLITS = Slip(
    "splits-not-leaves", typeset("That charges for the splits. What does $R_α$ put a price on?")
)
SUBTRACTED = Slip("penalty-subtracted", "That takes the penalty off. Do leaves earn, or cost?")
BRACKETS = Slip("brackets", "That multiplies the error by the leaves too. What does α multiply?")
VALIDATION = Slip("validation-as-error", "That goes by validation accuracy. Which column is R?")
LARGEST = Slip(
    "largest-score", typeset("Those have the largest $R_α$. Is $R_α$ a reward, or a cost?")
)
FREE = Slip("kept-when-free", "That one has the least error. What does a price of 0 keep?")
DEAR = Slip("kept-when-dear", "That one has the fewest leaves. What does a huge price keep?")
KEPT = Slip("kept", "Some prices keep that one. Which is overtaken before its own turn comes?")


@Quantity
def r_alpha(subtree: Record, alpha: Fraction) -> Fraction:
    """A subtree's cost-complexity: training error + α × leaves."""
    return Fraction(*_score(subtree, alpha))


def _score(subtree: Record, alpha: Fraction) -> tuple[int, int]:
    """R_α as a top and a bottom. Reducing a fraction costs more than all the arithmetic."""
    a, b = number(subtree["error"]).as_integer_ratio()
    c, d = number(subtree["leaves"]).as_integer_ratio()
    top, bottom = alpha.as_integer_ratio()
    return a * d * bottom + top * c * b, b * d * bottom


@r_alpha.working
def _score_working(subtree: Record, alpha: Fraction) -> str:
    terms = f"{plain(subtree['error'])} + {plain(alpha)} × {subtree['leaves']}"
    return rich([R_ALPHA, f"({subtree.name}) = {terms} {equals(r_alpha(subtree, alpha))}"])


@r_alpha.slips
def _score_slips(subtree: Record, alpha: Fraction) -> Slips:
    error, leaves = subtree["error"], subtree["leaves"]
    if alpha:
        yield NO_PENALTY, error
        yield SUBTRACTED, error - alpha * leaves
        yield SPLITS, error + alpha * (leaves - 1)
    if error:
        yield NO_ERROR, alpha * leaves
    if leaves > 1 and alpha and error:
        yield ONE_LEAF, error + alpha
        yield BRACKETS, (error + alpha) * leaves


@r_alpha.rare_slips
def _score_rare_slips(subtree: Record, alpha: Fraction) -> Slips:
    if "validation" in subtree:
        for rate in (subtree["validation"], 1 - subtree["validation"]):
            yield VALIDATION, rate + alpha * subtree["leaves"]


@Quantity
def cheapest(subtrees: list[Record], alpha: Fraction) -> list[Record]:
    """The subtrees with the smallest R_α: a list, since there may be a tie."""
    ratios = [_score(row, alpha) for row in subtrees]
    common = lcm(*(bottom for _, bottom in ratios))
    scores = [top * (common // bottom) for top, bottom in ratios]
    least = min(scores)
    return [row for row, score in zip(subtrees, scores, strict=True) if score == least]


@cheapest.working
def _cheapest_working(subtrees: list[Record], alpha: Fraction) -> str:
    scores = [r_alpha(row, alpha) for row in subtrees]
    style = column_style(scores, 3)
    each = (f"{spoken(s, style)} ({row.name})" for row, s in zip(subtrees, scores, strict=True))
    return rich([R_ALPHA, " = ", ", ".join(each)])


@cheapest.rare_slips
def _cheapest_slips(subtrees: list[Record], alpha: Fraction) -> Slips:
    yield NO_PENALTY, min(subtrees, key=lambda row: row["error"])
    yield LARGEST, max(subtrees, key=lambda row: r_alpha(row, alpha))
    yield NO_ERROR, min(subtrees, key=lambda row: row["leaves"])
    if "validation" in subtrees[0]:
        yield VALIDATION, max(subtrees, key=lambda row: row["validation"])
        yield VALIDATION, max(subtrees, key=lambda row: row["validation"] - alpha * row["leaves"])


@Quantity
def path(subtrees: Rows) -> list[Record]:
    """The subtrees that a rising price keeps. Each gains `start` and, unless `last`, `end`."""
    if "path" not in subtrees.derived:  # Most of a lesson asks for it.
        subtrees.derived["path"] = _path(subtrees)
    return subtrees.derived["path"]


def _path(subtrees: Rows) -> list[Record]:
    steps = lower_envelope(subtrees["leaves"], subtrees["error"])
    ends: list[dict[str, Value]] = [{"end": alpha, "last": False} for alpha, _ in steps[1:]]
    ends.append({"last": True})
    return [
        Record(subtrees.rows[index].name, {**subtrees.rows[index], "start": start, **end})
        for (start, index), end in zip(steps, ends, strict=True)
    ]


@Quantity
def never_kept(subtrees: Rows) -> list[Record]:
    """The subtrees that no price keeps."""
    kept = {step.name for step in path(subtrees)}
    return [row for row in subtrees.rows if row.name not in kept]


@never_kept.working
def _never_working(subtrees: Rows) -> str:
    jumps = listed(f"{step.name} from α {equals(step['start'])}" for step in path(subtrees))
    return f"A rising price keeps {jumps}. That passes over {spoken(never_kept(subtrees))}."


@never_kept.rare_slips
def _never_slips(subtrees: Rows) -> Slips:
    return [(FREE, path(subtrees)[0]), (DEAR, subtrees.rows[-1]), (KEPT, subtrees.rows)]


@Quantity
def kept_by(subtrees: Rows, prices: list[Fraction], alpha: Fraction) -> Record:
    """The subtree kept at α, if these were the prices at which each row gives way to the next."""
    if len(prices) != len(subtrees.rows) - 1:
        raise FormulaError("kept_by needs one price for each step down the table.")
    passed = next((index for index, each in enumerate(prices) if alpha < each), len(prices))
    return subtrees.rows[passed]


@Quantity
def trial_prices(draws: Draws, subtrees: Rows, count: int, step: Fraction) -> list[Fraction]:
    """Up to 12 random prices, in multiples of step, that keep a mix of subtrees and tie none."""
    starts = [kept["start"] / step for kept in path(subtrees)]
    ends = [*starts[1:], starts[-1] * 3 / 2 + 2 * count]
    spans = [(floor(start) + 1, ceil(end) - 1) for start, end in zip(starts, ends, strict=True)]
    spans = [(low, high) for low, high in spans if low <= high]
    if not 1 <= count <= 12:
        raise ValueError
    # One subtree may come up twice and another never, so no column follows from the others.
    picks = [*draws.shuffled(spans)[: count - 1], *(draws.choice(spans) for _ in range(count))]
    found: set[int] = set()
    for low, high in [*picks, *[spans[-1]] * 20 * count]:
        found.add(draws.whole(low, high))
        if len(found) == count:
            break
    return [step * multiple for multiple in draws.shuffled(sorted(found))]
