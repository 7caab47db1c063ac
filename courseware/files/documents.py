"""Read TOML and JSON, and say where in them something stands."""

import codecs
import json
import os
import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

import tomli

from courseware.files.faults import Fault, InputError

SIZE_LIMIT = 1024 * 1024
CHUNK = 64 * 1024
DEEP_NAME = r"""(?m)^[ \t\[]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){50}"""
READ = os.O_RDONLY | getattr(os, "O_BINARY", 0)


class Document:
    def __init__(self, file: str, text: str, data: Any) -> None:
        self.file, self.text, self.data = file, text, data

    @cached_property
    def _lines(self) -> dict[tuple[str | int, ...], int]:
        from courseware.files.lines import locate

        return locate(self.text)

    def line(self, *place: str | int) -> int:
        """The line of a key, or of the nearest thing that holds it."""
        while place and place not in self._lines:
            place = place[:-1]
        return self._lines.get(place, 1)

    def fault(self, place: tuple[str | int, ...], message: str) -> Fault:
        return Fault(self.file, self.line(*place), message)


def read_text(file: str) -> str:
    return decode(file, read_bytes(file))


def read_bytes(file: str, limit: int = SIZE_LIMIT) -> bytes:
    """The whole file, or enough of it to show that it is over the limit."""
    try:
        # A file object would double the cost, which is paid for every learner in a class.
        handle = os.open(file, READ)
        try:
            data = os.read(handle, CHUNK)
            while len(data) <= limit and (chunk := os.read(handle, max(len(data), CHUNK))):
                data += chunk
        finally:
            os.close(handle)
    except OSError as error:
        raise InputError(cannot_read(file, error)) from None
    return data


def cannot_read(file: str, error: OSError) -> Fault:
    message = f"This cannot be read: {error.strerror}. Check its path and permissions."
    return Fault(file, None, message)


def encoding_of(data: bytes) -> str:
    """UTF-8, or the marked UTF-16 that PowerShell's `>` and Notepad's "Unicode" write."""
    return "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8"


def decode(file: str, data: bytes) -> str:
    if len(data) > SIZE_LIMIT:
        message = "This is over the 1 MB limit for a lesson or answer file. Is it the right file?"
        raise InputError(Fault(file, None, message))
    try:
        return data.decode(encoding_of(data)).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        message = "This is not UTF-8 text. Save it again with the encoding UTF-8."
        raise InputError(Fault(file, line, message)) from None


def parse_toml(file: str, text: str, parse_float: Callable[[str], Any]) -> Document:
    # tomli walks a table's whole name again for each key in it.
    if len(text) > CHUNK and re.search(DEEP_NAME, text):
        raise _too_much(file, RecursionError())
    try:
        return Document(file, text, tomli.loads(text, parse_float=parse_float))
    except tomli.TOMLDecodeError as error:
        source = text.split("\n")[error.lineno - 1].strip()
        message = _pasted(source) or _toml_cure(error.msg, source)
        raise InputError(Fault(file, error.lineno, message)) from None
    except (RecursionError, ValueError, ArithmeticError) as error:
        raise _too_much(file, error) from None


def parse_json(file: str, text: str) -> Document:
    """Numbers stay as the text that was typed."""
    try:
        return Document(file, text, _JSON.decode(text) if text.strip() else {})
    except json.JSONDecodeError as error:
        message = _pasted(text[error.pos :][:3]) or (
            f"This is not valid JSON: {error.msg}. Put names and arithmetic in straight double "
            'quotes, as in "a": "13/1000", with commas only between items.'
        )
        raise InputError(Fault(file, error.lineno, message)) from None
    except _Repeated as error:
        (key,) = error.args
        line = text.count("\n", 0, max(text.rfind(f'"{key}"'), 0)) + 1
        raise InputError(Fault(file, line, f"{key} is given twice. Keep one.")) from None
    except RecursionError as error:
        raise _too_much(file, error) from None


class _Repeated(Exception):
    pass


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise _Repeated(key)
        table[key] = value
    return table


_JSON = json.JSONDecoder(
    parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_unique
)


def _too_much(file: str, error: Exception) -> InputError:
    deep = isinstance(error, RecursionError)
    cause = "Tables or lists are nested too deeply" if deep else "A number is too large to read"
    return InputError(Fault(file, None, f"{cause}. Write the value more simply."))


def _pasted(source: str) -> str:
    """The cure for what copying from a page or a chat leaves behind, if this shows any."""
    if source.startswith("```"):
        return "This ``` belongs to the page that the text came from. Remove the line."
    if "\xa0" in re.split("[\"'#]", source)[0]:
        return "This line has a no-break space, as copied text often does. Type its spaces again."
    return ""


def _toml_cure(cause: str, source: str) -> str:
    key, equals, value = (part.strip() for part in source[:300].partition("="))
    if "\r" in source:
        return "Lines here end in CR alone. Save the file again with LF or CRLF line ends."
    if cause.startswith(("Cannot overwrite", "Cannot declare")):
        return f"{key} is given twice. Keep one."
    if cause.startswith(("Unescaped '\\'", "Invalid hex")):
        return "A backslash is special between double quotes. Use 'single quotes' for this text."
    value = re.split(r"\s#", value)[0].strip()
    if re.search("[“”‘’]", value[:1] + value[1:2] + value[-1:]):
        return 'These are curly quotes. Type straight ones: "like this".'
    if equals and not value:
        return f'{key} has no value. Give it one, or write {key} = "".'
    if equals and re.fullmatch(r"[\w.-]+", key, re.ASCII) and not re.search("[\"'{]", value):
        if value[0] != "[":
            return f'TOML cannot read this without quotes. Write {key} = "{value}".'
        if items := re.fullmatch(r"\[(.+)\]", value):
            quoted = ", ".join(f'"{item.strip()}"' for item in items[1].split(","))
            return f"TOML cannot read this without quotes. Write {key} = [{quoted}]."
    return (
        f'This is not valid TOML: {cause}. Write name = "value" on each line, '
        "and close every quote and bracket."
    )
