"""A fitted tree as a picture and a table, cut anywhere."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import NamedTuple

from courseware.figures import Drawing, Node, Table
from courseware.subject.labs.data import Dataset
from courseware.trees import Tree
from courseware.trees.arrays import Mask

COLUMNS = ("Node", "Asks", "Yes", "No", "Predicts", "Training rows")


class NodeText(NamedTuple):
    """What one node says, as a branch and as a leaf."""

    yes: int  # Its children, or -1.
    no: int
    question: str
    answer: str
    detail: str


class Sketch:
    """A tree's words, written once, so that drawing it again at another cut is cheap."""

    def __init__(self, words: Sequence[NodeText], numbers: Sequence[int] = ()) -> None:
        """Node 0 is the root, and a parent comes before its children."""
        self.words = words
        names = list(map(str, numbers or range(len(words))))
        self._edges = [""] * len(words)
        for each in words:
            if each.yes >= 0:
                self._edges[each.yes], self._edges[each.no] = "yes", "no"
        self._leaves = [
            Node(each.answer, each.detail, (), edge, each.yes >= 0)
            for each, edge in zip(words, self._edges, strict=True)
        ]
        self._rows = [
            (
                (name, "", "", "", each.answer, each.detail),
                (name, each.question, names[each.yes], names[each.no], each.answer, each.detail),
            )
            for name, each in zip(names, words, strict=True)
        ]

    def drawing(self, splitting: Sequence[bool] | Mask | None = None, title: str = "") -> Drawing:
        """The tree in which only these nodes split. A branch that is lost is marked as cut."""
        words, nodes = self.words, self._leaves.copy()
        shown, forks, rows = [0], [], []
        for node in shown:
            splits = words[node].yes >= 0 and (splitting is None or bool(splitting[node]))
            rows.append(self._rows[node][splits])
            if splits:
                forks.append(node)
                shown += words[node][:2]
        for node in reversed(forks):
            yes, no, question, _, _ = words[node]
            nodes[node] = Node(question, "", (nodes[yes], nodes[no]), self._edges[node])
        return Drawing(title, nodes[0], Table(title, COLUMNS, rows))


def draw_tree(tree: Tree, data: Dataset | None = None, *, title: str = "") -> Drawing:
    return sketch(tree, data).drawing(title=title)


def sketch(tree: Tree, data: Dataset | None = None) -> Sketch:
    """`data` supplies the names behind the codes of classes and categories."""
    rows = tree.rows.tolist()
    if tree.classes is None:
        answers = [_short(mean) for mean in tree.prediction.tolist()]
        details = list(map(rows_text, rows))
    else:
        labels = tree.prediction.tolist()
        answers = [data.classes[label] if data else str(label) for label in labels]
        details = list(map(rows_text, rows, tree.errors.tolist()))
    questions = [""] * len(rows)
    incomplete = data.incomplete if data else []
    for node in tree.inner.tolist():
        questions[node] = _question(tree, node, data.levels if data else {})
        # Held-out rows can lack a value that no training row lacked here.
        unlearnt = tree.feature[node] in incomplete and not tree.learnt_missing_left(node)
        if unlearnt and tree.missing_left[node]:
            questions[node] += " or missing"
    return Sketch(
        list(map(NodeText, tree.left.tolist(), tree.right.tolist(), questions, answers, details))
    )


def rows_text(rows: int, wrong: int | None = None) -> str:
    """A leaf's training rows; for a class, after how many of them it gets wrong."""
    if wrong is not None:
        return f"{wrong:,}/{rows:,} wrong"
    return "1 row" if rows == 1 else f"{rows:,} rows"


def _question(tree: Tree, node: int, levels: Mapping[int, Sequence[str]]) -> str:
    column = int(tree.feature[node])
    if column not in levels or tree.categories(node) == (None,) or tree.threshold[node] == inf:
        return tree.question(node)
    # Two categories are split as the numbers 0 and 1, and 0 goes left.
    codes = tree.categories(node) if column in tree.schema.categories else (0,)
    named = [levels[column][int(code)] for code in codes if code is not None]
    if tree.learnt_missing_left(node):
        named.append("missing")
    return f"{tree.schema.names[column]} = {' or '.join(named)}"


def _short(mean: float) -> str:
    return f"{mean:.0f}" if 1000 <= abs(mean) < 1e15 else f"{mean:.4g}"
