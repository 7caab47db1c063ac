"""A number, within a tolerance."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field

from courseware.arithmetic.display import exact_places, fixed, plain
from courseware.arithmetic.formulas import number
from courseware.arithmetic.operations import within
from courseware.arithmetic.typed import PERCENT_UNITS, Unreadable, read_number
from courseware.course.diagnosis import (
    OTHER_BOX,
    SlipIndex,
    diagnose,
    doubled,
    general_slips,
    in_exact_units,
    is_digit,
)
from courseware.course.fields import Formula, ReadBy, exact
from courseware.course.forms import NumberForm
from courseware.course.quantities.base import Slip
from courseware.course.scope import Scope
from courseware.course.slips import formula_slips, quantity_slips
from courseware.course.tasks.base import SLIP_PASSES, Question, Raw, Task
from courseware.course.values import Value


class Relative(NamedTuple):
    share: Fraction  # Of the key.


def _read_tolerance(value: object) -> Fraction | Relative:
    if isinstance(value, str):
        if not (found := re.fullmatch(r"([0-9]{1,2}|[0-9]{0,2}\.[0-9]{1,12}) ?%", value.strip())):
            raise ValueError(
                'A tolerance is a plain number, without quotes, or a percentage under 100, as "1%".'
            )
        return Relative(Fraction(found[1]) / 100)
    if (width := exact(value)) < 0:
        raise ValueError("A tolerance cannot be negative. Write 0 for an exact answer.")
    return width


Tolerance = Annotated[Fraction | Relative, ReadBy(_read_tolerance, "number", "string")]


class NumberTask(Task):
    kind: Literal["number"]
    key: Formula = Field(description="A formula for the right answer, in the task's unit.")
    tolerance: Tolerance = Field(
        Fraction(5, 10000), description='Inclusive: in the task\'s unit, or of the key, as "1%".'
    )
    unit: str = Field("", description="With points or %, both 28 and 28% are read as 28.")

    @property
    def in_percent(self) -> bool:
        return self.unit.casefold() in PERCENT_UNITS

    def pose(self, scope: Scope) -> "NumberQuestion":
        return NumberQuestion(self, scope)


class NumberQuestion(Question[Fraction]):
    task: NumberTask
    wrong = "Not right yet. Which of the numbers on show does the question need, and how?"
    wrong_answers = inf

    @cached_property
    def form(self) -> NumberForm:
        if isinstance(written := self.task.tolerance, Relative):
            return NumberForm(self.task.unit, written.share, relative=True)
        return NumberForm(self.task.unit, written)

    @cached_property
    def tolerance(self) -> Fraction:
        """How far off an answer may be, in the task's unit. It may give the key away."""
        written = self.task.tolerance
        return written.share * abs(self.key) if isinstance(written, Relative) else written

    @cached_property
    def key(self) -> Fraction:
        return self.scope.evaluate(self.formula or self.task.key, number)

    def read(self, raw: Raw) -> Fraction:
        if not isinstance(raw, str):
            raise Unreadable("That is a list, and one number is asked for.")
        return read_number(raw, self.task.unit).value

    def write(self, answer: Fraction) -> str:
        if (places := exact_places(answer, 12)) is not None:
            return fixed(answer, places)
        short = plain(answer, 6)
        return short if within(Fraction(short), answer, self.tolerance / 2) else str(answer)

    def echo(self, answer: Fraction) -> str:
        return self.form.echo(answer)

    def odds(self, answer: Fraction) -> int:
        places = exact_places(answer)
        step = max(2 * self.tolerance, Fraction(1, 10 ** (6 if places is None else places)))
        return min(max(abs(answer) // step, 6), 1000)

    def accepts(self, answer: Fraction) -> bool:
        return within(answer, self.key, self.tolerance)

    @cached_property
    def common_slips(self) -> list[tuple[Slip, Fraction]]:
        """The author's slips and the quantities' common ones. None may pass in a variant."""
        authors = [
            (Slip(slip.id, self.scope.text(slip.feedback)), self.scope.evaluate(slip.value, number))
            for slip in self.task.slips
        ]
        known = quantity_slips(self.task.key.node, self.scope, rare=False)
        return [*authors, *((slip, x) for slip, x in known if isinstance(x, Fraction))]

    @cached_property
    def _general_slips(self) -> list[tuple[Slip, Fraction]]:
        return general_slips(self.key, self.task.in_percent)

    @cached_property
    def _likely_slips(self) -> list[tuple[Slip, Fraction]]:
        keys = self.scope.problem.neighbouring_keys(self.id)
        return self._wrong(
            *self.common_slips,
            *((OTHER_BOX, key) for key in keys if isinstance(key, Fraction) and not is_digit(key)),
            *(pair for pair in self._general_slips if not pair[0].rare),
        )

    @cached_property
    def slips(self) -> list[tuple[Slip, Fraction]]:
        """Every wrong value that has a name, likeliest first."""
        return self._likely_slips + self._wrong(
            *quantity_slips(self.task.key.node, self.scope, rare=True),
            *formula_slips(self.task.key.node, self.scope),
            *(pair for pair in self._general_slips if pair[0].rare),
            *doubled(self.common_slips),
        )

    def _wrong(self, *found: tuple[Slip, Value]) -> list[tuple[Slip, Fraction]]:
        return [(slip, x) for slip, x in found if type(x) is Fraction and not self.accepts(x)]

    def diagnose(self, answer: Fraction, raw: Raw) -> Slip | None:
        if slip := self._by_value.get(answer.as_integer_ratio()):
            return slip  # No rarer slip could beat it, so those need not be worked out.
        reading = read_number(str(raw), self.task.unit)
        slip = diagnose(reading, self.key, self._index.near(reading))
        if slip or reading.places is not None:
            return slip
        # Arithmetic has no last digit to go by, yet the figures in it may have been rounded.
        common = (pair for pair in self._wrong(*self.common_slips) if not pair[0].rare)
        return next((slip for slip, x in common if within(answer, x, abs(x) / 1000)), None)

    @cached_property
    def _by_value(self) -> dict[tuple[int, int], Slip | None]:
        """The likeliest slip at each value, unless it is rare."""
        found = reversed(self._likely_slips)
        return {x.as_integer_ratio(): None if slip.rare else slip for slip, x in found}

    @cached_property
    def _index(self) -> SlipIndex:
        return SlipIndex(self.slips)

    def flaws(self, authored: Self) -> Iterator[str]:
        for slip, value in self.common_slips:
            if self.accepts(value):
                yield SLIP_PASSES.format(slip.id)


def crowded(questions: Sequence[Question[Any]]) -> list[tuple[int, int]]:
    """The indexes of each two questions that one number could answer, in order."""
    numbers = {at: each for at, each in enumerate(questions) if isinstance(each, NumberQuestion)}
    if len(numbers) < 2:
        return []
    # Whole steps, rounded outward, sort far faster than fractions. They only narrow the search.
    spans = []
    for at, each in numbers.items():
        middle, reach = in_exact_units(each.key), in_exact_units(each.tolerance) + 2
        spans.append((middle - reach, middle + reach, at))
    pairs = []
    still_open: list[tuple[int, int]] = []
    for low, high, at in sorted(spans):
        still_open = [(end, earlier) for end, earlier in still_open if end >= low]
        for _, earlier in still_open:
            one, other = numbers[earlier], numbers[at]
            if within(one.key, other.key, one.tolerance + other.tolerance):
                pairs.append((min(earlier, at), max(earlier, at)))
        still_open.append((high, at))
    return sorted(pairs)
