"""Find keys that are in view before their tasks are accepted.

Equal numbers prove nothing, since a given may coincide with a key. The proof is that both come
from one formula, or that they move together from variant to variant. Where nothing varies, a
number must be computed, and too distinctive to be chance.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any

from courseware.arithmetic.formulas import Node
from courseware.authoring.exposure import Shown, on_show
from courseware.authoring.numerals import (
    Cells,
    distinctive,
    numerals,
    numerals_in,
    rows_of,
    typed_in,
)
from courseware.authoring.origins import (
    fixture_of,
    is_computed_cell,
    is_given,
    is_key,
    listed_in,
    resolved,
    sources,
)
from courseware.authoring.suspects import ANNOUNCES, UNCOMPUTED, Piece, Suspects
from courseware.course.fields import Expression, Sentence
from courseware.course.fixtures.parameters import Parameters
from courseware.course.fixtures.scores import Scores
from courseware.course.problem import Problem
from courseware.course.tasks.base import Question, Task
from courseware.course.tasks.choice import ChoiceQuestion
from courseware.course.tasks.number import NumberQuestion
from courseware.course.values import Record, listed, spoken
from courseware.files import Fault
from courseware.grading.marking import mark_one

Posed = list[tuple[Problem, Question[Any]]]

STATES = r"(?:\b(?:is|are|get|gives|equals|makes)|[=≈])[ *_]*$"
PRINTED = " This exercise waits on screen, but a worksheet prints this part of it at once."
ENOUGH = 8  # Variants in which to believe that two numbers move together.


def leak_faults(sample: list[Problem], lab_runs: int) -> Iterator[Fault]:
    """The first problem is the lesson as written. Experiments run in only the first few."""
    lesson = sample[0].lesson
    search = _Search(sample, lab_runs)
    suspects = Suspects(sample[0], search.tasks, bool(lab_runs))
    for shown in search.shown:
        leaks: dict[str, list[str]] = {}
        for task, pieces in suspects.of(shown):
            with suppress(*UNCOMPUTED):
                if cure := search.leak(shown, task, pieces):
                    leaks.setdefault(cure, []).append(task.id)
        for cure, ids in leaks.items():
            names = listed("the prediction" if id == "prediction" else id for id in ids)
            message = cure.replace("KEY", f"the key of {names}", 1)
            yield lesson.fault(shown.part, message + PRINTED * shown.only_on_paper)


class _Search:
    def __init__(self, sample: list[Problem], lab_runs: int) -> None:
        self.sample, self.lab_runs, self.lesson = sample, lab_runs, sample[0].lesson
        self.shown = list(on_show(self.lesson))
        self.tasks = [*(task for task in self.lesson.tasks if task.graded), self.lesson.prediction]
        self._inputs = {task.id: sources(self.lesson, task.key_parts()) for task in self.tasks}
        self._posed: dict[str, Posed] = {
            task.id: [(each, each.questions.get(task.id) or each.prediction) for each in sample]
            for task in self.tasks
        }
        self._figures: dict[tuple[Node, str], str | None] = {}
        self._cells: dict[tuple[Problem, Node], Cells] = {}

    def leak(self, shown: Shown, task: Task, pieces: list[Piece]) -> str | None:
        """How this gives the task's key away and what to do, with KEY to stand for the key."""
        part = shown.part
        if isinstance(part, Expression):
            if (part.node, task.id) not in self._figures:
                self._figures[part.node, task.id] = self._in_figure(part, task)
            return self._figures[part.node, task.id]
        own = getattr(task, "options", ())
        if any(part is option.text for option in own):
            return None
        for piece in pieces:
            if isinstance(piece, str):
                if self._typed(piece, task, shown.is_help):
                    return "This text holds KEY. Reword it, or move it to a reveal or the verdict."
            elif self._filled(*piece, task, shown.is_help and piece[0].node not in self._stated):
                return "A placeholder here shows KEY too early. Move it to a reveal or the verdict."
        return None

    def _questions(self, task: Task, formula: Expression | None = None) -> Posed:
        needs = self._inputs[task.id] | sources(self.lesson, formula)
        return self._posed[task.id][: self.lab_runs if needs & self.lesson.slow else None]

    # Text.

    @cached_property
    def _givens(self) -> set[Fraction]:
        given = set(typed_in(self.lesson.document.data.get("fixtures")))
        return given | {100 * each for each in given}

    def _typed(self, text: str, task: Task, is_help: bool) -> bool:
        for _, question in self._questions(task)[:1]:
            if isinstance(question, ChoiceQuestion):
                words = "|".join(
                    re.escape(x) for id in question.right for x in (id, question.echo(id))
                )
                return bool(re.search(rf"(?i){ANNOUNCES}(?:{words})(?!\w|,| or\b|\.\d)", text))
            if isinstance(question, NumberQuestion):
                for each in (each for each in numerals(text) if each.gives(question)):
                    constants = {node.value for node in question.task.key.node.walk()}
                    stated = is_help and each.value not in (0, 1) and re.search(STATES, each.before)
                    fresh = abs(each.value) not in self._givens and each.value not in constants
                    if re.search(f"(?i){ANNOUNCES}$", each.before) or (
                        fresh and (stated or distinctive(each.value))
                    ):
                        return True
        return False

    @cached_property
    def _stated(self) -> set[Node]:
        """The values that the statement of the problem holds anyway."""
        found = []
        for part in (shown.part for shown in self.shown if not shown.is_help):
            if isinstance(part, Sentence):
                found += [formula for formula, _ in part.placeholders]
            else:
                found += listed_in(self.lesson, part)
        return {formula.node for formula in found}

    def _filled(self, formula: Expression, style: str, task: Task, unstated: bool) -> bool:
        """A given may be the key of a task that asks which given matters, if it is stated."""
        node = resolved(self.lesson, formula.node)
        same = is_key(self.lesson, node, task)
        if is_given(self.lesson, node):
            return same and unstated and node.op == "name"
        if same:
            return True
        posed = self._questions(task, formula)
        if not posed or not all(_passes(q, p.scope.evaluate(formula), style) for p, q in posed):
            return False
        problem, question = posed[0]
        value: object = problem.scope.evaluate(formula)
        inputs = self._inputs[task.id]
        if value is question.key and formula.node.op == "name" and formula.names <= inputs:
            return False  # The task is to pick this one out from others.
        return _moves(posed) or (
            isinstance(question, NumberQuestion)
            and distinctive(question.key)
            and bool(inputs & sources(self.lesson, formula))
        )

    # Figures.

    def _in_figure(self, formula: Expression, task: Task) -> str | None:
        fixture = fixture_of(self.lesson, formula)
        if isinstance(fixture, Parameters):
            for each in listed_in(self.lesson, formula):
                if self._filled(each, "", task, unstated=not fixture.labels):
                    return (
                        f"This table shows {each.node.value}, which is KEY. List only the givens "
                        f"under labels = {{ … }} in [fixtures.{formula.node.value}]."
                    )
            return None
        nodes = (resolved(self.lesson, node) for node in formula.node.walk())
        built_on = any(
            is_key(self.lesson, node, task) and not is_given(self.lesson, node) for node in nodes
        )
        if built_on or self._in_cells(formula, task) or self._singles_out(formula, task):
            if isinstance(fixture, Scores):
                return "This table shows KEY. List only the givens under its columns = { … }."
            return (
                "This figure shows KEY too early. Show it in a reveal whose `after` waits for that."
            )
        return None

    def _in_cells(self, formula: Expression, task: Task) -> bool:
        posed = self._questions(task, formula)
        if not posed or not isinstance(first := posed[0][1], NumberQuestion):
            return False
        if self._read_off(posed[0][0], first):
            return False
        cells = numerals_in(self._rows(posed[0][0], formula))
        found = {at for at, each in cells.items() if each.gives(first)}
        for problem, question in posed[1:]:
            assert isinstance(question, NumberQuestion)
            there = numerals_in(self._rows(problem, formula)) if found else {}
            found = {at for at in found if at in there and there[at].gives(question)}
        if _moves(posed):
            return bool(found)
        values = (cells[at].value for at in found)
        return any(abs(x) not in self._givens and (distinctive(x) or 0 < x < 1) for x in values)

    def _singles_out(self, formula: Expression, task: Task) -> bool:
        """Whether a picture always marks the right options, or leaves out only those."""
        posed = self._questions(task, formula)
        if formula.node.op != "call" or task.kind != "choice" or not posed or not _moves(posed):
            return False
        common = None
        for problem, question in posed:
            assert isinstance(question, ChoiceQuestion)
            marks = _marks(self._rows(problem, formula), question.offers)
            telling = {mark for mark, options in marks.items() if options == {*question.right}}
            if not (common := telling if common is None else common & telling):
                return False
        return True

    def _rows(self, problem: Problem, formula: Expression) -> Cells:
        if (problem, formula.node) not in self._cells:
            self._cells[problem, formula.node] = rows_of(problem, formula)
        return self._cells[problem, formula.node]

    def _read_off(self, problem: Problem, question: NumberQuestion) -> bool:
        """Whether the task is to find a number in a table. Finding one never copies it."""
        if is_computed_cell(self.lesson, resolved(self.lesson, question.task.key.node)):
            return False
        key = question.key  # First, since computing it adds to the problem's values.
        tables = (
            value
            for name, value in problem.values.items()
            if name in self.lesson.fixtures
            and not isinstance(self.lesson.fixtures[name], Parameters)
        )
        return any(_holds(table, key, 3) for table in tables)


