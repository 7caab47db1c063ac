"""`courseware answers`: print an answer file."""

import sys
from argparse import ArgumentParser, Namespace

from courseware.cli import PASSED
from courseware.cli.common import add_lesson, posed
from courseware.files.writing import printable
from courseware.flow.session import Session
from courseware.flow.store import Store, default_path
from courseware.grading.writing import answer_file, key_answers


def arguments(parser: ArgumentParser) -> None:
    add_lesson(parser)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--blank", action="store_true", help="an empty one, not your saved answers")
    which.add_argument("--key", action="store_true", help="the right one")


def run(args: Namespace) -> int:
    problem = posed(args)
    if args.blank or args.key:
        print(answer_file(problem, key_answers(problem) if args.key else {}), end="")
        return PASSED
    store = Store(default_path())
    state = Session(problem, store).state
    print(
        answer_file(problem, state.handed_in, state.prediction or "", state.takeaway or ""), end=""
    )
    if not state.started:
        others = [each for each in store.variants(problem.lesson.id) if each != problem.variant]
        elsewhere = "".join(
            f" You have work under --variant {each}."
            if each
            else " You have work with no --variant."
            for each in others[:3]
        )
        print(
            printable(f"Nothing is saved here, so this file is blank.{elsewhere}"), file=sys.stderr
        )
    return PASSED
