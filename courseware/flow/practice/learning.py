"""Where a learner stands in a lesson, with its practice: all of it worked out from the log."""

from collections.abc import Sequence, Set
from functools import partial
from typing import NamedTuple

from courseware.course.lesson import Lesson
from courseware.course.variants import Poser
from courseware.files import Fault, InputError
from courseware.flow.events import Reviewed
from courseware.flow.practice.exercises import PracticeExercise, exercises_of
from courseware.flow.practice.memory import Memory, day_of, memory_of
from courseware.flow.practice.reviews import Replay, Review
from courseware.flow.practice.summaries import summary
from courseware.flow.progress import Progress, progress_of
from courseware.flow.session import last_deal, resumed
from courseware.flow.state import State
from courseware.flow.store import PRACTISED, Store


class Learning(NamedTuple):
    progress: Progress = Progress()
    memories: Sequence[Memory] = ()  # Of the exercises that are open to practice.
    faults: Sequence[Fault] = ()  # Those of the lesson's practice file.


class Opened(NamedTuple):
    """An exercise that is open to practice, with how it went in the lesson."""

    name: str
    title: str
    scheduled: bool
    reviews: Sequence[Review]


class LessonWork(NamedTuple):
    progress: Progress
    passed_at: float
    opened: Sequence[Opened]
    faults: Sequence[Fault]


def learning_in(lesson: Lesson, store: Store) -> Learning:
    """Slow for a lab whose answers have changed, since marking them runs its experiments."""
    if not (worked := store.extent(lesson.id))[0]:
        return Learning()

    def replay() -> Learning:
        work = summary(store, lesson, LessonWork, worked, partial(_lesson_work, lesson, store))
        return _with_practice(work, lesson, store)

    practised = store.latest(PRACTISED + lesson.id, None)
    learning = summary(store, lesson, Learning, [worked, practised], replay)
    today = day_of(store.clock())
    due = sum(each.is_due(today) for each in learning.memories)
    return learning._replace(progress=learning.progress._replace(due=due))


def _lesson_work(lesson: Lesson, store: Store) -> LessonWork:
    poser, replays = Poser(lesson), []
    for variant in store.variants(lesson.id):
        history = store.history(lesson.id, variant)
        problem = resumed(poser, variant, last_deal(event for _, event in history))
        replays.append(Replay(State(problem, dealer=poser.dealer), history))
    progress = progress_of([each.state for each in replays])
    passed_at = min((each.passed_at for each in replays if each.passed_at), default=0)
    accepted = {id for each in replays for id in each.state.marks if each.has_accepted(id)}
    try:
        exercises = exercises_of(lesson) if accepted or progress.done else []
    except InputError as error:  # That is no reason to hide the lesson's own progress.
        return LessonWork(progress, passed_at, (), error.faults)
    opened = [
        Opened(x.name, x.title, x.scheduled, [*filter(None, (y.review(x) for y in replays))])
        for x in exercises
        if _is_open(x, accepted, passed=progress.done)
    ]
    return LessonWork(progress, passed_at, opened, ())


def _is_open(exercise: PracticeExercise, accepted: Set[str], *, passed: bool) -> bool:
    """Whether it is finished, and could give away nothing that is still to be done."""
    lesson, inherited = exercise.lesson, {*exercise.inherited}
    if not inherited or (passed and any(x.required for x in lesson.tasks if x.id in inherited)):
        return passed
    needed: list[str] = []
    for each in lesson.exercises:
        if any(task.id in inherited for task in each.tasks):
            needed += (task.id for task in each.tasks if task.graded)
            needed += (id for reveal in each.reveals for id in reveal.after)
    for section, places in exercise.recalled.items() if exercise.source is lesson else ():
        if section:
            earlier = lesson.exercises[section - 1]
            needed += [*earlier.after, *(earlier.tasks[n].id for n in places)]
    return accepted >= {task.id for task in lesson.tasks if task.graded and task.id in needed}


def _with_practice(work: LessonWork, lesson: Lesson, store: Store) -> Learning:
    history = store.history(PRACTISED + lesson.id, None)
    # A later word on the same numbers takes the place of an earlier.
    latest = {x.variant: Review(time, x) for time, x in history if isinstance(x, Reviewed)}
    memories = []
    for name, title, scheduled, from_lesson in work.opened:
        reviews = [*from_lesson, *(x for x in latest.values() if x.went.exercise == name)]
        memories.append(memory_of(name, title, scheduled, reviews, day_of(work.passed_at)))
    needed = [each.mastered for each in memories if each.scheduled]
    mastered = work.progress.done and bool(needed) and all(needed)
    return Learning(work.progress._replace(mastered=mastered), memories, work.faults)
