"""One stage of a lesson, worked out in full, so that drawing it computes nothing."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from courseware.course.tasks.base import Question, Raw
from courseware.figures import Figure, Live
from courseware.flow.events import Stage
from courseware.tui.text import Block
from courseware.view.page import Hint

Shown = Figure | Live


class Place(NamedTuple):
    stage: Stage = "brief"
    exercise: int = 0


class Ask(NamedTuple):
    """Something still to be answered."""

    id: str
    kind: str
    prompt: Block
    raw: Raw  # As last saved.
    figures: Sequence[Shown] = ()
    question: Question[Any] | None = None
    options: Mapping[str, str] = {}
    columns: Sequence[str] = ()
    checked: Raw | None = None  # What the feedback is about.
    feedback: Sequence[Block] = ()
    history: Sequence[Block] = ()


class Note(NamedTuple):
    """Something to read: an accepted answer, or a reveal."""

    id: str
    blocks: Sequence[Block]
    figures: Sequence[Shown] = ()
    reveal: bool = False
    shut: bool = False


class Body(NamedTuple):
    head: Sequence[Block] = ()
    items: Sequence[Ask | Note] = ()
    foot: Sequence[Block] = ()
    figures: Sequence[Shown] = ()
    ladder: Sequence[Block] = ()
    rungs: Sequence[Hint] = ()


class Tally(NamedTuple):
    """How one exercise stands."""

    accepted: int
    tasks: int
    runs: int
    shut: bool
    first: str  # A task that names it in a Visit.


class Page(NamedTuple):
    title: str
    variant: str | None
    place: Place
    shut: Mapping[Stage, str | None]
    done: frozenset[Stage]
    tallies: Sequence[Tally]
    body: Body

    @property
    def first_undone(self) -> int:
        """The first exercise with a task that is not accepted, or else the first of all."""
        return next((n for n, each in enumerate(self.tallies) if each.accepted < each.tasks), 0)

    def beside(self, step: int) -> Place | None:
        """The nearest open place after this one, or with -1 before it."""
        places = [
            Place(stage, exercise)
            for stage in self.shut
            for exercise in range(len(self.tallies) if stage == "work" else 1)
        ][::step]
        later = places[places.index(self.place) + 1 :]
        return next((place for place in later if not self.shut[place.stage]), None)
