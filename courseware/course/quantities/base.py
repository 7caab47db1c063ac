"""A quantity gives its value, its working, and the values that the usual slips produce."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from types import GenericAlias
from typing import Generic, NamedTuple, ParamSpec, TypeVar, cast

from courseware.arithmetic.formulas import kind_of
from courseware.arithmetic.operations import FormulaError, Undefined
from courseware.course.draws import Draws
from courseware.course.values import Record, Rows, Value, items

P = ParamSpec("P")
R = TypeVar("R", bound=Value | int)
T = TypeVar("T")

ANY_VALUE: object = Value  # As an annotation.
WANTED = {
    Fraction: "a number",
    int: "a whole number",
    str: "text",
    Record: "a row",
    Rows: "a table",
}


class Slip(NamedTuple):
    id: str
    feedback: str  # Names what happened, then asks the next question. It holds no key.
    rare: bool = False  # Named only on strong evidence, and never a reason to redraw a variant.
    long_shot: bool = False  # Rarer still: two digits that match it are likelier chance.


Slips = Iterable[tuple[Slip, Value]]
Ratios = Iterable[tuple[Slip, Fraction | int, Fraction | int]]


def quotients(ratios: Ratios) -> list[tuple[Slip, Fraction]]:
    """Slips written as (slip, top, bottom), less those that would divide by zero."""
    return [(slip, Fraction(top, bottom)) for slip, top, bottom in ratios if bottom]


def long_shots(ratios: Ratios) -> list[tuple[Slip, Fraction]]:
    """As `quotients`, for slips that take two mistakes at once or have no clear motive."""
    return [(Slip(slip.id, slip.feedback, True, True), x) for slip, x in quotients(ratios)]


class Quantity(Generic[P, R]):
    """Decorates a function that formulas may call, once it is listed in a registry.

    Its annotations check the arguments, its docstring is the author's reference, and a first
    parameter `draws` makes it a random function, for use in `vary`.
    """

    def __init__(self, function: Callable[P, R]) -> None:
        self.function = function
        self.name = function.__name__.rstrip("_")
        self.parameters = {k: v for k, v in function.__annotations__.items() if k != "return"}
        self.random = self.parameters.pop("draws", None) is not None
        self.variadic = len(self.parameters) + self.random > function.__code__.co_argcount
        self._kinds = list(self.parameters.values())
        # It takes only numbers and gives one, so it can go through lists item by item.
        returns = function.__annotations__["return"]
        self.itemwise = not self.random and {returns, *self._kinds} <= {Fraction, int}
        self._working: Callable[..., str] = lambda *_: ""
        self._slips: dict[bool, Callable[..., Slips]] = {}  # By whether they are rare.

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.function(*args, **kwargs)

    def working(self, function: Callable[P, str]) -> Callable[P, str]:
        self._working = function
        return function

    def slips(self, function: Callable[P, Slips]) -> None:
        """The common slips. Leave out any that cannot differ from the value.

        A variant is redrawn if one of them passes, so changing them changes variants' numbers.
        """
        self._slips[False] = function

    def rare_slips(self, function: Callable[P, Slips]) -> None:
        self._slips[True] = function

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.parameters)}{', …' if self.variadic else ''})"

    def count_fault(self, count: int) -> str | None:
        least = len(self.parameters) - len(self.function.__defaults__ or ())
        if count >= least and (self.variadic or count <= len(self.parameters)):
            return None
        return f"{self.name} cannot take {count} argument(s). Write {self.signature}."

    def call(self, args: list[Value], draws: Draws | None) -> Value:
        function: Callable[..., Value | int] = self.function
        value = self._run(function, args, *([draws] if self.random else []))
        return Fraction(value) if type(value) is int else cast(Value, value)

    def working_for(self, args: list[Value]) -> str:
        return self._run(self._working, args)

    def has_slips(self, rare: bool) -> bool:
        return rare in self._slips

    def slips_for(self, args: list[Value], rare: bool) -> list[tuple[Slip, Value]]:
        if not (function := self._slips.get(rare)):
            return []
        found = self._run(lambda *each: list(function(*each)), args)
        return [(Slip(s.id, s.feedback, True, s.long_shot), x) for s, x in found] if rare else found

    def _run(self, function: Callable[..., T], args: list[Value], *first: Draws | None) -> T:
        kinds = self._kinds + self._kinds[-1:] * len(args) if self.variadic else self._kinds
        try:
            return function(*first, *map(self._argument, args, kinds))
        except ZeroDivisionError:
            raise Undefined(f"{self.signature} divides by zero with these values.") from None
        except (ArithmeticError, ValueError, LookupError, TypeError) as error:
            message = f"{self.signature} has no value for these arguments. {self.function.__doc__}"
            raise (FormulaError if type(error) is TypeError else Undefined)(message) from None

    def _argument(self, value: Value, kind: type | GenericAlias) -> object:
        if kind is type(value) or kind is ANY_VALUE:
            return value
        if isinstance(kind, GenericAlias):  # A list.
            (each,) = kind.__args__
            return [x if type(x) is each else self._argument(x, each) for x in items(value)]
        if kind is int and isinstance(value, Fraction) and value.denominator == 1:
            return int(value)
        if kind is int or not isinstance(value, kind):
            wanted = WANTED.get(kind, "something else")
            raise FormulaError(f"{self.signature} needs {wanted}, and was given {kind_of(value)}.")
        return value
