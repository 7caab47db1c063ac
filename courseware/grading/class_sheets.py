"""Read a class sheet: a row for each learner."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from courseware.course.lesson import Lesson
from courseware.course.tasks.base import parts_of
from courseware.files import Fault, InputError
from courseware.files.cells import BrokenRow, Row
from courseware.files.sheets import SIGNATURES, Sheet, column_key, read_sheets, refuse_repeats
from courseware.grading.columns import expected_names
from courseware.grading.headings import subject_of
from courseware.grading.marking import Marker, unmet
from courseware.grading.other_rows import AsLearner, learner_rows, with_question_headings
from courseware.grading.people import HEADINGS, Column, IdentityColumns, Note, why_doubtful
from courseware.grading.pins import Pins
from courseware.grading.sheet_answers import QUOTE_COMMAS, SheetAnswers
from courseware.grading.submissions import Submission

SETTINGS = ("lesson", "variant", "prediction", "takeaway", "deal")
# Where forms say when a response was sent, best first.
TIMESTAMPS = (
    *("timestamp", "completiontime", "submitted", "submittedat", "submittedon", "datesubmitted"),
    *("submissiontime", "submissiondate", "completed", "enddate", "recordeddate"),
)
NUMBERED = r"((?<=^variant)|(?<=^deal))(code|number|id)$"  # Deal code is the deal.
SPILLED = f"This row has more cells than there are columns. {QUOTE_COMMAS}"
SWALLOWED = (
    "A quote in this row is closed only on a later line, so the rows between are not graded. "
    'Close it here, and write a quote inside a cell as "".'
)


def rows_of(file: str, data: bytes, pins: Pins, note: Note) -> Iterator[Submission]:
    lessons = [pins.lesson] if pins.lesson else []
    if not lessons and data.startswith(SIGNATURES):  # Only tasks tell answers from a class list.
        lessons = pins.course.contents[0]
    expected = (*HEADINGS, *SETTINGS, *expected_names(lessons))
    for number, sheet in enumerate(
        read_sheets(Path(file), expect=expected, data=data, strict=False)
    ):
        if number:
            note(f"{sheet.file} has the same columns, so it is graded too. To skip it, hide it.")
        yield from _ClassSheet(with_question_headings(sheet), pins, note).submissions()


class _ClassSheet:
    def __init__(self, sheet: Sheet, pins: Pins, note: Note) -> None:
        self.sheet, self.pins, self.note = sheet, pins, note
        keys = list(map(column_key, sheet.header))
        used = [key if key in (*SETTINGS, "learner") else "" for key in keys]
        refuse_repeats(sheet.file, sheet.header_line, used)
        subjects = [re.sub(NUMBERED, "", subject_of(name)) for name in sheet.header]
        self.settings = {
            name: (keys if name in keys else subjects).index(name)
            for name in SETTINGS
            if name in keys or name in subjects
        }
        self.timestamp = next((keys.index(name) for name in TIMESTAMPS if name in keys), None)
        self.identity = IdentityColumns(sheet.header, not_at=self.settings.values())
        self.who = [at for column in self.identity.all for at in column]
        self.repeated = {(at,) for at in self.who if keys.count(keys[at]) > 1}
        self._said: set[str] = set()
        self.answers = SheetAnswers(sheet, {*self.settings.values(), *self.who}, pins, self._remark)
        self.lesson = pins.lesson
        if not self.lesson and "lesson" not in self.settings:
            self.lesson = self._lesson_that_fits()

    def submissions(self) -> Iterator[Submission]:
        sheet = self.sheet
        rows = learner_rows(sheet, self.who, self.note, self._as_learner)
        column, rows = self.identity.best(rows)
        if column is None:
            self._remark("There is no learner column, so rows go by their numbers.")
        elif [column] != self.identity.usual:
            self._remark(f"Learners go by their {self.identity.heading(column)}.")
        submission = None
        for line, cells in rows:
            submission = self._about(line, cells, column)
            try:
                self._check_cells(submission, cells)
                self.answers.fill(submission, cells)
                if column:
                    self._check_owner(submission, cells, column)
            except InputError as error:
                submission.faults = error.faults
            yield submission
        if submission is None:
            message = "This sheet has no rows below its column names. Add a row for each learner."
            raise InputError(Fault(sheet.file, sheet.header_line, message))

    def _about(self, line: int, cells: list[str], column: Column | None) -> Submission:
        """A row's submission, with all but its answers."""
        row = Submission(self.sheet.file, line, not_unicode=self.sheet.not_unicode)
        for name, place in self.settings.items():
            setattr(row, name, cells[place])
        if self.timestamp is not None:
            row.timestamp = cells[self.timestamp]
        row.lesson = row.lesson or (self.lesson.id if self.lesson else "")
        if column:
            row.learner = self.identity.value(cells, column)
            if len(self.who) > 1 or row.learner != cells[column[0]]:
                names = self.identity.known_as(cells)
                row.learner = row.learner or next(iter(names), "")
                names.pop(row.learner, None)
                row.other_names = tuple(names)
        return row

    def _check_cells(self, row: Submission, cells: list[str]) -> None:
        width, delimiter = len(self.sheet.header), self.sheet.delimiter
        if isinstance(cells, BrokenRow):
            raise InputError(row.fault(cells.message))
        if len(cells) > width:
            raise InputError(row.fault(SPILLED))
        several_lines = delimiter and "\n" in "".join(cells)
        if several_lines and any(_holds_rows(cell, delimiter, width) for cell in cells):
            raise InputError(row.fault(SWALLOWED))

    def _check_owner(self, row: Submission, cells: list[str], column: Column) -> None:
        if cause := why_doubtful(row.learner):
            raise InputError(row.fault(cause))
        if cells[column[0]] == row.learner != "" and column not in self.repeated:
            return
        heading = self.identity.heading(column)
        if column in self.repeated:
            twins = self.identity.exactly([column_key(heading)])
            if len({name.casefold() for name in self.identity.values(cells, twins)}) > 1:
                raise InputError(row.fault(f"The columns named {heading} disagree. Rename one."))
        if self.identity.value(cells, column):
            return
        blank = row.fault(f"This row's {heading} is blank, so its owner is not known. Fill it in.")
        if not row.learner:
            raise InputError(blank)
        if self.pins.per_learner:  # Only right answers show that this name dealt the numbers.
            marks, problem = Marker(self.answers.pose(row)).mark(row.answers)
            if unmet(problem, marks):
                raise InputError(blank)
        row.warnings += (f"This row's {heading} is blank, so it goes by {row.learner}.",)

    def _as_learner(self, numbered: Row) -> AsLearner:
        line, cells = numbered
        row = self._about(line, cells, next(iter(self.identity.all), None))
        try:
            self.answers.fill(row, cells)
            marks, _ = Marker(self.answers.pose(row)).mark(row.answers)
        except InputError:
            return AsLearner({"wrong"} if row.lesson else set())  # Grading it reports the fault.
        answers = [part for id in marks for part in parts_of(row.answers.get(id, ""))]
        return AsLearner({mark.status for mark in marks.values()}, answers)

    def _remark(self, remark: str) -> None:
        if remark not in self._said:
            self._said.add(remark)
            self.note(str(Fault(self.sheet.file, self.sheet.header_line, remark)))

    def _lesson_that_fits(self) -> Lesson:
        """The one lesson that has a column for each of its tasks."""
        sheet, fits = self.sheet, []
        top = list(islice(sheet.rows, 1))
        self.sheet = sheet._replace(rows=chain(top, sheet.rows))
        cells = top[0][1] if top else sheet.header
        for lesson in self.pins.course.contents[0]:
            with suppress(InputError):
                if not self.answers.match(Submission(sheet.file), cells, lesson).absent:
                    fits.append(lesson)
        if len(fits) != 1:
            message = (
                "This sheet does not say which lesson it answers. Add a lesson column or --lesson."
            )
            raise InputError(Fault(sheet.file, sheet.header_line, message))
        self.note(f"{sheet.file} names no lesson. Its columns are those of {fits[0].id}.")
        return fits[0]


def _holds_rows(cell: str, delimiter: str, width: int) -> bool:
    """Whether a cell has a row's worth of delimiters. Those with a space after them are prose."""
    bare = cell.count(delimiter) - cell.count(f"{delimiter} ")
    return "\n" in cell and bare >= max(width - 1, 2)
