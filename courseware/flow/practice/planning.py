"""Choose the exercises of a sitting, and deal their numbers."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

from courseware.course.draws import Draws
from courseware.course.lesson import Lesson
from courseware.course.variants import PRACTICE, Poser
from courseware.flow.events import Began
from courseware.flow.practice.aiming import aimed
from courseware.flow.practice.exercises import PracticeExercise, exercises_of
from courseware.flow.practice.learning import learning_in
from courseware.flow.practice.memory import Memory, day_of
from courseware.flow.session import Refused
from courseware.flow.store import PRACTISED, Store

SITTING_SECONDS = 600
READING_SECONDS = 30  # A guess, for one exercise.
RECENT_VARIANTS = 3  # The keys of this many of the learner's own runs of a lesson are shunned.

Kind = Literal["due", "drill", "test"]
NOTHING: dict[Kind, str] = {
    "due": "Nothing is due.",
    "drill": "Only an exercise that you have finished in its lesson can be drilled.",
    "test": "A test is of the lessons that you have passed. Pass one first.",
}


class Choice(NamedTuple):
    lesson: Lesson
    memory: Memory


def plan(kind: Kind, lessons: Sequence[Lesson], store: Store, exercise: str = "") -> Began:
    """A drill may name one exercise. Raises Refused if there is nothing to ask."""
    seed = f"{PRACTICE}{store.clock():.0f}-{store.last(PRACTISED, None)}"
    if kind == "due":
        choices = due_in(lessons, store)
    elif kind == "test":
        choices = _in_turns(Draws(seed).shuffled(_testable(lessons, store)))
    else:
        choices = _to_drill(lessons, store, exercise)
    if not choices:
        raise Refused(NOTHING[kind])
    items = []
    for place, (found, memory) in enumerate(_mixed(_that_fit(choices))):
        poser, shunned = Poser(found.source), []
        if found.source is found.lesson and not found.is_lab:
            variants = store.variants(found.lesson.id)[:RECENT_VARIANTS]
            shunned = [found.keys(poser.pose(variant)) for variant in variants]
        variant, twin = aimed(found, poser, f"{seed}-{place}", memory, shunned)
        aim = memory.aims[0].id if memory.aims else ""
        items.append([found.lesson.id, found.name, variant, twin, aim])
    return Began(kind, items)


def due_in(lessons: Sequence[Lesson], store: Store) -> list[Choice]:
    """Slips first. Otherwise the lessons take turns, each with its longest overdue."""
    today = day_of(store.clock())
    every = (Choice(x, memory) for x in lessons for memory in learning_in(x, store).memories)
    due = sorted((x for x in every if x.memory.is_due(today)), key=lambda x: x.memory.due)
    return sorted(_in_turns(due), key=lambda x: (not x.memory.is_slipping, not x.memory.aims))


def _testable(lessons: Sequence[Lesson], store: Store) -> list[Choice]:
    learnings = ((lesson, learning_in(lesson, store)) for lesson in lessons)
    passed = ((lesson, each.memories) for lesson, each in learnings if each.progress.done)
    return [Choice(lesson, x) for lesson, memories in passed for x in memories if x.scheduled]


def _to_drill(lessons: Sequence[Lesson], store: Store, exercise: str) -> list[Choice]:
    every = [Choice(x, memory) for x in lessons for memory in learning_in(x, store).memories]
    if exercise:
        return [each for each in every if each.memory.exercise == exercise]
    wanted = [each for each in every if each.memory.returns] or every
    return sorted(wanted, key=lambda each: (each.memory.mastered, each.memory.due))


def _in_turns(choices: Sequence[Choice]) -> list[Choice]:
    """The first of each lesson, then the second of each, and so on."""
    counts = Counter[str]()

    def turn(choice: Choice) -> int:
        counts[choice.lesson.id] += 1
        return counts[choice.lesson.id]

    return sorted(choices, key=turn)


def _that_fit(choices: Sequence[Choice]) -> list[tuple[PracticeExercise, Memory]]:
    """As many of the first as come nearest to filling a sitting."""
    lessons = {each.lesson.id: each.lesson for each in choices}
    exercises = cache(lambda id: {each.name: each for each in exercises_of(lessons[id])})
    chosen: list[tuple[PracticeExercise, Memory]] = []
    seconds = 0
    for lesson, memory in choices:
        found = exercises(lesson.id)[memory.exercise]
        if chosen and seconds + seconds_for(found) / 2 > SITTING_SECONDS:
            break
        seconds += seconds_for(found)
        chosen.append((found, memory))
    return chosen


def seconds_for(exercise: PracticeExercise) -> int:
    return READING_SECONDS + sum(task.seconds for task in exercise.tasks)


def _mixed(left: list[tuple[PracticeExercise, Memory]]) -> list[tuple[PracticeExercise, Memory]]:
    """In their order, except that none follows one of its own lesson while another waits."""
    mixed = [left.pop(0)]
    while left:
        others = (n for n, (x, _) in enumerate(left) if x.lesson is not mixed[-1][0].lesson)
        mixed.append(left.pop(next(others, 0)))
    return mixed
