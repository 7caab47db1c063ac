"""Choosing one tree by its cross-validated score: the best, or the smallest that is near it."""

from fractions import Fraction

from courseware.arithmetic.display import equals, plain
from courseware.arithmetic.operations import square_root
from courseware.course.quantities.base import Quantity, Slip, Slips, quotients
from courseware.course.values import Record, Rows, spoken
from courseware.figures import CV_COLOUR, TRAINING_COLOUR, Axis, Marker, Plot, Series, Table
from courseware.pruning import selection

TRAINING = Slip("training-error", "That goes by training error. Which column estimates new rows?")
LEAVES = Slip("leaves-not-splits", "That looks like a count of leaves. Which column names a tree?")
NOT_LEAST = Slip("not-least", "Another tree does better in cross-validation. Which column says so?")
BEST = Slip("best-not-smallest", "That one scores best. Does a smaller one come close enough?")
NOT_SMALLEST = Slip("not-smallest", "That one comes close enough. Does a smaller one too?")
OUTSIDE = Slip("outside", "That one does not come close enough to the best. Where is the line?")

WRONG_SIDE = Slip("wrong-side", "That line is better than the best. On which side do the rest lie?")
NO_MARGIN = Slip("no-margin", "That is the best score itself. How much worse may a tree be?")
MARGIN_ONLY = Slip("margin-only", "That is the margin alone. Which score is it measured from?")
OTHER_START = Slip("wrong-row", "That starts from another score. Which tree scores best?")
OTHER_MARGIN = Slip("other-margin", "That uses another row's xstd. Whose does the rule take?")
CP_ADDED = Slip("cp-added", "That adds the row's CP. Which column is the standard error?")
WIDTH = Slip("margin-scaled", "That takes more or less than one margin. How many are allowed?")
SHARE = Slip("margin-as-share", "That takes the margin as a share. Is it not on the score's scale?")
ROW_SCORE = Slip("tree-score", "That is one tree's own score. Where does the line itself lie?")
AS_ERROR = Slip("error-not-accuracy", "That works with the error rate. Which score is asked for?")
RESCALED = Slip("rescaled", "That is rescaled by the root's error. Which unit is the table in?")


def _choice_slips(rows: list[Record], best: Record, close: list[Record]) -> Slips:
    return [(BEST, best), (NOT_SMALLEST, close), (OUTSIDE, rows)]


def _line_slips(best: Fraction, margin: Fraction, scores: list[Fraction]) -> Slips:
    """The rare slips in drawing a line at best + margin."""
    yield from ((WIDTH, best + margin * n) for n in (2, Fraction(1, 2), 10, Fraction(1, 10)))
    yield from ((SHARE, best * (1 + margin)), (SHARE, best * (1 - margin)))
    yield from ((SHARE, best * abs(margin)), (MARGIN_ONLY, abs(margin)))
    yield from ((WIDTH, best + margin / 100), (WRONG_SIDE, best - 2 * margin))
    yield OTHER_START, sum(scores, Fraction(0)) / len(scores) + margin
    if len(scores) <= 8:  # In a long table, any number is some row's.
        yield from ((OTHER_START, score + margin) for score in scores)
        yield from ((ROW_SCORE, score) for score in scores)


@Quantity
def least_xerror(table: list[Record]) -> Record:
    """The row of a cp table with the least xerror. Of several, the smallest tree."""
    return table[selection.least_error([row["xerror"] for row in table], _sizes(table))]


def _sizes(rows: list[Record]) -> list[int]:
    return [int(row["leaves"]) for row in rows]


@least_xerror.working
def _least_working(table: list[Record]) -> str:
    best = least_xerror(table)
    return f"The least xerror is {plain(best['xerror'])}, at nsplit {best['nsplit']}."


@least_xerror.rare_slips
def _least_slips(table: list[Record]) -> Slips:
    yield TRAINING, min(table, key=lambda row: row["rel_error"])
    yield LEAVES, least_xerror(table)["leaves"]
    yield NOT_LEAST, table


@Quantity
def one_se_limit(best: Record) -> Fraction:
    """The most xerror that the 1-SE rule allows: the best row's xerror plus its xstd."""
    limit: Fraction = best["xerror"] + best["xstd"]
    return limit


@one_se_limit.working
def _limit_working(best: Record) -> str:
    terms = f"{plain(best['xerror'])} + {plain(best['xstd'])}"
    return f"least xerror + its xstd = {terms} {equals(one_se_limit(best))}"


@one_se_limit.slips
def _limit_slips(best: Record) -> Slips:
    if best["xstd"]:
        yield WRONG_SIDE, best["xerror"] - best["xstd"]
        yield NO_MARGIN, best["xerror"]


