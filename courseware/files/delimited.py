"""The rows of delimited text."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, tee

from bs4.dammit import UnicodeDammit

from courseware.files.cells import BrokenRow, Row
from courseware.files.faults import Fault, InputError

DELIMITERS = "\t;,"  # The least likely to be part of a cell comes first, and wins a tie.
DECLARED = re.compile(r'"?sep=([^\r\n])"?[,;\t]*[\r\n]', re.IGNORECASE)
ENCODINGS = ["utf-8", "windows-1252"]
UNPAIRED = (
    "A quoted cell in this row is not closed, or has text after its closing quote. "
    'Close it, and write a quote inside it as "".'
)
TOO_LONG = (
    f"A cell in this row is over the limit of {csv.field_size_limit():,} characters. "
    "Shorten it, or close the quote that opens it."
)


def splittings(
    file: str, data: bytes
) -> Iterator[tuple[int, Callable[[], Iterator[Row]], str, bool]]:
    """For each delimiter that the text might have: a bound on the rows, their reader, the
    delimiter, and whether a code page had to be assumed."""
    decoded = _decoded(data)
    if "\0" in (text := decoded.unicode_markup or ""):
        raise InputError(Fault(file, None, "This is not text. Save it as “CSV UTF-8” or as .xlsx."))
    not_unicode = not (decoded.original_encoding or "").startswith("utf")
    declared = DECLARED.match(text)
    most = text.count("\n") + text.count("\r") - text.count("\r\n") + 1
    # Held as UTF-8, since StringIO would take four bytes a character.
    rows = partial(_rows, text.encode(), 2 if declared else 1)
    for delimiter in declared[1] if declared else DELIMITERS:
        yield most, partial(rows, delimiter), delimiter, not_unicode


def text_of(data: bytes) -> str:
    """Unicode, or the Windows-1252 of Excel's plain "CSV"."""
    return _decoded(data).unicode_markup or ""


def _decoded(data: bytes) -> UnicodeDammit:
    return UnicodeDammit(data or b"\n", user_encodings=ENCODINGS)


def _rows(data: bytes, first_line: int, delimiter: str) -> Iterator[Row]:
    """A line with a stray quote is a BrokenRow, and reading goes on from the line below it."""
    ahead, behind = (_lines(data, first_line) for _ in range(2))
    malformed = csv.Error  # Rows left unread are closed at exit, when the module may be gone.
    while True:
        reader = csv.reader(ahead, delimiter=delimiter, skipinitialspace=True, strict=True)
        line = first_line
        try:
            for record in reader:
                cells = list(map(str.strip, record))
                if any(cells):
                    yield line, cells
                line = first_line + reader.line_num
            return
        except malformed as error:
            message = TOO_LONG if "field limit" in str(error) else UNPAIRED
        yield line, _mended(next(islice(behind, line - first_line, None)), delimiter, message)
        first_line = line + 1
        ahead, behind = tee(behind)


def _lines(data: bytes, first_line: int) -> Iterator[str]:
    stream = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")
    return islice(stream, first_line - 1, None)


def _mended(text: str, delimiter: str, message: str) -> list[str]:
    """The cells of one faulty line. Spaces after a closing quote do no harm."""

    def split(line: str) -> Iterable[str]:
        reader = csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True)
        return map(str.strip, next(reader, []))

    with suppress(csv.Error):
        return list(split(re.sub(rf'" +(?={re.escape(delimiter)}|[\r\n]*$)', '"', text)))
    return BrokenRow((cell.strip().strip('"') for cell in text.split(delimiter)), message)
