"""What the kinds of task that offer options have in common."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Annotated, ClassVar, NamedTuple, Self

from pydantic import Field, model_validator

from courseware.arithmetic.operations import FormulaError
from courseware.arithmetic.typed import Unreadable, read_number
from courseware.course.fields import (
    Expression,
    Formula,
    Model,
    ReadBy,
    Sentence,
    Template,
    exact,
    shorthand_for,
)
from courseware.course.forms import Option
from courseware.course.quantities.base import Slip
from courseware.course.slips import quantity_slips
from courseware.course.spans import spans
from courseware.course.tasks.base import A, Question, Raw, Task, folded, parts_of
from courseware.course.values import Value, items, listed, spoken
from courseware.files import suggest
from courseware.markup.rich import join

OPTION_LIMIT = 100


def _label(value: object) -> str:
    if isinstance(value, bool):
        raise ValueError('An option is a word or a number. Write "true" and "false" in quotes.')
    label = value.strip() if isinstance(value, str) else spoken(exact(value))
    if not label:
        raise ValueError("An option needs a word or a number for its id.")
    return label


class WrittenOption(Model):
    id: Annotated[str, ReadBy(_label, "string", "number")] = Field(
        description="What an answer file writes."
    )
    text: Template | None = Field(None, description="What the learner reads, if not the id.")
    right: Formula | None = Field(None, description="true, or a test. In place of a key.")
    why: Template | None = Field(None, description="Said when it is chosen and wrong.")

    @model_validator(mode="after")
    def _maths_in_id(self) -> Self:
        if not self.text and any(span.is_maths for span in spans(self.id)):
            self.text = Sentence(self.id)
        return self


class OptionTask(Task):
    needs_key: ClassVar[bool] = True

    options: list[Annotated[WrittenOption, shorthand_for("id", WrittenOption | str | float)]] = (
        Field([], max_length=OPTION_LIMIT, description="Each is a word, a number or a table.")
    )
    options_from: Formula | None = Field(None, description="A table or list that gives them.")
    shuffle: bool = Field(False, description="In a variant, offer the options in a new order.")

    @model_validator(mode="after")
    def _some_options(self) -> Self:
        if bool(self.options) == bool(self.options_from):
            raise ValueError('Give either options = […] or options_from = "a table or list".')
        if self.key and any(option.right for option in self.options):
            raise ValueError("Give either a key or `right` on the options, and not both.")
        if self.needs_key and not self.key and not any(option.right for option in self.options):
            raise ValueError('Nothing here is right. Add key = "…", or right = true on an option.')
        return self

    def key_parts(self) -> list[Expression | None]:
        return [self.key, self.options_from, *(option.right for option in self.options)]


class PartsTask(OptionTask):
    """A task whose answer has several parts, some of which may be right."""

    part_credit: bool = Field(
        False, description="A partly right answer earns part of the marks, but never the gate."
    )


class Offer(NamedTuple):
    id: str
    value: Value  # What it stands for in formulas.
    written: WrittenOption | None = None


def _value(label: str) -> Fraction | str:
    return Fraction(label) if re.fullmatch(r"-?[0-9]{1,30}(\.[0-9]{1,30})?", label) else label


class OptionQuestion(Question[A]):
    task: OptionTask

    @cached_property
    def offers(self) -> dict[str, Offer]:
        """The options by id, in the order written."""
        offers = [Offer(each.id, _value(each.id), each) for each in self.task.options]
        if self.task.options_from:
            offers = self.scope.evaluate(
                self.task.options_from, lambda found: [Offer(spoken(x), x) for x in items(found)]
            )
        by_id = {offer.id: offer for offer in offers}
        if len(by_id) < len(offers):
            twice = Counter(offer.id for offer in offers).most_common(1)[0][0]
            raise self.scope.error(self.task, f"The option {twice} is there twice. Keep one.")
        if not 2 <= len(offers) <= OPTION_LIMIT:
            raise self.scope.error(self.task, f"A task needs 2 to {OPTION_LIMIT} options.")
        return by_id

    @cached_property
    def options(self) -> dict[str, str]:
        """The text of each option by id, in the order shown."""
        texts = {option.id: option.text for option in self.task.options}
        return {id: self.scope.text(texts.get(id)) or id for id in self.order()}

    @property
    def shown_options(self) -> tuple[Option, ...]:
        return tuple(map(Option._make, self.options.items()))

    def order(self) -> list[str]:
        problem = self.scope.problem
        if self.task.shuffle and problem.variant is not None:
            return problem.draws(f"{self.id} options").shuffled(list(self.offers))
        return list(self.offers)

    def options_for(self, value: Value) -> list[str]:
        """The options that a formula's value stands for."""
        found = []
        for item in items(value):
            label = spoken(item)
            if label not in self.offers:
                label = next((id for id, x, _ in self.offers.values() if x == item), label)
            if label not in self.offers:
                cure = suggest(label, self.offers)
                raise FormulaError(f"This gives something that is not an option. {cure}")
            found.append(label)
        return found

    def right_options(self) -> list[str]:
        if self.formula:
            return self.scope.evaluate(self.formula, self.options_for)
        return [x.id for x in self.task.options if x.right and self.scope.holds(x.right)]

    def echo(self, answer: A) -> str:
        texts = [self.options[id] for id in parts_of(self.write(answer))]
        return join("; " if any(" " in text for text in texts) else ", ", texts)

    def meaning(self, answer: A) -> Value:
        if isinstance(ids := self.write(answer), str):
            return self.offers[ids].value
        return [self.offers[id].value for id in ids]

    def why(self, option: str) -> str:
        written = self.offers[option].written
        return self.scope.text(written.why) if written else ""

    def slip_to(self, option: str) -> Slip | None:
        """The first slip of the key's quantities that leads to this option."""
        return next((slip for slip, value in self._slips if option in map(spoken, value)), None)

    @cached_property
    def _slips(self) -> list[tuple[Slip, Sequence[Value]]]:
        if not (formula := self.formula):
            return []
        tiers = (quantity_slips(formula.node, self.scope, rare) for rare in (False, True))
        return [(slip, items(value)) for tier in tiers for slip, value in tier]

    def read_option(self, text: str) -> str:
        if text.strip() in self.offers:
            return text.strip()
        typed = folded(text)
        for names in ({id: id for id in self.offers}, self.options):
            if len(found := [id for id, name in names.items() if folded(name) == typed]) == 1:
                return found[0]
        with suppress(Unreadable):
            number = read_number(text).value
            for offer in self.offers.values():
                if offer.value == number:
                    return offer.id
        shown = text.strip() if len(text) < 60 else f"{text[:60]}…"
        raise Unreadable(f"{shown} is not an option. Choose from {listed(self.options, 'or')}.")

    def read_options(self, raw: Raw) -> tuple[str, ...]:
        return tuple(self.read_option(part) for part in self.parts(raw) if part.strip())

    @property
    def gives_part_credit(self) -> bool:
        return isinstance(self.task, PartsTask) and self.task.part_credit

    def share_in_place(self, raw: Raw, right: Sequence[Collection[str]]) -> Fraction:
        """The share of the places that hold one of their right options. Others may be blank."""
        parts, count = self.parts(raw), 0
        if len(parts) == len(right):
            for part, options in zip(parts, right, strict=True):
                with suppress(Unreadable):
                    count += self.read_option(part) in options
        return Fraction(count, len(right))

    def parts(self, raw: Raw) -> list[str]:
        """A list, or one text with commas, semicolons, arrows or spaces between its items."""
        if not isinstance(raw, str):
            return list(raw)
        if raw.strip() in self.offers:
            return [raw]
        parts = re.split(r"[,;|→>\n]", raw.strip().strip("[]").replace("->", ">"))
        if len(parts) == 1 and not any(" " in text for text in self.offers):
            parts = parts[0].split()
        return [part.strip().strip("\"'") for part in parts]
