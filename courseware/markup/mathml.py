"""LaTeX as MathML, which browsers draw with no script."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from courseware.markup.latex import FUNCTION, LatexError, as_unicode, unescaped
from courseware.markup.xml import element

LAYOUT = re.compile(
    "display(style)?|scriptlevel|mathvariant|accent(under)?|stretchy|fence|form|largeop"
    "|movablelimits|(min|max)size|linethickness|width|columnalign"
)


@lru_cache(1024)
def as_mathml(latex: str, display: bool) -> Markup:
    """Raises LatexError."""
    as_unicode(latex)  # The library would take in silence much that this refuses.
    latex = re.sub(r"(\\begin|\\end)\{aligned\}", r"\1{align*}", latex)
    latex = re.sub(r"\\arg(?![a-z])", r"\\operatorname{arg}", latex)
    try:
        tree = convert_to_element(latex, display="block" if display else "inline")
    except Exception as error:  # The library's errors have no other class in common.
        cause = re.sub(r"(?<!^)(?=[A-Z])", " ", type(error).__name__.removesuffix("Error")).lower()
        raise LatexError(f"It is not well formed ({cause}). Check its braces and pairs.") from error
    return _written(tree)


def _written(node: Element) -> Markup:
    """The library's own writer leaves text unescaped, and passes on any attribute."""
    text = html.unescape(node.text or "")
    if node.tag == "mtext":
        text = unescaped(text.replace("\\\xa0", "\xa0"))
    elif re.match(r"\\.", text):
        raise LatexError(f"{text} is not known here. Write it another way.")
    layout = {name: value for name, value in node.attrib.items() if LAYOUT.fullmatch(name)}
    return element(node.tag, text, *_children(node), **layout)


def _children(node: Element) -> Iterator[Markup]:
    """With the thin spaces that LaTeX sets around a name such as log."""
    space = element("mspace", "", width="0.167em")
    for place, child in enumerate(node):
        base = child[0] if child.tag.startswith(("msub", "msup")) and len(child) else child
        named = node.tag in ("mrow", "mtd") and re.fullmatch(FUNCTION, f"\\{base.text}")
        if named and place and node[place - 1].tag != "mo":
            yield space
        yield _written(child)
        if named and place + 1 < len(node) and node[place + 1].tag != "mo":
            yield space
