"""The judge of `entropy(labels)`."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from math import log, log2, log10
from typing import Any

from courseware.course.calls import Call
from courseware.course.quantities.base import Slip
from courseware.course.runs import Stop
from courseware.course.tasks.code import is_near, is_number
from courseware.subject.code.base import NOT_A_NUMBER, Bug, ExactQuestion

Labels = list[int]
Term = Callable[[float], float]


def surprise(share: float) -> float:
    return -share * log2(share) if share else 0.0


def _summed(term: Term, extra_rows: int = 0) -> Callable[[Labels], float]:
    """The sum of a term over the classes that occur."""
    return lambda y: sum(term(y.count(label) / (len(y) + extra_rows)) for label in set(y))


entropy = _summed(surprise)


def _unless_pure(bug: Callable[[Labels], float]) -> Callable[[Labels], float]:
    return lambda y: bug(y) if len(set(y)) > 1 else 0


def _share(y: Labels, label: int = 1) -> float:
    return y.count(label) / len(y)


def _lopsided(y: Labels) -> float:
    return surprise(_share(y)) - surprise(_share(y, 0))


def _rounded(places: int) -> Callable[[Labels], float]:
    return lambda y: round(entropy(y), places)


WRITTEN: list[Bug[Callable[[Labels], float]]] = [
    (
        "nats",
        "That is in nats. Which base of logarithm gives bits?",
        [_summed(lambda p: -p * log(p))],
    ),
    (
        "base-10",
        "That uses logarithms to base 10. Which base gives bits?",
        [_summed(lambda p: -p * log10(p))],
    ),
    (
        "sign",
        "That has the wrong sign. What is the sign of a share's logarithm?",
        [lambda y: -entropy(y)],
    ),
    (
        "sign",
        "One class's term has the wrong sign. Does the minus cover both?",
        [_lopsided, lambda y: -_lopsided(y)],
    ),
    (
        "two-slips",
        "That has the wrong sign, and is in nats too. Mend both.",
        [_summed(lambda p: p * log(p))],
    ),
    (
        "gini",
        "That is the Gini impurity. Where is the logarithm?",
        [_summed(lambda p: p * (1 - p)), lambda y: _share(y) * _share(y, 0)],
    ),
    (
        "error-rate",
        "That is the share of the rarer label. Where is the logarithm?",
        [lambda y: min(_share(y), _share(y, 0))],
    ),
    (
        "one-class",
        "That has only one class's term. Does the sum run over both, and add each one on?",
        [
            lambda y: surprise(_share(y)),
            lambda y: surprise(_share(y, 0)),
            lambda y: surprise(_share(y, y[0])),
            lambda y: surprise(_share(y, [*dict.fromkeys(y)][-1])),
            lambda y: surprise(max(_share(y), _share(y, 0))),
            lambda y: surprise(min(_share(y), _share(y, 0))),
            lambda y: 2 * surprise(_share(y)),
            lambda y: 2 * surprise(_share(y, 0)),
        ],
    ),
    (
        "unweighted",
        "The logarithms are added bare. What is each one multiplied by?",
        [_summed(lambda p: -log2(p))],
    ),
    (
        "swapped-weights",
        "A logarithm is multiplied by the other class's share. Which share goes with it?",
        [
            _summed(lambda p: -(1 - p) * log2(p)),
            lambda y: -log2(_share(y)),
            lambda y: -log2(_share(y, 0)),
        ],
    ),
    (
        "counts",
        "That uses counts where shares belong. What must each count be divided by?",
        [
            lambda y: len(y) * entropy(y),
            lambda y: sum(surprise(y.count(label)) for label in (0, 1)),
            lambda y: -sum(surprise(y.count(label)) for label in (0, 1)),
            lambda y: sum(surprise(y.count(label)) for label in (0, 1)) / len(y),
        ],
    ),
    (
        "term-per-row",
        "That adds a term for each row. How many terms should two classes give?",
        [lambda y: sum(surprise(_share(y, label)) for label in y)],
    ),
    (
        "averaged",
        "The sum has been divided again. Are the shares not weights enough?",
        [lambda y: entropy(y) / len(y), lambda y: entropy(y) / 2],
    ),
    (
        "wrong-total",
        "The shares do not add up to 1. What is each count divided by?",
        [
            _summed(surprise, 1),
            _summed(surprise, -1),
            lambda y: sum(surprise(y.count(label) / 2) for label in (0, 1)),
            lambda y: sum(surprise(y.count(label) / len(set(y))) for label in (0, 1)),
        ],
    ),
    (
        "skips-a-row",
        "One label is left out of the count. Where does the loop start, and end?",
        [
            lambda y: entropy(y[1:]),
            lambda y: entropy(y[:-1]),
            lambda y: surprise(sum(y[1:]) / len(y)) + surprise(1 - sum(y[1:]) / len(y)),
            lambda y: surprise(sum(y[:-1]) / len(y)) + surprise(1 - sum(y[:-1]) / len(y)),
        ],
    ),
    (
        "classes-alike",
        "That treats the classes as equally common. How many rows has each?",
        [lambda y: log2(len(set(y)))],
    ),
    (
        "smoothed",
        "Something has been added to the counts. Use the plain shares.",
        [lambda y: entropy([*y, 0, 1])],
    ),
    (
        "wrong-base",
        "The logarithm has the wrong base. Which base gives bits?",
        [lambda y: entropy(y) / log2(max(len(y), 2)), lambda y: entropy(y) * log(2) ** 2],
    ),
    (
        "log-arguments-swapped",
        "That takes the logarithm of 2. In math.log, does the number come first or the base?",
        [_summed(lambda p: -p * log(2, p))],
    ),
    (
        "labels-for-shares",
        "That uses the labels themselves. What share of them does each class have?",
        [
            lambda y: sum(surprise(label / len(y)) for label in y),
            lambda y: sum(surprise(label / len(y)) for label in set(y)),
        ],
    ),
    (
        "always-zero",
        "Every result is 0. Does // stand for /, or is the sum never added to?",
        [lambda _: 0],
    ),
    (
        "rounded",
        "That is rounded. Return it with every decimal.",
        [*map(_rounded, range(6)), lambda y: int(entropy(y))],
    ),
]
BUGS = [(id, feedback, [*ways, *map(_unless_pure, ways)]) for id, feedback, ways in WRITTEN]
LOG_OF_ZERO = Slip("log-of-zero", "That comes of 0 × log 0. A class with no rows adds nothing.")
PURE = Slip("pure-labels", "These labels are all alike. How uncertain are they?")
NUDGED = Slip("nudged", "That is slightly out. Is a small number added inside the logarithm?")
SCALED = Slip("scaled", "Every result is out by the same factor. Is the logarithm to base 2?")
OFFSET = Slip("offset", "Every result is out by the same amount. What does the sum start at?")
OUT_OF_RANGE = Slip(
    "out-of-range", "Two classes have 0 to 1 bits, and some of your results do not."
)


class Judge(ExactQuestion):
    @cached_property
    def calls(self) -> list[Call]:
        draws = self.draws()
        lists = [[0], [1], [0, 1], [1, 0], [0, 0], [1, 1], [0, 0, 1], [1, 0, 1], [0, 1, 1, 1]]
        for count in (4, 5, 6, 7, 8, 10, 12, 16, 24, 40):
            ones = draws.whole(1, count - 1)
            lists.append(draws.shuffled([1] * ones + [0] * (count - ones)))
        rare = [0] * draws.whole(120, 160)  # A share that rounding or a cut-off would lose.
        rare[draws.whole(0, 100)] = 1
        return [self.call(labels) for labels in [*lists, rare]]

    def reference(self, *arguments: Any) -> Any:
        return entropy(*arguments)

    def slip(self, number: int, results: Sequence[Any]) -> Slip | None:
        if not is_number(results[number]):
            return LOG_OF_ZERO if results[number] in ("nan", "inf", "-inf") else NOT_A_NUMBER
        if slip := self.behind(results, BUGS):
            return slip
        rights = self.right_results[: len(results)]
        if is_near(results, rights, 0.03):
            return NUDGED
        if all(is_near(x, right) for x, right in zip(results, rights, strict=True) if right):
            return PURE
        factor = results[number] / (rights[number] or 1)
        if is_near(results, [factor * right for right in rights]):
            return SCALED
        if is_near(results, [results[0] + right for right in rights]):
            return OFFSET
        if not all(0 <= x <= 1 + 1e-6 for x in results if is_number(x)):
            return OUT_OF_RANGE
        return None if rights[number] else PURE

    def slip_in_stop(self, call: Call, stop: Stop) -> Slip | None:
        failed = re.search(r"ZeroDivisionError|KeyError|IndexError.*\[[01]\]", stop.text)
        if failed and len(set(call.arguments[0])) == 1:
            return Slip("absent-class", "One class has no rows here. It should add nothing.")
        return super().slip_in_stop(call, stop)
