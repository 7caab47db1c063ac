"""The steps from a formula to its value, for the answer rung, in the words on the screen."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from courseware.arithmetic.display import equals, exact_places
from courseware.arithmetic.formulas import Node
from courseware.arithmetic.working import BINDING, written
from courseware.course.quantities import QUANTITIES
from courseware.course.scope import Scope
from courseware.course.values import Record, spoken


class Lookup(NamedTuple):
    """A number that is looked up: what it is called and, for a table's cell, its row."""

    label: str
    row: str = ""  # Such as "T1" or "depth = 6".


def working(node: Node, scope: Scope) -> list[str]:
    """The steps to a formula's value: each quantity's own, then the arithmetic that joins them."""
    if node.op == "if":
        return working(node.args[1 if scope.compute(node.args[0]) else 2], scope)
    steps = list(dict.fromkeys(_quantity_steps(node, scope)))
    if not isinstance(value := scope.compute(node), Fraction):
        return steps
    if node.args and (line := _arithmetic(node, value, scope)):
        steps.append(line)
    if steps and exact_places(value) is None:  # The answer follows, so it is rounded only there.
        steps[-1] = steps[-1].removesuffix(f" {equals(value)}")
    return steps


def _arithmetic(node: Node, value: Fraction, scope: Scope) -> str:
    """The formula in words, then in numbers, then its value. A row common to all is named once."""
    lookups = {term: _lookup(term, scope) for term in _terms(node, scope)}
    rows = {lookup.row for lookup in lookups.values()}
    common = rows.pop() if len(rows) == 1 else ""

    def in_words(part: Node) -> str | None:
        if part not in lookups:
            return None
        label, row = lookups[part]
        return f"{label} ({row})" if row and not common else label

    def in_numbers(part: Node) -> str | None:
        return spoken(scope.compute(part)) if part in lookups else None

    forms = dict.fromkeys(written(node, term) for term in (in_words, in_numbers))
    if not (shown := [form for form in forms if form != spoken(value)]):
        return ""
    opening = f"For {common}: " if common else ""
    return f"{opening}{' = '.join(shown)} {equals(value)}"


def _terms(node: Node, scope: Scope) -> Iterator[Node]:
    """The parts of a formula that the working writes as one number each."""
    plain_call = (
        node.op == "call"
        and all(isinstance(scope.compute(arg), Fraction) for arg in node.args)
        and not _own_step(node, scope)
    )
    if node.op in BINDING or plain_call:
        for arg in node.args:
            yield from _terms(arg, scope)
    elif node.op != "literal":
        yield node


def _lookup(term: Node, scope: Scope) -> Lookup:
    """What the learner knows a term as: its label, its row and column, or else its value."""
    unnamed = Lookup(spoken(scope.compute(term)))
    if term.op == "name":
        return Lookup(_label(term.value, scope))
    if term.op not in ("field", "item"):
        return unnamed
    if not isinstance(row := scope.compute(term.args[0]), Record):
        return unnamed
    field = term.value if term.op == "field" else spoken(scope.compute(term.args[1]))
    if row.draw:  # A whole fixture.
        return Lookup(_label(field, scope))
    headings, key = _columns(row)
    if field == key:
        return unnamed
    by_number = any(isinstance(x, Fraction) for x in (row.owner[key] if row.owner else ()))
    place = f"{headings[key]} = {spoken(row[key])}" if by_number else spoken(row[key])
    return Lookup(headings.get(field, _words(field)), place)


def _label(name: str, scope: Scope) -> str:
    """A value's label, less any unit or remark. Of "Speed, v", the symbol is enough."""
    label = scope.problem.lesson.label(name) or _words(name)
    symbol = re.search(r", ([^\W\d][\d²]?)$", label)
    return symbol[1] if symbol else re.split(r", | \(", label)[0]


def _columns(row: Record) -> tuple[dict[str, str], str]:
    """The headings of a row's columns, and the column by which a reader finds the row."""
    if row.owner and row.owner.headings:
        headings = row.owner.headings()
        otherwise = next(iter(headings))
    else:
        headings = {key: _words(key) for key in row if key != "name"}
        first = next(iter(row))
        otherwise = first if isinstance(row[first], str) else "name"
    return headings, next((key for key in headings if spoken(row[key]) == row.name), otherwise)


def _words(name: str) -> str:
    return name.replace("_", " ")


def _own_step(call: Node, scope: Scope) -> str:
    return QUANTITIES[call.value].working_for([scope.compute(arg) for arg in call.args])


def _quantity_steps(node: Node, scope: Scope) -> Iterator[str]:
    for arg in node.args if node.op not in ("if", "and", "or") else ():
        yield from _quantity_steps(arg, scope)
    if node.op == "call" and (step := _own_step(node, scope)):
        yield step
