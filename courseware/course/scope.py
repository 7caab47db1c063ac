"""The values of a lesson's names in one variant, each computed when it is first needed."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from courseware.arithmetic.formulas import evaluate, truth
from courseware.arithmetic.operations import FormulaError
from courseware.course.draws import Draws
from courseware.course.fields import Expression, Paragraph, Sentence, Varying
from courseware.course.quantities import QUANTITIES
from courseware.course.values import spoken
from courseware.files import InputError

if TYPE_CHECKING:
    from courseware.course.problem import Problem

T = TypeVar("T")


class Definition(NamedTuple):
    """How one name gets its value."""

    part: Any  # Where in the lesson it is written.
    needs: frozenset[str]
    build: Callable[["Scope"], Any]
    varies: bool = False
    given: bool = True  # False if it only follows from other names, and so is no part of a deal.
    slow: bool = False  # An experiment.


class PartError(InputError):
    """A fault that knows which part of the lesson it lies in."""

    part: Any = None


def _same(value: Any) -> Any:
    return value


class Scope:
    def __init__(
        self, problem: "Problem", local: Mapping[str, Any], draws: Draws | None = None
    ) -> None:
        self.problem, self.local, self.draws = problem, local, draws

    def bind(self, local: Mapping[str, Any]) -> "Scope":
        return Scope(self.problem, {**self.local, **local}, self.draws)

    def value(self, name: str) -> Any:
        return self.local[name] if name in self.local else self.problem.value(name)

    def call(self, name: str, args: list[Any]) -> Any:
        return QUANTITIES[name].call(args, self.draws)

    def evaluate(self, formula: Expression, then: Callable[[Any], T] = _same) -> T:
        """The formula's value, passed through `then`. A failure is a fault at its line."""
        try:
            return then(evaluate(formula.node, self))
        except FormulaError as error:
            raise self.error(formula, str(error)) from None

    def amount(self, amount: Varying) -> Any:
        return self.evaluate(amount.vary if amount.vary and self.draws else amount.value)

    def text(self, text: Sentence | list[Paragraph] | None) -> str:
        if not isinstance(text, Sentence):
            shown = (each for each in text or () if not each.when or self.holds(each.when))
            return "\n\n".join(self.text(each.text) for each in shown)
        return "".join(part if isinstance(part, str) else self.fill(*part) for part in text.parts)

    def holds(self, formula: Expression) -> bool:
        return self.evaluate(formula, truth)

    def error(self, part: Any, message: str) -> InputError:
        """The error to raise for a fault in this part of the lesson."""
        if (variant := self.problem.variant) is not None:
            message += f" (In variant {variant}.)"
        error = PartError(self.problem.lesson.fault(part, message))
        error.part = part
        return error

    def fill(self, formula: Expression, style: str) -> str:
        return self.evaluate(formula, lambda value: spoken(value, style))
