"""A whole problem at once, for `show`, worksheets and quizzes: all that is needed to answer it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from courseware.course.deals import Dealer
from courseware.course.forms import BoardForm
from courseware.course.problem import Problem
from courseware.course.tasks.base import Question
from courseware.figures import Figure
from courseware.view.downloads import Download, downloads
from courseware.view.tasks import Task


@dataclass(frozen=True)
class PrintedTask(Task):
    figures: tuple[Figure, ...]


@dataclass(frozen=True)
class Section:
    title: str
    intro: str  # Markdown.
    figures: tuple[Figure, ...]
    tasks: tuple[PrintedTask, ...]
    downloads: tuple[Download, ...] = ()


@dataclass(frozen=True)
class Handout:
    lesson: str
    title: str
    variant: str | None
    deal: str
    opening: Section  # The brief and the prediction. With no prediction, it has no title or task.
    exercises: tuple[Section, ...]

    @cached_property
    def sections(self) -> tuple[Section, ...]:
        """The opening is first, so an exercise's number is its index."""
        return self.opening, *self.exercises


OPENING = "Predict first"


def handout(problem: Problem, dealer: Dealer | None = None) -> Handout:
    """Give a dealer to spare making one for each of many variants."""
    lesson, figures = problem.lesson, problem.still_figures
    opening = Section(
        OPENING if problem.prediction else "",
        problem.text(lesson.brief),
        figures(lesson.opening_figures),
        (PrintedTask.of(problem.prediction, figures=()),) if problem.prediction else (),
    )
    exercises = tuple(
        Section(
            problem.exercise_title(number),
            problem.text(exercise.intro),
            figures(exercise.printed()),
            tuple(
                _printed(problem.questions[task.id], figures(exercise.printed(task)))
                for task in exercise.tasks
            ),
            downloads(problem, exercise),
        )
        for number, exercise in enumerate(lesson.exercises)
    )
    deal = str((dealer or Dealer(lesson)).deal(problem))
    return Handout(lesson.id, lesson.title, problem.variant, deal, opening, exercises)


def _printed(question: Question[Any], figures: tuple[Figure, ...]) -> PrintedTask:
    """A board is printed as it starts."""
    task = PrintedTask.of(question, figures=figures)
    if isinstance(task.form, BoardForm):
        return replace(task, figures=figures + task.form.board.figures)
    return task


def shown_fixtures(problem: Problem) -> dict[str, dict[str, Any]]:
    """The fixtures in a handout, as data. The others may hold keys."""
    lesson = problem.lesson
    formulas = lesson.opening_figures
    for exercise in lesson.exercises:
        formulas += [each for task in (None, *exercise.tasks) for each in exercise.printed(task)]
    shown = {formula.node.value for formula in formulas if formula.node.op == "name"}
    return {
        name: {"origin": fixture.origin, **fixture.describe(problem.value(name))}
        for name, fixture in lesson.fixtures.items()
        if name in shown
    }
