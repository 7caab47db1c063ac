"""What a learner can see of a lesson, and which tasks must be accepted first."""

from collections.abc import Iterator
from typing import NamedTuple

from courseware.authoring.trials import is_figure
from courseware.course.fields import Expression, Place, Sentence, walk
from courseware.course.lesson import Lesson


class Shown(NamedTuple):
    part: Sentence | Expression  # Text, or the formula of a figure.
    place: Place
    known: set[str]  # The ids of the tasks that are settled by the time that it is in view.
    only_on_paper: bool = False  # On screen, it waits for other tasks.

    @property
    def is_help(self) -> bool:
        """Whether it helps with the problem, as against stating it."""
        return bool({"hints", "slips", "why", "reveals"} & {*self.place})


def on_show(lesson: Lesson) -> Iterator[Shown]:
    graded = {task.id for task in lesson.tasks if task.graded}
    implied: dict[str, set[str]] = {}  # A task, and all that was accepted to reach it.

    def accepted(ids: list[str]) -> set[str]:
        # An unknown id has been reported, and may have meant any task.
        return set().union(*(implied.get(id, graded) for id in ids))

    for exercise in lesson.exercises:
        implied |= {task.id: {task.id} | accepted(exercise.after) for task in exercise.tasks}
    for place, part, _ in walk(lesson):
        if not isinstance(part, Sentence) and not is_figure(place, part):
            continue
        if (waits := _waits(lesson, place)) is not None:
            known = accepted(waits)
            if place[0] == "exercises":
                known.add(lesson.prediction.id)
            shut = place[0] == "exercises" and lesson.exercises[int(place[1])].after
            yield Shown(part, place, known, bool(shut) and not waits)


def _waits(lesson: Lesson, place: Place) -> list[str] | None:
    """The tasks that this place stays shut for, or None if it opens only after the work."""
    match place:
        case ("brief" | "show", *_) | ("prediction", "prompt" | "show", *_):
            return []
        case ("prediction", "options", _, "text"):
            return []
        case ("exercises", int(number), *inside):
            exercise = lesson.exercises[number]
        case _:
            return None
    match inside:
        case ["reveals", int(index), "text" | "show", *_]:
            return [*exercise.after, *exercise.reveals[index].after]
        case ["tasks", _, "working", *_]:
            return [task.id for task in exercise.tasks]
        case ["show" | "hints" | "reveals", *_] | ["tasks", _, "show" | "slips", *_]:
            return exercise.after
        case [*_, "why"]:
            return exercise.after
    return []  # Worksheets and answer files print the words of a shut exercise.
