"""An author's Markdown as blocks of text."""

import os
from collections.abc import Iterable, Sequence
from functools import lru_cache

from textual.content import Content

from courseware.markup.rich import Picture, pieces_of
from courseware.tui.text import EMPTY, Block, plain
from courseware.view.prose import Span, Style, paragraphs

INKS: dict[Style, str] = {
    "strong": "bold",
    "em": "italic",
    "link": "underline",
    "code": "$accent",
    "heading": "bold $primary",
    "quote": "$accent",
    "bullet": "$primary",
    "rule": "$line",
}


@lru_cache(256, typed=True)
def prose(markdown: str) -> Sequence[Block]:
    blocks = []
    for each in paragraphs(markdown):
        body, lead, hang = map(_styled, (each.spans, each.lead, each.hang))
        drawn = (picture for span in each.spans for picture in pictures(span.text))
        blocks += [*(x._replace(lead=hang, hang=hang) for x in drawn), Block(body, lead, hang)]
    return blocks


def pictures(text: str) -> list[Block]:
    """Those in this text that a terminal can draw. Their descriptions stay in the text."""
    if "NO_COLOR" in os.environ:
        return []
    addresses = (piece.address for piece in pieces_of(text) if isinstance(piece, Picture))
    return [Block(picture=x) for x in addresses if x.startswith(("data:image/png", "data:image/j"))]


def _styled(spans: Iterable[Span]) -> Content:
    return EMPTY.join(plain(text, " ".join(INKS[x] for x in styles)) for text, styles in spans)
