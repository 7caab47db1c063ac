"""What every kind of task does. A Task is what the author wrote; a Question has its numbers."""

import unicodedata
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, Generic, Self, TypeVar, cast

from pydantic import Field, ValidationInfo, field_validator, model_validator

from courseware.course.fields import (
    Expression,
    Formula,
    Id,
    Model,
    Number,
    Prose,
    Sentence,
    Template,
    names_in,
)
from courseware.course.forms import Form
from courseware.course.quantities.base import Slip
from courseware.course.scope import Definition, Scope
from courseware.course.values import Answer, Value
from courseware.course.working import working
from courseware.markup.rich import lines_of, rich

# An answer as it was typed or saved: one text, or one for each part.
Raw = str | tuple[str, ...]
A = TypeVar("A", bound=Answer)
SLIP_PASSES = "The slip {} gives an answer that passes. Change the numbers."


def folded(text: str) -> str:
    """The text in small letters and single spaces, however its accents were typed."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def parts_of(raw: Raw) -> tuple[str, ...]:
    return (raw,) if isinstance(raw, str) else raw


class Incomplete(Exception):
    """An answer with parts still blank, which is not marked."""


class AuthorSlip(Model):
    id: Id = Field(description="What reports call this slip.")
    value: Formula = Field(description="The answer that this slip leads to.")
    feedback: Template = Field(description="Name the slip and ask the next question.")


class Hint(Model):
    after: int = Field(ge=0, description="Opens after this many evaluated runs.")
    question: Prose = Field([], description="A nudge that gives no key away.")
    answer: bool = Field(False, description="Show the working. A pass after it is assisted.")

    @model_validator(mode="after")
    def _one_sort(self) -> Self:
        if bool(self.question) == self.answer:
            raise ValueError('A hint has either question = "…" or answer = true.')
        return self


class Task(Model):
    graded: ClassVar[bool] = True
    has_places: ClassVar[bool] = False  # Its answer is so many parts, which may each have a column.
    # For practice:
    is_practised: ClassVar[bool] = True
    stands_alone: ClassVar[bool] = False  # Its form holds all that it builds on.
    seconds: ClassVar[int] = 40  # A guess at how long it takes.

    id: Id = Field(description="Its name in answer files. Formulas write any - as _.")
    kind: str
    prompt: Template = Field(description="The question, with {formula} placeholders.")
    former_prompts: list[Template] = Field(
        [], description="Its earlier wordings, which may still head a class sheet's column."
    )
    key: Formula | None = Field(None, description="A formula for the right answer.")
    show: list[Formula] = Field([], description="Fixtures or pictures for this task alone.")
    required: bool = Field(True, description="Whether the gate needs it.")
    weight: Number = Field(
        Fraction(1), description="The marks that it earns. If it is optional, this may be 0."
    )
    working: Prose = Field([], description="For the answer rung, in place of the computed steps.")
    hints: list[Hint] = Field([], description="A ladder for this task alone, by its own runs.")
    slips: list[AuthorSlip] = Field([], description="Wrong answers that get feedback of their own.")
    follows: Formula | None = Field(
        None, description="The answer from earlier tasks' answers. The key, unless this is set."
    )
    follow_credit: Number = Field(
        Fraction(1, 2), description="The share earned by following from an earlier wrong answer."
    )

    @field_validator("weight")
    @classmethod
    def _earned(cls, weight: Fraction, info: ValidationInfo) -> Fraction:
        if weight < 0 or (weight == 0 and info.data.get("required")):
            raise ValueError(
                "A weight must be above 0. For no marks, set weight = 0 and required = false."
            )
        return weight

    @field_validator("follow_credit")
    @classmethod
    def _partial(cls, share: Fraction) -> Fraction:
        if not 0 <= share < 1:
            raise ValueError("This is a share of the marks: at least 0, and less than 1.")
        return share

    @cached_property
    def name(self) -> str:
        """What formulas call this task's answer."""
        return self.id.replace("-", "_")

    @property
    def has_marks(self) -> bool:
        return self.graded and self.weight > 0

    @property
    def prompts(self) -> list[Sentence]:
        """Every wording that it has had."""
        return [self.prompt, *self.former_prompts]

    def pose(self, scope: Scope) -> "Question[Any]":
        raise NotImplementedError

    def key_parts(self) -> list[Expression | None]:
        """The parts of this task that its key depends on."""
        return [self.key]

    def definition(self) -> Definition:
        needs = names_in(self.key_parts()) - self.local_names()
        return Definition(self, needs, lambda s: s.problem.right_value(self.id), given=False)


