"""What splits and cuts make of labelled points: regions, leaves and counts. All of it is exact.

The whole plane is region A. Each split makes the next two letters: first its yes side, then its no.
"""

from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from string import ascii_uppercase
from typing import NamedTuple

from courseware.figures import Dot, Plane, Split, Table

HALF = Fraction(1, 2)


class Region(NamedTuple):
    """One node of a tree: a rectangle, and the points in it."""

    name: str
    low: tuple[Fraction, Fraction]  # Its corners, as (x, y).
    high: tuple[Fraction, Fraction]
    points: Sequence[Dot]
    held_out: Sequence[Dot]
    label: int  # The class that it predicts as a leaf. At a tie it is the first.
    errors: int  # How many of its points have the other class.
    depth: int = 0
    split: Split | None = None
    children: tuple[str, ...] = ()

    @property
    def held_out_errors(self) -> int:
        return sum(dot.label != self.label for dot in self.held_out)


@cache
def half_past(whole: int) -> Fraction:
    return whole + HALF


@cache
def node_name(index: int) -> str:
    """A to Z, then A1 to Z1, and so on."""
    lap, letter = divmod(index, len(ascii_uppercase))
    return f"{ascii_uppercase[letter]}{lap or ''}"


def counts(points: Sequence[Dot]) -> tuple[int, int]:
    """How many points there are of each class."""
    second = sum([dot.label for dot in points])
    return len(points) - second, second


def sides(points: Sequence[Dot], split: Split) -> tuple[list[Dot], list[Dot]]:
    """The points that answer yes, and those that answer no."""
    axis, last = split.axis, split.at.numerator // 2
    return [x for x in points if x[axis] <= last], [x for x in points if x[axis] > last]


def gini(*groups: Sequence[Dot]) -> Fraction:
    """The Gini impurity of the groups, each weighted by its share of the points."""
    top, bottom = 0, 1
    for a, b in map(counts, filter(None, groups)):
        top, bottom = top * (a + b) + 2 * a * b * bottom, bottom * (a + b)
    return Fraction(top, bottom * sum(map(len, groups)) or 1)


def places(region: Region, axis: int) -> list[Fraction]:
    """Where a split can cross a region: half way between whole numbers."""
    return list(map(half_past, _inside(region, axis)))


def _inside(region: Region, axis: int) -> range:
    """The whole numbers that a split can follow. Fractions are too slow to compare here."""
    return range(region.low[axis].numerator // 2 + 1, region.high[axis].numerator // 2)


def all_regions(plane: Plane) -> dict[str, Region]:
    """Every node by name, parents first, as if nothing were cut.

    Raises ValueError for a split that does not cross a leaf made by the splits before it.
    """
    dots = tuple(plane.points), tuple(plane.held_out)
    return _regions(plane.width, plane.height, *dots, tuple(plane.splits)).copy()


@lru_cache(256)  # Each count, score and picture of one tree asks again.
def _regions(
    width: int, height: int, points: Sequence[Dot], held_out: Sequence[Dot], splits: Sequence[Split]
) -> dict[str, Region]:
    corner = half_past(width), half_past(height)
    regions = {"A": Region("A", (HALF, HALF), corner, points, held_out, *_vote(points, 0))}
    for split in splits:
        divide(regions, split)
    return regions


def divide(regions: dict[str, Region], split: Split) -> None:
    """Make one more split in these regions. Raises ValueError unless it crosses a leaf."""
    parent, at = regions.get(split.node), split.at
    if not parent or parent.split or split.axis not in (0, 1):
        raise ValueError(f"{split.node} is not a leaf that can be split.")
    if at.denominator != 2 or at.numerator // 2 not in _inside(parent, split.axis):
        raise ValueError(f"That split does not cross {split.node} half way between whole numbers.")
    (left, bottom), (right, top) = parent.low, parent.high
    yes_high, no_low = ((right, at), (left, at)) if split.axis else ((at, top), (at, bottom))
    names = node_name(len(regions)), node_name(len(regions) + 1)
    regions[parent.name] = parent._replace(split=split, children=names)
    for name, (low, high), points, held_out in zip(
        names,
        [(parent.low, yes_high), (no_low, parent.high)],
        sides(parent.points, split),
        sides(parent.held_out, split),
        strict=True,
    ):
        vote = _vote(points, parent.label)
        regions[name] = Region(name, low, high, points, held_out, *vote, parent.depth + 1)


def _vote(points: Sequence[Dot], otherwise: int) -> tuple[int, int]:
    """The commoner class, and how many points are not of it."""
    first, second = counts(points)
    return int(second > first) if points else otherwise, min(first, second)


def leaves(plane: Plane) -> list[Region]:
    """The regions that its splits and cuts leave, in the tree's order from left to right."""
    regions, found, waiting = all_regions(plane), [], ["A"]
    while waiting:
        region = regions[waiting.pop()]
        if not region.children or region.name in plane.cuts:
            found.append(region)
        else:
            waiting += reversed(region.children)
    return found


def question(plane: Plane, split: Split) -> str:
    return f"{plane.axes[split.axis]} < {float(split.at)}"


def with_tree(plane: Plane, splits: Sequence[Split], cuts: Collection[str] = ()) -> Plane:
    """The same points under these splits and cuts, with a table of the leaves and their counts."""
    plane = plane._replace(splits=tuple(splits), cuts=tuple(sorted(cuts)))
    columns = ["Leaf", *plane.axes, *plane.classes, "Predicts", "Errors"]
    if plane.held_out:
        columns += ["Held out", "Held-out errors"]
    rows = [
        [
            leaf.name,
            *(f"{float(a)}–{float(b)}" for a, b in zip(leaf.low, leaf.high, strict=True)),
            *map(str, counts(leaf.points)),
            plane.classes[leaf.label],
            *map(str, (leaf.errors, len(leaf.held_out), leaf.held_out_errors)),
        ][: len(columns)]
        for leaf in leaves(plane)
    ]
    return plane._replace(table=Table(plane.title, columns, rows, plane.note))


def listed_plane(plane: Plane) -> Plane:
    """The plane with a table of its training points."""
    rows = [[str(x), str(y), plane.classes[label]] for x, y, label in plane.points]
    return plane._replace(table=Table(plane.title, [*plane.axes, "Class"], rows, plane.note))
