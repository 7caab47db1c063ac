"""An author's Markdown as styled lines of text, for whatever cannot show HTML."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, Literal, NamedTuple

from courseware.course.markdown import parser
from courseware.figures import Table
from courseware.figures.cells import draw, line_text
from courseware.markup.rich import (
    Maths,
    Picture,
    Piece,
    Rich,
    pieces_of,
    restored,
    rich,
    with_stand_ins,
)

if TYPE_CHECKING:
    from markdown_it.token import Token

Style = Literal["strong", "em", "link", "code", "heading", "quote", "bullet", "rule"]
MARKS: dict[str, Style] = {"strong_open": "strong", "em_open": "em", "link_open": "link"}
TABLE_WIDTH = 70


class Span(NamedTuple):
    text: str
    styles: tuple[Style, ...] = ()


class Paragraph(NamedTuple):
    """With no spans, it is the blank line between two others."""

    spans: tuple[Span, ...] = ()
    lead: tuple[Span, ...] = ()  # Before the first line, such as a bullet.
    hang: tuple[Span, ...] = ()  # Before the others.
    wraps: bool = True

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


@lru_cache(256, typed=True)
def paragraphs(markdown: str) -> tuple[Paragraph, ...]:
    return tuple(_paragraphs(markdown)) if markdown else ()


def _paragraphs(markdown: str) -> Iterator[Paragraph]:
    margins: list[tuple[Span, Span]] = []  # For each open quote or item: its lead and its hang.
    rows: list[list[str]] = []
    heading: tuple[Style, ...] = ()

    def paragraph(*spans: Span, wraps: bool = True) -> Paragraph:
        lead, hang = (tuple(margin[side] for margin in margins) for side in (0, 1))
        margins[:] = [(later, later) for _, later in margins]
        return Paragraph(spans, lead, hang, wraps)

    for index, token in enumerate(parser().parse(with_stand_ins(markdown))):
        if index and token.level == 0 and token.nesting >= 0:
            yield Paragraph()
        match token.type:
            case "blockquote_open":
                margins.append((bar := Span("  ┃ ", ("quote",)), bar))
            case "list_item_open":
                mark = f"{token.info}. " if token.info else "• "
                margins.append((Span(mark, ("bullet",)), Span(" " * len(mark))))
            case "blockquote_close" | "list_item_close":
                margins.pop()
            case "heading_open" | "heading_close":
                heading = ("heading",) if token.nesting > 0 else ()
            case "tr_open":
                rows.append([])
            case "table_close":
                for line in draw(Table("", rows[0], rows[1:]), TABLE_WIDTH, 0):
                    yield paragraph(Span(line_text(line)), wraps=False)
                rows = []
            case "inline" if rows:
                rows[-1].append(restored("".join(x.text for x in _spans(token, ())), markdown))
            case "inline":
                for spans in _lines(_spans(token, heading), markdown):
                    yield paragraph(*spans)
            case "fence" | "code_block":
                for text in token.content.expandtabs(4).splitlines():
                    yield paragraph(Span(f"  {restored(text, markdown)}", ("code",)), wraps=False)
            case "hr":
                yield paragraph(Span("───", ("rule",)))


def _lines(spans: Iterator[Span], markdown: str) -> Iterator[list[Span]]:
    """A paragraph's spans, parted so that displayed maths and pictures stand by themselves."""
    if not isinstance(markdown, Rich):
        yield list(spans)
        return
    pieces = [(x, styles) for text, styles in spans for x in pieces_of(restored(text, markdown))]
    for alone, run in groupby(pieces, lambda pair: _stands_alone(pair[0])):
        line = [Span(rich([piece]), styles) for piece, styles in run if piece]
        if alone:
            yield from ([Span("  "), span] for span in line)
        elif any(span.text.strip() for span in line):
            yield [line[0]._replace(text=line[0].text.lstrip()), *line[1:]]


def _stands_alone(piece: Piece) -> bool:
    return isinstance(piece, Picture) or (isinstance(piece, Maths) and piece.display)


def _spans(inline: "Token", around: tuple[Style, ...]) -> Iterator[Span]:
    opened: list[tuple[Style, str]] = []  # Each open mark, and the text that ends it.
    for token in inline.children or ():
        text = token.content
        if token.nesting > 0:
            address = str(token.attrs.get("href", ""))
            ending = f" ({address})" if address and token.info != "auto" else ""
            opened.append((MARKS[token.type], ending))
        elif token.nesting < 0:
            text = opened.pop()[1]
        elif token.type.endswith("break"):
            text = "\n" if token.type == "hardbreak" else " "
        styles = (*around, *(style for style, _ in opened))
        if text:
            yield Span(text, (*styles, "code") if token.type == "code_inline" else styles)
