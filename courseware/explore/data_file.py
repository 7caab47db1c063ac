"""Read a data file as people save it: find its header, and leave out what is not data."""

import re
from collections.abc import Sequence
from itertools import chain, islice, pairwise
from pathlib import Path

import numpy as np

from courseware.explore.summary_rows import summary_rows
from courseware.files.sheets import Sheet, column_key, read_sheet
from courseware.subject.labs.columns import MISSING, Cells, DataColumn, read_number
from courseware.subject.labs.data import FEW, Dataset, Task, column_list, dataset, places, refuse
from courseware.trees.arrays import Floats
from courseware.trees.schema import MAX_CATEGORIES

SAMPLE = 200  # The header is held against this many rows.
YEARS = range(1800, 2101)
# What R, readr, pandas and people call a column of row numbers.
ID_NAME = re.compile(r"(?i:id|index|row ?(names?|number|id)?|.*[ _.]id)|.*[a-z]I[dD]")
NO_NAME = re.compile(r"|Unnamed: \d+|\.\.\.\d+")
COUNTS = "it counts the rows"


def read_data(
    path: Path | str,
    target: str | None,
    features: Sequence[str] | None = None,
    *,
    ignore: Sequence[str] = (),
    categorical: Sequence[str] = (),
    task: Task | None = None,
    decimal: str | None = None,
    complete_rows: bool = False,
    content: bytes | None = None,
) -> Dataset:
    """With no `features`, every column but the target, the ignored and those unfit to split on."""
    sheet = _sheet(Path(path), target, content)
    if not target:
        refuse(sheet, f"Say which column to predict, with --target. {column_list(sheet)}")
    goal, *more = places(sheet, [target])
    if more:
        refuse(sheet, "A tree predicts one column. Give --target only one.")
    unwanted, as_text = {goal, *places(sheet, ignore)}, places(sheet, categorical)
    wanted = range(len(sheet.header)) if features is None else places(sheet, features)
    wanted = [index for index in wanted if index not in unwanted]
    unnamed = [at for at in wanted if features is None and NO_NAME.fullmatch(sheet.header[at])]
    wanted = [index for index in wanted if index not in unnamed]
    places(sheet, [sheet.header[index] for index in wanted])  # Refuses a name that two share.
    notes = [f"Column {index + 1} is left out: it has no name of its own." for index in unnamed]

    cells = Cells(sheet, decimal)
    if rows := summary_rows(cells, [goal, *wanted]):
        lines = ", ".join(str(cells.lines[row]) for row in rows[:FEW])
        lines += f" and {len(rows) - FEW:,} more" if len(rows) > FEW else ""
        which = f"Lines {lines} are" if len(rows) > 1 else f"Line {lines} is"
        notes.insert(0, f"{which} left out, as a total or other summary of the rows.")
        cells.drop(rows)
    outcome, *columns = (cells.column(at, categorical=at in as_text) for at in [goal, *wanted])
    if features is None:
        unfit = {column.name: why for column in columns if (why := _why_unfit(column))}
        if len(unfit) == len(columns):  # With nothing beside it, 1 to n is taken for a measure.
            unfit = {name: why for name, why in unfit.items() if why != COUNTS}
        notes += [f"{name} is left out: {why}." for name, why in unfit.items()]
        columns = [column for column in columns if column.name not in unfit]
    return dataset(sheet, outcome, columns, task, notes, complete_rows=complete_rows)


def _sheet(path: Path, target: str | None, content: bytes | None) -> Sheet:
    # A cell of data may equal the target's name, and then the header is sought without its help.
    for expect in ([target] if target else [], []):
        sheet = read_sheet(path, expect=expect, data=content)
        top = list(islice(sheet.rows, SAMPLE))
        sheet = sheet._replace(rows=chain(top, sheet.rows))
        rows = [cells for _, cells in top]
        if _has_row_names(sheet.header, rows):
            width = len(sheet.header) + 1
            padded = ((line, cells + [""] * (width - len(cells))) for line, cells in sheet.rows)
            return sheet._replace(header=["", *sheet.header], rows=padded)
        if not _looks_like_data(sheet.header, rows, target or ""):
            return sheet
    refuse(sheet, "The first row looks like data. Add a row of column names above it.")


def _has_row_names(header: list[str], rows: list[list[str]]) -> bool:
    """R's write.table starts each row with a name of its own, and gives that column no heading."""
    longer = sum(len(row) == len(header) + 1 for row in rows)
    return 2 * longer > len(rows) == len({row[0] for row in rows}) > 1


def _looks_like_data(header: list[str], rows: list[list[str]], target: str) -> bool:
    """Whether most headings could be cells of their own columns."""
    numbers = [number for name in header if (number := read_number(name)) is not None]
    steps = {high - low for low, high in pairwise(numbers)}
    counted = steps == {1} or (len(numbers) > 2 and len(steps) == 1 and min(steps) > 0)
    numbers_are_names = counted or all(number in YEARS for number in numbers)
    votes = 0
    for name, column in zip(header, zip(*rows, strict=False), strict=False):
        values = [value for cell in column if (value := read_number(cell)) is not None]
        numeric = 2 * len(values) > len(column)
        if name in MISSING:
            continue
        if read_number(name) is not None:
            votes += 1 if numeric and not numbers_are_names else -1
        elif not numeric and column.count(name) > 1:
            votes += 1
        elif numeric or column_key(name) == column_key(target):
            return False
        elif 2 * len(set(column)) <= len(column):  # Among names or ids, any text may be data.
            votes -= 1
    return votes > 0


def _why_unfit(column: DataColumn) -> str:
    """Why a column should not be split on; empty if it may be."""
    present = column.values[~np.isnan(column.values)]
    rows, levels = len(column.values), len(column.levels)
    if 2 * len(present) < rows:
        return f"it is missing in {rows - len(present):,} of {rows:,} rows"
    if levels == len(present) > 2:
        return "its text differs in every row, like an id"
    if levels > min(MAX_CATEGORIES, max(2 * FEW, len(present) // 2)):
        return f"it has {levels:,} different texts, too many to be categories"
    if ID_NAME.fullmatch(column.name) and len(np.unique(present)) == len(present) > 2:
        return "it numbers the rows, like an id"
    return COUNTS if _counts_up(column.values) or _counts_up(column.values[::-1]) else ""


def _counts_up(values: Floats) -> bool:
    """Whether it rises in ones, but for deleted rows, from 0, 1 or a serial number."""
    start, steps = values[0], np.diff(values)
    serial = start in (0, 1) or (start >= 100 and start not in YEARS)  # Ages and years stay.
    return serial and len(values) > 5 and not (steps < 1).any() and (steps == 1).mean() >= 0.8
