"""The deal: a short code for the tasks and numbers that a learner was given.

Its first word stands for the ids of the tasks, and its second for their options and columns. Each
other word stands for the givens behind one or more tasks' keys, and ends with how often those were
drawn again, if they were. So a word still holds when other tasks, rules or tolerances change, and
fails when its own numbers do.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from hashlib import sha256
from itertools import chain, combinations, islice
from typing import NamedTuple, Self

from courseware.arithmetic.formulas import Node
from courseware.course.fields import Varying, names_in
from courseware.course.lesson import Lesson
from courseware.course.problem import Problem
from courseware.course.tasks.base import Task
from courseware.course.values import Record, Rows
from courseware.files import InputError

# With no vowels it spells nothing, and a spreadsheet takes it for no number or date.
LETTERS = "bcdfghjkmnpqrstvwxyz"
WORD = re.compile(rf"([{LETTERS}]{{4}})([0-9]{{1,4}}(?:x[0-9]{{1,4}})*)?")
GUESS_LIMIT = 64  # The sets of tasks that are tried, to find those that were dealt.

Givens = tuple[str, ...]  # Names, in alphabetical order.


class Word(NamedTuple):
    letters: str
    redraws: tuple[int, ...] = ()  # For each given that varies, or one count for them all.

    def __str__(self) -> str:
        return self.letters + "x".join(map(str, self.redraws))


class Deal(NamedTuple):
    tasks: str
    options: str
    numbers: tuple[Word, ...]

    def __str__(self) -> str:
        return "-".join([self.tasks, self.options, *map(str, self.numbers)])

    @classmethod
    def read(cls, code: str) -> Self:
        """Raises ValueError. Case and the kind of dash do not matter."""
        words = []
        for text in re.findall(r"\w+", code.casefold()):
            if not (found := WORD.fullmatch(text)):
                raise ValueError(code)
            words.append(Word(found[1], tuple(map(int, found[2].split("x"))) if found[2] else ()))
        tasks, options, *numbers = words
        return cls(tasks.letters, options.letters, tuple(numbers))

    def left_out(self, ids: Collection[str], doubtful: Sequence[str]) -> set[str] | None:
        """Which of the doubtful ids, likeliest first, were not dealt, if all the other ids were."""
        for guess in _guesses(doubtful):
            if self.tasks == _letters(sorted(id for id in ids if id not in guess)):
                return guess
        return None


class Dealer:
    """Writes the deals of one lesson's problems, and makes their numbers again."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.givens = dict(_givens_of_tasks(lesson))
        # What varies and decides no key is held too, so that no number on a page moves.
        rest = lesson.varying.difference(*self.givens.values())
        self.groups = [*filter(None, dict.fromkeys([*self.givens.values(), _givens(lesson, rest)]))]
        self.tasks = _letters(sorted(self.givens))
        self._offers = {task.id: offer for task in lesson.tasks if (offer := _offer(task))}
        self.options = self._options_without(())
        self.varying_tasks = {
            id for id, group in self.givens.items() if not lesson.drawn.isdisjoint(group)
        }
        self._experiments = {name: _experiment(lesson, name) for name in lesson.slow}

    def deal(self, problem: Problem) -> Deal:
        words = []
        for group in self.groups:
            counts = tuple(problem.redraws.get(name, 0) for name in self.varying(group))
            redraws = counts if len(set(counts)) > 1 else tuple(filter(None, counts[:1]))
            words.append(Word(self._letters_of(problem, group), redraws))
        return Deal(self.tasks, self.options, tuple(words))

    def remake(self, problem: Problem, deal: Deal) -> tuple[Problem, set[str]]:
        """The problem with as many of the deal's numbers as can be made, and the names of those."""
        known = {word.letters for word in deal.numbers}
        tries = [*dict.fromkeys(word.redraws for word in deal.numbers)][:GUESS_LIMIT]
        held: set[str] = set()
        for place, group in enumerate(self.groups):
            names = self.varying(group)
            # Unless tasks have come or gone, the group's word is the one in its own place.
            own = [word.redraws for word in deal.numbers[place : place + 1]]
            for counts in dict.fromkeys([*own, *tries]):
                counts = counts if len(counts) > 1 else (counts or (0,)) * len(names)
                wanted = dict(zip(names, counts, strict=False))
                trial = problem.redrawn({name: wanted[name] for name in wanted.keys() - held})
                if self._holds(trial, group, known):
                    problem = trial
                    held.update(group)
                    break
        return problem, held

    def changed(self, problem: Problem, deal: Deal) -> list[str]:
        """The tasks whose numbers or options, in this problem, may not be those of the deal."""
        known = {word.letters for word in deal.numbers}
        held = {x for group in self.groups if self._holds(problem, group, known) for x in group}
        unsure = self._offers if deal.tasks == self.tasks and deal.options != self.options else ()
        return [
            id for id, group in self.givens.items() if id in unsure or not held.issuperset(group)
        ]

    def clouded(self, deal: Deal, added: Collection[str] = ()) -> Collection[str]:
        """The tasks whose options may have changed, or else one with options has been removed."""
        if deal.tasks == self.tasks:
            return ()
        guesses = chain([added], _guesses([*reversed(self._offers)]))
        return () if deal.options in map(self._options_without, guesses) else self._offers

    def _options_without(self, ids: Collection[str]) -> str:
        return _letters(f"{id} {self._offers[id]}" for id in sorted(self._offers) if id not in ids)

    def varying(self, group: Givens) -> list[str]:
        return [name for name in group if name in self.lesson.varying]

    def _holds(self, problem: Problem, group: Givens, known: set[str]) -> bool:
        with suppress(InputError):  # Numbers that nobody was dealt may leave a formula undefined.
            return self._letters_of(problem, group) in known
        return False

    def _letters_of(self, problem: Problem, group: Givens) -> str:
        return _letters(
            f"{name} {problem.variant} {self._experiments[name]}"
            if name in self._experiments
            else f"{name} {_spelled(problem.value(name))}"
            for name in group
        )


