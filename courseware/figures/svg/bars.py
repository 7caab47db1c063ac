"""Groups of stacked bars as SVG."""

from collections.abc import Sequence
from itertools import pairwise

from courseware.figures import Bar, Bars
from courseware.figures.letters import clip
from courseware.figures.scales import bar_colour, stacked
from courseware.figures.svg.shapes import (
    MUTED,
    Picture,
    colour,
    legend,
    moved,
    rect,
    text,
    text_width,
)

ROW, EDGE, LONGEST = 22, 12, 32


def bars_picture(bars: Bars, width: int) -> Picture:
    every = [bar for group in bars.groups.values() for bar in group]
    names = max((text_width(clip(bar.name, LONGEST)) for bar in every), default=0) + 8
    labels = max((text_width(clip(bar.label, LONGEST)) for bar in every), default=0) + 8
    width = max(width, names + labels + 2 * EDGE + 80)
    titles = max(map(text_width, bars.groups), default=0)
    across = 2 if len(bars.groups) > 1 and max(names + labels + 140, titles) < width / 2 else 1
    size = (width - EDGE) / across
    fills = (colour(bar_colour(bars, "", index)) for index in range(len(bars.parts)))
    samples = [rect(10, -6, 14, 12, fill, rx=2) for fill in fills]
    keys = legend(zip(samples, bars.parts, strict=True), EDGE - 10, width)
    shapes, top = list(keys.shapes), keys.height + 4
    groups = list(bars.groups.items())
    for start in range(0, len(groups), across):
        row = groups[start : start + across]
        for place, (title, group) in enumerate(row):
            panel = _panel(bars, title, group, names, size - names - labels - 2 * EDGE)
            shapes.append(moved(panel, EDGE + place * size, top))
        top += ROW * (1 + max(len(group) for _, group in row)) + 12
    return Picture(width, top, shapes)


def _panel(bars: Bars, title: str, group: Sequence[Bar], left: float, length: float) -> list[str]:
    shapes = [text(0, 14, title, font_weight="600")]
    for row, (bar, edges) in enumerate(zip(group, stacked(group, bars), strict=True), start=1):
        top = row * ROW
        shapes.append(text(left - 8, top + 12, clip(bar.name, LONGEST), "end"))
        for index, (start, end) in enumerate(pairwise(edges)):
            fill = colour(bar_colour(bars, title, index))
            shapes.append(rect(left + start * length, top, (end - start) * length, 16, fill))
        end = left + edges[-1] * length
        shapes.append(text(end + 6, top + 12, clip(bar.label, LONGEST), fill=MUTED))
    return shapes
