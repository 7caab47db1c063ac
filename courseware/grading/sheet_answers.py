"""Read the answers in a row of a class sheet."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import lru_cache, partial

from courseware.course.deals import Deal
from courseware.course.lesson import Lesson
from courseware.course.problem import Problem
from courseware.course.tasks.base import Raw, Task
from courseware.course.tasks.choice import ChoiceTask
from courseware.course.tasks.number import NumberTask
from courseware.course.tasks.options import OptionTask
from courseware.course.values import listed
from courseware.course.variants import Poser
from courseware.files import Fault, InputError
from courseware.files.sheets import Sheet, column_key
from courseware.grading.columns import Columns
from courseware.grading.marking import MEMORY
from courseware.grading.pins import Pins
from courseware.grading.spoiled import SUSPECT, why_spoiled
from courseware.grading.submissions import Submission

QUOTE_COMMAS = 'Put quotes around any name or answer that holds a comma, as in "0,013".'
# Elsewhere 1,250 is refused as ambiguous. A sheet with decimal commas settles it.
COMMA = re.compile(r"(?<![\d.,])([1-9]\d{0,2}),(\d{3})(?![\d.,])")
DECIMALS = re.compile(r"-?\d+(,\d+)?(,?[;|> ]+-?\d+(,\d+)?)+")  # As in 0,5; 2,706.


class SheetAnswers:
    def __init__(
        self, sheet: Sheet, about: Collection[int], pins: Pins, remark: Callable[[str], None]
    ) -> None:
        """`about` is the places of the columns that are known to hold no answers."""
        self.sheet, self.pins, self.remark = sheet, pins, remark
        keys = list(map(column_key, sheet.header))
        # Moodle gives each response's question in the cell beside it, and may shuffle them.
        self._questions = {
            at: keys.index(question)
            for at, key in enumerate(keys)
            if key.startswith("response") and (question := f"question{key[8:]}") in keys
        }
        self._numbers = pins.numbers_of
        self._about = {*about, *self._questions.values()}
        self._latest: dict[str, tuple[Columns, list[str], tuple[str | None, str]]] = {}
        self._ordinary: set[str] = set()  # Cells that any task can take as they stand.
        self._posers: dict[str, Poser] = {}
        self._problem = lru_cache(maxsize=1)(self._pose)

    def fill(self, row: Submission, cells: list[str]) -> None:
        """Give a submission its answers, or raise InputError if its columns are in doubt."""
        columns = self._columns(row, cells)
        lacking = columns.lacking and _asked_for(row, columns)
        # Where every task with no column was added later, a like heading is a removed task's.
        all_added = columns.absent and not lacking
        if faults := columns.faults or ([] if all_added else columns.misspelt):
            place = self.sheet.file, self.sheet.header_line
            raise InputError(*(Fault(*place, message) for message in faults))
        if columns.prediction is not None:
            row.prediction = row.prediction or cells[columns.prediction]
        if "deal" in columns.whole:  # The lesson has a task of that name.
            row.deal = ""
        cells = self._as_meant(row, cells, columns)
        row.answers = columns.answers_in(cells)
        for id in columns.parts:
            if isinstance(row.answers[id], str) and any(columns.parts_in(cells, id)):
                cause = f"This is answered both in {id} and in {id}.1 onward. Keep one."
                row.causes = {**(row.causes or {}), id: cause}
        if lacking:
            self._check_unused(row, cells, columns, lacking)
            row.warnings += (f"The sheet lacks a column for {listed([x.id for x in lacking])}.",)
        if columns.spare or columns.quoting:
            row.other_readings = tuple(self._other_readings(cells, columns))

    def _other_readings(
        self, cells: list[str], columns: Columns
    ) -> Iterator[tuple[dict[str, Raw], str]]:
        """The answers if a comma has pushed them along, or if they are in a column not used."""
        if (spare := columns.spare) and cells[spare] and self.sheet.delimiter == ",":
            doubt = f"This row's cells seem to have moved one column to the right. {QUOTE_COMMAS}"
            moved = columns.answers_in(cells[1:])
            yield {task.id: moved[task.id] for task in columns.task_at.values()}, doubt
            yield {columns.task_at[spare - 1].id: ",".join(cells[spare - 1 : spare + 1])}, doubt
        for id in columns.quoting:
            for at in filter(cells.__getitem__, columns.unused):
                yield {id: cells[at]}, self._may_hold(at, id)

    def _as_meant(self, row: Submission, cells: list[str], columns: Columns) -> list[str]:
        """The cells as the learner meant them. Where that is not known, `lost` says why."""
        ordinary = self._ordinary
        if self.sheet.delimiter and ordinary.issuperset(map(cells.__getitem__, columns.task_at)):
            return cells
        cells = cells.copy()
        for at, task in columns.task_at.items():
            cell = cells[at]
            if cell in ordinary and type(cell) is str:
                continue
            if task.graded and (cause := why_spoiled(cell, task, partial(self.pose, row))):
                row.lost = {**(row.lost or {}), task.id: cause}
            if self._questions:  # Moodle writes a blank as -, and numbers the parts of an answer.
                cell = "" if cell == "-" else re.sub(r"\bpart \d+: ?", "", cell)
            elif "," in cell and self.sheet.decimal_commas:
                cell = _with_decimal_points(cell, task, columns.whole.get(task.id) != at)
            elif len(ordinary) < MEMORY and not SUSPECT.fullmatch(cell):
                ordinary.add(cell)
            cells[at] = str(cell)
        return cells

    def _check_unused(
        self, row: Submission, cells: list[str], columns: Columns, lacking: list[Task]
    ) -> None:
        """Refuse a row if a task lacks a column, and a cell that nothing uses could answer it."""
        for task in lacking:
            for at in filter(cells.__getitem__, columns.unused):
                if not isinstance(task, NumberTask) or re.search(r"\d|^#", cells[at]):
                    raise InputError(row.fault(self._may_hold(at, task.id)))

    def _may_hold(self, place: int, id: str) -> str:
        name = self.sheet.header[place] or place + 1
        return (
            f"No column is headed {id}, and the column {name} may hold its answer. "
            "If so, head it with the task's id. If not, remove it."
        )

    def pose(self, row: Submission, lesson: Lesson | None = None) -> Problem:
        """The problem in a row's variant. It is asked for only where a cell is in doubt."""
        lesson = lesson or self.pins.lesson_of(row)
        if lesson.id not in self._posers:
            self._posers[lesson.id] = Poser(lesson)
        return self._problem(lesson.id, *self._numbers(row))

    def _pose(self, lesson: str, variant: str | None, code: str) -> Problem:
        with suppress(ValueError):  # The grader reports a deal that is mistyped.
            return self._posers[lesson].pose_again(variant, Deal.read(code))[0]
        return self._posers[lesson].pose(variant)

    def match(self, row: Submission, cells: list[str], lesson: Lesson) -> Columns:
        return Columns(self._header(cells), self._about, lesson, partial(self.pose, row, lesson))

    def _columns(self, row: Submission, cells: list[str]) -> Columns:
        """Matched once for each lesson, and again only if a row changes the headings."""
        lesson, header = self.pins.lesson_of(row), self._header(cells)
        columns, known, numbers = self._latest.get(lesson.id, (None, [], None))
        if not columns or known != header or (columns.by_heading and numbers != self._numbers(row)):
            columns = self.match(row, cells, lesson)
            self._latest[lesson.id] = columns, header, self._numbers(row)
            for remark in columns.remarks:
                self.remark(remark)
        return columns

    def _header(self, cells: list[str]) -> list[str]:
        header, questions = self.sheet.header, self._questions
        if not questions:
            return header
        return [cells[questions[at]] if at in questions else x for at, x in enumerate(header)]


def _asked_for(row: Submission, columns: Columns) -> list[Task]:
    """The tasks that lack a column, less those that have none and were added since the deal."""
    with suppress(ValueError):  # The row has no deal, or one that the grader will refuse.
        absent = [task.id for task in columns.absent]
        added = Deal.read(row.deal).left_out([task.id for task in columns.lesson.tasks], absent)
        return [
            task for task in columns.lacking if task.id not in (absent if added is None else added)
        ]
    return columns.lacking


def _with_decimal_points(cell: str, task: Task, is_part: bool) -> str:
    """A cell of a sheet with decimal commas, where a comma may also part the items of a list."""
    if isinstance(task, NumberTask):
        return COMMA.sub(r"\1.\2", cell)
    if not isinstance(task, OptionTask):
        return cell
    ids, pointed = {option.id for option in task.options}, re.sub(r"(?<=\d),(?=\d)", ".", cell)
    if cell in ids:
        return cell
    if isinstance(task, ChoiceTask) or is_part:
        return pointed if COMMA.fullmatch(cell.lstrip("-")) else cell
    return pointed if pointed in ids or DECIMALS.fullmatch(cell) else cell
