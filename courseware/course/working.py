"""The steps from a formula to its value, for the answer rung."""

from collections.abc import Iterator
from fractions import Fraction

from courseware.arithmetic.display import equals
from courseware.arithmetic.formulas import Node, evaluate
from courseware.arithmetic.working import BINDING, written
from courseware.course.quantities import QUANTITIES
from courseware.course.scope import Scope
from courseware.course.values import spoken


def working(node: Node, scope: Scope) -> list[str]:
    """The steps to a formula's value: each quantity's own, then the arithmetic that joins them."""
    if node.op == "if":
        return working(node.args[1 if evaluate(node.args[0], scope) else 2], scope)
    steps = list(_quantity_steps(node, scope))
    value = evaluate(node, scope)
    worked = steps and node.op in ("call", "field")  # Reading off a result is no further step.
    if isinstance(value, Fraction) and node.args and not worked:

        def number(part: Node) -> str | None:
            bare = part.op == "call" and not any(_quantity_steps(part, scope))
            if part.op in BINDING or (bare and all(_is_number(arg, scope) for arg in part.args)):
                return None
            return spoken(evaluate(part, scope))

        forms = [written(node).replace("_", " "), written(node, number)]
        shown = [form for form in dict.fromkeys(forms) if form != spoken(value)]
        steps.append(f"{' = '.join(shown[-1:] if steps else shown)} {equals(value)}".strip())
    return steps


def _is_number(node: Node, scope: Scope) -> bool:
    return isinstance(evaluate(node, scope), Fraction)


def _quantity_steps(node: Node, scope: Scope) -> Iterator[str]:
    for arg in node.args if node.op not in ("if", "and", "or") else ():
        yield from _quantity_steps(arg, scope)
    if node.op == "call":
        args = [evaluate(arg, scope) for arg in node.args]
        if step := QUANTITIES[node.value].working_for(args):
            yield step
