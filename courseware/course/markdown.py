"""The Markdown that lessons are written in, for the terminal and for pages alike."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_core import StateCore
    from markdown_it.token import Token


@cache
def parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # With no HTML, images or references, `<b>` and `R[t]` stay as they were typed.
    found = MarkdownIt("commonmark", {"html": False})
    found.enable("table").disable(["image", "reference"])
    found.core.ruler.push("maths", _keep_maths)
    return found


def _keep_maths(state: "StateCore") -> None:
    """Turn back into text the maths that was read as emphasis or a link: 2*a*b, R[t](x)."""
    for block in state.tokens:
        endings: list[str] = []  # For each open mark, the text that ends it if it is no mark.
        last = ""
        for token in block.children or ():
            text = ""
            if token.nesting > 0:
                text, ending = _as_typed(token, last)
                endings.append(ending)
            elif token.nesting < 0:
                text = endings.pop()
            if text:
                token.type, token.tag, token.nesting, token.content = "text", "", 0, text
            last = " " if token.type.endswith("break") else token.content or last


def _as_typed(opening: "Token", before: str) -> tuple[str, str]:
    if opening.markup.startswith("*") and re.search(r"[\w)\]]$", before):
        return opening.markup, opening.markup
    address = str(opening.attrs.get("href", ""))
    if opening.tag == "a" and not re.match("https?:|mailto:", address):
        return ("<", ">") if opening.info == "auto" else ("[", f"]({address})")
    return "", ""
