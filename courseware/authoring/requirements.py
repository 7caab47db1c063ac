"""What must hold of a lesson in any one variant."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from courseware.course.fields import Expression, Paragraph, Place, Sentence, names_in, walk
from courseware.course.lesson import Lesson
from courseware.course.problem import Problem
from courseware.course.tasks.base import Hint, Question, Raw, Task, parts_of
from courseware.figures import Live
from courseware.figures.text import as_text
from courseware.grading.answer_files import parse, submission_from
from courseware.grading.marking import Marker, mark_one
from courseware.grading.writing import answer_file, key_answers
from courseware.view.downloads import download

ZERO = Fraction(0)
PER_COLUMN = {"heading", "why", "working"}  # What a grid says once for each column.


class Requirement(NamedTuple):
    check: Callable[[Problem], object]  # It raises the fault that it finds.
    sources: frozenset[str]
    sample_only: bool = False  # It is about the lesson's shape, so a few variants will do.


def requirements(lesson: Lesson) -> list[Requirement]:
    found = []

    def add(check: Callable[[Problem], object], *parts: object, sample_only: bool = False) -> None:
        found.append(Requirement(check, lesson.sources_of(*parts), sample_only))

    add(_check_outcome, prediction := lesson.prediction)
    add(lambda x: x.prediction and _check_wording(x.prediction), prediction, sample_only=True)
    for exercise in lesson.exercises:
        graded = [task for task in exercise.tasks if task.graded]
        for task in graded:
            add(partial(_check_key, task), task.key_parts())
            add(partial(_check_feedback, task), task, sample_only=True)
            for hint in task.hints:
                add(partial(_check_rung, hint, [task]), task.key_parts(), sample_only=True)
        for fixture in exercise.download:
            add(partial(download, fixture=fixture), fixture)
        keys = [task.key_parts() for task in graded]
        for hint in exercise.hints:
            add(partial(_check_rung, hint, graded), keys, sample_only=True)
    drawn = set()
    for place, part, local in walk(lesson):
        if isinstance(part, Expression) and is_figure(place) and part.node not in drawn:
            drawn.add(part.node)
            add(partial(_check_figure, part), part)
        elif isinstance(part, Sentence | Paragraph) and _needs_filling(place, part):
            by_column = names_in(part) & local and PER_COLUMN & {*place}
            grid = lesson.exercises[int(place[1])].tasks[int(place[3])] if by_column else None
            when, text = (part.when, part.text) if isinstance(part, Paragraph) else (None, part)
            add(partial(_check_text, when, text, grid), part, grid)
    add(_check_answer_files, lesson.tasks, lesson.prediction, sample_only=True)
    return found


def is_figure(place: Place) -> bool:
    """Whether a formula at this place is shown as a figure."""
    return place[-2:-1] in (("show",), ("paper",), ("verdict_show",)) and place[0] != "fixtures"


def _needs_filling(place: Place, part: Sentence | Paragraph) -> bool:
    """Whether this is a paragraph, or a sentence in no paragraph, that holds a formula."""
    in_paragraph = place[-1] == "text" and "options" not in place
    is_whole = isinstance(part, Paragraph) or not (in_paragraph or place[0] == "fixtures")
    return is_whole and any(type(each) is Expression for _, each, _ in walk(part))


def _check_text(
    when: Expression | None, text: Sentence, grid: Task | None, problem: Problem
) -> None:
    for scope in problem.questions[grid.id].scopes if grid else [problem.scope]:
        if when and not scope.holds(when):
            continue
        if problem.variant is None:
            scope.text(text)  # In whole only once, since it may be long.
        for formula, style in text.placeholders:
            scope.fill(formula, style)


def _check_figure(formula: Expression, problem: Problem) -> None:
    (shown,) = problem.figures([formula])
    if problem.variant is None:
        if isinstance(shown, Live):
            # A knob can ask for more rows than the data has, and only a run shows that.
            starts = {knob.name: knob.start for knob in shown.knobs}
            for knob in shown.knobs:
                for end in knob.values[0], knob.values[-1]:
                    shown.run(starts | {knob.name: end}, lambda _: None)
        for figure in problem.still_figures([formula]):
            as_text(figure)


def _check_outcome(problem: Problem) -> None:
    if not (question := problem.prediction):
        return
    if not question.right:
        message = "No option is what really happens. Add one that is, or correct the key."
        raise question.scope.error(question.task, message)
    if not question.wrong_answers:
        raise question.scope.error(question.task, "Every option comes true. Add one that does not.")


def _is_one_run_of_a_lab(problem: Problem, *tasks: Task) -> bool:
    """Whether these keys come from one learner's experiment, which no author can make harder."""
    lesson = problem.lesson
    measured = any(lesson.task_sources[task.id] & lesson.slow for task in tasks)
    return measured and (problem.variant is not None or bool(problem.chosen))