def _guesses(doubtful: Sequence[str]) -> Iterator[set[str]]:
    """Sets of these ids that may have been added since a deal: the first few, or any one or two."""
    first = (doubtful[:size] for size in range(len(doubtful) + 1))
    pairs = (each for size in (1, 2) for each in combinations(doubtful, size))
    return map(set, chain(islice(first, GUESS_LIMIT), islice(pairs, GUESS_LIMIT)))


def _givens_of_tasks(lesson: Lesson) -> Iterator[tuple[str, Givens]]:
    """Each task's id with the givens behind its key, and any computed value that it states."""
    opening = lesson.names_on_show(lesson.show) | names_in(lesson.brief)
    for exercise in lesson.exercises:
        common = opening | lesson.names_on_show(exercise.show) | names_in(exercise.intro)
        for task in exercise.tasks:
            used = lesson.sources(names_in(task.key_parts()) - task.local_names())
            own = lesson.names_on_show(task.show) | names_in(task.prompt)
            stated = [
                name
                for name in used
                if (name in common or name in own)
                and isinstance(lesson.definitions[name].part, Varying)
                and not lesson.upstream[name] & lesson.slow
            ]
            # A code task draws its own calls.
            drawn = [x for x in lesson.varying & {task.name} if lesson.definitions[x].part is task]
            yield task.id, tuple(sorted({*_givens(lesson, used), *stated, *drawn}))


def _givens(lesson: Lesson, names: Iterable[str]) -> Givens:
    return tuple(sorted(name for name in lesson.sources(names) if lesson.definitions[name].given))


def _offer(task: Task) -> str:
    """What a task's answer is picked from, and for which columns. Empty if it is typed."""
    formulas = (getattr(task, name, None) for name in ("options_from", "columns"))
    parts = [formula.node for formula in formulas if formula]
    parts += sorted(option.id for option in getattr(task, "options", ()))
    return _spelled(parts) if parts else ""


def _experiment(lesson: Lesson, name: str) -> str:
    """All that decides an experiment's results but the variant, found without running it."""
    fixture, written = lesson.fixtures[name], lesson.document.data["fixtures"][name]
    settings = {key: value for key, value in written.items() if key not in fixture.presentation}
    data = [path.read_bytes().splitlines() for path in fixture.files(lesson.folder).values()]
    return sha256(f"{_spelled(settings)} {data}".encode()).hexdigest()


def _spelled(value: object) -> str:
    """A value as text. Deals are stored, so this must never change."""
    match value:
        case Fraction():
            return f"{value.numerator}/{value.denominator}"
        case Rows():
            totals = {key: each for key, each in value.items() if isinstance(each, Fraction)}
            return _spelled([*map(dict, value.rows), totals])
        case Record():
            return value.name
        case dict():
            return "{" + ",".join([f"{key}={_spelled(value[key])}" for key in sorted(value)]) + "}"
        case Node(op, args, inner):
            return _spelled([op, *args, *(inner if isinstance(inner, tuple) else [inner])])
        case list():
            return "[" + ",".join(map(_spelled, value)) + "]"
    return "" if isinstance(value, tuple) else str(value)  # A picture is no given.


def _letters(parts: Iterable[str]) -> str:
    number = int.from_bytes(sha256("\n".join(parts).encode(errors="surrogatepass")).digest()[:8])
    return "".join([LETTERS[number // len(LETTERS) ** place % len(LETTERS)] for place in range(4)])
