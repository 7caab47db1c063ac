"""Read the text of rpart's `print(fit)`, and find that tree's true pruning path."""

import re
from collections.abc import Collection, Iterator
from decimal import Decimal
from functools import cache
from itertools import product
from typing import NamedTuple

from courseware.explore.model import Pruning
from courseware.explore.printed import NO_ROWS, NUMBER, decimal, path_of_nodes, refuse
from courseware.figures.layout import leaves_text
from courseware.subject.labs.drawing import NodeText, Sketch, rows_text

MAX_LINE = 10_000
FEW_CLASSES = 4  # With more, rpart prints their chances to two figures, whatever `digits` is.
ROOT = re.compile(r"(?m)^(.{0,100}?)(?<!\d)1\) +root +\d")
# n, loss and yval. Categories and classes may hold spaces and digits, so there can be several.
FIELDS = re.compile(rf"(?<=\S)(?=\s+(\d{{1,15}})\s+((?!-){NUMBER})\s+(\S.*))")
CHANCES = re.compile(r"\([\d\s.,e+-]+\)$")
PLAIN_SPLIT = re.compile(rf"root|[^=]*(?:<|>=) ?{NUMBER}")
AGAIN = 'Save the whole of it in R with: writeLines(capture.output(print(fit)), "fit.txt")'


class NodeFields(NamedTuple):
    split: str
    rows: int
    loss: Decimal
    answer: str


class NodeLine(NamedTuple):
    number: int
    leaf: bool
    chances: list[Decimal]  # Of each class; none for a tree of numbers.
    readings: list[NodeFields]


def read(file: str, text: str) -> Pruning:
    lines, more = _first_tree(file, text)
    digits = _printed_digits(lines.values())
    nodes = _consistent_readings(file, lines, digits)
    ids, readings = list(nodes), list(nodes.values())
    place = {node: index for index, node in enumerate(ids)}
    left, right = ([place.get(2 * node + side, -1) for node in ids] for side in (0, 1))
    rows = readings[0].rows
    steps, splitting = path_of_nodes(left, right, [each.loss for each in readings], rows)
    heading = "".join(text.split("\n")[: lines[1].number]).rpartition("node),")[2]
    classes = bool(lines[1].chances) and "deviance" not in heading
    rates = classes and all(_counts_errors(nodes[id_], lines[id_].chances, digits) for id_ in ids)
    counts = rates and readings[0].loss < 10**digits
    words = [
        NodeText(
            yes,
            no,
            _question(readings[yes].split) if yes >= 0 else "",
            each.answer,
            rows_text(each.rows, int(each.loss) if counts else None),
        )
        for yes, no, each in zip(left, right, readings, strict=True)
    ]
    notes = [NO_ROWS]
    if not counts:
        what = "counts of errors" if rates else "losses"
        notes.append(f"The path is exact for the {what} as printed, which R has rounded.")
    if more:
        notes.append(f"Another tree starts on line {more}. Only the first is read.")
    return Pruning(
        f"A tree of {leaves_text(len(ids) // 2 + 1)} that rpart grew on {rows_text(rows)}.",
        notes,
        "error rate" if rates else "mean loss" if classes else "mean deviance",
        rows,
        steps,
        cache(lambda: Sketch(words, ids)),
        splitting,
    )


def _first_tree(file: str, text: str) -> tuple[dict[int, NodeLine], int | None]:
    """Its lines by node, and where a second tree starts. Prompts and messages are passed over."""
    lines: dict[int, NodeLine] = {}
    due: list[int] = []  # The nodes still to come, the next one last.
    # What stands before the root, such as knitr's ## or a log's time, stands before each node.
    prefix = root[1] if (root := ROOT.search(text)) else ""
    lead = " *+".join(re.sub(r"\d+", r"\\d++", re.escape(word)) for word in prefix.split())
    pattern = re.compile(rf"(?: *+{lead})?[#> ]*+(\d{{1,18}})\) +(.*)")
    for number, line in enumerate(text.split("\n"), start=1):
        if not (found := pattern.match(line)):
            continue
        node, rest = int(found[1]), found[2].rstrip('" ')
        if node == 1 and rest.startswith("root") and not due:
            if lines:
                return lines, number
            due = [1]
        if not due:
            if lines and node // 2 in lines:
                refuse(file, number, f"Node {node} comes after the tree has ended. {AGAIN}")
            continue
        if node != due[-1]:
            refuse(file, number, f"Node {due[-1]} should come here, not node {node}. {AGAIN}")
        lines[due.pop()] = read = _line(number, rest)
        if not read.readings or len(read.chances) != len(lines[1].chances):
            refuse(file, number, f"This line is cut short, or is not as rpart writes it. {AGAIN}")
        due += [] if read.leaf else [2 * node + 1, 2 * node]
    if not lines:
        cause = "There is no line “1) root” here."
        refuse(file, None, f"{cause} {AGAIN}")
    if due:
        last = max(line.number for line in lines.values())
        refuse(file, last, f"The tree stops here, but node {due[-1]} is still to come. {AGAIN}")
    return lines, None


