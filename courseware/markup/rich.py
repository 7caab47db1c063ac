"""An author's text that holds maths or pictures.

It is a `str` of plain Unicode, so whatever knows nothing of this shows it faithfully. Only a
lesson's own words make one: nothing is ever looked for in a filled-in value or a learner's text.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from courseware.markup.latex import LatexError, as_unicode

STAND_IN = "\ufffc([0-9]+)\ufffc"
MARKDOWN = r"[*`\[<|\\\n]|\b_|&#?\w+;|^[#>]"


class Maths(NamedTuple):
    latex: str
    display: bool = False  # On a line of its own.

    def __str__(self) -> str:
        try:
            return as_unicode(self.latex)
        except LatexError:
            return self.latex


class Picture(NamedTuple):
    description: str
    address: str  # A data: address, which holds the whole file. Empty if that cannot be used.

    def __str__(self) -> str:
        return f"[Picture: {self.description}]"


class Verbatim(NamedTuple):
    """A filled-in value that Markdown would act on."""

    text: str

    def __str__(self) -> str:
        return self.text


Piece = str | Maths | Picture | Verbatim


class Rich(str):
    pieces: tuple[Piece, ...]

    def __eq__(self, other: object) -> bool:
        """Two may read the same and look different, which a cache has to know."""
        return self.pieces == other.pieces if isinstance(other, Rich) else str(self) == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


def rich(pieces: Iterable[Piece]) -> str:
    """The pieces as one text, which is `Rich` only if it has to be."""
    pieces = list(pieces)
    plain = "".join(map(str, pieces))
    if {*map(type, pieces)} <= {str}:
        return plain
    text = Rich(plain)
    text.pieces = tuple(each for piece in pieces for each in pieces_of(piece))
    return text


def typeset(text: str) -> str:
    """The product's own words, in which every $ opens or closes maths."""
    return rich(Maths(part) if place % 2 else part for place, part in enumerate(text.split("$")))


def verbatim(value: str) -> str:
    return rich([Verbatim(value)]) if re.search(MARKDOWN, value) else value


def pieces_of(text: Piece) -> tuple[Piece, ...]:
    return text.pieces if isinstance(text, Rich) else (text,)


def join(between: str, texts: Iterable[str]) -> str:
    """Like `str.join`, which would keep only the plain text."""
    texts = [*texts]
    for text in texts:
        if type(text) is Rich:
            return rich([piece for each in texts for piece in (between, each)][1:])
    return between.join(texts)


def with_stand_ins(text: str) -> str:
    """The text with a mark for each piece that is not words, to be split or read as Markdown."""
    if not isinstance(text, Rich):
        return text
    return "".join(
        piece.replace("\ufffc", "") if isinstance(piece, str) else f"\ufffc{place}\ufffc"
        for place, piece in enumerate(text.pieces)
    )


def restored(part: str, whole: str) -> str:
    """A part of `with_stand_ins(whole)`, with its maths and pictures back in their places."""
    if not isinstance(whole, Rich):
        return part
    split = enumerate(re.split(STAND_IN, part))
    return rich(whole.pieces[int(each)] if place % 2 else each for place, each in split)


def lines_of(text: str) -> list[str]:
    return [restored(line, text) for line in with_stand_ins(text).splitlines()]
