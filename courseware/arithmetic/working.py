"""Write a formula out, and vary it in the ways that people miscalculate."""

from collections.abc import Callable, Iterator

from courseware.arithmetic.display import plain
from courseware.arithmetic.formulas import Node
from courseware.arithmetic.operations import ARITHMETIC

BINDING = {"+": 1, "−": 1, "×": 2, "÷": 2, "minus": 3, "^": 4}
CONFUSED = {"+": "−×", "−": "+÷", "×": "÷+", "÷": "×−", "^": "×"}


def written(node: Node, term: Callable[[Node], str | None] = lambda _: None) -> str:
    """The formula with the brackets that it needs. `term` may write any part in its own way."""

    def part(inner: Node, binding: int = 0) -> str:
        text = written(inner, term)
        loose = BINDING.get(inner.op, 5) < binding or (binding and text.startswith("-"))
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
        case "field":
            return f"{part(args[0])}.{value}"
        case "item":
            return f"{part(args[0])}[{part(args[1])}]"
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
