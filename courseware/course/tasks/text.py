"""Words of the learner's own: kept and reported, and never marked."""

from typing import ClassVar, Literal, Self

from pydantic import model_validator

from courseware.course.forms import TextForm
from courseware.course.scope import Scope
from courseware.course.tasks.base import Question, Raw, Task, parts_of


class TextTask(Task):
    graded: ClassVar[bool] = False

    kind: Literal["text"]

    @model_validator(mode="after")
    def _unmarked(self) -> Self:
        if marking := self.model_fields_set - {"id", "kind", "prompt", "show", "working"}:
            raise ValueError(f"Text is never marked, so it takes no {min(marking)}. Remove that.")
        return self

    def pose(self, scope: Scope) -> "TextQuestion":
        return TextQuestion(self, scope)


class TextQuestion(Question[str]):
    form = TextForm()
    key = ""
    wrong_answers = 0

    def read(self, raw: Raw) -> str:
        return ", ".join(parts_of(raw))
