"""One task in the terms that every target shares: numbers to type, and options to pick."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice
from typing import Any, NamedTuple

from courseware.arithmetic.display import exact_places, fixed, plain, rounded
from courseware.course.diagnosis import general_slips
from courseware.course.tasks.base import Question
from courseware.course.tasks.choice import ChoiceQuestion
from courseware.course.tasks.grid import GridQuestion
from courseware.course.tasks.number import NumberQuestion
from courseware.course.tasks.ordering import OrderingQuestion
from courseware.course.tasks.several import SeveralQuestion
from courseware.exports.markup import Exhibit

FOUR_DECIMALS = Fraction(5, 10**5)
COMMONEST = 3  # Of the slips that any number can suffer: the sign, and percent either way.


class Number(NamedTuple):
    keys: Sequence[Fraction]  # More than one if it hangs on a choice with several right answers.
    tolerance: Fraction
    unit: str
    slips: Callable[[], Sequence[tuple[Fraction, str]]]  # Wrong values and their feedback.

    def typable(self, places: int) -> "Number":
        """Widened, if no decimal of so many places would pass. Arithmetic cannot be typed there."""
        if all(abs(rounded(key, places) - key) <= self.tolerance for key in self.keys):
            return self
        return self._replace(tolerance=FOUR_DECIMALS)

    @property
    def form(self) -> str:
        unit = f"in {self.unit}, " if self.unit else ""
        return unit + (f"within {plain(self.tolerance)}" if self.tolerance else "exactly")


class Pick(NamedTuple):
    label: str  # The column or place, where a task has more than one pick.
    options: dict[str, str]  # Texts by id, in the order shown.
    right: frozenset[str]  # Any one of these; or, with `several`, all of them.
    why: Callable[[str], str]  # What to say of a wrong option.
    several: bool = False


class Ask:
    """With no parts, it is answered in the learner's own words and not marked."""

    def __init__(self, question: Question[Any], exhibits: Sequence[Exhibit] = ()) -> None:
        self.question, self.exhibits = question, exhibits
        self.id, self.prompt, self.weight = question.id, question.prompt, question.task.weight

    @cached_property
    def cases(self) -> list[Any]:
        """The question under each set of right answers to the choices that it builds on."""
        problems = [self.question.scope.problem]
        lesson = problems[0].lesson
        for task in lesson.tasks:
            if task.id == self.id:
                break
            if task.name in lesson.task_sources.get(self.id, ()):
                problems += [
                    problem.choosing(task.id, option)
                    for problem in problems
                    if isinstance(choice := problem.questions[task.id], ChoiceQuestion)
                    for option in choice.right
                    if choice.branches(option)
                ]
        return [self.question, *(problem.questions[self.id] for problem in problems[1:])]

    @cached_property
    def parts(self) -> Sequence[Number | Pick]:
        return self._parts(self.cases)

    @property
    def outline(self) -> Sequence[Number | Pick]:
        """The parts for their form alone, without the experiments that other cases may need."""
        return self._parts([self.question])

    def _parts(self, cases: list[Any]) -> Sequence[Number | Pick]:
        match question := self.question:
            case NumberQuestion():
                keys = list(dict.fromkeys(case.key for case in cases))
                task = question.task
                return [Number(keys, task.tolerance, task.unit, partial(_slips, question))]
            case ChoiceQuestion():
                right = frozenset(option for case in cases for option in case.right)
                return [Pick("", question.options, right, partial(_diagnosis, question))]
            case SeveralQuestion():
                return [Pick("", question.options, question.key, question.why, several=True)]
            case GridQuestion():
                columns = zip(*(case.cells for case in cases), strict=False)
                rights = (frozenset(x for cell in cells for x in cell.right) for cells in columns)
                return [
                    Pick(label, question.options, right, cell.why)
                    for label, right, cell in zip(
                        question.columns, rights, question.cells, strict=False
                    )
                ]
            case OrderingQuestion():
                places = zip(*(case.key for case in cases), strict=False)
                return [
                    Pick(f"Place {place}", question.options, frozenset(right), question.why)
                    for place, right in enumerate(places, 1)
                ]
        return []


def decimal(value: Fraction) -> str:
    """Exact if it can be, and otherwise finer than anything that a learner types."""
    places = exact_places(value, 30)
    return plain(value, 15) if places is None else fixed(value, places)


def marks(weight: Fraction) -> str:
    return f"{decimal(weight)} mark{'' if weight == 1 else 's'}"


def _slips(question: NumberQuestion) -> list[tuple[Fraction, str]]:
    """The likely ones only: a box that takes no arithmetic gives little to tell the rest by."""
    general = general_slips(question.key, question.task.in_percent)
    found: dict[Fraction, str] = {}
    for slip, value in [*question.common_slips, *islice(general, COMMONEST)]:
        if isinstance(value, Fraction):
            found.setdefault(value, slip.feedback)
    return list(found.items())


def _diagnosis(question: ChoiceQuestion, option: str) -> str:
    slip = question.diagnose(option, option)
    return slip.feedback if slip else ""
