"""A small formula language. Python's parser reads it, and nothing ever executes it."""

import ast
import operator
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple, Protocol, TypeVar

from courseware.arithmetic.operations import ARITHMETIC, FormulaError, bounded, literal
from courseware.files import suggest

T = TypeVar("T")

LENGTH_LIMIT = 2000
DEPTH_LIMIT = 100
ITEM_LIMIT = 10_000
TEXT_ITEM = 100  # So many characters of text count as one more item.

SIGNS = {
    **dict.fromkeys("−–—‐‑", "-"),
    **dict.fromkeys("×·⋅∗", "*"),
    **dict.fromkeys("÷∕⁄", "/"),
    **{"^": "**", "≤": "<=", "≥": ">=", "≠": "!=", "\n": " "},
}
# Quoted text keeps its signs.
SIGN_OR_TEXT = re.compile(f"""'[^']*'|"[^"]*"|[{re.escape("".join(SIGNS))}]""")
DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"

SYMBOLS: dict[type[ast.AST], str] = {
    **{ast.Add: "+", ast.Sub: "−", ast.Mult: "×", ast.Div: "÷", ast.Pow: "^"},
    **{ast.Eq: "=", ast.NotEq: "≠", ast.Lt: "<", ast.LtE: "≤", ast.Gt: ">", ast.GtE: "≥"},
    **{ast.In: "in", ast.And: "and", ast.Or: "or", ast.Not: "not", ast.USub: "minus"},
}
ORDERINGS: dict[str, Callable[[Fraction, Fraction], bool]] = {
    "<": operator.lt,
    "≤": operator.le,
    ">": operator.gt,
    "≥": operator.ge,
}


class Node(NamedTuple):
    op: str
    args: tuple["Node", ...] = ()
    value: Any = None  # A literal's value, or the name of a variable, field or function.

    def walk(self) -> Iterator["Node"]:
        yield self
        for arg in self.args:
            yield from arg.walk()


class Names(Protocol):
    """What a formula is evaluated in. It decides what values there are besides numbers."""

    def value(self, name: str) -> object: ...
    def call(self, name: str, args: list[Any]) -> object: ...


def parse(source: str) -> Node:
    if len(source) > LENGTH_LIMIT:
        raise FormulaError(f"A formula has at most {LENGTH_LIMIT} characters. Name some parts.")
    source = SIGN_OR_TEXT.sub(lambda match: SIGNS.get(match[0], match[0]), source).strip()
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise FormulaError(
            "That cannot be read. Check that brackets pair up, and that one sign (+ - * / ^) "
            "stands between each two numbers."
        ) from None
    return _convert(tree, source.encode(), 0)


def _convert(tree: ast.expr, source: bytes, depth: int) -> Node:
    if depth > DEPTH_LIMIT:
        raise FormulaError("That is nested too deeply. Write it more simply.")

    def node(op: str, *args: ast.expr, value: object = None) -> Node:
        return Node(op, tuple(_convert(arg, source, depth + 1) for arg in args), value)

    text = source[tree.col_offset : tree.end_col_offset].decode(errors="replace")
    match tree:
        case ast.Constant(str() | bool() as value):
            return node("literal", value=value)
        case ast.Constant() if re.fullmatch(DECIMAL, text):
            return node("literal", value=literal(text))  # The text is exact; the float is not.
        case ast.Name("true" | "false" as name):
            return node("literal", value=name == "true")
        case ast.Name(name):
            return node("name", value=name)
        case ast.Attribute(owner, field):
            return node("field", owner, value=field)
        case ast.Subscript(owner, index):
            return node("item", owner, index)
        case ast.Call(ast.Name(name), args, []):
            return node("call", *args, value=name)
        case ast.List(items):
            return node("list", *items)
        case ast.IfExp(test, then, otherwise):
            return node("if", test, then, otherwise)
        case ast.UnaryOp(ast.UAdd(), operand):
            return _convert(operand, source, depth + 1)
        case ast.UnaryOp(op, operand) if type(op) in SYMBOLS:
            return node(SYMBOLS[type(op)], operand)
        case ast.BinOp(left, op, right) if type(op) in SYMBOLS:
            return node(SYMBOLS[type(op)], left, right)
        case ast.BoolOp(op, values):
            return node(SYMBOLS[type(op)], *values)
        case ast.Compare(left, ops, rights) if all(type(op) in SYMBOLS for op in ops):
            signs = [SYMBOLS[type(op)] for op in ops]
            return node("compare", left, *rights, value=tuple(signs))
        case ast.Call(_, _, []):
            raise FormulaError("A sign is missing before a bracket. Write 2 * (3), not 2(3).")
    raise FormulaError(f"{text} is not allowed here. Use numbers, + - * / ^ and brackets.")


