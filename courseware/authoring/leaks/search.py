"""Search all that is shown for keys.

To try each key in each sentence would take quadratic time. So keys are filed under clues, which
are their formulas and their values as written, and are tried only where one of those turns up.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from typing import Any

from courseware.arithmetic.formulas import Node
from courseware.arithmetic.operations import FormulaError
from courseware.authoring.leaks import keys
from courseware.authoring.leaks.formulas import fixture_of, parameters_shown, resolve
from courseware.authoring.leaks.keys import Key, Sample
from courseware.authoring.leaks.numerals import numerals
from courseware.authoring.leaks.visibility import Shown, shown_parts
from courseware.course.fields import Expression, Sentence
from courseware.course.fixtures.parameters import Parameters
from courseware.course.fixtures.scores import Scores
from courseware.course.problem import Problem
from courseware.course.values import listed, spoken
from courseware.files import Fault, InputError

Piece = str | tuple[Expression, str] | Node  # Text, a placeholder with its style, or a figure.

IN_TEXT = "This text holds KEY. Reword it, or move it to a reveal or the verdict."
IN_PLACEHOLDER = "A placeholder here shows KEY too early. Move it to a reveal or the verdict."
IN_SCORES = "This table shows KEY. List only the givens under its columns = { … }."
IN_FIGURE = "This figure shows KEY too early. Show it in a reveal whose `after` waits for that."
ON_PAPER = " This exercise waits on screen, but a worksheet prints this part of it at once."
# What cannot be computed has been reported, or is in a paragraph that is left out.
UNCOMPUTABLE = InputError, FormulaError


def leak_faults(problems: list[Problem], lab_runs: int) -> Iterator[Fault]:
    """The first problem is the lesson as written. Experiments run in the first `lab_runs`."""
    search = Search(Sample(problems, lab_runs))
    for shown in search.shown:
        leaks = defaultdict(list)
        for key, pieces in search.candidates(shown):
            with suppress(*UNCOMPUTABLE):
                if message := search.leak(shown, key, pieces):
                    leaks[message].append(key.task.id)
        for message, ids in leaks.items():
            names = listed("the prediction" if id == "prediction" else id for id in ids)
            message = message.replace("KEY", f"the key of {names}", 1)
            note = ON_PAPER if shown.only_on_paper else ""
            yield search.lesson.document.fault(shown.place, message + note)


class Search:
    def __init__(self, sample: Sample) -> None:
        self.sample, self.lesson = sample, sample.lesson
        tasks = [
            task for task in (*self.lesson.tasks, self.lesson.prediction) if task and task.graded
        ]
        self.keys = [keys.key_of(task, sample) for task in tasks]
        self.shown = list(shown_parts(self.lesson, tasks))
        self.stated: set[Node] = set()  # The values that the statement of the problem shows.
        for part in (shown.part for shown in self.shown if not shown.is_help):
            if isinstance(part, Sentence):
                self.stated.update(formula.node for formula, _ in part.placeholders)
            else:
                self.stated.update(each.node for each in parameters_shown(self.lesson, part))
        self.index: dict[Hashable, set[int]] = defaultdict(set)  # Places in self.keys, by clue.
        for number, key in enumerate(self.keys):
            clues: list[Hashable] = [*key.formulas]
            with suppress(*UNCOMPUTABLE):
                for question in key.questions()[:1]:
                    clues.extend(key.clues(question))
            for clue in clues:
                self.index[clue].add(number)
        self.scales = {clue[0] for clue in self.index if type(clue) is tuple}  # Of the bands.
        self.has_words = any(isinstance(key, keys.WordKey) for key in self.keys)
        self.look_up, self.figure_leak = cache(self._look_up), cache(self._figure_leak)

    def candidates(self, shown: Shown) -> list[tuple[Key[Any], list[Piece]]]:
        """The keys of open tasks that this may hold, each with the pieces that may hold it."""
        part, found = shown.part, defaultdict(list)
        pieces: list[Piece] = [*part.readable_parts] if isinstance(part, Sentence) else [part.node]
        for piece in dict.fromkeys(pieces):
            for number in self.look_up(piece):
                if not shown.accepted >> number & 1:
                    found[number].append(piece)
        return [(self.keys[number], found[number]) for number in sorted(found)]

    def leak(self, shown: Shown, key: Key[Any], pieces: list[Piece]) -> str | None:
        """How these pieces give the key away and what to do, with KEY to stand for the key."""
        if any(shown.part is option.text for option in getattr(key.task, "options", ())):
            return None
        for piece in pieces:
            if isinstance(piece, Node):
                return self.figure_leak(piece, key)
            if isinstance(piece, str):
                if any(key.is_in_text(piece, each, shown.is_help) for each in key.questions()[:1]):
                    return IN_TEXT
            elif key.is_in_placeholder(*piece, shown.is_help and piece[0].node not in self.stated):
                return IN_PLACEHOLDER
        return None

    def _figure_leak(self, figure: Node, key: Key[Any]) -> str | None:
        fixture = fixture_of(self.lesson, formula := Expression(figure))
        if isinstance(fixture, Parameters):
            for each in parameters_shown(self.lesson, formula):
                if key.is_in_placeholder(each, "", unstated=not fixture.labels):
                    return (
                        f"This table shows {each.node.value}, which is KEY. List only the givens "
                        f"under labels = {{ … }} in [fixtures.{figure.value}]."
                    )
        elif key.is_in_figure(formula):
            return IN_SCORES if isinstance(fixture, Scores) else IN_FIGURE
        return None

    def _look_up(self, piece: Piece) -> set[int]:
        return {number for clue in set(self._clues(piece)) for number in self.index.get(clue, ())}

    def _clues(self, piece: Piece) -> Iterator[Hashable]:
        if isinstance(piece, str):
            yield from self._bands(each.value for each in numerals(piece))
            if re.search(keys.ANNOUNCES, piece):
                yield keys.ANY_CHOICE
            if self.has_words:
                yield from keys.words_in(piece)
            return
        formula = Expression(piece) if isinstance(piece, Node) else piece[0]
        for node in piece.walk() if isinstance(piece, Node) else [formula.node]:
            yield (node := resolve(self.lesson, node))
            if node.op == "item":
                yield resolve(self.lesson, node.args[0])
        if isinstance(piece, Node):
            if piece.op == "call":
                yield keys.ANY_CHOICE
            for each in parameters_shown(self.lesson, formula):
                yield from self._clues((each, ""))
        with suppress(*UNCOMPUTABLE):
            for problem in self.sample.able_to_compute(self.lesson.sources_of(formula))[:1]:
                if isinstance(piece, Node):
                    cells = self.sample.numerals(problem, piece).values()
                    yield from self._bands(each.value for each in cells)
                else:
                    shown = keys.values_of(formula, problem.scope)
                    numbers = [each for each in shown if isinstance(each, Fraction)]
                    rounded = [each.value for each in numerals(spoken(numbers, piece[1]))]
                    yield from self._bands(numbers + rounded)
                    yield from (spoken(each).casefold() for each in shown[:1])

    def _bands(self, numbers: Iterable[Fraction]) -> Iterator[Hashable]:
        return (keys.band(number, scale) for number in numbers for scale in self.scales)
