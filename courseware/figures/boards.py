"""Pictures that a learner changes by hand, and how each state of one is written as an answer.

A state is a plane with the learner's splits or cuts. No board knows which state is best.
"""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil, floor

from courseware.arithmetic.display import equals, fixed, plain
from courseware.arithmetic.typed import Unreadable
from courseware.figures import Drawing, Figure, Node, Plane, Split
from courseware.figures.layout import CUT
from courseware.figures.regions import (
    HALF,
    Region,
    all_regions,
    divide,
    gini,
    leaves,
    places,
    question,
    with_tree,
)

NO_CUTS = "none"
LETTERS = (
    "The whole plane is A. Each split makes the next two letters, and the first of them is left "
    "or below."
)
# A written answer has no running count beside it.
GINI = (
    "A side's Gini is 1 − p² − q², where p and q are its two classes' shares. Weight each side by "
    "its share of the points."
)
SPLIT = re.compile(r"(?:(\w+) ?: ?)?([^<>≤≥]+?) ?([<>]=?|[≤≥]) ?([0-9]{1,9}(?:[.,][0-9]{1,9})?)")


def errors(plane: Plane) -> int:
    return sum(leaf.errors for leaf in leaves(plane))


@dataclass(frozen=True)
class SplitBoard:
    plane: Plane = field(hash=False)
    most: int  # How many splits may be placed.

    @property
    def instructions(self) -> str:
        return f"{self.notation} {GINI}" if self.most == 1 else self.notation

    @property
    def notation(self) -> str:
        across, up = self.plane.axes
        if self.most == 1:
            return f"One split, in the form {across} < 1.5 or {up} < 1.5."
        return (
            f"Up to {self.most} splits in order, each after the leaf that it divides, in the form "
            f"A: {across} < 1.5; C: {up} < 1.5. {LETTERS}"
        )

    @property
    def among_choices(self) -> str:
        """What to say where written answers are offered."""
        if self.most == 1:
            return f"Choose one split. {GINI}"
        return f"Choose one list of splits. Each follows the leaf that it divides. {LETTERS}"

    @property
    def figures(self) -> tuple[Figure, ...]:
        return (self.plane,)

    def read(self, text: str) -> Plane:
        parts = [" ".join(x.split()) for x in re.split(r"[;\n]|,(?![0-9])", text) if x.strip()]
        if len(parts) > self.most:
            raise Unreadable(f"That is too many splits. {self.notation}")
        regions, splits = all_regions(self.plane), []
        for part in parts:
            splits.append(self._split(part))
            try:
                divide(regions, splits[-1])
            except ValueError as error:
                raise Unreadable(f"{part} cannot be placed. {error}") from None
        return self.plane._replace(splits=tuple(splits))

    def _split(self, text: str) -> Split:
        """Points lie on whole numbers, so x < 6, x ≤ 5 and x > 5 are all the split at 5.5."""
        axes = [" ".join(name.casefold().split()) for name in self.plane.axes]
        if not (found := SPLIT.fullmatch(text)) or found[2].casefold() not in axes:
            raise Unreadable(f"That is not a split. {self.notation}")
        number = Fraction(found[4].replace(",", "."))
        at = ceil(number) - HALF if found[3] in ("<", ">=", "≥") else floor(number) + HALF
        return Split((found[1] or "A").upper(), axes.index(found[2].casefold()), at)

    def write(self, plane: Plane) -> str:
        return "; ".join(
            f"{split.node}: {question(plane, split)}" if self.most > 1 else question(plane, split)
            for split in plane.splits
        )

    def moves(self, plane: Plane) -> dict[Split, Plane]:
        """Each split that can be placed, and what it leads to. An only split is moved."""
        kept = plane._replace(splits=()) if self.most == 1 else plane
        return {
            (split := Split(leaf.name, axis, at)): kept._replace(splits=(*kept.splits, split))
            for leaf in (leaves(kept) if len(kept.splits) < self.most else ())
            for axis in (0, 1)
            for at in places(leaf, axis)
        }

    def undo(self, plane: Plane) -> Plane:
        return plane._replace(splits=plane.splits[:-1])

    def score(self, plane: Plane) -> Fraction:
        return gini(*(leaf.points for leaf in leaves(plane)))

    def readings(self, plane: Plane) -> list[tuple[str, str]]:
        return [
            ("Splits", f"{len(plane.splits)} of {self.most}"),
            ("Errors", f"{errors(plane)} of {len(plane.points)}"),
            ("Gini", fixed(self.score(plane), 4)),
        ]


