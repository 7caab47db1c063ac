"""Read a class sheet: a row for each learner."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from courseware.course.lesson import Lesson
from courseware.files import Fault, InputError
from courseware.files.sheets import SIGNATURES, Row, Sheet, read_sheets
from courseware.grading.columns import ABOUT, Columns, about_columns, expected_names
from courseware.grading.names import SKIPPED, is_summary
from courseware.grading.pins import Pins
from courseware.grading.reading import Note
from courseware.grading.submissions import Submission

# Elsewhere 1,250 is refused as ambiguous. A sheet with decimal commas settles it.
COMMA = re.compile(r"(?<![\d.,])([1-9]\d{0,2}),(\d{3})(?![\d.,])")
SPILLED = (
    "This row has more cells than there are columns. "
    'Put quotes around any answer that holds a comma, as in "0,013".'
)


def rows_of(file: str, data: bytes, pins: Pins, note: Note) -> Iterator[Submission]:
    lessons = [pins.lesson] if pins.lesson else []
    if not lessons and data.startswith(SIGNATURES):  # Only tasks tell answers from a class list.
        lessons = pins.course.contents[0]
    sheets = read_sheets(Path(file), expect=expected_names(lessons), data=data)
    for number, sheet in enumerate(sheets):
        if number:
            note(f"{sheet.file} has the same columns, so it is graded too. To skip it, hide it.")
        yield from _rows(sheet, pins, note)


def _rows(sheet: Sheet, pins: Pins, note: Note) -> Iterator[Submission]:
    file, about = sheet.file, about_columns(sheet.header)
    usual = pins.lesson or (None if "lesson" in about else _lesson_that_fits(sheet, pins, note))
    layouts = _Layouts(sheet, pins, note)
    empty = True
    for line, cells in _learners(sheet, about.get("learner"), note):
        empty = False
        learner, lesson_id, variant, prediction, takeaway = (
            cells[about[name]] if name in about else "" for name in ABOUT
        )
        lesson_id = lesson_id or (usual.id if usual else "")
        row = Submission(file, line, learner, lesson_id, variant, prediction, takeaway)
        try:
            if len(cells) > len(sheet.header):
                raise InputError(row.fault(SPILLED))
            columns = layouts.of(row)
        except InputError as error:
            row.faults = error.faults
        else:
            _fill(row, cells, columns, sheet.decimal_commas)
        yield row
    if empty:
        message = "This sheet has no rows below its column names. Add a row for each learner."
        raise InputError(Fault(file, sheet.header_line, message))


class _Layouts:
    """The columns are matched once for each lesson, and again for a variant only if need be."""

    def __init__(self, sheet: Sheet, pins: Pins, note: Note) -> None:
        self.sheet, self.pins, self.note = sheet, pins, note
        self._latest: dict[str, Columns] = {}
        self._said: set[str] = set()

    def of(self, row: Submission) -> Columns:
        lesson = self.pins.lesson_of(row)
        columns = self._latest.get(lesson.id)
        if columns is None or (columns.by_heading and columns.variant != self._variant(row)):
            columns = self._latest[lesson.id] = Columns(self.sheet, lesson, self._variant(row))
            for remark in columns.remarks():
                if remark not in self._said:
                    self._said.add(remark)
                    self.note(str(Fault(self.sheet.file, self.sheet.header_line, remark)))
        return columns

    def _variant(self, row: Submission) -> str | None:
        return self.pins.variant or (row.learner if self.pins.per_learner else row.variant) or None


def _learners(sheet: Sheet, column: int | None, note: Note) -> Iterator[Row]:
    summary = False
    for line, cells in sheet.rows:
        label = "" if column is None else cells[column] or cells[0]
        if summary := is_summary(label, after_another=summary):
            note(str(Fault(sheet.file, line, SKIPPED.format(label))))
        elif cells != sheet.header:  # As where two sheets were joined.
            yield line, cells


def _fill(row: Submission, cells: list[str], columns: Columns, decimal_commas: bool) -> None:
    row.faults = columns.faults
    row.answers = {id: cells[place] for id, place in columns.whole.items()}
    answers = row.answers
    if columns.prediction is not None:
        row.prediction = row.prediction or cells[columns.prediction]
    for id in columns.numbers if decimal_commas else ():
        answers[id] = COMMA.sub(r"\1.\2", str(answers[id]))
    for id, places in columns.parts.items():
        parts = tuple(["" if place is None else cells[place] for place in places])
        if not answers.get(id):
            answers[id] = parts
        elif any(parts):
            cause = f"This is answered both in {id} and in {id}.1 onward. Keep one."
            row.causes = {**(row.causes or {}), id: cause}


def _lesson_that_fits(sheet: Sheet, pins: Pins, note: Note) -> Lesson:
    """The one lesson that has a column for each of its tasks."""
    fits = []
    for lesson in pins.course.contents[0]:
        with suppress(InputError):
            if not Columns(sheet, lesson, pins.variant).absent:
                fits.append(lesson)
    if len(fits) != 1:
        message = (
            "This sheet does not say which lesson it answers. Add a lesson column or --lesson."
        )
        raise InputError(Fault(sheet.file, sheet.header_line, message))
    note(f"{sheet.file} names no lesson. Its columns are those of {fits[0].id}.")
    return fits[0]
