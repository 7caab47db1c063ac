"""Judge whether a text, a placeholder or a figure gives one task's key away."""

import re
from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import cache, cached_property
from typing import Any, Generic, TypeVar, assert_never, cast

from courseware.arithmetic.formulas import Node
from courseware.authoring.leaks.formulas import is_computed_cell, is_given, resolve
from courseware.authoring.leaks.numerals import Numeral, distinctive, numbers_typed, numerals
from courseware.authoring.recovery import UNKNOWN
from courseware.course.fields import Expression, Sentence, walk
from courseware.course.fixtures.parameters import Parameters
from courseware.course.forms import (
    BoardForm,
    CodeForm,
    GridForm,
    NumberForm,
    OrderForm,
    PickForm,
    TextForm,
    WordForm,
)
from courseware.course.problem import Problem
from courseware.course.scope import Scope
from courseware.course.tasks.base import Question, Task
from courseware.course.tasks.choice import ChoiceQuestion, ChoiceTask
from courseware.course.tasks.number import NumberQuestion, NumberTask
from courseware.course.tasks.word import WordQuestion, WordTask
from courseware.course.values import Record, Value, spoken
from courseware.figures import Live
from courseware.grading.marking import mark_one

Q = TypeVar("Q", bound=Question[Any])

ANNOUNCES = r"(?i)\b(?:answer|result|solution|key)(?: is| here is|:| =)[ *_]*(?:about |the )?[*_]*"
STATES = r"(?:\b(?:is|are|get|gives|equals|makes)|[=≈])[ *_]*$"
ANY_CHOICE = object()  # The clue of whatever might give away a choice, whichever option is right.
ENOUGH = 8  # Variants in which to believe that two numbers move together.


class Sample:
    """The lesson as written, and then some variants. Experiments run in only the first few."""

    def __init__(self, problems: list[Problem], lab_runs: int) -> None:
        self.problems, self.lab_runs, self.lesson = problems, lab_runs, problems[0].lesson
        typed = set(numbers_typed(self.lesson.document.data.get("fixtures")))
        self.givens = typed | {100 * each for each in typed}
        self._by_variant = {each.variant: each for each in problems}
        self.rows = cache(self._rows)
        self.numerals = cache(self._numerals)

    def problem(self, question: Question[Any]) -> Problem:
        return self._by_variant[question.scope.problem.variant]

    def able_to_compute(self, names: frozenset[str]) -> list[Problem]:
        return self.problems[: self.lab_runs if names & self.lesson.slow else None]

    def _rows(self, problem: Problem, node: Node) -> list[list[str]]:
        """A figure's cells. An experiment has none, since reading its results is the task."""
        (figure,) = problem.figures([Expression(node)])
        return [] if isinstance(figure, Live) else list(map(list, figure.table.rows))

    def _numerals(self, problem: Problem, node: Node) -> dict[tuple[int, int, int], Numeral]:
        """A figure's numbers, by their row, their column and their place in the cell."""
        return {
            (row, column, index): numeral
            for row, cells in enumerate(self.rows(problem, node))
            for column, cell in enumerate(cells)
            for index, numeral in enumerate(numerals(cell))
        }


