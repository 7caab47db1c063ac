"""`courseware export`: write a lesson for Moodle, Canvas, Gradescope or paper."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

from courseware.cli import PASSED
from courseware.course.catalog import Course
from courseware.course.variants import variant_name
from courseware.exports import TARGETS
from courseware.exports.batch import Batch
from courseware.exports.roster import VARIANT_LIMIT, read_roster
from courseware.files import Fault, InputError
from courseware.files.writing import loggable, replacing


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("lesson", metavar="LESSON", help="an id, or the path of a lesson file")
    targets = "; ".join(f"{name}: {use}" for name, use in TARGETS.items())
    parser.add_argument("--to", choices=TARGETS, required=True, metavar="T", help=targets)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--variants", type=_count, metavar="N", help="the variants 1 to N")
    which.add_argument("--variant", type=_name, metavar="V", help="this one variant")
    which.add_argument(
        "--roster", type=Path, metavar="FILE", help="a variant for each learner in a class list"
    )
    parser.add_argument("--output", type=Path, required=True, metavar="FILE", help="write here")
    parser.add_argument("--key", type=Path, metavar="FILE", help="also write a worked key, in HTML")


def run(args: Namespace) -> int:
    batch = Batch(Course(args.course).find(args.lesson), [args.variant])
    if args.variants:
        batch.variants = [str(number) for number in range(1, args.variants + 1)]
    if args.roster:
        batch.roster = read_roster(args.roster, batch.note)
        batch.variants = list(batch.roster)
    _spare_inputs(batch, args)
    _refuse_pdf(args.key, args.output if args.to == "worksheet" else None)
    files = {args.output: import_module(f"courseware.exports.{args.to}").export(batch)}
    if args.key:
        from courseware.exports.worked_key import worked_key

        files[args.key] = worked_key(batch)
    with ExitStack() as stack:  # Neither file replaces an old one unless both can be written.
        for path, data in files.items():
            stack.enter_context(replacing(path)).write(data)
    count = len(batch.variants)
    what = f"{count:,} variants" if count > 1 else f"variant {batch.variants[0]}"
    what = what if batch.variants[0] else "as written"
    done = f"Wrote {' and '.join(map(str, files))}: {batch.lesson.id}, {what}."
    for line in (*(f"Note: {note}" for note in batch.notes), done):
        print(loggable(line), file=sys.stderr)
    return PASSED


def _spare_inputs(batch: Batch, args: Namespace) -> None:
    inputs = [Path(batch.lesson.document.file), *batch.data_files().values(), args.roster]
    if args.key and args.key.resolve() == args.output.resolve():
        message = "The key must not be in the file that is handed out. Choose another --key."
        raise InputError(Fault(str(args.key), None, message))
    for option, path in (("--output", args.output), ("--key", args.key)):
        if path and path.is_file() and any(each and path.samefile(each) for each in inputs):
            message = f"This is one of the inputs, so it is left as it is. Choose another {option}."
            raise InputError(Fault(str(path), None, message))


def _refuse_pdf(*pages: Path | None) -> None:
    for page in filter(None, pages):
        if page.suffix.lower() in (".pdf", ".doc", ".docx"):
            message = f"This is a web page. Name it {page.stem}.html, and print it from a browser."
            raise InputError(Fault(str(page), None, message))


def _count(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= VARIANT_LIMIT):
        raise ArgumentTypeError(f"give a whole number from 1 to {VARIANT_LIMIT:,}")
    return int(text)


def _name(text: str) -> str:
    """An unset variable in a script must not quietly give the lesson as written."""
    if not (name := variant_name(text)):
        raise ArgumentTypeError("this is blank; give it a value")
    return name
