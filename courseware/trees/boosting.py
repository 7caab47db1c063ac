"""Gradient boosting (Friedman, 2001) of log-loss or squared error, with early stopping."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import fsum
from typing import NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike

from courseware.trees.arrays import Array, Floats, Ints, Progress
from courseware.trees.draws import Seed
from courseware.trees.growth import BATCH_ROWS, grow_nodes, root_keys
from courseware.trees.metrics import mean_squared_error
from courseware.trees.nodes import Nodes, join
from courseware.trees.schema import Schema
from courseware.trees.training import (
    REGRESSION,
    Options,
    TrainingSet,
    read_training_set,
    require_whole,
)

# Scores have a row for each tree of a round: one in regression and for two classes (the log-odds
# of the second), and otherwise one a class. Their next axis is by learning rate while fitting, and
# by round while predicting. The last is by row of X.
_SIGNS = np.array([-1.0, 1.0])[:, None, None]


class Round(NamedTuple):
    nodes: Nodes
    step: Floats  # what each leaf adds to the score, at a learning rate of 1


@dataclass(frozen=True, eq=False, repr=False)
class Boosted:
    """The curves begin before the first round, so entry `r` is after `r` rounds."""

    schema: Schema
    start: Floats
    stages: list[Round]
    place: int  # among the models that share these stages
    learning_rate: float
    training_deviance: Floats
    validation_deviance: Floats | None
    rounds: int  # how many of them `predict` uses

    @property
    def classes(self) -> Array | None:
        return self.schema.classes

    @property
    def best_round(self) -> int:
        """The first round of least validation deviance."""
        if self.validation_deviance is None:
            raise ValueError("there is no best round without validation rows")
        return int(self.validation_deviance.argmin())

    def stopped_at(self, rounds: int) -> "Boosted":
        """The model that predicts from this many rounds."""
        if rounds not in range(len(self.stages) + 1):
            raise ValueError(f"rounds must be from 0 to {len(self.stages)}, not {rounds}")
        return replace(self, rounds=rounds)

    def predict(self, X: ArrayLike) -> Array:
        scores = self._scores(X)
        return scores.ravel() if self.classes is None else self.schema.likeliest(_chances(scores))

    def predict_proba(self, X: ArrayLike) -> Floats:
        self.schema.require_classes()
        return _chances(self._scores(X))

    def staged_errors(self, X: ArrayLike, y: ArrayLike) -> Floats:
        """The error rate, or mean squared error, on these rows after every round."""
        matrix = self.schema.matrix(X)
        if not (rows := len(matrix)):
            raise ValueError("a score needs at least one row")
        target, errors = self.schema.target(y, rows), []
        for scores in self._staged(matrix, len(self.stages)):
            if self.classes is None:
                errors += [mean_squared_error(target, each) for each in scores[0]]
            else:
                guesses = self.classes.searchsorted(self.schema.likeliest(_chances(scores)))
                errors += (guesses.reshape(-1, rows) != target).mean(axis=1).tolist()
        return np.array(errors)

    def _scores(self, X: ArrayLike) -> Floats:
        return deque(self._staged(self.schema.matrix(X), self.rounds), maxlen=1)[0][:, -1:]

    def _staged(self, matrix: Array, rounds: int) -> Iterator[Floats]:
        """The scores after each round from 0, for as many rounds at a time as make a batch."""
        scores = self.start.repeat(len(matrix), axis=2)
        yield scores
        nodes, step = self._all_rounds
        trees = np.arange(nodes.roots).reshape(len(self.stages), len(scores), -1)
        own, count = trees[:rounds, :, self.place].T, max(1, BATCH_ROWS // max(1, scores.size))
        for first in range(0, rounds, count):
            leaves = nodes.leaves_of(matrix, own[:, first : first + count])
            before, scores = scores[:, -1], self.learning_rate * step.take(leaves)
            for after in scores.swapaxes(0, 1):
                before = np.add(before, after, out=after)
            yield scores

    @cached_property
    def _all_rounds(self) -> Round:
        nodes, order = join([stage.nodes for stage in self.stages])
        return Round(nodes, np.concatenate([stage.step for stage in self.stages]).take(order))


def boost(
    X: ArrayLike,
    y: ArrayLike,
    loss: str = "log_loss",
    *,
    rounds: int = 100,
    learning_rate: float = 0.1,
    validation: tuple[ArrayLike, ArrayLike] | None = None,
    patience: int | None = None,
    seed: Seed = 0,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Boosted:
    """Fit small trees, of depth 3 unless told, each to what those before it left unexplained.

    With `patience`, stop after that many rounds without a new least validation deviance, and
    predict from the best round.
    """
    _check(loss, rounds, learning_rate, validation is not None, patience)
    training = read_for_boosting(X, y, loss, **options)
    (model,) = boost_at(training, [learning_rate], rounds, validation, patience, seed, progress)
    return model


def read_for_boosting(
    X: ArrayLike, y: ArrayLike, loss: str, **options: Unpack[Options]
) -> TrainingSet:
    options.setdefault("max_depth", 3)
    training = read_training_set(X, y, REGRESSION if loss == REGRESSION else "gini", **options)
    return replace(training, rules=replace(training.rules, criterion=REGRESSION))


def boost_at(
    training: TrainingSet,
    rates: Sequence[float],
    rounds: int,
    validation: tuple[ArrayLike, ArrayLike] | None,
    patience: int | None,
    seed: Seed,
    progress: Progress | None,
) -> list[Boosted]:
    """A model for each learning rate, with their trees grown together. Patience is the first's."""
    schema, rows = training.schema, len(training.matrix)
    # Validation rows ride along behind the training rows.
    matrix, target = _with_validation(training, validation)
    wanted, start = _aims(schema, training.target)
    scores, rate = np.tile(start, (1, len(rates), len(matrix))), np.array(rates, float)[:, None]
    tree, row = np.divmod(np.arange(len(rates) * wanted.size), rows)
    every_tree, every_row = np.divmod(np.arange(scores.size), len(matrix))

    stages: list[Round] = []
    trained, validated, best = [], [], 0
    for done in range(rounds + 1):
        fitted, deviance = _assess(schema, scores, target)
        trained.append(deviance[:, :rows].sum(axis=1) / rows)
        if validation is not None:
            validated.append(deviance[:, rows:].sum(axis=1) / (len(matrix) - rows))
            best = done if validated[done][0] < validated[best][0] else best
        if progress is not None:
            progress(done / rounds)
        if done == rounds or done - best == patience:
            break
        fitted = fitted[..., :rows]
        keys = root_keys([(seed, done)], len(scores)).repeat(len(rates))
        nodes = grow_nodes(training, row, tree, (wanted - fitted).ravel(), keys, None)
        leaves = nodes.descend(matrix, every_row, every_tree).reshape(scores.shape)
        step = nodes.value if schema.classes is None else _newton(nodes, leaves[..., :rows], fitted)
        stages.append(Round(nodes, step))
        scores += rate * step.take(leaves)
    if progress is not None:
        progress(1)
    used = len(stages) if patience is None else best
    watched = np.transpose(validated) if validated else [None] * len(rates)
    curves = zip(rates, np.transpose(trained), watched, strict=True)
    return [Boosted(schema, start, stages, place, *own, used) for place, own in enumerate(curves)]


