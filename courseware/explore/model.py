"""A tree's pruning path with its errors, whether it was grown here or printed by another tool."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from courseware.explore.stopping import stopped_at
from courseware.figures import Progress
from courseware.figures.layout import leaves_text
from courseware.files import Fault, InputError
from courseware.pruning import least_error, one_se
from courseware.subject.labs.data import Dataset
from courseware.subject.labs.drawing import Sketch, sketch
from courseware.subject.labs.experiments.comparison import Score, score
from courseware.subject.labs.fits import Fitted
from courseware.subject.labs.fitting import fit_ensemble
from courseware.subject.labs.jobs import split_progress
from courseware.subject.labs.plan import ModelSpec
from courseware.subject.labs.samples import Sample, Samples
from courseware.trees import Boosted, Path, Tree, cross_validate, draws
from courseware.trees.arrays import Ints, Mask
from courseware.trees.pricing import risks
from courseware.trees.training import REGRESSION
from courseware.trees.validation import Row, Table

HOLDOUT = 0.3
TREES = 100  # In the forest, and rounds of boosting.
SIZES = (2, 3, 5, 10, 20, 30, 50, 100, 200, 500, 1000, 2000, 5000, 10000)
FEW_ROWS = 20  # Of fewer than this, none is held out unless that is asked for.


class Settings(NamedTuple):
    seed: int = 0
    folds: int = 10
    depth: int | None = None
    min_size: int = 2  # A node of fewer rows is not split.
    criterion: str | None = None
    by: str = "error"
    holdout: float | None = None  # A share of the rows.
    min_leaf: int = 1
    cp: float = 0  # Growth stops where rpart's would.


class Subtree(NamedTuple):
    alpha: float
    cp: float
    leaves: int
    training_error: float
    cv_error: float | None = None
    cv_standard_error: float | None = None
    held_out_error: float | None = None


class Pruning(NamedTuple):
    about: str  # A sentence on the tree, and the rows that it was grown on.
    notes: Sequence[str]
    measure: str  # What the errors are.
    training_rows: int  # 0 where a printout does not say.
    steps: Sequence[Subtree]  # Largest first. No lower price keeps a larger tree than the first.
    sketch: Callable[[], Sketch] | None = None  # A cp table has none.
    splitting: Callable[[int], Sequence[bool] | Mask] = lambda _: ()  # The nodes that still split.
    fit: "Growth | None" = None
    priced_by_error: bool = True  # Whether the lines of training error cross at the steps' prices.
    chosen: tuple[int, ...] = ()  # See `choose`.

    @property
    def choices(self) -> dict[str, int]:
        """The steps that cross-validation picks."""
        return dict(zip(("least error", "1-SE"), self.chosen, strict=False))


def choose(steps: Sequence[Subtree]) -> tuple[int, int]:
    """The step of least cross-validated error, and the 1-SE step."""
    errors, leaves = [step.cv_error or 0.0 for step in steps], [step.leaves for step in steps]
    spreads = [step.cv_standard_error or 0.0 for step in steps]
    return least_error(errors, leaves), one_se(errors, spreads, leaves)


class Growth(NamedTuple):
    """What only a tree grown here has."""

    data: Dataset
    settings: Settings  # As they were used, with nothing left to a default.
    training: Ints
    held_out: Ints
    path: Path
    best: int  # The step of least cross-validated error.

    @property
    def samples(self) -> Samples:
        return Samples(self.data, [Sample(self.training, self.held_out, self.settings.seed)])

    def score(self, tree: Tree) -> Score:
        return score(Fitted(self.samples, self.samples.each[0], tree))


class Ensembles(NamedTuple):
    """The tree's rivals. They do not change as it is pruned, and so are fitted once."""

    forest: Score
    boosting: Score
    staged: list[float]  # Boosting's held-out error after each round.


def fit(data: Dataset, settings: Settings, progress: Progress | None = None) -> Pruning:
    """Grow and cross-validate on the training rows, and score each subtree on the rest."""
    training, held_out = _split(data, settings)
    folds, criterion = min(settings.folds, len(training)), _criterion(data, settings.criterion)
    table = cross_validate(
        data.X[training],
        data.y[training],
        folds,
        settings.seed,
        criterion=criterion,
        by=settings.by,
        progress=progress,
        **data.options
        | {"max_depth": settings.depth, "min_samples_split": settings.min_size}
        | {"min_samples_leaf": settings.min_leaf},
    )
    path, found, notes = table.path, table.rows, [*data.notes]
    if settings.cp:
        path, found = _from_cp(table, settings.cp)
        if (best := table.rows[_step_at_cp(table, settings.cp)].leaves) > found[0].leaves:
            notes.append(
                f"rpart's shortcut stops at {leaves_text(found[0].leaves)}, though the best tree "
                f"at this cp has {best:,}. Leave out --cp to find it."
            )
    scores = [None] * len(path)
    if len(held_out):
        scores = path.errors(data.X[held_out], data.y[held_out]).tolist()
    steps = [Subtree(*row[1:], score) for row, score in zip(found, scores, strict=True)]
    chosen = choose(steps)
    rows = f"all {len(training):,} rows"
    if len(held_out):
        rows = f"{len(training):,} rows, with {len(held_out):,} more held out"
    about = (
        f"{data.task.capitalize()} of {data.target}. Grown and {folds}-fold cross-validated on "
        f"{rows} (seed {settings.seed})."
    )
    if settings.by == "impurity":
        notes.append("α and cp price impurity, as scikit-learn's ccp_alpha does, and not errors.")
    used = settings._replace(folds=folds, criterion=criterion, holdout=len(held_out) / len(data.y))
    return Pruning(
        about,
        notes,
        "error rate" if data.classes else "mean squared error",
        len(training),
        steps,
        cache(lambda: sketch(path.grown, data)),
        path.splitting,
        Growth(data, used, training, held_out, path, chosen[0]),
        settings.by == "error",
        chosen,
    )


