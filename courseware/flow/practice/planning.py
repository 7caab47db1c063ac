"""Choose the exercises of a sitting, and deal their numbers."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Literal

from courseware.course.draws import Draws
from courseware.course.variants import PRACTICE, Poser
from courseware.flow.events import Began
from courseware.flow.practice.aiming import aimed
from courseware.flow.practice.exercises import PracticeExercise, exercises_of
from courseware.flow.practice.learning import Learning
from courseware.flow.practice.memory import Memory, day_of
from courseware.flow.session import Refused
from courseware.flow.store import PRACTISED, Store

# Guesses at the seconds that it takes to read an exercise, and to do a task.
SITTING_SECONDS, READING_SECONDS, TASK_SECONDS = 600, 30, 40
SLOW_TASKS = {"grid": 80, "ordering": 60, "cuts": 90, "splits": 90}
RECENT_VARIANTS = 3  # The keys of this many of the learner's own runs of a lesson are shunned.

Kind = Literal["due", "drill", "test"]
Choice = tuple[Learning, Memory]


def plan(
    kind: Kind, learnings: Sequence[Learning], store: Store, lesson: str = "", exercise: str = ""
) -> Began:
    """A drill is of one lesson, or one of its exercises. Raises Refused if there is nothing."""
    seed = f"{PRACTICE}{store.clock():.0f}-{store.last(PRACTISED, None)}"
    choices = _choices(kind, learnings, day_of(store.clock()), Draws(seed), lesson, exercise)
    lessons = {each.lesson.id: each.lesson for each in learnings}
    exercises = cache(lambda id: {each.name: each for each in exercises_of(lessons[id])})
    chosen: list[tuple[PracticeExercise, Memory]] = []
    seconds = 0
    for learning, memory in choices:
        found = exercises(learning.lesson.id)[memory.exercise]
        if seconds + seconds_for(found) / 2 > SITTING_SECONDS and chosen:
            break
        seconds += seconds_for(found)
        chosen.append((found, memory))
    items, posers = [], {id(each.source): Poser(each.source) for each, _ in chosen}
    for place, (found, memory) in enumerate(_mixed(chosen)):
        poser, shunned = posers[id(found.source)], []
        if found.source is found.lesson and not found.is_lab:
            variants = store.variants(found.lesson.id)[:RECENT_VARIANTS]
            shunned = [found.keys(poser.pose(variant)) for variant in variants]
        variant, twin = aimed(found, poser, f"{seed}-{place}", memory, shunned)
        aim = memory.aims[0].id if memory.aims else ""
        items.append([found.lesson.id, found.name, variant, twin, aim])
    return Began(kind, items)


def seconds_for(exercise: PracticeExercise) -> int:
    return READING_SECONDS + sum(SLOW_TASKS.get(x.kind, TASK_SECONDS) for x in exercise.tasks)


def due_in(learnings: Sequence[Learning], today: int) -> list[Choice]:
    """Slips first, then the longest overdue. Among equals, the lessons take turns."""
    due = [(x, m) for x in learnings for m in x.memories if m.is_due(today)]
    return sorted(_in_turns(due), key=lambda x: (not x[1].is_slipping, not x[1].aims, x[1].due))


def _choices(
    kind: Kind, learnings: Sequence[Learning], today: int, draws: Draws, lesson: str, exercise: str
) -> list[Choice]:
    every = [(learning, memory) for learning in learnings for memory in learning.memories]
    if kind == "due":
        found, why = due_in(learnings, today), "Nothing is due."
    elif kind == "test":
        passed = [(x, memory) for x, memory in every if x.progress.done and memory.scheduled]
        found, why = (
            _in_turns(draws.shuffled(passed)),
            "A test needs a lesson that you have passed.",
        )
    else:
        own = [(x, memory) for x, memory in every if x.lesson.id == lesson]
        wanted = [
            (x, m) for x, m in own if m.exercise == exercise or (m.scheduled and not exercise)
        ]
        found = sorted(wanted, key=lambda pair: (pair[1].mastered, pair[1].due))
        why = "Only an exercise that you have finished in its lesson can be drilled."
    if not found:
        raise Refused(why)
    return found


def _in_turns(choices: Sequence[Choice]) -> list[Choice]:
    """The first of each lesson, then the second of each, and so on."""
    counts, turns = Counter[str](), []
    for learning, _ in choices:
        counts[learning.lesson.id] += 1
        turns.append(counts[learning.lesson.id])
    return [choice for _, choice in sorted(zip(turns, choices, strict=True), key=lambda x: x[0])]


def _mixed(
    chosen: Sequence[tuple[PracticeExercise, Memory]],
) -> list[tuple[PracticeExercise, Memory]]:
    """In their order, except that none follows one of its own lesson while another waits."""
    left, mixed = [*chosen], list[tuple[PracticeExercise, Memory]]()
    while left:
        others = (
            n for n, (x, _) in enumerate(left) if not mixed or x.lesson is not mixed[-1][0].lesson
        )
        mixed.append(left.pop(next(others, 0)))
    return mixed
