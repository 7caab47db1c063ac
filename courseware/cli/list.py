"""`courseware list`: the lessons, and the learner's progress in them."""

import json
import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from courseware.cli import PASSED
from courseware.cli.common import add_format
from courseware.course.catalog import Course, no_lessons
from courseware.files import InputError
from courseware.files.writing import printable
from courseware.flow.practice.learning import learning_in
from courseware.flow.store import Store, default_path
from courseware.view.course_map import Entry, course_map


def arguments(parser: ArgumentParser) -> None:
    add_format(parser)


def run(args: Namespace) -> int:
    course = Course(args.course)
    lessons, faults = course.contents
    store = Store(default_path())
    learnings = {lesson.id: learning_in(lesson, store) for lesson in lessons}
    entries = course_map(lessons, {id: each.progress for id, each in learnings.items()})
    faults = [*faults, *(fault for each in learnings.values() for fault in each.faults)]
    if args.format == "json":
        print(json.dumps({"lessons": [_data(entry) for entry in entries]}, indent=2))
    else:
        _print_table(entries)
    if remark := store.remark():
        print(printable(remark), file=sys.stderr)
    if faults or not lessons:
        raise InputError(*faults or [no_lessons(course.folder)])
    return PASSED


def _data(entry: Entry) -> dict[str, Any]:
    return {
        **{key: getattr(entry, key) for key in ("id", "title", "summary", "needs", "optional")},
        "state": entry.progress.standing,
        "mastered": entry.progress.mastered,
        "due": entry.progress.due,
        "variant": entry.progress.variant,
        "takeaway": entry.progress.takeaway,
        **{key: getattr(entry, key) for key in ("open", "reason", "next")},
    }


def _print_table(entries: list[Entry]) -> None:
    width = max((len(entry.id) for entry in entries), default=0)
    for entry in entries:
        state = "mastered" if entry.progress.mastered else entry.progress.standing
        word = state if state != "not-started" else "open" if entry.open else "not yet"
        title = entry.title + (" (optional)" if entry.optional else "")
        title += f" · {entry.progress.due} due" if entry.progress.due else ""
        print(printable(f"{'→' if entry.next else ' '} {entry.id:<{width}}  {word:<8}  {title}"))
