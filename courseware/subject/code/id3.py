"""Whether ID3 could grow a tree, under any tie-break, by right rules or by buggy ones."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from math import log2
from typing import Any, NamedTuple

from courseware.course.calls import shown
from courseware.subject.code.base import Data, Tree, is_split

TIE = 1e-9  # Floats round, so gains this close are equal.


class Sides(NamedTuple):
    """How a feature divides a node: the rows on each side, and how many of them are labelled 1."""

    zero_rows: int
    zero_ones: int
    one_rows: int
    one_ones: int

    @property
    def rows(self) -> int:
        return self.zero_rows + self.one_rows

    @property
    def ones(self) -> int:
        return self.zero_ones + self.one_ones


@cache
def entropy_of(rows: int, ones: int) -> float:
    return -sum(count / rows * log2(count / rows) for count in (ones, rows - ones) if count)


def gain(sides: Sides, impurity: Callable[[int, int], float] = entropy_of) -> float:
    a, b, c, d = sides
    return impurity(a + c, b + d) - (a * impurity(a, b) + c * impurity(c, d)) / (a + c)


def chi_square(sides: Sides) -> float:
    a, b, c, d = sides
    return (a + c) * (b * c - d * a) ** 2 / (a * c * (b + d) * (a + c - b - d))


class Limits(NamedTuple):
    max_depth: int | None = None
    size: int = 1
    chi_square: float = 0


class Node(NamedTuple):
    """The rows that reach a place in a tree, as the bits of a number."""

    table: "Table"
    reach: int
    path: tuple[tuple[int, int], ...] = ()  # Each feature that was asked, and its answer.

    @property
    def rows(self) -> int:
        return self.reach.bit_count()

    @property
    def ones(self) -> int:
        return (self.reach & self.table.labels).bit_count()

    @property
    def majority(self) -> set[int]:
        rows, ones = self.rows, self.ones
        return {label for label, count in enumerate((rows - ones, ones)) if 2 * count >= rows}

    @property
    def labels(self) -> list[int]:
        return [label for row, label in enumerate(self.table.data.y) if self.reach >> row & 1]

    @property
    def separating(self) -> dict[int, Sides]:
        rows, ones, found = self.rows, self.ones, {}
        for feature, column in enumerate(self.table.columns):
            if 0 < (count := (there := self.reach & column).bit_count()) < rows:
                labelled = (there & self.table.labels).bit_count()
                found[feature] = Sides(rows - count, ones - labelled, count, labelled)
        return found

    def child(self, feature: int, answer: int) -> "Node":
        column = self.table.columns[feature]
        reach = self.reach & (column if answer else ~column)
        return Node(self.table, reach, (*self.path, (feature, answer)))

    @property
    def place(self) -> str:
        asked = " and ".join(f"X{feature} = {answer}" for feature, answer in self.path)
        return f"Where {asked}" if asked else "At the root"


class Table:
    def __init__(self, data: Data) -> None:
        self.data = data
        *self.columns, self.labels = (
            sum(bit << row for row, bit in enumerate(column))
            for column in (*zip(*data.X, strict=True), data.y)
        )

    @property
    def root(self) -> Node:
        return Node(self, (1 << len(self.data.y)) - 1)


class Rules(NamedTuple):
    """How a tree is grown. The defaults are right, and a bug is another value for one of them."""

    score: Callable[[Sides], float] = gain
    statistic: Callable[[Sides], float] = chi_square
    candidates: Callable[[Node], dict[int, Sides]] = lambda node: node.separating
    limits: Callable[[Limits, Node], Limits] = lambda limits, _: limits  # As they are applied.
    stops: Callable[[Node, Limits], bool] = lambda *_: False  # For some reason of its own.
    allows: Callable[[Sides, Limits], bool] = lambda *_: True
    leaf: Callable[[Node], set[int]] = lambda node: node.majority
    reading: Callable[[Tree], Tree] = lambda tree: tree  # What the learner meant by their tree.


RIGHT = Rules()


class Choices(NamedTuple):
    """What may be done at a node."""

    splits: list[int]
    may_stop: bool
    why_stop: str = ""  # The id of the flaw in any split here.


@lru_cache(20_000)  # Opening a lesson judges each saved run again, and they are much alike.
def choices(node: Node, limits: Limits, rules: Rules) -> Choices:
    limits = rules.limits(limits, node)
    if node.ones in (0, node.rows):
        return Choices([], True, "splits-pure-node")
    if limits.max_depth is not None and len(node.path) >= limits.max_depth:
        return Choices([], True, "too-deep")
    if node.rows <= limits.size or rules.stops(node, limits):
        return Choices([], True, "too-small")
    candidates = {f: x for f, x in rules.candidates(node).items() if rules.allows(x, limits)}
    scores = {feature: rules.score(sides) for feature, sides in candidates.items()}
    least = limits.chi_square
    passing = [f for f, sides in candidates.items() if not least or rules.statistic(sides) >= least]

    def best(features: list[int]) -> list[int]:
        most = max((scores[feature] for feature in features), default=0)
        return [feature for feature in features if scores[feature] >= most - TIE]

    # Where a best feature fails the χ² test, one may stop or go on to the best that passes.
    return Choices(best(passing), not passing or not set(best([*scores])) <= set(passing))


def grown(node: Node, limits: Limits) -> Tree:
    """The tree that takes the first of any features that tie, and 0 where labels do."""
    if not (splits := choices(node, limits, RIGHT).splits):
        return min(node.majority)
    return splits[0], *(grown(node.child(splits[0], answer), limits) for answer in (0, 1))


def nodes_of(tree: Tree, node: Node) -> Iterator[tuple[Tree, Node]]:
    """Each part of a well-formed tree with its rows, parents first."""
    yield tree, node
    for answer in (0, 1) if is_split(tree) else ():
        yield from nodes_of(tree[1 + answer], node.child(int(tree[0]), answer))


class Flaw(NamedTuple):
    id: str
    text: str


def misshapen(tree: Any, width: int) -> Flaw | None:
    if not is_split(tree) or len(tree) != 3:
        if tree is None:
            return Flaw("no-return", "A branch is None.")
        neither = "is neither a label, 0 or 1, nor a (feature, zero_branch, one_branch)."
        return None if tree in (0, 1) else Flaw("not-a-tree", f"{shown(tree, 60)} {neither}")
    if tree[0] not in range(width):
        features = f"0 to {width - 1}" if width > 1 else "0"
        return Flaw("no-such-feature", f"{shown(tree[0], 60)} is no feature: X has {features}.")
    return misshapen(tree[1], width) or misshapen(tree[2], width)


def flaw_in(tree: Tree, table: Table, limits: Limits, rules: Rules) -> Flaw | None:
    """The first flaw, from the root down."""
    if flaw := misshapen(tree, len(table.columns)):
        return flaw
    for part, node in nodes_of(tree, table.root):
        allowed = choices(node, limits, rules)
        if is_split(part) and part[0] not in allowed.splits:
            return _wrong_split(int(part[0]), node, allowed, limits)
        if not is_split(part) and not allowed.may_stop:
            best = allowed.splits[0]
            text = f"{node.place} it stops, yet the labels differ and X{best} may split them"
            if not limits.chi_square:
                return Flaw("stops-early", f"{text}.")
            return Flaw(
                "stops-early" if limits[:2] != Limits()[:2] else "test-too-strict",
                f"{text}: its χ² is {chi_square(node.separating[best]):.4g}.",
            )
        if not is_split(part) and part not in rules.leaf(node):
            text = f"it predicts {part}, yet the labels there are {shown(node.labels, 60)}"
            return Flaw("wrong-label", f"{node.place} {text}.")
    return None


def _wrong_split(feature: int, node: Node, allowed: Choices, limits: Limits) -> Flaw:
    sides, id = node.separating.get(feature), allowed.why_stop
    if id:
        reason = {
            "splits-pure-node": "the labels there are all alike",
            "too-deep": f"that node is at depth {len(node.path)}",
            "too-small": f"that node has only {node.rows} rows",
        }[id]
    elif not sides:
        id, reason = "empty-branch", f"every row there has the same X{feature}"
    elif chi_square(sides) < limits.chi_square or not allowed.splits:
        id, reason = "fails-the-test", f"its χ² there is {chi_square(sides):.4g}"
    else:
        best = allowed.splits[0]
        gains = f"{gain(sides):.4f} bits, and X{best} gains {gain(node.separating[best]):.4f}"
        id, reason = "not-best-gain", f"that gains {gains}".replace("-0.0000", "0.0000")
    return Flaw(id, f"{node.place} it splits on X{feature}, yet {reason}.")
