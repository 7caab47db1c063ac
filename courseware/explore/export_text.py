"""Read the text of scikit-learn's `export_text`, and find that tree's pruning path."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from math import log2

from courseware.explore.model import Pruning, Settings
from courseware.explore.printed import NO_ROWS, decimal, path_of_nodes, refuse
from courseware.figures.layout import leaves_text
from courseware.subject.labs.drawing import NodeText, Sketch, rows_text
from courseware.trees.training import REGRESSION

START = re.compile(r"\|-{1,40}+ ++(?:weights:|class:|value:|[^\n|]{1,200}<= +[-\di])")
# A line has a bar for each level, and dashes after the last.
BARS = re.compile(r"\|(?: *+\|)*+(-++ +)?")
SPLIT = re.compile(r"(.*\S) +(<=|>) +(-?(?:[\d.]+|inf))")
LEAF = re.compile(r"weights: +\[([^\]]*)\] +class: +(.*)")
WEIGHT = re.compile(r"\d{1,15}(?:\.\d{1,30})?")
MAX_TEXT = 100_000  # In a line, after its bars.
AGAIN = "Print it again with: export_text(tree, show_weights=True, max_depth=tree.get_depth())"
LACKING = {
    "class:": "This leaf gives its class and not its rows in each class, so no errors can be "
    f"counted and no cut can be priced. {AGAIN}",
    "value:": "This is a regression tree. export_text gives each leaf's mean, but neither its "
    "rows nor its error, so no cut can be priced. Explore the data file instead, with --target.",
    "truncated branch": "export_text stopped at its max_depth here, so the rest of this branch and "
    f"its rows are missing. {AGAIN}",
}


@dataclass
class Node:
    depth: int
    line: int = 0
    asks: tuple[str, str] = ("", "")  # A feature and a threshold.
    yes: int = -1
    no: int = -1
    weights: list[Decimal] = field(default_factory=list)  # Of each class.
    label: str = ""  # Only a leaf's is printed.

    @property
    def total(self) -> Decimal:
        return sum(self.weights, Decimal())

    @property
    def loss(self) -> Decimal:
        return self.total - max(self.weights)


def read(file: str, text: str, settings: Settings) -> Pruning:
    nodes, more = _first_tree(file, text)
    leaves = [node for node in nodes if node.yes < 0]
    for leaf in leaves:
        if len(leaf.weights) != len(leaves[0].weights):
            refuse(file, leaf.line, f"This leaf has another number of classes. {AGAIN}")
    whole = all(weight == int(weight) for leaf in leaves for weight in leaf.weights)
    if not whole and all(abs(leaf.total - 1) <= Decimal("0.02") for leaf in leaves):
        cause = "Every leaf's weights add up to 1, so they are shares, and its rows are missing."
        refuse(file, leaves[0].line, f"{cause} Upgrade scikit-learn. {AGAIN}")
    for node in reversed(nodes):
        if node.yes >= 0:
            pairs = zip(nodes[node.yes].weights, nodes[node.no].weights, strict=True)
            node.weights = [yes + no for yes, no in pairs]
    if not (total := nodes[0].total):
        refuse(file, leaves[0].line, f"Every weight is printed as 0. {AGAIN}, and more decimals.")
    if (criterion := settings.criterion or "gini") == REGRESSION:
        refuse(file, None, f"A tree of classes has no {criterion}. Leave out --criterion.")
    by_error = settings.by == "error"
    steps, splitting = path_of_nodes(
        [node.yes for node in nodes],
        [node.no for node in nodes],
        [node.loss for node in nodes],
        total,
        [] if by_error else [_impurity(node.weights, criterion) for node in nodes],
    )
    notes = [
        NO_ROWS,
        "α and cp price errors. For scikit-learn's own ccp_alpha, add --prune-by impurity."
        if by_error
        else f"α prices {criterion} impurity, as ccp_alpha does if the tree was grown by it.",
    ]
    if not whole:
        notes.append("The rows are weighted. The path is exact for the weights as printed.")
    if more:
        notes.append(f"Another tree starts on line {more}. Only the first is read.")
    grown_on = rows_text(int(total)) if whole else f"rows of total weight {total:,}"
    return Pruning(
        f"A tree of {leaves_text(len(leaves))} that scikit-learn grew on {grown_on}.",
        notes,
        "error rate" if whole else "weighted error rate",
        int(total) if whole else 0,
        steps,
        cache(lambda: Sketch([*_words(nodes, whole)])),
        splitting,
        priced_by_error=by_error,
    )


def _lines(text: str) -> Iterator[tuple[int, int, str]]:
    """The number, depth and words of each line of a tree. Prompts and prefixes are passed over."""
    lines = text.split("\n")
    start = next(at for at, line in enumerate(lines) if START.search(line))
    for number, line in enumerate(lines[start:], start + 1):
        # Where it is not printed, a notebook shows the whole text in quotes on one line.
        for part in line.split("\\n") if line.rstrip().endswith(("\\n'", '\\n"')) else [line]:
            if bars := next((found for found in BARS.finditer(part) if found[1]), None):
                yield number, bars[0].count("|"), part[bars.end() :][:MAX_TEXT].rstrip('" ')


def _first_tree(file: str, text: str) -> tuple[list[Node], int | None]:
    """Its nodes, parents first, and where a second tree starts."""
    nodes = [Node(1)]
    due = [(nodes[0], "<=")]  # A node is due, or the line that opens its no side. The next is last.
    for number, depth, words in _lines(text):
        if not due:
            if depth > 1:
                refuse(file, number, f"This line comes after the tree has ended. {AGAIN}")
            return nodes, number
        for start, message in LACKING.items():
            if words.startswith(start) and not SPLIT.fullmatch(words):
                refuse(file, number, message)
        node, sign = due.pop()
        split, leaf = SPLIT.fullmatch(words), sign == "<=" and LEAF.fullmatch(words)
        node.line = number
        if depth == node.depth and leaf and (weights := _weights(leaf[1])):
            node.weights, node.label = weights, leaf[2]
        elif depth != node.depth or not split or split[2] != sign:
            refuse(file, number, f"This line is cut short, or a line before it is missing. {AGAIN}")
        elif sign == "<=":
            node.asks, node.yes, node.no = (split[1], split[3]), len(nodes), len(nodes) + 1
            nodes += [Node(depth + 1), Node(depth + 1)]
            due += [(nodes[-1], "<="), (node, ">"), (nodes[-2], "<=")]
        elif node.asks != (split[1], split[3]):
            refuse(file, number, f"This is not the other side of the split above it. {AGAIN}")
    if due:
        last = max(node.line for node in nodes)
        refuse(file, last or None, f"The tree stops here, with branches still to come. {AGAIN}")
    return nodes, None


def _weights(text: str) -> list[Decimal]:
    """Empty unless all are numbers."""
    cells = [cell.strip() for cell in text.split(",")]
    return list(map(decimal, cells)) if all(map(WEIGHT.fullmatch, cells)) else []


def _impurity(weights: list[Decimal], criterion: str) -> float:
    """The node's impurity × its weight."""
    total, parts = float(sum(weights)), [float(weight) for weight in weights if weight]
    if criterion == "entropy":
        return sum(part * log2(total / part) for part in parts)
    return sum(part * (total - part) / total for part in parts)


def _words(nodes: list[Node], whole: bool) -> Iterator[NodeText]:
    def likeliest(node: Node) -> int:
        return node.weights.index(max(node.weights))

    # A class is named only where some leaf predicts it.
    labels = {
        likeliest(node): node.label
        for node in nodes
        if node.weights.count(max(node.weights)) == 1 and node.label
    }
    for node in nodes:
        (feature, threshold), total = node.asks, node.total
        question = f"{feature} is not missing" if threshold == "inf" else f"{feature} ≤ {threshold}"
        yield NodeText(
            node.yes,
            node.no,
            question if feature else "",
            node.label or labels.get(likeliest(node), f"class no. {likeliest(node) + 1}"),
            rows_text(int(total), int(node.loss)) if whole else f"{node.loss}/{total} wrong",
        )
