"""Where a learner stands in a lesson: their events, replayed against the lesson as it is today."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from courseware.course.lesson import Exercise, Reveal
from courseware.course.problem import Problem
from courseware.course.tasks.base import Raw
from courseware.course.values import listed
from courseware.flow.events import (
    Carry,
    Check,
    Draft,
    Event,
    Predict,
    ReadHint,
    Restart,
    Stage,
    Visit,
)
from courseware.grading.marking import Mark, Marker, unmet

Standing = Literal["not-started", "started", "assisted", "passed"]


class Attempt(NamedTuple):
    raw: Raw
    mark: Mark


class Rung(NamedTuple):
    event: ReadHint  # Send this to read it.
    after: int
    open: bool
    read: bool


class Verdict(NamedTuple):
    predicted: str
    outcome: str
    agreed: bool
    text: str


class State:
    def __init__(self, problem: Problem, events: Iterable[Event] = ()) -> None:
        self.lesson = problem.lesson
        self._marker = Marker(problem)
        self._exercise = {t.id: n for n, e in enumerate(self.lesson.exercises) for t in e.tasks}
        self.started = False
        self.restarts = 0
        # Starting over does not unsee an answer. Only new numbers do.
        self._answers_seen: set[int] = set()
        self._clear()
        for event in events:
            self.apply(event)

    def _clear(self) -> None:
        self.problem = self._marker.problem
        self.stage: Stage = "brief"
        self.exercise = 0
        self.prediction: str | None = None
        self.takeaway: str | None = None
        self.answers: dict[str, Raw] = {}  # As last checked.
        self.drafts: dict[str, Raw] = {}  # As last typed.
        self.marks: dict[str, Mark] = self._marker.mark({})[0]
        self.attempts: dict[str, list[Attempt]] = {id: [] for id in self.problem.questions}
        self.runs = [0] * len(self.lesson.exercises)
        self.repeated: set[str] = set()  # Tasks whose last check was an answer tried before.
        self._read: set[tuple[int, int]] = set()
        self._helped = False
        self._tried: set[tuple[str, object]] = set()

    # What happens. Replay refuses nothing, so that a corrected lesson loses no work.

    def apply(self, event: Event) -> None:
        self.started |= not isinstance(event, Visit)
        match event:
            case Visit(stage, task):
                self.stage, self.exercise = stage, self._exercise.get(task, self.exercise)
            case Predict(option) if self.prediction is None:
                self.prediction = option
            case Draft(answers):
                self.drafts.update(answers)
            case Check(answers):
                self._check(answers)
            case ReadHint(task, rung, answer) if task in self._exercise:
                self._read.add((self._exercise[task], rung))
                self._answers_seen |= {self._exercise[task]} if answer else set()
            case Carry(text):
                self.takeaway = self.drafts["takeaway"] = text
            case Restart():
                self.restarts += 1
                self._clear()

    def _check(self, answers: Mapping[str, Raw]) -> None:
        fresh = {
            id: x for id, x in answers.items() if id in self._exercise and not self.accepted(id)
        }
        self.answers.update(fresh)
        self.drafts.update(fresh)
        self.marks, self.problem = self._marker.mark(self.answers)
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
                evaluated.add(self._exercise[id])
            if mark.status == "correct" and self._exercise[id] in self._answers_seen:
                self._helped = True
        for exercise in evaluated:
            self.runs[exercise] += 1

    # What may happen.

    def refusal(self, event: Event) -> str | None:
        """Why this event is not allowed now, or None if it is."""
        match event:
            case Visit(stage, _):
                return self.shut(stage)
            case Predict(_) if self.prediction is not None:
                return "Your prediction is made, and cannot be changed."
            case Predict(option) if option not in self.problem.prediction.options:
                return "Choose one of the options."
            case Check(answers):
                waits = (self.waiting(self.lesson.exercises[self._exercise[id]]) for id in answers)
                return self.shut("work") or next(filter(None, waits), None)
            case ReadHint(task, rung, _):
                exercise = self._exercise[task]
                if not (step := self.rungs(exercise)[rung]).open:
                    return (
                        f"Opens after {step.after} evaluated runs. So far: {self.runs[exercise]}."
                    )
                return self.shut("work") or self.waiting(self.lesson.exercises[exercise])
            case Carry(_):
                return self.shut("carry")
        return None

    def shut(self, stage: Stage) -> str | None:
        """Why a stage is shut, or None if it is open."""
        if stage not in ("brief", "commit") and self.prediction is None:
            return "Commit to a prediction first."
        if stage in ("verdict", "carry") and self.unmet:
            return (
                f"The {stage} opens once the work is accepted. Still to do: {listed(self.unmet)}."
            )
        return None

    def waiting(self, part: Exercise | Reveal) -> str | None:
        """Why an exercise or reveal is shut, or None if it is open."""
        if missing := [id for id in part.after if not self.accepted(id)]:
            return f"Opens once {listed(missing)} {'is' if len(missing) == 1 else 'are'} accepted."
        return None

    # What follows from it.

    def accepted(self, task: str) -> bool:
        return task in self.marks and self.marks[task].status == "correct"

    def tally(self, exercise: int) -> tuple[int, int]:
        """How many of an exercise's graded tasks are accepted, and how many there are."""
        graded = [task.id for task in self.lesson.exercises[exercise].tasks if task.graded]
        return sum(map(self.accepted, graded)), len(graded)

    def rungs(self, exercise: int) -> list[Rung]:
        part = self.lesson.exercises[exercise]
        return [
            Rung(
                ReadHint(part.tasks[0].id, index, hint.answer),
                hint.after,
                open=self.runs[exercise] >= hint.after or (exercise, index) in self._read,
                read=(exercise, index) in self._read,
            )
            for index, hint in enumerate(part.hints)
        ]

    def hint(self, exercise: int, rung: int) -> str | None:
        """A rung's text, once it has been read: Markdown, or plain lines for the answer."""
        part = self.lesson.exercises[exercise]
        if (exercise, rung) not in self._read:
            return None
        if not part.hints[rung].answer:
            return self.problem.text(part.hints[rung].question)
        questions = [self.problem.questions[task.id] for task in part.tasks if task.graded]
        return "\n\n".join("\n".join([each.prompt, *each.solution()]) for each in questions)

    @property
    def handed_in(self) -> dict[str, Raw]:
        """Each task's accepted answer, or else whatever was last typed for it."""
        typed = self.drafts | {id: raw for id, raw in self.answers.items() if self.accepted(id)}
        return {id: raw for id, raw in typed.items() if id in self._exercise}

    @property
    def unmet(self) -> list[str]:
        return unmet(self.problem, self.marks)

    @property
    def standing(self) -> Standing:
        if self.unmet:
            return "started" if self.started else "not-started"
        return "assisted" if self._helped else "passed"

    @property
    def verdict(self) -> Verdict | None:
        if self.prediction is None or self.shut("verdict"):
            return None
        question = self.problem.prediction
        return Verdict(
            question.options.get(self.prediction, self.prediction),
            listed(map(question.echo, question.right or [question.key]), "or"),
            question.accepts(self.prediction),
            self.problem.text(self.lesson.verdict),
        )
