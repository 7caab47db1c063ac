"""Read one column of a data file as numbers or as categories, and never guess in silence."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from courseware.files import Fault, InputError
from courseware.files.sheets import Sheet
from courseware.trees.arrays import Floats

# A column is held as one string, a tenth the size of a list. No decoded text holds a surrogate.
GAP = "\ud800"
CHUNK = 2048
MISSING = {"", "?", ".", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"}
GAPS_AS_NAN = dict.fromkeys(MISSING, "nan")
LARGEST = 1e60
OTHER = {".": ",", ",": "."}
NAMES = {".": "point", ",": "comma"}
SPACES = " \u00a0\u202f\u2009'’"
# The sign and digits of a number, inside what a spreadsheet's formats put around them.
DRESSED = re.compile(
    rf"([-+−]?)\s?[$€£¥]?\s?([-+−]?)([\d.,](?:[\d.,{SPACES}]*[\d.])?)([eE][-+]?\d+)?\s?([%$€£¥]?)"
)
DIGITS = {
    mark: re.compile(rf"(?:[1-9]\d{{0,2}}(?:[{other}{SPACES}]\d{{3}})+|\d*)(?:[{mark}]\d*)?")
    for mark, other in OTHER.items()
}
DOUBTFUL = r"[1-9]\d{0,2}[%s]\d{3}(?![\d.,eE])"
LEAD, TAIL = rf"{GAP}[-+−($€£¥\s]*", rf"[\s)%$€£¥]{{0,4}}(?={GAP}|$)"
BRACKETED = re.compile(
    r"([$€£¥]?)\s?\(\s?([^-+−()]+?)\s?\)(\s?[%$€£¥]?)"
)  # A negative, in accounts.


class DataColumn(NamedTuple):
    name: str
    values: Floats  # Numbers, or places in `levels`. NaN is missing.
    levels: tuple[str, ...] = ()  # Empty for numbers.
    note: str = ""


class Cells:
    """A sheet's cells, by column."""

    def __init__(self, sheet: Sheet, decimal: str | None = None, *, lab: bool = False) -> None:
        """A lab's keys must never move, so for one `(12)` stays text and `2.267` a decimal."""
        self.lab = lab
        self.sheet, self.decimal = sheet, decimal
        self.lines: list[int] = []
        parts: list[list[str]] = [[] for _ in sheet.header]
        while chunk := list(islice(self._rows(), CHUNK)):
            for part, cells in zip(parts, zip(*chunk, strict=True), strict=True):
                part.append(GAP.join(cells))
        if len(self.lines) < 2:
            message = "A tree needs at least two rows of data under this header. Add more."
            raise InputError(Fault(sheet.file, sheet.header_line, message))
        parts.reverse()
        self._hold([GAP + GAP.join(parts.pop()) for _ in sheet.header])

    def _hold(self, texts: list[str]) -> None:
        self.texts = list(map(_without_unit, texts))
        self.marks = list(map(_decimal_marks, self.texts))
        self.file_marks = set("" if self.sheet.delimiter else ".").union(*self.marks)
        self._numbers: dict[int, Floats] = {}

    def drop(self, rows: Sequence[int]) -> None:
        """Forget the rows at these places."""
        kept = np.isin(np.arange(len(self.lines)), rows, invert=True).tolist()
        self.lines = list(compress(self.lines, kept))
        self._hold([GAP + GAP.join(compress(text[1:].split(GAP), kept)) for text in self.texts])

    def _rows(self) -> Iterator[list[str]]:
        width = len(self.sheet.header)
        for line, cells in self.sheet.rows:
            if len(cells) > width:
                message = (
                    f"This row has {len(cells)} cells, but the header names {width} columns. "
                    "Name every column, and put quotes around a cell that holds the separator."
                )
                raise InputError(Fault(self.sheet.file, line, message))
            self.lines.append(line)
            yield cells

    def numbers(self, index: int) -> Floats:
        """A column's numbers, with NaN for a gap or a word."""
        if index not in self._numbers:
            text, mark = self.texts[index], self._mark(index)
            if not re.search(rf"{LEAD}[.,]?\d", text):
                return np.full(len(self.lines), math.nan)
            cells = text[1:].split(GAP)
            if (values := _plain_numbers(text, cells, mark)) is None:
                read = {cell: read_number(cell, mark) for cell in set(cells)}
                read |= {cell: None for cell in read if self.lab and "(" in cell}
                values = np.array([read[cell] for cell in cells], dtype=float)
            self._numbers[index] = values
        return self._numbers[index]

    def column(self, index: int, *, categorical: bool = False) -> DataColumn:
        name, text, values = self.sheet.header[index], self.texts[index], self.numbers(index)
        unread = np.isnan(values)
        cells = text[1:].split(GAP) if categorical or unread.any() else []
        if categorical or unread.all():
            return _categories(name, cells)
        words = Counter(cell for cell in compress(cells, unread.tolist()) if cell not in MISSING)
        strays = words.total()
        present = strays + int((~unread).sum())
        if 2 * strays > present:
            return _categories(name, cells)
        if words:
            first = next(iter(words))
            line, word = self.lines[cells.index(first)], _quoted(first)
            # Doors of 2, 3, 4 and "5more" are categories; a few words among measurements are not.
            if strays > max(2, present // 20) and len(set(cells) - MISSING) <= 10 * len(words):
                note = f"{name} is read as categories: line {line} has {word} among its numbers."
                return _categories(name, cells)._replace(note=note)
            message = (
                f"{name} holds numbers, but here it has {word}. Correct it, or write NA if it is "
                "missing. Or name the column after --categorical or --ignore."
            )
            raise InputError(Fault(self.sheet.file, line, message))
        return DataColumn(name, values, note=self._thousands_note(index))

    def _mark(self, index: int) -> str:
        """The column's decimal mark, or the likelier one where no number shows it."""
        if len(marks := self._evidence(index)) == 1:
            return min(marks)
        # Tabs are used with either mark, and 2.267 beside 681 may well be thousands.
        grouped = self.sheet.delimiter == "\t" and _may_group_by_points(self.texts[index])
        return "," if self.sheet.decimal_commas or (grouped and not self.lab) else "."

    def _evidence(self, index: int) -> set[str]:
        return {self.decimal} if self.decimal else self.marks[index] or self.file_marks

    def _thousands_note(self, index: int) -> str:
        """How a number such as 1,234 was read. It is an error if no other number settles that."""
        mark, text = self._mark(index), self.texts[index]
        if self.decimal or OTHER[mark] not in text:
            return ""
        if not (doubt := re.search(LEAD + DOUBTFUL % OTHER[mark], text)):
            return ""
        line = self.lines[text.count(GAP, 0, doubt.start())]
        name, cell, other = self.sheet.header[index], doubt[0][1:].replace("(", "-"), OTHER[mark]
        large, small = cell.replace(other, ""), cell.replace(other, ".").rstrip("0").rstrip(".")
        if self._evidence(index) == {mark}:
            return (
                f"In {name}, {cell} on line {line} is read as {large}, "
                f"since other numbers have a decimal {NAMES[mark]}."
            )
        message = (
            f"In {name}, {cell} could be {large} or the decimal {small}. Remove the thousands "
            "separators, or say which mark is meant with --decimal point or --decimal comma."
        )
        raise InputError(Fault(self.sheet.file, line, message))


def _may_group_by_points(text: str) -> bool:
    return "." in text and bool(re.search(rf"{LEAD}\d+(?:\.\d{{3}}\.|{TAIL})", text))


def _decimal_marks(text: str) -> set[str]:
    """The marks that some cell here can have only as its decimal mark."""
    return {
        mark
        for mark, other in OTHER.items()
        if mark in text
        and re.search(
            rf"{LEAD}(?!{DOUBTFUL % mark})\d*(?:[{other}{SPACES}]\d{{3}})*[{mark}]\d+"
            rf"(?:[eE][-+]?\d+)?{TAIL}",
            text,
        )
    }


def _plain_numbers(text: str, cells: list[str], mark: str) -> Floats | None:
    """The fast way, for a column of nothing but undressed numbers and gaps."""
    if "_" in text or OTHER[mark] in text:  # Python reads 1_3 as 13.
        return None
    if mark == "," and mark in text:
        cells = text[1:].replace(",", ".").split(GAP)
    with suppress(ValueError):
        values = np.fromiter(map(float, map(GAPS_AS_NAN.get, cells, cells)), float, len(cells))
        if not (np.abs(values) > LARGEST).any():
            return values
    return None


def read_number(cell: str, mark: str = ".") -> float | None:
    if "(" in cell and (negative := BRACKETED.fullmatch(cell)):
        cell = "-" + "".join(negative.groups())
    if not (parts := DRESSED.fullmatch(cell)):
        return None
    before, after, digits, exponent, unit = parts.groups("")
    for each in (mark, OTHER[mark]):
        if DIGITS[each].fullmatch(digits):
            bare = re.sub(rf"[^\d{each}]", "", digits).replace(",", ".")
            with suppress(ValueError):
                value = float((before + after).replace("−", "-") + bare + exponent)
                return None if abs(value) > LARGEST else value / 100 if unit == "%" else value
    return None


def _categories(name: str, cells: Sequence[str]) -> DataColumn:
    spelling = {cell: unicodedata.normalize("NFC", cell) for cell in set(cells) - MISSING}
    levels = tuple(sorted(set(spelling.values())))
    place = {level: code for code, level in enumerate(levels)}
    codes = {cell: place[level] for cell, level in spelling.items()}
    values = np.array([codes.get(cell, math.nan) for cell in cells], dtype=float)
    first: dict[str, str] = {}
    for level in levels:
        if (twin := first.setdefault(_loosely(level), level)) != level:
            note = f"{name} has both {_quoted(twin)} and {_quoted(level)}, which are kept apart."
            return DataColumn(name, values, levels, note)
    return DataColumn(name, values, levels)


def _loosely(level: str) -> str:
    return unicodedata.normalize("NFKC", level).casefold().rstrip(".")


def _without_unit(text: str) -> str:
    """A column of "39.1 mm" and "40 mm" as its numbers, if it has one unit throughout."""
    first = re.match(rf"(?:{GAP}(?:NA)?)*+[-+]?[\d.,]+( [^\W\d_]{{1,3}})(?={GAP}|$)", text)
    if not first or not all(c in MISSING or c.endswith(first[1]) for c in text.split(GAP)):
        return text
    bare = re.sub(rf"{first[1]}(?={GAP}|$)", "", text)
    return bare if all(c in MISSING or DRESSED.fullmatch(c) for c in bare.split(GAP)) else text


def _quoted(cell: str) -> str:
    return f"“{cell[:40]}{'…' if len(cell) > 40 else ''}”"
