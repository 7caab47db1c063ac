"""What must hold of a lesson in any one variant."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import tomli

from courseware.course.fields import Expression, Paragraph, Place, Sentence, names_in, walk
from courseware.course.handout import still_figures
from courseware.course.lesson import Exercise, Lesson
from courseware.course.problem import Problem
from courseware.course.tasks.base import Question, Raw, Task
from courseware.course.tasks.choice import ChoiceQuestion
from courseware.course.tasks.grid import GridQuestion
from courseware.course.tasks.number import NumberQuestion
from courseware.figures.text import as_text
from courseware.grading.marking import Marker, mark_one
from courseware.grading.writing import answer_file, key_answers

PER_COLUMN = {"heading", "why", "working"}  # What a grid says once for each column.


class Trial(NamedTuple):
    run: Callable[[Problem], object]  # It raises the fault that it finds.
    sources: frozenset[str]
    thorough: bool = False  # It tests the lesson's shape, so a sample of variants will do.


def trials(lesson: Lesson) -> list[Trial]:
    found = []

    def add(run: Callable[..., object], part: Any, *more: Any, thorough: bool = False) -> None:
        sources = lesson.sources(names_in(part, *more) & lesson.definitions.keys())
        found.append(Trial(partial(run, part, *more), sources, thorough))

    add(_outcome, lesson.prediction)
    for task in lesson.tasks:
        add(_key, task)
        add(_feedback, task, thorough=True)
    for exercise in lesson.exercises:
        for hint in exercise.hints:
            sources = lesson.sources(
                names_in([task.key_parts() for task in exercise.tasks]) & lesson.definitions.keys()
            )
            found.append(Trial(partial(_rung, hint, exercise), sources, True))
    drawn = set()
    for place, part, local in walk(lesson):
        if is_figure(place, part) and part.node not in drawn:
            drawn.add(part.node)
            add(_figure, part)
            add(_drawing, part, thorough=True)
        elif is_text(place, part) and names_in(part):
            by_column = names_in(part) & local and PER_COLUMN & {*place}
            owner = lesson.exercises[int(place[1])].tasks[int(place[3])] if by_column else None
            add(_text, part, owner)
    add(_answer_file, lesson.tasks, lesson.prediction, thorough=True)
    return found


def is_figure(place: Place, part: Any) -> bool:
    shown = place[-2:-1] in (("show",), ("paper",), ("verdict_show",))
    return shown and isinstance(part, Expression) and place[0] != "fixtures"


def is_text(place: Place, part: Any) -> bool:
    """A paragraph, or a sentence that stands outside any."""
    if isinstance(part, Sentence) and place[0] != "fixtures":
        return place[-1] != "text" or "options" in place
    return isinstance(part, Paragraph)


def _text(text: Paragraph | Sentence, grid: Task | None, problem: Problem) -> None:
    question = problem.questions[grid.id] if grid else None
    cells = question.cells if isinstance(question, GridQuestion) else []
    for scope in [cell.scope for cell in cells] or [problem.scope]:
        scope.text([text] if isinstance(text, Paragraph) else text)


def _figure(formula: Expression, problem: Problem) -> None:
    problem.figures([formula])


def _drawing(formula: Expression, problem: Problem) -> None:
    if problem.variant is None:
        for figure in still_figures(problem, [formula]):
            as_text(figure)


def _outcome(task: Task, problem: Problem) -> None:
    if not problem.prediction.right:
        message = "No option is what really happens. Add one that is, or correct the key."
        raise problem.scope.error(task, message)
    if not problem.prediction.wrong_answers:
        raise problem.scope.error(task, "Every option comes true. Add one that does not.")


def _key(task: Task, problem: Problem) -> None:
    question = problem.questions[task.id]
    if not task.graded:
        return
    _accepted(question, question.write(question.key))
    if not question.wrong_answers:
        message = "Every option is right, so any guess passes. Add a wrong one, or correct the key."
        raise problem.scope.error(task, message)
    if isinstance(question, NumberQuestion) and question.key and question.accepts(Fraction(0)):
        message = (
            "The tolerance is so wide that 0 passes. Set a smaller one, such as "
            f"tolerance = {abs(float(question.key)) / 20:.1g}, or ask in a smaller unit."
        )
        raise problem.scope.error(task, message)


def _accepted(question: Question[Any], raw: Raw) -> None:
    if (mark := mark_one(question, raw)).status != "correct":
        typed = raw if isinstance(raw, str) else ", ".join(raw)
        raise question.scope.error(
            question.task,
            f"The key, written as {typed or 'a blank'}, fails its own grader ({mark.feedback}) "
            "Correct the key, or set a wider tolerance.",
        )


def _feedback(task: Task, problem: Problem) -> None:
    """All that a wrong answer or the answer rung can call on."""
    question = problem.questions[task.id]
    question.describe()
    if not task.graded:
        return
    question.solution()
    if isinstance(question, NumberQuestion) and problem.variant is None:
        question.diagnose(question.key + 1, "1")
    for slip in task.slips:
        # Numbers and choices are drawn again until no slip passes. The other kinds are not.
        passes = question.under(slip.value).accepts(question.key)
        if (
            passes
            and problem.variant is None
            and not isinstance(question, NumberQuestion | ChoiceQuestion)
        ):
            message = f"The slip {slip.id} gives the right answer. Correct its value."
            raise problem.scope.error(slip, message)
    if task.follows and not question.under(task.follows).accepts(question.key):
        message = "From right earlier answers, this does not give the key. Correct one of the two."
        raise problem.scope.error(task.follows, message)


def _rung(hint: Any, exercise: Exercise, problem: Problem) -> None:
    questions = [problem.questions[task.id] for task in exercise.tasks if task.graded]
    # Every wrong answer once, and every right one but the last, each in a run of its own.
    runs = max(sum(question.wrong_answers + 1 for question in questions) - 1, 0)
    if hint.after > runs:
        raise problem.scope.error(
            hint,
            f"This rung opens after {hint.after} evaluated runs, but every answer that leaves the "
            f"exercise unfinished has been tried after {runs:.0f}. Set after = {runs:.0f} or less.",
        )


def _answer_file(tasks: list[Task], _: Task, problem: Problem) -> None:
    """The right answer file must pass, and the blank one must not."""
    for question, raw in _saved(problem, key_answers(problem)).items():
        if problem.questions[question].task.graded:
            _accepted(problem.questions[question], raw)
    marks, _problem = Marker(problem).mark(_saved(problem, {}))
    for task in tasks:
        if task.graded and marks[task.id].credit:
            raise problem.scope.error(task, "A blank answer earns marks here. Correct the key.")


def _saved(problem: Problem, answers: dict[str, Raw]) -> dict[str, Raw]:
    saved = tomli.loads(answer_file(problem, answers))["answers"]
    return {id: raw if isinstance(raw, str) else tuple(raw) for id, raw in saved.items()}
