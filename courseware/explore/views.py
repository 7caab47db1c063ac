"""A pruning path as a table, a staircase, curves and JSON."""

from bisect import bisect_right
from fractions import Fraction
from math import floor, log10
from typing import Any, NamedTuple

import numpy as np

from courseware.arithmetic.display import fixed
from courseware.explore.model import Pruning, Subtree
from courseware.figures import Axis, Marker, Plot, Series, Stair, Staircase, Table

SAMPLES = 64


class Pictures(NamedTuple):
    staircase: Staircase
    curves: Plot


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
    """Those that it has, by their headings."""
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


def pictures(pruning: Pruning) -> Pictures:
    table = path_table(pruning)
    return Pictures(_staircase(pruning, table), _curves(pruning, table))


def _staircase(pruning: Pruning, table: Table) -> Staircase:
    # Read as the decimal that it prints as, a price of 1/200 ties with a cursor at 0.005.
    stairs = [
        Stair(Fraction(repr(step.alpha)), step.leaves, chosen_as(pruning, index))
        for index, step in enumerate(pruning.steps)
    ]
    return Staircase("Leaves by price", stairs, table)


def _curves(pruning: Pruning, table: Table) -> Plot:
    """Each error against the price, with the choices of cross-validation marked."""
    starts = [step.alpha for step in pruning.steps]
    markers = [Marker(name, starts[step]) for name, step in pruning.choices.items()]
    low, high = (starts[1], 2 * starts[-1]) if starts[-1] else (0.5, 1)
    # Sampled, so that a long path is as quick to draw as a short one.
    prices = sorted({0, *np.geomspace(low, high, SAMPLES).tolist(), *(x for _, x in markers)})
    errors = [errors_of(pruning.steps[bisect_right(starts, price) - 1]) for price in prices]
    names = [name for name in errors[0] if name != "± SE"]
    series = [Series(name, prices, [each[name] for each in errors], "step") for name in names]
    title = f"{pruning.measure.capitalize()} by price"
    return Plot(title, Axis("price α", log=high > 12 * low), Axis(""), series, table, markers)


def as_data(pruning: Pruning) -> dict[str, Any]:
    """What `explore --format json` prints."""
    found: dict[str, Any] = {"format": 1, "about": pruning.about, "measure": pruning.measure}
    rows = {"training": pruning.training_rows}
    if fit := pruning.fit:
        data = fit.data
        rows |= {"held_out": len(fit.held_out), "left_out": data.left_out}
        found |= {"target": data.target, "task": data.task, "classes": data.classes}
        found |= {"features": data.features, "settings": fit.settings._asdict()}
        found |= {"best": fit.best, "one_se": fit.one_se}
    path = [step._asdict() for step in pruning.steps]
    return found | {"rows": rows, "notes": pruning.notes, "path": path}
