"""The rows of delimited text."""

import csv
import io
import logging
import re
from collections.abc import Callable, Iterator
from functools import partial

from bs4.dammit import UnicodeDammit

from courseware.files.faults import Fault, InputError

DELIMITERS = "\t;,"  # The least likely to be part of a cell comes first, and wins a tie.
DECLARED = re.compile(r'"?sep=([^\r\n])"?[,;\t]*[\r\n]', re.IGNORECASE)
RESAVE = "Save it as “CSV UTF-8” or as .xlsx."

Rows = Iterator[tuple[int, list[str]]]


def splittings(file: str, text: str) -> list[tuple[str, int, Callable[[], Rows]]]:
    """For each delimiter that the text might have: it, a bound on the rows, and their reader."""
    declared = DECLARED.match(text)
    most = text.count("\n") + text.count("\r") - text.count("\r\n") + 1
    # Held as UTF-8, since StringIO would take four bytes a character.
    rows = partial(_rows, file, text.encode(), bool(declared))
    return [(mark, most, partial(rows, mark)) for mark in (declared[1] if declared else DELIMITERS)]


def decode(file: str, data: bytes) -> tuple[str, bool]:
    """The text, and whether it is not Unicode but the Windows-1252 of Excel's plain "CSV"."""
    decoded = UnicodeDammit(data or b"\n", user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    known = encoding.startswith(("utf-", "windows-1252"))
    if not known or decoded.contains_replacement_characters or "\0" in text:
        raise InputError(Fault(file, None, f"This is not text in a known encoding. {RESAVE}"))
    # Other code pages look just the same, so the owner is shown a word to judge by.
    legacy = encoding == "windows-1252"
    if legacy and (accent := re.search(r"[^\x00-\x7f]", text)):
        at = accent.start()
        word = re.findall(r"\w*\Z", text[max(at - 20, 0) : at])[0]
        word += re.findall(r"^.\w*", text[at : at + 20])[0]
        message = f"This is not UTF-8, so it is read as Windows-1252. Is {word!r} wrong? {RESAVE}"
        logging.getLogger(__name__).warning("%s", Fault(file, text.count("\n", 0, at) + 1, message))
    return text, legacy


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
