"""A problem as it can be handed out: everything needed to answer it, and no key."""

from typing import Any, NamedTuple

from courseware.course.fields import Expression
from courseware.course.lesson import Exercise
from courseware.course.problem import Problem
from courseware.course.tasks.base import Question
from courseware.figures import Figure, Live


class Item(NamedTuple):
    question: Question[Any]
    figures: list[Figure]


class Section(NamedTuple):
    exercise: Exercise
    title: str
    intro: str
    figures: list[Figure]
    items: list[Item]


def on_paper(exercise: Exercise) -> list[Expression]:
    """A shut exercise's pictures may show the answers that it waits for."""
    return exercise.paper if exercise.after else exercise.show


def still_figures(problem: Problem, formulas: list[Expression]) -> list[Figure]:
    """The figures, with each experiment run at its starting settings."""
    found: list[Figure] = []
    for figure in problem.figures(formulas):
        if isinstance(figure, Live):
            found += figure.run({knob.name: knob.start for knob in figure.knobs}, lambda _: None)
        else:
            found.append(figure)
    return found


def sections(problem: Problem) -> list[Section]:
    return [
        Section(
            exercise,
            problem.text(exercise.title) or f"Exercise {number}",
            problem.text(exercise.intro),
            still_figures(problem, on_paper(exercise)),
            [
                Item(
                    problem.questions[t.id],
                    still_figures(problem, [] if exercise.after else t.show),
                )
                for t in exercise.tasks
            ],
        )
        for number, exercise in enumerate(problem.lesson.exercises, 1)
    ]


def shown_fixtures(problem: Problem) -> dict[str, dict[str, Any]]:
    """The fixtures on show, as data. The others may hold keys."""
    lesson = problem.lesson
    formulas = [*lesson.show, *lesson.prediction.show]
    for exercise in lesson.exercises:
        formulas += on_paper(exercise)
        formulas += [] if exercise.after else [f for task in exercise.tasks for f in task.show]
    shown = {formula.node.value for formula in formulas if formula.node.op == "name"}
    return {
        name: {"origin": fixture.origin, **fixture.describe(problem.value(name))}
        for name, fixture in lesson.fixtures.items()
        if name in shown
    }
