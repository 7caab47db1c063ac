"""`courseware practice`: finished exercises, brought back on new numbers."""

import json
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from courseware.cli import PASSED
from courseware.cli.common import add_format
from courseware.course.catalog import Course
from courseware.files import Fault, InputError, suggest
from courseware.files.writing import printable
from courseware.flow.practice.exercises import exercises_of
from courseware.flow.practice.planning import due_in
from courseware.flow.practice.sitting import Sitting
from courseware.flow.session import Refused
from courseware.flow.store import Store, default_path
from courseware.view.practice import NO_SLIPS, Overview, Practice

NO_TERMINAL = (
    "courseware: this needs a terminal. Without one, see what is due with "
    "`courseware practice --list`, or practise in a browser with `courseware serve`."
)


def arguments(parser: ArgumentParser) -> None:
    add, one_of = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    one_of("lesson", nargs="?", metavar="LESSON", help="drill this lesson, due or not")
    add("exercise", nargs="?", metavar="EXERCISE", help="only this exercise, as --list names it")
    one_of("--test", action="store_true", help="take a mixed test of the lessons that you passed")
    one_of("--list", action="store_true", help="print what is due")
    one_of("--slips", action="store_true", help="print your slips")
    add_format(parser)


def run(args: Namespace) -> int:
    course = Course(args.course)
    practice = Practice(course.lessons, Store(default_path()))
    if args.list or args.slips:
        overview, as_json = practice.overview(), args.format == "json"
        if args.list:
            _print_due(practice, overview.headline, as_json)
        else:
            _print_slips(overview, as_json)
        _, lesson_faults = course.contents
        if faults := [*lesson_faults, *overview.faults]:
            raise InputError(*faults)
        return PASSED
    if args.format == "json":
        raise InputError(Fault("--format", None, "This goes with --list or --slips. Add one."))
    from courseware.tui.app import BaseApp, launch
    from courseware.tui.practice import PracticeScreen

    def make_app() -> BaseApp:
        first = _first_sitting(args, course, practice)
        return BaseApp(lambda: PracticeScreen(practice, first), course.glossary)

    return launch(make_app, NO_TERMINAL)


def _first_sitting(args: Namespace, course: Course, practice: Practice) -> Sitting | None:
    if not args.lesson and not args.test:
        with suppress(Refused):  # The front page says that nothing is due.
            return practice.left() or practice.begin("due")
        return None
    if args.lesson:
        names = [each.name for each in exercises_of(course.lesson(args.lesson))]
        if args.exercise and args.exercise not in names:
            message = f"{args.lesson} has no such exercise. {suggest(args.exercise, names)}"
            raise InputError(Fault(args.exercise, None, message))
    try:
        return practice.begin("test" if args.test else "drill", args.lesson, args.exercise or "")
    except Refused as refusal:
        raise InputError(Fault(args.lesson or "--test", None, str(refusal))) from None


def _print_due(practice: Practice, headline: str, as_json: bool) -> None:
    due = [
        (x.id, memory.exercise, memory.title, [*dict.fromkeys(s.id for s in memory.aims)])
        for x, memory in due_in(practice.lessons, practice.store)
    ]
    if as_json:
        rows = [dict(zip(["lesson", "exercise", "title", "slips"], x, strict=True)) for x in due]
        print(json.dumps({"due": rows}, indent=2))
    else:
        width = max((len(f"{lesson} {name}") for lesson, name, *_ in due), default=0)
        for lesson, name, title, slips in due:
            aims = f" (slips: {', '.join(slips)})" if slips else ""
            print(printable(f"{f'{lesson} {name}':<{width}}  {title}{aims}"))
        print(headline)


def _print_slips(overview: Overview, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"slips": [slip._asdict() for slip in overview.slips]}, indent=2))
    else:
        for name, feedback, gone, words in overview.slips:
            lines = f"{'✓' if gone else '!'} {name}", f"  {feedback}", f"  {words}"
            print(*map(printable, lines), sep="\n")
        print(overview.slip_count.capitalize() + "." if overview.slips else NO_SLIPS)
