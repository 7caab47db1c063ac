"""Build the view of one exercise: its tasks, reveals and hints."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, assert_never

from courseware.arithmetic.display import counted
from courseware.course.fields import Expression
from courseware.course.forms import GridForm, NumberForm, OrderForm, PickForm, TextForm, WordForm
from courseware.course.tasks.base import Question
from courseware.flow.events import ReadHint
from courseware.flow.state import State
from courseware.view.page import Hint, Reveal, Shown, Solution, Work, WorkedTask

Figures = Callable[[Sequence[Expression]], Shown]

RECALLED = 4  # How many earlier answers a task lists.
OUTDATED = "The lesson's numbers have changed since you gave this answer. Work it out again."


def work(state: State, number: int, figures: Figures) -> Work:
    exercise, title = state.lesson.exercises[number], state.problem.exercise_title(number)
    if reason := state.why_waiting(exercise):
        return Work(title, reason)
    accepted, tasks = state.tally(number)
    hints = tuple(_hints(state, number, finished=accepted == tasks))
    stuck = any(state.attempts[task.id] and not state.accepted(task.id) for task in exercise.tasks)
    return Work(
        title,
        None,
        state.problem.text(exercise.intro),
        figures(exercise.show),
        tuple(_items(state, number, figures)),
        hints,
        hints_in_view=accepted < tasks,
        hint_waiting=stuck and any(not hint.why_shut and not hint.read for hint in hints),
    )


def _items(state: State, number: int, figures: Figures) -> Iterator[WorkedTask | Reveal]:
    """The tasks, with each reveal after the last task that it waits for."""
    exercise, text = state.lesson.exercises[number], state.problem.text
    places = {task.id: place for place, task in enumerate(exercise.tasks)}
    standing, replaceable = figures(exercise.show), 1
    typed = state.handed_in
    for place, task in enumerate(exercise.tasks):
        question = state.problem.questions[task.id]
        yield WorkedTask.of(
            question,
            figures=_joined(figures(task.show), standing),
            typed=typed.get(task.id, question.blank()),
            checked=state.answers.get(task.id),
            **_outcome(state, question),
        )
        for count, reveal in enumerate(exercise.reveals):
            if place != max(places.get(id, 0) for id in reveal.after):
                continue
            id, title = f"reveal {count}", text(reveal.title)
            if reason := state.why_waiting(reveal):
                yield Reveal(id, title, reason)
                continue
            own = figures(reveal.show)
            if own and reveal.replaces:
                standing, replaceable = _joined(own, standing[replaceable:]), len(own)
            else:
                standing = _joined(standing, own)
            yield Reveal(id, title, None, text(reveal.text), _joined(own, standing))


def _joined(front: Shown, back: Shown) -> Shown:
    return (*front, *(figure for figure in back if figure not in front))


def _outcome(state: State, question: Question[Any]) -> dict[str, str]:
    """What has come of a task's checks so far."""
    id, attempts = question.id, state.attempts[question.id]
    status, feedback, remark, accepted = "open", "", "", ""
    history = counted(len(attempts), "attempt") if attempts else ""
    if id in state.outdated:
        status, feedback = "outdated", OUTDATED
    elif id in state.answers and id not in state.marks:
        status, feedback = "kept", "Kept. Your own words are never marked."
    elif id in state.answers:
        status, feedback, _, _, answer = state.marks[id]
        if status == "correct":
            accepted = _in_words(question, answer)
        elif status != "wrong":
            remark = "This cost no attempt."
        elif id in state.repeated:
            remark = "You tried this before, so it cost no attempt."
    if attempts and not accepted and isinstance(question.form, NumberForm | WordForm):
        tried = [question.echo(each.mark.answer) for each in attempts[-RECALLED:]]
        history += f": {'…, ' if len(attempts) > RECALLED else ''}{', '.join(tried)}"
    return {
        "status": status,
        "feedback": feedback,
        "remark": remark,
        "accepted": accepted,
        "history": history,
    }


def _in_words(question: Question[Any], answer: Any) -> str:
    match form := question.form:
        case NumberForm() | WordForm() | TextForm() | PickForm(several=False):
            return question.echo(answer)
        case PickForm():
            return " · ".join(text for id, text in form.options if id in answer)
        case OrderForm():
            return " → ".join(map(dict(form.options).__getitem__, answer))
        case GridForm():
            pairs = zip(form.columns, answer, strict=True)
            return " · ".join(f"{column}: {dict(form.options)[id]}" for column, id in pairs)
    assert_never(form)


def _hints(state: State, number: int, *, finished: bool) -> Iterator[Hint]:
    exercise = state.lesson.exercises[number]
    for index, (answer, why_shut, read) in enumerate(state.rungs(number)):
        if why_shut and finished:
            continue
        yield Hint(
            "The answer" if answer else f"Hint {index + 1}",
            answer,
            ReadHint(exercise.tasks[0].id, index, answer),
            why_shut,
            read,
            "A pass after it counts as assisted." if answer and not finished else "",
            state.problem.text(exercise.hints[index].question) if read else "",
            _solutions(state, number) if read and answer else (),
        )


def _solutions(state: State, number: int) -> tuple[Solution, ...]:
    """Those of the tasks that are still open come first."""
    ids = [task.id for task in state.lesson.exercises[number].tasks if task.graded]
    questions = (state.problem.questions[id] for id in sorted(ids, key=state.accepted))
    return tuple(Solution(each.prompt, tuple(each.solution())) for each in questions)
