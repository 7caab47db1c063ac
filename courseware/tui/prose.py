"""An author's Markdown as blocks of text."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from textual.content import Content

from courseware.course.markdown import parser
from courseware.figures import Table
from courseware.figures.cells import draw, line_text
from courseware.tui.text import EMPTY, GAP, Block, line, plain

if TYPE_CHECKING:
    from markdown_it.token import Token

MARKS = {"strong": "bold", "em": "italic", "link": "underline"}
TABLE_WIDTH = 70


@lru_cache(256)
def prose(markdown: str) -> Sequence[Block]:
    return list(_blocks(parser().parse(markdown))) if markdown else []


def _blocks(tokens: "list[Token]") -> Iterator[Block]:
    margins: list[tuple[Content, Content]] = []  # For each open quote or item: lead and hang.
    rows: list[list[str]] = []
    style = ""

    def block(body: Content) -> Block:
        lead, hang = (EMPTY.join(margin[side] for margin in margins) for side in (0, 1))
        margins[:] = [(later, later) for _, later in margins]
        return Block(body, lead, hang)

    for index, token in enumerate(tokens):
        if index and token.level == 0 and token.nesting >= 0:
            yield GAP
        match token.type:
            case "blockquote_open":
                margins.append((plain("  ┃ ", "$accent"),) * 2)
            case "list_item_open":
                mark = f"{token.info}. " if token.info else "• "
                margins.append((plain(mark, "$primary"), plain(" " * len(mark))))
            case "blockquote_close" | "list_item_close":
                margins.pop()
            case "heading_open" | "heading_close":
                style = "bold $primary" if token.nesting > 0 else ""
            case "tr_open":
                rows.append([])
            case "table_close":
                for spans in draw(Table("", rows[0], rows[1:]), TABLE_WIDTH, 0):
                    yield block(plain(line_text(spans)))
                rows = []
            case "inline" if rows:
                rows[-1].append(_inline(token.children or [], "").plain)
            case "inline":
                yield block(_inline(token.children or [], style))
            case "fence" | "code_block":
                for text in token.content.expandtabs(4).splitlines():
                    yield block(plain(f"  {text}", "$accent"))
            case "hr":
                yield line("───", "$line")


def _inline(tokens: "list[Token]", base: str) -> Content:
    parts: list[Content] = []
    opened: list[tuple[str, str]] = []  # The style of each open mark, and the text that ends it.
    for token in tokens:
        text, extra = token.content, ""
        if token.nesting > 0:
            address = str(token.attrs.get("href", ""))
            ending = f" ({address})" if address and token.info != "auto" else ""
            opened.append((MARKS[token.type.removesuffix("_open")], ending))
        elif token.nesting < 0:
            text = opened.pop()[1]
        elif token.type.endswith("break"):
            text = "\n" if token.type == "hardbreak" else " "
        elif token.type == "code_inline":
            extra = "$accent"
        styles = [base, *(style for style, _ in opened), extra]
        parts.append(plain(text, " ".join(filter(None, styles))))
    return EMPTY.join(parts)
