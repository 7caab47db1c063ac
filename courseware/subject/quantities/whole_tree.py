"""A whole tree as a value: its nodes, its drawing, and the trees that cuts leave of it."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

from courseware.arithmetic.display import equals, plain
from courseware.arithmetic.operations import FormulaError
from courseware.course.quantities.base import WANTED, Quantity
from courseware.course.values import Record, Rows, listed, spoken
from courseware.figures import Drawing, Node, Split, Table
from courseware.figures.layout import CUT, leaves_text
from courseware.pruning import pruning_path


class Fork(NamedTuple):
    """One node as it was grown."""

    cases: int
    errors: int
    children: tuple[str, ...] = ()
    text: str = ""
    edge: str = ""


@lru_cache(4096)
def _fields(cases: int, errors: int, below: int, leaves: int, whole: int) -> dict[str, Fraction]:
    counts = {"cases": cases, "errors": errors, "branch_errors": below, "leaves": leaves}
    rates = {"as_leaf": Fraction(errors, whole), "as_branch": Fraction(below, whole)}
    return {key: Fraction(value) for key, value in counts.items()} | rates


class Tree(Rows):
    """A table with a row for each node still standing, parents first, and the field `root`.

    A row has `cases`, `errors`, `branch_errors` and `leaves`. It also has `as_leaf`, which is
    R(t), and `as_branch`, which is R(T_t): the two counts of errors over the root's cases.
    """

    def __init__(
        self,
        title: str,
        grown: Mapping[str, Fork],
        note: str,
        cuts: frozenset[str] = frozenset(),
        earlier: "Tree | None" = None,
        splits: Sequence[Split] = (),
    ) -> None:
        self.splits = splits  # Only a tree that was grown on points has them.
        self.title, self.grown, self.cuts = title, grown, cuts
        self.earlier = earlier  # The tree before the last cut.
        self._later: dict[frozenset[str], Tree] = {}  # Keys, slips and working make the same cuts.
        names = [next(iter(grown))]
        for name in names:
            names += self._children(name)
        whole = grown[names[0]].cases
        below: dict[str, tuple[int, int]] = {}
        for name in reversed(names):
            errors = leaves = 0
            for child in self._children(name):
                errors, leaves = errors + below[child][0], leaves + below[child][1]
            below[name] = (errors, leaves) if leaves else (grown[name].errors, 1)

        def row(name: str) -> Record:
            node, (errors, leaves) = grown[name], below[name]
            return Record(name, _fields(node.cases, node.errors, errors, leaves, whole))

        super().__init__(title, list(map(row, names)), note)
        self["root"] = self.root = self.rows[0]
        self.draw = self.drawing

    def drawing(self) -> Drawing:
        return Drawing(self.title, self._drawn(self.root.name), self._table(), self._legend())

    def _children(self, name: str) -> tuple[str, ...]:
        return () if name in self.cuts else self.grown[name].children

    def children(self, node: Record) -> list[Record]:
        return [self[name] for name in self._children(node.name)]

    def tips(self, node: Record) -> list[Record]:
        """The leaves under a node."""
        return [tip for child in self.children(node) for tip in self.tips(child)] or [node]

    def gain(self, node: Record) -> Fraction:
        """The errors that a node's own split saves."""
        saved: Fraction = node["errors"] - sum(child["errors"] for child in self.children(node))
        return saved

    def without(self, names: Iterable[str]) -> "Tree":
        cuts = self.cuts | {*names}
        if cuts not in self._later:
            self._later[cuts] = Tree(self.title, self.grown, self.note, cuts, self, self.splits)
        return self._later[cuts]

    @cached_property
    def steps(self) -> list[tuple[Fraction, list[str]]]:
        """The price of each weakest-link cut, and the nodes that it turns into leaves."""
        place = {row.name: index for index, row in enumerate(self.rows)}
        pairs = [[place[c] for c in self._children(row.name)] or [-1, -1] for row in self.rows]
        left, right = zip(*pairs, strict=True)
        path = pruning_path(left, right, self["as_leaf"])
        return [(step.alpha, [self.rows[i].name for i in step.cut]) for step in path if step.cut]

    def _drawn(self, name: str) -> Node:
        node, cut = self.grown[name], name in self.cuts
        children = [self._drawn(child) for child in self._children(name)]
        label = f"{name}: {node.errors}/{node.cases}"
        return Node(label, "" if cut else node.text, children, node.edge, cut)

    def _table(self) -> Table:
        cells = [
            [row.name, spoken(row["cases"]), spoken(row["errors"]), self._below(row)]
            for row in self.rows
        ]
        return Table(self.title, ["Node", "Rows", "Errors as a leaf", "Below it"], cells, self.note)

    def _below(self, node: Record) -> str:
        if children := self._children(node.name):
            return listed(children)
        return "leaf (cut)" if node.name in self.cuts else "leaf"

    def _legend(self) -> str:
        return f"Each node: errors/rows. {f'{CUT} is a cut. ' if self.cuts else ''}{self.note}"


