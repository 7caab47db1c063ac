"""Start a class from a roster."""

import os
from pathlib import Path

from courseware.classroom.folder import SETTINGS, SUBMISSIONS, Classroom
from courseware.course.catalog import Course
from courseware.files import Fault, InputError
from courseware.files.writing import printable, replacing, toml_string
from courseware.grading.people import read_people

TEMPLATE = """\
format = 1
title = {title}
roster = {roster}  # As people join and drop, export it again over this file.
# id_column = {id_column}  # A learner's id seeds their numbers. Choose before you hand out.
{course}  # A folder of lessons, in place of the bundled ones.
# timezone = "Europe/London"  # For times that give none. Otherwise this machine's.
# date_order = "day-first"  # Or "month-first": how your forms write 01/02/2027.

# Copy this table for each assignment. `courseware list` shows the lessons.
[[assignments]]
id = "week-1"  # Its zips, folders and sheets go in submissions/week-1/.
lessons = [{lesson}]
# mode = "served"  # In place of files: see `courseware serve` and `class links`.
# due = 2027-02-01T17:00:00
# late_penalty = 0.1  # The share of the score lost for each day begun.
# keep = "best"  # Otherwise the latest work counts.
# weight = 2  # Its marks count twice in the total.
# drop = ["a-task"]  # These count for nobody.
# credit = ["a-task"]  # Everyone who handed in gets these marks.
# by_hand = {{ a-text-task = 2 }}  # Mark these in the sheet that `class mark-sheet` writes.
# ignore = ["*/notes.json"]  # These files are nobody's work.

# For one learner, in the assignment above:
# [assignments.learners.{learner}]
# due = 2027-02-08T17:00:00  # An extension.
# excused = true
# score = 3  # In place of their mark.
# reason = "Marked on paper"
"""


def start_class(folder: Path, roster: Path, course: Path | None) -> Classroom:
    listed = read_people(roster, lambda _: None)
    lessons = Course(course).lessons
    copy, data = folder / f"roster{roster.suffix.lower()}", roster.read_bytes()
    for path in (folder / SETTINGS, copy):
        if path.exists() and (path != copy or copy.read_bytes() != data):
            message = "This is there already, so it is left as it is. Choose another folder."
            raise InputError(Fault(str(path), None, message))
    relative = toml_string(os.path.relpath(course.resolve(), folder.resolve())) if course else ""
    text = TEMPLATE.format(
        title=toml_string(printable(folder.resolve().name)),
        roster=toml_string(copy.name),
        id_column=toml_string(listed.id_column or "Student ID"),
        course=f"course = {relative}" if course else '# course = "lessons"',
        lesson=toml_string(lessons[0].id),
        learner=toml_string(listed.people[0].id),
    )
    (folder / SUBMISSIONS / "week-1").mkdir(parents=True, exist_ok=True)
    for path, content in ((copy, data), (folder / SETTINGS, text.encode())):
        with replacing(path) as stream:
            stream.write(content)
    return Classroom(folder)
