"""The judge of `error(tree, X, y)`."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

from courseware.course.calls import Call, Seeded, write_calls
from courseware.course.draws import Draws
from courseware.course.forms import Curve
from courseware.course.quantities.base import Slip
from courseware.course.tasks.code import is_number
from courseware.subject.code.base import (
    NOT_A_NUMBER,
    Bug,
    Data,
    ExactQuestion,
    Rows,
    Tree,
    data_from,
    is_split,
    mirrored,
    predict,
    random_data,
    smallest_first,
)

Error = Callable[[Tree, Rows, list[int]], float]
Pairs = list[tuple[int, int]]  # For each row: what the tree predicts, and the label.

HELD_OUT = 300  # Rows, for each tree of the learner's curve.


def _of_pairs(measure: Callable[[Pairs], float], reader: Callable[..., Any] = predict) -> Error:
    return lambda tree, X, y: measure(
        [(reader(tree, x), label) for x, label in zip(X, y, strict=True)]
    )


def _wrong(pairs: Pairs) -> int:
    return sum(predicted != label for predicted, label in pairs)


def _share(pairs: Pairs) -> float:
    return _wrong(pairs) / len(pairs)


error = _of_pairs(_share)


def _one_level(tree: Tree, row: list[int]) -> Any:
    return tree[1 + row[tree[0]]] if is_split(tree) else tree


def _by_depth(tree: Tree, row: list[int]) -> Any:
    return _by_depth(tree[1 + row[0]], row[1:]) if is_split(tree) else tree


def _lost_below(tree: Tree, row: list[int]) -> Any:
    return None if is_split(tree) else tree


def _one_way(answer: int) -> Error:
    return _of_pairs(_share, lambda tree, row: predict(tree, [answer] * len(row)))


def _rounded(places: int) -> Error:
    return _of_pairs(lambda pairs: round(_share(pairs), places))


def _by_class(pairs: Pairs) -> float:
    classes = [[pair for pair in pairs if pair[1] == label] for label in {y for _, y in pairs}]
    return sum(map(_share, classes)) / len(classes)


BUGS: list[Bug[Error]] = [
    (
        "accuracy",
        "That is the share that it gets right. Which share is the error?",
        [_of_pairs(lambda x: 1 - _share(x))],
    ),
    (
        "count",
        "That is a number of rows. What share of all the rows is it?",
        [_of_pairs(_wrong), _of_pairs(lambda x: len(x) - _wrong(x))],
    ),
    (
        "percent",
        "That is a percentage. A share runs from 0 to 1.",
        [_of_pairs(lambda x: 100 * _share(x))],
    ),
    (
        "branches-swapped",
        "Rows go down the wrong branch. Where does a row with a 0 belong?",
        [lambda tree, X, y: error(mirrored(tree), X, y)],
    ),
    (
        "integer-division",
        "Every result is 0 or 1. Does // stand for /?",
        [_of_pairs(lambda x: _wrong(x) // len(x)), _of_pairs(lambda x: min(_wrong(x), 1))],
    ),
    ("rounded", "That is rounded. Return it with every decimal.", [*map(_rounded, range(6))]),
    (
        "wrong-total",
        "The count is right, and is divided by the wrong number. How many rows are there?",
        [
            _of_pairs(lambda x: _wrong(x) / (len(x) + 1)),
            _of_pairs(lambda x: _wrong(x) / max(len(x) - 1, 1)),
            _of_pairs(lambda x: _wrong(x) / max(len(x) - _wrong(x), 1)),
            lambda tree, X, y: error(tree, X, y) * len(y) / len(X[0]),
        ],
    ),
    (
        "skips-a-row",
        "One row is left out. Where does the loop start, and end?",
        [
            _of_pairs(lambda x: _wrong(x[1:]) / len(x)),
            _of_pairs(lambda x: _wrong(x[:-1]) / len(x)),
        ],
    ),
    (
        "one-row",
        "Only one row counts. Is the return inside the loop, or the count set and not added to?",
        [
            _of_pairs(lambda x: _wrong(x[:1]) / len(x)),
            _of_pairs(lambda x: _wrong(x[-1:]) / len(x)),
            _of_pairs(lambda x: _wrong(x[:1])),
            _of_pairs(lambda x: min(_wrong(x), 1) / len(x)),
        ],
    ),
    (
        "one-kind-of-error",
        "Only one kind of mistake counts. A 1 for a 0 is wrong, and so is a 0 for a 1.",
        [
            _of_pairs(lambda x: x.count((1, 0)) / len(x)),
            _of_pairs(lambda x: x.count((0, 1)) / len(x)),
            _of_pairs(lambda x: 1 - x.count((1, 1)) / len(x)),
            _of_pairs(lambda x: x.count((0, 1)) / max(x.count((0, 1)) + x.count((1, 1)), 1)),
        ],
    ),
    (
        "errors-cancel",
        "Mistakes of the two kinds cancel out. Count each as 1.",
        [
            _of_pairs(lambda x: (x.count((1, 0)) - x.count((0, 1))) / len(x)),
            _of_pairs(lambda x: (x.count((0, 1)) - x.count((1, 0))) / len(x)),
            _of_pairs(lambda x: abs(x.count((0, 1)) - x.count((1, 0))) / len(x)),
        ],
    ),
    (
        "classes-averaged",
        "That averages the two classes' errors. Count every row alike.",
        [_of_pairs(_by_class)],
    ),
    (
        "labels-ignored",
        "That is a share of predictions or of labels. Compare each row's two.",
        [
            _of_pairs(lambda x: sum(predicted for predicted, _ in x) / len(x)),
            lambda _, X, y: sum(y) / len(y),
            lambda _, X, y: min(y.count(0), y.count(1)) / len(y),
        ],
    ),
    (
        "stops-short",
        "A row does not reach its leaf. Does the descent go on, and return what it finds?",
        [_of_pairs(_share, _one_level), _of_pairs(_share, _lost_below)],
    ),
    (
        "wrong-feature",
        "A split reads the wrong cell of the row. Which index does the tree give?",
        [
            _of_pairs(_share, _by_depth),
            _of_pairs(_share, lambda tree, row: predict(tree, [row[-1], *row[:-1]])),
            _of_pairs(_share, lambda tree, row: predict(tree, [row[0]] * len(row))),
        ],
    ),
    (
        "one-branch",
        "Every row takes the same branch. What decides between the two?",
        [_one_way(0), _one_way(1)],
    ),
    (
        "brackets",
        "The 1 is divided too. Which is taken from 1, the count or the share?",
        [_of_pairs(lambda x: (1 - len(x) + _wrong(x)) / len(x))],
    ),
    (
        "square-root",
        "That is a root mean square. The plain share is wanted.",
        [_of_pairs(lambda x: _share(x) ** 0.5)],
    ),
    (
        "every-pair",
        "Every prediction is held against every label. Do the two arrays have one shape?",
        [_of_pairs(lambda x: _share([(a, b) for a, _ in x for _, b in x]))],
    ),
    (
        "repeats-dropped",
        "Rows that repeat count only once. Is there a set or a dict of rows?",
        [
            lambda tree, X, y: (
                sum(predict(tree, x) != b for x, b in {*zip(map(tuple, X), y, strict=True)})
                / len(y)
            )
        ],
    ),
    (
        "constant",
        "Every result is the same. What is each prediction compared with?",
        [lambda *_: 0, lambda *_: 1],
    ),
    (
        "tree-not-reset",
        "Later rows start from the first row's leaf. Does each row start at the root?",
        [lambda tree, X, y: error(predict(tree, X[0]), X, y)],
    ),
]
BARE_LEAF = Slip("bare-leaf", "Only a tree that is one leaf goes wrong. What does it predict?")
DEEP_TREES = Slip("deep-trees", "Trees of one split go right. What happens at the second?")
OUT_OF_RANGE = Slip("out-of-range", "A share runs from 0 to 1, and some of your results do not.")


def _depth(tree: Tree) -> int:
    return 1 + max(map(_depth, tree[1:])) if is_split(tree) else 0


def _random_tree(draws: Draws, features: Sequence[int], label: int = 0) -> Tree:
    """Its leaves differ from their sisters, so every split matters."""
    if not features:
        return label
    feature, *rest = draws.shuffled(features)
    label, short = draws.whole(0, 1), draws.whole(0, 2)
    branches = (_random_tree(draws, [] if at == short else rest, label ^ at) for at in (0, 1))
    return feature, *branches


def _problems(draws: Draws) -> Iterator[tuple[Tree, Data]]:
    yield from ((label, data_from(text)) for text in ("0:0", "0:1") for label in (0, 1))
    stumps = (0, 0, 1), (0, 1, 0)
    for text in ("0:0", "1:0", "0:1 1:0", "0:0 1:0", "0:1 1:1", "0:0 1:1 1:0"):
        yield from ((tree, data_from(text)) for tree in stumps)
    yield 1, data_from("0:0 0:0 1:1")
    for tree in (1, 0, 1), (0, (1, 0, 1), 0), (0, 1, (1, 1, 0)), (1, (0, 1, 0), (0, 0, 1)):
        yield from ((tree, data_from(text)) for text in ("01:1", "10:1", "00:0 01:1 11:0"))
    for count, width in (5, 3), (6, 3), (7, 3), (9, 4), (11, 4), (13, 4), (17, 5), (19, 5), (23, 6):
        yield _random_tree(draws, range(width)), random_data(draws, count, width)


class Judge(ExactQuestion):
    @cached_property
    def calls(self) -> list[Call]:
        return smallest_first(self.call(tree, *data) for tree, data in _problems(self.draws()))

    def reference(self, *arguments: Any) -> Any:
        return error(*arguments)

    def slip(self, number: int, results: Sequence[Any]) -> Slip | None:
        if not is_number(results[number]):
            return NOT_A_NUMBER
        if slip := self.behind(results, BUGS):
            return slip
        if not all(0 <= x <= 1 for x in results if is_number(x)):
            return OUT_OF_RANGE
        trees = [call.arguments[0] for call in self.calls[: len(results)]]
        depths = {_depth(tree) for n, tree in enumerate(trees) if self.fault(n, results)}
        return BARE_LEAF if depths == {0} else DEEP_TREES if min(depths) > 1 else None

    @property
    def curve(self) -> Curve | None:
        # Small trees differ most, and cost least.
        sizes = [rows for rows in self.task.curve for _ in range(11 if rows <= 100 else 5)]
        draws = self.draws()

        def rows_of(count: int) -> Call:
            return Call("generate", [count, Seeded(draws.whole(0, 10**9))], spread=True)

        calls = [self.call(Call("fit", [rows_of(rows)]), rows_of(HELD_OUT)) for rows in sizes]
        return Curve(tuple(sizes), write_calls(calls)) if sizes else None
