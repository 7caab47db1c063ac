"""An author's Markdown as blocks of text."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from textual.content import Content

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


@lru_cache(256)
def prose(markdown: str) -> Sequence[Block]:
    return [Block(*map(_styled, (x.spans, x.lead, x.hang))) for x in paragraphs(markdown)]


def _styled(spans: Iterable[Span]) -> Content:
    return EMPTY.join(plain(text, " ".join(INKS[x] for x in styles)) for text, styles in spans)
