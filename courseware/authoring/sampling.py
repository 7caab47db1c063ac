"""Try a lesson as written and in the variants 1, 2, 3 and so on, and say each fault once."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from math import sqrt
from typing import Any, TypeVar

from courseware.authoring.aside import Reported, gaps, set_aside
from courseware.authoring.leaks import leak_faults
from courseware.authoring.trials import Trial, trials
from courseware.course.fixtures.scores import Scores
from courseware.course.lesson import Lesson
from courseware.course.problem import Problem
from courseware.course.references import FAULT_LIMIT
from courseware.course.scope import PartError
from courseware.course.tasks.choice import ChoiceQuestion
from courseware.course.tasks.grid import GridTask
from courseware.course.variants import Poser
from courseware.files import Fault, InputError
from courseware.workers import shared_map

T = TypeVar("T")
GridKeys = dict[str, Any]  # By task id.

SAMPLE = 20  # Enough variants to tell a key on show from a coincidence.
DOUBT_LIMIT = 1000  # The most variants to draw while a grid's commonest answer is in doubt.
CELLS = 'In a row, write a number without quotes, and a formula in braces: "{a + b}".'


def variant_faults(lesson: Lesson, variants: int, lab_runs: int) -> Iterator[Fault]:
    run = _Run(lesson, lab_runs)
    last = max(variants, SAMPLE) if lesson.varying else min(variants, max(lab_runs, SAMPLE))
    shares: dict[str, Counter[Any]] = {task.id: Counter() for task in run.grids}
    sample = []
    sound: dict[int, GridKeys] = {}
    for number in range(max(last, min(10 * last, DOUBT_LIMIT)) + 1):
        if number > last and not any(0 < _excess(keys) <= 3 for keys in shares.values()):
            break
        if number == SAMPLE + 1:
            sound = run.sound(range(number, min(variants, last) + 1))
        if (found := sound.get(number)) is None:
            if not (problem := run.pose(number)):
                break
            if number <= variants:
                run.test(problem, number)
            if number <= SAMPLE:
                sample.append(problem)
            found = run.grid_keys(problem) if number else {}
        for id, key in found.items():
            shares[id][key] += 1
    yield from run.faults
    yield from leak_faults(sample, lab_runs) if sample else ()
    for task in run.grids:
        if _excess(keys := shares[task.id]) > 3:
            ((key, count),) = keys.most_common(1)
            yield lesson.fault(
                task,
                f"{count} of {keys.total()} variants share the answer {', '.join(key)}, and at "
                "most a quarter may. Vary or shuffle the columns, or add more of them.",
            )


def _excess(keys: Counter[Any]) -> float:
    """By how many standard errors the commonest answer is over a quarter of them."""
    tried = keys.total()
    return (max(keys.values()) - tried / 4) / sqrt(tried * 3 / 16) if tried >= SAMPLE else 0


class _Run:
    def __init__(self, lesson: Lesson, lab_runs: int) -> None:
        self.lesson, self.lab_runs = lesson, lab_runs
        grids = [task for task in lesson.tasks if isinstance(task, GridTask)]
        self.grids = grids if lesson.varying else []
        self.faults: list[Fault] = []
        self._blamed: set[int] = set()
        self._aside: set[int] = set()
        self._prepare()

    def _prepare(self) -> None:
        self.poser = Poser(self.lesson)
        missing = gaps(self.lesson)
        self.trials = [each for each in trials(self.lesson) if not each.sources & missing]

    def _record(self, error: InputError) -> Any:
        part = error.part if isinstance(error, PartError) else None
        if part is None or id(part) not in self._blamed:
            self.faults += map(self._with_cure, error.faults)
        self._blamed.add(id(part))
        return part

    def _with_cure(self, fault: Fault) -> Fault:
        tables = any(isinstance(each, Scores) for each in self.lesson.fixtures.values())
        if tables and "A number is needed here, and this gives text" in fault.message:
            return fault._replace(message=f"{fault.message} {CELLS}")
        return fault

    def _insist(self, attempt: Callable[[], T]) -> T | None:
        """Try again with each part that fails set aside, so that it hides no other."""
        while len(self.faults) <= FAULT_LIMIT:
            try:
                return attempt()
            except InputError as error:
                if (part := self._record(error)) is None or id(part) in self._aside:
                    break
                self._aside.add(id(part))
                set_aside(self.lesson, [part])
                self._prepare()
        return None

    def pose(self, number: int) -> Problem | None:
        return self._insist(lambda: self.poser.pose(str(number) if number else None))

    def _left_out(self, number: int) -> frozenset[str]:
        return frozenset() if number < self.lab_runs else self.lesson.slow

    def _due(self, number: int) -> list[Trial]:
        """What draws on nothing that changes is the same in every variant as in the first."""
        left_out, changing = self._left_out(number), self.lesson.varying | self.lesson.slow
        return [
            trial
            for trial in self.trials
            if (number <= SAMPLE or not trial.thorough)
            and trial.sources.isdisjoint(left_out)
            and (number <= 1 or not trial.sources.isdisjoint(changing))
        ]

    def sound(self, numbers: range) -> dict[int, GridKeys]:
        """Those before the first fault. They leave nothing to record, so cores can share them."""
        found = {}
        with suppress(InputError):
            for number, keys in zip(numbers, shared_map(self._prove, numbers), strict=True):
                found[number] = keys
        return found

    def _prove(self, number: int) -> GridKeys:
        problem = self.poser.pose(str(number))
        for trial in self._due(number):
            with suppress(Reported):
                trial.run(problem)
        return self.grid_keys(problem)

    def grid_keys(self, problem: Problem) -> GridKeys:
        keys = {}
        for task in self.grids:
            if not self.lesson.task_sources[task.id] & self.lesson.slow:
                with suppress(InputError):
                    keys[task.id] = problem.questions[task.id].key
        return keys

    def test(self, problem: Problem, number: int) -> None:
        self._run(due := self._due(number), problem)
        branch = self._branch(problem, self._left_out(number)) if number <= SAMPLE else problem
        if branch is not problem:
            self._run([trial for trial in due if not trial.thorough], branch)
        if problem.variant is None:  # A variant with a flaw is drawn again, but this cannot be.
            flaws = self._insist(lambda: list(self.poser.flaws(self.poser.authored))) or []
            for flaw in (flaw for flaw in flaws if id(flaw.part) not in self._blamed):
                self.faults.append(self.lesson.fault(flaw.part, flaw.message))
            self._blamed |= {id(flaw.part) for flaw in flaws}

    def _run(self, chosen: list[Trial], problem: Problem) -> None:
        for trial in chosen:
            try:
                trial.run(problem)
            except Reported:
                continue
            except InputError as error:
                self._record(error)
                self.trials = [each for each in self.trials if each is not trial]

    def _branch(self, problem: Problem, left_out: frozenset[str]) -> Problem:
        """The problem of a learner who always picks the last of several right options."""
        for task in self.lesson.mentioned.values():
            question = problem.questions[task.id]
            if isinstance(question, ChoiceQuestion) and not (
                self.lesson.task_sources[task.id] & left_out
            ):
                with suppress(InputError, Reported):
                    if len(question.right) > 1:
                        problem = problem.choosing(task.id, question.right[-1])
        return problem
