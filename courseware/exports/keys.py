"""What a handout leaves out: a task's right answers, and what is said of wrong ones."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from courseware.course.diagnosis import general_slips
from courseware.course.forms import Option, PickForm
from courseware.course.problem import Problem
from courseware.course.tasks.base import Question
from courseware.course.tasks.choice import ChoiceQuestion
from courseware.course.tasks.grid import GridQuestion
from courseware.course.tasks.number import NumberQuestion
from courseware.course.tasks.options import OptionQuestion
from courseware.course.tasks.word import WordQuestion

COMMONEST = 3  # Of the slips that any number can suffer, such as the sign and percent.
_general_slips = lru_cache(4096)(general_slips)  # Keys recur from variant to variant.


class OptionKey(NamedTuple):
    """The key to one list of options."""

    right: frozenset[str]  # Any one of these ids; or all of them, where several are picked.
    feedback: Callable[[str], str]  # On a wrong option. It may be empty.


class TaskKey:
    """The task's form says which applies: `numbers`, `words`, `pick` and so on."""

    def __init__(self, problem: Problem, task_id: str) -> None:
        self.problem, self.question = problem, problem.questions[task_id]

    @cached_property
    def cases(self) -> list[Question[Any]]:
        """The question under each set of right answers to the choices that it builds on."""
        lesson, id = self.problem.lesson, self.question.id
        problems = [self.problem]
        for name, task in lesson.mentioned.items():
            if task.id == id:
                break
            if name in lesson.task_sources[id]:
                problems += [
                    problem.choosing(task.id, option)
                    for problem in problems
                    if isinstance(choice := problem.questions[task.id], ChoiceQuestion)
                    for option in choice.right
                    if choice.branches(option)
                ]
        return [problem.questions[id] for problem in problems]

    def numbers(self) -> dict[Fraction, Fraction]:
        """Each right number, with how far off an answer may be."""
        return {x.key: x.tolerance for x in self.cases if isinstance(x, NumberQuestion)}

    def words(self) -> list[str]:
        cases = (case for case in self.cases if isinstance(case, WordQuestion))
        return list(dict.fromkeys(word for case in cases for word in case.words.values()))

    def slips(self) -> dict[Fraction, str]:
        """The likely wrong numbers, with their feedback. Rarer ones show only in arithmetic."""
        question = self.question
        assert isinstance(question, NumberQuestion)
        general = _general_slips(question.key, question.task.in_percent)
        found: dict[Fraction, str] = {}
        for slip, value in [*question.common_slips, *general[:COMMONEST]]:
            if isinstance(value, Fraction):
                found.setdefault(value, slip.feedback)
        return found

    def pick(self, form: PickForm) -> OptionKey:
        question = self.question
        assert isinstance(question, OptionQuestion)
        if form.several:
            return OptionKey(question.key, question.why)

        def feedback(option: str) -> str:
            slip = question.diagnose(option, option)
            return slip.feedback if slip else ""

        return OptionKey(_accepted(self.cases), feedback)

    def as_choice(self) -> tuple[PickForm, OptionKey]:
        """A task that no quiz can mark, as a choice among written answers."""
        question = self.question
        answers = {f"answer{number}": x for number, x in enumerate(question.choices(), 1)}

        def feedback(id: str) -> str:
            slip = question.diagnose(answers[id], question.write(answers[id]))
            return slip.feedback if slip else ""

        right = frozenset(id for id, answer in answers.items() if question.accepts(answer))
        options = (Option(id, question.echo(answer)) for id, answer in answers.items())
        return PickForm(tuple(options)), OptionKey(right, feedback)

    def columns(self) -> list[OptionKey]:
        grids = (case.cells for case in self.cases if isinstance(case, GridQuestion))
        return [OptionKey(_accepted(cells), cells[0].why) for cells in zip(*grids, strict=False)]

    def places(self) -> list[OptionKey]:
        orders = (case.key for case in self.cases)
        return [OptionKey(frozenset(right), lambda _: "") for right in zip(*orders, strict=False)]


def _accepted(choices: Iterable[Question[Any]]) -> frozenset[str]:
    return frozenset(id for x in choices if isinstance(x, ChoiceQuestion) for id in x.right)
