"""The values of a lesson's names in one variant, each computed when it is first needed."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar, cast

from courseware.arithmetic.formulas import Calculation, Node, bounded_list, size_of, truth
from courseware.arithmetic.operations import FormulaError, Undefined
from courseware.arithmetic.steps import FORMULA_LIMIT, Steps
from courseware.course.draws import Draws
from courseware.course.fields import Expression, Paragraph, Part, Sentence, Varying
from courseware.course.functions import LIST_CALLS, Function
from courseware.course.quantities import QUANTITIES
from courseware.course.values import Answer, Value, items, spoken
from courseware.files import Fault, InputError
from courseware.markup.rich import join, verbatim

T = TypeVar("T")

TEXT_LIMIT = 2_000_000  # Characters, once the placeholders are filled.
COUNTING = ("sum", "mean")  # These take a list of tests.
CALL_STEPS = 4  # What a quantity adds to the step for each item: a logarithm is slow.

# What a learner who slips uses in place of a function's formula, or in place of a quantity.
Swaps = Mapping[str, Node | Callable[[list[Value]], Value]]


class LessonFile(Protocol):
    """What the parts of a lesson may know of the whole."""

    id: str

    @property
    def folder(self) -> Path: ...
    @property
    def pictures(self) -> Mapping[str, str | ValueError]: ...
    @property
    def function_named(self) -> Mapping[str, Function]: ...
    @property
    def definitions(self) -> Mapping[str, "Definition"]: ...
    @property
    def has_functions_or_list_steps(self) -> bool: ...
    @property
    def calls(self) -> Mapping[str, set[str]]: ...
    def sources(self, names: Iterable[str]) -> frozenset[str]: ...
    def label(self, name: str) -> str | None: ...
    def fault(self, part: Part | None, message: str, *inside: str | int) -> Fault: ...


class Posed(Protocol):
    """What a scope needs of its `Problem`."""

    variant: str | None
    chosen: Mapping[str, Answer]
    swaps: Swaps
    job: Steps | None

    @property
    def lesson(self) -> LessonFile: ...
    def value(self, name: str) -> Value: ...
    def draws(self, name: str) -> Draws: ...
    def swapping(self, swaps: Swaps, job: Steps) -> "Posed": ...
    def right_value(self, task_id: str) -> Value: ...
    def neighbouring_keys(self, task_id: str) -> Iterator[Answer]: ...


class Definition(NamedTuple):
    """How one name gets its value."""

    part: Part | None  # Where in the lesson it is written.
    needs: frozenset[str]
    build: Callable[["Scope"], Value]
    varies: bool = False
    given: bool = True  # False if it only follows from other names, and so is no part of a deal.
    slow: bool = False  # An experiment.


class PartError(InputError):
    """A fault that knows which part of the lesson it lies in."""

    part: Part | None = None
    undefined = False  # Other numbers might mend it.


class Scope:
    """A problem's names, with any that hold only within one row or column."""

    def __init__(
        self, problem: Posed, local: Mapping[str, Value], draws: Draws | None = None
    ) -> None:
        self.problem, self.local, self.draws = problem, local, draws
        self.job: Steps | None = None  # What all its formulas may take together, if limited.
        self.in_function = False

    def bind(self, local: Mapping[str, Value]) -> "Scope":
        return Scope(self.problem, {**self.local, **local}, self.draws)

    def limited(self) -> "Scope":
        """This scope, for a job that computes many formulas and must end soon."""
        return self.with_only(self.local, self.in_function, self.job or Steps())

    def with_only(
        self, local: Mapping[str, Value], in_function: bool = False, job: Steps | None = None
    ) -> "Scope":
        scope = Scope(self.problem, local)
        scope.in_function, scope.job = in_function, job or self.job
        return scope

    def inside(self, function: Function, args: list[Value]) -> "Scope":
        """The scope of a function's formula: its arguments, and none of its caller's own names."""
        return self.with_only(dict(zip(function.parameters, args, strict=True)), True)

    def formula_behind(self, name: str) -> Node | None:
        """The formula of a named value that is neither typed nor drawn."""
        definition = None if name in self.local else self.problem.lesson.definitions.get(name)
        if definition and not definition.varies and isinstance(definition.part, Varying):
            node = definition.part.value.node
            return None if node.op == "literal" else node
        return None

    def value(self, name: str) -> Value:
        return self.local[name] if name in self.local else self.problem.value(name)

    def call(self, name: str, args: list[Value]) -> Value:
        swap = self.problem.swaps.get(name)
        return swap(args) if callable(swap) else QUANTITIES[name].call(args, self.draws)

    def compute(self, node: Node, each: bool = False) -> Value:
        """The value of part of a formula. Raises FormulaError."""
        if node.op == "name" and not each:  # Most placeholders are.
            return self.value(node.value)
        steps = Steps(FORMULA_LIMIT, self.job or self.problem.job)
        try:
            value: Value = _Calculation(self, steps).result(node, each)
        except RecursionError:
            raise FormulaError("That is nested too deeply. Write it more simply.") from None
        return value

    def tests_each(self, call: str) -> bool:
        """Whether an == among this call's arguments goes item by item."""
        return call in COUNTING or call in self.problem.lesson.function_named

    def arguments(self, call: Node) -> list[Value]:
        each = self.tests_each(call.value)
        return [self.compute(arg, each) for arg in call.args]

    def value_of(self, formula: Expression) -> Value:
        if formula.node.op == "literal":  # Most cells of a table are.
            return cast(Value, formula.node.value)
        return self.evaluate(formula, lambda value: value)

    def evaluate(self, formula: Expression, then: Callable[[Value], T]) -> T:
        """The formula's value, passed through `then`. A failure is a fault at its line."""
        try:
            return then(self.compute(formula.node))
        except FormulaError as cause:
            error = self.error(formula, str(cause))
            error.undefined = isinstance(cause, Undefined)
            raise error from None

    def amount(self, amount: Varying) -> Value:
        return self.value_of(amount.vary if amount.vary and self.draws else amount.value)

    def check_size(self, part: Part, values: list[Value]) -> None:
        """Hold the lists and rows that a fixture gathers to the limit for one list."""
        try:
            bounded_list(values)
        except FormulaError as error:
            raise self.error(part, f"This gathers too much. {error}") from None

    def text(self, text: Sentence | list[Paragraph] | None) -> str:
        if isinstance(text, Sentence):
            pieces = (part if isinstance(part, str) else self.fill(*part) for part in text.parts)
            plain = self._joined(text, "", pieces)  # This holds any text to the limit.
            return plain if text.is_plain else text.filled(self.fill, self.problem.lesson.pictures)
        shown = (self.text(x.text) for x in text or () if not x.when or self.holds(x.when))
        return self._joined(text[0], "\n\n", shown) if text else ""

    def _joined(self, part: Part, between: str, pieces: Iterable[str]) -> str:
        kept, length = [], 0
        for piece in pieces:
            if (length := length + len(piece)) > TEXT_LIMIT:
                message = f"Filled in, this text is over {TEXT_LIMIT:,} characters. Shorten it."
                raise self.error(part, message)
            kept.append(piece)
        return join(between, kept)

    def holds(self, formula: Expression) -> bool:
        return self.evaluate(formula, truth)

    def error(self, part: Part | None, message: str) -> PartError:
        """The error to raise for a fault in this part of the lesson."""
        if (variant := self.problem.variant) is not None:
            message += f" (In variant {variant}.)"
        error = PartError(self.problem.lesson.fault(part, message))
        error.part = part
        return error

    def fill(self, formula: Expression, style: str) -> str:
        def written(value: Value) -> str:
            text = spoken(value, style)
            if type(value) is Fraction or (inert := verbatim(text)) is text:
                return text
            # Words that are quoted in the placeholder itself are the author's own Markdown.
            return text if any(node.value == text for node in formula.node.walk()) else inert

        return self.evaluate(formula, written)