def _line(number: int, text: str) -> NodeLine:
    leaf, text = text.endswith("*"), text.removesuffix("*").rstrip()
    if len(text) > MAX_LINE:
        return NodeLine(number, leaf, [], [])
    chances = CHANCES.search(text)
    readings = list(_readings(text[: chances.start()].rstrip() if chances else text))[-8:]
    if not chances:
        return NodeLine(
            number, leaf, [], [r for r in readings[-1:] if re.fullmatch(NUMBER, r.answer)]
        )
    shares = list(map(decimal, re.findall(NUMBER, chances[0])))
    wrong = 1 - max(shares, default=Decimal())
    return NodeLine(
        number, leaf, shares, sorted(readings, key=lambda r: abs(r.loss / r.rows - wrong))
    )


def _printed_digits(lines: Collection[NodeLine]) -> int:
    """The `digits` that R printed with, or a little less: no number shows more figures."""
    losses = (each.loss.normalize() for line in lines for each in line.readings[:1])
    chances = (x for line in lines if len(line.chances) <= FEW_CLASSES for x in line.chances if x)
    least = min((len(chance.as_tuple().digits) for chance in chances), default=3)
    return max(least, *(len(loss.as_tuple().digits) for loss in losses))


def _counts_errors(node: NodeFields, chances: list[Decimal], digits: int) -> bool:
    """Whether the loss is the rows outside the likeliest class, up to R's rounding.

    Priors, weights and a loss matrix each make it something else.
    """
    likeliest = max(chances)
    place = -2 if len(chances) > FEW_CLASSES else int(likeliest.as_tuple().exponent)
    slack = node.rows * Decimal(10) ** max(place, -12) / 2  # Later places are float noise.
    if node.loss >= 10**digits:
        slack += Decimal(10) ** (node.loss.adjusted() + 1 - digits) / 2
    return node.loss == int(node.loss) and abs(node.loss - node.rows * (1 - likeliest)) <= slack


def _readings(text: str) -> Iterator[NodeFields]:
    for found in FIELDS.finditer(text):
        split = text[: found.start()]
        if int(found[1]) and not split.endswith(("<", ">", ">=")):
            yield NodeFields(split, int(found[1]), decimal(found[2]), found[3])
            if PLAIN_SPLIT.fullmatch(split):
                return


def _consistent_readings(
    file: str, lines: dict[int, NodeLine], digits: int
) -> dict[int, NodeFields]:
    """For each node, parents first, the reading by which two children share their parent's rows."""
    nodes, rounding = {1: lines[1].readings[0]}, 1 + Decimal(10) ** (1 - min(digits, 3))
    for node, line in lines.items():
        if line.leaf:
            continue
        parent = nodes[node]
        # Rows that lack the split's variable may stay behind, so the sum can fall short.
        pairs = [
            (yes, no)
            for yes, no in product(lines[2 * node].readings, lines[2 * node + 1].readings)
            if yes.rows + no.rows <= parent.rows
            and not (line.chances and yes.loss + no.loss > parent.loss * rounding)
        ]
        if not pairs:
            cause = f"The children of node {node} have more rows or more loss than it has."
            refuse(file, line.number, f"{cause} {AGAIN}")
        nodes[2 * node], nodes[2 * node + 1] = max(pairs, key=lambda p: p[0].rows + p[1].rows)
    return nodes


def _question(split: str) -> str:
    """`mass< 37.5` as `mass < 37.5`, and `kind=a,b` as `kind = a,b`."""
    return re.sub(r"\s*(>=|<|=)\s*", lambda m: f" {m[1].replace('>=', '≥')} ", split, count=1)
