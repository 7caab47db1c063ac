"""A word or short phrase, in which case and spacing do not matter."""

from collections.abc import Iterator
from functools import cached_property
from math import inf
from typing import Literal, Self

from pydantic import Field

from courseware.arithmetic.operations import FormulaError
from courseware.arithmetic.typed import Unreadable
from courseware.course.fields import Formula
from courseware.course.forms import WordForm
from courseware.course.quantities.base import Slip
from courseware.course.scope import Scope
from courseware.course.slips import quantity_slips
from courseware.course.tasks.base import SLIP_PASSES, Question, Raw, Task, folded
from courseware.course.values import Value, items, spoken


class WordTask(Task):
    kind: Literal["word"]
    key: Formula = Field(description="A formula for the right word, or a list of all that pass.")

    def pose(self, scope: Scope) -> "WordQuestion":
        return WordQuestion(self, scope)


def _letters(word: str) -> str:
    return folded(word).replace(" ", "")


def _words(value: Value) -> list[str]:
    return [" ".join(spoken(item).split()) for item in items(value)]


def _by_letters(value: Value) -> dict[str, str]:
    if not (words := _words(value)) or not all(words):
        raise FormulaError("This gives no word, or a blank one. Write a word, as in \"'bias'\".")
    return {_letters(word): word for word in words}


class WordQuestion(Question[str]):
    task: WordTask
    form = WordForm()
    wrong = "Not this word. Is it spelled as you meant?"
    wrong_answers = inf

    @cached_property
    def words(self) -> dict[str, str]:
        """Each word that passes, as the author spelled it, by its letters."""
        return self.scope.evaluate(self.formula or self.task.key, _by_letters)

    @property
    def key(self) -> str:
        return next(iter(self.words.values()))

    def read(self, raw: Raw) -> str:
        if not isinstance(raw, str) and len(raw) != 1:
            raise Unreadable("That is a list, and one word or phrase is asked for.")
        return folded("".join(raw))

    def echo(self, answer: str) -> str:
        return self.words.get(_letters(answer), answer)

    def meaning(self, answer: str) -> str:
        return self.key if self.accepts(answer) else answer

    def accepts(self, answer: str) -> bool:
        return _letters(answer) in self.words

    @cached_property
    def slips(self) -> list[tuple[Slip, str]]:
        found = [
            (Slip(slip.id, self.scope.text(slip.feedback)), self.scope.value_of(slip.value))
            for slip in self.task.slips
        ]
        for rare in (False, True):
            found += quantity_slips(self.task.key.node, self.scope, rare)
        return [(slip, x) for slip, value in found for x in _words(value) if not self.accepts(x)]

    def diagnose(self, answer: str, raw: Raw) -> Slip | None:
        typed = _letters(answer)
        return next((slip for slip, word in self.slips if _letters(word) == typed), None)

    def flaws(self, authored: Self) -> Iterator[str]:
        for slip in self.task.slips:
            if self.under(slip.value).words.keys() & self.words.keys():
                yield SLIP_PASSES.format(slip.id)
