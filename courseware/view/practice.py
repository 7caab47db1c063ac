"""The front page of practice: what is due, what can be drilled, and the learner's slips."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from courseware.arithmetic.display import counted
from courseware.course.lesson import Lesson
from courseware.files import Fault
from courseware.flow.practice.learning import Learning, learning_in
from courseware.flow.practice.memory import KnownSlip, Memory, day_of
from courseware.flow.practice.planning import Kind, plan
from courseware.flow.practice.sitting import Sitting
from courseware.flow.store import Store

MASTERY = (
    "An exercise is mastered when you get it right on the first run, unaided and on new numbers, "
    "on separate days: two, or more where a guess could pass."
)
NOTHING_YET = "Nothing to practise yet. Finish an exercise in a lesson, and it will come back here."
NO_SLIPS = "No slips so far. When a wrong answer shows a known slip, it is listed here."


class ExerciseRow(NamedTuple):
    name: str
    title: str
    mastered: bool
    is_due: bool
    words: str  # When it is due, and how near mastery is.


class LessonRows(NamedTuple):
    id: str
    title: str
    mastered: bool
    exercises: tuple[ExerciseRow, ...]


class SlipRow(NamedTuple):
    name: str
    feedback: str
    gone: bool
    words: str  # Where, how often, and how it stands.


@dataclass(frozen=True)
class Overview:
    headline: str
    due: int
    resume: str  # What to call the sitting that was left, if there is one.
    can_test: bool
    lessons: tuple[LessonRows, ...]
    slips: tuple[SlipRow, ...]
    faults: tuple[Fault, ...]

    @property
    def slip_count(self) -> str:
        gone = sum(slip.gone for slip in self.slips)
        return f"{len(self.slips) - gone} to work on, {gone} gone" if self.slips else "none so far"


class Practice:
    """One learner's practice of a course. Any call may be slow, and may raise InputError."""

    def __init__(self, lessons: Sequence[Lesson], store: Store) -> None:
        self.lessons, self.store = lessons, store

    def begin(self, kind: Kind, lesson: str = "", exercise: str = "") -> Sitting:
        """A drill is of one lesson. Raises Refused if there is nothing to ask."""
        wanted = [each for each in self.lessons if kind != "drill" or each.id == lesson]
        return Sitting.begin(self.lessons, self.store, plan(kind, wanted, self.store, exercise))

    def find(self, id: int) -> Sitting | None:
        return Sitting.find(self.lessons, self.store, id)

    def left(self) -> Sitting | None:
        return Sitting.left(self.lessons, self.store)

    def overview(self) -> Overview:
        learnings = [learning_in(lesson, self.store) for lesson in self.lessons]
        pairs, today = [*zip(self.lessons, learnings, strict=True)], day_of(self.store.clock())
        due, left = sum(each.progress.due for each in learnings), self.left()
        days = [memory.due for x in learnings for memory in x.memories if memory.returns]
        if due:
            headline = f"{counted(due, 'exercise')} {'is' if due == 1 else 'are'} due."
        elif days:
            headline = f"Nothing is due. The next exercise comes back {when(min(days), today)}."
        else:
            headline = "Nothing is due." if any(x.memories for x in learnings) else NOTHING_YET
        return Overview(
            headline,
            due,
            f"Resume your {'test' if left.is_test else 'sitting'}" if left else "",
            any(x.progress.done and m.scheduled for x in learnings for m in x.memories),
            tuple(_lesson_rows(lesson, x, today) for lesson, x in pairs if x.memories),
            _slip_rows(pairs),
            tuple(fault for each in learnings for fault in each.faults),
        )


def when(day: int, today: int, now: str = "now") -> str:
    return now if day <= today else "tomorrow" if day == today + 1 else f"in {day - today} days"


def _lesson_rows(lesson: Lesson, learning: Learning, today: int) -> LessonRows:
    rows = [_exercise_row(each, today) for each in learning.memories]
    return LessonRows(lesson.id, lesson.title, learning.progress.mastered, tuple(rows))


def _exercise_row(memory: Memory, today: int) -> ExerciseRow:
    words = [f"due {when(memory.due, today)}" if memory.returns else "on request"]
    if memory.mastered or memory.clean_days:
        words.insert(0, "mastered" if memory.mastered else counted(memory.clean_days, "clean day"))
    is_due = memory.is_due(today)
    return ExerciseRow(memory.exercise, memory.title, memory.mastered, is_due, ", ".join(words))


def _slip_rows(learnings: Sequence[tuple[Lesson, Learning]]) -> tuple[SlipRow, ...]:
    """One slip in several tasks of a lesson is one row. The commonest that remain come first."""
    found: dict[tuple[str, str], list[tuple[str, KnownSlip]]] = {}
    for course_lesson, learning in learnings:
        for memory in learning.memories:
            for slip in memory.slips:
                found.setdefault((course_lesson.title, slip.name), []).append((memory.title, slip))
    rows = []
    for (lesson, name), made in found.items():
        slips = [slip for _, slip in made]
        latest, times = max(slips, key=lambda x: x.last), sum(each.times for each in slips)
        often = {1: "once", 2: "twice"}.get(times, f"{times} times")
        words = f"{' · '.join([*dict.fromkeys(title for title, _ in made), lesson])} · "
        words += f"Made {often}, {'last ' if times > 1 else ''}on {_date(latest.last)}."
        if gone := all(each.gone for each in slips):
            words += f" Gone since {_date(max(each.clear[-1] for each in slips))}."
        elif all(each.clear for each in slips):
            words += " Right since then: one more day, and it has gone."
        rows.append(((gone, -times, -latest.last), SlipRow(name, latest.feedback, gone, words)))
    return tuple(row for _, row in sorted(rows))


def _date(day: int) -> str:
    return f"{date.fromordinal(day).day} {date.fromordinal(day):%B}"
