"""How far a learner has come in a lesson, over all its variants."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from courseware.course.lesson import Lesson
from courseware.course.variants import PRACTICE
from courseware.flow.session import Session
from courseware.flow.state import RANKS, Standing, State
from courseware.flow.store import Store


class Progress(NamedTuple):
    standing: Standing = "not-started"  # The best, in any variant and at any time.
    variant: str | None = None  # The one to resume.
    accepted: int = 0  # In that variant.
    takeaway: str | None = None
    marks: str = ""  # Where they count: those so far, and the assignment's terms.
    mastered: bool = False  # This and the next are filled in by practice.
    due: int = 0  # How many of its exercises are.

    @property
    def done(self) -> bool:
        return self.standing in ("assisted", "passed")


def progress_in(lesson: Lesson, store: Store) -> Progress:
    """Slow for a lab with checked answers, since marking them runs its experiments."""
    if not (variants := store.variants(lesson.id)):
        return Progress()
    return progress_of([Session(lesson, variant, store).state for variant in variants])


def progress_of(states: Sequence[State]) -> Progress:
    """The first state is the one to resume."""
    return Progress(
        max((state.best for state in states), key=RANKS.index),
        states[0].label,
        sum(map(states[0].accepted, states[0].marks)),
        next(filter(None, (state.kept_takeaway for state in states)), None),
        states[0].marks_so_far,
    )


def fresh_variant(lesson: Lesson, store: Store) -> str:
    """A variant that this learner has not seen, for going again on new numbers."""
    used = store.variants(lesson.id)
    return next(name for n in count(1) if (name := f"{PRACTICE}{n}") not in used)
