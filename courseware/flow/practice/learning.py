"""Where a learner stands in a lesson, with its practice: all of it worked out from the log."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from courseware.course.lesson import Lesson
from courseware.course.variants import Poser
from courseware.files import Fault, InputError
from courseware.flow.events import Reviewed
from courseware.flow.practice.exercises import PracticeExercise, exercises_of
from courseware.flow.practice.memory import KnownSlip, Memory, day_of, memory_of
from courseware.flow.practice.reviews import Replay, Review
from courseware.flow.practice.summaries import summary
from courseware.flow.progress import Progress, progress_of
from courseware.flow.session import last_deal, resumed
from courseware.flow.state import State
from courseware.flow.store import PRACTISED, Store

LONG = 200  # Fewer events than this are replayed as fast as a summary is checked.

Exercises = Callable[[], Sequence[PracticeExercise]]


class Learning(NamedTuple):
    lesson: Lesson
    progress: Progress = Progress()
    memories: Sequence[Memory] = ()  # Of the exercises that are open to practice.
    faults: Sequence[Fault] = ()  # Those of its practice file.


class LessonWork(NamedTuple):
    progress: Progress
    reviews: Mapping[str, Sequence[Review]]  # By each exercise that is open to practice.
    passed_at: float


def learning_in(lesson: Lesson, store: Store) -> Learning:
    """Slow for a lab whose answers have changed, since marking them runs its experiments."""
    if not (log := store.extent(lesson.id))[0]:
        return Learning(lesson)
    faults: list[Fault] = []

    @cache
    def exercises() -> Sequence[PracticeExercise]:
        try:
            return exercises_of(lesson)
        except InputError as error:  # That is no reason to hide the lesson's own progress.
            faults.extend(error.faults)
            return []

    work = partial(_lesson_work, lesson, store, exercises)
    if lesson.slow or log[0] > LONG:
        work = partial(summary, store, lesson, "lesson", log, work)

    def replay() -> Any:
        progress, reviews, passed_at = work()
        memories = _memories(lesson, store, exercises, reviews, passed_at)
        return progress, memories, faults

    latest = store.latest(PRACTISED + lesson.id, None)
    is_long = log[0] > LONG or latest[0] > LONG
    found = summary(store, lesson, "practice", [log, latest], replay) if is_long else replay()
    memories = [Memory(*x[:-1], [KnownSlip(*slip) for slip in x[-1]]) for x in found[1]]  # type: ignore[call-arg]
    scheduled, today = [each for each in memories if each.scheduled], day_of(store.clock())
    progress = Progress(*found[0])
    progress = progress._replace(
        mastered=progress.done and bool(scheduled) and all(each.mastered for each in scheduled),
        due=sum(each.is_due(today) for each in memories),
    )
    return Learning(lesson, progress, memories, [Fault(*each) for each in found[2]])


def _lesson_work(lesson: Lesson, store: Store, exercises: Exercises) -> LessonWork:
    poser, replays = Poser(lesson), []
    for variant in store.variants(lesson.id):
        history = store.history(lesson.id, variant)
        problem = resumed(poser, variant, last_deal(event for _, event in history))
        replays.append(Replay(State(problem, dealer=poser.dealer), history))
    passed_at = min((x.passed_at for x in replays if x.passed_at is not None), default=0)
    progress = progress_of([each.state for each in replays])
    accepted = {id for each in replays for id in each.state.marks if each.has_accepted(id)}
    if progress.done:
        accepted |= {task.id for task in lesson.tasks if task.required}
    reviews = {
        each.name: [review for replay in replays if (review := replay.review(each))]
        for each in (exercises() if accepted else ())
        if _is_open(each, accepted, passed=progress.done)
    }
    return LessonWork(progress, reviews, passed_at)


def _is_open(exercise: PracticeExercise, accepted: set[str], *, passed: bool) -> bool:
    """Whether practising it could give away nothing that is still to be done in the lesson."""
    lesson, inherited = exercise.lesson, {*exercise.inherited}
    if not inherited:
        return passed
    needed = [
        task
        for each in lesson.exercises
        if any(task.id in inherited for task in each.tasks)
        for task in each.tasks
        if task.graded and (task.required or task.id in inherited or not passed)
    ]
    for section, places in exercise.recalled.items() if exercise.source is lesson else ():
        needed += (lesson.exercises[section - 1].tasks[place] for place in places)
    required = passed and any(task.required for task in needed if task.id in inherited)
    return required or all(task.id in accepted for task in needed if task.graded)


def _memories(
    lesson: Lesson,
    store: Store,
    exercises: Exercises,
    from_lesson: Mapping[str, Sequence[Any]],
    passed_at: float,
) -> list[Memory]:
    if not from_lesson:
        return []
    history = store.history(PRACTISED + lesson.id, None)
    # A later word on the same numbers takes the place of an earlier.
    latest = {x.variant: Review(time, x) for time, x in history if isinstance(x, Reviewed)}
    return [
        memory_of(
            each.name,
            str(each.title),
            each.scheduled,
            [
                *(Review(time, Reviewed(*went)) for time, went in from_lesson[each.name]),
                *(review for review in latest.values() if review.went.exercise == each.name),
            ],
            day_of(passed_at),
        )
        for each in exercises()
        if each.name in from_lesson
    ]
