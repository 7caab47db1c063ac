"""`courseware list`: the lessons, and the learner's progress in them."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from courseware.cli import PASSED
from courseware.cli.common import add_format
from courseware.course.catalog import Course, no_lessons
from courseware.files import InputError
from courseware.files.writing import printable
from courseware.flow.overview import Entry, overview, progress_in
from courseware.flow.store import Store, default_path


def arguments(parser: ArgumentParser) -> None:
    add_format(parser)


def run(args: Namespace) -> int:
    course = Course(args.course)
    lessons, faults = course.contents
    store = Store(default_path())
    entries = overview(lessons, {lesson.id: progress_in(lesson, store) for lesson in lessons})
    if args.format == "json":
        print(json.dumps({"lessons": [_data(entry) for entry in entries]}, indent=2))
    else:
        _print_table(entries)
    if faults or not lessons:
        raise InputError(*faults or [no_lessons(course.folder)])
    return PASSED


def _data(entry: Entry) -> dict[str, Any]:
    lesson, progress = entry.lesson, entry.progress
    return {
        **{key: getattr(lesson, key) for key in ("id", "title", "summary", "needs", "optional")},
        "state": progress.standing,
        "variant": progress.variant,
        "takeaway": progress.takeaway,
        **{key: getattr(entry, key) for key in ("open", "reason", "next")},
    }


def _print_table(entries: list[Entry]) -> None:
    width = max((len(entry.lesson.id) for entry in entries), default=0)
    for lesson, progress, is_open, _, is_next in entries:
        state = progress.standing
        word = state if state != "not-started" else "open" if is_open else "not yet"
        title = lesson.title + (" (optional)" if lesson.optional else "")
        print(printable(f"{'→' if is_next else ' '} {lesson.id:<{width}}  {word:<8}  {title}"))
