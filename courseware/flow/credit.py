"""What a task earns where marks count. Only an accepted answer earns anything."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, assert_never

from courseware.course.forms import (
    BoardForm,
    CodeForm,
    Form,
    GridForm,
    NumberForm,
    OrderForm,
    PickForm,
    TextForm,
    WordForm,
)
from courseware.course.tasks.base import Raw
from courseware.grading.marking import Mark


@dataclass(slots=True)
class Record:
    """One task's runs, until it is first accepted. Starting over does not clear it."""

    wrong: set[object] = field(default_factory=set)  # So a repeated answer counts once.
    latest: Raw = ""
    slip: str | None = None  # Behind the latest.
    saw_answer: bool = False
    accepted: bool = False

    def add(self, raw: Raw, mark: Mark) -> None:
        if not self.accepted and mark.status in ("correct", "wrong"):
            self.latest, self.slip, self.accepted = raw, mark.slip, mark.status == "correct"
            if not self.accepted:
                self.wrong.add(mark.answer)


class Costs(NamedTuple):
    """Each is a share of the task's marks."""

    wrong_number: Fraction
    wrong_pick: Fraction
    answer: Fraction

    def of_wrong_run(self, form: Form) -> Fraction:
        """It goes by the form alone, since the learner is told it."""
        match form:
            case NumberForm() | WordForm():
                return self.wrong_number
            case CodeForm():  # Each save is a run, and no guess can pass.
                return Fraction(0)
            case PickForm(options=[_, _], several=False):  # A wrong pick leaves only the key.
                return 2 * self.wrong_pick
            case PickForm() | GridForm() | OrderForm() | BoardForm() | TextForm():
                return self.wrong_pick
        assert_never(form)

    def share_left(self, record: Record, form: Form) -> Fraction:
        """The share that the task has earned, or would earn if it were accepted now."""
        lost = len(record.wrong) * self.of_wrong_run(form)
        return max(1 - lost - self.answer if record.saw_answer else 1 - lost, Fraction(0))
