"""Write a gradebook as text, as JSON, and as tables for a spreadsheet, Canvas and Moodle."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from courseware.arithmetic.display import counted
from courseware.classroom.gradebook import Gradebook, Row
from courseware.classroom.policy import Mark
from courseware.classroom.roster import Learner
from courseware.files.sheets import column_key
from courseware.files.writing import loggable
from courseware.grading.results import json_number
from courseware.reports.csv import csv_lines
from courseware.reports.json import inert
from courseware.reports.wording import marks

CANVAS_COLUMNS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")


def brief(mark: Mark) -> str:
    return mark.status if mark.score is None else marks(mark.score) + (" late" if mark.late else "")


def remarks(book: Gradebook, *, notes: bool = False) -> dict[str, list[tuple[str, str]]]:
    """Under each heading, what a remark is about and what it says. `notes` adds minor ones."""
    learners = book.room.roster.learners
    noted = [
        (mark.status, (f"{learners[id]}, {column.plan.id}", " ".join(mark.notes)))
        for column in book.columns
        for id, mark in column.marks.items()
        if mark.notes
    ]
    return {
        "Notes": [remark for status, remark in noted if status != "error" and notes],
        "Errors, which have no mark": [remark for status, remark in noted if status == "error"],
        "Work that matched nobody": [(each.file, each.reason) for each in book.unmatched],
        "Changed since the last grading": [
            (f"{learners[x.learner]}, {x.assignment}", f"{x.before} → {x.after}. {x.why}")
            for x in book.changes
        ],
    }


def summary(book: Gradebook, *, notes: bool = False) -> Iterator[str]:
    """The remarks, and then how each assignment stands, as lines."""
    for heading, found in remarks(book, notes=notes).items():
        if found:
            yield from (f"{heading}:", *(f"  - {about}: {text}" for about, text in found), "")
    for column in book.columns:
        counts = Counter(mark.status for mark in column.marks.values())
        parts = [f"{counts[x]:,} {x}" for x in ("marked", "missing", "excused") if counts[x]]
        parts += [counted(counts["error"], "error")] if counts["error"] else []
        yield f"{column.plan.id}: {', '.join(parts)}."


def as_text(book: Gradebook) -> Iterator[str]:
    table = [["Learner", *(column.plan.id for column in book.columns), "Total"]]
    for row in book.rows():
        total = f"{marks(row.total)} of {marks(row.max_total)}"
        table.append([loggable(str(row.learner)), *map(brief, row.marks.values()), total])
    widths = [min(max(map(len, column)), 50) for column in zip(*table, strict=True)]
    # Each line has a lead, since a CI runner obeys one that begins with a name such as ::error.
    lines = [f"| {'  '.join(map(str.ljust, cells, widths)).rstrip()}" for cells in table]
    for line in (book.room.settings.title, *lines, "", *summary(book, notes=True)):
        yield f"{loggable(line)}\n"


def as_json(book: Gradebook) -> Iterator[str]:
    yield f'{{"format": 1, "title": {inert(json.dumps(book.room.settings.title))}, "learners": ['
    for index, row in enumerate(book.rows()):
        yield (",\n" if index else "\n") + inert(json.dumps(_learner(row), default=json_number))
    unmatched = [{"file": each.file, "reason": each.reason} for each in book.unmatched]
    yield f'\n],\n"unmatched": {inert(json.dumps(unmatched))},\n'
    yield f'"changes": {inert(json.dumps([each._asdict() for each in book.changes]))}}}\n'


def _learner(row: Row) -> dict[str, object]:
    fields = ("status", "score", "max_score", "late", "met", "notes")
    return {
        "id": row.learner.id,
        "name": row.learner.name,
        "email": row.learner.email,
        "total": row.total,
        "max_total": row.max_total,
        "assignments": {
            id: {name: getattr(mark, name) for name in fields} for id, mark in row.marks.items()
        },
    }


def as_csv(book: Gradebook) -> Iterator[str]:
    ids = [column.plan.id for column in book.columns]
    yield ",".join(["\ufeffid", "name", "email", *ids, "total", "max_total", "notes"]) + "\r\n"
    yield from csv_lines(
        [
            *row.learner[:3],
            *(x.status if x.score is None else _rounded(x.score) for x in row.marks.values()),
            *map(_rounded, (row.total, row.max_total)),
            " ".join(f"{id}: {note}" for id, mark in row.marks.items() for note in mark.notes),
        ]
        for row in book.rows()
    )


def as_canvas(book: Gradebook, sure_rows_only: bool = False) -> Iterator[str]:
    """A cell with no sure mark repeats what Canvas's own export has there, or else is blank."""
    exported = next(iter(book.room.roster.learners.values())).cells
    # Canvas heads a column "Week 1 (5012)", and finds the assignment by that number.
    titles = [(column_key(re.sub(r" \(\d+\)$", "", x)), x) for x in exported if x.endswith(")")]
    headings, most = [], [column.plan.max_score() for column in book.columns]
    for column in book.columns:
        found = [heading for title, heading in titles if title == column_key(column.plan.id)]
        headings.append(found[0] if len(found) == 1 else column.plan.id)
    yield ",".join([*CANVAS_COLUMNS, *csv_lines([headings])])
    yield ",".join(["Points Possible,,,,", *csv_lines([map(_rounded, most)])])
    for row in book.rows():
        cells = [
            "EX" if mark.status == "excused" else _upload(mark, worth)
            for mark, worth in zip(row.marks.values(), most, strict=True)
        ]
        if "" not in cells or not sure_rows_only:
            pairs = zip(cells, headings, strict=True)
            kept = [row.learner.cells.get(name, "") if x == "" else x for x, name in pairs]
            yield from csv_lines([[*_canvas_identity(row.learner, book), *kept]])


def _canvas_identity(learner: Learner, book: Gradebook) -> list[str]:
    if {"ID", "Section"} <= learner.cells.keys() or "SIS User ID" in learner.cells:
        id = learner.id if book.room.roster.id_column == "SIS User ID" else ""
        _, canvas_id, sis_id, login, section = map(learner.cell, CANVAS_COLUMNS)
        return [learner.name, canvas_id, sis_id and (id or sis_id), login, section]
    return [learner.name, "", learner.id, learner.email, ""]


def as_moodle(book: Gradebook, sure_rows_only: bool = False) -> Iterator[str]:
    ids = [column.plan.id for column in book.columns]
    most = [column.plan.max_score() for column in book.columns]
    yield ",".join(["ID number", "Email address", "Username", "Full name", *ids, "Status"]) + "\r\n"
    for row in book.rows():
        learner, cells = row.learner, list(map(_upload, row.marks.values(), most))
        if "" not in cells or not sure_rows_only:
            is_number = column_key(book.room.roster.id_column) == "idnumber"
            number = learner.id if is_number else learner.cell("ID number") or learner.id
            username = learner.cell("Username", "SIS Login ID")
            status = "; ".join(
                f"{id}: {x.status}" for id, x in row.marks.items() if x.score is None
            )
            yield from csv_lines([[number, learner.email, username, learner.name, *cells, status]])


def _upload(mark: Mark, out_of: Fraction) -> str | float:
    """Scaled to the column, for a learner who was dealt fewer tasks than there are now."""
    if mark.score is None:
        return ""
    return _rounded(mark.score * out_of / mark.max_score if mark.max_score else mark.score)


def _rounded(score: Fraction) -> float:
    return json_number(round(score, 4))
