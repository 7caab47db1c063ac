"""The judge of `pruning_path(tree, X, y)`."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

from courseware.course.calls import Call
from courseware.course.draws import Draws
from courseware.course.quantities.base import Slip
from courseware.course.tasks.code import is_near, is_number
from courseware.subject.code.base import (
    Data,
    ExactQuestion,
    Tree,
    data_from,
    is_split,
    random_data,
    smallest_first,
)
from courseware.subject.code.id3 import TIE, Limits, Table, grown
from courseware.subject.code.path_bugs import BUGS, merged, right_path

# Each leaf has rows, and their commoner label. The rows number a power of two, so shares are exact
# as floats, and links that tie do so however they are computed.
SMALLEST: list[tuple[Tree, str]] = [
    (0, "0:0"),
    ((0, 0, 1), "0:0 1:1"),
    ((0, 1, 1), "0:1 1:1"),
    (1, "0:1 0:1 1:1 1:0"),
    ((0, 0, 1), "0:0 0:0 0:0 1:1"),
    ((0, 1, 0), "0:1 0:1 1:0 1:0"),
    ((0, 0, 0), "0:0 0:0 0:1 1:0"),
    ((0, (1, 0, 1), 0), "00:0 01:1 10:0 11:0"),
    ((0, (1, 0, 0), 1), "00:0 01:0 10:1 11:1"),
    ((0, 1, (1, 0, 1)), "00:1 01:1 10:0 11:1"),
    ((0, (1, 0, 1), (1, 1, 0)), "00:0 01:1 10:1 11:0"),
    ((0, (1, 0, 1), 1), "00:0 00:0 00:0 01:1 10:1 10:1 11:1 11:1"),
    ((0, 0, (1, 0, 1)), "00:0 00:0 01:0 01:0 10:0 11:1 11:1 11:1"),
    ((0, (1, 0, 1), 1), "00:0 00:0 01:1 10:1 10:1 10:1 11:1 11:1"),
    ((0, (1, 0, 1), (1, 1, 0)), "00:0 00:0 00:0 01:1 10:1 10:1 10:1 11:0"),
    ((0, (1, 0, 0), (1, 1, 1)), "00:0 00:0 00:1 01:0 10:1 10:1 10:0 11:1"),
    ((0, (1, 0, 1), (1, 1, 0)), "00:0 " * 6 + "01:1 " + "10:1 " * 7 + "11:0 " * 2),
]


def _problems(draws: Draws) -> Iterator[tuple[Tree, Data]]:
    yield from ((tree, data_from(text)) for tree, text in SMALLEST)
    for count, width in [(8, 3)] * 4 + [(16, 3)] * 3 + [(16, 4)] * 3 + [(32, 4)] * 4:
        X, noise = random_data(draws, count, width)
        # Labels that mostly follow two features give longer paths than coins do.
        more = random_data(draws, count, 1).y
        y = [(x[0] | x[1] & x[2]) ^ (a & b) for x, a, b in zip(X, noise, more, strict=True)]
        yield grown(Table(Data(X, y)).root, Limits(draws.choice([None, None, 3]))), Data(X, y)


NOT_A_PATH = Slip("not-a-path", "A list of pairs is wanted: each an α, and a number of leaves.")
TIES = Slip(
    "ties-one-at-a-time", "An α is listed twice. Links that tie are cut together, in one step."
)
FALLS = Slip("alpha-falls", "α never falls along a path. Is each cut the weakest of all the links?")
WRONG_PRICES = Slip(
    "wrong-alpha", "The subtrees are right. α is added training error ÷ leaves saved."
)
WRONG_SIZES = Slip("wrong-leaves", "The αs are right. How many leaves remain after each cut?")
NEGATIVE = Slip("sign", "α is never negative. Which has more errors, the leaf or the branch?")
WRONG_START = Slip("wrong-start", "At α = 0, cut just the branches whose leaves save no errors.")


def _is_path(result: Any) -> bool:
    pairs: Sequence[Any] = result if isinstance(result, list | tuple) else [None]
    return all(is_split(x) and len(x) == 2 and all(map(is_number, x)) for x in pairs)


class Judge(ExactQuestion):
    @cached_property
    def calls(self) -> list[Call]:
        return smallest_first(self.call(tree, *data) for tree, data in _problems(self.draws()))

    def reference(self, *arguments: Any) -> Any:
        return right_path(*arguments)

    def slip(self, number: int, results: Sequence[Any]) -> Slip | None:
        if not all(map(_is_path, results)):
            return None if _is_path(results[number]) else NOT_A_PATH
        if slip := self.behind(results, BUGS):
            return slip
        tidied, rights = [*map(merged, results)], self.right_results[: len(results)]
        if is_near(tidied, rights):
            return TIES
        # With that mended, another bug may show.
        if slip := self.behind(tidied, BUGS):
            return slip
        given, right = results[number], rights[number]
        if any(alpha < -TIE for alpha, _ in given):
            return NEGATIVE
        if any(b[0] < a[0] - TIE for a, b in pairwise(given)):
            return FALLS
        if len(tidied[number]) < len(given):
            return TIES
        for place, slip in (1, WRONG_PRICES), (0, WRONG_SIZES):
            if is_near([pair[place] for pair in given], [pair[place] for pair in right]):
                return slip
        return None if is_near(given[:1], right[:1]) else WRONG_START
