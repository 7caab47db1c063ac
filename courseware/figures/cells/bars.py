"""Groups of stacked bars in terminal cells, side by side where they fit."""

from collections.abc import Sequence
from itertools import pairwise

from courseware.figures import Bar, Bars
from courseware.figures.cells.canvas import Line, Role, Span, legend, line_width, series_role
from courseware.figures.letters import clip, one_line, pad, width_of
from courseware.figures.scales import bar_colour, stacked

GAP = 2
SHORTEST, LONGEST = 8, 40
EIGHTHS = ("", "▏", "▎", "▍", "▌", "▋", "▊", "▉")
SHADES = "█▒▓░"


def draw_bars(bars: Bars, width: int) -> list[Line]:
    groups = [(one_line(title), group) for title, group in bars.groups.items()]
    every = [bar for _, group in groups for bar in group]
    names = min(max((width_of(one_line(bar.name)) for bar in every), default=0), width // 3)
    labels = min(max((width_of(one_line(bar.label)) for bar in every), default=0), width // 3)
    titles = max((width_of(title) for title, _ in groups), default=0)
    # Groups share a row only if they can share its name.
    alike = len({tuple(bar.name for bar in group) for _, group in groups}) == 1
    room = width - names - 1 + GAP
    most = max(room // (max(SHORTEST + 1 + labels, titles) + GAP), 1) if alike else 1
    across = -(-len(groups) // -(-len(groups) // most)) if groups else 1  # Even rows of groups.
    size = min(room // across - GAP, max(LONGEST + 1 + labels, titles))
    count = max([len(bars.parts), *(len(bar.parts) for bar in every)])
    lines: list[Line] = []
    for start in range(0, len(groups), across):
        row = groups[start : start + across]
        panels = [_panel(bars, title, group, size, labels, count) for title, group in row]
        margin = ["", *(clip(one_line(bar.name), names) for bar in row[0][1])]
        for name, pieces in zip(margin, zip(*panels, strict=True), strict=True):
            line = [Span(pad(name, names + 1))]
            for piece in pieces:
                line += [*piece, Span(" " * (size + GAP - line_width(piece)))]
            lines.append(line[:-1])
        lines.append([])
    keys = (
        [Span(_shade(index, count) * 2, _role(bars, "", index)), Span(f" {one_line(part)}")]
        for index, part in enumerate(bars.parts)
    )
    return (lines + legend(keys, width)) if bars.parts else lines[:-1]


def _role(bars: Bars, group: str, part: int) -> Role:
    return series_role(bar_colour(bars, group, part))


def _shade(index: int, count: int) -> str:
    """The last part is the solid one, since only a solid block can end on an eighth."""
    return SHADES[(count - 1 - index) % len(SHADES)]


def _panel(
    bars: Bars, title: str, group: Sequence[Bar], size: int, labels: int, count: int
) -> list[Line]:
    length = max(size - labels - bool(labels), 1)
    lines = [[Span(clip(title, size), "strong")]]
    for bar, edges in zip(group, stacked(group, bars), strict=True):
        whole, eighths = divmod(round(edges[-1] * length * 8), 8)
        cuts = [min(round(edge * length), whole) for edge in edges]
        line = [
            Span(_shade(index, count) * (end - start), _role(bars, title, index))
            for index, (start, end) in enumerate(pairwise(cuts))
        ]
        last = max((i for i, (a, b) in enumerate(pairwise(edges)) if b > a), default=0)
        line.append(Span(EIGHTHS[eighths], _role(bars, title, last)))
        label = clip(one_line(bar.label), labels)
        line.append(Span(pad(label, size - whole - bool(eighths), right=True)))
        lines.append([span for span in line if span.text])
    return lines