class Key(Generic[Q]):
    """One task's key throughout a sample.

    It finds the key only where a formula gives the whole of it. The subclasses search text too.
    """

    def __init__(self, task: Task, sample: Sample) -> None:
        self.task, self.sample, self.lesson = task, sample, sample.lesson
        self.inputs = self.lesson.sources_of(task.key_parts())
        self.formulas = {Node("name", value=task.name)}  # Those known to give it.
        if task.key and task.key.names:
            node = resolve(self.lesson, task.key.node)
            if not any(each.value == UNKNOWN for each in node.walk()):
                self.formulas.add(node)

    def questions(self, formula: Expression | None = None) -> list[Q]:
        """The task in each problem that can compute both its key and this formula."""
        problems = self.sample.able_to_compute(self.inputs | self.lesson.sources_of(formula))
        return [cast(Q, each.questions.get(self.task.id) or each.prediction) for each in problems]

    def clues(self, question: Q) -> Iterator[Hashable]:
        """What to index this key by: any text or figure that shows it holds one of these."""
        match form := question.form:
            case PickForm() | GridForm() | OrderForm():
                yield from (word.casefold() for option in form.options for word in option)
            case NumberForm() | WordForm() | TextForm() | BoardForm() | CodeForm():
                pass
            case _:
                assert_never(form)

    def is_computed_by(self, node: Node) -> bool:
        return node in self.formulas

    def is_in_text(self, text: str, question: Q, is_help: bool) -> bool:
        return False

    def is_in_cells(self, figure: Node, questions: list[Q]) -> bool:
        return False

    def is_rare(self, question: Q) -> bool:
        """Whether another value is unlikely to equal this key by chance."""
        return False

    def passes(self, question: Q, values: list[Value], style: str) -> bool:
        """Whether copying out these values would answer the question."""
        return mark_one(question, tuple(map(spoken, values))).status == "correct"

    def is_in_placeholder(self, formula: Expression, style: str, unstated: bool) -> bool:
        """Whether a placeholder shows the key. A given counts only if no statement shows it."""
        node = resolve(self.lesson, formula.node)
        if is_given(self.lesson, node):
            return self.is_computed_by(node) and unstated and node.op == "name"
        if self.is_computed_by(node):
            return True
        questions = self.questions(formula)
        passed = (self.passes(each, values_of(formula, each.scope), style) for each in questions)
        if not questions or not all(passed):
            return False
        first, is_input = questions[0], formula.node.op == "name" and formula.names <= self.inputs
        if is_input and first.scope.value_of(formula) is first.key:
            return False  # The task is to pick this one out from others.
        related = bool(self.inputs & self.lesson.sources_of(formula))
        return _varies(questions) or (related and self.is_rare(first))

    def is_in_figure(self, formula: Expression) -> bool:
        nodes = (resolve(self.lesson, node) for node in formula.node.walk())
        if any(self.is_computed_by(node) and not is_given(self.lesson, node) for node in nodes):
            return True
        questions = self.questions(formula)
        return bool(questions) and self.is_in_cells(formula.node, questions)


class NumberKey(Key[NumberQuestion]):
    def clues(self, question: NumberQuestion) -> Iterator[Hashable]:
        # With bands wider than the tolerance, every value that passes lies in one of these.
        top, bottom = question.tolerance.as_integer_ratio()
        scale = top.bit_length() - bottom.bit_length() + 1 if top else -60
        yield from (band(question.key + side * question.tolerance, scale) for side in (-1, 0, 1))

    def is_in_text(self, text: str, question: NumberQuestion, is_help: bool) -> bool:
        constants = {node.value for node in question.task.key.node.walk()}
        for value, _, before in (each for each in numerals(text) if each.gives(question)):
            stated = is_help and value not in (0, 1) and re.search(STATES, before)
            fresh = abs(value) not in self.sample.givens and value not in constants
            if re.search(f"{ANNOUNCES}$", before) or (fresh and (stated or distinctive(value))):
                return True
        return False

    def is_in_cells(self, figure: Node, questions: list[NumberQuestion]) -> bool:
        if self._is_looked_up(questions[0]):
            return False
        cells = self.sample.numerals(self.sample.problem(questions[0]), figure)
        places = set(cells)
        for question in questions:
            there = self.sample.numerals(self.sample.problem(question), figure) if places else {}
            places = {place for place in places & there.keys() if there[place].gives(question)}
        if _varies(questions):
            return bool(places)
        found = (x for place in places if abs(x := cells[place].value) not in self.sample.givens)
        return any(distinctive(x) or 0 < x < 1 for x in found)

    def _is_looked_up(self, question: NumberQuestion) -> bool:
        """Whether the task is to find a number in a table: its key is then that very object."""
        if is_computed_cell(self.lesson, resolve(self.lesson, question.task.key.node)):
            return False
        key, computed = question.key, self.sample.problem(question).values
        tables = (
            computed.get(name)
            for name, each in self.lesson.fixtures.items()
            if not isinstance(each, Parameters)
            and self.task.name not in self.lesson.sources([name])
        )
        return any(_holds(table, key, depth=3) for table in tables)

    def is_rare(self, question: NumberQuestion) -> bool:
        return distinctive(question.key)

    def passes(self, question: NumberQuestion, values: list[Value], style: str) -> bool:
        numbers = [each for each in values if isinstance(each, Fraction)]
        return any(map(question.accepts, numbers)) or any(
            each.gives(question) for each in numerals(spoken(numbers, style))
        )


