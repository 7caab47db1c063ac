"""Measure and fit text as a terminal shows it."""

import re
from functools import lru_cache
from unicodedata import category, east_asian_width

from courseware.files.writing import printable

NUMERIC = re.compile(r"[≈<>≤≥±]? ?[-+−]?(\.?\d[\d.,/%±×\s]*(e[-+]?\d+)?|∞|inf|nan)|[-–—?…]|")


def one_line(text: str) -> str:
    """The text with its line breaks as spaces, and nothing that a terminal or XML would act on."""
    return text if text.isprintable() else printable(" ".join(text.split()))


@lru_cache(4096)  # A held key draws much the same labels again and again.
def width_of(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_cells, text))


def _cells(letter: str) -> int:
    if category(letter) in ("Mn", "Me", "Cf"):
        return int(letter == "\ufe0f")  # Which widens the letter before it into an emoji.
    return 2 if east_asian_width(letter) in "WF" else 1


def clip(text: str, width: int) -> str:
    if width_of(text) <= width:
        return text
    return _head(text, width - 1) + "…" if width > 0 else ""


def abridge(text: str, width: int) -> str:
    """Like `clip`, but keeps the end, where names such as price-1 and price-2 differ."""
    if width_of(text) <= width:
        return text
    end = _head(text[::-1], width // 3)[::-1]
    return clip(text, width - width_of(end)) + end


def _head(text: str, width: int) -> str:
    for index, letter in enumerate(text):
        width -= _cells(letter)
        if width < 0:
            return text[:index]
    return text


def pad(text: str, width: int, *, right: bool = False) -> str:
    room = " " * (width - width_of(text))
    return room + text if right else text + room


def wrap(text: str, width: int) -> list[str]:
    """Like textwrap's, which counts a wide character as one cell."""
    if width_of(text) <= width:
        return [text]
    lines: list[str] = []
    for word in text.split():
        if lines and width_of(lines[-1]) + 1 + width_of(word) <= width:
            lines[-1] += f" {word}"
            continue
        while word:
            lines.append(_head(word, width) or word[0])
            word = word[len(lines[-1]) :]
    return lines or [""]


def all_numbers(column: list[str]) -> bool:
    """Whether a table's column should be aligned right."""
    return all(map(NUMERIC.fullmatch, column))
