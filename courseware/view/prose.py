"""An author's Markdown as styled lines of text, for whatever cannot show HTML."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from courseware.course.markdown import parser
from courseware.figures import Table
from courseware.figures.cells import draw, line_text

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


@lru_cache(256)
def paragraphs(markdown: str) -> tuple[Paragraph, ...]:
    return tuple(_paragraphs(parser().parse(markdown))) if markdown else ()


def _paragraphs(tokens: "Sequence[Token]") -> Iterator[Paragraph]:
    margins: list[tuple[Span, Span]] = []  # For each open quote or item: its lead and its hang.
    rows: list[list[str]] = []
    heading: tuple[Style, ...] = ()

    def paragraph(*spans: Span, wraps: bool = True) -> Paragraph:
        lead, hang = (tuple(margin[side] for margin in margins) for side in (0, 1))
        margins[:] = [(later, later) for _, later in margins]
        return Paragraph(spans, lead, hang, wraps)

    for index, token in enumerate(tokens):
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
                rows[-1].append("".join(span.text for span in _spans(token, ())))
            case "inline":
                yield paragraph(*_spans(token, heading))
            case "fence" | "code_block":
                for text in token.content.expandtabs(4).splitlines():
                    yield paragraph(Span(f"  {text}", ("code",)), wraps=False)
            case "hr":
                yield paragraph(Span("───", ("rule",)))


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
