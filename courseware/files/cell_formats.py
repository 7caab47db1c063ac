"""What changes a cell's meaning in an xlsx or ods workbook, and calamine does not give.

A typed 28% is stored as 0.28, a learner shown as 007 may be stored as 7, and a program that
writes a formula may store no result for it.
"""

import re
from collections.abc import Callable
from itertools import product
from xml.etree.ElementTree import Element, fromstring
from xml.parsers.expat import ParserCreate
from zipfile import ZipFile

# By row and column from 1: PERCENT, UNCALCULATED, or the zeros that a number is padded to.
Formats = dict[tuple[int, int], str]
PERCENT, UNCALCULATED = "%", "="

BUILT_IN = {"9": "0%", "10": "0.00%"}  # ECMA-376 part 1, 18.8.30.
LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
CHUNK = 2**20
CELL_LIMIT = 20_000_000  # One element of an ods file can stand for any number of cells.


def xlsx_formats(archive: ZipFile, worksheet: str) -> Formats:
    has_styles = "xl/styles.xml" in archive.namelist()
    styles = _styles(fromstring(archive.read("xl/styles.xml"))) if has_styles else {}
    part = _part(archive, worksheet)
    has_formulas = _mentions(archive, part, rb"f>")
    if not styles and not has_formulas:
        return {}  # As is usual, and then the worksheet need not be parsed twice.
    # XlsxWriter stores 0 for every formula, and asks for the results to be worked out on opening.
    stale = re.search(rb'fullCalcOnLoad="(1|true)"', archive.read("xl/workbook.xml"))
    formats: Formats = {}
    row = column = 0
    is_text = has_formula = False

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, is_text, has_formula
        if name == "row":
            row, column = int(attributes.get("r", row + 1)), 0
        elif name == "c":
            column = _column(attributes.get("r", "")) or column + 1
            is_text, has_formula = attributes.get("t") == "str", False
            if form := styles.get(attributes.get("s", "0")):
                formats[row, column] = form
        elif name == "f":
            has_formula = True

    def end(name: str, text: str) -> None:
        nonlocal has_formula
        if name == "v" and (is_text or text) and not (stale and text == "0"):
            has_formula = False
        elif name == "c" and has_formula:
            formats[row, column] = UNCALCULATED

    _parse(archive, part, start, end if has_formulas else None)
    return formats


def ods_formats(archive: ZipFile) -> dict[str, Formats]:
    """By worksheet. Each cell holds its type and the text that it shows, so no style is read."""
    worksheets: dict[str, Formats] = {}
    if not _mentions(archive, "content.xml", rb'"percentage"|:formula=|p>0\d'):
        return worksheets
    formats: Formats = {}
    cell: dict[str, str] = {}
    rows = columns = range(1, 1)
    shown: str | None = None

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal formats, cell, rows, columns, shown
        if name == "table":
            formats, rows = worksheets.setdefault(attributes["table:name"], {}), range(1, 1)
        elif name == "table-row":
            rows = _following(rows, attributes.get("table:number-rows-repeated", "1"))
            columns = range(1, 1)
        elif name in ("table-cell", "covered-table-cell"):
            columns = _following(columns, attributes.get("table:number-columns-repeated", "1"))
            cell, shown = attributes, None

    def end(name: str, text: str) -> None:
        nonlocal shown
        if name == "p":
            shown = text
        elif name == "table-cell" and (form := _ods_format(cell, shown)):
            if len(formats) + len(rows) * len(columns) > CELL_LIMIT:
                raise ValueError("limit exceeded")
            formats.update(dict.fromkeys(product(rows, columns), form))

    _parse(archive, "content.xml", start, end)
    return worksheets


def _ods_format(cell: dict[str, str], shown: str | None) -> str:
    kind = cell.get("office:value-type")
    if kind == "percentage":
        return PERCENT
    if kind == "float" and shown and re.fullmatch(r"0\d+", shown):
        return "0" * len(shown)
    # LibreOffice gives no type, but an empty paragraph, to a formula whose result is "".
    return UNCALCULATED if not kind and shown is None and "table:formula" in cell else ""


def _following(span: range, count: str) -> range:
    return range(span.stop, span.stop + int(count))


def _mentions(archive: ZipFile, part: str, pattern: bytes) -> bool:
    tail = b""
    with archive.open(part) as stream:
        while chunk := stream.read(CHUNK):
            if re.search(pattern, tail + chunk):
                return True
            tail = chunk[-20:]
    return False


def _parse(
    archive: ZipFile,
    part: str,
    start: Callable[[str, dict[str, str]], None],
    end: Callable[[str, str], None] | None,
) -> None:
    """Tell of each element by its name without a prefix: its attributes, and then its text."""
    text: list[str] = []

    def opened(tag: str, attributes: dict[str, str]) -> None:
        text.clear()
        start(tag.rpartition(":")[2], attributes)

    parser = ParserCreate()
    parser.StartElementHandler = opened
    if end:
        parser.CharacterDataHandler = text.append
        parser.EndElementHandler = lambda tag: end(tag.rpartition(":")[2], "".join(text))
    with archive.open(part) as stream:
        parser.ParseFile(stream)


def _styles(root: Element) -> dict[str, str]:
    custom = root.iterfind("{*}numFmts/{*}numFmt")
    codes = BUILT_IN | {form.get("numFmtId", ""): form.get("formatCode", "") for form in custom}
    styles = {}
    for index, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        code = LITERALS.sub("", codes.get(style.get("numFmtId", ""), "")).split(";")[0]
        if "%" in code or re.fullmatch("00+", code):
            styles[str(index)] = PERCENT if "%" in code else code
    return styles


def _part(archive: ZipFile, worksheet: str) -> str:
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    ids = {s.get("name"): value for s in sheets for key, value in s.items() if key.endswith("}id")}
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {link.get("Id"): link.get("Target", "") for link in links}[ids[worksheet]]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _column(reference: str) -> int:
    number = 0
    for letter in reference.rstrip("0123456789").upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number
