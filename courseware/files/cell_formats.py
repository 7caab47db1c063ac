"""The two number formats of xlsx that change what a cell says, which calamine does not give.

A typed 28% is stored as 0.28, and a learner shown as 007 may be stored as 7.
"""

import re
from xml.etree.ElementTree import Element, fromstring
from xml.parsers.expat import ParserCreate
from zipfile import ZipFile

BUILT_IN = {"9": "0%", "10": "0.00%"}  # ECMA-376 part 1, 18.8.30.
LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')


def cell_formats(archive: ZipFile, worksheet: str) -> dict[tuple[int, int], str]:
    """By row and column from 1: "%" for a percentage, or the zeros that a number is padded to."""
    if not {"xl/styles.xml", "xl/workbook.xml"} <= set(archive.namelist()):
        return {}
    styles = _styles(fromstring(archive.read("xl/styles.xml")))
    if not styles:  # As is usual, and then the worksheet need not be read twice.
        return {}
    formats = {}
    row = column = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column
        name = tag.rpartition(":")[2]
        if name == "row":
            row, column = int(attributes.get("r", row + 1)), 0
        elif name == "c":
            column = _column(attributes.get("r", "")) or column + 1
            if form := styles.get(attributes.get("s", "0")):
                formats[row, column] = form

    parser = ParserCreate()
    parser.StartElementHandler = start
    with archive.open(_part(archive, worksheet)) as stream:
        parser.ParseFile(stream)
    return formats


def _styles(root: Element) -> dict[str, str]:
    custom = root.iterfind("{*}numFmts/{*}numFmt")
    codes = BUILT_IN | {form.get("numFmtId", ""): form.get("formatCode", "") for form in custom}
    styles = {}
    for index, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        code = LITERALS.sub("", codes.get(style.get("numFmtId", ""), "")).split(";")[0]
        if "%" in code or re.fullmatch("00+", code):
            styles[str(index)] = "%" if "%" in code else code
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
