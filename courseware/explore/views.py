"""What the playground finds, as tables, pictures and JSON."""

from bisect import bisect_right
from fractions import Fraction
from math import floor, log10
from typing import NamedTuple

import numpy as np

from courseware.arithmetic.display import fixed
from courseware.explore.model import TREES, Ensembles, Pruning, Subtree
from courseware.figures import (
    CV_COLOUR,
    HELD_OUT_COLOUR,
    TRAINING_COLOUR,
    Axis,
    Bar,
    Bars,
    Drawing,
    Marker,
    Plot,
    ScoreLine,
    ScoreLines,
    Series,
    Stair,
    Staircase,
    Table,
)
from courseware.figures.layout import leaves_text
from courseware.subject.labs.experiments.comparison import SCORES
from courseware.trees.arrays import Floats

SAMPLES = 64
NEAR = 6  # The rows of a cp table that are shown on each side of the one in hand.
COLOURS = {"training": TRAINING_COLOUR, "CV": CV_COLOUR, "held-out": HELD_OUT_COLOUR}


class Pictures(NamedTuple):
    staircase: Staircase
    curves: Plot


class Comparison(NamedTuple):
    scores: Table
    bars: Bars
    rounds: Plot
    verdicts: list[str]


def error_text(pruning: Pruning, error: float) -> str:
    """To the decimals that suit the root's error, so that a column lines up."""
    root = pruning.steps[-1].training_error
    if pruning.measure == "error rate":
        return fixed(Fraction(repr(error)), 3 if pruning.training_rows < 2000 else 4)
    if not 1e-4 <= root < 1e9:
        return f"{error:.3e}"
    return f"{error:.{max(3 - floor(log10(root)), 0)}f}"


def price_text(price: float) -> str:
    return f"{price:.0f}" if 1000 <= price < 1e9 else f"{price:.4g}"


def chosen_as(pruning: Pruning, step: int) -> str:
    return ", ".join(name for name, chosen in pruning.choices.items() if chosen == step)


def errors_of(step: Subtree) -> dict[str, float]:
    """The errors that were measured for this subtree, by their headings."""
    named = zip(("training", "CV", "± SE", "held-out"), step[3:], strict=True)
    return {name: error for name, error in named if error is not None}


def path_table(pruning: Pruning) -> Table:
    rows = []
    for index, step in enumerate(pruning.steps):
        cells = {"α": price_text(step.alpha), "cp": price_text(step.cp), "leaves": str(step.leaves)}
        cells |= {name: error_text(pruning, error) for name, error in errors_of(step).items()}
        if pruning.choices:
            cells["choice"] = chosen_as(pruning, index)
        rows.append(list(cells.values()))
    return Table("The pruning path", list(cells), rows)


def tree_at(pruning: Pruning, step: int) -> Drawing | Table:
    """The subtree at `step`. Where there is no tree, it is the path with that step marked."""
    size, choice = leaves_text(pruning.steps[step].leaves), chosen_as(pruning, step)
    if pruning.sketch:
        title = " · ".join(filter(None, ["The tree", size, choice]))
        return pruning.sketch().drawing(pruning.splitting(step), title)
    rows = [
        ["▶" if at == step else "", price_text(each.cp), str(each.leaves), chosen_as(pruning, at)]
        for at, each in enumerate(pruning.steps)
    ]
    near = rows[max(min(step - NEAR, len(rows) - 2 * NEAR - 1), 0) :][: 2 * NEAR + 1]
    note = "A cp table holds no tree. To see it, explore what print(fit) writes."
    return Table(f"The path · {size}", ["", "cp", "leaves", ""], near, note)


def pictures(pruning: Pruning) -> Pictures:
    table = path_table(pruning)
    return Pictures(_staircase(pruning, table), _curves(pruning, table))


def score_lines(pruning: Pruning, staircase: Staircase) -> ScoreLines | None:
    """None where the lines would cross at other prices, as they do if α prices impurity."""
    if not pruning.priced_by_error:
        return None
    lines = [
        ScoreLine(f"{leaves_text(step.leaves)}:", Fraction(step.training_error), step.leaves)
        for step in pruning.steps
    ]
    return ScoreLines("Score by price", staircase.stairs, lines, staircase.table)


def _starts(pruning: Pruning) -> list[float]:
    """The price from which each step is on show."""
    return [0.0, *(step.alpha for step in pruning.steps[1:])]


def _staircase(pruning: Pruning, table: Table) -> Staircase:
    # Read as the decimal that it prints as, a price of 1/200 ties with a cursor at 0.005.
    stairs = [
        Stair(Fraction(repr(alpha)), pruning.steps[index].leaves, chosen_as(pruning, index))
        for index, alpha in enumerate(_starts(pruning))
    ]
    return Staircase("Leaves by price", stairs, table)


