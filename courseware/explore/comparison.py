"""A tree, a forest and boosting, fitted on the same rows and scored on the same other rows."""

from typing import NamedTuple

import numpy as np

from courseware.explore.model import Fit, Pruning
from courseware.explore.views import error_text
from courseware.figures import Axis, Bar, Bars, Plot, Progress, Series, Table
from courseware.figures.layout import leaves_text
from courseware.trees import Boosted, Forest, Tree, auc, boost, grow_forest, log_loss
from courseware.trees.arrays import Floats
from courseware.trees.problem import REGRESSION

TREES = 100
FOREST_SHARE = 0.7  # Of the work, roughly.


class Ensembles(NamedTuple):
    """What does not change with the tree, and so is fitted once."""

    forest: "Score"
    boosting: "Score"
    staged: list[float]  # Boosting's held-out error after each round.


class Score(NamedTuple):
    losses: Floats  # One for each held-out row.
    more: dict[str, float]


class Comparison(NamedTuple):
    scores: Table
    bars: Bars
    rounds: Plot
    verdicts: list[str]


def obstacle(fit: Fit) -> str:
    """Why nothing can be compared, if that is so."""
    if not len(fit.held_out):
        return "No rows are held out to compare on. Start again with --holdout 0.3."
    if len(np.unique(fit.data.y[fit.training])) == 1:
        return f"{fit.data.target} is the same in every training row. Try another seed."
    return ""


def fit_ensembles(fit: Fit, progress: Progress) -> Ensembles:
    data, settings = fit.data, fit.settings
    X, y = data.X[fit.training], data.y[fit.training]
    forest = grow_forest(
        X,
        y,
        settings.criterion or data.criterion,
        trees=TREES,
        seed=settings.seed,
        progress=lambda share: progress(share * FOREST_SHARE),
        # Breiman's leaves of five rows in regression, which also take a fifth of the memory.
        **data.options | {"min_samples_leaf": 1 if data.classes else 5},
    )
    boosted = boost(
        X,
        y,
        "log_loss" if data.classes else REGRESSION,
        rounds=TREES,
        seed=settings.seed,
        progress=lambda share: progress(FOREST_SHARE + share * (1 - FOREST_SHARE)),
        **data.options,
    )
    staged = boosted.staged_errors(data.X[fit.held_out], data.y[fit.held_out])
    return Ensembles(_score(fit, forest), _score(fit, boosted), staged.tolist())


def _score(fit: Fit, model: Tree | Forest | Boosted) -> Score:
    X, y = fit.data.X[fit.held_out], fit.data.y[fit.held_out]
    varied = (y != y[0]).any()
    if model.classes is None:
        losses = (model.predict(X) - y) ** 2
        return Score(losses, {"R²": 1 - losses.mean() / y.var()} if varied else {})
    chances = model.predict_proba(X)
    ranked = varied and np.isin(y, model.classes).any()
    more = {"AUC": auc(y, chances, model.classes)} if ranked else {}
    more["Log-loss"] = log_loss(y, chances, model.classes)
    return Score((model.predict(X) != y).astype(float), more)


def compare(pruning: Pruning, step: int, ensembles: Ensembles) -> Comparison:
    """The subtree at `step` beside the tree as grown, and the ensembles."""
    fit = pruning.fit
    assert fit
    pruned, grown = fit.path.tree(step), fit.path.grown
    yours = _score(fit, pruned)
    scores = {
        f"Full tree, {leaves_text(grown.leaves)}": _score(fit, grown),
        f"Your tree, {leaves_text(pruned.leaves)}": yours,
        f"Forest, {TREES} trees": ensembles.forest,
        f"Boosting, {TREES} rounds": ensembles.boosting,
    }
    errors = {name: float(score.losses.mean()) for name, score in scores.items()}
    rows = [
        [
            name,
            error_text(pruning, errors[name]),
            error_text(pruning, _standard_error(losses)),
            *(f"{value:.3f}" for value in more.values()),
        ]
        for name, (losses, more) in scores.items()
    ]
    title = f"On the same {len(fit.held_out):,} held-out rows"
    table = Table(title, ["Model", "Error", "± SE", *ensembles.forest.more], rows)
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
