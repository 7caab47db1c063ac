"""Prove a lesson sound: as it is written, and in many variants."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from functools import cache
from math import sqrt
from pathlib import Path
from typing import Any, NamedTuple

from courseware.authoring.aside import Reported, gaps, set_aside
from courseware.authoring.leaks import leak_faults
from courseware.authoring.prerequisites import Entry, course_faults, entries
from courseware.authoring.rules import rule_faults
from courseware.authoring.salvage import FAULT_LIMIT, salvage
from courseware.authoring.trials import trials
from courseware.course.catalog import BUNDLED
from courseware.course.lesson import Lesson
from courseware.course.loading import in_order
from courseware.course.problem import Problem
from courseware.course.scope import PartError
from courseware.course.tasks.grid import GridTask
from courseware.course.variants import Poser
from courseware.files import Fault, InputError
from courseware.files.documents import parse_toml, read_text

VARIANTS = 200
LAB_RUNS = 2  # The lesson as written counts as one.
SAMPLE = 20  # Enough variants to tell a key on show from a coincidence.


class Report(NamedTuple):
    faults: list[Fault]
    varies: bool = False
    has_lab: bool = False


def check_file(
    path: Path, variants: int = VARIANTS, course: Path | None = None, lab_runs: int = LAB_RUNS
) -> list[Fault]:
    """Every fault in a lesson file, by line. With lab_runs=0, no experiment is run."""
    try:
        return Checker(variants, course, lab_runs).check(path).faults
    except InputError as error:
        return list(error.faults)


class Checker:
    """Checks any number of files, and reads each folder only once."""

    def __init__(self, variants: int, course: Path | None, lab_runs: int) -> None:
        self.variants, self.course, self.lab_runs = variants, course or BUNDLED, lab_runs
        self.entries: Callable[[Path], list[Entry]] = cache(entries)

    def check(self, path: Path) -> Report:
        """Raises InputError only if a file or folder cannot be read."""
        text = read_text(str(path))
        try:
            lesson, faults = salvage(parse_toml(str(path), text, Decimal))
        except InputError as error:
            return Report(list(error.faults))
        if not lesson:
            return Report(in_order(faults))
        course = self.entries(self.course) if lesson.needs else []
        faults += course_faults(lesson, self.entries(path.parent), course)
        faults += rule_faults(lesson)
        faults += _Run(lesson, self.lab_runs).faults(self.variants)
        return Report(in_order(faults), _varies(lesson), bool(lesson.slow - gaps(lesson)))


def _varies(lesson: Lesson) -> bool:
    return any(each.varies for each in lesson.definitions.values())


class _Run:
    """Tries variants 1, 2, 3 and so on. A part that fails is set aside, and so is said once."""

    def __init__(self, lesson: Lesson, lab_runs: int) -> None:
        self.lesson, self.lab_runs = lesson, lab_runs
        self.found: dict[int, Fault] = {}
        self._prepare()

    def _prepare(self) -> None:
        self.poser = Poser(self.lesson)
        self.gaps = gaps(self.lesson)
        self.trials = [each for each in trials(self.lesson) if not each.sources & self.gaps]
        self.pencil = [each for each in self.trials if not each.sources & self.lesson.slow]

    def faults(self, variants: int) -> Iterator[Fault]:
        grids: dict[str, Counter[Any]] = {
            task.id: Counter() for task in self.lesson.tasks if isinstance(task, GridTask)
        }
        sample = []
        last = max(variants, SAMPLE) if _varies(self.lesson) else min(variants, SAMPLE)
        for number in range(last + 1):
            problem = self._try(number, number <= variants)
            if len(self.found) > FAULT_LIMIT:
                break
            if problem:
                sample += [problem] if number <= SAMPLE else []
                for id, keys in grids.items():
                    if number and not self.lesson.task_sources[id] & self.lesson.slow:
                        keys[problem.questions[id].key] += 1
        yield from self.found.values()
        if sample and sample[0].variant is None:
            yield from leak_faults(sample, self.lab_runs)
        if _varies(self.lesson):
            yield from self._shared(grids)

    def _try(self, number: int, fully: bool) -> Problem | None:
        while len(self.found) <= FAULT_LIMIT:
            try:
                problem = self.poser.pose(str(number) if number else None)
                if not number:
                    self._authored_flaws(problem)
                for trial in self.trials if number < self.lab_runs else self.pencil:
                    if not trial.thorough or (fully and number <= SAMPLE):
                        with suppress(Reported):
                            trial.run(problem)
                return problem
            except InputError as error:
                part = error.part if isinstance(error, PartError) else None
                seen = id(part) in self.found
                self.found.setdefault(id(part), error.faults[0])
                if seen or part is None:
                    return None
                set_aside(self.lesson, [part])
                self._prepare()
        return None

    def _authored_flaws(self, problem: Problem) -> None:
        for flaw in self.poser.flaws(problem):
            raise problem.scope.error(flaw.part, flaw.message)

    def _shared(self, grids: dict[str, Counter[Any]]) -> Iterator[Fault]:
        for task in self.lesson.tasks:
            if keys := grids.get(task.id):
                ((key, count),), tried = keys.most_common(1), keys.total()
                # Three standard errors above a quarter: more than chance explains.
                if count > tried / 4 + 3 * sqrt(tried * 3 / 16):
                    yield self.lesson.fault(
                        task,
                        f"{count} of {tried} variants share the answer {', '.join(key)}, and at "
                        "most a quarter may. Vary or shuffle the columns, or add more of them.",
                    )
