"""All the options that apply."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import Literal, Self

from courseware.arithmetic.typed import Unreadable
from courseware.course.forms import PickForm
from courseware.course.quantities.base import Slip
from courseware.course.scope import Scope
from courseware.course.tasks.base import Incomplete, Raw
from courseware.course.tasks.options import OptionQuestion, PartsTask
from courseware.course.values import Value

Picked = frozenset[str]


class SeveralTask(PartsTask):
    kind: Literal["several"]

    def pose(self, scope: Scope) -> "SeveralQuestion":
        return SeveralQuestion(self, scope)


class SeveralQuestion(OptionQuestion[Picked]):
    wrong = "Not this set. Does each one that you chose apply, and none that you left?"

    @property
    def form(self) -> PickForm:
        return PickForm(self.shown_options, several=True)

    @cached_property
    def key(self) -> Picked:
        return frozenset(self.right_options())

    @property
    def wrong_answers(self) -> float:
        return float(2 ** len(self.offers) - 2)

    def read(self, raw: Raw) -> Picked:
        if not (picked := frozenset(self.read_options(raw))):
            raise Incomplete("Choose at least one option.")
        return picked

    def write(self, answer: Picked) -> tuple[str, ...]:
        return tuple(option for option in self.options if option in answer)

    def blank(self) -> Raw:
        return ()

    def meaning(self, answer: Picked) -> list[Value]:
        return [offer.value for offer in self.offers.values() if offer.id in answer]

    def share_right(self, raw: Raw) -> Fraction:
        """Each wrong option cancels a right one."""
        try:
            picked = set(self.read_options(raw))
        except Unreadable:
            return Fraction(0)
        net = len(picked & self.key) - len(picked - self.key)
        return Fraction(net, len(self.key)) if net > 0 else Fraction(0)

    def diagnose(self, answer: Picked, raw: Raw) -> Slip | None:
        extra = self.write(answer - self.key)
        for option in extra:
            if why := self.why(option):
                return Slip(option, why)
        return super().diagnose(answer, raw) or next(filter(None, map(self.slip_to, extra)), None)

    def flaws(self, authored: Self) -> Iterator[str]:
        if not self.key:
            yield "No option is right here, so it cannot be answered. Add one that says so."
