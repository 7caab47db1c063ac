"""Build the view of one exercise: its tasks, reveals and hints."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, assert_never

from courseware.arithmetic.display import counted, plain
from courseware.course.fields import Expression
from courseware.course.forms import (
    BoardForm,
    CodeForm,
    GridForm,
    NumberForm,
    OrderForm,
    PickForm,
    TextForm,
    WordForm,
)
from courseware.course.tasks.base import Question, Task
from courseware.flow.events import ReadHint
from courseware.flow.state import State
from courseware.grading.marking import follows_from
from courseware.markup.rich import join
from courseware.view.downloads import downloads
from courseware.view.page import Hint, Reveal, Shown, Solution, Work, WorkedTask

Figures = Callable[[Sequence[Expression]], Shown]

RECALLED = 4  # How many earlier answers a task lists.
OUTDATED = "The lesson's numbers have changed since you gave this answer. Work it out again."


def work(state: State, number: int, figures: Figures) -> Work:
    exercise, title = state.lesson.exercises[number], state.problem.exercise_title(number)
    if reason := state.why_waiting(exercise):
        return Work(title, reason)
    accepted, tasks = state.tally(number)
    owners = [*(task for task in exercise.tasks if task.hints), None]
    hints = tuple(hint for task in owners for hint in _hints(state, number, task))
    stuck = {x.id for x in exercise.tasks if state.attempts[x.id] and not state.accepted(x.id)}
    unread = {hint.task for hint in hints if not hint.why_shut and not hint.read}
    return Work(
        title,
        None,
        state.problem.text(exercise.intro),
        figures(exercise.show),
        tuple(_items(state, number, figures)),
        hints,
        hints_in_view=accepted < tasks,
        hint_waiting=bool(stuck and unread & {"", *stuck}),
        downloads=downloads(state.problem, exercise),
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
            number=state.task_numbers[task.id],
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
        status, feedback = state.marks[id].status, feedback_on(state, id)
        if status == "correct":
            accepted = in_words(question, state.marks[id].answer)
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
        "worth": _worth(state, question),
    }


def feedback_on(state: State, task: str) -> str:
    mark = state.marks[task]
    if mark.follows:
        return follows_from(state.tasks_named(mark.follows), len(mark.follows))
    return mark.feedback


def _worth(state: State, question: Question[Any]) -> str:
    if not (costs := state.rules.costs) or not question.task.graded:
        return ""
    weight, worth = question.task.weight, state.worth(question.id)
    if (record := state.records.get(question.id)) and record.accepted:
        return f"Earned {plain(worth)} of {plain(weight)}."
    if state.rules.is_closed:
        return f"Earned 0 of {plain(weight)}."
    now = f"Worth {plain(worth)}" + (f" of {plain(weight)}." if worth < weight else ".")
    cost = min(weight * costs.of_wrong_run(question.form), worth)
    return f"{now} A wrong run costs {plain(cost) if cost else 'nothing'}."


def in_words(question: Question[Any], answer: Any) -> str:
    match form := question.form:
        case NumberForm() | WordForm() | TextForm() | BoardForm() | CodeForm():
            return question.echo(answer)
        case PickForm(several=False):
            return question.echo(answer)
        case PickForm():
            return join(" · ", (text for id, text in form.options if id in answer))
        case OrderForm():
            return join(" → ", map(dict(form.options).__getitem__, answer))
        case GridForm():
            pairs = zip(form.columns, answer, strict=True)
            return join(" · ", (join(": ", [name, dict(form.options)[id]]) for name, id in pairs))
    assert_never(form)


def _hints(state: State, number: int, task: Task | None = None) -> Iterator[Hint]:
    """The ladder of one task, or of the whole exercise."""
    exercise = state.lesson.exercises[number]
    ids = [task.id] if task else [each.id for each in exercise.tasks if each.graded]
    finished = all(map(state.accepted, ids))
    whose = f" for {state.tasks_named([task.id])}" if task else ""
    first = exercise.tasks[0]
    named, before = (task.id, 0) if task else (first.id, len(first.hints))
    for index, (answer, why_shut, read) in enumerate(state.rungs(task.id if task else number)):
        if state.rules.is_closed and not read:
            why_shut = "The assignment has closed."
        if why_shut and finished:
            continue
        yield Hint(
            ("The answer" if answer else f"Hint {index + 1}") + whose,
            answer,
            ReadHint(named, before + index, answer),
            why_shut,
            read,
            _warning(state) if answer and not finished else "",
            state.problem.text((task or exercise).hints[index].question) if read else "",
            _solutions(state, ids, alone=task is not None) if read and answer else (),
            task.id if task else "",
        )


def _warning(state: State) -> str:
    """What reading an answer costs."""
    if not (costs := state.rules.costs) or not costs.answer:
        return "A pass after it counts as assisted."
    loss = "earns nothing" if costs.answer == 1 else f"loses {plain(100 * costs.answer)}%"
    return f"A task finished after it {loss}."


def _solutions(state: State, ids: list[str], *, alone: bool) -> tuple[Solution, ...]:
    """Those of the tasks that are still open come first. One alone gives no other's key away."""
    solutions = []
    for question in (state.problem.questions[id] for id in sorted(ids, key=state.accepted)):
        steps = question.solution()
        others = state.lesson.keys_in_working(question.task) if alone else []
        if waits := [id for id in others if not state.accepted(id)]:
            tasks = state.tasks_named(waits)
            steps = [f"The steps would give away {tasks}, so do that first.", steps[-1]]
        solutions.append(Solution(question.prompt, tuple(steps)))
    return tuple(solutions)
