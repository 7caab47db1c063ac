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

T = TypeVar("T")

SAMPLE = 20  # Enough variants to tell a key on show from a coincidence.
DOUBT_LIMIT = 1000  # The most variants to draw while a grid's commonest answer is in doubt.
CELLS = 'In a row, write a number without quotes, and a formula in braces: "{a + b}".'


def varies(lesson: Lesson) -> bool:
    return any(each.varies for each in lesson.definitions.values())


def variant_faults(lesson: Lesson, variants: int, lab_runs: int) -> Iterator[Fault]:
    run = _Run(lesson)
    last = max(variants, SAMPLE) if varies(lesson) else min(variants, max(lab_runs, SAMPLE))
    grids = [task for task in lesson.tasks if isinstance(task, GridTask) and varies(lesson)]
    shares: dict[str, Counter[Any]] = {task.id: Counter() for task in grids}
    sample = []
    for number in range(max(last, min(10 * last, DOUBT_LIMIT)) + 1):
        if number > last and not any(0 < _excess(keys) <= 3 for keys in shares.values()):
            break
        if not (problem := run.pose(number)):
            break
        if number <= variants:
            run.test(problem, experiments=number < lab_runs, thorough=number <= SAMPLE)
        if number <= SAMPLE:
            sample.append(problem)
        for id, keys in shares.items():
            if number and not lesson.task_sources[id] & lesson.slow:
                with suppress(InputError):
                    keys[problem.questions[id].key] += 1
    yield from run.faults
    yield from leak_faults(sample, lab_runs) if sample else ()
    for task in grids:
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
    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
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

    def test(self, problem: Problem, experiments: bool, thorough: bool) -> None:
        left_out = frozenset() if experiments else self.lesson.slow
        chosen = [
            trial
            for trial in self.trials
            if (thorough or not trial.thorough) and not trial.sources & left_out
        ]
        self._run(chosen, problem)
        if thorough and (branch := self._branch(problem, left_out)) is not problem:
            self._run([trial for trial in chosen if not trial.thorough], branch)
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
