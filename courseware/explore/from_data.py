"""Write a lesson on pricing subtrees, from a tree fitted to the author's data."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from importlib.resources import files
from itertools import combinations, islice, pairwise
from math import ceil, floor, log10
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from typing import NamedTuple, NoReturn

from courseware.arithmetic.display import fixed, rounded
from courseware.authoring.checking import check_file
from courseware.course.draws import Draws
from courseware.explore.model import HOLDOUT, Growth, Settings, Subtree, fit
from courseware.figures import Progress
from courseware.figures.layout import leaves_text
from courseware.files import Fault, InputError
from courseware.files.writing import printable, toml_string
from courseware.subject.labs.data import Dataset

ROWS = 4  # Subtrees in the table, and prices in the grid.
POOL, LEAVES = 24, 40  # They are picked from the last steps of the path, where trees are small.
TRIES = 25  # Tables to check, of each size.
MOST_PLACES = 6
FEWEST_ROWS = 10

PRICE_TASK = """[[exercises.tasks]]
id = "price-{small}"
kind = "number"
prompt = "From what price α does T{small} score as well as T{large}?"
key = "price(T{large}, T{small})"
tolerance = {tolerance}

"""


# A table of subtrees can hold only an accuracy, which a numeric target does not have.
HELD_OUT_TABLE = """
[fixtures.held_out]
kind = "scores"
title = "Validation error"
origin = "measured"
source = {source}
columns = {{ name = "Subtree", squared = "Mean squared error", validation = {heading} }}
rows = [
{rows}
]
"""


class TableRow(NamedTuple):
    leaves: int
    error: Fraction
    held_out_error: float


class Draft(NamedTuple):
    rows: list[TableRow]  # Rounded, since learners work from what they see.
    places: int
    prices: list[Fraction]
    price_places: int  # The grid's prices have this many, and answers are right to this many.


def lesson_from_data(
    lesson_id: str, data: Dataset, seed: int = 0, progress: Progress | None = None
) -> str:
    """The text of a lesson that passes `check`."""
    if len(data.y) < FEWEST_ROWS:
        _refuse(data, f"A lesson needs at least {FEWEST_ROWS} rows, and there are {len(data.y)}.")
    pruning = fit(data, Settings(seed, folds=2, holdout=HOLDOUT), progress)
    assert pruning.fit
    if (leaves := pruning.steps[0].leaves) < 3:
        size = f"The tree for {data.target} has only {leaves_text(leaves)} worth keeping"
        _refuse(data, f"{size}, which leaves too little to prune.")
    steps = pruning.steps
    steps = steps[-min(max(sum(step.leaves <= LEAVES for step in steps), ROWS), POOL) :]
    unit = Fraction(1) if data.classes else _unit(steps)
    pool = [
        TableRow(step.leaves, Fraction(repr(step.training_error)) / unit, step.held_out_error or 0)
        for step in steps
    ]
    with TemporaryDirectory() as folder:
        file = Path(folder, f"{lesson_id}.toml")
        for count in range(ROWS, 1, -1):
            for draft in islice(_drafts(pool, count), TRIES):
                text = _lesson_text(lesson_id, pruning.fit, draft, unit)
                file.write_text(text, encoding="utf-8")
                if not check_file(file, variants=0) and not check_file(file):
                    return text
    _refuse(data, f"No subtrees of the tree for {data.target} make a well-posed problem.")


def _refuse(data: Dataset, cause: str) -> NoReturn:
    cure = "Add rows or columns, predict another column, or try another --seed."
    raise InputError(Fault(data.file, None, f"{cause} {cure}"))


def _unit(steps: Sequence[Subtree]) -> Fraction:
    """The power of ten in which squared errors are under 0.8, and so can stand for rates."""
    largest = steps[-1].training_error
    return Fraction(10) ** ceil(log10(largest / 0.8))


def _drafts(pool: list[TableRow], size: int) -> Iterator[Draft]:
    """Tables of this many rows whose prices are easily told apart, the best spread first."""
    picks = [(*pick, pool[-1]) for pick in combinations(pool[:-1], size - 1)]
    # In a step of one leaf, forgetting to divide would pass.
    picks = [pick for pick in picks if all(a.leaves > b.leaves + 1 for a, b in pairwise(pick))]
    for pick in sorted(picks, key=lambda pick: max(b.leaves / a.leaves for a, b in pairwise(pick))):
        # Decimals enough to show two figures of the least error that a step adds.
        least = min(small.error - large.error for large, small in pairwise(pick))
        places = min(max(3, 1 - floor(log10(least))), MOST_PLACES)
        rows = [TableRow(n, rounded(e, places), v) for n, e, v in pick]
        prices = [(b.error - a.error) / (a.leaves - b.leaves) for a, b in pairwise(rows)]
        narrowest = min(high - low for low, high in pairwise([Fraction(0), *prices]))
        if narrowest > 0 and (needed := max(3, ceil(-log10(narrowest / 4)))) <= MOST_PLACES:
            yield Draft(rows, places, prices, needed)


def _grid_prices(lesson_id: str, draft: Draft) -> list[Fraction]:
    """Prices well inside each subtree's range, in no order that gives the answer away."""
    edges = [Fraction(0), *draft.prices, 2 * draft.prices[-1]]
    spans = list(pairwise(edges))
    inside = [
        rounded(low + (high - low) * share, draft.price_places)
        for share in (Fraction(1, 2), Fraction(1, 4))
        for low, high in spans
    ]
    return Draws(lesson_id).shuffled(inside[:ROWS])


