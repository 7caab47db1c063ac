"""One option. Where several tie, any of them is right."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, Self

from pydantic import model_validator

from courseware.arithmetic.typed import Unreadable
from courseware.course.fields import Id
from courseware.course.forms import PickForm
from courseware.course.quantities.base import Slip
from courseware.course.scope import Scope
from courseware.course.tasks.base import SLIP_PASSES, Raw, parts_of
from courseware.course.tasks.options import OptionQuestion, OptionTask

TIE = "Options tie here, though none do in the lesson as written. Change the numbers."


class ChoiceTask(OptionTask):
    kind: Literal["choice"]

    def pose(self, scope: Scope) -> "ChoiceQuestion":
        return ChoiceQuestion(self, scope)


class Prediction(ChoiceTask):
    """A choice made before the work. Its key is the outcome, and it is never scored."""

    id: Id = "prediction"
    kind: Literal["choice"] = "choice"

    @model_validator(mode="after")
    def _no_hints(self) -> Self:
        if self.hints:
            raise ValueError("A prediction is made once, so it takes no hints. Remove them.")
        return self


class ChoiceQuestion(OptionQuestion[str]):
    @property
    def form(self) -> PickForm:
        return PickForm(self.shown_options)

    @cached_property
    def right(self) -> list[str]:
        return self.right_options()

    @property
    def key(self) -> str:
        if not self.right:
            raise self.scope.error(self.task, "No option is right here. Correct the key.")
        return self.right[0]

    @property
    def wrong_answers(self) -> float:
        return len(self.offers) - len(self.right)

    def read(self, raw: Raw) -> str:
        if len(parts := parts_of(raw)) != 1:
            raise Unreadable("That is a list, and one option is asked for.")
        return self.read_option(parts[0])

    def accepts(self, answer: str) -> bool:
        return answer in self.right

    def diagnose(self, answer: str, raw: Raw) -> Slip | None:
        if why := self.why(answer):
            return Slip(answer, why)
        return super().diagnose(answer, raw) or self.slip_to(answer)

    def flaws(self, authored: Self) -> Iterator[str]:
        if not self.right:
            yield "No option is right here. Correct the key, or the numbers."
        elif len(self.right) > len(authored.right):
            yield TIE
        for slip in self.task.slips:
            if set(self.under(slip.value).right) & set(self.right):
                yield SLIP_PASSES.format(slip.id)
