"""What a learner can see of a lesson, and which tasks must be accepted first."""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

from courseware.authoring.requirements import is_figure
from courseware.course.fields import Expression, Model, Place, Sentence, walk
from courseware.course.lesson import Lesson
from courseware.course.tasks.base import Task

EVERY_TASK = -1


class Shown(NamedTuple):
    part: Sentence | Expression  # Text, or the formula of a figure.
    place: Place
    accepted: int  # Bit n is set if task n is accepted by then. Sets would take quadratic memory.
    only_on_paper: bool  # On screen, it waits for other tasks.

    @property
    def is_help(self) -> bool:
        """Whether it helps with the problem, as against stating it."""
        return bool({"hints", "slips", "why", "reveals"} & {*self.place})


def shown_parts(lesson: Lesson, tasks: list[Task]) -> Iterator[Shown]:
    """Each sentence and figure that is in view before the verdict."""
    bits = {task.id: 1 << number for number, task in enumerate(tasks)}
    implied: dict[str, int] = {}  # A task, and all that was accepted to reach it.

    def accepted(ids: list[str]) -> int:
        # An unknown id has been reported, and may have meant any task.
        return reduce(or_, (implied.get(id, EVERY_TASK) for id in ids), 0)

    predicted = bits[lesson.prediction.id] if lesson.prediction else 0
    opened, finished = [], []
    for exercise in lesson.exercises:
        opened.append(accepted(exercise.after) | predicted)
        implied |= {task.id: bits.get(task.id, 0) | opened[-1] for task in exercise.tasks}
        finished.append(accepted([task.id for task in exercise.tasks]))
    for place, part, _ in walk(lesson):
        if isinstance(part, Model) or (
            isinstance(part, Expression) and not is_figure(place) and "download" not in place
        ):
            continue
        match place:
            case ("brief" | "show", *_) | ("prediction", "prompt" | "show", *_):
                yield Shown(part, place, 0, False)
            case ("prediction", "options", _, "text"):
                yield Shown(part, place, 0, False)
            case ("exercises", int(number), "reveals", int(index), "text" | "show", *_):
                waits = accepted(lesson.exercises[number].reveals[index].after)
                yield Shown(part, place, opened[number] | waits, False)
            case ("exercises", int(number), "tasks", int(index), "working", *_):
                task, known = lesson.exercises[number].tasks[index], finished[number]
                if any(hint.answer for hint in task.hints):  # It may be read while others are open.
                    known = opened[number] | accepted([task.id, *lesson.keys_in_working(task)])
                yield Shown(part, place, known, False)
            case ("exercises", int(number), *inside):
                if {"show", "hints", "reveals", "slips", "why"} & {*inside}:
                    yield Shown(part, place, opened[number], False)
                else:  # Worksheets and answer files carry the words and data of a shut one.
                    shut = bool(lesson.exercises[number].after)
                    yield Shown(part, place, predicted, shut)
