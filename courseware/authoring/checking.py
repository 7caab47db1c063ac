"""Prove a lesson sound: as it is written, and in many variants."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from courseware.authoring.lint import lint_faults
from courseware.authoring.prerequisites import course_faults, lessons_in
from courseware.authoring.recovery import NO_LINE, recover
from courseware.authoring.variants import variant_faults
from courseware.course.catalog import BUNDLED
from courseware.course.loading import parse_lesson, sorted_faults
from courseware.course.text_faults import text_faults
from courseware.files import Fault, InputError
from courseware.files.documents import read_text
from courseware.workers import shared_map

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
    """A report on each file, in order. The files are shared between cores."""
    check = partial(report_on, variants=variants, course=course, lab_runs=lab_runs)
    return shared_map(check, paths, slow=True)


def report_on(path: Path, variants: int, course: Path | None, lab_runs: int) -> Report:
    try:
        text = read_text(str(path))
        beside, course_lessons = lessons_in(path.parent), lessons_in(course or BUNDLED)
    except InputError as error:
        return Report(list(error.faults), readable=False)
    try:
        lesson, faults = recover(parse_lesson(str(path), text))
    except InputError as error:
        return Report(list(error.faults))
    if lesson:
        faults += course_faults(lesson, beside, course_lessons)
        faults += lint_faults(lesson)
        faults += text_faults(lesson)
        faults += variant_faults(lesson, variants, lab_runs)
    faults = sorted_faults(fault for fault in faults if fault.line != NO_LINE)
    return Report(faults, bool(lesson and lesson.varying), bool(lesson and lesson.slow))
