"""`courseware grade`: grade answer files, folders and class sheets."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from itertools import islice
from pathlib import Path
from stat import S_ISREG

from courseware.cli import BROKEN, FAILED, PASSED
from courseware.cli.progress import ProgressBar
from courseware.course.catalog import lesson_files
from courseware.files import Fault, InputError
from courseware.files.documents import read_bytes
from courseware.files.writing import loggable, replacing
from courseware.grading.finding import REPORT, STDIN, Source, find
from courseware.grading.grader import grade_all
from courseware.grading.pins import Pins
from courseware.reports import FORMATS, needs_lines, render


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="an answer file (TOML, JSON), a class sheet (CSV, xlsx), a folder, a zip, or -",
    )
    parser.add_argument("--lesson", help="the lesson that must be answered: an id or a path")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--variant", metavar="V", help="the variant that must be answered")
    which.add_argument(
        "--variant-per-learner",
        action="store_true",
        help="each learner must answer the variant of their own name",
    )
    formats = "; ".join(f"{name}: {use}" for name, use in FORMATS.items())
    parser.add_argument("--format", choices=FORMATS, default="text", metavar="F", help=formats)
    parser.add_argument("--output", type=Path, metavar="FILE", help="write here, not to stdout")


def run(args: Namespace) -> int:
    pins = Pins(args.course, args.lesson, args.variant, args.variant_per_learner)
    sources = _without_output(find(args.paths), pins, args.output)
    notes: list[str] = []
    try:
        lines = needs_lines(args.format)
        with ProgressBar("Grading") as bar:
            results = grade_all(
                sources, pins, lines=lines, note=notes.append, progress=bar.count, fork=True
            )
    finally:
        for note in notes:
            print(loggable(f"Note: {note}"), file=sys.stderr)
    write_report(render(args.format, results), args.output)
    if args.output or args.format == "gradescope":
        from courseware.reports.wording import tally

        print(tally(results), file=sys.stderr)
    gates = {result.gate for result in results}
    return BROKEN if "error" in gates else FAILED if "not-met" in gates else PASSED


def write_report(pieces: Iterable[str], output: Path | None) -> None:
    """To the file, whole or not at all, or else to standard output."""
    rest = iter(pieces)
    with replacing(output) if output else nullcontext(sys.stdout.buffer) as stream:
        while batch := list(islice(rest, 500)):
            stream.write("".join(batch).encode(errors="backslashreplace"))
        stream.flush()


def _without_output(sources: list[Source], pins: Pins, output: Path | None) -> list[Source]:
    """The sources, less the file that the report goes to. That must not be an input."""
    try:
        # With `>`, the shell has made the file already.
        target = output.stat() if output else os.fstat(sys.stdout.fileno())
    except OSError:
        return sources
    if not S_ISREG(target.st_mode):
        return sources

    def is_target(file: str | Path) -> bool:
        with suppress(OSError, ValueError):
            return os.path.samestat(os.stat(sys.stdin.fileno() if file == STDIN else file), target)
        return False

    same = [each for each in sources if (each.kind or each.named) and is_target(each.file)]
    if output and target.st_size:
        lessons = [pins.lesson.document.file] if pins.lesson else lesson_files(pins.course.folder)
        replaceable = not any(each.named for each in same) and REPORT.match(read_bytes(str(output)))
        if (same and not replaceable) or any(map(is_target, lessons)):
            message = "This is one of the inputs, so it is left as it is. Choose another --output."
            raise InputError(Fault(str(output), None, message))
    return [each for each in sources if each.named or each not in same]
