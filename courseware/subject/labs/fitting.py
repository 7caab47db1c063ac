"""Fit a model to each sample. A tree is grown once, and its limits are read off it."""

from collections.abc import Sequence

from courseware.figures import Progress
from courseware.subject.labs.fits import Fit, Fitted, Grown
from courseware.subject.labs.jobs import cached_job, split_progress
from courseware.subject.labs.plan import NONE, ModelSpec, Plan, UnsuitableData
from courseware.subject.labs.samples import Sample, Samples, sampled
from courseware.trees import Boosted, Options, Table, boost, cross_validate, grow_forest, grow_many
from courseware.trees.arrays import Ints
from courseware.trees.training import REGRESSION


def fit(samples: Samples, spec: ModelSpec, progress: Progress) -> Sequence[Fit]:
    if spec.method != "tree":
        return _ensembles((samples, spec), progress)
    return [grown.cut(spec) for grown in _trees((samples, spec.for_growing), progress)]


def fit_steps(plan: Plan, spec: ModelSpec, progress: Progress) -> list[Sequence[Fit]]:
    """For each value that the plan steps through, a fit for each repeat."""
    samples = sampled(plan)
    if plan.over == "train":  # Every size is grown in one batch, which is much faster.
        fits = fit(samples, spec, progress)
        return [fits[start : start + plan.repeats] for start in range(0, len(fits), plan.repeats)]
    steps = split_progress(progress, plan.values)
    return [fit(samples, spec.with_setting(plan.over, value), part) for value, part in steps]


def cross_validated(samples: Samples, sample: Sample, spec: ModelSpec, progress: Progress) -> Table:
    """The cross-validated path of one sample's tree."""
    if spec.folds > len(sample.train):
        raise UnsuitableData(
            f"{len(sample.train)} rows cannot fill {spec.folds} folds. Lower folds."
        )
    return cross_validate(
        *samples.rows(sample.train),
        spec.folds,
        sample.seed,
        criterion=spec.criterion,
        progress=progress,
        **_options(samples, spec),
    )


def fit_ensemble(samples: Samples, sample: Sample, spec: ModelSpec, progress: Progress) -> Fitted:
    if spec.method == "boosting":
        return Fitted(samples, sample, boosted(samples, sample, spec, progress))
    forest = grow_forest(
        *samples.rows(sample.train),
        spec.criterion,
        trees=spec.trees,
        seed=sample.seed,
        progress=progress,
        **_options(samples, spec),
    )
    return Fitted(samples, sample, forest)


def boosted(
    samples: Samples,
    sample: Sample,
    spec: ModelSpec,
    progress: Progress,
    watched: Ints | None = None,
) -> Boosted:
    X, y = samples.rows(sample.train)
    validation = None if watched is None else samples.rows(watched)
    seen = set(y.tolist())
    if len(seen) < 2 or (validation and not seen.issuperset(validation[1].tolist())):
        raise UnsuitableData("Boosting drew training rows that lack a class. Raise train.")
    return boost(
        X,
        y,
        "log_loss" if samples.table.classes else REGRESSION,
        rounds=spec.rounds,
        learning_rate=float(spec.learning_rate),
        validation=validation,
        seed=sample.seed,
        progress=progress,
        **_options(samples, spec),
    )


@cached_job
def _trees(job: tuple[Samples, ModelSpec], progress: Progress) -> list[Grown]:
    samples, spec = job
    if spec.prune in (NONE, "validation"):
        return _grow_together(samples, spec, progress)
    found = []
    for sample, part in split_progress(progress, samples.each):
        table = cross_validated(samples, sample, spec, part)
        row = table.one_se if spec.prune == "one-se" else table.best
        found.append(Grown(samples, sample, table.tree(row)))
    return found


def _grow_together(samples: Samples, spec: ModelSpec, progress: Progress) -> list[Grown]:
    parts = [
        (one.train, None) if spec.prune == NONE else one.set_aside(spec.validation)
        for one in samples.each
    ]
    trees = grow_many(
        samples.table.X,
        samples.table.y,
        [rows for rows, _ in parts],
        spec.criterion,
        seed=[sample.seed for sample in samples.each],
        progress=progress,
        **_options(samples, spec),
    )
    found = []
    for sample, tree, (_, watched) in zip(samples.each, trees, parts, strict=True):
        if watched is not None:
            path = tree.path()
            tree = path.tree(path.best_on(*samples.rows(watched)))
        found.append(Grown(samples, sample, tree, watched))
    return found


@cached_job
def _ensembles(job: tuple[Samples, ModelSpec], progress: Progress) -> list[Fit]:
    samples, spec = job
    parts = split_progress(progress, samples.each)
    return [fit_ensemble(samples, sample, spec, part) for sample, part in parts]


def _options(samples: Samples, spec: ModelSpec) -> Options:
    options: Options = {
        **samples.table.options,
        "min_samples_split": spec.size + 1,
        "min_samples_leaf": spec.leaf_size,
        "min_gain": float(spec.gain),
        "chi_square": float(spec.chi_square),
    }
    if spec.depth is not None:  # Boosting has a depth of its own for when none is given.
        options["max_depth"] = spec.depth
    return options
