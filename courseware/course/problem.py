"""A lesson posed with one variant's numbers."""

from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from functools import cached_property
from typing import Any

from courseware.arithmetic.formulas import kind_of
from courseware.arithmetic.operations import FormulaError
from courseware.arithmetic.steps import Steps
from courseware.course.draws import Draws
from courseware.course.fields import Expression, Varying
from courseware.course.lesson import Lesson
from courseware.course.scope import Scope, Swaps
from courseware.course.tasks.base import Question
from courseware.course.tasks.choice import ChoiceQuestion
from courseware.course.values import Answer, Record, Value
from courseware.figures import Figure, Live
from courseware.files import InputError


class Problem:
    """A lesson's values and questions in one variant, each computed when it is first needed."""

    def __init__(
        self,
        lesson: Lesson,
        variant: str | None = None,
        redraws: Mapping[str, int] | None = None,
        chosen: Mapping[str, Answer] | None = None,
    ) -> None:
        self.lesson, self.variant = lesson, variant
        self.redraws = redraws or {}  # How many draws of each name were turned down.
        self.chosen = chosen or {}  # The learner's pick, for tasks with several right answers.
        self.swaps: Swaps = {}
        self.job: Steps | None = None  # What its formulas may take together, while it is drawn.
        self.values: dict[str, Value] = {}
        self.scope = Scope(self, {})
        self.text = self.scope.text
        self._branches: dict[tuple[str, Answer], Problem] = {}

    @cached_property
    def questions(self) -> dict[str, Question[Any]]:
        return {task.id: task.pose(self.scope) for task in self.lesson.tasks}

    @cached_property
    def prediction(self) -> ChoiceQuestion | None:
        return self.lesson.prediction.pose(self.scope) if self.lesson.prediction else None

    def value(self, name: str) -> Value:
        if name not in self.values:
            if name not in self.lesson.definitions:
                raise FormulaError(f"{name} has a value only within one row or column. Remove it.")
            draws = None if self.variant is None else self.draws(name)
            self.values[name] = self.lesson.definitions[name].build(Scope(self, {}, draws))
        return self.values[name]

    def right_value(self, task_id: str) -> Value:
        """What a task's name stands for in formulas: the learner's right choice, or its key."""
        question = self.questions[task_id]
        return question.meaning(self.chosen.get(task_id, question.key))

    def neighbouring_keys(self, task_id: str) -> Iterator[Answer]:
        """The keys of the nearby tasks of this one's kind, its own among them."""
        kind = self.questions[task_id].task.kind
        for task in self.lesson.neighbours[task_id]:
            if task.kind == kind:
                with suppress(InputError):  # It may have been added since these numbers were dealt.
                    yield self.questions[task.id].key

    def draws(self, name: str) -> Draws:
        """One name's own random stream, so that editing one exercise changes no other."""
        return Draws(self.lesson.id, self.variant or "", name, self.redraws.get(name, 0))

    def figures(self, formulas: Iterable[Expression]) -> list[Figure | Live]:
        return [self.scope.evaluate(formula, _figure) for formula in formulas]

    def still_figures(self, formulas: Iterable[Expression]) -> tuple[Figure, ...]:
        """The figures, with each experiment run at its starting settings."""
        found: list[Figure] = []
        for figure in self.figures(formulas):
            if isinstance(figure, Live):
                starts = {knob.name: knob.start for knob in figure.knobs}
                found += figure.run(starts, lambda _: None)
            else:
                found.append(figure)
        return tuple(found)

    def exercise_title(self, index: int) -> str:
        return self.text(self.lesson.exercises[index].title) or f"Exercise {index + 1}"

    def choosing(self, task_id: str, answer: Answer) -> "Problem":
        """This problem, with later formulas built on the right answer that the learner picked."""
        if (task_id, answer) not in self._branches:
            chosen = {**self.chosen, task_id: answer}
            branch = Problem(self.lesson, self.variant, self.redraws, chosen)
            branch._inherit(self, {self.questions[task_id].task.name})
            self._branches[task_id, answer] = branch
        return self._branches[task_id, answer]

    def redrawn(self, redraws: Mapping[str, int]) -> "Problem":
        """This problem, with each of these names at the given count of redraws."""
        changed = {name for name, count in redraws.items() if count != self.redraws.get(name, 0)}
        if not changed:
            return self
        problem = Problem(self.lesson, self.variant, {**self.redraws, **redraws})
        problem._inherit(self, changed)
        return problem

    def swapping(self, swaps: Swaps, job: Steps) -> "Problem":
        """This problem, as a learner works it who slips at every use of these calls."""
        job.take(len(self.values))
        problem = Problem(self.lesson, self.variant, self.redraws, self.chosen)
        problem.swaps, problem.job = swaps, job
        calls = self.lesson.calls.items()
        problem._inherit(self, {name for name, own in calls if not own.isdisjoint(swaps)})
        for name, value in [*self.values.items()]:
            definition = self.lesson.definitions[name]
            if definition.slow or (definition.varies and isinstance(definition.part, Varying)):
                problem.values[name] = value  # The learner is given it, and does not work it out.
        return problem

    def _inherit(self, other: "Problem", changed: Set[str]) -> None:
        """Take the values that do not depend on the changed names, to spare computing them."""
        upstream = self.lesson.upstream
        self.values = {
            name: value for name, value in [*other.values.items()] if not upstream[name] & changed
        }


def _figure(value: Value) -> Figure | Live:
    if isinstance(value, Record) and value.draw:
        return value.draw()
    if isinstance(value, Figure | Live):
        return value
    raise FormulaError(f"Only a fixture or a picture can be shown, and this is {kind_of(value)}.")
