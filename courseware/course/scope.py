"""The values of a lesson's names in one variant, each computed when it is first needed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from courseware.arithmetic.formulas import Node, bounded_list, evaluate, truth
from courseware.arithmetic.operations import FormulaError
from courseware.course.draws import Draws
from courseware.course.fields import Expression, Paragraph, Part, Sentence, Varying
from courseware.course.quantities import QUANTITIES
from courseware.course.values import Answer, Value, spoken
from courseware.files import Fault, InputError

T = TypeVar("T")

TEXT_LIMIT = 2_000_000  # Characters, once the placeholders are filled.


class LessonFile(Protocol):
    """What the parts of a lesson may know of the whole."""

    id: str

    @property
    def folder(self) -> Path: ...
    def label(self, name: str) -> str | None: ...
    def fault(self, part: Part | None, message: str, *inside: str | int) -> Fault: ...


class Posed(Protocol):
    """What a scope needs of its `Problem`."""

    variant: str | None
    chosen: Mapping[str, Answer]

    @property
    def lesson(self) -> LessonFile: ...
    def value(self, name: str) -> Value: ...
    def draws(self, name: str) -> Draws: ...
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


class Scope:
    """A problem's names, with any that hold only within one row or column."""

    def __init__(
        self, problem: Posed, local: Mapping[str, Value], draws: Draws | None = None
    ) -> None:
        self.problem, self.local, self.draws = problem, local, draws

    def bind(self, local: Mapping[str, Value]) -> "Scope":
        return Scope(self.problem, {**self.local, **local}, self.draws)

    def value(self, name: str) -> Value:
        return self.local[name] if name in self.local else self.problem.value(name)

    def call(self, name: str, args: list[Value]) -> Value:
        return QUANTITIES[name].call(args, self.draws)

    def compute(self, node: Node) -> Value:
        """The value of part of a formula. Raises FormulaError."""
        value: Value = evaluate(node, self)
        return value

    def value_of(self, formula: Expression) -> Value:
        return self.evaluate(formula, lambda value: value)

    def evaluate(self, formula: Expression, then: Callable[[Value], T]) -> T:
        """The formula's value, passed through `then`. A failure is a fault at its line."""
        try:
            return then(evaluate(formula.node, self))
        except FormulaError as error:
            raise self.error(formula, str(error)) from None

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
            return self._joined(text, "", pieces)
        shown = (self.text(x.text) for x in text or () if not x.when or self.holds(x.when))
        return self._joined(text[0], "\n\n", shown) if text else ""

    def _joined(self, part: Part, between: str, pieces: Iterable[str]) -> str:
        kept, length = [], 0
        for piece in pieces:
            if (length := length + len(piece)) > TEXT_LIMIT:
                message = f"Filled in, this text is over {TEXT_LIMIT:,} characters. Shorten it."
                raise self.error(part, message)
            kept.append(piece)
        return between.join(kept)

    def holds(self, formula: Expression) -> bool:
        return self.evaluate(formula, truth)

    def error(self, part: Part | None, message: str) -> InputError:
        """The error to raise for a fault in this part of the lesson."""
        if (variant := self.problem.variant) is not None:
            message += f" (In variant {variant}.)"
        error = PartError(self.problem.lesson.fault(part, message))
        error.part = part
        return error

    def fill(self, formula: Expression, style: str) -> str:
        return self.evaluate(formula, lambda value: spoken(value, style))
