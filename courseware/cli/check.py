"""`courseware check`: prove lessons sound."""

import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path

from courseware.arithmetic.display import counted
from courseware.authoring.checking import LAB_RUNS, VARIANTS, Report, reports_on
from courseware.authoring.prerequisites import Listing, lessons_in, listing
from courseware.cli import BROKEN, FAILED, PASSED
from courseware.course.catalog import BUNDLED, no_lessons, practice_file
from courseware.course.references import FAULT_LIMIT
from courseware.files import Fault, InputError
from courseware.files.writing import printable

VARIANT_LIMIT = 100_000


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="lesson files or folders (default: the course)"
    )
    parser.add_argument(
        "--variants",
        type=_variant_count,
        default=VARIANTS,
        metavar="N",
        help="try the variants 1 to N (default: %(default)s)",
    )
    parser.add_argument(
        "--lab-variants",
        type=_variant_count,
        default=LAB_RUNS - 1,
        metavar="N",
        help="run a lab's experiments in only N of those (default: %(default)s)",
    )


def _variant_count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,6}", text) or int(text) > VARIANT_LIMIT:
        raise ArgumentTypeError(f"give a whole number from 0 to {VARIANT_LIMIT}")
    return int(text)


def run(args: Namespace) -> int:
    lab_variants = min(args.lab_variants, args.variants)
    course, status = args.course or BUNDLED, PASSED
    paths: list[Path] = []
    for name in args.paths or [str(course)]:
        try:
            paths += _files(name, course)
        except InputError as error:
            status = _refuse(error.faults)
    paths = list(dict.fromkeys(paths))
    reports = reports_on(paths, args.variants, course, lab_variants + 1)
    for path, report in zip(paths, reports, strict=True):
        if not report.readable:
            status = _refuse(report.faults)
            continue
        for fault in report.faults[:FAULT_LIMIT]:
            print(printable(str(fault)))
        print(printable(f"{path}: {_summary(report, args.variants, lab_variants)}"), flush=True)
        status = max(status, FAILED if report.faults else PASSED)
    return status


def _files(name: str, course: Path) -> list[Path]:
    """The lessons that a path or else an id names, each followed by any practice file."""
    path = Path(name)
    found: Sequence[Listing | None]
    if not path.exists():
        around = [*lessons_in(Path()), *lessons_in(course)]
        found = [each for each in around if each.id == name][:1]
    elif not path.is_dir():
        found = [listing(path)] if path.is_file() else []
    elif not (found := lessons_in(path)):
        raise InputError(no_lessons(path))
    paths = []
    for each in filter(None, found):
        extra = practice_file(each.path.parent, each.id)
        paths += [each.path, extra] if extra.is_file() else [each.path]
    return paths or [path]


def _refuse(faults: Iterable[Fault]) -> int:
    for fault in faults:
        print(printable(str(fault)), file=sys.stderr)
    return BROKEN


def _summary(report: Report, variants: int, lab_variants: int) -> str:
    if len(report.faults) > FAULT_LIMIT:
        return f"over {FAULT_LIMIT} faults. Mend these, and check again."
    if count := len(report.faults):
        return f"{counted(count, 'fault')}."
    if not report.varies and not report.has_lab:
        return "sound. Nothing in it varies, so every learner gets the same numbers."
    tried = f" and in {counted(variants, 'variant')}" if variants else ""
    if report.has_lab and lab_variants < variants:
        tried += f". Its experiments ran in {lab_variants} of them; --lab-variants N runs more"
    return f"sound as written{tried}."
