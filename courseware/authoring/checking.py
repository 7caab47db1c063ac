"""Prove a lesson sound: as it is written, and in many variants."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from signal import SIG_DFL, SIGINT, signal
from typing import NamedTuple

from courseware.authoring.aside import gaps
from courseware.authoring.prerequisites import course_faults, entries
from courseware.authoring.rules import rule_faults
from courseware.authoring.salvage import salvage
from courseware.authoring.sampling import variant_faults, varies
from courseware.course.catalog import BUNDLED
from courseware.course.loading import in_order, parse_lesson
from courseware.files import Fault, InputError
from courseware.files.documents import read_text

VARIANTS = 200
LAB_RUNS = 2  # The lesson as written counts as one.


class Report(NamedTuple):
    faults: list[Fault]
    varies: bool = False
    has_lab: bool = False
    readable: bool = True


def check_file(
    path: Path, variants: int = VARIANTS, course: Path | None = None, lab_runs: int = LAB_RUNS
) -> list[Fault]:
    """Every fault in a lesson file, by line. With lab_runs=0, no experiment is run."""
    return report_on(path, variants, course, lab_runs).faults


def reports_on(
    paths: list[Path], variants: int, course: Path | None, lab_runs: int
) -> Iterator[Report]:
    """In order, with the files shared out among the processors."""
    check = partial(report_on, variants=variants, course=course, lab_runs=lab_runs)
    if (workers := min(len(paths), os.cpu_count() or 1)) < 2:
        yield from map(check, paths)
        return
    from concurrent.futures import ProcessPoolExecutor

    # On Ctrl-C the workers end at once, and with no traceback.
    with ProcessPoolExecutor(workers, initializer=signal, initargs=(SIGINT, SIG_DFL)) as pool:
        yield from pool.map(check, paths)


def report_on(path: Path, variants: int, course: Path | None, lab_runs: int) -> Report:
    try:
        text = read_text(str(path))
        beside, beyond = entries(path.parent), entries(course or BUNDLED)
    except InputError as error:
        return Report(list(error.faults), readable=False)
    try:
        lesson, faults = salvage(parse_lesson(str(path), text))
    except InputError as error:
        return Report(list(error.faults))
    if not lesson:
        return Report(in_order(faults))
    faults += course_faults(lesson, beside, beyond)
    faults += rule_faults(lesson)
    faults += variant_faults(lesson, variants, lab_runs)
    return Report(in_order(faults), varies(lesson), bool(lesson.slow - gaps(lesson)))
