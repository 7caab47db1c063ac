"""The rows of a workbook, as the text that a person sees in its cells."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from courseware.files.cell_formats import cell_formats
from courseware.files.faults import Fault, InputError

MAX_UNPACKED = 2**30
DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, ExpatError, OSError, EOFError)
# What zipfile and the format reader raise on parts that are missing, locked or malformed.
MALFORMED = (LookupError, ValueError, RuntimeError)

Rows = Iterator[tuple[int, list[str]]]


def worksheets(file: str, data: bytes) -> Iterator[tuple[int, Callable[[], Rows], str]]:
    """For each visible worksheet: a bound on its rows, their reader, and its name."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        if archive and sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
            limit = "This workbook is over the limit of 1 GB unpacked. Save the sheet as CSV."
            raise InputError(Fault(file, None, limit))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                formats = cell_formats(archive, about.name) if archive else {}
                yield sheet.height, partial(_rows, sheet, formats), about.name
    except PasswordError:
        locked = "This workbook has a password. Save a copy without one."
        raise InputError(Fault(file, None, locked)) from None
    except (*DAMAGE, *MALFORMED) as error:
        message = "This workbook is damaged, or is not a workbook. Save it again as .xlsx or CSV."
        if "limit exceeded" in str(error):
            message = "This workbook's cells are spread too far. Delete those outside the table."
        raise InputError(Fault(file, None, message)) from None


def _rows(sheet: CalamineSheet, formats: Mapping[tuple[int, int], str]) -> Rows:
    # Calamine starts at the first row, but at the first column that is in use.
    _, left = sheet.start or (0, 0)
    rows: Iterable[Sequence[Any]] = sheet.iter_rows(preserve_errors=True)
    for line, values in enumerate(rows, start=1):
        cells = [
            _text(value, formats.get((line, column), ""))
            for column, value in enumerate(values, start=left + 1)
        ]
        if any(cells):
            yield line, cells


def _text(value: object, form: str) -> str:
    match value:
        case str():
            return value.strip()
        case bool():
            return str(value).upper()
        case int() | float():
            digits = f"{value:.15g}"  # All that Excel keeps: 0.1 + 0.2 is 0.3.
            if form == "%":
                return f"{Decimal(digits).scaleb(2):f}%"
            if "e" in digits and 1e-9 <= abs(value) < 1e21:
                digits = f"{Decimal(digits):f}"
            return digits.zfill(len(form)) if digits.isdigit() else digits
        case CellError():
            return value.value
        case date() if not isinstance(value, datetime):
            # Excel turns a typed 11/12 into a date, and 2027-11-12 would pass for arithmetic.
            return f"{value.day} {value:%b %Y}"
    return str(value)
