"""SVG elements, styled by attributes alone so that they can sit inside any page."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from courseware.figures.letters import one_line, width_of
from courseware.figures.scales import Point

WIDTH = 640
INK, MUTED, RULE, GRID = "#1f2933", "#5c6773", "#9aa5b1", "#e6e9ed"
# Neighbours differ in lightness, so they differ on paper too.
COLOURS = ("#1f5fa8", "#f0a03c", "#3f9b74", "#4d2463", "#d96f9f", "#7fb8de")
MARKER = "#a8322d"


class Picture(NamedTuple):
    width: float
    height: float
    shapes: Sequence[str]


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def escaped(words: str) -> str:
    return escape(one_line(words))


def text_width(words: str, size: int = 12) -> int:
    """A generous estimate, since the font is the reader's."""
    return round(width_of(one_line(words)) * size * 0.6)


def element(tag: str, inner: str = "", /, **attributes: str | float) -> str:
    written = "".join(
        f' {name.replace("_", "-")}="{value if isinstance(value, str) else round(value, 2)}"'
        for name, value in attributes.items()
    )
    return f"<{tag}{written}>{inner}</{tag}>" if inner else f"<{tag}{written}/>"


def text(x: float, y: float, words: str, anchor: str = "start", **style: str | float) -> str:
    return element("text", escaped(words), x=x, y=y, text_anchor=anchor, **style) if words else ""


def rect(x: float, y: float, width: float, height: float, fill: str, **style: str | float) -> str:
    return element("rect", x=x, y=y, width=width, height=height, fill=fill, **style)


def line(points: Iterable[Point], stroke: str, **style: str | float) -> str:
    return element("polyline", points=_listed(points), fill="none", stroke=stroke, **style)


def polygon(points: Iterable[Point], fill: str, **style: str | float) -> str:
    return element("polygon", points=_listed(points), fill=fill, **style)


def _listed(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def legend(entries: Iterable[tuple[str, str]], left: float) -> Picture:
    """Names beside their samples, each drawn in the 24 pixels to the right of the origin."""
    shapes: list[str] = []
    x, y = left, 10
    for sample, name in entries:
        size = 30 + text_width(name)
        if shapes and x + size > WIDTH:
            x, y = left, y + 20
        shapes += [moved([sample], x, y), text(x + 30, y + 4, name)]
        x += size + 14
    return Picture(WIDTH, y + 14 if shapes else 0, shapes)


def moved(shapes: Iterable[str], x: float, y: float) -> str:
    return element("g", "".join(shapes), transform=f"translate({x:g} {y:g})")
