"""How much impurity a candidate split removes, summed over the rows of its node."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from operator import iadd

import numpy as np

from courseware.trees.arrays import Array, Floats, Ints, Mask
from courseware.trees.frontier import Frontier
from courseware.trees.training import TrainingSet, n_log_n

# A split that the rules forbid has a gain of 0. One that gains nothing is allowed, and has this.
LEAST_GAIN = 1e-300


def tie_width(training: TrainingSet, front: Frontier) -> Array:
    """Gains this close are equal: well above rounding error, and below any real difference."""
    return front.size * (2e-13 if training.classes else 1e-10)


def gains(
    training: TrainingSet,
    front: Frontier,
    node: Ints,
    rows: Array,
    sums: Iterable[Array],
    possible: Mask | None = None,
) -> Floats:
    """The gains of candidates that send `rows` rows of `node` left. The arrays broadcast.

    `sums` holds the count on the left of each class but the first, or in regression the one sum
    of the standardised target there. `possible` rules out more candidates than the rules do.
    """
    rules = training.rules
    size = front.size.take(node)
    others = size - rows
    if rules.chi_square:
        sums = list(sums)
    if rules.chi_square or rules.criterion != "entropy":
        weight = size / np.maximum(rows * others, 1)
    if not training.classes:
        (total,) = sums
        gain = total * total
        gain *= weight
    elif rules.criterion == "entropy":
        gain = _entropy(front, node, rows, others, sums)
    elif training.classes == 2:
        # The other class's excess is the same with the sign changed.
        (count,) = sums
        gain = count - rows * (front.tally[1] / front.size).take(node)
        gain *= gain
        gain *= 2 * weight
    else:
        gain = reduce(iadd, (excess for excess, _ in _squared_excesses(front, node, rows, sums)))
        gain *= weight
    allowed = np.minimum(rows, others) >= rules.min_samples_leaf
    if rules.chi_square:
        # Pearson's statistic. In regression its counterpart, nR², is the gain itself.
        statistic = gain
        if training.classes:
            terms = _squared_excesses(front, node, rows, sums)
            statistic = weight * sum(excess / np.maximum(share, 1e-9) for excess, share in terms)
        allowed = allowed & (statistic >= rules.chi_square * (1 - 1e-10))
    gain += LEAST_GAIN
    gain *= allowed if possible is None else allowed & possible
    result: Floats = gain
    return result


def _every_class(rows: Array, counts: Iterable[Array]) -> Iterator[tuple[int, Array]]:
    for label, count in enumerate(counts, 1):
        rows = rows - count
        yield label, count
    yield 0, rows


def _squared_excesses(
    front: Frontier, node: Ints, rows: Array, counts: Iterable[Array]
) -> Iterator[tuple[Floats, Floats]]:
    """For each class, (observed − expected)² on the left, and its share of the node."""
    shares, sent = front.tally / front.size, rows.astype(float)
    for label, count in _every_class(rows, counts):
        share = shares[label].take(node)
        excess = count - sent * share
        excess *= excess
        yield excess, share


def _entropy(
    front: Frontier, node: Ints, rows: Array, others: Array, counts: Iterable[Array]
) -> Floats:
    table = _n_log_n_table(int(front.size.max()).bit_length())
    before = table.take(front.size) - table.take(front.tally).sum(axis=0)
    gain: Floats = before.take(node) - table.take(rows) - table.take(others)
    for label, count in _every_class(rows, counts):
        gain = gain + table.take(count)
        gain += table.take(front.tally[label].take(node) - count)
    # Rounding can take a gain of nothing below 0.
    return np.abs(gain, out=gain)


@lru_cache(maxsize=24)
def _n_log_n_table(bits: int) -> Floats:
    return n_log_n(np.arange(1 << bits))
