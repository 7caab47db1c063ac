"""Read the text of rpart's `print(fit)`, and find that tree's true pruning path."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple, NoReturn

from courseware.explore.model import Pruning, Subtree
from courseware.figures.layout import leaves_text
from courseware.files import Fault, InputError
from courseware.files.delimited import text_of
from courseware.pruning import pruning_path
from courseware.subject.labs.drawing import NodeText, Sketch, rows_text

MAX_BYTES = 10 * 2**20
MAX_LINE = 10_000
# Lines of print(fit), or of printcp(fit). knitr and reprex put ## or #> before them.
SIGNS = re.compile(rb"(?m)^[#> \t\xef\xbb\xbf\xff\xfe]*+(1\) +root|node\), split|CP +nsplit)")
NODE = re.compile(r"[#>\s]*+(\d{1,18})\)\s+(.*)")
NUMBER = r"-?\d{1,60}(?:[.,]\d{1,60})?(?:e[-+]?\d\d?)?"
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
    chances: bool
    readings: list[NodeFields]


def is_printout(content: bytes) -> bool:
    # Without its zero bytes, the UTF-16 that PowerShell saves is plain enough to recognise.
    return bool(SIGNS.search(content[: 2**20].replace(b"\0", b"").replace(b"\r", b"\n")))


def read_printout(file: str, content: bytes) -> Pruning:
    if len(content) > MAX_BYTES:
        _refuse(
            file, None, f"This is over the limit of {MAX_BYTES >> 20} MB. Print a smaller tree."
        )
    text = text_of(content)
    lines, more = _first_tree(file, re.split(r"\r\n?|\n", text))
    nodes = _settle(file, lines)
    ids, readings = list(nodes), list(nodes.values())
    place = {node: index for index, node in enumerate(ids)}
    left, right = ([place.get(2 * node + side, -1) for node in ids] for side in (0, 1))
    path = pruning_path(left, right, [each.loss for each in readings])

    rows, root = readings[0].rows, Fraction(readings[0].loss) or 1
    steps = [
        Subtree(float(alpha / rows), float(alpha / root), leaves, float(risk / rows))
        for alpha, leaves, risk, _ in path
    ]
    cut_at = {node: index for index, step in enumerate(path) for node in step.cut}
    # Priors, weights and loss matrices make the loss something other than a count of rows.
    classes = lines[1].chances and "n, deviance" not in text
    counts = classes and all(r.loss == int(r.loss) < r.rows for r in readings)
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
    notes = ["A printout holds no rows, so nothing is cross-validated or held out."]
    if not counts:
        notes.append("The path is exact for the losses as printed, which R has rounded.")
    if more:
        notes.append(f"Another tree starts on line {more}. Only the first is read.")
    return Pruning(
        f"A tree of {leaves_text(len(ids) // 2 + 1)} that rpart grew on {rows_text(rows)}.",
        notes,
        "error rate" if counts else "mean loss" if classes else "mean deviance",
        rows,
        steps,
        cache(lambda: Sketch(words, ids)),
        lambda step: [cut_at.get(node, len(path)) > step for node in range(len(ids))],
    )


def _refuse(file: str, line: int | None, message: str) -> NoReturn:
    raise InputError(Fault(file, line, message))


def _first_tree(file: str, text: list[str]) -> tuple[dict[int, NodeLine], int | None]:
    """Its lines by node, and where a second tree starts. Prompts and messages are passed over."""
    lines: dict[int, NodeLine] = {}
    due: list[int] = []  # The nodes still to come, the next one last.
    for number, line in enumerate(text, start=1):
        if not (found := NODE.match(line)):
            continue
        node, rest = int(found[1]), found[2].rstrip()
        if node == 1 and rest.startswith("root") and not due:
            if lines:
                return lines, number
            due = [1]
        if not due:
            if lines and node // 2 in lines:
                _refuse(file, number, f"Node {node} comes after the tree has ended. {AGAIN}")
            continue
        if node != due[-1]:
            _refuse(file, number, f"Node {due[-1]} should come here, not node {node}. {AGAIN}")
        lines[due.pop()] = read = _line(number, rest)
        if not read.readings or read.chances != lines[1].chances:
            _refuse(file, number, f"This line is cut short, or is not as rpart writes it. {AGAIN}")
        due += [] if read.leaf else [2 * node + 1, 2 * node]
    if not lines:
        cause = "There is no line “1) root” here. The path needs print(fit), and not printcp(fit)."
        _refuse(file, None, f"{cause} {AGAIN}")
    if due:
        last = max(line.number for line in lines.values())
        _refuse(file, last, f"The tree stops here, but node {due[-1]} is still to come. {AGAIN}")
    return lines, None


def _line(number: int, text: str) -> NodeLine:
    leaf, text = text.endswith("*"), text.removesuffix("*").rstrip()
    if len(text) > MAX_LINE:
        return NodeLine(number, leaf, False, [])
    chances = CHANCES.search(text)
    readings = list(_readings(text[: chances.start()].rstrip() if chances else text))[-8:]
    if not chances:
        return NodeLine(
            number, leaf, False, [r for r in readings[-1:] if re.fullmatch(NUMBER, r.answer)]
        )
    # Unless there are priors or weights, the loss is the rows outside the likeliest class.
    wrong = 1 - max(map(_decimal, re.findall(NUMBER, chances[0])), default=Decimal())
    return NodeLine(
        number, leaf, True, sorted(readings, key=lambda r: abs(r.loss / r.rows - wrong))
    )


def _readings(text: str) -> Iterator[NodeFields]:
    for found in FIELDS.finditer(text):
        split = text[: found.start()]
        if int(found[1]) and not split.endswith(("<", ">", ">=")):
            yield NodeFields(split, int(found[1]), _decimal(found[2]), found[3])
            if PLAIN_SPLIT.fullmatch(split):
                return


def _decimal(text: str) -> Decimal:
    return Decimal(text.replace(",", "."))


def _settle(file: str, lines: dict[int, NodeLine]) -> dict[int, NodeFields]:
    """For each node, parents first, the reading by which two children share their parent's rows."""
    nodes = {1: lines[1].readings[0]}
    for node, line in lines.items():
        if line.leaf:
            continue
        parent = nodes[node]
        # Rows that lack the split's variable may stay behind, so the sum can fall short.
        pairs = [
            (yes, no)
            for yes, no in product(lines[2 * node].readings, lines[2 * node + 1].readings)
            if yes.rows + no.rows <= parent.rows
            and not (line.chances and yes.loss + no.loss > parent.loss * Decimal("1.01"))
        ]
        if not pairs:
            cause = f"The children of node {node} have more rows or more loss than it has."
            _refuse(file, line.number, f"{cause} {AGAIN}")
        nodes[2 * node], nodes[2 * node + 1] = max(pairs, key=lambda p: p[0].rows + p[1].rows)
    return nodes


def _question(split: str) -> str:
    """`mass< 37.5` as `mass < 37.5`, and `kind=a,b` as `kind = a,b`."""
    return re.sub(r"\s*(>=|<|=)\s*", lambda m: f" {m[1].replace('>=', '≥')} ", split, count=1)
