"""`courseware answers`: write an answer file."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from courseware.cli import PASSED
from courseware.cli.common import add_lesson, posed
from courseware.course.catalog import Course
from courseware.course.problem import Problem
from courseware.files import Fault, InputError
from courseware.files.writing import printable, replacing
from courseware.flow.session import Session
from courseware.flow.state import State
from courseware.flow.store import Store, default_path
from courseware.grading.writing import answer_file, key_answers


def arguments(parser: ArgumentParser) -> None:
    add_lesson(parser)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--blank", action="store_true", help="an empty one, not your saved answers")
    which.add_argument("--key", action="store_true", help="the right one")
    parser.add_argument("--output", type=Path, metavar="FILE", help="write here, not to stdout")


def run(args: Namespace) -> int:
    remark = ""
    if args.blank or args.key:
        problem, blank = posed(args), args.blank
        text = answer_file(problem, {} if blank else key_answers(problem))
    else:
        session = Session(
            Course(args.course).find(args.lesson), args.variant, Store(default_path())
        )
        problem, blank = session.state.dealt, not session.state.started
        text, remark = _saved(session.state), _remark(session)
    if args.output:
        _write(args.output, text.encode(errors="replace"), problem, blank)
    else:
        print(text, end="")
    if remark:
        print(printable(remark), file=sys.stderr)
    return PASSED


def _saved(state: State) -> str:
    return answer_file(
        state.dealt,
        state.handed_in,
        state.prediction or "",
        state.takeaway or "",
        deal=state.saved_deal,
        account=state.account if state.started else None,
    )


def _write(path: Path, data: bytes, problem: Problem, blank: bool) -> None:
    """A blank file takes the place of no other, and no file takes the place of the lesson."""
    if (
        path.is_file()
        and path.read_bytes() not in (b"", data)
        and (blank or path.samefile(problem.lesson.document.file))
    ):
        message = "This file is there already, so it is left as it is. Choose another --output."
        raise InputError(Fault(str(path), None, message))
    with replacing(path) as stream:
        stream.write(data)
    print(printable(f"Wrote {path}."), file=sys.stderr)


def _remark(session: Session) -> str:
    state = session.state
    if state.outdated:
        tasks = ", ".join(sorted(state.outdated))
        return f"The lesson's numbers have changed since you answered {tasks}. Work those again."
    if state.started:
        return ""
    others = [
        each for each in session.store.variants(state.lesson.id) if each != state.dealt.variant
    ]
    elsewhere = "".join(
        f" You have work under --variant {each}." if each else " You have work with no --variant."
        for each in others[:3]
    )
    return session.store.remark() or f"Nothing is saved here, so this file is blank.{elsewhere}"