def evaluate(node: Node, names: Names) -> Any:
    op, args, value = node
    match op:
        case "name":
            return names.value(value)
        case "literal":
            return value
        case "if":
            return evaluate(args[1 if truth(evaluate(args[0], names)) else 2], names)
        case "and" | "or":
            return (all if op == "and" else any)(truth(evaluate(arg, names)) for arg in args)
    values = [evaluate(arg, names) for arg in args]
    match op:
        case "call":
            return names.call(value, values)
        case "field":
            return _item(values[0], value)
        case "item":
            return _item(*values)
        case "list":
            return bounded_list(values)
        case "not":
            return not truth(values[0])
        case "minus":
            return -number(values[0])
        case "compare":
            return all(map(_compare, value, values, values[1:]))
    return bounded(ARITHMETIC[op](number(values[0]), number(values[1])))


def bounded_list(items: list[T]) -> list[T]:
    """The list, unless it is too large. A few formulas could otherwise nest billions of items."""
    size = len(items)
    inside: list[object] = [*items]
    while inside and size <= ITEM_LIMIT:
        if type(item := inside.pop()) is str:
            size += len(item) // TEXT_ITEM
        elif isinstance(item, (list, dict)):
            size += len(item)
            inside += item.values() if isinstance(item, dict) else item
    if size > ITEM_LIMIT:
        raise FormulaError(
            f"A list has at most {ITEM_LIMIT:,} items, with those of any lists and rows inside "
            "it. Use a shorter one."
        )
    return items


def number(value: object) -> Fraction:
    if type(value) is not Fraction:
        raise FormulaError(f"A number is needed here, and this gives {kind_of(value)}.")
    return value


def truth(value: object) -> bool:
    if not isinstance(value, bool):
        raise FormulaError(f"A test such as a < b is needed here, and this gives {kind_of(value)}.")
    return value


def kind_of(value: object) -> str:
    if isinstance(value, Mapping):
        return f"a row or table, with the fields {', '.join(map(str, value))}"
    kinds = {Fraction: "a number", str: "text", bool: "true or false", list: "a list"}
    return kinds.get(type(value), "a picture")


def _compare(sign: str, left: object, right: object) -> bool:
    if sign in ORDERINGS:
        return ORDERINGS[sign](number(left), number(right))
    if sign != "in":
        return (left == right) == (sign == "=")
    if not isinstance(right, list):
        raise FormulaError(f"A list is needed after `in`, and this gives {kind_of(right)}.")
    return left in right


def _item(owner: object, key: object) -> object:
    if isinstance(owner, Mapping) and isinstance(key, str):
        if key not in owner:
            raise FormulaError(f"There is no field {key} here. {suggest(key, owner)}")
        return owner[key]
    if not isinstance(owner, list):
        raise FormulaError(f"That part cannot be taken from {kind_of(owner)}.")
    if isinstance(key, str):  # A field of a list is that field of each item.
        return bounded_list([_item(item, key) for item in owner])
    if (index := number(key)).denominator != 1 or not -len(owner) <= index < len(owner):
        raise FormulaError(f"This list has {len(owner)} items, counted from 0, and no item {key}.")
    return owner[int(index)]
