"""Prove a lesson sound: as it is written, and in many variants."""

from collections.abc import Callable
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import NamedTuple

from courseware.authoring.aside import gaps
from courseware.authoring.prerequisites import Entry, course_faults, entries
from courseware.authoring.rules import rule_faults
from courseware.authoring.salvage import salvage
from courseware.authoring.sampling import variant_faults, varies
from courseware.course.catalog import BUNDLED
from courseware.course.loading import in_order
from courseware.files import Fault, InputError
from courseware.files.documents import parse_toml, read_text

VARIANTS = 200
LAB_RUNS = 2  # The lesson as written counts as one.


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
        faults += variant_faults(lesson, self.variants, self.lab_runs)
        return Report(in_order(faults), varies(lesson), bool(lesson.slow - gaps(lesson)))
