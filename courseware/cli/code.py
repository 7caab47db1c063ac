"""`courseware code`: run the learner's own file once, and save its results as their answers."""

import json
import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from pathlib import Path
from textwrap import TextWrapper

from courseware.cli import FAILED, PASSED
from courseware.cli.common import add_folder, add_format, add_lesson
from courseware.course.catalog import Course
from courseware.course.forms import CodeForm
from courseware.course.tasks.code import CodeQuestion
from courseware.files import Fault, InputError
from courseware.files.writing import printable
from courseware.flow.events import Check
from courseware.flow.session import Refused, Session
from courseware.flow.state import State
from courseware.flow.store import Store, default_path
from courseware.grading.marking import Mark, mark_one
from courseware.workshop.folder import Folder, asides
from courseware.workshop.starter import file_for, write_starter

WIDTH = 78
REPORT = TextWrapper(WIDTH, " " * 7, " " * 9, break_on_hyphens=False)
GLYPHS = {"correct": "✓", "wrong": "✗", "unreadable": "✗", "missing": "○"}
STILL_ACCEPTED = "An earlier run was accepted, and that stands."


def arguments(parser: ArgumentParser) -> None:
    add_lesson(parser)
    add_folder(parser)
    add_format(parser)


def run(args: Namespace) -> int:
    if "://" in args.lesson:
        raise InputError(Fault("LINK", None, "Open a served class with: courseware learn LINK"))
    lesson = Course(args.course).find(args.lesson)
    session = Session(lesson, args.variant, Store(default_path()))
    state, folder = session.state, Folder(args.dir)
    if not (forms := _code_forms(state)):
        raise InputError(Fault(args.lesson, None, "This lesson has no code task. Use learn."))
    if reason := state.why_shut("work"):
        raise InputError(Fault(args.lesson, None, f"{reason} Run: {_learn(args)}"))
    first = next(iter(forms.values()))
    file, is_new = file_for(first, args.dir), write_starter(first, args.dir)
    try:
        marks = _run_and_save(session, folder, forms)
    except Refused as refusal:
        raise InputError(Fault(args.lesson, None, str(refusal))) from None
    passed = all(mark.status == "correct" for mark in marks.values())
    if args.format == "json":
        tasks = [
            {"id": id, "status": mark.status, "slip": mark.slip, "feedback": mark.feedback}
            for id, mark in marks.items()
        ]
        print(json.dumps({"file": str(file), "tasks": tasks}, indent=2))
    else:
        lines = [f"{'Wrote' if is_new else 'Ran'} {file}", "", *_report(state, forms, marks)]
        if not passed:
            lines.append(f"To read the tasks, and have each save checked: {_learn(args)}")
        print("\n".join(map(printable, lines)), flush=True)
        _draw_curves(state, folder, forms, marks)
    if remark := session.store.remark():
        print(printable(remark), file=sys.stderr)
    return PASSED if passed else FAILED


def _code_forms(state: State) -> dict[str, CodeForm]:
    questions = state.problem.questions.values()
    return {each.id: each.form for each in questions if isinstance(each, CodeQuestion)}


def _run_and_save(session: Session, folder: Folder, forms: dict[str, CodeForm]) -> dict[str, Mark]:
    """The marks of this run, though a task that was accepted before stays so."""
    state, marks = session.state, {}
    answers = folder.results(forms)

    def why_waiting(id: str) -> str | None:
        return state.why_waiting(state.lesson.exercises[state.exercise_of[id]])

    # One check may open the exercises that wait for it.
    while ready := [id for id in forms if id not in marks and not why_waiting(id)]:
        fresh = (id for id in ready if answers[id] != state.answers.get(id))
        if changed := {id: answers[id] for id in fresh if not state.accepted(id)}:
            session.send(Check(changed))
        for id in ready:
            mark = mark_one(state.problem.questions[id], answers[id])
            more = asides(answers[id]) if mark.status == "correct" else []
            more += [STILL_ACCEPTED] if state.accepted(id) and mark.status != "correct" else []
            marks[id] = mark._replace(feedback="\n".join([mark.feedback, *more]))
    return {id: marks.get(id) or Mark("missing", why_waiting(id) or "") for id in forms}


def _report(
    state: State, forms: Mapping[str, CodeForm], marks: Mapping[str, Mark]
) -> Iterator[str]:
    said = ""
    for id, mark in marks.items():
        yield f"{GLYPHS[mark.status]} {state.lesson.task_numbers[id]}  {forms[id].stub.signature}"
        first, *rest = mark.feedback.split("\n")
        lines = rest if mark.status == "correct" else [first, *rest]  # The tick says "Accepted."
        for line in ["As above."] if lines and mark.feedback == said else lines:
            yield from REPORT.fill(line).split("\n")
        said = mark.feedback
    right = sum(mark.status == "correct" for mark in marks.values())
    yield from ("", f"{right} of {len(marks)} right. The results are saved as your answers.")


def _draw_curves(
    state: State, folder: Folder, forms: Mapping[str, CodeForm], marks: Mapping[str, Mark]
) -> None:
    for id, form in forms.items():
        for reveal in state.lesson.exercises[state.exercise_of[id]].reveals if form.curve else ():
            now = (marks[each].status == "correct" for each in reveal.after if each in marks)
            if reveal.show and all(now) and not state.why_waiting(reveal):
                from courseware.figures.text import as_text

                for figure in folder.with_curve(form, state.problem.still_figures(reveal.show)):
                    print(f"\n{as_text(figure, WIDTH)}")


def _learn(args: Namespace) -> str:
    options = {
        "variant": args.variant,
        "course": args.course,
        "dir": args.dir != Path() and args.dir,
    }
    words = [args.lesson, *(f"--{name}={value}" for name, value in options.items() if value)]
    return f"courseware learn {shlex.join(words)}"
