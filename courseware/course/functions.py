"""The author's own functions, such as "half(x)" = "x / 2"."""

import re
from functools import cached_property
from typing import Annotated

from pydantic import BeforeValidator, Field, field_validator

from courseware.arithmetic.formulas import Node
from courseware.course.fields import Expression, Formula, Model, name_fault, walk
from courseware.course.quantities import QUANTITIES

SIGNATURE = r"^\s*[^\s(),]+\s*\(\s*([^\s(),]+\s*(,\s*[^\s(),]+\s*)*)?\)\s*$"
WORD = re.compile(r"[^\s(),]+")
LIST_CALLS = {"repeat", "median", "sd", "choose", "gini", "entropy", "rss"}


class Function(Model):
    signature: str
    formula: Formula

    @field_validator("signature")
    @classmethod
    def _well_formed(cls, signature: str) -> str:
        if not re.match(SIGNATURE, signature):
            raise ValueError('Write a function with its arguments, as in "half(x)" = "x / 2".')
        name, *parameters = words = WORD.findall(signature)
        if fault := next(filter(None, map(name_fault, words)), None):
            raise ValueError(fault)
        if name in QUANTITIES:
            raise ValueError(f"{name} is already a quantity. Use that, or call yours my_{name}.")
        if len(set(parameters)) < len(parameters):
            raise ValueError(f"Two arguments of {name} have the same name. Rename one.")
        return signature

    @cached_property
    def name(self) -> str:
        return str(WORD.findall(self.signature)[0])

    @cached_property
    def parameters(self) -> list[str]:
        return WORD.findall(self.signature)[1:]

    def local_names(self) -> set[str]:
        return set(self.parameters)


def _with_signatures(table: object) -> object:
    if not isinstance(table, dict):
        return table
    return {key: {"signature": key, "formula": formula} for key, formula in table.items()}


Functions = Annotated[
    dict[str, Function],
    BeforeValidator(_with_signatures, json_schema_input_type=dict[str, Formula]),
    Field(json_schema_extra={"propertyNames": {"pattern": SIGNATURE}}),
]


def as_name(function: str) -> str:
    """A function's entry among the names that formulas depend on. No value can be called this."""
    return f"{function}()"


def formulas_in(part: object) -> list[Expression]:
    return [each for _, each, _ in walk(part) if isinstance(each, Expression)]


def calls_in(*formulas: Expression) -> set[str]:
    """The names of the quantities and functions that these formulas call."""
    return {node.value for each in formulas for node in each.node.walk() if node.op == "call"}


def is_list_step(node: Node) -> bool:
    """Whether this selects from a list, draws one, or takes a statistic."""
    if node.op == "item":
        return node.args[1].op in ("compare", "and", "or", "not")
    return node.op == "call" and node.value in LIST_CALLS
