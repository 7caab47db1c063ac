"""Narrow the search for leaks, so that not every key is sought in every sentence and figure.

A leak holds in the lesson as written, so keys are looked up by their formulas and values there.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction

from courseware.arithmetic.formulas import Node
from courseware.arithmetic.operations import FormulaError
from courseware.authoring.aside import Reported
from courseware.authoring.exposure import Shown
from courseware.authoring.numerals import numerals, numerals_in, rows_of
from courseware.authoring.origins import listed_in, resolved, sources
from courseware.course.diagnosis import steps
from courseware.course.fields import Expression
from courseware.course.problem import Problem
from courseware.course.tasks.base import Task
from courseware.course.tasks.choice import ChoiceQuestion
from courseware.course.tasks.number import NumberQuestion
from courseware.course.values import spoken
from courseware.files import InputError

Piece = str | tuple[Expression, str]

ANNOUNCES = r"\b(?:answer|result|solution|key)(?: is| here is|:| =)[ *_]*(?:about |the )?[*_]*"
# What cannot be computed has been reported, or is in a paragraph that is left out.
UNCOMPUTED = Reported, InputError, FormulaError


class Suspects:
    """Inside, a task goes by its place in the list."""

    def __init__(self, problem: Problem, tasks: list[Task], experiments: bool) -> None:
        self.problem, self.lesson, self.tasks = problem, problem.lesson, tasks
        self._left_out = frozenset() if experiments else self.lesson.slow
        self._by_formula: dict[Node, list[int]] = defaultdict(list)
        self._by_option: dict[str, list[int]] = defaultdict(list)
        self._by_tolerance: dict[int, list[tuple[int, int]]] = defaultdict(list)
        self._choices: list[int] = []
        self._lists: list[int] = []  # The tasks that are answered with several options.
        self._figures: dict[Node, set[int]] = {}
        for at, task in enumerate(tasks):
            self._by_formula[Node("name", value=task.name)].append(at)
            if task.key:
                self._by_formula[resolved(self.lesson, task.key.node)].append(at)
            if self._computes(task.key_parts()):
                with suppress(*UNCOMPUTED):
                    self._file_by_value(at, task)
        for keys in self._by_tolerance.values():
            keys.sort()

    def _computes(self, part: object) -> bool:
        return not self._left_out or sources(self.lesson, part).isdisjoint(self._left_out)

    def _file_by_value(self, at: int, task: Task) -> None:
        question = self.problem.questions.get(task.id) or self.problem.prediction
        if isinstance(question, NumberQuestion):
            self._by_tolerance[steps(question.task.tolerance) + 2].append((steps(question.key), at))
        elif isinstance(question, ChoiceQuestion):
            self._choices.append(at)
            for option in question.right:
                self._by_option[option].append(at)
        else:
            self._lists.append(at)

    def of(self, shown: Shown) -> list[tuple[Task, list[Piece]]]:
        """The open tasks whose keys this could hold, each with the pieces of text that might."""
        found: dict[int, list[Piece]] = defaultdict(list)
        if isinstance(part := shown.part, Expression):
            if part.node not in self._figures:
                self._figures[part.node] = set(self._in_figure(part))
            found = {at: [] for at in self._figures[part.node]}
        else:
            for piece in dict.fromkeys(part.parts):
                places = self._in_text(piece) if isinstance(piece, str) else self._in_value(*piece)
                for at in set(places):
                    found[at].append(piece)
        suspects = ((self.tasks[at], found[at]) for at in sorted(found))
        return [(task, pieces) for task, pieces in suspects if task.id not in shown.known]

    def _in_text(self, text: str) -> Iterator[int]:
        yield from self._near(each.value for each in numerals(text))
        if re.search(f"(?i){ANNOUNCES}", text):
            yield from self._choices

    def _in_value(self, formula: Expression, style: str) -> Iterator[int]:
        yield from self._same(formula.node)
        if self._computes(formula):
            with suppress(*UNCOMPUTED):
                value: object = self.problem.scope.evaluate(formula)
                values = value if isinstance(value, list) else [value]
                numbers = [each for each in values if isinstance(each, Fraction)]
                yield from self._near(numbers)
                yield from self._near(each.value for each in numerals(spoken(numbers, style)))
                yield from self._lists
                for each in values[:1]:
                    yield from self._by_option.get(spoken(each), ())

    def _in_figure(self, formula: Expression) -> Iterator[int]:
        for each in listed_in(self.lesson, formula):
            yield from self._in_value(each, "")
        for node in formula.node.walk():
            yield from self._same(node)
        if formula.node.op == "call":
            yield from self._choices
        if self._computes(formula):
            with suppress(*UNCOMPUTED):
                cells = numerals_in(rows_of(self.problem, formula))
                yield from self._near(each.value for each in cells.values())

    def _same(self, node: Node) -> Iterator[int]:
        node = resolved(self.lesson, node)
        yield from self._by_formula.get(node, ())
        if node.op == "item":
            yield from self._by_formula.get(resolved(self.lesson, node.args[0]), ())

    def _near(self, values: Iterable[Fraction]) -> Iterator[int]:
        for middle in set(map(steps, values)):
            for reach, keys in self._by_tolerance.items():
                start = bisect_left(keys, (middle - reach, 0))
                end = bisect_right(keys, (middle + reach, len(self.tasks)))
                yield from (at for _, at in keys[start:end])
