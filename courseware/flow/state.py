"""Where a learner stands in a lesson: their events, replayed against the lesson as it is today."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from hashlib import sha256
from typing import Literal, NamedTuple

from courseware.arithmetic.display import counted, plain
from courseware.course.deals import Deal, Dealer
from courseware.course.lesson import Exercise, Reveal
from courseware.course.problem import Problem
from courseware.course.tasks.base import Raw
from courseware.course.values import listed
from courseware.flow.credit import Costs, Record
from courseware.flow.events import (
    STAGES,
    Carry,
    Check,
    Dealt,
    Draft,
    Event,
    Passed,
    Predict,
    ReadHint,
    ReadTaskHint,
    Restart,
    Stage,
    Visit,
)
from courseware.grading.marking import Mark, Marker, suits_other_options, unmet
from courseware.grading.results import Account

Standing = Literal["not-started", "started", "assisted", "passed"]
RANKS: tuple[Standing, ...] = ("not-started", "started", "assisted", "passed")
Ladder = int | str  # An exercise's number, or a task's id.
REMOVED = -1  # The ladder of a task that the lesson no longer has, which may have been any.
TAKEAWAY = "takeaway"  # Drafted as if it were a task.


class Rules(NamedTuple):
    """How strictly a lesson is run."""

    all_open: bool = False  # Every stage, exercise, reveal and rung, as in a preview.
    costs: Costs | None = None  # With these, marks count and the variant is a secret.
    terms: str = ""  # What the learner is told of their assignment, such as when it is due.
    is_closed: bool = False  # The work can be read, and not changed.
    may_go_again: bool = True  # On new numbers.
    exercise: int | None = None  # In practice: the only one that is asked, with its hints open.
    is_test: bool = False  # Answers can be drafted, and not checked.

    @property
    def in_practice(self) -> bool:
        return self.exercise is not None


class Attempt(NamedTuple):
    raw: Raw
    mark: Mark


class Rung(NamedTuple):
    answer: bool
    why_shut: str | None
    read: bool


class Verdict(NamedTuple):
    predicted: str
    outcome: str
    agreed: bool
    text: str


class State:
    def __init__(
        self,
        problem: Problem,
        events: Iterable[Event] = (),
        rules: Rules | None = None,
        dealer: Dealer | None = None,
    ) -> None:
        if dealer:
            self._dealer = dealer
        self.lesson, self.rules, self.dealt = problem.lesson, rules or Rules(), problem
        self._marker = Marker(problem)
        self.exercise_of = {t.id: n for n, e in enumerate(self.lesson.exercises) for t in e.tasks}
        self.stages = [each for each in STAGES if each != "commit" or self.lesson.prediction]
        self.started = False
        self.saved_deal: Deal | None = None  # The one that the latest work was done on.
        self._changed: set[str] = set()  # The tasks whose numbers have changed since that deal.
        self._clouded: Collection[str] = ()  # Those whose options may have.
        # Starting over does not undo these.
        self.best: Standing = "not-started"
        self.kept_takeaway: str | None = None
        self._answers_seen: set[Ladder] = set()  # Only new numbers unsee an answer.
        self._hints_seen: set[tuple[Ladder, int]] = set()
        self._attempt_count = 0
        self.records: dict[str, Record] = {}
        self._clear()
        for event in events:
            self.apply(event)

    def _clear(self) -> None:
        self.problem = self.dealt  # With the learner's own picks, where several are right.
        self.stage: Stage = "brief"
        self.exercise = 0
        self.prediction: str | None = None
        self.takeaway: str | None = None
        self.answers: dict[str, Raw] = {}  # As last checked.
        self.drafts: dict[str, Raw] = {}  # As last typed.
        self.outdated: set[str] = set()  # Tasks last checked on numbers that have since changed.
        self.marks: dict[str, Mark] = self._marker.mark({})[0]
        self.attempts: dict[str, list[Attempt]] = {id: [] for id in self.exercise_of}
        self.runs = [0] * len(self.lesson.exercises)
        self.repeated: set[str] = set()  # Tasks whose last check was an answer tried before.
        self._read: set[tuple[Ladder, int | None]] = set()  # By rung; None is the answer.
        self._helped = False
        self._tried: set[tuple[str, object]] = set()

    @cached_property
    def _dealer(self) -> Dealer:
        return Dealer(self.lesson)

    @cached_property
    def deal(self) -> Deal:
        """That of the numbers on show."""
        return self._dealer.deal(self.dealt)

    @property
    def label(self) -> str | None:
        """What the learner is shown in place of the variant. It changes with the numbers."""
        if not self.rules.costs:
            return self.dealt.variant
        return sha256(f"{self.dealt.variant} {self.deal}".encode()).hexdigest()[:6]

    @cached_property
    def task_numbers(self) -> Mapping[str, str]:
        """In an exercise that stands alone, they count from 1."""
        numbers = self.lesson.task_numbers
        if not self.rules.in_practice:
            return numbers
        return {id: number.partition(".")[2] for id, number in numbers.items()}

    def tasks_named(self, ids: Sequence[str]) -> str:
        """As "task 1.1", or "tasks 1.1 and 2.3"."""
        return f"task{'' if len(ids) == 1 else 's'} {listed(self.task_numbers[id] for id in ids)}"

    # What happens. Replay refuses nothing, so that a corrected lesson loses no work.

    def apply(self, event: Event) -> None:
        self.started |= not isinstance(event, Visit | Dealt)
        match event:
            case Dealt(code):
                self.saved_deal = Deal.read(code)
                self._changed = set(self._dealer.changed(self.dealt, self.saved_deal))
                self._clouded = self._dealer.clouded(self.saved_deal)
            case Passed(assisted) if self.saved_deal != self.deal:
                self._reach("assisted" if assisted else "passed")
            case Visit(stage, task):
                self.stage, self.exercise = stage, self.exercise_of.get(task, self.exercise)
            case Predict(option) if self.prediction is None:
                self.prediction = option
            case Draft(answers):
                self.drafts.update(answers)
            case Check(answers):
                self._check(answers)
            case ReadHint(task, rung, answer):
                self._read_rung(self.exercise_of.get(task, REMOVED), rung, answer)
            case ReadTaskHint(task, rung, answer):
                self._read_rung(task, rung, answer)
            case Carry(text):
                self.takeaway = self.kept_takeaway = self.drafts[TAKEAWAY] = text
            case Restart():
                self._clear()
        if isinstance(event, Check) or self.best == "not-started":
            self._reach(self.standing)

    def _read_rung(self, ladder: Ladder, rung: int, answer: bool) -> None:
        self._read.add((ladder, None if answer else rung))
        self._hints_seen.add((ladder, rung))
        if answer:
            self._answers_seen.add(ladder)
            for id in self.marks:
                if ladder in (id, self.exercise_of[id]):
                    record = self.records.setdefault(id, Record())
                    record.saw_answer |= not record.accepted

    def _reach(self, standing: Standing) -> None:
        self.best = max(self.best, standing, key=RANKS.index)

    def _check(self, answers: Mapping[str, Raw]) -> None:
        fresh = {
            id: x for id, x in answers.items() if id in self.exercise_of and not self.accepted(id)
        }
        self.drafts.update(fresh)
        self.outdated -= fresh.keys()
        questions = self.problem.questions
        moved = {x for x in self._clouded if suits_other_options(questions[x], fresh.get(x, ""))}
        if changed := (self._changed | moved) & fresh.keys() & self.marks.keys():
            # Such an answer was not wrong when it was given, so it is only kept as typed.
            marks, _ = self._marker.mark(self.answers | fresh)
            self.outdated |= {id for id in changed if marks[id].status != "correct"}
            fresh = {id: raw for id, raw in fresh.items() if id not in self.outdated}
        self.answers.update(fresh)
        self.marks, self.problem = self._marker.mark(self.answers)
        for id, mark in self.marks.items():
            # A pick among ties may make an earlier answer to a later task right.
            if id in fresh or mark.status == "correct":
                self.records.setdefault(id, Record()).add(self.answers[id], mark)
        self.repeated -= fresh.keys()
        evaluated = set()
        for id in fresh.keys() & self.marks.keys():
            mark = self.marks[id]
            if mark.status not in ("correct", "wrong"):
                continue
            if (id, mark.answer) in self._tried:
                self.repeated.add(id)
            else:
                self._tried.add((id, mark.answer))
                self.attempts[id].append(Attempt(fresh[id], mark))
                self._attempt_count += 1
                evaluated.add(self.exercise_of[id])
            ladders = {id, self.exercise_of[id], REMOVED}
            if mark.status == "correct" and ladders & self._answers_seen:
                self._helped = True
        for exercise in evaluated:
            self.runs[exercise] += 1

    # What is open.

    def why_shut(self, stage: Stage) -> str | None:
        if self.rules.all_open or self.rules.in_practice:
            return None
        if stage not in ("brief", "commit") and self.prediction is None and self.lesson.prediction:
            return "Commit to a prediction first."
        if stage in ("verdict", "carry") and self.unmet:
            return (
                f"The {stage} opens once the work is accepted. "
                f"Still to do: {self.tasks_named(self.unmet)}."
            )
        return None

    def why_waiting(self, part: Exercise | Reveal) -> str | None:
        """Why an exercise or reveal is shut, or None if it is open."""
        missing = [id for id in part.after if not self.accepted(id)]
        if self.rules.in_practice:
            missing = [id for id in missing if self.exercise_of[id] == self.rules.exercise]
        if missing and not self.rules.all_open:
            tasks = self.tasks_named(missing)
            return f"Opens once {tasks} {'is' if len(missing) == 1 else 'are'} accepted."
        return None

    def rungs(self, ladder: Ladder) -> list[Rung]:
        if isinstance(ladder, int):
            hints, runs = self.lesson.exercises[ladder].hints, self.runs[ladder]
        else:
            hints, runs = self.problem.questions[ladder].task.hints, len(self.attempts[ladder])
        rungs = []
        for index, hint in enumerate(hints):
            read = (ladder, None if hint.answer else index) in self._read
            is_open = read or runs >= hint.after or self.rules.all_open
            is_open |= self.rules.in_practice
            needed = counted(hint.after, "evaluated run")
            why = None if is_open else f"Opens after {needed}. So far: {runs}."
            rungs.append(Rung(hint.answer, why, read))
        return rungs

    def rungs_for(self, task: str) -> list[Rung]:
        """Its own rungs and then its exercise's, as a ReadHint counts them when it is sent."""
        return self.rungs(task) + self.rungs(self.exercise_of[task])

    # What follows from it.

    def accepted(self, task: str) -> bool:
        return task in self.marks and self.marks[task].status == "correct"

    def tally(self, exercise: int) -> tuple[int, int]:
        """How many of an exercise's graded tasks are accepted, and how many there are."""
        graded = [task.id for task in self.lesson.exercises[exercise].tasks if task.graded]
        return sum(map(self.accepted, graded)), len(graded)

    def worth(self, task: str) -> Fraction:
        """The marks that a task has earned, or would earn if it were accepted now."""
        question, costs = self.problem.questions[task], self.rules.costs
        if not costs or not (record := self.records.get(task)):
            return question.task.weight
        return question.task.weight * costs.share_left(record, question.form)

    @property
    def earned(self) -> Fraction:
        return sum((self.worth(id) for id, x in self.records.items() if x.accepted), Fraction(0))

    @property
    def marks_so_far(self) -> str:
        """In words, with the assignment's terms. Empty unless marks count."""
        if not self.rules.costs:
            return ""
        most = sum((task.weight for task in self._marker.tasks), Fraction(0))
        return f"Marks: {plain(self.earned)} of {plain(most)}. {self.rules.terms}".strip()

    @property
    def handed_in(self) -> dict[str, Raw]:
        """Each task's accepted answer, or else whatever was last typed for it."""
        typed = self.drafts | {id: raw for id, raw in self.answers.items() if self.accepted(id)}
        return {id: raw for id, raw in typed.items() if id in self.exercise_of}

    @property
    def account(self) -> Account:
        return Account(self._attempt_count, len(self._hints_seen), self._helped)

    @property
    def unmet(self) -> list[str]:
        return unmet(self.problem, self.marks)

    @property
    def standing(self) -> Standing:
        """Since the last start. `best` is the best that it has ever been."""
        if self.unmet:
            return "started" if self.started else "not-started"
        return "assisted" if self._helped else "passed"

    @property
    def verdict(self) -> Verdict | None:
        """None while the verdict is shut, and in a lesson with no prediction."""
        if self.why_shut("verdict") or not (question := self.problem.prediction):
            return None
        predicted = self.prediction or question.key  # A preview may have made none.
        return Verdict(
            question.options.get(predicted, predicted),
            listed(map(question.echo, question.right or [question.key]), "or"),
            question.accepts(predicted),
            self.problem.text(self.lesson.verdict),
        )
