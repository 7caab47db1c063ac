"""The steps from a formula to its value, for the answer rung, in the words on the screen."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from courseware.arithmetic.display import equals, exact_places
from courseware.arithmetic.formulas import Node, evaluate
from courseware.arithmetic.working import BINDING, written
from courseware.course.fixtures.base import TableFixture
from courseware.course.fixtures.parameters import Parameters
from courseware.course.quantities import QUANTITIES
from courseware.course.scope import Scope
from courseware.course.values import Record, spoken


class Reading(NamedTuple):
    """A number that is looked up: what it is called and, for a table's cell, its row."""

    label: str
    row: str = ""  # Such as "T1" or "depth = 6".


def working(node: Node, scope: Scope) -> list[str]:
    """The steps to a formula's value: each quantity's own, then the arithmetic that joins them."""
    if node.op == "if":
        return working(node.args[1 if evaluate(node.args[0], scope) else 2], scope)
    steps = list(dict.fromkeys(_quantity_steps(node, scope)))
    if not isinstance(value := evaluate(node, scope), Fraction):
        return steps
    if node.args and (line := _arithmetic(node, value, scope)):
        steps.append(line)
    if steps and exact_places(value) is None:  # The answer follows, so it is rounded only there.
        steps[-1] = steps[-1].removesuffix(f" {equals(value)}")
    return steps


def _arithmetic(node: Node, value: Fraction, scope: Scope) -> str:
    """The formula in words, then in numbers, then its value. A row common to all is named once."""
    readings = {term: _reading(term, scope) for term in _terms(node, scope)}
    rows = {reading.row for reading in readings.values()}
    common = rows.pop() if len(rows) == 1 else ""

    def in_words(part: Node) -> str | None:
        if part not in readings:
            return None
        label, row = readings[part]
        return f"{label} ({row})" if row and not common else label

    def in_numbers(part: Node) -> str | None:
        return spoken(evaluate(part, scope)) if part in readings else None

    forms = dict.fromkeys(written(node, term) for term in (in_words, in_numbers))
    if not (shown := [form for form in forms if form != spoken(value)]):
        return ""
    opening = f"For {common}: " if common else ""
    return f"{opening}{' = '.join(shown)} {equals(value)}"


def _terms(node: Node, scope: Scope) -> Iterator[Node]:
    """The parts that are looked up or worked elsewhere, and so stand as one number each."""
    plain_call = (
        node.op == "call"
        and all(isinstance(evaluate(arg, scope), Fraction) for arg in node.args)
        and not _own_step(node, scope)
    )
    if node.op in BINDING or plain_call:
        for arg in node.args:
            yield from _terms(arg, scope)
    elif node.op != "literal":
        yield node


def _reading(term: Node, scope: Scope) -> Reading:
    """A term that the learner knows by no name is called by its value."""
    unnamed = Reading(spoken(evaluate(term, scope)))
    if term.op == "name":
        return Reading(_label(term.value, scope))
    if term.op not in ("field", "item"):
        return unnamed
    if not isinstance(row := evaluate(term.args[0], scope), Record):
        return unnamed
    field = term.value if term.op == "field" else evaluate(term.args[1], scope)
    if row.owner is None and row.name in scope.problem.lesson.fixtures:
        return Reading(_label(field, scope))
    headings, key = _columns(row, scope)
    if field == key:
        return unnamed
    by_number = any(isinstance(x, Fraction) for x in (row.owner[key] if row.owner else ()))
    place = f"{headings[key]} = {spoken(row[key])}" if by_number else spoken(row[key])
    return Reading(headings.get(field, _words(field)), place)


def _label(name: str, scope: Scope) -> str:
    """A value's label, less any unit or remark. Of "Trees, B", the symbol is enough."""
    given = (f for f in scope.problem.lesson.fixtures.values() if isinstance(f, Parameters))
    label = next((each.labels[name] for each in given if name in each.labels), _words(name))
    symbol = re.search(r", ([^\W\d][\d²]?)$", label)
    return symbol[1] if symbol else re.split(r", | \(", label)[0]


def _columns(row: Record, scope: Scope) -> tuple[dict[str, str], str]:
    """The headings of a row's columns, and the column by which a reader finds the row."""
    fixture = scope.problem.lesson.fixtures.get(row.owner.name) if row.owner else None
    if row.owner and isinstance(fixture, TableFixture):
        headings = {key: heading for key, (heading, _) in fixture.layout(row.owner).items()}
        otherwise = next(iter(headings))
    else:
        headings = {key: _words(key) for key in row if key != "name"}
        first = next(iter(row))
        otherwise = first if isinstance(row[first], str) else "name"
    return headings, next((key for key in headings if spoken(row[key]) == row.name), otherwise)


def _words(name: str) -> str:
    return name.replace("_", " ")


def _own_step(call: Node, scope: Scope) -> str:
    return QUANTITIES[call.value].working_for([evaluate(arg, scope) for arg in call.args])


def _quantity_steps(node: Node, scope: Scope) -> Iterator[str]:
    for arg in node.args if node.op not in ("if", "and", "or") else ():
        yield from _quantity_steps(arg, scope)
    if node.op == "call" and (step := _own_step(node, scope)):
        yield step
