"""The wrong values that a formula's usual slips produce."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from courseware.arithmetic.display import rounded
from courseware.arithmetic.formulas import Node
from courseware.arithmetic.operations import FormulaError
from courseware.arithmetic.working import BINDING, miscalculations, rewrites
from courseware.course.quantities import QUANTITIES
from courseware.course.quantities.base import Slip
from courseware.course.scope import Scope
from courseware.course.values import Record, Value

MISCALCULATIONS = {
    "step-left-out": "One step of the calculation is missing. Did you use everything you need?",
    "wrong-way-round": "Two values changed places in a subtraction or division. Which comes first?",
    "wrong-operation": "One step uses the wrong operation. What should each step do?",
    "brackets": "The steps were done in the wrong order. Which part needs brackets?",
    "early-rounding": "A value was rounded on the way. What do you get with every decimal kept?",
    "wrong-column": "That reads a value from the wrong column. Which one does the question name?",
    "wrong-row": "That reads a value from the wrong row. Which one does the question name?",
}


def quantity_slips(node: Node, scope: Scope, rare: bool) -> Iterator[tuple[Slip, Value]]:
    """The formula's value with each slip that a quantity in it knows."""
    if node.op == "call":
        with suppress(FormulaError):  # It may stand in a branch that is not taken.
            args = [scope.compute(arg) for arg in node.args]
            yield from QUANTITIES[node.value].slips_for(args, rare)
    if node.op not in BINDING and not rare:
        return  # Inside a lookup or a test, a slip often changes nothing, and that is no accident.
    for index, arg in enumerate(node.args):
        for slip, value in quantity_slips(arg, scope, rare) if arg.args else ():
            parts = (*node.args[:index], Node("literal", value=value), *node.args[index + 1 :])
            with suppress(FormulaError):
                yield slip, scope.compute(node._replace(args=parts))


def formula_slips(node: Node, scope: Scope) -> Iterator[tuple[Slip, Value]]:
    """The formula's value with one step miscalculated, rounded or misread."""

    def changes(part: Node) -> Iterator[tuple[str, Node]]:
        yield from miscalculations(part)
        with suppress(FormulaError):
            for label, value in _misreadings(part, part is node, scope):
                yield label, Node("literal", value=value)

    for label, changed in rewrites(node, changes):
        with suppress(FormulaError):
            # Rounding any part to any length yields so many values that some match by chance.
            slip = Slip(label, MISCALCULATIONS[label], True, long_shot=label == "early-rounding")
            yield slip, scope.compute(changed)


def _misreadings(part: Node, whole: bool, scope: Scope) -> Iterator[tuple[str, Value]]:
    if part.op == "literal" or not isinstance(value := scope.compute(part), Fraction):
        return
    if not whole:
        yield from (("early-rounding", rounded(value, places)) for places in (1, 2, 3))
    row = scope.compute(part.args[0]) if part.op == "field" else None
    if isinstance(row, Record) and (table := row.owner):
        yield from (("wrong-column", other) for other in row.values())
        if len(table.rows) <= 10:  # In a long table, nearly any number is some row's.
            yield from (("wrong-row", x[part.value]) for x in table.rows if part.value in x)
