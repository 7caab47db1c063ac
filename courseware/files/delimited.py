"""The rows of delimited text."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from functools import partial

from bs4.dammit import UnicodeDammit

from courseware.files.faults import Fault, InputError

DELIMITERS = "\t;,"  # The least likely to be part of a cell comes first, and wins a tie.
DECLARED = re.compile(r'"?sep=([^\r\n])"?[,;\t]*[\r\n]', re.IGNORECASE)
ENCODINGS = ["utf-8", "windows-1252"]

Rows = Iterator[tuple[int, list[str]]]


def splittings(file: str, data: bytes) -> list[tuple[str, int, Callable[[], Rows]]]:
    """For each delimiter that the text might have: it, a bound on the rows, and their reader."""
    if "\0" in (text := text_of(data)):
        raise InputError(Fault(file, None, "This is not text. Save it as “CSV UTF-8” or as .xlsx."))
    declared = DECLARED.match(text)
    most = text.count("\n") + text.count("\r") - text.count("\r\n") + 1
    # Held as UTF-8, since StringIO would take four bytes a character.
    rows = partial(_rows, file, text.encode(), bool(declared))
    return [(mark, most, partial(rows, mark)) for mark in (declared[1] if declared else DELIMITERS)]


def text_of(data: bytes) -> str:
    """Unicode, or the Windows-1252 of Excel's plain "CSV"."""
    return UnicodeDammit(data or b"\n", user_encodings=ENCODINGS).unicode_markup or ""


def _rows(file: str, data: bytes, declared: bool, delimiter: str) -> Rows:
    stream = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")
    if declared:
        stream.readline()
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = first = 1 + declared
    malformed = csv.Error  # Rows left unread are closed at exit, when the module may be gone.
    try:
        for record in reader:
            cells = list(map(str.strip, record))
            if any(cells):
                yield line, cells
            line = first + reader.line_num
    except malformed as error:
        message = (
            "A quoted cell in this row is not closed, or has text after its closing quote. "
            'Close it, and write a quote inside it as "".'
        )
        if "field limit" in str(error):
            message = (
                f"A cell in this row is over the limit of {csv.field_size_limit():,} characters. "
                "Shorten it, or close the quote that opens it."
            )
        raise InputError(Fault(file, line, message)) from None
