"""An exercise standing alone: what it recalls from its lesson, and its worked solution."""

from collections.abc import Iterator
from typing import Any

from courseware.course.background import Recalled
from courseware.course.forms import BoardForm
from courseware.course.problem import Problem
from courseware.course.tasks.base import Question, parts_of
from courseware.flow.practice.exercises import PracticeExercise
from courseware.flow.state import State
from courseware.markup.rich import Rich, Verbatim, join, pieces_of, rich
from courseware.view.page import Reveal, Shown, Work
from courseware.view.work import Figures, feedback_on, in_words

RIGHT, MISSED = "Right:", "Missed:"


def recollections(problem: Problem, recalled: Recalled, figures: Figures) -> Iterator[Reveal]:
    """The earlier parts of the lesson that an exercise builds on, with their answers."""
    lesson = problem.lesson
    for section, places in recalled.items():
        if not section:
            if (text := problem.text(lesson.brief)) or lesson.opening_figures:
                yield Reveal(
                    "brief", "From the lesson", None, text, figures(lesson.opening_figures)
                )
            continue
        exercise = lesson.exercises[section - 1]
        tasks = [exercise.tasks[place] for place in places if exercise.tasks[place].graded]
        questions = (problem.questions[task.id] for task in tasks)
        given = [_as_text(join(" ", [x.prompt, "Answer:", in_words(x, x.key)])) for x in questions]
        text = join("\n\n", filter(None, [problem.text(exercise.intro), *given]))
        shown = figures([*exercise.show, *(figure for task in tasks for figure in task.show)])
        title = join(" ", ["Given, from", problem.exercise_title(section - 1)])
        yield Reveal(f"given {section}", title, None, text, _distinct(shown))


def worked(
    exercise: PracticeExercise, problem: Problem, figures: Figures, marked: State | None = None
) -> Work:
    """Each task with its working, and with how it was `marked` if it was answered in a test."""
    whole = exercise.source.exercises[exercise.number]
    items = [*recollections(problem, exercise.recalled, figures)]
    for task in exercise.tasks:
        question = problem.questions[task.id]
        sign, lines = _marking(question, marked) if marked else ("", [])
        if sign != RIGHT:
            lines += filter(None, question.solution())
        shown = (*_board(question), *figures([*task.show, *whole.show]))
        title = join(" ", filter(None, [sign, question.prompt]))
        text = join("  \n", map(_as_text, lines))
        items.append(Reveal(f"worked {task.id}", title, None, text, _distinct(shown)))
    title = problem.exercise_title(exercise.number)
    return Work(
        title if marked else join(" ", ["Worked example:", title]),
        None,
        problem.text(whole.intro),
        figures(whole.show),
        tuple(items),
    )


def _marking(question: Question[Any], state: State) -> tuple[str, list[str]]:
    mark, typed = state.marks[question.id], state.answers.get(question.id, "")
    if not typed:
        return MISSED, ["You gave no answer."]
    given = ", ".join(filter(None, parts_of(typed)))
    said = rich(
        ["You answered: ", given if mark.answer is None else in_words(question, mark.answer)]
    )
    if mark.status == "correct":
        return RIGHT, [said]
    has_more = mark.slip or mark.status != "wrong"  # Than a call to try again.
    return MISSED, [said, feedback_on(state, question.id)] if has_more else [said]


def _board(question: Question[Any]) -> Shown:
    form = question.form
    return (form.board.read(question.key),) if isinstance(form, BoardForm) else ()


def _as_text(text: str) -> str:
    """For use in Markdown, which must not act on it."""
    pieces = pieces_of(text) if isinstance(text, Rich) else [text]
    return rich(Verbatim(each) if isinstance(each, str) else each for each in pieces)


def _distinct(shown: Shown) -> Shown:
    return tuple(each for place, each in enumerate(shown) if each not in shown[:place])
