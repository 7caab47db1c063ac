"""One stage of a lesson, as the learner may see it now. `text` and `intro` are Markdown."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from courseware.course.tasks.base import Raw
from courseware.course.values import listed
from courseware.figures import Figure, Knob
from courseware.flow.events import Check, ReadHint, Stage, Visit
from courseware.flow.state import TAKEAWAY as TAKEAWAY  # The task that a takeaway is drafted as.
from courseware.flow.state import Standing
from courseware.grading.marking import is_blank
from courseware.view.downloads import Download
from courseware.view.tasks import Task


class Place(NamedTuple):
    stage: Stage = "brief"
    exercise: int = 0


class Link(NamedTuple):
    label: str
    place: Place


class Experiment(NamedTuple):
    """Figures that take time and change with knobs. The lesson's source runs it by its id."""

    id: str
    title: str
    knobs: tuple[Knob, ...]
    note: str


Shown = tuple[Figure | Experiment, ...]


@dataclass(frozen=True)
class Brief:
    text: str
    figures: Shown


@dataclass(frozen=True)
class Commit:
    task: Task
    figures: Shown
    predicted: str | None  # The text of the option, once it is chosen.


@dataclass(frozen=True)
class WorkedTask(Task):
    number: str  # What the learner sees in place of its id.
    figures: Shown  # All that should be in view with it, its own first.
    # "kept" is for words that are never marked, and "outdated" for an answer on earlier numbers.
    status: Literal["open", "correct", "wrong", "unreadable", "missing", "kept", "outdated"]
    typed: Raw  # As last saved.
    checked: Raw | None  # The answer that the feedback is about.
    feedback: str
    remark: str  # Follows the feedback, where a check cost no attempt.
    accepted: str  # The accepted answer, in words.
    history: str  # The attempts so far.
    worth: str = ""  # Where marks count: what it earns now, and what a wrong run would cost.


@dataclass(frozen=True)
class Reveal:
    id: str
    title: str
    why_shut: str | None
    text: str = ""
    figures: Shown = ()


class Solution(NamedTuple):
    prompt: str
    steps: tuple[str, ...]  # A line each. An empty one parts two paragraphs.


@dataclass(frozen=True)
class Hint:
    name: str
    answer: bool
    event: ReadHint  # Send this to read it.
    why_shut: str | None
    read: bool
    warning: str  # What reading it would cost.
    text: str = ""  # A question, once it is read.
    solutions: tuple[Solution, ...] = ()  # The answer, once it is read.
    task: str = ""  # The task that it is for, or none if it is for the whole exercise.


@dataclass(frozen=True)
class Work:
    title: str
    why_shut: str | None
    intro: str = ""
    figures: Shown = ()
    items: tuple[WorkedTask | Reveal, ...] = ()
    hints: tuple[Hint, ...] = ()  # The tasks' own, and then the exercise's.
    hints_in_view: bool = False  # Those of finished work are there only on request.
    hint_waiting: bool = False  # An unread hint is open, and some task has resisted an attempt.
    downloads: tuple[Download, ...] = ()
    example: Link | None = None  # In practice, to the same exercise worked on other numbers.

    @property
    def tasks(self) -> list[WorkedTask]:
        return [item for item in self.items if isinstance(item, WorkedTask)]

    def check(self, task: str, typed: Mapping[str, Raw]) -> Check:
        """The check of one task, which takes in any other answer that has been changed.

        An outdated answer is left out, so that it costs no attempt until it is checked by itself.
        So is every other answer where marks count.
        """
        changed = {
            each.id: raw
            for each in self.tasks
            if (raw := typed.get(each.id, each.typed)) != each.checked
            and each.status not in ("correct", "outdated")
            and not is_blank(raw)
            and not each.worth
        }
        return Check(changed | {task: typed[task]})

    def unread(self, *, answer: bool, task: str = "") -> Hint | None:
        """The first open, unread hint of this sort, for this task or else for the exercise."""
        waiting = (x for x in self.hints if x.task in (task, "") and not x.why_shut and not x.read)
        return next((hint for hint in waiting if hint.answer == answer), None)


@dataclass(frozen=True)
class Verdict:
    headline: str
    agreed: bool
    prompt: str  # This and the next two are empty in a lesson with no prediction.
    predicted: str
    outcome: str
    text: str
    figures: Shown


class Requirement(NamedTuple):
    task: str  # Its number.
    accepted: bool
    required: bool


class GateRow(NamedTuple):
    exercise: int
    title: str
    tasks: tuple[Requirement, ...]


@dataclass(frozen=True)
class Gate:
    missing: tuple[str, ...]  # The gate is met when there are none.
    assisted: str  # What to say of a pass that was.
    rows: tuple[GateRow, ...]
    hand_in: str  # The command that writes the answer file, where there is one to hand in.

    @property
    def still_missing(self) -> str:
        tasks = (each for row in self.rows for each in row.tasks)
        return f"Still missing: {listed(x.task for x in tasks if x.required and not x.accepted)}."


@dataclass(frozen=True)
class Carry:
    prompt: str
    typed: str  # The suggested takeaway, until the learner changes it.
    kept: str | None
    assisted: str
    hand_in: str


class Outcome(NamedTuple):
    title: str
    lesson: str  # Its title.
    went_well: bool | None  # None if it is not done.
    words: str
    place: Place


@dataclass(frozen=True)
class Summary:
    """How the exercises of a sitting of practice stand."""

    headline: str
    remark: str
    rows: tuple[Outcome, ...]


Body = Brief | Commit | Work | Verdict | Gate | Carry | Summary


class Step(NamedTuple):
    """One stage in the strip."""

    stage: Stage
    done: bool
    why_shut: str | None
    place: Place  # Where choosing it leads.
    label: str = ""  # In place of the stage's own name.

    @property
    def name(self) -> str:
        return self.label or self.stage.capitalize()


class Tally(NamedTuple):
    """How one exercise stands."""

    accepted: int
    tasks: int
    runs: int
    shut: bool


@dataclass(frozen=True)
class Page:
    lesson: str  # Its id or, in practice, the sitting's.
    title: str
    variant: str | None
    standing: Standing
    place: Place
    visit: Visit  # Send this to resume here.
    steps: tuple[Step, ...]
    tallies: tuple[Tally, ...]
    previous: Place | None
    next: Place | None
    onward: Link | None  # Where to go when all on this page is done. None ends the lesson.
    can_go_again: bool  # On new numbers.
    body: Body
    marks: str = ""  # Where they count: those so far, and the assignment's terms.
    is_closed: bool = False  # The work can be read, and not changed.
    practice: Literal["", "sitting", "test"] = ""  # A test is one that is not handed in yet.
    handing_in: Visit | None = None  # Send this before going onward.
    in_a_terminal: str = ""  # The command that opens this work. In a class, a personal link does.

    @property
    def tallied(self) -> str:
        """What the tallies count."""
        return "answered" if self.practice == "test" else "accepted"
