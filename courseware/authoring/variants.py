"""Try a lesson as written and in the variants 1, 2, 3 and so on, and say each fault once."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from math import sqrt
from typing import TypeVar

from courseware.authoring.leaks.search import leak_faults
from courseware.authoring.recovery import DraftLesson
from courseware.authoring.requirements import Requirement, requirements
from courseware.course.fields import Part
from courseware.course.fixtures.scores import Scores
from courseware.course.problem import Problem
from courseware.course.references import FAULT_LIMIT
from courseware.course.scope import PartError
from courseware.course.tasks.grid import GridTask
from courseware.course.variants import Poser
from courseware.files import Fault, InputError
from courseware.workers import shared_map

T = TypeVar("T")
GridKeys = dict[str, tuple[str, ...]]  # By task id.

SAMPLE = 20  # Enough variants to tell a key on show from a coincidence.
DOUBT_LIMIT = 1000  # The most variants to draw while a grid's commonest answer is in doubt.
CELLS = ' In a row, write a number without quotes, and a formula in braces: "{a + b}".'


def variant_faults(lesson: DraftLesson, variants: int, lab_runs: int) -> Iterator[Fault]:
    """The faults in the lesson as written, which has the number 0, and in its variants."""
    checker = Checker(lesson, lab_runs)
    last = max(variants, SAMPLE) if lesson.varying else min(variants, max(lab_runs, SAMPLE))
    answers: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    sample = []
    sound: dict[int, GridKeys] = {}
    for number in range(max(last, min(10 * last, DOUBT_LIMIT)) + 1):
        if number > last and not any(0 < _excess_share(counts) <= 3 for counts in answers.values()):
            break
        if number == SAMPLE + 1:
            sound = checker.until_first_fault(range(number, min(variants, last) + 1))
        if (keys := sound.get(number)) is None:
            if not (problem := checker.pose(number)):
                break
            if number <= variants:
                checker.record_faults(problem, number)
            if number <= SAMPLE:
                sample.append(problem)
            keys = checker.grid_keys(problem) if number else {}
        for id, key in keys.items():
            answers[id][key] += 1
    yield from checker.faults
    yield from leak_faults(sample, lab_runs) if sample else ()
    for task in checker.grids:
        if _excess_share(counts := answers[task.id]) > 3:
            ((key, count),) = counts.most_common(1)
            yield lesson.fault(
                task,
                f"{count} of {counts.total()} variants share the answer {', '.join(key)}, and at "
                "most a quarter may. Vary or shuffle the columns, or add more of them.",
            )


def _excess_share(counts: Counter[T]) -> float:
    """By how many standard errors the commonest answer is over a quarter of them."""
    tried = counts.total()
    return (max(counts.values()) - tried / 4) / sqrt(tried * 3 / 16) if tried >= SAMPLE else 0


class Checker:
    """Checks one lesson in any variant, and keeps the first fault of each part."""

    def __init__(self, lesson: DraftLesson, lab_runs: int) -> None:
        self.lesson, self.lab_runs = lesson, lab_runs
        self.grids = [x for x in lesson.tasks if isinstance(x, GridTask) and lesson.varying]
        self.faults: list[Fault] = []
        self._blamed: set[int] = set()  # Parts go by identity, since two may be equal.
        self._set_aside: set[int] = set()
        self._prepare()

    def _prepare(self) -> None:
        self.poser, unknown = Poser(self.lesson), self.lesson.unknown
        self.unbroken = dict.fromkeys(
            x for x in requirements(self.lesson) if not x.sources & unknown
        )

    def _record(self, error: InputError) -> Part | None:
        """Keep the error's faults, unless its part has one already. Returns that part, if known."""
        part = error.part if isinstance(error, PartError) else None
        if part is None or id(part) not in self._blamed:
            tables = any(isinstance(each, Scores) for each in self.lesson.fixtures.values())
            for fault in error.faults:
                in_cell = tables and "A number is needed here, and this gives text" in fault.message
                message = fault.message + CELLS if in_cell else fault.message
                self.faults.append(fault._replace(message=message))
        self._blamed.add(id(part))
        return part

    def _retry(self, attempt: Callable[[], T]) -> T | None:
        """The attempt's result, once each part that makes it fail is recorded and set aside."""
        while len(self.faults) <= FAULT_LIMIT:
            try:
                return attempt()
            except InputError as error:
                if (part := self._record(error)) is None or id(part) in self._set_aside:
                    break
                self._set_aside.add(id(part))
                self.lesson.set_aside([part])
                self._prepare()
        return None

    def pose(self, number: int) -> Problem | None:
        return self._retry(lambda: self.poser.pose(str(number) if number else None))

    def _labs_not_run(self, number: int) -> frozenset[str]:
        return frozenset() if number < self.lab_runs else self.lesson.slow

    def _due(self, number: int) -> list[Requirement]:
        """What to check in this variant. What never changes is checked only in the first."""
        not_run, changing = self._labs_not_run(number), self.lesson.drawn
        return [
            each
            for each in self.unbroken
            if (number <= SAMPLE or not each.sample_only)
            and each.sources.isdisjoint(not_run)
            and (number <= 1 or not each.sources.isdisjoint(changing))
        ]

    def until_first_fault(self, numbers: range) -> dict[int, GridKeys]:
        """The grid keys of each variant before the first faulty one. Cores share the work."""
        found = {}
        with suppress(InputError):
            for number, keys in zip(numbers, shared_map(self._prove, numbers), strict=True):
                found[number] = keys
        return found

    def _prove(self, number: int) -> GridKeys:
        problem = self.poser.pose(str(number))
        for requirement in self._due(number):
            requirement.check(problem)
        return self.grid_keys(problem)

    def grid_keys(self, problem: Problem) -> GridKeys:
        keys = {}
        for task in self.grids:
            if not self.lesson.task_sources[task.id] & self.lesson.slow:
                with suppress(InputError):
                    keys[task.id] = problem.questions[task.id].key
        return keys

    def record_faults(self, problem: Problem, number: int) -> None:
        self._check(due := self._due(number), problem)
        if number <= SAMPLE and (branch := self._with_last_choices(problem, number)) is not problem:
            self._check([each for each in due if not each.sample_only], branch)
        if problem.variant is None:  # A variant with a flaw is drawn again, but this cannot be.
            flaws = self._retry(lambda: list(self.poser.flaws(self.poser.authored))) or []
            fresh = [flaw for flaw in flaws if id(flaw.part) not in self._blamed]
            self.faults += [self.lesson.fault(x.part, x.message) for x in fresh[: FAULT_LIMIT + 1]]
            self._blamed |= {id(flaw.part) for flaw in flaws}

    def _check(self, due: list[Requirement], problem: Problem) -> None:
        for requirement in (each for each in due if len(self.faults) <= FAULT_LIMIT):
            try:
                requirement.check(problem)
            except InputError as error:
                self._record(error)
                self.unbroken.pop(requirement, None)

    def _with_last_choices(self, problem: Problem, number: int) -> Problem:
        """The problem of a learner who always picks the last of several right options."""
        for task in self.lesson.mentioned.values():
            question = problem.questions[task.id]
            if not self.lesson.task_sources[task.id] & self._labs_not_run(number):
                with suppress(InputError):
                    if len(right := question.right) > 1:
                        problem = problem.choosing(task.id, right[-1])
        return problem