WANTED[Tree] = "a tree"


@Quantity
def links(rows: list[Record]) -> list[Record]:
    """The nodes of a tree that still split, or the rows of a table with more than one leaf."""
    return [row for row in rows if row["leaves"] > 1]


@Quantity
def cut(tree: Tree, *nodes: Record) -> Tree:
    """The tree with each of these nodes made a leaf, in turn."""
    for node in nodes:
        if node.name not in tree or not tree.children(node):
            raise FormulaError(f"{node.name} does not split in this tree. Cut a node that does.")
        tree = tree.without([node.name])
    return tree


@Quantity
def after_cuts(tree: Tree, count: int) -> Tree:
    """The tree after this many weakest-link cuts. Links that tie go in one cut."""
    if not 0 <= count <= len(tree.steps):
        raise FormulaError(f"This tree is down to its root after {len(tree.steps)} cuts.")
    for _, names in tree.steps[:count]:
        tree = tree.without(names)
    return tree


@Quantity
def pruned_at(tree: Tree, alpha: Fraction) -> Tree:
    """The tree that a price of α per leaf keeps. At a tie it is the smaller one."""
    return after_cuts(tree, sum(price <= alpha for price, _ in tree.steps))


@pruned_at.working
def _pruned_working(tree: Tree, alpha: Fraction) -> str:
    cuts = listed(f"at {listed(names)} when α {equals(price)}" for price, names in tree.steps)
    size = leaves_text(int(pruned_at(tree, alpha).root["leaves"]))
    return f"Pruning cuts {cuts}. So α = {plain(alpha)} keeps {size}."


@Quantity
def stopped(tree: Tree, gain: Fraction) -> Tree:
    """What grows of the tree if each split on its own must lower the error rate by `gain`."""
    needed = gain * tree.root["cases"]
    return tree.without(node.name for node in links(tree.rows) if tree.gain(node) < needed)


@stopped.working
def _stopped_working(tree: Tree, gain: Fraction) -> str:
    grown = stopped(tree, gain)
    gains = listed(
        f"{node.name} saves {plain(tree.gain(node) / tree.root['cases'])}"
        for node in links(tree.rows)
        if node.name in grown
    )
    size = leaves_text(int(grown.root["leaves"]))
    return f"A split must save {plain(gain)}. Splitting {gains}, so growth ends with {size}."


@Quantity
def tree_path(tree: Tree) -> Rows:
    """The tree and what each weakest-link cut leaves, as a table for `staircase` or `path`.

    Each row has `leaves`, `error`, and the `alpha` of the cut that made it.
    """
    labels = [(Fraction(0), "whole tree")]
    labels += [(alpha, f"cut at {listed(names)}") for alpha, names in tree.steps]
    roots = [after_cuts(tree, count).root for count in range(len(labels))]
    rows = [
        Record(name, {"leaves": root["leaves"], "error": root["as_branch"], "alpha": alpha})
        for (alpha, name), root in zip(labels, roots, strict=True)
    ]
    return Rows(tree.title, rows, tree.note)
