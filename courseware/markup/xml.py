"""XML, built from the inside out: `element("a", "1 < 2", element("b"), id=3)`."""

import re
from functools import lru_cache

from markupsafe import Markup

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Value = str | float | None


def element(name: str, /, *children: str, **attributes: Value) -> Markup:
    """One element, which closes itself if it is given no children.

    A child is text unless it is `Markup`: to carry HTML as text, pass `str(html)`. An attribute
    that is None is left out, `font_size` is written `font-size`, and `class_` is written `class`.
    """
    start = name + _attributes(attributes) if attributes else name
    if not children:
        return Markup(f"<{start}/>")
    inner = "".join([child if isinstance(child, Markup) else _text(child) for child in children])
    return Markup(f"<{start}>{inner}</{name}>")


def tags(name: str, /, **attributes: Value) -> tuple[Markup, Markup]:
    """The start and end tags of an element that is too large to build in memory."""
    return Markup(f"<{name}{_attributes(attributes)}>"), Markup(f"</{name}>")


def _text(text: str) -> str:
    """The text escaped, without the characters that XML cannot hold."""
    if not text.isprintable():
        text = FORBIDDEN.sub("", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _attributes(attributes: dict[str, Value]) -> str:
    return "".join(map(_attribute, attributes, attributes.values()))


@lru_cache(4096, typed=True)  # A large document repeats the same few.
def _attribute(name: str, value: Value) -> str:
    if value is None:
        return ""
    # A parser would read a bare line end or tab as a space.
    text = _text(str(value)).replace('"', "&quot;").replace("\n", "&#10;").replace("\t", "&#9;")
    return f' {name.rstrip("_").replace("_", "-")}="{text}"'