def _marks(rows: Cells, options: Collection[str]) -> dict[str | None, set[str]]:
    """Each cell, with the options in whose rows it stands. Under None, those in no row."""
    marks: dict[str | None, set[str]] = {None: set(options)}
    for row in rows:
        named = {cell for cell in row if cell in options}
        marks[None] -= named
        for cell in row:
            marks.setdefault(cell, set()).update(named)
    return marks


def _holds(value: Any, number: Fraction, depth: int) -> bool:
    inside = value.values() if isinstance(value, Record) else value if type(value) is list else ()
    return value is number or (depth > 0 and any(_holds(x, number, depth - 1) for x in inside))


def _moves(posed: Posed) -> bool:
    first = posed[0][1]
    return len(posed) >= ENOUGH and not all(first.accepts(each.key) for _, each in posed)


def _passes(question: Question[Any], value: Any, style: str) -> bool:
    """Whether copying out this value would answer the question."""
    values = value if isinstance(value, list) else [value]
    if isinstance(question, NumberQuestion):
        shown = [x for x in values if isinstance(x, Fraction)]
        return any(map(question.accepts, shown)) or any(
            each.gives(question) for each in numerals(spoken(shown, style))
        )
    words = tuple(map(spoken, values))
    if isinstance(question, ChoiceQuestion):
        return bool(words) and all(map(question.accepts, words))
    return mark_one(question, words).status == "correct"
