"""The steps from a formula to its value, for the answer rung, in the words on the screen."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from courseware.arithmetic.display import equals, exact_places
from courseware.arithmetic.formulas import Node
from courseware.arithmetic.operations import FormulaError
from courseware.arithmetic.working import BINDING, TESTS, written
from courseware.course.quantities import QUANTITIES
from courseware.course.quantities.general import LONGEST_LIST
from courseware.course.scope import Scope
from courseware.course.values import Record, Rows, items, spoken
from courseware.markup.rich import lines_of, restored, with_stand_ins

DEPTH_LIMIT = 4  # Of functions and named values. What lies deeper is given as a number.


class Lookup(NamedTuple):
    """A number that is looked up: what it is called and, for a table's cell, its row."""

    label: str
    row: str = ""  # Such as "T1" or "depth = 6".


def working(node: Node, scope: Scope) -> list[str]:
    """The steps to a formula's value: each quantity's own, then the arithmetic that joins them."""
    node, value = _branch_taken(node, scope), scope.compute(node)
    steps = list(dict.fromkeys(_steps(node, scope.limited(), 0)))
    if not isinstance(value, Fraction):
        return steps
    with suppress(FormulaError):  # A function may be given a list with undefined items.
        if node.args and (line := _arithmetic(node, value, scope)):
            steps.append(line)
    if steps and exact_places(value) is None:  # The answer follows, so it is rounded only there.
        last = with_stand_ins(steps[-1]).removesuffix(f" {equals(value)}")
        steps[-1] = restored(last, steps[-1])
    return steps


def _branch_taken(node: Node, scope: Scope) -> Node:
    if node.op == "if" and isinstance(test := scope.compute(node.args[0]), bool):
        return _branch_taken(node.args[1 if test else 2], scope)
    return node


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
        and node.value not in scope.problem.lesson.function_named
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
        return Lookup(
            _words(term.value)
            if term.value in scope.local and scope.in_function
            else _label(term.value, scope)
        )
    if term.op not in ("field", "item"):
        return unnamed
    if not isinstance(row := scope.compute(term.args[0]), Record):
        return unnamed
    field = term.value if term.op == "field" else spoken(scope.compute(term.args[1]))
    if isinstance(row, Rows) and row.headings and field in row.headings():
        return Lookup(row.headings()[field])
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
    return QUANTITIES[call.value].working_for(scope.arguments(call))


def _steps(node: Node, scope: Scope, depth: int, each: bool = False) -> Iterator[str]:
    """The lines for the quantities, functions and lists in a formula, innermost first."""
    lesson = scope.problem.lesson
    with suppress(FormulaError):  # A part may have undefined items that the whole leaves out.
        if _is_list_step(node, scope, each):
            for part in _list_parts(node, scope):
                yield from _steps(part, scope, depth)
            yield _list_line(node, scope)
            return
        for arg in node.args if node.op not in ("if", "and", "or") else ():
            yield from _steps(arg, scope, depth, node.op == "call" and scope.tests_each(node.value))
        if node.op == "name" and lesson.has_functions_or_list_steps:
            formula = scope.formula_behind(node.value)
            if formula and not lesson.label(node.value):
                yield from _inner_steps(
                    _words(node.value), formula, scope.with_only({}), depth, each
                )
        elif node.op == "call" and (function := lesson.function_named.get(node.value)):
            args = scope.arguments(node)
            shown = (
                _lookup(arg, scope).label if isinstance(value, list) else spoken(value)
                for arg, value in zip(node.args, args, strict=True)
            )
            title = f"{_words(node.value)}({', '.join(shown)})"
            yield from _inner_steps(
                title, function.formula.node, scope.inside(function, args), depth, each
            )
        elif node.op == "call" and (step := _own_step(node, scope)):
            yield from lines_of(step)


def _inner_steps(title: str, node: Node, scope: Scope, depth: int, each: bool) -> Iterator[str]:
    """The working of a function's call or a named value, ending in a line that names it."""
    if depth == DEPTH_LIMIT:
        return
    node, value = _branch_taken(node, scope), scope.compute(node, each)
    steps = [*_steps(node, scope, depth + 1, each)]
    if isinstance(value, Fraction):
        line = _arithmetic(node, value, scope)
        steps.append(f"{title} = {line}" if line else f"{title} {equals(value)}")
    elif steps and _is_list_step(node, scope, each):
        steps[-1] = f"{title} is {steps[-1]}"
    yield from steps


def _is_list_step(node: Node, scope: Scope, each: bool) -> bool:
    """Whether it selects from a list, or goes through one item by item."""
    if node.op == "item":
        return isinstance(scope.compute(node.args[1], True), list)
    if node.op == "if":
        return isinstance(scope.compute(node.args[0]), list)
    return _goes_by_item(node, scope) and isinstance(scope.compute(node, each), list)


def _goes_by_item(node: Node, scope: Scope) -> bool:
    if node.op == "call" and node.value not in scope.problem.lesson.function_named:
        return QUANTITIES[node.value].itemwise
    return node.op in (*BINDING, *TESTS, "if")


def _list_parts(node: Node, scope: Scope) -> Iterator[Node]:
    """The lists and numbers that a step on lists starts from."""
    for arg in node.args:
        if _goes_by_item(arg, scope):
            yield from _list_parts(arg, scope)
        elif arg.op != "literal":
            yield arg


def _in_words(node: Node, scope: Scope) -> str:
    """A step on lists, with each list by its name and each number by its name or value."""
    parts = [*_list_parts(node, scope)]

    def term(part: Node) -> str | None:
        with suppress(FormulaError):
            if part in parts and not isinstance(scope.compute(part), list):
                return spoken(scope.compute(part))
            if part in parts and part.op == "item" and _is_list_step(part, scope, True):
                return f"({_in_words(part, scope)})"
            if part in parts and part.op == "call":
                return _in_words(part, scope)
            if part in parts:
                return _lookup(part, scope).label
        return None

    if node.op == "item":
        return " where ".join(written(arg, term) for arg in node.args)
    return written(node, term)


def _list_line(node: Node, scope: Scope) -> str:
    """Such as "(Price − 5)^2, item by item: 9, 1 and 16"."""
    found = items(scope.compute(node, True))
    shown = spoken(found if len(found) <= LONGEST_LIST else [*found[:3], f"{len(found) - 3} more"])
    return f"{_in_words(node, scope)}{'' if node.op == 'item' else ', item by item'}: {shown}"