class ChoiceKey(Key[ChoiceQuestion]):
    def clues(self, question: ChoiceQuestion) -> Iterator[Hashable]:
        yield from (ANY_CHOICE, *(option.casefold() for option in question.right))

    def is_computed_by(self, node: Node) -> bool:
        listed = resolve(self.lesson, node.args[0]) if node.op == "item" else node
        return node in self.formulas or listed in self.formulas

    def is_in_text(self, text: str, question: ChoiceQuestion, is_help: bool) -> bool:
        words = "|".join(re.escape(x) for id in question.right for x in (id, question.echo(id)))
        return bool(re.search(rf"{ANNOUNCES}(?:{words})(?!\w|,| or\b|\.\d)", text))

    def is_in_cells(self, figure: Node, questions: list[ChoiceQuestion]) -> bool:
        """Whether a picture always marks the right options, or leaves out only those."""
        if figure.op != "call" or not _varies(questions):
            return False
        common = self._marks_of_right_options(figure, questions[0])
        for question in questions[1:]:
            common = common and common & self._marks_of_right_options(figure, question)
        return bool(common)

    def _marks_of_right_options(self, figure: Node, question: ChoiceQuestion) -> set[str | None]:
        """The cells that stand in the rows of just those options. None stands for having no row."""
        options: dict[str | None, set[str]] = {None: set(question.offers)}
        for row in self.sample.rows(self.sample.problem(question), figure):
            named = question.offers.keys() & row
            options[None] -= named
            for cell in row:
                options.setdefault(cell, set()).update(named)
        return {cell for cell, named in options.items() if named == {*question.right}}

    def passes(self, question: ChoiceQuestion, values: list[Value], style: str) -> bool:
        return bool(values) and all(question.accepts(spoken(each)) for each in values)


class WordKey(Key[WordQuestion]):
    """A lesson must be free to teach a word, so a mere mention counts only beside the task."""

    def clues(self, question: WordQuestion) -> Iterator[Hashable]:
        for word in question.words.values():
            yield from (word.casefold(), *words_in(word)[:1])

    def is_in_text(self, text: str, question: WordQuestion, is_help: bool) -> bool:
        if re.search(ANNOUNCES + _any_word_of(question), text):
            return True
        if text not in self._beside:
            return False
        # "Is it bias or variance?" gives neither away, nor does a word that is not always right.
        stated = " ".join(x for x in re.split(r"[.?!]\s", text) if not re.search(r"\bor\b", x))
        return all(re.search(_any_word_of(x), stated, re.IGNORECASE) for x in self.questions())

    @cached_property
    def _beside(self) -> set[str]:
        """The text of its prompt, its feedback and its hints, and of its exercise's hints."""
        task = self.task
        ladders = [x.hints for x in self.lesson.exercises if any(task is t for t in x.tasks)]
        parts = (part for _, part, _ in walk([task.prompt, task.slips, task.hints, ladders]))
        pieces = (x for part in parts if isinstance(part, Sentence) for x in part.readable_parts)
        return {piece for piece in pieces if isinstance(piece, str)}


def _any_word_of(question: WordQuestion) -> str:
    spaced = (r"\s*".join(map(re.escape, word.split())) for word in question.words.values())
    return rf"(?<![^\W_])(?:{'|'.join(spaced)})(?![^\W_])"


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def key_of(task: Task, sample: Sample) -> Key[Any]:
    match task:
        case NumberTask():
            return NumberKey(task, sample)
        case WordTask():
            return WordKey(task, sample)
        case ChoiceTask():
            return ChoiceKey(task, sample)
    return Key(task, sample)


def band(value: Fraction, scale: int) -> tuple[int, int]:
    """The scale, and which of the intervals that are 2 ^ scale wide the value lies in."""
    top, bottom = value.as_integer_ratio()
    return scale, (top << max(-scale, 0)) // (bottom << max(scale, 0))


def values_of(formula: Expression, scope: Scope) -> list[Value]:
    """What a placeholder shows, as a list even if it is one value."""
    value = scope.value_of(formula)
    return value if isinstance(value, list) else [value]


def _holds(value: object, number: Fraction, depth: int) -> bool:
    inside = value.values() if isinstance(value, Record) else value if type(value) is list else ()
    return value is number or (depth > 0 and any(_holds(x, number, depth - 1) for x in inside))


def _varies(questions: list[Q]) -> bool:
    """Whether there are enough variants to go by, and the key differs among them."""
    return len(questions) >= ENOUGH and not all(questions[0].accepts(q.key) for q in questions)
