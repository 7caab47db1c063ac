"""`courseware new`: write a lesson to start from."""

import shlex
import sys
from argparse import ArgumentParser, Namespace

from courseware.authoring.scaffold import lesson_path, starter, write_lesson
from courseware.cli import PASSED
from courseware.files.writing import printable


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the lesson's id: it is written to NAME.toml")


def run(args: Namespace) -> int:
    path = (args.course or "") / lesson_path(args.name)
    write_lesson(path, starter(path.stem))
    file = printable(shlex.quote(str(path)))
    print(
        f"Wrote {file}. Open it in a text editor, then:\n"
        f"  courseware preview {file}   shows it as you save\n"
        f"  courseware check {file}     proves it sound\n"
        f"  courseware learn {file}     takes it as a learner would",
        file=sys.stderr,
    )
    return PASSED
