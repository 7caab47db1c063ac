"""SVG elements, styled by attributes alone so that they can sit inside any page."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from courseware.figures.letters import one_line, width_of
from courseware.figures.scales import Point
from courseware.markup.xml import element

WIDTH = 640
INK, MUTED, RULE, GRID = "#1f2933", "#5c6773", "#9aa5b1", "#e6e9ed"
# Neighbours differ in lightness, so they differ on paper too.
COLOURS = ("#1f5fa8", "#f0a03c", "#3f9b74", "#4d2463", "#d96f9f", "#7fb8de")
MARKER = "#a8322d"
GROUND, LEAF, CUT = "#fff", "#e6eff9", "#fdf1f0"
# What each colour becomes on a dark page.
DARK = {
    **{INK: "#e6e9ed", MUTED: "#a3aeba", RULE: "#6b7785", GRID: "#2e3742", MARKER: "#f08c85"},
    **{GROUND: "#1b2129", LEAF: "#1d3450", CUT: "#3d2527"},
    **{COLOURS[0]: "#6aa9ee", COLOURS[2]: "#55bd92", COLOURS[3]: "#b79af5", COLOURS[5]: "#c4e3f7"},
}


class Picture(NamedTuple):
    width: float
    height: float
    shapes: Sequence[str]


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def text_width(words: str, size: int = 12) -> int:
    """A generous estimate, since the font is the reader's."""
    return round(width_of(one_line(words)) * size * 0.6)


@lru_cache(4096, typed=True)  # The variants of one picture share most of their shapes.
def shape(name: str, /, *children: str, **attributes: str | float) -> Markup:
    """An element whose lengths are rounded to a hundredth of a pixel."""
    rounded = {
        key: round(value, 2) + 0.0 if isinstance(value, float) else value  # Never -0.0.
        for key, value in attributes.items()
    }
    return element(name, *children, **rounded)


def text(x: float, y: float, words: str, anchor: str = "start", **style: str | float) -> str:
    return shape("text", one_line(words), x=x, y=y, text_anchor=anchor, **style) if words else ""


def rect(x: float, y: float, width: float, height: float, fill: str, **style: str | float) -> str:
    return shape("rect", x=x, y=y, width=width, height=height, fill=fill, **style)


def line(points: Iterable[Point], stroke: str, **style: str | float) -> str:
    return shape("polyline", points=_listed(points), fill="none", stroke=stroke, **style)


def polygon(points: Iterable[Point], fill: str, **style: str | float) -> str:
    return shape("polygon", points=_listed(points), fill=fill, **style)


def _listed(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def legend(entries: Iterable[tuple[str, str]], left: float, width: int) -> Picture:
    """Names beside their samples, each drawn in the 24 pixels to the right of the origin."""
    shapes: list[str] = []
    x, y = left, 10
    for sample, name in entries:
        size = 30 + text_width(name)
        if shapes and x + size > width:
            x, y = left, y + 20
        shapes += [moved([sample], x, y), text(x + 30, y + 4, name)]
        x += size + 14
    return Picture(width, y + 14 if shapes else 0, shapes)


def moved(shapes: Iterable[str], x: float, y: float) -> str:
    return element("g", *shapes, transform=f"translate({x:g} {y:g})")
