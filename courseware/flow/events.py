"""What happens in a lesson. These are all that is stored: everything else is worked out again."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, get_args

from courseware.course.deals import Deal
from courseware.course.tasks.base import Raw

Stage = Literal["brief", "commit", "work", "verdict", "gate", "carry"]
STAGES: tuple[Stage, ...] = get_args(Stage)


class Visit(NamedTuple):
    stage: Stage
    task: str = ""  # In the work, a task of the exercise on show.


class Predict(NamedTuple):
    option: str


class Draft(NamedTuple):
    """Answers typed and not checked. The takeaway is drafted as the task `takeaway`."""

    answers: Mapping[str, Raw]


class Check(NamedTuple):
    """Answers to tasks of one exercise."""

    answers: Mapping[str, Raw]


class ReadHint(NamedTuple):
    """As it is sent, `rung` counts the task's own rungs and then its exercise's.

    As it is stored, it counts only the exercise's: a task's own is stored as a ReadTaskHint.
    """

    task: str  # It names its exercise too, in a way that survives the lesson being rearranged.
    rung: int
    answer: bool = False  # What the rung was when it was read. The session fills this in.


class ReadTaskHint(NamedTuple):
    task: str
    rung: int
    answer: bool


class Carry(NamedTuple):
    text: str


class Restart(NamedTuple):
    pass


class Dealt(NamedTuple):
    """The events after this one were made on these numbers."""

    deal: str


class Passed(NamedTuple):
    """Kept for when the lesson has changed so much that the pass cannot be replayed."""

    assisted: bool


class Began(NamedTuple):
    """A sitting of practice."""

    kind: Literal["due", "drill", "test"]
    # Each is a lesson, an exercise, its variant, its twin's, and any slip that it is aimed at.
    items: Sequence[Sequence[str]]


class Ended(NamedTuple):
    """The sitting is summed up, or the test is handed in."""


class Reviewed(NamedTuple):
    """How an exercise went, so far. It is kept so that no schedule has to deal old numbers."""

    exercise: str
    variant: str
    result: Literal["clean", "hinted", "mended", "struggled", "shown", "missed"]
    keys: Mapping[str, str]  # A hash of each, to tell new numbers from the last.
    odds: int  # Against guessing every answer that changes.
    unaided: Sequence[str]  # The tasks that were right on the first run, with no help.
    slips: Sequence[Sequence[str]]  # Each is a task, and the slip's id, name and feedback.


Action = Visit | Predict | Draft | Check | ReadHint | Carry | Restart  # What a learner can do.
Event = Action | ReadTaskHint | Dealt | Passed | Began | Ended | Reviewed

# These names and the events' fields are the stored format.
KINDS: dict[str, Any] = {
    "visit": Visit,
    "predict": Predict,
    "draft": Draft,
    "check": Check,
    "hint": ReadHint,
    "task-hint": ReadTaskHint,
    "carry": Carry,
    "restart": Restart,
    "dealt": Dealt,
    "passed": Passed,
    "began": Began,
    "ended": Ended,
    "reviewed": Reviewed,
}


def encode(event: Event) -> tuple[str, dict[str, Any]]:
    return next(name for name, kind in KINDS.items() if kind is type(event)), event._asdict()


def decode(kind: str, fields: dict[str, Any]) -> Event:
    """Raises ValueError, LookupError, TypeError or AttributeError if it is no event."""
    if "answers" in fields:
        pairs = fields["answers"].items()
        fields = {"answers": {id: x if isinstance(x, str) else tuple(x) for id, x in pairs}}
    if kind == "dealt":
        Deal.read(fields["deal"])
    event: Event = KINDS[kind](**fields)
    return event
