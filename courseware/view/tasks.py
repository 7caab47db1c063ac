"""A task as it is asked, on a screen, on paper or in a quiz."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from courseware.course.forms import Form
from courseware.course.tasks.base import Question
from courseware.course.tasks.choice import Prediction


@dataclass(frozen=True)
class Task:
    id: str
    kind: str  # The lesson's word for it. Draw it by its form.
    prompt: str  # Not Markdown.
    form: Form
    weight: Fraction | None  # None if it is not scored.
    required: bool
    part_credit: bool  # A partly right answer earns part of the weight.

    @classmethod
    def of(cls, question: Question[Any], **more: Any) -> Self:
        task = question.task
        weight = task.weight if task.graded and not isinstance(task, Prediction) else None
        marks = weight, task.required, question.gives_part_credit
        return cls(task.id, task.kind, question.prompt, question.form, *marks, **more)
