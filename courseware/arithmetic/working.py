"""Write a formula out, and vary it in the ways that people miscalculate."""

import re
from collections.abc import Callable, Iterator

from courseware.arithmetic.display import plain
from courseware.arithmetic.formulas import Node
from courseware.arithmetic.operations import ARITHMETIC

BINDING = {"+": 1, "−": 1, "×": 2, "÷": 2, "minus": 3, "^": 4}
CONFUSED = {"+": "−×", "−": "+÷", "×": "÷+", "÷": "×−", "^": "×"}
TESTS = ("compare", "and", "or", "not")
OTHER_EDGE = {"<": "≤", "≤": "<", ">": "≥", "≥": ">"}
OTHER_SUMMARY = {"sum": "mean", "mean": "sum"}


def written(node: Node, term: Callable[[Node], str | None] = lambda _: None) -> str:
    """The formula with the brackets that it needs. `term` may write any part in its own way."""

    def part(inner: Node, binding: float = 0) -> str:
        text = written(inner, term)
        is_test = inner.op in (*TESTS, "if") and term(inner) is None
        strength = (inner.op == "compare") / 2 if is_test else BINDING.get(inner.op, 5)
        loose = strength < binding or (binding >= 1 and text.startswith("-"))
        return f"({text})" if loose else text

    op, args, value = node
    if (text := term(node)) is not None:
        return text
    if op in ARITHMETIC:
        left = part(args[0], BINDING[op] + (op == "^"))
        right = part(args[1], BINDING[op] + (op in "−÷"))
        return f"{left}^{right}" if op == "^" else f"{left} {op} {right}"
    match op:
        case "minus":
            return f"−{part(args[0], BINDING[op])}"
        case "literal" if not isinstance(value, str | bool):
            return plain(value)
        case "compare":
            sides = (f" {sign} {part(side)}" for sign, side in zip(value, args[1:], strict=True))
            return part(args[0]) + "".join(sides)
        case "and" | "or":
            return f" {op} ".join(part(arg, 0.5) for arg in args)
        case "not":
            return f"not {part(args[0], 1)}"
        case "if":
            return f"{part(args[1], 0.5)} if {part(args[0])}, or else {part(args[2])}"
        case "field":
            return f"{part(args[0])}.{value}"
        case "item":
            return f"{part(args[0])}[{part(args[1])}]"
        case "call" if len(args) == 1 and re.fullmatch(r"\([^()]*\)", text := part(args[0])):
            return f"{value}{text}"
        case "call" | "list":
            return f"{value or ''}({', '.join(map(part, args))})"
    return "…" if value is None else str(value)


def rewrites(
    node: Node, change: Callable[[Node], Iterator[tuple[str, Node]]]
) -> Iterator[tuple[str, Node]]:
    """Every formula that differs from this one by one change, made at any one place."""
    yield from change(node)
    for index, arg in enumerate(node.args):
        for label, changed in rewrites(arg, change):
            yield label, node._replace(args=(*node.args[:index], changed, *node.args[index + 1 :]))


def miscalculations(node: Node) -> Iterator[tuple[str, Node]]:
    """The usual ways to get this one step wrong."""
    if node.op == "call" and len(node.args) == 1:
        yield "step-left-out", node.args[0]
    if node.op == "item" and node.args[1].op in TESTS:
        yield "not-selected", node.args[0]
        yield from _with_another_test(node)
    if node.op == "call" and node.value in OTHER_SUMMARY and len(node.args) == 1:
        if node.args[0].op in (*ARITHMETIC, *TESTS):
            yield "total-or-mean", node._replace(value=OTHER_SUMMARY[node.value])
        if node.args[0].op in TESTS:
            yield from _with_another_test(node)
    if node.op not in ARITHMETIC:
        return
    op, (left, right), _ = node
    yield "step-left-out", left
    if op != "^":
        yield "step-left-out", right
    if op in "−÷":
        yield "wrong-way-round", Node(op, (right, left))
    for other in CONFUSED[op]:
        yield "wrong-operation", Node(other, node.args)
    if BINDING.get(left.op, 5) < BINDING[op] and left.op != "minus":
        yield "brackets", Node(left.op, (left.args[0], Node(op, (left.args[1], right))))
    if BINDING.get(right.op, 5) <= BINDING[op] and right.op != "minus":
        yield "brackets", Node(right.op, (Node(op, (left, right.args[0])), right.args[1]))


def _with_another_test(node: Node) -> Iterator[tuple[str, Node]]:
    """The node with the test that is its last part reversed, or wrong at its boundary."""
    *before, test = node.args
    yield "other-side", node._replace(args=(*before, Node("not", (test,))))
    if test.op == "compare":
        signs = tuple(OTHER_EDGE.get(sign, sign) for sign in test.value)
        yield "boundary", node._replace(args=(*before, test._replace(value=signs)))
