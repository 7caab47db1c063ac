"""A numeric function for the learner to write: drawn arguments, and a formula as the key."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, field_validator

from courseware.arithmetic.formulas import kind_of
from courseware.arithmetic.operations import FormulaError
from courseware.course.calls import Call, as_json, shown
from courseware.course.fields import Amount, Expression, Formula, Label, name_fault
from courseware.course.forms import Stub
from courseware.course.quantities.base import Slip
from courseware.course.scope import PartError, Scope
from courseware.course.slips import formula_slips, quantity_slips
from courseware.course.tasks.code import CodeQuestion, CodeTask, is_near, is_number
from courseware.course.tasks.number import Relative, Tolerance
from courseware.course.values import Value
from courseware.course.working import working
from courseware.files import InputError
from courseware.markup.rich import lines_of

TRIES = 5  # For each call that is wanted. A draw is lost if it repeats one, or has no key.
ARGUMENTS_LIMIT, KEY_LIMIT = 20_000, 500  # The numbers in all of a task's calls, and its results.
EVIDENCE = 8  # The calls on which a slip must give the learner's result.
ANY_FUNCTION = [
    (Slip("sign", "Every result has the wrong sign. Is a minus missing, or one too many?"), -1),
    (Slip("percent", "Every result is 100 times too large. Is a share asked for?"), 100),
    (Slip("percent", "Every result is 100 times too small. Is a percentage asked for?"), 0.01),
]
ROUNDED = Slip("rounded", "The result is rounded. Return it with every decimal, and divide with /.")


class FunctionTask(CodeTask):
    kind: Literal["function"]
    function: str = Field(description="The name of the function that the learner writes.")
    arguments: dict[str, Amount] = Field(
        min_length=1, description="In order. Each has a value for one call, and vary for the rest."
    )
    key: Formula = Field(description="A formula of the arguments: a number, a test or a list.")
    about: Label = Field("", description="A comment for this function in the starter file.")
    calls: int = Field(20, ge=1, le=100, description="The most calls to make.")
    tolerance: Tolerance = Field(
        Fraction(1, 10**6), description='Inclusive: a number, or a share of the key, as "1%".'
    )

    @field_validator("function", "arguments")
    @classmethod
    def _usable(cls, names: Any) -> Any:
        for name in [names] if isinstance(names, str) else names:
            if fault := name_fault(name):
                raise ValueError(fault.replace("Formulas", "Code"))
        return names

    @field_validator("arguments")
    @classmethod
    def _some_vary(cls, arguments: dict[str, Amount]) -> dict[str, Amount]:
        if not any(each.vary for each in arguments.values()):
            raise ValueError(
                "No argument varies, so a function that returns one number would pass. "
                'Write one as x = { value = 3, vary = "between(1, 9)" }.'
            )
        return arguments

    @property
    def stub(self) -> Stub:
        return Stub(self.function, tuple(self.arguments), self.about)

    def local_names(self) -> set[str]:
        return set(self.arguments)

    def key_parts(self) -> list[Expression | None]:
        amounts = self.arguments.values()
        return [self.key, *(each for amount in amounts for each in (amount.value, amount.vary))]

    def pose(self, scope: Scope) -> "FunctionQuestion":
        return FunctionQuestion(self, scope)


def _for_python(value: Value) -> Any:
    """A whole number is an int, and any other a float."""
    if isinstance(value, list):
        return [_for_python(item) for item in value]
    if not isinstance(value, Fraction | bool):
        raise FormulaError(f"Code deals in numbers and lists, and this gives {kind_of(value)}.")
    if abs(Fraction(value)) > 10**300:
        raise FormulaError("This number is too large for code. Keep it under 10 ^ 300.")
    return int(value) if value.denominator == 1 else float(value)


def _numbers(value: Any) -> list[Any]:
    return [x for item in value for x in _numbers(item)] if isinstance(value, list) else [value]


class Case(NamedTuple):
    scope: Scope  # With the arguments.
    arguments: list[Any]
    key: Any


class FunctionQuestion(CodeQuestion):
    task: FunctionTask

    def _case(self, scope: Scope) -> Case:
        arguments = []
        for name, amount in self.task.arguments.items():  # Each may use those before it.
            formula = amount.vary if amount.vary and scope.draws else amount.value
            value, argument = scope.evaluate(formula, lambda x: (x, _for_python(x)))
            scope = scope.bind({name: value})
            arguments.append(argument)
        return Case(scope, arguments, scope.evaluate(self.task.key, _for_python))

    @cached_property
    def _example(self) -> Case:
        return self._case(self.scope)

    @cached_property
    def cases(self) -> list[Case]:
        problem = self.scope.problem
        drawing = Scope(problem, self.scope.local, problem.draws(self.task.name))
        found = {as_json(self._example.arguments): self._example}
        for _ in range(TRIES * self.task.calls):
            if len(found) == self.task.calls:
                break
            try:
                case = self._case(drawing)
            except PartError as error:
                if not error.undefined:
                    raise
            else:
                found.setdefault(as_json(case.arguments), case)
            self._check_size([*found.values()])
        return sorted(found.values(), key=lambda case: _size(case.arguments))

    def _check_size(self, cases: list[Case]) -> None:
        """Lists seldom differ much in length, so the last case stands for all."""
        _, arguments, key = cases[-1]
        for value, limit in (arguments, ARGUMENTS_LIMIT), (key, KEY_LIMIT):
            if len(cases) * len(_numbers(value)) > limit:
                message = (
                    f"A task's calls may take {ARGUMENTS_LIMIT:,} numbers in all, and return "
                    f"{KEY_LIMIT}. Shorten the lists, or set fewer calls."
                )
                raise self.scope.error(self.task, message)

    @cached_property
    def calls(self) -> list[Call]:
        return [Call(self.task.function, case.arguments) for case in self.cases]

    @cached_property
    def right_results(self) -> list[Any]:
        if self.formula is None or self.formula is self.task.key:
            return [case.key for case in self.cases]
        return [self._under(self.formula, case) for case in self.cases]

    def _under(self, formula: Expression, case: Case) -> Any:
        """A slip's result, or None where it has none."""
        try:
            return case.scope.evaluate(formula, _for_python)
        except PartError as error:
            if not error.undefined:
                raise
        return None

    def _agrees(self, value: Any, right: Any) -> bool:
        if isinstance(right, list):
            alike = isinstance(value, list | tuple) and len(value) == len(right)
            return alike and all(map(self._agrees, value, right))
        if not is_number(right):
            return False
        written = self.task.tolerance
        width = written.share * abs(right) if isinstance(written, Relative) else written
        # Floats round, so even a tolerance of 0 leaves room for that.
        return is_near(value, right, float(width) + 1e-12 * max(abs(right), 1))

    def fault(self, number: int, results: Sequence[Any]) -> str | None:
        right = self._agrees(results[number], self.right_results[number])
        return None if right else self.should_be(number)

    def slip(self, number: int, results: Sequence[Any]) -> Slip | None:
        numbers = [*dict.fromkeys([number, *reversed(range(len(results)))])][:EVIDENCE]
        # A slip may change nothing on some calls, and there it is not among those listed.
        wrong = [n for n in numbers if self.fault(n, results)]
        for slip in self.task.slips:
            values = ((n, self._under(slip.value, self.cases[n])) for n in numbers)
            if all(self._agrees(results[n], value) for n, value in values):
                return Slip(slip.id, self.scope.text(slip.feedback))
        fitting = [*self._slips_giving(self.cases[number], results[number])]
        for other in wrong[1:] if fitting else ():
            ids = {slip.id for slip in self._slips_giving(self.cases[other], results[other])}
            fitting = [slip for slip in fitting if slip.id in ids]
        return fitting[0] if fitting and len(wrong) > 1 else None

    def _slips_giving(self, case: Case, result: Any) -> Iterator[Slip]:
        if not is_number(result) or not is_number(case.key):
            return
        node = self.task.key.node
        yield from (slip for slip, times in ANY_FUNCTION if self._agrees(result, times * case.key))
        if result in (case.key // 1, *(round(case.key, places) for places in range(6))):
            yield ROUNDED
        with suppress(InputError, FormulaError):
            known = (x for rare in (False, True) for x in quantity_slips(node, case.scope, rare))
            for slip, value in (*known, *formula_slips(node, case.scope)):
                if type(value) is Fraction and self._agrees(result, _for_python(value)):
                    yield slip

    @property
    def example(self) -> str:
        _, arguments, key = self._example
        return f"{shown(Call(self.task.function, arguments))} returns {shown(key)}."

    def working(self) -> list[str]:
        scope, key = self._example.scope, self.task.key
        if self.task.working:
            return lines_of(scope.text(self.task.working))
        return [*scope.evaluate(key, lambda _: working(key.node, scope)), self.example]

    @property
    def scopes(self) -> list[Scope]:
        return [self._example.scope]

    def flaws(self, authored: Self) -> Iterator[str]:
        if self is not authored:
            return  # Many calls are drawn for each variant, so one variant is much like another.
        first, *others = self.right_results
        if all(self._agrees(first, each) for each in others):
            yield "Every call has the same key, so a constant would pass. Widen what varies."
        yield from super().flaws(authored)


def _size(arguments: list[Any]) -> tuple[int, float]:
    numbers = _numbers(arguments)
    return len(numbers), sum(map(abs, numbers))