def _lesson_text(lesson_id: str, fit: Growth, draft: Draft, unit: Fraction) -> str:
    data, count, places = fit.data, len(draft.rows), draft.price_places
    name, steps = printable(Path(data.file).name), range(1, count)
    rows, scores = [], []
    for index, (leaves, error, held_out) in enumerate(draft.rows):
        row = f'name = "T{index}", leaves = {leaves}, error = {fixed(error, draft.places)}'
        if data.classes:
            row += f", validation = {fixed(1 - Fraction(repr(held_out)), draft.places)}"
        rows.append(f"  {{ {row} }},")
        scores.append(
            f'  {{ name = "T{index} ({leaves_text(leaves)})", leaves = {leaves}, '
            f"squared = {held_out:.6g}, validation = {held_out**0.5:.5g} }},"
        )
    source = toml_string(
        f"{name}, {len(fit.training):,} training and {len(fit.held_out):,} held-out rows, "
        f"seed {fit.settings.seed}."
    )
    heading = toml_string(f"Its root, in units of {printable(data.target[:60])}")
    table = HELD_OUT_TABLE.format(source=source, heading=heading, rows="\n".join(scores))
    sizes = [*(f"with {{T{index}.leaves}} leaves" for index in range(count - 1)), "the root alone"]
    tolerance = fixed(Fraction(1, 2 * 10**places), places + 1)
    template = files(__package__).joinpath("from_data.toml").read_text(encoding="utf-8")
    return Template(template).substitute(
        id=lesson_id,
        title=toml_string(f"Pruning a tree for {printable(data.target[:60])}"),
        setting=toml_string(_setting(fit, unit)),
        source=source,
        held_out_table="" if data.classes else table,
        tables='"subtrees"' if data.classes else '"subtrees", "held_out"',
        finalists="highest(path(subtrees), 'validation')"
        if data.classes
        else "lowest(held_out, 'validation')",
        score=f"{{winner.validation:.{draft.places}f}}"
        if data.classes
        else "a root mean squared error of {finalists[-1].validation}",
        price_places=places,
        held_out=f"{len(fit.held_out):,}",
        rows="\n".join(rows),
        alphas=", ".join(fixed(price, places) for price in _grid_prices(lesson_id, draft)),
        step=fixed(Fraction(1, 10**places), places),
        options="\n".join(
            f'  {{ id = "T{index}", text = "T{index}, {size}" }},'
            for index, size in enumerate(sizes)
        ),
        tasks="".join(PRICE_TASK.format(large=n - 1, small=n, tolerance=tolerance) for n in steps)[
            :-1
        ],
        answers=", ".join(f"price_{step}" for step in steps),
        ids=", ".join(f'"price-{step}"' for step in steps),
    )


def _setting(fit: Growth, unit: Fraction) -> str:
    data = fit.data
    more = f" and {len(data.features) - 8:,} more" if len(data.features) > 8 else ""
    text = (
        f"A tree was grown on {len(fit.training):,} rows to predict {_verbatim(data.target)} from "
        f"{', '.join(map(_verbatim, data.features[:8]))}{more}. "
        f"Another {len(fit.held_out):,} rows were held out to validate it."
    )
    if data.classes:
        return text
    scale = "" if unit == 1 else f" in units of {float(unit):,.10g}"
    return f"{text} It predicts a number, so training error is the mean squared error{scale}."


def _verbatim(name: str) -> str:
    """A column's name, which neither Markdown nor a {placeholder} may act on."""
    text = printable(name[:60]).replace("{", "{{").replace("}", "}}")
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
