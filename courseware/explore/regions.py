"""A tree's regions on the two features that matter most, at every step of its path.

Where the tree asks about a third feature, the picture follows the branch with more training rows.
"""

from collections.abc import Iterator
from itertools import groupby, pairwise
from math import inf

import numpy as np

from courseware.arithmetic.display import counted
from courseware.explore.model import Growth
from courseware.figures import CLASS_COLOURS, Axis, Patch, Scatter, Table
from courseware.figures.scales import Point, short
from courseware.trees import Tree
from courseware.trees.arrays import Array, Ints

POINTS = 250  # The most training rows that are drawn.
STRIDES = (0.7549, 0.5698)  # Their multiples, less the whole part, fill a square evenly.
QUARTILES = (0.25, 0.5, 0.75)


class Regions:
    """The grown tree is walked once, so that drawing it again at another step is cheap."""

    def __init__(self, growth: Growth) -> None:
        self.growth, self.tree, data = growth, growth.path.grown, growth.data
        self.columns = _most_used(growth)
        rows = growth.training[~np.isnan(data.X[growth.training][:, self.columns]).any(axis=1)]
        rows = rows[:: max(-(-len(rows) // POINTS), 1)]
        named = [
            (data.features[at], data.levels.get(at, ()), data.X[rows, at]) for at in self.columns
        ]
        # With one feature, the target goes up the side.
        named = [*named, (data.target, data.classes, data.y[rows])][:2]
        self.axes = [Axis(name, names=levels) for name, levels, _ in named]
        # Rows of one category are spread over its band, so that they do not hide each other.
        spread = (np.outer(range(len(rows)), STRIDES) % 1 - 0.5) * [
            0.7 * bool(x.names) for x in self.axes
        ]
        places = np.column_stack([values for *_, values in named]) + spread
        self.points = tuple(map(tuple, places.tolist()))
        self.classes, predicted, labels = _shades(growth, self.tree.prediction, data.y[rows])
        self.labels = labels.tolist()

        # A node's own patches come before all that lie in them.
        self.patches: list[Patch] = []
        self.rows: list[list[str]] = []
        nodes: list[int] = []
        self.innermost = np.zeros(len(rows), dtype=np.intp)
        due = [(0, (-inf, -inf), (inf, inf))]
        while due:
            node, low, high = due.pop()
            if self.tree.feature[node] < 0:
                inside = ((places > low) & (places <= high)).all(axis=1)
                self.innermost[inside] = len(nodes)
            else:
                due += reversed([*self._parts(node, low, high)])
            nodes.append(node)
            self.patches.append(Patch(low, high, int(predicted[node])))
            ranges = map(_range_text, self.axes[: len(self.columns)], low, high)
            self.rows.append([str(node), *ranges, self._answer(node)])
        self.nodes = np.array(nodes)

    def _answer(self, node: int) -> str:
        value, classes = self.tree.value[node], self.growth.data.classes
        return (
            classes[self.tree.classes[value]] if self.tree.classes is not None else short(value, 4)
        )

    def _parts(self, node: int, low: Point, high: Point) -> Iterator[tuple[int, Point, Point]]:
        """The rectangles that a split makes of this one, each with the child that it goes to."""
        tree, yes, column = self.tree, int(self.tree.left[node]), int(self.tree.feature[node])
        if column not in self.columns:
            yield yes + int(tree.rows[yes + 1] > tree.rows[yes]), low, high
            return
        axis, at = self.columns.index(column), float(tree.threshold[node])
        runs = [(yes, -inf, at), (yes + 1, at, inf)]
        if codes := set(tree.categories(node)):
            every = range(len(self.axes[axis].names))
            groups = [(child, [*run]) for child, run in groupby(every, lambda x: x not in codes)]
            runs = [(yes + child, run[0] - 0.5, run[-1] + 0.5) for child, run in groups]
            runs[0] = runs[0][0], -inf, runs[0][2]
        for child, start, end in runs:
            start, end = max(start, low[axis]), min(end, high[axis])
            if start < end:
                yield (
                    (child, (low[0], start), (high[0], end))
                    if axis
                    else (child, (start, low[1]), (end, high[1]))
                )

    def at(self, step: int) -> Scatter:
        tree, splitting = self.tree, self.growth.path.splitting(step)
        reached = splitting[tree.parent[self.nodes]] | (self.nodes == 0)
        shown = (reached & ~splitting[self.nodes]).nonzero()[0]
        within = shown.searchsorted(self.innermost, side="right") - 1
        others = len(set(self.growth.path.features_used(step).tolist()) - {*self.columns})
        title, note = "Regions", "The tree asks about nothing else"
        if others:
            elsewhere = tree.rows[0] - tree.rows[np.unique(self.nodes[shown])].sum()
            title += f" · {counted(others, 'feature')} not shown"
            verb = "They send" if others > 1 else "It sends"
            note = f"{verb} {elsewhere:,} of {tree.rows[0]:,} rows elsewhere"
        headings = ["Node", *(axis.label for axis in self.axes[: len(self.columns)]), "Predicts"]
        table = Table(title, headings, [self.rows[at] for at in shown.tolist()])
        patches = [self.patches[at] for at in shown.tolist()]
        x, y = self.axes
        return Scatter(
            title,
            x,
            y,
            self.classes,
            self.points,
            self.labels,
            patches,
            within.tolist(),
            table,
            note,
        )

    @property
    def about(self) -> str:
        names = " and ".join(self.growth.data.features[at] for at in self.columns)
        total, drawn = len(self.growth.training), len(self.points)
        rows = "the" if drawn == total else f"{drawn} of the"
        gaps = {*self.columns} & {*self.growth.data.incomplete}
        return (
            f"The regions are drawn on {names}, whose splits do most in the tree of least CV "
            f"error, under {rows} {total:,} training rows. Where the tree asks about another "
            "feature, they follow the branch with more rows. The rest are sent elsewhere, to "
            f"leaves that are not drawn.{' Nor is a row that lacks either value.' if gaps else ''}"
        )


def _most_used(growth: Growth) -> list[int]:
    """By the impurity removed in the tree of least CV error, and then in the grown one."""

    def removed(tree: Tree) -> Array:
        amounts = (tree.gain * tree.rows)[tree.inner]
        return np.bincount(tree.feature[tree.inner], amounts, len(growth.data.features))

    path = growth.path
    order = np.lexsort([-removed(path.grown), -removed(path.tree(growth.best))])
    return list(map(int, order[:2]))


def _shades(growth: Growth, predicted: Array, actual: Array) -> tuple[list[str], Ints, Ints]:
    """The legend, and the place in it of each value. Numbers go by quartile."""
    classes, y, most = growth.data.classes, growth.data.y[growth.training], len(CLASS_COLOURS)
    if not classes:
        edges = np.unique([float(short(x, 4)) for x in np.quantile(y, QUARTILES).tolist()])
        names = [_range_text(Axis(""), *pair) for pair in pairwise([-inf, *edges.tolist(), inf])]
        return names, edges.searchsorted(predicted), edges.searchsorted(actual)
    commonest = np.argsort(-np.bincount(y, minlength=len(classes)), kind="stable")
    kept = np.sort(commonest[: most - (len(classes) > most)])
    place = np.full(len(classes), most - 1)
    place[kept] = range(len(kept))
    names = [classes[at] for at in kept.tolist()] + (["others"] if len(classes) > most else [])
    return names, place[predicted], place[actual]


def _range_text(axis: Axis, low: float, high: float) -> str:
    if axis.names:
        return ", ".join(name for code, name in enumerate(axis.names) if low < code <= high)
    if low == -inf:
        return "any" if high == inf else f"≤ {high:.10g}"
    return f"> {low:.10g}" if high == inf else f"{low:.10g} to {high:.10g}"
