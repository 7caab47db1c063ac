"""`courseware class`: run a class for a term."""

import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path

from courseware.arithmetic.display import counted
from courseware.classroom import formats
from courseware.classroom.folder import SETTINGS, Classroom
from courseware.classroom.gradebook import Gradebook, grade_class, handed_in
from courseware.classroom.hand_marks import MarkSheet
from courseware.classroom.links import INSTRUCTOR, Secret, update_links
from courseware.classroom.starting import start_class
from courseware.cli import BROKEN, FAILED, PASSED
from courseware.cli.grade import write_report
from courseware.cli.progress import ProgressBar
from courseware.cli.serve import base_url
from courseware.files import Fault, InputError
from courseware.files.writing import loggable
from courseware.grading.reading import Note
from courseware.reports.csv import csv_lines

FORMATS = ("text", "json", "csv", "canvas", "moodle", "html")


def arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    def action(name: str, act: Callable[[Namespace, Note], int], summary: str) -> ArgumentParser:
        command = actions.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        command.set_defaults(act=act)
        command.add_argument("folder", type=Path, metavar="FOLDER", help="the class's folder")
        lessons = "a folder of lessons, unless class.toml names one"
        command.add_argument("--course", type=Path, metavar="DIR", default=SUPPRESS, help=lessons)
        return command

    new = action("new", _new, "start a class from a roster")
    exported = "as the course system exported it"
    new.add_argument("--roster", type=Path, required=True, metavar="FILE", help=exported)

    out = action("hand-out", _hand_out, "write each learner's worksheets and blank answer files")
    out.add_argument("--output", type=Path, required=True, metavar="DIR", help="write here")
    out.add_argument("--redeal", action="store_true", help="forget what was handed out before")

    sheet = action("mark-sheet", _mark_sheet, "list the text answers that are marked by hand")

    grade = action("grade", _grade, "write the gradebook: one row a learner")
    grade.add_argument("--format", choices=FORMATS, default="text", help="text unless given")
    grade.add_argument("--output", type=Path, metavar="FILE", help="write here, not to stdout")
    grade.add_argument("--feedback", type=Path, metavar="DIR", help="write a page for each learner")
    worked = "put this assignment's worked answers in the feedback; may be repeated"
    grade.add_argument("--worked", action="append", default=[], metavar="ID", help=worked)

    links = action("links", _links, "list each learner's personal link to the served work, as CSV")
    served_at = "the address at which learners reach the server"
    links.add_argument("--url", type=base_url, required=True, metavar="BASE", help=served_at)
    revoke = "end this learner's link, and list their new one; may be repeated"
    links.add_argument("--revoke", action="append", default=[], metavar="ID", help=revoke)
    own = links.add_mutually_exclusive_group()
    own.add_argument("--instructor", action="store_true", help="print your own link instead")
    own.add_argument("--revoke-instructor", action="store_true", help="print a new one of your own")

    for command in (out, sheet, grade):
        only = "this assignment only; may be repeated"
        command.add_argument("--assignment", action="append", default=[], metavar="ID", help=only)


def run(args: Namespace) -> int:
    notes: list[str] = []
    try:
        status: int = args.act(args, notes.append)
    finally:
        _say(*(f"Note: {note}" for note in dict.fromkeys(notes)))
    return status


def _say(*lines: str) -> None:
    for line in lines:
        print(loggable(line), file=sys.stderr)


def _new(args: Namespace, _: Note) -> int:
    roster = start_class(args.folder, args.roster, args.course).roster
    learners = counted(len(roster.learners), "learner")
    _say(
        f"Wrote {args.folder / SETTINGS}: {learners}, by their {roster.id_column or 'name'}.",
        f"Set its assignments, then run: courseware class hand-out {args.folder} --output DIR",
    )
    return PASSED


def _hand_out(args: Namespace, note: Note) -> int:
    from courseware.classroom.handing_out import hand_out

    room = Classroom(args.folder, args.course)
    for plan in room.select(args.assignment):
        if plan.settings.mode == "served":
            note(f"{plan.id} is served, so it has nothing to hand out.")
            continue
        with ProgressBar("Handing out") as bar:
            hand_out(room, plan, args.output, redeal=args.redeal, note=note, progress=bar.count)
        _say(f"Wrote {args.output / plan.id}: {counted(len(room.roster.learners), 'learner')}.")
    return PASSED


def _links(args: Namespace, _: Note) -> int:
    room = Classroom(args.folder, args.course)
    learners, revoked = room.roster.learners, list[str]()
    room.served()
    for name in args.revoke:
        if len(ids := room.roster.find(name) & learners.keys()) != 1:
            raise InputError(Fault(name, None, "This is no one learner on the roster. Give an id."))
        revoked += ids
    links = update_links(room, [*revoked, INSTRUCTOR] if args.revoke_instructor else revoked)
    urls = {id: f"{args.url}/join/{token}" for id, token in Secret(room).tokens(links).items()}
    if args.instructor or args.revoke_instructor:
        print(urls[INSTRUCTOR])
    else:
        rows = ([*learners[id][:3], urls[id]] for id in revoked or learners)
        write_report(["id,name,email,link\r\n", *csv_lines(rows)], None)
    return PASSED


def _mark_sheet(args: Namespace, note: Note) -> int:
    room = Classroom(args.folder, args.course)
    if not (plans := [plan for plan in room.select(args.assignment) if plan.by_hand]):
        message = "No task is marked by hand. In an assignment, add by_hand = { its-id = 2 }."
        raise InputError(Fault(str(args.folder / SETTINGS), None, message))
    with ProgressBar("Reading") as bar:
        works, _ = handed_in(room, plans, note, bar.count)
    for plan in plans:
        sheet = MarkSheet(room, plan)
        added = sheet.add((id, work.result) for id, own in works[plan.id].items() for work in own)
        _say(f"{sheet.path} has {counted(added, 'new answer')} to mark.")
    return PASSED


def _grade(args: Namespace, note: Note) -> int:
    room = Classroom(args.folder, args.course)
    room.spare_inputs(args.output, args.feedback)
    if args.worked and not args.feedback:
        raise InputError(Fault("--worked", None, "This goes in the feedback. Add --feedback DIR."))
    worked = room.select(args.worked) if args.worked else []
    with ProgressBar("Grading") as bar:
        book = grade_class(room, room.select(args.assignment), note, bar.count)
        if args.feedback:
            from courseware.classroom.pages import write_feedback

            write_feedback(book, args.feedback, worked, bar.count)
    write_report(_report(book, args), args.output)
    if args.output or args.format != "text":
        _say(*formats.summary(book))
    book.record()
    marks = [mark for column in book.columns for mark in column.marks.values()]
    is_upload = args.format in ("canvas", "moodle")
    if is_upload and len(args.assignment) != 1 and any(mark.score is None for mark in marks):
        note("A blank cell clears a mark that was typed in there. --assignment ID leaves none.")
    if any(x.status == "error" for x in marks) or not all(x.has_left for x in book.unmatched):
        return BROKEN
    return PASSED if all(mark.met for mark in marks) else FAILED


def _report(book: Gradebook, args: Namespace) -> Iterable[str]:
    match args.format:
        case "html":
            from courseware.classroom.pages import as_html

            return as_html(book)
        case "canvas":
            return formats.as_canvas(book, sure_rows_only=len(args.assignment) == 1)
        case "moodle":
            return formats.as_moodle(book, sure_rows_only=len(args.assignment) == 1)
    return {"text": formats.as_text, "json": formats.as_json, "csv": formats.as_csv}[args.format](
        book
    )
