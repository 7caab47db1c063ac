"""Read a table with a header row: a class sheet, a roster or a data file."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

from courseware.files.cells import BrokenRow, Row
from courseware.files.documents import read_bytes
from courseware.files.faults import Fault, InputError

MAX_BYTES = 100 * 2**20
MAX_ROWS = 1_000_000
SAMPLE = 60  # The header is looked for in this many rows that are not empty.
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # A zip archive, and Excel's older container.
SPACING = re.compile(r"[\s_\-‐‑–]")
NUMBER = re.compile(r"[-+]?[\d.,]*\d")


class Sheet(NamedTuple):
    file: str
    header: list[str]  # An unnamed column is "".
    header_line: int
    delimiter: str  # Empty for a workbook.
    # Line numbers and trimmed cells, to be read once; this too can raise InputError.
    # A row is longer than the header only if it has something in a cell beyond it.
    rows: Iterator[Row]
    not_unicode: bool = False  # Whether Windows-1252 had to be assumed.

    @property
    def decimal_commas(self) -> bool:
        """Spreadsheets separate with semicolons where the comma is the decimal mark."""
        return self.delimiter == ";"


class Candidate(NamedTuple):
    """One way to read a file: by one delimiter, or as one of its worksheets."""

    most: int  # It has no more rows than this.
    rows: Callable[[], Iterator[Row]]  # From the top, without the empty ones.
    delimiter: str = ""
    not_unicode: bool = False
    worksheet: str = ""


def column_key(name: str) -> str:
    """What is left of a column's name without case, spaces, `_` and `-`."""
    return SPACING.sub("", name).casefold()


def read_sheet(path: Path, *, expect: Collection[str] = (), data: bytes | None = None) -> Sheet:
    """Read `data`, or else the file. Names in `expect` help to find the header and worksheet."""
    return next(read_sheets(path, expect=expect, data=data))


def read_sheets(
    path: Path, *, expect: Collection[str] = (), data: bytes | None = None, strict: bool = True
) -> Iterator[Sheet]:
    """The sheet, then each other worksheet with most of its columns, named `book.xlsx[Tab]`.

    Unless `strict`, a repeated column name and a BrokenRow are left for the caller to judge.
    """
    file, keys = str(path), set(map(column_key, expect))
    candidates = _candidates(file, read_bytes(file, MAX_BYTES) if data is None else data)
    if not candidates:
        raise InputError(Fault(file, None, "This workbook has no visible worksheet. Unhide one."))
    best = max(candidates, key=lambda candidate: _merit(candidate, keys))
    yield (first := _sheet(file, best, keys, strict))
    columns = set(map(column_key, first.header)) - {""}
    for other in candidates:
        if other.worksheet and other is not best:
            above_rows = _sample(other)[:-1]
            if any(2 * _matches(cells, columns) > len(columns) for cells in above_rows):
                yield _sheet(f"{file}[{other.worksheet}]", other, keys | columns, strict)


def _candidates(file: str, data: bytes) -> list[Candidate]:
    if len(data) > MAX_BYTES:
        limit = f"This sheet is over the limit of {MAX_BYTES >> 20} MB. Split it into smaller ones."
        raise InputError(Fault(file, None, limit))
    if data.startswith(SIGNATURES):
        from courseware.files.workbooks import worksheets

        return [
            Candidate(most, rows, worksheet=name) for most, rows, name in worksheets(file, data)
        ]
    from courseware.files.delimited import splittings

    return [Candidate(*splitting) for splitting in splittings(file, data)]


def _sheet(file: str, candidate: Candidate, keys: set[str], strict: bool) -> Sheet:
    rows = candidate.rows()
    top = list(islice(rows, _find_header(_sample(candidate), keys) + 1))
    if not top:
        raise InputError(Fault(file, None, "This sheet is empty. Add a row of column names."))
    line, cells = top[-1]
    if isinstance(cells, BrokenRow):
        raise InputError(Fault(file, line, cells.message))
    header = cells[: _extent(cells)]
    if strict:
        refuse_repeats(file, line, header)
    allowed = len(top) + MAX_ROWS
    if candidate.most > allowed and next(islice(candidate.rows(), allowed, None), None):
        message = f"This sheet is over the limit of {MAX_ROWS:,} rows. Split it, or take a sample."
        raise InputError(Fault(file, None, message))
    fitted = _fitted(file, rows, len(header), strict)
    return Sheet(file, header, line, candidate.delimiter, fitted, candidate.not_unicode)


def _sample(candidate: Candidate) -> list[list[str]]:
    """The first rows, down to any broken one: a wrong delimiter breaks every quoted row."""
    top = (cells for _, cells in islice(candidate.rows(), SAMPLE))
    return list(takewhile(lambda cells: not isinstance(cells, BrokenRow), top))


def _extent(cells: list[str]) -> int:
    """The number of cells, up to the last that holds something."""
    size = len(cells)
    while size and not cells[size - 1]:
        size -= 1
    return size


def _matches(cells: list[str], keys: set[str]) -> int:
    return len(keys.intersection(map(column_key, cells))) if keys else 0


def _find_header(rows: list[list[str]], keys: set[str]) -> int:
    """The row with most expected names, or else the first full row above the numbers."""
    if not rows:
        return 0
    extents = list(map(_extent, rows))
    usual = max(Counter(extents).items(), key=lambda pair: (pair[1], pair[0]))[0]
    full = [index for index, extent in enumerate(extents) if extent >= usual]
    body = next((i for i in full if any(map(NUMBER.fullmatch, rows[i]))), len(rows))
    matches = [_matches(cells, keys) for cells in rows]
    if most := max(matches):
        heads = [index for index, count in enumerate(matches) if count == most]
    else:
        heads = [index for index in range(body) if extents[index] >= min(usual, 2)]
        if body == len(rows):  # In a table of words, a wider row may as well be data.
            usual = usual // 2 + 1
    return max(heads or full, key=lambda index: min(extents[index], usual))


def _merit(candidate: Candidate, keys: set[str]) -> tuple[int, int]:
    """The expected names in a candidate's header, and then the rows that agree with it."""
    sample = _sample(candidate)
    if not (rows := sample[_find_header(sample, keys) :]):
        return -1, 1
    width = len(rows[0])
    if not candidate.delimiter:  # Of worksheets that hold a table, the first is the one meant.
        return _matches(rows[0], keys), (len(rows) > 1) + (width > 1)
    if width == 1 and re.search("[,;\t]", rows[0][0]):  # It was split in the wrong place.
        return -1, 0
    return _matches(rows[0], keys), sum(1 < len(cells) <= width for cells in rows)


def refuse_repeats(file: str, line: int, header: list[str]) -> None:
    first: dict[str, int] = {}
    faults = []
    for place, name in enumerate(header, start=1):
        key = column_key(name)
        if key and first.setdefault(key, place) != place:
            cause = f"Columns {first[key]} and {place} are both named {name[:60]!r}."
            faults.append(Fault(file, line, f"{cause} Rename or remove one."))
    if faults:
        raise InputError(*faults[:10])


def _fitted(file: str, rows: Iterable[Row], width: int, strict: bool) -> Iterator[Row]:
    for line, cells in rows:
        if strict and isinstance(cells, BrokenRow):
            raise InputError(Fault(file, line, cells.message))
        if len(cells) != width:
            del cells[max(_extent(cells), width) :]
            cells += [""] * (width - len(cells))
        yield line, cells