@one_se_limit.rare_slips
def _limit_rare_slips(best: Record) -> Slips:
    error, spread, table = best["xerror"], best["xstd"], best.owner
    rows = table.rows if table else [best]
    yield from ((TRAINING, row["rel_error"] + row["xstd"]) for row in (best, rows[-1]))
    if len(rows) <= 8:
        yield from ((OTHER_START, one_se_limit(row)) for row in rows)
        yield from ((OTHER_MARGIN, error + row["xstd"]) for row in rows)
    yield from _line_slips(error, spread, [row["xerror"] for row in rows])
    yield from ((WIDTH, error + n) for n in (spread * Fraction(196, 100), spread**2, Fraction(1)))
    yield WIDTH, error + square_root(spread)
    yield WIDTH, error + spread / square_root(Fraction(10))
    if "cp" in best:
        yield CP_ADDED, error + best["cp"]
    if table and "root_errors" in table:
        yield from quotients([(RESCALED, (error + spread) * table["root_errors"], table["cases"])])


@Quantity
def one_se(table: list[Record]) -> Record:
    """The row of a cp table that the 1-SE rule picks: the smallest within one xstd of the best."""
    errors, spreads = ([row[key] for row in table] for key in ("xerror", "xstd"))
    return table[selection.one_se(errors, spreads, _sizes(table))]


def _within_one_se(table: list[Record]) -> list[Record]:
    limit = one_se_limit(least_xerror(table))
    return [row for row in table if row["xerror"] <= limit]


@one_se.working
def _one_se_working(table: list[Record]) -> str:
    limit, close = plain(one_se_limit(least_xerror(table))), spoken(_within_one_se(table))
    return f"xerror is at most {limit} at nsplit {close}. The smallest is {one_se(table).name}."


one_se.rare_slips(lambda table: _choice_slips(table, least_xerror(table), _within_one_se(table)))


@Quantity
def band_limit(trees: list[Record], band: Fraction) -> Fraction:
    """The least accuracy within a band of the best. Each row has `accuracy` and `leaves`."""
    best: Fraction = max(row["accuracy"] for row in trees)
    return best - band


@band_limit.working
def _band_working(trees: list[Record], band: Fraction) -> str:
    limit = band_limit(trees, band)
    return f"best accuracy − band = {plain(limit + band)} − {plain(band)} {equals(limit)}"


@band_limit.slips
def _band_slips(trees: list[Record], band: Fraction) -> Slips:
    if band:
        yield WRONG_SIDE, band_limit(trees, -band)
        yield NO_MARGIN, band_limit(trees, Fraction(0))


@band_limit.rare_slips
def _band_rare_slips(trees: list[Record], band: Fraction) -> Slips:
    best = band_limit(trees, Fraction(0))
    yield from _line_slips(best, -band, [row["accuracy"] for row in trees])
    yield from ((AS_ERROR, 1 - best + band), (AS_ERROR, 1 - best - band), (OTHER_START, 1 - band))
    yield from ((WRONG_SIDE, best + band / 2), (SHARE, best / (1 + band)))


@Quantity
def within_band(trees: list[Record], band: Fraction) -> Record:
    """The row with the fewest `leaves` whose `accuracy` is within a band of the best."""
    errors = [1 - row["accuracy"] for row in trees]
    return trees[selection.one_se(errors, [band] * len(trees), _sizes(trees))]


def _in_band(trees: list[Record], band: Fraction) -> list[Record]:
    limit = band_limit(trees, band)
    return [row for row in trees if row["accuracy"] >= limit]


@within_band.working
def _within_working(trees: list[Record], band: Fraction) -> str:
    limit, close = plain(band_limit(trees, band)), spoken(_in_band(trees, band))
    return f"At {limit} or better: {close}. The fewest leaves: {within_band(trees, band).name}."


within_band.rare_slips(
    lambda trees, band: _choice_slips(trees, within_band(trees, Fraction(0)), _in_band(trees, band))
)


@Quantity
def smallest_within(rows: list[Record], column: str, one: Fraction, other: Fraction) -> Record:
    """The row with the fewest `leaves` whose column lies between two numbers, both included.

    Use it in `follows`, to choose by the learner's own limit.
    """
    low, high = sorted([one, other])
    return min((row for row in rows if low <= row[column] <= high), key=lambda row: row["leaves"])


@Quantity
def cp_plot(table: Rows) -> Plot:
    """A cp table's two errors against nsplit, with the 1-SE limit. It gives the choice away."""
    sizes, limit = [float(n) for n in table["nsplit"]], one_se_limit(least_xerror(table.rows))
    series = [
        Series("xerror", sizes, [float(error) for error in table["xerror"]], colour=CV_COLOUR),
        Series(
            "rel error",
            sizes,
            [float(error) for error in table["rel_error"]],
            colour=TRAINING_COLOUR,
        ),
        Series("1-SE limit", [min(sizes), max(sizes)], [float(limit)] * 2),  # Its ends alone.
    ]
    title = "Error, as a share of the root's"
    cells = [
        [row.name, *(spoken(x, ".3f") for x in (row["xerror"], row["rel_error"], limit))]
        for row in table.rows
    ]
    numbers = Table(title, ["nsplit", *(each.name for each in series)], cells, table.note)
    choice = Marker("1-SE tree", float(one_se(table.rows)["nsplit"]))
    return Plot(title, Axis("nsplit"), Axis("Error"), series, numbers, [choice], table.note)
