"""Where a learner stands in a whole course."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from courseware.course.catalog import Course
from courseware.course.lesson import Lesson
from courseware.course.values import listed
from courseware.course.variants import Poser
from courseware.files import InputError
from courseware.flow.session import Session
from courseware.flow.state import Standing
from courseware.flow.store import Store

RANKS: tuple[Standing, ...] = ("not-started", "started", "assisted", "passed")
DONE = ("assisted", "passed")


class Progress(NamedTuple):
    standing: Standing = "not-started"  # The best in any variant.
    variant: str | None = None  # The one to resume.
    accepted: int = 0  # In that variant.
    takeaway: str | None = None


class Entry(NamedTuple):
    lesson: Lesson
    progress: Progress
    open: bool
    reason: str
    next: bool


def progress_in(lesson: Lesson, store: Store) -> Progress:
    """Slow for a lab with checked answers, since marking them runs its experiments."""
    if not (variants := store.variants(lesson.id)):
        return Progress()
    poser = Poser(lesson)
    states = [Session(poser.pose(variant), store).state for variant in variants]
    return Progress(
        max((state.standing for state in states), key=RANKS.index),
        variants[0],
        sum(map(states[0].accepted, states[0].marks)),
        next(filter(None, (state.takeaway for state in states)), None),
    )


def in_sentence(title: str) -> str:
    """A title with punctuation of its own is quoted."""
    return f"“{title}”" if {*title} & {*"?!.,:"} else title


def overview(lessons: Sequence[Lesson], progress: Mapping[str, Progress]) -> list[Entry]:
    """A lesson with no progress given counts as not started."""
    titles = {lesson.id: in_sentence(lesson.title) for lesson in lessons}
    done = {id for id, each in progress.items() if each.standing in DONE}
    entries = []
    for lesson in lessons:
        needs = [id for id in lesson.needs if id in titles]
        if missing := [titles[id] for id in needs if id not in done]:
            reason = f"Assumes {listed(missing)}, which you have not passed yet."
        elif needs:
            reason = f"Open, because you passed {listed(titles[id] for id in needs)}."
        else:
            reason = "Open: it assumes no other lesson."
        entries.append(
            Entry(lesson, progress.get(lesson.id, Progress()), not missing, reason, False)
        )
    # Finish what was begun; then the main line; then the optional lessons.
    ready = [
        e
        for e in entries
        if e.lesson.id not in done and (e.open or e.progress.standing == "started")
    ]
    best = min(
        ready, key=lambda e: (e.progress.standing != "started", e.lesson.optional), default=None
    )
    return [entry._replace(next=entry is best) for entry in entries]


def assumed(lesson: Lesson, course: Course, store: Store) -> str:
    """A line on the prerequisites that are not passed, if there are any. It may be slow."""
    earlier, progress = [], {}
    for id in lesson.needs:
        with suppress(InputError):  # A fault in another lesson is no reason to hold this one up.
            earlier.append(course.lesson(id))
            progress[id] = progress_in(earlier[-1], store)
    entry = overview([lesson, *earlier], progress)[0]
    return "" if entry.open else entry.reason


def fresh_variant(lesson: Lesson, store: Store) -> str:
    """A variant that this learner has not seen, for going again on new numbers."""
    used = store.variants(lesson.id)
    return next(name for n in count(1) if (name := f"practice-{n}") not in used)