def _curves(pruning: Pruning, table: Table) -> Plot:
    """Each error against the price, with the choices of cross-validation marked."""
    starts = _starts(pruning)
    markers = [Marker(name, starts[step]) for name, step in pruning.choices.items()]
    low, high = (min(filter(None, starts)), 2 * starts[-1]) if starts[-1] else (0.5, 1)
    # Sampled, so that a long path is as quick to draw as a short one.
    prices = sorted({0, *np.geomspace(low, high, SAMPLES).tolist(), *(x for _, x in markers)})
    errors = [errors_of(pruning.steps[bisect_right(starts, price) - 1]) for price in prices]
    names = [name for name in errors[0] if name != "± SE"]
    series = [
        Series(name, prices, [each[name] for each in errors], "step", colour=COLOURS[name])
        for name in names
    ]
    title = f"{pruning.measure.capitalize()} by price"
    return Plot(title, Axis("price α", log=high > 12 * low), Axis(""), series, table, markers)


def compare(pruning: Pruning, step: int, ensembles: Ensembles) -> Comparison:
    """The subtree at `step` beside the tree as grown, and the ensembles."""
    fit = pruning.fit
    assert fit
    pruned, grown = fit.path.tree(step), fit.path.grown
    yours = fit.score(pruned)
    scores = {
        f"Full tree, {leaves_text(grown.leaves)}": fit.score(grown),
        f"Your tree, {leaves_text(pruned.leaves)}": yours,
        f"Forest, {TREES} trees": ensembles.forest,
        f"Boosting, {TREES} rounds": ensembles.boosting,
    }
    known = [key for key, value in yours.summary.items() if value is not None]
    errors = {name: float(score.losses.mean()) for name, score in scores.items()}
    rows = [
        [
            name,
            error_text(pruning, errors[name]),
            error_text(pruning, _standard_error(losses)),
            *(f"{summary[key]:.3f}" for key in known),
        ]
        for name, (losses, summary) in scores.items()
    ]
    title = f"On the same {len(fit.held_out):,} held-out rows"
    table = Table(title, ["Model", "Error", "± SE", *(SCORES[key].heading for key in known)], rows)
    bars = [Bar(name.split(",")[0], [errors[name]], text) for name, text, *_ in rows]

    _, tree, forest, _ = errors.values()
    every = range(1, len(ensembles.staged))
    lines = [
        Series("your tree", [1, TREES], [tree, tree]),
        Series("forest", [1, TREES], [forest, forest]),
        Series("boosting", every, ensembles.staged[1:]),
    ]
    staged = [[str(done), error_text(pruning, ensembles.staged[done])] for done in every]
    by_round = Table("Boosting, round by round", ["Round", "Held-out error"], staged)
    return Comparison(
        table,
        Bars(f"Held-out {pruning.measure}", [], {"lower is better": bars}, table),
        Plot(by_round.title, Axis("rounds"), Axis("held-out error"), lines, by_round),
        [
            _verdict(pruning, name, rival.losses - yours.losses)
            for name, rival in (("The forest", ensembles.forest), ("Boosting", ensembles.boosting))
        ],
    )


def _standard_error(values: Floats) -> float:
    return float(values.std() / np.sqrt(len(values)))


def _verdict(pruning: Pruning, name: str, differences: Floats) -> str:
    """Models scored on the same rows are compared row by row."""
    gap, spread = float(differences.mean()), _standard_error(differences)
    if not gap:
        return f"{name} ties with your tree."
    size = f"{error_text(pruning, abs(gap))} ± {error_text(pruning, spread)}"
    clear = abs(gap) > 2 * spread > 0
    weight = "more than two standard errors" if clear else "which could be noise"
    return f"{name} {'beats' if gap < 0 else 'trails'} your tree by {size}, {weight}."


def as_json(pruning: Pruning) -> dict[str, object]:
    """What `explore --format json` prints."""
    found: dict[str, object] = {"format": 1, "about": pruning.about, "measure": pruning.measure}
    rows: dict[str, int | None] = {"training": pruning.training_rows or None}
    if fit := pruning.fit:
        data = fit.data
        rows |= {"held_out": len(fit.held_out), "left_out": data.left_out}
        found |= {"target": data.target, "task": data.task, "classes": data.classes}
        found |= {"features": data.features, "settings": fit.settings._asdict()}
    found |= zip(("best", "one_se"), pruning.chosen, strict=False)
    path = [step._asdict() for step in pruning.steps]
    return found | {"rows": rows, "notes": pruning.notes, "path": path}
