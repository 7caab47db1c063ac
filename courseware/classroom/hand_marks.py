"""The sheet in which an instructor marks text answers: marks/ASSIGNMENT.csv."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from courseware.arithmetic.display import plain
from courseware.arithmetic.typed import Unreadable, read_number
from courseware.classroom.folder import HAND_MARKS, Classroom, Plan
from courseware.files import Fault, InputError
from courseware.files.fingerprints import fingerprint
from courseware.files.sheets import column_key, read_sheet
from courseware.files.writing import replacing
from courseware.grading.results import Result
from courseware.reports.csv import csv_lines

HEADINGS = ["id", "name", "task", "answer", "mark", "out of", "comment", "code"]


class HandMark(NamedTuple):
    score: Fraction
    comment: str


def code_of(learner: str, lesson: str | None, task: str, answer: str) -> str:
    """Ties a mark to one answer, so that it is never given to a later one."""
    return f"t{fingerprint([learner, lesson, task, answer.split()])}"


class MarkSheet:
    def __init__(self, room: Classroom, plan: Plan) -> None:
        self.room, self.plan = room, plan
        self.path = Path(room.folder, HAND_MARKS, f"{plan.id}.csv")
        self.header, self.rows = HEADINGS, []
        if plan.by_hand and self.path.exists():
            sheet = read_sheet(self.path, expect=HEADINGS)
            self.header, self.rows = sheet.header, list(sheet.rows)
        keys = list(map(column_key, self.header))
        if absent := [name for name in HEADINGS if column_key(name) not in keys]:
            raise InputError(
                Fault(str(self.path), 1, f"The column {absent[0]} is gone. Restore it.")
            )
        self._at = {name: keys.index(column_key(name)) for name in HEADINGS}

    def marks(self) -> dict[str, HandMark]:
        """The marks that are filled in, by their code."""
        marks: dict[str, HandMark] = {}
        faults = []
        most = {"/".join(task): worth for task, worth in self.plan.by_hand.items()}
        for line, cells in self.rows:
            task, typed, comment, code = (
                cells[self._at[name]] for name in ("task", "mark", "comment", "code")
            )
            if not typed or task not in most:
                continue
            try:
                # 1/2 may be a half, or one out of two.
                score = -1 if {"/", "%"} & set(typed) else read_number(typed, "").value
            except Unreadable:
                score = -1
            mark = HandMark(Fraction(score), comment)
            if not 0 <= score <= most[task]:
                message = f"{typed} is no mark. Write a number from 0 to {plain(most[task])}."
                faults.append(Fault(str(self.path), line, message))
            elif marks.setdefault(code, mark).score != score:
                faults.append(Fault(str(self.path), line, "This is marked twice. Keep one row."))
        if faults:
            raise InputError(*faults)
        return marks

    def add(self, results: Iterable[tuple[str, Result]]) -> int:
        """Add a row for each of these learners' answers that has none. Returns how many."""
        known, new = {cells[self._at["code"]] for _, cells in self.rows}, []
        for id, result in results:
            for task, answer in result.texts:
                worth = self.plan.by_hand.get((result.lesson or "", task))
                if (
                    worth is not None
                    and (code := code_of(id, result.lesson, task, answer)) not in known
                ):
                    known.add(code)
                    name = self.room.roster.learners[id].name
                    cells = [
                        id,
                        name,
                        f"{result.lesson}/{task}",
                        answer,
                        "",
                        plain(worth),
                        "",
                        code,
                    ]
                    row = dict(zip(self._at.values(), cells, strict=True))
                    new.append([row.get(at, "") for at in range(len(self.header))])
        if new or not self.path.exists():
            self.path.parent.mkdir(exist_ok=True)
            rows = [self.header, *(cells for _, cells in self.rows), *new]
            with replacing(self.path) as stream:
                stream.write("".join(csv_lines(rows)).encode("utf-8-sig", "replace"))
        return len(new)
