"""What the work stage shows of one exercise: its tasks, reveals and hints."""

from collections.abc import Callable, Sequence

from courseware.arithmetic.display import counted
from courseware.course.fields import Expression
from courseware.course.lesson import Reveal
from courseware.course.tasks.base import Task
from courseware.course.tasks.grid import GridQuestion
from courseware.course.tasks.options import OptionQuestion
from courseware.course.tasks.ordering import OrderingQuestion
from courseware.flow.state import State
from courseware.tui.lesson.page import Ask, Body, Note, Shown
from courseware.tui.prose import prose
from courseware.tui.text import EMPTY, Block, button, line, plain, spaced
from courseware.view.work import _hints

RECALLED = 4  # How many earlier answers a task lists.


def title_of(state: State, number: int) -> str:
    return state.problem.text(state.lesson.exercises[number].title) or f"Exercise {number + 1}"


def work(state: State, number: int, figures: Callable[[Sequence[Expression]], list[Shown]]) -> Body:
    exercise = state.lesson.exercises[number]
    title = line(title_of(state, number), "bold $primary")
    if reason := state.why_waiting(exercise):
        return Body(spaced([title], [line(reason, "$warning", "◇ ")]))
    # Each reveal stands after the last task that it waits for.
    ids = [task.id for task in exercise.tasks]
    places = [
        max((ids.index(id) for id in reveal.after if id in ids), default=0)
        for reveal in exercise.reveals
    ]
    first = standing = figures(exercise.show)
    replaced = 0
    items: list[Ask | Note] = []
    for index, task in enumerate(exercise.tasks):
        items.append(_task(state, task, _joined(figures(task.show), standing)))
        for count, reveal in enumerate(exercise.reveals):
            if places[count] == index:
                own = [] if state.why_waiting(reveal) else figures(reveal.show)
                if own and reveal.replaces:
                    standing = _joined(own, standing[max(replaced, 1) :])
                    replaced = len(own)
                else:
                    standing = _joined(standing, own)
                items.append(_reveal(state, reveal, count, _joined(own, standing)))
    head = [title, *prose(state.problem.text(exercise.intro))]
    ladder = _ladder(state, number)
    accepted, tasks = state.tally(number)
    foot = ladder if accepted < tasks else []  # Hints for finished work are there on request.
    return Body(
        head,
        items,
        foot,
        first,
        ladder,
        list(_hints(state, number, finished=False)) if ladder else (),
    )


def _joined(front: list[Shown], back: list[Shown]) -> list[Shown]:
    return [*front, *(figure for figure in back if figure not in front)]


def _task(state: State, task: Task, figures: list[Shown]) -> Ask | Note:
    question = state.problem.questions[task.id]
    tag = plain(task.id if task.required else f"{task.id}, optional", "$muted")
    attempts = state.attempts[task.id]
    mark = state.marks.get(task.id)
    tries = counted(len(attempts), "attempt")
    if mark and mark.status == "correct":
        if isinstance(question, GridQuestion):
            pairs = zip(question.columns, mark.answer, strict=True)
            echo = " · ".join(f"{column}: {question.options[id]}" for column, id in pairs)
        elif isinstance(question, OptionQuestion) and not isinstance(mark.answer, str):
            between = " → " if isinstance(question, OrderingQuestion) else " · "
            echo = between.join(question.options[id] for id in question.write(mark.answer))
        else:
            echo = question.echo(mark.answer)
        answer = plain(echo, "bold $success") + plain(f"  accepted, {tries}", "$muted")
        prompt = Block(plain(question.prompt), plain("✓ ", "bold $success"), tail=tag)
        return Note(task.id, [prompt, Block(answer, plain("  "))], figures)
    history = []
    if attempts:
        numbers = [question.echo(each.mark.answer) for each in attempts if task.kind == "number"]
        earlier = ", ".join(["…"] * (len(numbers) > RECALLED) + numbers[-RECALLED:])
        history = [line(f"{tries}: {earlier}" if earlier else tries, "$muted")]
    return Ask(
        task.id,
        task.kind,
        Block(plain(question.prompt, "bold"), plain("○ ", "$primary"), tail=tag),
        state.handed_in.get(task.id, question.blank()),
        figures,
        question,
        question.options if isinstance(question, OptionQuestion) else {},
        question.columns if isinstance(question, GridQuestion) else (),
        state.answers.get(task.id),
        _feedback(state, task.id),
        history,
    )


def _feedback(state: State, task: str) -> list[Block]:
    if not (mark := state.marks.get(task)):
        return [line("Kept. Your own words are never marked.", "$success", "✓ ")]
    if mark.status != "wrong":
        return [line(f"{mark.feedback} This cost no attempt.", "$warning", "? ")]
    repeat = " You tried this before, so it cost no attempt." if task in state.repeated else ""
    return [Block(plain(mark.feedback, "$error") + plain(repeat, "$muted"), plain("✗ ", "$error"))]


def _reveal(state: State, reveal: Reveal, count: int, figures: list[Shown]) -> Note:
    id, title = f"reveal {count}", state.problem.text(reveal.title)
    if reason := state.why_waiting(reveal):
        return Note(id, [line(f"{title} · {reason}", "$muted", "◇ ")], reveal=True, shut=True)
    text = [
        block._replace(lead=plain("  ") + block.lead, hang=plain("  ") + (block.hang or EMPTY))
        for block in prose(state.problem.text(reveal.text))
    ]
    return Note(id, [line(title, "bold $accent", "◆ "), *text], figures, reveal=True)


def _ladder(state: State, number: int) -> list[Block]:
    rungs, (accepted, tasks) = [], state.tally(number)
    for index, rung in enumerate(_hints(state, number, finished=False)):
        name = "The answer" if rung.event.answer else f"Hint {index + 1}"
        if rung.read:
            solved = (
                [line(x.prompt, "bold"), *(line(y, lead="  ") for y in x.steps)]
                for x in rung.solutions
            )
            lines = spaced(*solved) if rung.answer else prose(rung.text)
            rungs.append([line(name, "bold $accent", "◆ "), *lines])
        elif not rung.why_shut:
            cost = " A pass after it counts as assisted." * (rung.event.answer and accepted < tasks)
            read = button("Read", f"screen.read({index})", "$accent")
            rungs.append([Block(plain(f"{name} is open.{cost} ") + read, plain("◈ ", "$accent"))])
        elif accepted < tasks:
            rungs.append([line(f"{name} · {rung.why_shut}", "$muted", "◇ ")])
    if any(len(blocks) > 1 for blocks in rungs):
        return spaced(*rungs)
    return [block for blocks in rungs for block in blocks]