@dataclass(frozen=True)
class CutBoard:
    plane: Plane = field(hash=False)
    price: Fraction

    @property
    def instructions(self) -> str:
        return f"The letters of the nodes to cut, with commas between them, or {NO_CUTS}."

    @property
    def among_choices(self) -> str:
        return "Choose the nodes to cut at."

    @property
    def figures(self) -> tuple[Figure, ...]:
        return self.drawing(self.plane), self.plane

    def read(self, text: str) -> Plane:
        names = [x for x in re.findall(r"[^\s,;.]+", text.upper()) if x not in ("AND", "CUT", "AT")]
        if names == [NO_CUTS.upper()]:
            return self.plane
        forks = [split.node for split in self.plane.splits]
        if not {*names} <= {*forks}:
            raise Unreadable(f"Only a node that splits can be cut: {', '.join(forks)}.")
        return self.plane._replace(cuts=tuple(dict.fromkeys(names)))

    def write(self, plane: Plane) -> str:
        return ", ".join(plane.cuts) or NO_CUTS

    def moves(self, plane: Plane) -> dict[Split, Plane]:
        """Each split in view, from the top down, and the tree with it cut or restored."""
        regions = all_regions(plane)
        moves, waiting = {}, [regions["A"]]
        while waiting:
            if not (split := (node := waiting.pop()).split):
                continue
            if node.name in plane.cuts:
                moves[split] = plane._replace(cuts=tuple(x for x in plane.cuts if x != node.name))
            else:
                moves[split] = plane._replace(cuts=(*plane.cuts, node.name))
                waiting += (regions[child] for child in reversed(node.children))
        return moves

    def undo(self, plane: Plane) -> Plane:
        return plane._replace(cuts=plane.cuts[:-1])

    def score(self, plane: Plane) -> Fraction:
        ends, cases, (top, bottom) = leaves(plane), len(plane.points), self.price.as_integer_ratio()
        wrong = sum([leaf.errors for leaf in ends])
        return Fraction(wrong * bottom + top * len(ends) * cases, cases * bottom)

    def readings(self, plane: Plane) -> list[tuple[str, str]]:
        wrong, size, cases = errors(plane), len(leaves(plane)), len(plane.points)
        total = f"{wrong}/{cases} + {plain(self.price)} × {size} {equals(self.score(plane))}"
        return [("Errors", f"{wrong} of {cases}"), ("Leaves", str(size)), ("Score", total)]

    def drawing(self, plane: Plane) -> Drawing:
        regions = all_regions(plane)

        def node(region: Region, edge: str = "") -> Node:
            label = f"{region.name}: {region.errors}/{len(region.points)}"
            if (cut := region.name in plane.cuts) or not region.split:
                return Node(label, plane.classes[region.label], (), edge, cut)
            yes, no = (regions[name] for name in region.children)
            children = node(yes, "yes"), node(no, "no")
            return Node(label, question(plane, region.split), children, edge)

        table = with_tree(plane, plane.splits, plane.cuts).table
        return Drawing("The tree", node(regions["A"]), table, "Each node: errors/rows.")


Board = SplitBoard | CutBoard


def node_in(label: str) -> str:
    """The name of the node that has this label in a board's drawing."""
    return label.removeprefix(f"{CUT} ").partition(":")[0]


def restored(board: Board, text: str) -> Plane:
    """The state that a saved answer left, or the first if it no longer fits this board."""
    try:
        return board.read(text)
    except Unreadable:
        return board.plane
