"""Find the classmate whose numbers some answers fit, from an index of everyone's keys."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Mapping
from fractions import Fraction
from math import prod
from typing import NamedTuple

from courseware.course.lesson import Lesson
from courseware.course.problem import Problem
from courseware.course.tasks.number import NumberTask, Relative
from courseware.grading.results import Result

Key = float | str  # Floats will do: they only raise a flag, and give no mark.
# How much longer than the size of the class the odds of a chance fit must be: where every answer
# fits and several of them are wrong on the learner's own numbers, and otherwise.
WHOLE_FIT, PART_FIT = 1, 20


class Clue(NamedTuple):
    """An answer to a task whose key varies."""

    task: str
    answer: Key
    odds: int
    is_right: bool
    is_slip: bool


def _key(answer: object) -> Key:
    if isinstance(answer, Fraction):
        return float(answer) if abs(answer) < 1e300 else "too large"
    return str(answer).casefold()


def keys_of(problem: Problem, varying: Collection[str]) -> dict[str, Key]:
    return {id: _key(problem.questions[id].key) for id in _comparable(problem, varying)}


def _comparable(problem: Problem, ids: Collection[str]) -> list[str]:
    """A program's results are left out: they carry the stamp of their own variant."""
    return [id for id in ids if not problem.questions[id].stand_in]


def clues_in(result: Result, problem: Problem, varying: Collection[str]) -> list[Clue]:
    """Empty unless some answer is wrong in a way that no slip explains."""
    varying = _comparable(problem, varying)
    tasks = [x for x in result.tasks if x.id in varying and x.status in ("correct", "wrong")]
    clues = []
    if any(task.status == "wrong" and not task.slip for task in tasks):
        for task in tasks:
            question = problem.questions[task.id]
            answer = question.read(task.given or "")
            is_right, is_slip = task.status == "correct", bool(task.slip)
            clues.append(Clue(task.id, _key(answer), question.odds(answer), is_right, is_slip))
    return clues


class KeyIndex:
    """Sets of variants are the bits of an integer, so one step compares a whole class."""

    def __init__(self, lesson: Lesson, keys: Mapping[str, Mapping[str, Key]]) -> None:
        self._variants = list(keys)
        self._tolerances = {x.id: x.tolerance for x in lesson.tasks if isinstance(x, NumberTask)}
        self._holders: defaultdict[str, dict[Key, int]] = defaultdict(dict)
        for bit, own in enumerate(keys.values()):
            for task, key in own.items():
                self._holders[task][key] = self._holders[task].get(key, 0) | 1 << bit
        # A variant has one key for a task, so those in a range are a difference of running sums.
        self._sorted: dict[str, tuple[list[float], list[int]]] = {}
        for task in self._tolerances:
            numbers, sums = sorted(x for x in self._holders[task] if isinstance(x, float)), [0]
            for number in numbers:
                sums.append(sums[-1] + self._holders[task][number])
            self._sorted[task] = numbers, sums

    def fit(self, clues: list[Clue]) -> str | None:
        """A variant that these answers fit better than their own, and too well for chance."""
        holders = list(map(self._accepting, clues))
        within = [(1 << len(self._variants)) - 1] * (len(clues) // 4 + 1)  # So many misses.
        for accepting in holders:
            within = [x & accepting | fewer for x, fewer in zip(within, [0, *within], strict=False)]
        if not (best := next(filter(None, within), 0)):
            return None
        bit = (best & -best).bit_length() - 1
        fits = [clue for clue, held in zip(clues, holders, strict=True) if held >> bit & 1]
        gained = [clue for clue in fits if not clue.is_right]
        if len(fits) <= sum(x.is_right for x in clues) or all(x.is_slip for x in gained):
            return None
        is_whole = fits == clues and len(gained) > 1
        odds = prod(clue.odds for clue in (fits if is_whole else gained))
        needed = len(self._variants) * (WHOLE_FIT if is_whole else PART_FIT)
        return self._variants[bit] if odds >= needed else None

    def _accepting(self, clue: Clue) -> int:
        if clue.task not in self._sorted or isinstance(clue.answer, str):
            return self._holders[clue.task].get(clue.answer, 0)
        numbers, sums = self._sorted[clue.task]
        if isinstance(tolerance := self._tolerances[clue.task], Relative):
            low, high = sorted(clue.answer / (1 + sign * tolerance.share) for sign in (1, -1))
        else:
            reach = float(tolerance) + abs(clue.answer) * 1e-12
            low, high = clue.answer - reach, clue.answer + reach
        return sums[bisect_right(numbers, high)] - sums[bisect_left(numbers, low)]
