"""`courseware new`: write a lesson to start from."""

import shlex
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from courseware.authoring.scaffold import lesson_path, starter, write_lesson
from courseware.cli import PASSED
from courseware.cli.data_options import add_data_options, loaded
from courseware.cli.progress import ProgressBar
from courseware.files import Fault, InputError
from courseware.files.writing import printable


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the lesson's id: it is written to NAME.toml")
    parser.add_argument(
        "--data", type=Path, metavar="FILE", help="write it from a tree fitted to this data file"
    )
    add_data_options(parser)


def run(args: Namespace) -> int:
    path = (args.course or "") / lesson_path(args.name)
    write_lesson(
        path, _from_data(path.stem, args) if args.data or args.target else starter(path.stem)
    )
    file = printable(shlex.quote(str(path)))
    print(
        f"Wrote {file}. Open it in a text editor, then:\n"
        f"  courseware preview {file}   shows it as you save\n"
        f"  courseware check {file}     proves it sound\n"
        f"  courseware learn {file}     takes it as a learner would",
        file=sys.stderr,
    )
    return PASSED


def _from_data(lesson_id: str, args: Namespace) -> str:
    from courseware.explore.from_data import lesson_from_data

    if not args.data:
        raise InputError(Fault(args.name, None, "--target needs a data file. Add --data FILE."))
    data = loaded(args.data, args)
    for note in data.notes:
        print(printable(note), file=sys.stderr)
    with ProgressBar("Growing", at_once=True) as bar:
        return lesson_from_data(lesson_id, data, args.seed or 0, bar.show)