def _check_key(task: Task, problem: Problem) -> None:
    question = problem.questions[task.id]
    _check_accepted(question, question.write(key := question.key))
    if not question.wrong_answers and not _is_one_run_of_a_lab(problem, task):
        message = "Every option is right, so any guess passes. Add a wrong one, or correct the key."
        raise problem.scope.error(task, message)
    zero_passes = isinstance(key, Fraction) and key and question.accepts(ZERO)
    if zero_passes and not _is_one_run_of_a_lab(problem, task):
        message = (
            "The tolerance is so wide that 0 passes. Set a smaller one, such as "
            f"tolerance = {abs(float(key)) / 20:.1g}, or ask in a smaller unit."
        )
        raise problem.scope.error(task, message)


def _check_accepted(question: Question[Any], raw: Raw) -> None:
    if (mark := mark_one(question, raw)).status != "correct":
        typed = ", ".join(parts_of(raw))
        raise question.scope.error(
            question.task,
            f"The key, written as {typed or 'a blank'}, fails its own grader ({mark.feedback}) "
            "Correct the key, or set a wider tolerance.",
        )


def _check_wording(question: Question[Any]) -> object:
    return question.prompt, question.form


def _check_feedback(task: Task, problem: Problem) -> None:
    """Compute all that a wrong answer or the answer rung can show."""
    question = problem.questions[task.id]
    _check_wording(question)
    question.solution()
    if problem.variant is None:
        _ = question.slips  # All that `diagnose` compares an answer with.
    for slip in task.slips:
        if question.under(slip.value).accepts(question.key) and problem.variant is None:
            message = f"The slip {slip.id} gives an answer that passes. Change it, or the numbers."
            raise problem.scope.error(task, message)
    if task.follows and not question.under(task.follows).accepts(question.key):
        message = "From right earlier answers, this does not give the key. Correct one of the two."
        raise problem.scope.error(task.follows, message)


def _check_rung(hint: Hint, tasks: list[Task], problem: Problem) -> None:
    questions = [problem.questions[task.id] for task in tasks]
    # Every wrong answer once, and every right one but the last, each in a run of its own.
    runs = max(sum(question.wrong_answers + 1 for question in questions) - 1, 0)
    if hint.after > runs and not _is_one_run_of_a_lab(problem, *tasks):
        raise problem.scope.error(
            hint,
            f"No learner can reach this rung: it opens after {hint.after} evaluated runs, and the "
            f"wrong answers run out after {runs:.0f}. Set after = {runs:.0f} or less.",
        )


def _check_answer_files(problem: Problem) -> None:
    """The right answer file must pass, and the blank one must not."""
    right = _through_a_file(problem, key_answers(problem))
    blank_marks, _ = Marker(problem).mark(_through_a_file(problem, {}))
    for id, mark in blank_marks.items():
        question = problem.questions[id]
        _check_accepted(question, right[id])
        if mark.credit:
            message = "A blank answer earns marks here. Correct the key."
            raise problem.scope.error(question.task, message)


def _through_a_file(problem: Problem, answers: dict[str, Raw]) -> Mapping[str, Raw]:
    document = parse(problem.lesson.document.file, answer_file(problem, answers).encode(), False)
    return submission_from(document).answers
