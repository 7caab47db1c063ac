"""Fit a model to each sample. A tree is grown once, and its limits are read off it."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import groupby

import numpy as np

from courseware.figures import Progress
from courseware.subject.labs.fits import Fit, Fitted, Grown
from courseware.subject.labs.jobs import cached_job, split_progress
from courseware.subject.labs.plan import NONE, ModelSpec, Plan, UnsuitableData
from courseware.subject.labs.samples import Sample, Samples, sampled
from courseware.trees import Boosted, Forest, Options, Table
from courseware.trees.arrays import Ints
from courseware.trees.boosting import boost_at, read_for_boosting
from courseware.trees.draws import Seed
from courseware.trees.forest import forests
from courseware.trees.growth import grow_batches, root_keys
from courseware.trees.nodes import Nodes, join
from courseware.trees.pricing import prices, totals
from courseware.trees.schema import MAX_CATEGORIES
from courseware.trees.training import REGRESSION, TrainingSet, read_training_set
from courseware.trees.validation import tables


def fit(samples: Samples, spec: ModelSpec, progress: Progress) -> Sequence[Fit]:
    if spec.method != "tree":
        return _ensembles((samples, spec), progress)
    batches = _trees((samples, spec.for_growing), progress)
    return [cut for grown in batches for cut in grown.cut(spec)]


def fit_steps(plan: Plan, spec: ModelSpec, progress: Progress) -> list[Sequence[Fit]]:
    """For each value that the plan steps through, a fit for each repeat."""
    samples = sampled(plan)
    if plan.over == "train":  # Every size is grown in one batch, which is much faster.
        fits = fit(samples, spec, progress)
        return [fits[start : start + plan.repeats] for start in range(0, len(fits), plan.repeats)]
    steps = split_progress(progress, plan.values)
    return [fit(samples, spec.with_setting(plan.over, value), part) for value, part in steps]


def cross_validated(
    samples: Samples, each: Sequence[Sample], spec: ModelSpec, progress: Progress
) -> list[Table]:
    """The cross-validated path of each sample's tree. They share their classes and categories."""
    if spec.folds > (fewest := min(len(sample.train) for sample in each)):
        raise UnsuitableData(f"{fewest} rows cannot fill {spec.folds} folds. Lower folds.")
    return list(tables(*_read(samples, each, spec), spec.folds, "error", progress))


def fit_ensemble(samples: Samples, sample: Sample, spec: ModelSpec, progress: Progress) -> Fitted:
    return _fit_ensembles(samples, [sample], spec, progress)[0]


def _fit_ensembles(
    samples: Samples, each: Sequence[Sample], spec: ModelSpec, progress: Progress
) -> list[Fitted]:
    models: list[Forest | Boosted] = []
    if spec.method == "forest":
        models += forests(*_read(samples, each, spec), spec.trees, progress)
    else:
        for sample, part in split_progress(progress, each):
            models += boosted(samples, sample, spec, [spec.learning_rate], part)
    return [Fitted(samples, sample, model) for sample, model in zip(each, models, strict=True)]


def boosted(
    samples: Samples,
    sample: Sample,
    spec: ModelSpec,
    rates: Sequence[Fraction],
    progress: Progress,
    watched: Ints | None = None,
) -> list[Boosted]:
    """A model for each learning rate, in place of the spec's."""
    X, y = samples.rows(sample.train)
    validation = None if watched is None else samples.rows(watched)
    seen = set(y.tolist())
    if len(seen) < 2 or (validation and not seen.issuperset(validation[1].tolist())):
        raise UnsuitableData("Boosting drew training rows that lack a class. Raise train.")
    loss = "log_loss" if samples.table.classes else REGRESSION
    training = read_for_boosting(X, y, loss, **_options(samples, spec))
    each = [float(rate) for rate in rates]
    return boost_at(training, each, spec.rounds, validation, None, sample.seed, progress)


@cached_job
def _trees(job: tuple[Samples, ModelSpec], progress: Progress) -> list[Grown]:
    samples, spec = job
    if spec.prune in (NONE, "validation"):
        return _grow_together(samples, spec, progress)
    found = []
    for each, part in split_progress(progress, _alike(samples)):
        paths = cross_validated(samples, each, spec, part)
        trees, order = join([table.path.grown for table in paths])
        splitting = [x.path.splitting(x.step(within_one_se=spec.prune == "one-se")) for x in paths]
        found.append(Grown(samples, each, trees.keep(np.concatenate(splitting).take(order))))
    return found


def _read(
    samples: Samples, each: Sequence[Sample], spec: ModelSpec
) -> tuple[TrainingSet, list[tuple[Ints, Seed]]]:
    """The rows that any of these samples train on, and each one's places among them and seed."""
    used = np.bincount(np.concatenate([sample.train for sample in each])) > 0
    X, y = samples.rows(used.nonzero()[0])
    training = read_training_set(X, y, spec.criterion, **_options(samples, spec))
    place = used.cumsum() - 1
    return training, [(place.take(sample.train), sample.seed) for sample in each]


def _alike(samples: Samples) -> list[list[Sample]]:
    """Runs of samples that can be one batch: their classes and categories settle ties alike."""
    return [list(each) for _, each in groupby(samples.each, partial(_kinds_seen, samples))]


def _kinds_seen(samples: Samples, sample: Sample) -> object:
    X, y = samples.table.X, samples.table.y
    columns = [X[:, int(column)] for column in samples.table.options["categorical"]]
    kinds = [np.bincount(x[sample.train].astype(int)).nonzero()[0].tolist() for x in (y, *columns)]
    # Which categories are pooled depends on their counts, so such a sample is like no other.
    return kinds if max(map(len, kinds)) <= MAX_CATEGORIES else object()


def _grow_together(samples: Samples, spec: ModelSpec, progress: Progress) -> list[Grown]:
    table, each = samples.table, samples.each
    training = read_training_set(table.X, table.y, spec.criterion, **_options(samples, spec))
    parts = [one.set_aside(spec.validation) for one in each if spec.prune != NONE]
    row_sets = [rows for rows, _ in parts] or [one.train for one in each]
    keys, found, done = root_keys([one.seed for one in each], 1), [], 0
    for trees in grow_batches(training, row_sets, keys, progress):
        mine, done = slice(done, done + trees.roots), done + trees.roots
        if watched := [rows for _, rows in parts[mine]]:
            trees = _pruned(trees, samples.losses(trees, watched))
        found.append(Grown(samples, each[mine], trees, watched or None))
    return found


def _pruned(trees: Nodes, losses: Ints) -> Nodes:
    """From each tree's pruning path, the subtree of least loss; of several, the smallest."""
    price, chosen = prices(trees, "error"), np.empty(trees.roots)
    for tree in range(trees.roots):
        own = trees.of_trees(tree, tree + 1)
        falling = np.sort(price.take(own))[::-1]
        chosen[tree] = falling[totals(trees, own, losses, price, falling).argmin()]
    return trees.keep(price > chosen.take(trees.root))


@cached_job
def _ensembles(job: tuple[Samples, ModelSpec], progress: Progress) -> list[Fit]:
    samples, spec = job
    parts = split_progress(progress, _alike(samples))
    return [one for each, part in parts for one in _fit_ensembles(samples, each, spec, part)]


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
