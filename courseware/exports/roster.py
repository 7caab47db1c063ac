"""Read a class list."""

from collections.abc import Callable
from itertools import chain, islice
from pathlib import Path

from courseware.course.variants import variant_name
from courseware.files import Fault, InputError
from courseware.files.sheets import column_key, read_sheets
from courseware.grading.answer_files import FAULT_LIMIT
from courseware.grading.columns import ABOUT
from courseware.grading.names import SKIPPED, is_summary

VARIANT_LIMIT = 10_000
# What Gradescope, Moodle and Canvas call the columns that a learner cannot change.
IDS = ("email", "email address", "sid", "student id", "student number", "id number", "sis user id")
NAMES = ("variant", *ABOUT["learner"], "id")  # Best first, as in a class sheet.


def read_roster(path: Path, note: Callable[[str], None]) -> dict[str, list[str]]:
    """Each learner's variant, with all that they are known by."""
    sheet, *others = read_sheets(path, expect=NAMES)
    for other in others:
        note(f"{other.file} is left out. If it lists more learners, put them all on one worksheet.")
    places = {column_key(name): place for place, name in enumerate(sheet.header)}
    named = [places[key] for key in map(column_key, NAMES) if key in places]
    ids = [places[key] for key in map(column_key, IDS) if key in places]
    rows, column = sheet.rows, named[0] if named else 0
    if named:
        note(f"Each learner's variant is their {sheet.header[column]} in {path}.")
    elif len(sheet.header) == 1:
        note(f"{path} has no known heading, so its first line, {sheet.header[0]}, is a learner.")
        rows = chain([(sheet.header_line, sheet.header)], rows)
    else:
        message = "No column names the learners. Head one of them learner, student id or email."
        raise InputError(Fault(sheet.file, sheet.header_line, message))

    roster: dict[str, list[str]] = {}
    lines: dict[str, int] = {}
    faults = []
    for line, cells in islice(rows, VARIANT_LIMIT + 1):
        if is_summary(label := cells[column] or cells[0]):
            note(str(Fault(sheet.file, line, SKIPPED.format(label))))
            continue
        variant = variant_name(cells[column])
        known = [name for place in (column, *ids) if (name := variant_name(cells[place]))]
        twice = [name for name in known if lines.setdefault(name.casefold(), line) != line]
        if len(cells) > len(sheet.header):
            message = "This row has more cells than the first. Quote a name that has a comma."
        elif not variant:
            message = "This row names no learner. Fill it in, or remove it."
        elif twice:
            message = (
                f"{twice[0]} is on line {lines[twice[0].casefold()]} too. "
                "Remove one, or tell them apart in a column headed learner."
            )
        else:
            roster[variant] = list(dict.fromkeys(known))
            continue
        faults.append(Fault(sheet.file, line, message))
    if faults:
        raise InputError(*faults[:FAULT_LIMIT])
    if not 0 < len(roster) <= VARIANT_LIMIT:
        message = f"A roster has 1 to {VARIANT_LIMIT:,} learners, one a row. Is it the right file?"
        raise InputError(Fault(sheet.file, None, message))
    return roster
