"""The rows of a workbook, as the text that a person sees in its cells."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import partial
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

from courseware.files.cell_formats import PERCENT, UNCALCULATED, Formats, ods_formats, xlsx_formats
from courseware.files.cells import Row, Uncalculated, Unformatted
from courseware.files.faults import Fault, InputError

MAX_UNPACKED = 2**30
DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, ExpatError, OSError, EOFError)
# What zipfile and the format reader raise on parts that are missing, locked or malformed.
MALFORMED = (LookupError, ValueError, RuntimeError)
UNKNOWN = "?"  # The format of every cell in xls and xlsb.


def worksheets(file: str, data: bytes) -> Iterator[tuple[int, Callable[[], Iterator[Row]], str]]:
    """For each visible worksheet: a bound on its rows, their reader, and its name."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        if archive and sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
            limit = "This workbook is over the limit of 1 GB unpacked. Save the sheet as CSV."
            raise InputError(Fault(file, None, limit))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        formats_of = _format_reader(archive)
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                worksheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                rows = partial(_rows, worksheet, formats_of(about.name))
                yield worksheet.height, rows, about.name
    except PasswordError:
        locked = "This workbook has a password. Save a copy without one."
        raise InputError(Fault(file, None, locked)) from None
    except (*DAMAGE, *MALFORMED) as error:
        message = "This workbook is damaged, or is not a workbook. Save it again as .xlsx or CSV."
        if "limit exceeded" in str(error):
            message = "This workbook's cells are spread too far. Delete those outside the table."
        raise InputError(Fault(file, None, message)) from None


def _format_reader(archive: zipfile.ZipFile | None) -> Callable[[str], Formats | None]:
    """What gives a worksheet's formats by its name, or None if they cannot be read."""
    if archive and "xl/workbook.xml" in archive.namelist():
        return partial(xlsx_formats, archive)
    if archive and "content.xml" in archive.namelist():
        by_worksheet = ods_formats(archive)
        return lambda name: by_worksheet.get(name, {})
    return lambda _: None


def _rows(worksheet: CalamineSheet, formats: Formats | None) -> Iterator[Row]:
    usual, formats = UNKNOWN if formats is None else "", formats or {}
    # Calamine starts at the first row, but at the first column that is in use.
    _, left = worksheet.start or (0, 0)
    rows: Iterable[Sequence[object]] = worksheet.iter_rows(preserve_errors=True)
    for line, values in enumerate(rows, start=1):
        cells = [
            _text(value, formats.get((line, column), usual))
            for column, value in enumerate(values, start=left + 1)
        ]
        if any(cells):
            yield line, cells


def _text(value: object, form: str) -> str:
    if form == UNCALCULATED:
        return Uncalculated()
    match value:
        case str():
            return value.strip()
        case bool():
            return str(value).upper()
        case int() | float():
            digits = f"{value:.15g}"  # All that Excel keeps: 0.1 + 0.2 is 0.3.
            if form == PERCENT:
                return f"{Decimal(digits).scaleb(2):f}%"
            if "e" in digits and 1e-9 <= abs(value) < 1e21:
                digits = f"{Decimal(digits):f}"
            if form == UNKNOWN:
                return Unformatted(digits)
            return digits.zfill(len(form)) if digits.isdigit() else digits
        case CellError():
            return value.value
        case date() if not isinstance(value, datetime):
            # Excel turns a typed 11/12 into a date, and 2027-11-12 would pass for arithmetic.
            return f"{value.day} {value:%b %Y}"
    return str(value)
