"""Points in a plane as a value: their splits, the tree that grows on them, and its regions."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import lru_cache
from math import inf
from operator import itemgetter

from courseware.arithmetic.operations import FormulaError
from courseware.course.quantities.base import WANTED, Quantity
from courseware.course.values import Record, Rows, Value
from courseware.figures import Dot, Frames, Plane, Split
from courseware.figures.regions import (
    Region,
    all_regions,
    counts,
    divide,
    gini,
    half_past,
    leaves,
    listed_plane,
    places,
    question,
    sides,
    with_tree,
)
from courseware.subject.quantities.pictures import staircase
from courseware.subject.quantities.whole_tree import Fork, Tree, pruned_at, tree_path

NO_LIMIT = 1000


class Points(Rows):
    """A row for each point, with `x`, `y`, `label` and `trains`, which is false if it is held out.

    It also has the training points' `cases`, `counts` and `gini`, and `held_out`, a count.
    """

    def __init__(self, plane: Plane) -> None:
        self.plane = plane
        rows = [
            Record(*_point(x, y, plane.classes[label], trains))
            for dots, trains in ((plane.points, True), (plane.held_out, False))
            for x, y, label in dots
        ]
        super().__init__(plane.title, rows, plane.note)
        self.update(_tally(plane.points), held_out=Fraction(len(plane.held_out)))
        self.draw = lambda: listed_plane(plane._replace(held_out=()))


WANTED[Points] = "points"


@lru_cache(1024)
def _point(x: int, y: int, label: str, trains: bool) -> tuple[str, dict[str, Value]]:
    return f"({x}, {y})", {"x": Fraction(x), "y": Fraction(y), "label": label, "trains": trains}


def _tally(dots: Sequence[Dot]) -> dict[str, Fraction | list[Fraction]]:
    return {"cases": Fraction(len(dots)), "counts": _counts(dots), "gini": gini(dots)}


def _counts(dots: Sequence[Dot]) -> list[Fraction]:
    return list(map(Fraction, counts(dots)))


def purest_splits(region: Region) -> list[Split]:
    """All the splits of least Gini that leave a point on each side: across first, lowest first."""
    return [
        Split(region.name, axis, half_past(whole))
        for axis, below, above in purest_gaps(region.points)
        for whole in range(below, above)
    ]


def purest_gaps(dots: Sequence[Dot]) -> list[tuple[int, int, int]]:
    """The splits of least Gini, each as its axis and the nearest places below and above it."""
    gaps: list[tuple[int, int, int]] = []
    least = inf
    size, seconds = len(dots), counts(dots)[1]
    for axis in (0, 1):
        below = yes = yes_seconds = 0
        for dot in sorted(dots, key=itemgetter(axis)):
            if yes and dot[axis] > below:
                no, no_seconds = size - yes, seconds - yes_seconds
                mixed = (
                    yes_seconds * (yes - yes_seconds) * no + no_seconds * (no - no_seconds) * yes
                )
                # It rises with Gini. One division of small whole numbers keeps every tie exact.
                if (score := mixed / (yes * no)) <= least:
                    gaps = [*(gaps if score == least else ()), (axis, below, dot[axis])]
                    least = score
            below, yes, yes_seconds = dot[axis], yes + 1, yes_seconds + dot.label
    return gaps


def tree_of(plane: Plane) -> Tree:
    """The tree that a plane's splits make, with its cuts."""
    return _tree(plane, all_regions(plane).values())


def _tree(plane: Plane, nodes: Collection[Region]) -> Tree:
    yes_sides = {node.children[0] for node in nodes if node.children}
    forks = {
        node.name: Fork(
            len(node.points),
            node.errors,
            node.children,
            question(plane, node.split) if node.split else plane.classes[node.label],
            "yes" if node.name in yes_sides else "no" if node.depth else "",
        )
        for node in nodes
    }
    return Tree("The tree", forks, plane.note, frozenset(plane.cuts), splits=plane.splits)


def plane_of(points: Points, tree: Tree) -> Plane:
    """The points, those held out too, under a tree's splits and cuts. It has no table."""
    if len(tree.grown) > 1 and not tree.splits:
        raise FormulaError("This tree has no regions. Use one that grow or stump made.")
    return points.plane._replace(splits=tree.splits, cuts=tuple(tree.cuts))


