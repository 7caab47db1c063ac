"""The options, put in order."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import factorial
from typing import ClassVar, Literal, Self

from pydantic import model_validator

from courseware.arithmetic.typed import Unreadable
from courseware.course.forms import OrderForm
from courseware.course.scope import Scope
from courseware.course.tasks.base import Raw
from courseware.course.tasks.options import OptionQuestion, PartsTask
from courseware.course.values import listed

Order = tuple[str, ...]


class OrderingTask(PartsTask):
    """With no key, the options are written in the right order. They are never shown in it."""

    needs_key: ClassVar[bool] = False
    has_places: ClassVar[bool] = True
    seconds: ClassVar[int] = 60

    kind: Literal["ordering"]

    @model_validator(mode="after")
    def _nothing_right(self) -> Self:
        if any(option.right or option.why for option in self.options):
            raise ValueError("An ordering's options take no `right` or `why`. Use slips instead.")
        return self

    def pose(self, scope: Scope) -> "OrderingQuestion":
        return OrderingQuestion(self, scope)


class OrderingQuestion(OptionQuestion[Order]):
    @property
    def form(self) -> OrderForm:
        return OrderForm(self.shown_options)

    @cached_property
    def key(self) -> Order:
        order = self.right_options() if self.formula else list(self.offers)
        if sorted(order) != sorted(self.offers):
            raise self.scope.error(self.formula, "This must list every option once.")
        return tuple(order)

    @property
    def wrong_answers(self) -> float:
        return factorial(len(self.offers)) - 1

    def order(self) -> list[str]:
        draws = self.scope.problem.draws(f"{self.id} options")
        # With two options, never being right would give the order away as surely.
        avoided = [self.key, self.key[::-1]] if len(self.offers) > 2 else []
        while tuple(order := draws.shuffled(sorted(self.offers))) in avoided:
            pass
        return order

    def read(self, raw: Raw) -> Order:
        order = self.read_options(raw)
        if sorted(order) != sorted(self.offers):
            raise Unreadable(f"List each of these exactly once: {listed(self.options)}.")
        return order

    def blank(self) -> Raw:
        return ()

    def share_right(self, raw: Raw) -> Fraction:
        return self.share_in_place(raw, [[option] for option in self.key])

    def flaws(self, authored: Self) -> Iterator[str]:
        return iter(())  # Turning down a draw for a slip would move released variants' numbers.

    def feedback(self, answer: Order) -> str:
        swapped = sum(self.key.index(a) > self.key.index(b) for a, b in pairwise(answer))
        places = "one place" if swapped == 1 else f"{swapped} places"
        return f"In {places}, an item comes just before one that it should follow."
