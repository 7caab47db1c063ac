"""`courseware completion`: print a shell's completion script."""

from argparse import ArgumentParser, Namespace

import shtab

from courseware.cli import COMMANDS, PASSED, build_parser
from courseware.course.catalog import Course


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=["bash", "zsh", "fish"])


def run(args: Namespace) -> int:
    lessons, _ = Course(args.course).contents
    parser = build_parser(list(COMMANDS))
    _offer(parser, " ".join(lesson.id for lesson in lessons))
    print(shtab.complete(parser, args.shell))
    return PASSED


def _offer(parser: ArgumentParser, ids: str) -> None:
    offers = {
        "LESSON": shtab.cmd(f"printf '%s\\n' {ids}"),
        "PATH": shtab.FILE,
        "FILE": shtab.FILE,
        "DIR": shtab.DIRECTORY,
        "FOLDER": shtab.DIRECTORY,
    }
    for action in parser._actions:
        if offer := offers.get(str(action.metavar or action.dest).upper()):
            vars(action)["complete"] = offer
        for choice in action.choices.values() if isinstance(action.choices, dict) else ():
            if isinstance(choice, ArgumentParser):
                _offer(choice, ids)