def _check(loss: str, rounds: int, rate: float, validated: bool, patience: int | None) -> None:
    if loss not in ("log_loss", REGRESSION):
        raise ValueError(f"loss is log_loss or {REGRESSION}, not {loss!r}")
    require_whole("rounds", rounds, 1)
    if not 0 < rate <= 1:
        raise ValueError(f"learning_rate must be above 0 and at most 1, not {rate}")
    if patience is not None:
        require_whole("patience", patience, 1)
        if not validated:
            raise ValueError("patience needs rows to watch: pass validation=(X, y)")


def _with_validation(
    training: TrainingSet, validation: tuple[ArrayLike, ArrayLike] | None
) -> tuple[Array, Array]:
    if validation is None:
        return training.matrix, training.target
    matrix = training.schema.matrix(validation[0])
    target = training.schema.target(validation[1], len(matrix))
    if not len(matrix) or (training.schema.classes is not None and target.min() < 0):
        raise ValueError("validation needs at least one row, and only classes seen in training")
    return np.concatenate([training.matrix, matrix]), np.concatenate([training.target, target])


def _aims(schema: Schema, target: Array) -> tuple[Floats, Floats]:
    """What each row of scores should come to predict, and the constant that it starts from."""
    if schema.classes is None:
        return target[None, None], np.full((1, 1, 1), fsum(target) / len(target))
    if len(schema.classes) < 2:
        raise ValueError("boosting needs at least two classes in y")
    wanted = (target == np.arange(len(schema.classes))[:, None, None]).astype(float)
    start = np.log(wanted.mean(axis=2, keepdims=True))
    return (wanted[1:], start[1:] - start[0]) if len(wanted) == 2 else (wanted, start)


def _log_chances(scores: Floats) -> Floats:
    if len(scores) == 1:
        logs: Floats = np.minimum(scores * _SIGNS, 0) - np.log1p(np.exp(-np.abs(scores)))
    else:
        shifted = scores - scores.max(axis=0)
        logs = shifted - np.log(np.exp(shifted).sum(axis=0))
    return logs


def _chances(scores: Floats) -> Floats:
    """A column for each class."""
    logs = _log_chances(scores)
    return np.exp(logs).reshape(len(logs), -1).T


def _assess(schema: Schema, scores: Floats, target: Array) -> tuple[Floats, Floats]:
    """What the scores predict, and each row's deviance."""
    if schema.classes is None:
        return scores, (scores[0] - target) ** 2
    logs = _log_chances(scores)
    return np.exp(logs[-len(scores) :]), -2 * np.ascontiguousarray(
        logs[target, :, np.arange(len(target))].T
    )


def _newton(nodes: Nodes, leaves: Ints, chances: Floats) -> Floats:
    """One Newton step on the log-loss of each leaf."""
    curvature = np.bincount(leaves.ravel(), (chances * (1 - chances)).ravel(), len(nodes.rows))
    damping = 1 if len(chances) == 1 else 1 - 1 / len(chances)
    step: Floats = damping * nodes.value * nodes.rows / np.maximum(curvature, 1e-12)
    return step
