"""Points in a plane as a value: their splits, the tree that grows on them, and its regions."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from courseware.arithmetic.operations import FormulaError
from courseware.course.quantities.base import WANTED, Quantity
from courseware.course.values import Record, Rows
from courseware.figures import Dot, Frames, Plane, Split, Table
from courseware.figures.regions import (
    HALF,
    Region,
    all_regions,
    counts,
    divide,
    gini,
    leaves,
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

        def row(dot: Dot, trains: bool) -> Record:
            x, y, label = Fraction(dot.x), Fraction(dot.y), plane.classes[dot.label]
            return Record(f"({x}, {y})", {"x": x, "y": y, "label": label, "trains": trains})

        rows = [row(dot, True) for dot in plane.points]
        super().__init__(plane.title, rows + [row(x, False) for x in plane.held_out], plane.note)
        self.update(_tally(plane.points), held_out=Fraction(len(plane.held_out)))
        self.draw = lambda: listed_plane(plane._replace(held_out=()))


WANTED[Points] = "points"


def _tally(dots: Sequence[Dot]) -> dict[str, Fraction | list[Fraction]]:
    return {"cases": Fraction(len(dots)), "counts": _counts(dots), "gini": gini(dots)}


def _counts(dots: Sequence[Dot]) -> list[Fraction]:
    return list(map(Fraction, counts(dots)))


def listed_plane(plane: Plane) -> Plane:
    """The plane with a table of its training points."""
    rows = [[str(x), str(y), plane.classes[label]] for x, y, label in plane.points]
    return plane._replace(table=Table(plane.title, [*plane.axes, "Class"], rows, plane.note))


def purest_splits(region: Region) -> list[Split]:
    """All the splits of least Gini that leave a point on each side: across first, lowest first."""
    splits = (Split(region.name, axis, at) for axis in (0, 1) for at in places(region, axis))
    scores = {split: gini(*both) for split in splits if all(both := sides(region.points, split))}
    least = min(scores.values(), default=0)
    return [split for split, score in scores.items() if score == least]


def tree_of(plane: Plane) -> Tree:
    """The tree that a plane's splits make, with its cuts."""
    nodes = all_regions(plane).values()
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
    """The points, those held out too, under a tree's splits and cuts."""
    if len(tree.grown) > 1 and not tree.splits:
        raise FormulaError("This tree has no regions. Use one that grow or stump made.")
    return with_tree(points.plane, tree.splits, tree.cuts)


@Quantity
def grow(points: Points, depth: int = NO_LIMIT, size: int = 1) -> Tree:
    """The Gini tree, which splits no pure node, none at `depth`, and none of `size` or fewer."""
    plane = points.plane
    splits = _grown_splits(plane.width, plane.height, tuple(plane.points), depth, size)
    return tree_of(plane._replace(splits=splits))


@lru_cache(64)  # Most of a lesson asks for the same tree.
def _grown_splits(
    width: int, height: int, dots: tuple[Dot, ...], depth: int, size: int
) -> tuple[Split, ...]:
    nodes = all_regions(Plane("", (), (), width, height, dots, Table("", [], [])))
    waiting, splits = ["A"], []
    for name in waiting:
        node = nodes[name]
        if node.errors and node.depth < depth and len(node.points) > size:
            split = purest_splits(node)[0]
            yes, no = ([dot[split.axis] for dot in side] for side in sides(node.points, split))
            splits.append(split._replace(at=(max(yes) + min(no)) // 2 + HALF))
            divide(nodes, splits[-1])
            waiting += nodes[name].children
    return tuple(splits)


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
    table.draw = lambda: plane.table
    return table


@Quantity
def held_out_errors(points: Points, tree: Tree) -> int:
    """How many held-out points the tree gets wrong."""
    return sum(leaf.held_out_errors for leaf in leaves(plane_of(points, tree)))


@Quantity
def regions(points: Points, tree: Tree, held_out: bool = False) -> Plane:
    """A picture of the points under a tree's regions. With true, held-out points show too."""
    plane = plane_of(points, tree)
    return plane if held_out else with_tree(plane._replace(held_out=()), plane.splits, plane.cuts)


@Quantity
def regions_by_price(points: Points, tree: Tree, held_out: bool = False) -> Frames:
    """As `regions`, for what the price keeps of the tree."""
    _, stairs, table, _ = staircase(tree_path(tree))
    frames = [regions(points, pruned_at(tree, stair.alpha), held_out) for stair in stairs]
    return Frames("The regions that the price keeps", stairs, frames, table, points.note)
