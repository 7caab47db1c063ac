"""The one record that every report is written from."""

from fractions import Fraction
from os.path import basename, dirname, splitext
from typing import Any, Literal, NamedTuple

from courseware.course.tasks.base import Raw
from courseware.files import Fault
from courseware.grading.marking import Status

Gate = Literal["met", "not-met", "error"]


def json_number(value: Fraction) -> int | float:
    top, bottom = value.as_integer_ratio()
    return top if bottom == 1 else top / bottom


class TaskResult(NamedTuple):
    id: str
    status: Status
    given: Raw | None
    slip: str | None
    feedback: str
    score: Fraction
    max_score: Fraction
    required: bool
    read: str | None  # A wrong answer as it was understood, however it was spelled.
    prompt: str  # For the instructor only: it may state an earlier task's key.
    stand_in: str = ""  # Shown in place of what was given.

    @property
    def typed(self) -> str:
        given = self.given and (self.stand_in or self.given)
        return given if isinstance(given, str) else ", ".join(given or ())

    @property
    def blocks(self) -> bool:
        """Whether this task keeps the gate shut."""
        return self.required and self.status != "correct"

    def as_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "status": self.status,
            "given": list(self.given) if isinstance(self.given, tuple) else self.given,
            "slip": self.slip,
            "feedback": self.feedback,
            "score": json_number(self.score),
            "max_score": json_number(self.max_score),
            "required": self.required,
        }


class Prediction(NamedTuple):
    given: str  # The option's id, or what was typed if that is no option.
    text: str
    prompt: str
    held: bool | None  # None if it is no option.
    outcome: str  # For the instructor only, as is `held` until the gate is met.


class Account(NamedTuple):
    """How the work went, as the learner's own file tells it. Nothing proves it."""

    attempts: int
    hints: int  # How many were read.
    assisted: bool  # Whether a task was accepted after its answer was read.


class Result(NamedTuple):
    file: str
    line: int | None  # The row, in a class sheet.
    learner: str | None
    lesson: str | None
    variant: str | None
    title: str
    gate: Gate
    score: Fraction | None  # None for an error.
    max_score: Fraction
    tasks: tuple[TaskResult, ...] = ()
    texts: tuple[tuple[str, str], ...] = ()  # The ids and answers of tasks that are not marked.
    prediction: Prediction | None = None
    takeaway: str | None = None
    errors: tuple[Fault, ...] = ()
    warnings: tuple[str, ...] = ()
    lines: tuple[int, ...] = ()  # Of each task's answer, if they were asked for.
    duplicate: bool = False
    in_doubt: bool = False  # An error in work that was well formed, and may well be right.
    deal: str | None = None
    account: Account | None = None

    @property
    def place(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"

    @property
    def name(self) -> str:
        """What to call the learner: the name given, or else the file's."""
        if self.learner or self.line:
            return self.learner or basename(self.place)
        stem, folder = splitext(basename(self.file))[0], basename(dirname(self.file))
        return (
            f"{folder}/{stem}" if folder.strip(".") and stem in ("answers", self.lesson) else stem
        )

    def as_dict(self) -> dict[str, Any]:
        """What `grade --format json` prints. A learner may see all of it."""
        prediction = self.prediction and {
            "given": self.prediction.given,
            "held": self.prediction.held if self.gate == "met" else None,
        }
        return {
            "file": self.file,
            "line": self.line,
            "learner": self.learner,
            "lesson": self.lesson,
            "variant": self.variant,
            "deal": self.deal,
            "gate": self.gate,
            "score": None if self.score is None else json_number(self.score),
            "max_score": json_number(self.max_score),
            "errors": list(map(str, self.errors)),
            "warnings": list(self.warnings),
            "duplicate": self.duplicate,
            "prediction": prediction,
            "takeaway": self.takeaway,
            "account": self.account and self.account._asdict(),
            "texts": dict(self.texts),
            "tasks": [task.as_dict() for task in self.tasks],
        }
