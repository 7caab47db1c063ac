"""The wrong values that a formula's usual slips produce."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain

from courseware.arithmetic.display import rounded
from courseware.arithmetic.formulas import Node
from courseware.arithmetic.operations import FormulaError
from courseware.arithmetic.working import BINDING, miscalculations, rewrites
from courseware.course.habits import IMPURITIES, UNCOMPUTABLE, Habits
from courseware.course.quantities import QUANTITIES
from courseware.course.quantities.base import Quantity, Slip, Slips
from courseware.course.scope import Scope
from courseware.course.values import Record, Value

LONGEST_TO_SLIP = 100  # Nobody works through a longer list by hand.
MISCALCULATIONS = {
    "step-left-out": "One step of the calculation is missing. Did you use everything you need?",
    "wrong-way-round": "Two values changed places in a subtraction or division. Which comes first?",
    "wrong-operation": "One step uses the wrong operation. What should each step do?",
    "brackets": "The steps were done in the wrong order. Which part needs brackets?",
    "not-selected": "That uses every item. Which ones does the question ask about?",
    "other-side": "That uses the items that fail the test. Which ones pass it?",
    "boundary": "An item on the boundary went to the wrong side. Where does an equal one belong?",
    "total-or-mean": "A total and a mean were mixed up. Which of the two is asked for?",
    "early-rounding": "A value was rounded on the way. What do you get with every decimal kept?",
    "wrong-column": "That reads a value from the wrong column. Which one does the question name?",
    "wrong-row": "That reads a value from the wrong row. Which one does the question name?",
}


def quantity_slips(node: Node, scope: Scope, rare: bool) -> Iterator[tuple[Slip, Value]]:
    """The formula's value with each slip that a quantity in it knows."""
    singles = _single_slips(node, scope.limited() if rare else scope, rare)
    if not scope.problem.lesson.has_functions_or_list_steps:
        return singles
    return chain(Habits(node, scope).slips(rare), singles)


def _single_slips(node: Node, scope: Scope, rare: bool) -> Iterator[tuple[Slip, Value]]:
    """The formula's value with a slip in just one call."""
    is_quantity = node.op == "call" and node.value not in scope.problem.lesson.function_named
    if is_quantity and node.value not in IMPURITIES and QUANTITIES[node.value].has_slips(rare):
        with suppress(FormulaError):  # It may stand in a branch that is not taken.
            yield from _slips_of(QUANTITIES[node.value], scope.arguments(node), rare)
    if node.op not in BINDING and not rare:
        return  # Inside a lookup or a test, a slip often changes nothing, and that is no accident.
    for index, arg in enumerate(node.args):
        for slip, value in _single_slips(arg, scope, rare) if arg.args else ():
            parts = (*node.args[:index], Node("literal", value=value), *node.args[index + 1 :])
            with suppress(FormulaError):
                yield slip, scope.compute(node._replace(args=parts))


def _slips_of(quantity: Quantity[..., Value], args: list[Value], rare: bool) -> Slips:
    """A call's slips. Where it goes through lists, each slip is made at every item."""
    if not quantity.itemwise or not (lists := [arg for arg in args if isinstance(arg, list)]):
        return quantity.slips_for(args, rare)
    if not rare or len(lists[0]) > LONGEST_TO_SLIP:
        return []
    rows = zip(*(x if isinstance(x, list) else [x] * len(lists[0]) for x in args), strict=False)
    found = zip(*(quantity.slips_for([*row], rare) for row in rows), strict=False)
    return [(each[0][0], [value for _, value in each]) for each in found]


def formula_slips(node: Node, scope: Scope) -> Iterator[tuple[Slip, Value]]:
    """The formula's value with one step miscalculated, rounded or misread."""
    scope = scope.limited()

    def changes(part: Node) -> Iterator[tuple[str, Node]]:
        yield from miscalculations(part)
        with suppress(*UNCOMPUTABLE):
            for label, value in _misreadings(part, part is node, scope):
                yield label, Node("literal", value=value)

    for label, changed in rewrites(node, changes):
        with suppress(*UNCOMPUTABLE):
            # Rounding any part to any length yields so many values that some match by chance.
            slip = Slip(label, MISCALCULATIONS[label], True, long_shot=label == "early-rounding")
            yield slip, scope.compute(changed)
    if scope.problem.lesson.function_named:
        for label, value in Habits(node, scope).miscalculated_functions():
            yield Slip(label, MISCALCULATIONS[label], True), value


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
