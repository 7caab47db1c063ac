"""A small formula language. Python's parser reads it, and nothing ever executes it."""

import ast
import operator
import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeVar

from courseware.arithmetic.operations import ARITHMETIC, FormulaError, Undefined, bounded, literal
from courseware.arithmetic.steps import FORMULA_LIMIT, Steps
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
ORDERINGS: dict[str, Callable[[int, int], bool]] = {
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


TRUE, FALSE = Node("literal", value=True), Node("literal", value=False)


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
        case ast.ListComp() | ast.GeneratorExp():
            raise FormulaError("There is no `for`: sum(xs ^ 2) and ys[xs < 3] go item by item.")
        case ast.BinOp(_, ast.BitAnd() | ast.BitOr()):
            raise FormulaError("Join tests with `and` or `or`, as in ys[xs > 1 and xs < 5].")
        case ast.Call(_, _, []):
            raise FormulaError("A sign is missing before a bracket. Write 2 * (3), not 2(3).")
    raise FormulaError(f"{text} is not allowed here. Use numbers, + - * / ^ and brackets.")


def evaluate(node: Node, names: Names) -> Any:
    return Calculation(names, Steps(FORMULA_LIMIT)).result(node)


class Calculation:
    """One formula being worked out.

    An item that has no value stays in its list as an `Undefined`, because an `if` or a selection
    may yet leave it out. It is raised when anything else uses the list.
    """

    def __init__(self, names: Names, steps: Steps, repeating: bool = False) -> None:
        self.names, self.steps = names, steps
        self.repeating = repeating  # Only then is every part counted: its text bounds the others.

    def result(self, node: Node, each: bool = False) -> Any:
        value = self.value(node, each)
        return self.defined([value])[0] if self.steps.taken else value

    def value(self, node: Node, each: bool = False) -> Any:
        """With `each`, == and `in` test each item of a list, and otherwise the list as a whole."""
        op, args, detail = node.op, node.args, node.value
        if op == "name":
            value = self.names.value(detail)
            if each and type(value) is bool:
                value = self.named_test(detail, value)
        elif op == "literal":
            value = detail
        elif op == "field":
            value = _item(self.result(args[0]), detail)
        elif op == "compare":
            value = self._compared(detail, [self.value(arg) for arg in args], each)
        elif op == "call":
            value = self.call(detail, args, each)
        elif op in ARITHMETIC:
            left, right = self.value(args[0], True), self.value(args[1], True)
            if type(left) is Fraction and type(right) is Fraction:
                value = bounded(ARITHMETIC[op](left, right))
            else:
                value = self.on_numbers(lambda a, b: bounded(ARITHMETIC[op](a, b)), left, right)
        else:
            value = self._other(node, each)
        if self.repeating:
            self.steps.take(size_of([value]))
        return value

    def always_tests_each(self) -> bool:
        return False

    def named_test(self, name: str, whole: bool) -> object:
        """A name's true or false, where one for each item is wanted."""
        return whole

    def call(self, name: str, args: Sequence[Node], each: bool) -> object:
        return self.names.call(name, [self.result(arg) for arg in args])

    def _other(self, node: Node, each: bool) -> object:
        op, args, _ = node
        match op:
            case "item":
                owner, key = self.value(args[0]), self.result(args[1], True)
                if isinstance(owner, list) and isinstance(key, list):
                    return [item for item, kept in self._paired(owner, key) if truth(kept)]
                return _item(*self.defined([owner, key]))
            case "list":
                return bounded_list([self.result(arg) for arg in args])
            case "if":
                return self._branch(self.value(args[0]), args[1], args[2], each)
            case "not":
                return self.on_items(lambda test: not truth(test), self.value(args[0], each))
            case "minus":
                return self.on_numbers(operator.neg, self.value(args[0], True))
        test = self.value(args[0], each)
        for arg in args[1:]:
            test = self._branch(test, *((arg, FALSE) if op == "and" else (TRUE, arg)), each)
        if isinstance(test, list) and not each:  # One list of tests makes lists of them all.
            return self.value(node, True)
        return self.on_items(truth, test)

    def _branch(self, test: object, then: Node, otherwise: Node, each: bool) -> object:
        if not isinstance(test, list):
            return self.value(then if truth(test) else otherwise, each)
        taken = {truth(item) for item in test if not isinstance(item, Undefined)}
        yes = self.value(then, True) if True in taken else None
        no = self.value(otherwise, True) if False in taken else None
        rows = self._paired(test, yes, no)
        return [a if test is True else b if test is False else test for test, a, b in rows]

    def _compared(self, signs: Sequence[str], values: list[object], each: bool) -> object:
        if list not in map(type, values):
            return _holds(signs, *values)
        holds = partial(_holds, signs)
        if not each and ORDERINGS.keys().isdisjoint(signs) and not self.always_tests_each():
            return holds(*self.defined(values))
        if "in" not in signs:
            return self.on_items(holds, *values)
        *sides, options = values
        if isinstance(sides[0], list):
            self.steps.take(len(sides[0]) * size_of([options]))
        return self.on_items(lambda *items: holds(*items, *self.defined([options])), *sides)

    def on_items(self, function: Callable[..., object], *values: object) -> object:
        """The function's value, or a list of its value at each item if it is given lists."""
        if list not in map(type, values):
            return function(*values)
        found = []
        for row in self._paired(*values):
            try:
                found.append(next((x for x in row if type(x) is Undefined), None) or function(*row))
            except Undefined as error:
                found.append(error.with_traceback(None))
        return found

    def on_numbers(self, function: Callable[..., object], *values: object) -> object:
        return self.on_items(lambda *row: function(*map(number, row)), *map(tests_as_ones, values))

    def _paired(self, *values: object) -> Iterator[tuple[Any, ...]]:
        """The lists' items side by side, with any single value beside each."""
        length, *others = sorted({len(value) for value in values if isinstance(value, list)})
        if others:
            raise FormulaError(
                f"Lists go item by item, and these have {length} and {others[0]} items. "
                "Make them equally long."
            )
        self.steps.take(length + 1)
        return zip(*(x if isinstance(x, list) else [x] * length for x in values), strict=True)

    def defined(self, values: list[Any]) -> list[Any]:
        """The values, unless one is a list with an item that has none."""
        for value in values if self.steps.taken else ():
            for item in value if isinstance(value, list) else ():
                if type(item) is Undefined:
                    raise item
        return values


def tests_as_ones(value: T) -> T | list[Fraction]:
    """A list with 1 for each test that holds and 0 for each that fails. Other values stay."""
    if not isinstance(value, list):
        return value
    return [Fraction(item) if type(item) is bool else item for item in value]


def size_of(items: Sequence[object]) -> int:
    """How many items there are, with those inside them. Counting stops just past the limit."""
    size = len(items)
    inside = [*items]
    while inside and size <= ITEM_LIMIT:
        if type(item := inside.pop()) is str:
            size += len(item) // TEXT_ITEM
        elif isinstance(item, (list, dict)):
            size += len(item)
            inside += item.values() if isinstance(item, dict) else item
    return size


def bounded_list(items: list[T]) -> list[T]:
    """The list, unless it is too large. A few formulas could otherwise nest billions of items."""
    if size_of(items) > ITEM_LIMIT:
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
        cure = " For one answer from many, write a test such as sum(xs > 0) == count(xs)."
        message = f"A test such as a < b is needed here, and this gives {kind_of(value)}."
        raise FormulaError(message + cure if isinstance(value, list) else message)
    return value


def kind_of(value: object) -> str:
    if isinstance(value, Mapping):
        return f"a row or table, with the fields {', '.join(map(str, value))}"
    kinds = {Fraction: "a number", str: "text", bool: "true or false", list: "a list"}
    return kinds.get(type(value), "a picture")


def _holds(signs: Sequence[str], *sides: object) -> bool:
    return all(map(_compare, signs, sides, sides[1:]))


def _compare(sign: str, left: object, right: object) -> bool:
    if sign in ORDERINGS:
        (a, b), (c, d) = number(left).as_integer_ratio(), number(right).as_integer_ratio()
        return ORDERINGS[sign](a * d, c * b)
    if sign != "in":
        return (left == right) == (sign == "=")
    if not isinstance(right, list):
        raise FormulaError(f"A list is needed after `in`, and this gives {kind_of(right)}.")
    return left in right


def _item(owner: object, key: object) -> object:
    if isinstance(owner, dict) and isinstance(key, str):
        if key not in owner:
            raise FormulaError(f"There is no field {key} here. {suggest(key, owner)}")
        return owner[key]
    if not isinstance(owner, list):
        raise FormulaError(f"That part cannot be taken from {kind_of(owner)}.")
    if isinstance(key, str):  # A field of a list is that field of each item.
        return bounded_list([_item(item, key) for item in owner])
    if (index := number(key)).denominator != 1 or not -len(owner) <= index < len(owner):
        raise Undefined(f"This list has {len(owner)} items, counted from 0, and no item {key}.")
    return owner[int(index)]
