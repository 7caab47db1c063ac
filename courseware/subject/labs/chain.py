"""The chain: 21 binary features whose every probability is known, so that errors can be exact.

X0 is a fair coin, each of X1 to X14 repeats the one before with chance 3/4, and X15 to X20 are
fair coins. Y is the majority of X1 to X7 if X0 = 0, and otherwise of X8 to X14.
"""

from functools import cache

import numpy as np

from courseware.trees.arrays import Array, Ints
from courseware.trees.nodes import Nodes

NAMES = tuple(f"X{column}" for column in range(21))
IRRELEVANT = 15  # The first of the columns that say nothing of Y.
BITS = 35  # A coin for X0, two for each link, and one for each irrelevant column.
WHOLE = 2**BITS  # So every chance is a whole number of these parts.

_MAJORITY = np.array([seven.bit_count() > 3 for seven in range(128)])
# A node's questions, packed in one number: X0 to X7 and X8 to X14 each in base 3 (0 for not
# asked, else 1 + the answer), and a count of irrelevant columns. A column for each answer.
_ASKED = np.array(
    [
        [digit * 3**place for place in range(8)]
        + [digit * 3**place << 16 for place in range(7)]
        + [1 << 32] * 6
        for digit in (1, 2)
    ]
).T.copy()


def rows(words: Array) -> tuple[Array, Array]:
    """A row of X and its y from the low bits of each random word."""
    bits = words.view(np.int64)
    code = bits & 1 | (bits >> 1 & bits >> 15 & 0x3FFF) << 1  # X0, then where the chain changes.
    code = code.astype("<u4")
    for shift in (1, 2, 4, 8):
        code ^= code << shift
    y = _MAJORITY.take(code >> (1 + 7 * (code & 1)) & 127)
    code = (code & 0x7FFF | (bits >> 29 & 63) << IRRELEVANT).astype("<u4")
    X = np.unpackbits(code.view(np.uint8).reshape(-1, 4), axis=1, count=21, bitorder="little")
    return X, y


def losses(trees: Nodes) -> Ints:
    """For each node, the chance in parts of WHOLE that a row reaches it and has the other label."""
    asked = np.zeros(len(trees.rows), dtype=np.int64)
    asked[trees.roots :] = _ASKED.take(trees.feature.take(trees.inner), axis=0).ravel()
    above = np.maximum(trees.parent, 0)  # Any root will do above a root: none has asked anything.
    while above[-1]:  # Each pass doubles the length of path added up. The last node is deepest.
        asked, above = asked + asked.take(above), above.take(above)
    first, second = _halves()
    other = trees.prediction == 0
    ways = np.einsum(
        "ij,ij->i",
        first.take(2 * (asked & 0xFFFF) + other, axis=0),
        second.take(2 * (asked >> 16 & 0xFFFF) + other, axis=0),
    )
    chance: Ints = ways << (6 - (asked >> 32))
    return chance


def bit_sets(X: Array, y: Array) -> list[int]:
    """The rows that have a 1 in each column, and then in y, as the bits of whole numbers.

    The rows of label 1 take the low bits.
    """
    table = np.column_stack([X, y == 1]).take(np.argsort(y == 0, kind="stable"), axis=0)
    packed = np.packbits(table.T, axis=1, bitorder="little")
    return [int.from_bytes(column.tobytes(), "little") for column in packed]


def counted(trees: Nodes, sets: list[int], rows: int) -> list[int]:
    """For each node, how many of these rows reach it and have the other label.

    One AND sends all the rows down a split, which is several times as fast as tracing each.
    """
    reach = [(1 << rows) - 1] * trees.roots
    for node, column in zip(trees.inner.tolist(), trees.feature[trees.inner].tolist(), strict=True):
        ones = reach[node] & sets[column]
        reach += reach[node] ^ ones, ones
    low, past_low = sets[-1], sets[-1].bit_length()
    nodes = zip(reach, trees.prediction.tolist(), strict=True)
    return [(there >> past_low if label else there & low).bit_count() for there, label in nodes]


@cache
def _halves() -> tuple[Ints, Ints]:
    """Weights of the chain's two halves, by what was asked and label (down), and X0 and X7.

    Given X0 and X7 the halves are independent, and only one of them decides the label.
    """
    label, x0, x7, state = np.ix_(range(2), range(2), range(2), range(256))
    first = _weights(state) * (state & 1 == x0) * (state >> 7 == x7)
    first = first * ((x0 == 1) | (_MAJORITY[state >> 1] == label))
    state = state[..., :128]
    second = _weights(state << 1 | x7) * ((x0 == 0) | (_MAJORITY[state] == label))
    return _by_question(first, 8), _by_question(second, 7)


def _weights(states: Ints) -> Ints:
    """Of a run of eight bits: 3 for each that repeats the one before, and 1 for each other."""
    repeats = sum(states >> place & 1 == states >> place + 1 & 1 for place in range(7))
    return 3 ** np.asarray(repeats, dtype=np.int64)


def _by_question(weights: Ints, bits: int) -> Ints:
    """From a weight for each state to a total for each way of asking about some of its bits."""
    table = weights.reshape(2, 4, *[2] * bits)
    for axis in range(2, 2 + bits):
        table = np.concatenate([table.sum(axis=axis, keepdims=True), table], axis=axis)
    return table.reshape(2, 4, -1).transpose(2, 0, 1).reshape(-1, 4).copy()