class Question(Generic[A]):
    """A task with one variant's numbers. A is its type of answer: two that agree are equal."""

    task: Task
    wrong: ClassVar[str] = "Not this one."
    stand_in: ClassVar[str] = ""  # In reports, for an answer that nobody would want to read.

    def __init__(self, task: Task, scope: Scope, formula: Expression | None = None) -> None:
        self.task, self.scope, self.id = task, scope, task.id
        self.formula = formula or task.key

    @cached_property
    def prompt(self) -> str:
        return self.scope.text(self.task.prompt)

    @property
    @abstractmethod
    def form(self) -> Form: ...

    @property
    @abstractmethod
    def key(self) -> A:
        """A right answer."""

    @property
    def right(self) -> Sequence[A]:
        """The key, and any answers that tie with it and that later formulas may build on."""
        return [self.key]

    @property
    def slips(self) -> Sequence[tuple[Slip, A]]:
        """The wrong answers that are worked out only to be named, likeliest first."""
        return []

    @property
    def scopes(self) -> list[Scope]:
        """The scopes in which its headings, reasons and working are filled in."""
        return [self.scope]

    @property
    @abstractmethod
    def wrong_answers(self) -> float:
        """How many different wrong answers can be given."""

    def choices(self) -> list[A]:
        """Some answers, the key among them, for a quiz that cannot mark this form."""
        raise NotImplementedError

    @abstractmethod
    def read(self, raw: Raw) -> A:
        """Raises Unreadable or Incomplete, and never looks at the key."""

    def write(self, answer: A) -> Raw:
        """The answer as it would stand in an answer file. Text and tuples stand as they are."""
        return cast(Raw, answer)

    def blank(self) -> Raw:
        return ""

    def echo(self, answer: A) -> str:
        """The answer in words, to show what was read."""
        return str(answer)

    def meaning(self, answer: A) -> Value:
        """The answer as a value for other tasks' formulas."""
        return answer if isinstance(answer, Fraction | str) else list(answer)

    def accepts(self, answer: A) -> bool:
        return answer == self.key

    @property
    def gives_part_credit(self) -> bool:
        return False

    def share_right(self, raw: Raw) -> Fraction:
        """The part credit for an answer that is not accepted, as quiz systems count it."""
        raise NotImplementedError

    def branches(self, answer: A) -> bool:
        """Whether later formulas should build on this right answer in place of the key."""
        return answer in self.right[1:]

    def diagnose(self, answer: A, raw: Raw) -> Slip | None:
        """The slip behind a wrong answer."""
        for slip in self.task.slips:
            if self.under(slip.value).accepts(answer):
                return Slip(slip.id, self.scope.text(slip.feedback))
        return None

    def feedback(self, answer: A) -> str:
        """What to say of a wrong answer that no slip explains."""
        return self.wrong

    def under(self, formula: Expression | None, names: Mapping[str, Value] | None = None) -> Self:
        """A copy of this question with another formula for its key, or other values for names."""
        return type(self)(self.task, self.scope.bind(names or {}), formula)

    def working(self) -> list[str]:
        """The steps to the key, a line each."""
        if self.task.working or not (formula := self.formula):
            return lines_of(self.scope.text(self.task.working))
        return self.scope.evaluate(formula, lambda _: working(formula.node, self.scope))

    def solution(self) -> list[str]:
        """The working, then the answer."""
        return [*self.working(), rich(["Answer: ", self.echo(self.key)])]

    def flaws(self, authored: Self) -> Iterator[str]:
        """What makes these numbers unfit to set, given the question as it was written."""
        for slip in self.task.slips:
            if self.accepts(self.under(slip.value).key):
                yield SLIP_PASSES.format(slip.id)

    def odds(self, answer: A) -> int:
        """Roughly how many guesses like this one it takes for one to pass."""
        # However many answers there are, few are likely.
        return int(min(self.wrong_answers + 1, 6))
