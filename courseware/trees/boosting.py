"""Gradient boosting (Friedman, 2001) of log-loss or squared error, with early stopping."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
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
# of the second), and otherwise one a class.
_SIGNS = np.array([[-1.0], [1.0]])


class Round(NamedTuple):
    nodes: Nodes
    step: Floats  # what each leaf adds to the score


@dataclass(frozen=True, eq=False, repr=False)
class Boosted:
    """The curves begin before the first round, so entry `r` is after `r` rounds."""

    schema: Schema
    start: Floats
    stages: list[Round]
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
        return self._decide(self._scores(X))

    def predict_proba(self, X: ArrayLike) -> Floats:
        self.schema.require_classes()
        return np.exp(_log_chances(self._scores(X))).T

    def staged_errors(self, X: ArrayLike, y: ArrayLike) -> Floats:
        """The error rate, or mean squared error, on these rows after every round."""
        matrix = self.schema.matrix(X)
        if not len(matrix):
            raise ValueError("a score needs at least one row")
        target, errors = self.schema.target(y, len(matrix)), []
        for scores in self._staged(matrix, self.stages):
            if self.classes is None:
                errors += [mean_squared_error(target, each) for each in scores[0]]
            else:
                guesses = self._decide(scores.reshape(len(scores), -1)).reshape(-1, len(matrix))
                wrong = self.classes.searchsorted(guesses) != target
                errors += (wrong.sum(axis=1) / len(matrix)).tolist()
        return np.array(errors)

    def _decide(self, scores: Floats) -> Array:
        if self.classes is None:
            return scores.ravel()
        return self.schema.likeliest(np.exp(_log_chances(scores)).T)

    def _scores(self, X: ArrayLike) -> Floats:
        staged = self._staged(self.schema.matrix(X), self.stages[: self.rounds])
        return deque(staged, maxlen=1)[0][:, -1].copy()

    def _staged(self, matrix: Array, stages: list[Round]) -> Iterator[Floats]:
        """Scores by tree, round and row, for as many rounds at a time as make a batch."""
        scores = self.start.repeat(len(matrix), axis=1)[:, None]
        yield scores
        trees, _, rows = scores.shape
        count = max(1, BATCH_ROWS // max(1, scores.size))
        for first in range(0, len(stages), count):
            batch, steps = zip(*stages[first : first + count], strict=True)
            nodes, order = join(batch)
            added = np.concatenate(steps).take(order).take(nodes.leaves_of(matrix))
            before, scores = scores[:, -1], added.reshape(len(batch), trees, rows).swapaxes(0, 1)
            for done in range(len(batch)):
                scores[:, done] += before
                before = scores[:, done]
            yield scores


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
    options.setdefault("max_depth", 3)
    training = read_training_set(X, y, REGRESSION if loss == REGRESSION else "gini", **options)
    training = replace(training, rules=replace(training.rules, criterion=REGRESSION))
    schema, rows = training.schema, len(training.matrix)
    # Validation rows ride along behind the training rows.
    matrix, target = _with_validation(training, validation)
    wanted, start = _aims(schema, training.target)
    scores = start.repeat(len(matrix), axis=1)
    tree, row = np.divmod(np.arange(wanted.size), rows)
    every_tree, every_row = np.divmod(np.arange(scores.size), len(matrix))

    stages: list[Round] = []
    trained, validated, best = [], [], 0
    for done in range(rounds + 1):
        fitted, deviance = _assess(schema, scores, target)
        trained.append(deviance[:rows].sum() / rows)
        if validation is not None:
            validated.append(deviance[rows:].sum() / (len(matrix) - rows))
            best = done if validated[done] < validated[best] else best
        if progress is not None:
            progress(done / rounds)
        if done == rounds or done - best == patience:
            break
        fitted = fitted[:, :rows]
        residual = (wanted - fitted).ravel()
        keys = root_keys([(seed, done)], len(scores))
        nodes = grow_nodes(training, row, tree, residual, keys, None)
        leaves = nodes.descend(matrix, every_row, every_tree).reshape(scores.shape)
        step = nodes.value if schema.classes is None else _newton(nodes, leaves[:, :rows], fitted)
        stages.append(Round(nodes, learning_rate * step))
        scores += stages[-1].step.take(leaves)
    if progress is not None:
        progress(1)
    curves = np.array(trained), np.array(validated) if validated else None
    return Boosted(schema, start, stages, *curves, len(stages) if patience is None else best)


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
        return target[None], np.array([[fsum(target) / len(target)]])
    if len(schema.classes) < 2:
        raise ValueError("boosting needs at least two classes in y")
    wanted = (target == np.arange(len(schema.classes))[:, None]).astype(float)
    start = np.log(wanted.mean(axis=1, keepdims=True))
    return (wanted[1:], start[1:] - start[0]) if len(wanted) == 2 else (wanted, start)


def _log_chances(scores: Floats) -> Floats:
    if len(scores) == 1:
        logs: Floats = np.minimum(scores * _SIGNS, 0) - np.log1p(np.exp(-np.abs(scores)))
    else:
        shifted = scores - scores.max(axis=0)
        logs = shifted - np.log(np.exp(shifted).sum(axis=0))
    return logs


def _assess(schema: Schema, scores: Floats, target: Array) -> tuple[Floats, Floats]:
    """What the scores predict, and each row's deviance."""
    if schema.classes is None:
        return scores, (scores[0] - target) ** 2
    logs = _log_chances(scores)
    return np.exp(logs[-len(scores) :]), -2 * logs[target, np.arange(len(target))]


def _newton(nodes: Nodes, leaves: Ints, chances: Floats) -> Floats:
    """One Newton step on the log-loss of each leaf."""
    curvature = np.bincount(leaves.ravel(), (chances * (1 - chances)).ravel(), len(nodes.rows))
    damping = 1 if nodes.roots == 1 else 1 - 1 / nodes.roots
    step: Floats = damping * nodes.value * nodes.rows / np.maximum(curvature, 1e-12)
    return step
