"""Arguments and exit statuses. Each command is a module, imported only when it is called."""

import gc
import io
import os
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from courseware.files import InputError
from courseware.files.writing import printable

PASSED, FAILED, BROKEN = 0, 1, 2

# Each module has `arguments(parser)` and `run(args) -> int`.
COMMANDS = {
    "learn": "open a lesson, or resume it",
    "code": "run your own code for a lesson, and save its results",
    "practice": "practise what is due: finished exercises, on new numbers",
    "serve": "serve the course to a browser",
    "list": "list the lessons and your progress",
    "show": "print a lesson's problems, without keys",
    "answers": "print an answer file",
    "grade": "grade answer files, folders and class sheets",
    "class": "run a class for a term: roster in, hand-outs out, one gradebook back",
    "check": "prove lessons sound",
    "new": "write a lesson to start from",
    "preview": "show a lesson live while you edit it",
    "schema": "print the JSON Schema of a lesson file, for editors",
    "explore": "prune a tree grown on your data, or printed by rpart",
    "export": "write a lesson for Moodle, Canvas, Gradescope or paper",
    "completion": "print a script that makes Tab complete these commands in your shell",
}


def build_parser(wanted: Sequence[str]) -> ArgumentParser:
    """The parser, with the arguments of the wanted commands only."""
    parser = ArgumentParser(
        prog="courseware",
        description="Learn, set and grade decision-tree pruning. With no command: the course map.",
        epilog="Exit status: 0 all passed; 1 a gate is not met or a check found faults; "
        "2 something could not be read.",
    )
    course = "use this folder of lessons in place of the bundled one"
    parser.add_argument("--version", action="store_true", help="print the version and exit")
    parser.add_argument("--course", type=Path, metavar="DIR", help=course)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        if name in wanted:
            import_module(f"{__name__}.{name}").arguments(command)
            command.add_argument(
                "--course", type=Path, metavar="DIR", default=SUPPRESS, help=course
            )
    return parser


def main(argv: Sequence[str]) -> int:
    args = build_parser(argv).parse_args(argv)
    try:
        return _dispatch(args)
    except InputError as error:
        for fault in error.faults:
            print(printable(str(fault)), file=sys.stderr)
        return BROKEN


def _dispatch(args: Namespace) -> int:
    if args.version:
        from importlib.metadata import version

        print(f"courseware {version('courseware')}")
        return PASSED
    status: int = import_module(f"{__name__}.{args.command or 'home'}").run(args)
    return status


def run() -> None:
    """The console script."""
    # Start-up makes over 100,000 objects and no garbage. Collecting among them costs 40 ms.
    gc.set_threshold(150_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = 130
    except OSError as error:
        if not isinstance(error, BrokenPipeError):  # As after `| head`, which needs no remark.
            print(f"courseware: {error}", file=sys.stderr)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = BROKEN
    gc.freeze()  # The last sweep frees only what the exit would, in a tenth of a short run.
    sys.exit(status)
