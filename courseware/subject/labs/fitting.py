"""Fit a model to each sample. A tree is grown once, and its limits are read off it."""

from collections.abc import Sequence

from courseware.figures import Progress
from courseware.subject.labs.fits import Ensemble, Fit, Grown
from courseware.subject.labs.memory import remembered, shared
from courseware.subject.labs.plan import NONE, Learner, Plan, Unfit
from courseware.subject.labs.samples import Sample, Samples, sampled
from courseware.trees import (
    Boosted,
    Options,
    Table,
    boost,
    cross_validate,
    grow_forest,
    grow_many,
)
from courseware.trees.arrays import Ints


def fit(samples: Samples, learner: Learner, progress: Progress) -> Sequence[Fit]:
    if learner.method != "tree":
        return _ensembles((samples, learner), progress)
    return [grown.cut(learner) for grown in _trees((samples, learner.growth), progress)]


def fit_steps(plan: Plan, learner: Learner, progress: Progress) -> list[Sequence[Fit]]:
    """For each value that the plan steps through, a fit for each repeat."""
    samples = sampled(plan)
    if plan.over == "train":  # Every size is grown in one batch, which is much faster.
        fits = fit(samples, learner, progress)
        return [fits[start : start + plan.repeats] for start in range(0, len(fits), plan.repeats)]
    steps = shared(progress, plan.values)
    return [fit(samples, learner.setting(plan.over, value), part) for value, part in steps]


def validated(samples: Samples, sample: Sample, learner: Learner, progress: Progress) -> Table:
    """The cross-validated path of one sample's tree."""
    if learner.folds > len(sample.train):
        raise Unfit(f"{len(sample.train)} rows cannot fill {learner.folds} folds. Lower folds.")
    return cross_validate(
        *samples.rows(sample.train),
        learner.folds,
        sample.seed,
        criterion=learner.criterion,
        progress=progress,
        **_options(samples, learner),
    )


def boosted(
    samples: Samples,
    sample: Sample,
    learner: Learner,
    progress: Progress,
    watched: Ints | None = None,
) -> Boosted:
    X, y = samples.rows(sample.train)
    validation = None if watched is None else samples.rows(watched)
    seen = set(y.tolist())
    if len(seen) < 2 or (validation and not seen.issuperset(validation[1].tolist())):
        raise Unfit("Boosting drew training rows that lack a class. Raise train.")
    return boost(
        X,
        y,
        rounds=learner.rounds,
        learning_rate=float(learner.learning_rate),
        validation=validation,
        seed=sample.seed,
        progress=progress,
        **_options(samples, learner),
    )


@remembered
def _trees(job: tuple[Samples, Learner], progress: Progress) -> list[Grown]:
    samples, learner = job
    if learner.prune in (NONE, "validation"):
        return _together(samples, learner, progress)
    found = []
    for sample, part in shared(progress, samples.each):
        table = validated(samples, sample, learner, part)
        row = table.one_se if learner.prune == "one-se" else table.best
        found.append(Grown(samples, sample, table.tree(row)))
    return found


def _together(samples: Samples, learner: Learner, progress: Progress) -> list[Grown]:
    parts = [
        (one.train, None) if learner.prune == NONE else one.set_aside(learner.validation)
        for one in samples.each
    ]
    trees = grow_many(
        samples.table.X,
        samples.table.y,
        [rows for rows, _ in parts],
        learner.criterion,
        seed=[sample.seed for sample in samples.each],
        progress=progress,
        **_options(samples, learner),
    )
    found = []
    for sample, tree, (_, watched) in zip(samples.each, trees, parts, strict=True):
        if watched is not None:
            path = tree.path()
            tree = path.tree(path.best_on(*samples.rows(watched)))
        found.append(Grown(samples, sample, tree, watched))
    return found


@remembered
def _ensembles(job: tuple[Samples, Learner], progress: Progress) -> list[Ensemble]:
    samples, learner = job
    found = []
    for sample, part in shared(progress, samples.each):
        if learner.method == "boosting":
            found.append(Ensemble(samples, sample, boosted(samples, sample, learner, part)))
            continue
        forest = grow_forest(
            *samples.rows(sample.train),
            learner.criterion,
            trees=learner.trees,
            seed=sample.seed,
            progress=part,
            **_options(samples, learner),
        )
        found.append(Ensemble(samples, sample, forest))
    return found


def _options(samples: Samples, learner: Learner) -> Options:
    options: Options = {
        **samples.table.options,
        "min_samples_split": learner.size + 1,
        "min_samples_leaf": learner.leaf_size,
        "min_gain": float(learner.gain),
        "chi_square": float(learner.chi_square),
    }
    if learner.depth is not None:  # Boosting has a depth of its own for when none is given.
        options["max_depth"] = learner.depth
    return options