def _from_cp(table: Table, cp: float) -> tuple[Path, tuple[Row, ...]]:
    """The path of the tree that rpart keeps at `cp`. As in its table, that is the first price."""
    path = stopped_at(table.path.grown, cp, table.path.by).path(table.path.by)
    cps = [cp, *path.cps[1:].tolist(), inf]
    root = float(risks(path.grown, path.by)[0] / path.grown.rows[0])
    rows = []
    for step, (low, high) in enumerate(pairwise(cps)):
        # A tree's cross-validated error is that of the prices at which it is kept.
        tried = table.rows[_step_at_cp(table, sqrt(low * high))]
        alpha = float(path.alphas[step]) if step else cp * root
        own = int(path.leaves[step]), float(path.training_errors[step])
        rows.append(Row(step, alpha, low, *own, tried.error, tried.standard_error))
    return path, tuple(rows)


def _step_at_cp(table: Table, cp: float) -> int:
    # Rounding must not part a price from the cp that it ties with.
    return int(table.path.cps.searchsorted(cp * (1 + 1e-12), side="right")) - 1


def why_not_comparable(growth: Growth) -> str:
    """Why no other model can be set beside the tree; empty if one can."""
    if not len(growth.held_out):
        return "No rows are held out to compare on. Start again with --holdout 0.3."
    if not np.ptp(growth.data.y[growth.training]):
        return f"{growth.data.target} is the same in every training row. Try another seed."
    return ""


def fit_ensembles(growth: Growth, progress: Progress) -> Ensembles:
    """The labs' forest and boosting, on the tree's own rows."""
    samples, criterion = growth.samples, growth.settings.criterion or growth.data.criterion
    # Breiman's leaves of five rows in regression, which also take a fifth of the memory.
    specs = (
        ModelSpec("forest", criterion, leaf_size=1 if growth.data.classes else 5, trees=TREES),
        ModelSpec("boosting", rounds=TREES),
    )
    forest, boosting = (
        fit_ensemble(samples, samples.each[0], spec, part)
        for spec, part in split_progress(progress, specs)
    )
    assert isinstance(boosting.model, Boosted)
    staged = boosting.model.staged_errors(*samples.rows(growth.held_out))
    return Ensembles(score(forest), score(boosting), staged.tolist())


def next_depth(last: Growth, settings: Settings, way: int) -> Settings:
    """The next depth limit up or down. Past the depth that the tree reaches, there is none."""
    reached, limit = int(last.path.grown.depth.max()), settings.depth
    free = last.settings.depth is None or reached < last.settings.depth
    if limit is None or (free and limit >= reached):
        return settings._replace(depth=None if way > 0 else max(reached - 1, 0))
    depth = max(limit + way, 0)
    return settings._replace(depth=None if free and depth >= reached else depth)


def next_min_size(settings: Settings, way: int) -> Settings:
    """The next node size up or down."""
    beyond = [size for size in SIZES[::way] if (size - settings.min_size) * way > 0]
    return settings._replace(min_size=beyond[0]) if beyond else settings


def _split(data: Dataset, settings: Settings) -> tuple[Ints, Ints]:
    rows, share = len(data.y), settings.holdout
    if share is None:
        share = HOLDOUT if rows >= FEW_ROWS else 0
    held_out = max(round(share * rows), share > 0)
    if rows - held_out < 2:
        message = f"Holding out {held_out:,} of {rows:,} rows leaves too few. Lower --holdout."
        raise InputError(Fault(data.file, None, message))
    return draws.split((settings.seed, "holdout"), rows, held_out)


def _criterion(data: Dataset, asked: str | None) -> str:
    if asked and (asked == REGRESSION) == bool(data.classes):
        message = (
            f"Predicting {data.target} is taken as {data.task}, which cannot split by {asked}. "
            "Leave out --criterion, or change --task."
        )
        raise InputError(Fault(data.file, None, message))
    return asked or data.criterion