@Quantity
def grow(points: Points, depth: int = NO_LIMIT, size: int = 1) -> Tree:
    """The Gini tree, which splits no pure node, none at `depth`, and none of `size` or fewer."""
    plane = points.plane
    nodes = all_regions(plane._replace(held_out=()))
    waiting, splits = ["A"], []
    for name in waiting:
        node = nodes[name]
        if node.errors and node.depth < depth and len(node.points) > size:
            axis, below, above = purest_gaps(node.points)[0]
            splits.append(Split(name, axis, half_past((below + above) // 2)))
            divide(nodes, splits[-1])
            waiting += nodes[name].children
    return _tree(plane._replace(splits=tuple(splits)), nodes.values())


@Quantity
def split_at(points: Points, axis: str, at: Fraction) -> Record:
    """The split `axis` < `at`. It has the class counts `yes` and `no`, its `gini` and `gain`."""
    return _split_row(points.plane, _read_split(points.plane, axis, at))


def _read_split(plane: Plane, axis: str, at: Fraction) -> Split:
    if axis not in plane.axes:
        raise FormulaError(f"These points have no {axis}. Write {' or '.join(plane.axes)}.")
    split = Split("A", plane.axes.index(axis), at)
    if at not in places(all_regions(plane)["A"], split.axis):
        raise FormulaError("A split goes inside the plane, between whole numbers, as at 1.5.")
    return split


def _split_row(plane: Plane, split: Split) -> Record:
    yes, no = sides(plane.points, split)
    after = gini(yes, no)
    return Record(
        question(plane, split),
        {
            "axis": plane.axes[split.axis],
            "at": split.at,
            "yes": _counts(yes),
            "no": _counts(no),
            "gini": after,
            "gain": gini(plane.points) - after,
        },
    )


@Quantity
def best_splits(points: Points) -> list[Record]:
    """The splits of greatest Gini gain: a list, since there may be a tie."""
    plane = points.plane
    return [_split_row(plane, split) for split in purest_splits(all_regions(plane)["A"])]


@Quantity
def stump(points: Points, split: Record) -> Tree:
    """The tree of one split."""
    plane = points.plane
    return tree_of(plane._replace(splits=[_read_split(plane, split["axis"], split["at"])]))


@Quantity
def points_in(points: Points, tree: Tree, node: Record) -> Points:
    """The points that reach one node of a tree."""
    region = all_regions(plane_of(points, tree))[node.name]
    return Points(points.plane._replace(points=region.points, held_out=region.held_out))


@Quantity
def leaf_counts(points: Points, tree: Tree) -> Rows:
    """A row a leaf: `cases`, `counts`, `gini`, `label`, `errors`, `held_out`, `held_out_errors`."""
    plane = plane_of(points, tree)
    rows = [
        Record(
            leaf.name,
            {
                **_tally(leaf.points),
                "label": plane.classes[leaf.label],
                "errors": Fraction(leaf.errors),
                "held_out": Fraction(len(leaf.held_out)),
                "held_out_errors": Fraction(leaf.held_out_errors),
            },
        )
        for leaf in leaves(plane)
    ]
    table = Rows(plane.title, rows, plane.note)
    table.draw = lambda: with_tree(plane, plane.splits, plane.cuts).table
    return table


@Quantity
def held_out_errors(points: Points, tree: Tree) -> int:
    """How many held-out points the tree gets wrong."""
    return sum(leaf.held_out_errors for leaf in leaves(plane_of(points, tree)))


@Quantity
def regions(points: Points, tree: Tree, held_out: bool = False) -> Plane:
    """A picture of the points under a tree's regions. With true, held-out points show too."""
    plane = plane_of(points, tree)
    return with_tree(plane if held_out else plane._replace(held_out=()), plane.splits, plane.cuts)


@Quantity
def regions_by_price(points: Points, tree: Tree, held_out: bool = False) -> Frames:
    """As `regions`, for what the price keeps of the tree."""
    _, stairs, table, _ = staircase(tree_path(tree))
    frames = [regions(points, pruned_at(tree, stair.alpha), held_out) for stair in stairs]
    return Frames("The regions that the price keeps", stairs, frames, table, points.note)