class _Calculation(Calculation):
    """A calculation that knows a lesson's named values, functions and quantities."""

    names: Scope

    def always_tests_each(self) -> bool:
        return self.names.in_function

    def named_test(self, name: str, whole: bool) -> object:
        formula = self.names.formula_behind(name)
        return self._within(self.names.with_only({})).value(formula, True) if formula else whole

    def call(self, name: str, args: Sequence[Node], each: bool) -> object:
        scope = self.names
        if name == "repeat":
            places = items(scope.call(name, [self.result(args[0]), ""]))
            return bounded_list([self._within(scope).result(args[1]) for _ in places])
        function = scope.problem.lesson.function_named.get(name)
        tests_each = function is not None or name in COUNTING
        values = [self.value(arg, tests_each) for arg in args]
        if function:
            swap = scope.problem.swaps.get(name)
            formula = swap if isinstance(swap, Node) else function.formula.node
            try:
                return self._within(scope.inside(function, values)).value(formula, each)
            except FormulaError as error:
                if "(In the function" in str(error):
                    raise
                raise type(error)(f"{error} (In the function {function.signature}.)") from None
        quantity = QUANTITIES[name]
        by_item = quantity.itemwise and list in map(type, values)
        if by_item or name in LIST_CALLS:
            self.steps.take(CALL_STEPS * size_of(values))
        if by_item:
            return self.on_items(lambda *row: scope.call(name, [*row]), *values)
        if self.steps.taken or scope.problem.swaps:
            return scope.call(name, self.defined(values))
        return quantity.call(values, scope.draws)

    def _within(self, scope: Scope) -> "_Calculation":
        return _Calculation(scope, self.steps, repeating=True)
