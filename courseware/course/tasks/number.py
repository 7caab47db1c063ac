"""A number, within a tolerance."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import Any, Literal, Self

from pydantic import Field, field_validator

from courseware.arithmetic.display import exact_places, fixed, plain
from courseware.arithmetic.formulas import number
from courseware.arithmetic.operations import within
from courseware.arithmetic.typed import PERCENT_UNITS, Unreadable, read_number
from courseware.course.diagnosis import OTHER_BOX, Nearby, diagnose, doubled, general_slips
from courseware.course.fields import Formula, Number
from courseware.course.quantities.base import Slip
from courseware.course.scope import Scope
from courseware.course.slips import formula_slips, quantity_slips
from courseware.course.tasks.base import Question, Raw, Task


class NumberTask(Task):
    kind: Literal["number"]
    key: Formula = Field(description="A formula for the right answer, in the task's unit.")
    tolerance: Number = Field(Fraction(5, 10000), description="Inclusive, in the task's unit.")
    unit: str = Field("", description="With points or %, both 28 and 28% are read as 28.")

    @field_validator("tolerance")
    @classmethod
    def _not_negative(cls, tolerance: Fraction) -> Fraction:
        if tolerance < 0:
            raise ValueError("A tolerance cannot be negative. Write 0 for an exact answer.")
        return tolerance

    def pose(self, scope: Scope) -> "NumberQuestion":
        return NumberQuestion(self, scope)


class NumberQuestion(Question[Fraction]):
    task: NumberTask
    wrong = "Not right yet. Which of the numbers on show does the question need, and how?"

    @cached_property
    def key(self) -> Fraction:
        return self.scope.evaluate(self.formula or self.task.key, number)

    @property
    def wrong_answers(self) -> float:
        return inf

    def read(self, raw: Raw) -> Fraction:
        if not isinstance(raw, str):
            raise Unreadable("That is a list, and one number is asked for.")
        return read_number(raw, self.task.unit).value

    def write(self, answer: Fraction) -> str:
        if (places := exact_places(answer, 12)) is not None:
            return fixed(answer, places)
        short = plain(answer, 6)
        return short if within(Fraction(short), answer, self.task.tolerance / 2) else str(answer)

    def echo(self, answer: Fraction) -> str:
        places = exact_places(answer, 12)
        text = f"≈ {plain(answer, 6)}" if places is None else fixed(answer, places)
        return f"{text} {self.task.unit}".strip()

    def accepts(self, answer: Fraction) -> bool:
        return within(answer, self.key, self.task.tolerance)

    @cached_property
    def common_slips(self) -> list[tuple[Slip, Fraction]]:
        """The author's slips and the quantities' common ones. None may pass in a variant."""
        authors = [
            (Slip(slip.id, self.scope.text(slip.feedback)), self.scope.evaluate(slip.value, number))
            for slip in self.task.slips
        ]
        return [*authors, *quantity_slips(self.task.key.node, self.scope, rare=False)]

    @cached_property
    def slips(self) -> list[tuple[Slip, Fraction]]:
        """Every wrong value that has a name, likeliest first."""
        node, common = self.task.key.node, self.common_slips
        exercise = next(
            e for e in self.scope.problem.lesson.exercises if any(t is self.task for t in e.tasks)
        )
        others = (self.scope.problem.questions[task.id] for task in exercise.tasks)
        general = list(general_slips(self.key, self.task.unit.casefold() in PERCENT_UNITS))
        found = [
            *common,
            *((OTHER_BOX, other.key) for other in others if isinstance(other, NumberQuestion)),
            *(pair for pair in general if not pair[0].rare),
            *quantity_slips(node, self.scope, rare=True),
            *formula_slips(node, self.scope),
            *(pair for pair in general if pair[0].rare),
            *doubled(common),
        ]
        return [(slip, x) for slip, x in found if isinstance(x, Fraction) and not self.accepts(x)]

    def diagnose(self, answer: Fraction, raw: Raw) -> Slip | None:
        reading = read_number(str(raw), self.task.unit)
        return diagnose(reading, self.key, self._nearby.to(reading))

    @cached_property
    def _nearby(self) -> Nearby:
        return Nearby(self.slips)

    def flaws(self, authored: Self) -> Iterator[str]:
        for slip, value in self.common_slips:
            if self.accepts(value):
                yield f"The slip {slip.id} gives an answer that passes. Change the numbers."

    def crowds(self, other: Question[Any]) -> bool:
        return isinstance(other, NumberQuestion) and within(
            self.key, other.key, self.task.tolerance + other.task.tolerance
        )

    def describe(self) -> dict[str, Any]:
        return super().describe() | {
            "tolerance": plain(self.task.tolerance),
            "unit": self.task.unit,
        }
