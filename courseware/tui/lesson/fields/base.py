"""What every field does, and what the two boxes for typing share."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import replace

from textual.binding import Binding, BindingType
from textual.message import Message

from courseware.course.tasks.base import Raw
from courseware.flow.refusals import ANSWER_LIMIT
from courseware.tui.text import Block

TOO_LONG = f"That was not taken: an answer has at most {ANSWER_LIMIT:,} characters."


class Edited(Message):
    """The answer in hand has changed, or its cursor has moved."""


class Field:
    on_enter = "Check"  # What Enter is said to do.

    @property
    @abstractmethod
    def raw(self) -> Raw: ...

    @abstractmethod
    def draw(self, width: int, *, held: bool) -> list[Block]: ...

    @property
    def blank(self) -> bool:
        return not "".join(self.raw).strip()

    def prepare(self) -> bool:
        """Enter was pressed. True if the answer is to be checked now."""
        return True

    def offer_retry(self) -> None:
        """The answer was not accepted. Get ready for it to be typed again."""

    def let_go(self) -> None:
        """The learner has moved to another task."""


def in_turn(bindings: Iterable[BindingType]) -> list[BindingType]:
    """A widget's own keys with priority, so that quick typing cannot overtake a Backspace."""
    return [replace(each, priority=True, show=False) for each in Binding.make_bindings(bindings)]
