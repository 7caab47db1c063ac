"""Plots and staircases as SVG. Series differ by dash and by point shape as well as colour."""

from typing import NamedTuple

from courseware.figures import Plot, Series, Staircase
from courseware.figures.letters import abridge
from courseware.figures.scales import (
    Point,
    Scale,
    axis_title,
    band,
    bar_room,
    bars_of,
    drawable,
    in_legend,
    path,
    runs,
    spreads,
    x_scale,
    y_scale,
)
from courseware.figures.stairs import leaves_scale, price_scale
from courseware.figures.svg.shapes import (
    GRID,
    INK,
    MARKER,
    MUTED,
    RULE,
    WIDTH,
    Picture,
    colour,
    legend,
    line,
    polygon,
    rect,
    shape,
    text,
    text_width,
)

TALL, RIGHT = 230, 24
DASHES = ("none", "7 4", "2 4", "10 4 2 4", "4 3", "12 5")
POINTS = (
    (),  # A circle.
    ((-3.2, -3.2), (3.2, -3.2), (3.2, 3.2), (-3.2, 3.2)),
    ((0, -4.6), (4.4, 3.4), (-4.4, 3.4)),
    ((0, -4.8), (4.8, 0), (0, 4.8), (-4.8, 0)),
    ((0, 4.6), (4.4, -3.4), (-4.4, -3.4)),
)


class Frame(NamedTuple):
    left: float
    bottom: float
    x: Scale
    y: Scale

    def pixels(self, points: list[Point]) -> list[Point]:
        return [(self.left + across, self.bottom - up) for across, up in points]


def plot_picture(plot: Plot, width: int) -> Picture:
    y = y_scale(plot, TALL, gap=34)
    left = _margin(y)
    x = x_scale(plot, width - left - RIGHT, gap=60)
    samples = ((_sample(each, index), each.name) for index, each in in_legend(plot))
    keys = legend(samples, left, width)
    flags = _flags(plot, x)
    top = keys.height + 12 + 15 * max((tier + 1 for *_, tier in flags), default=0)
    frame = Frame(left, top + TALL, x, y)
    axes = _axes(frame, plot.x.label, plot.y.label, every=bool(plot.x.names))
    shapes = [*keys.shapes, *axes.shapes, *_columns(plot, frame)]
    for across, start, label, tier in flags:
        ends = frame.pixels([(across, 0), (across, TALL + 2 + 15 * tier)])
        shapes.append(line(ends, MARKER, stroke_dasharray="3 3"))
        shapes.append(text(left + start, top - 6 - 15 * tier, label, fill=MARKER))
    for index, series in enumerate(plot.series):
        shapes += _spread(series, index, frame)
    for index, series in enumerate(plot.series):
        if series.style != "bars":
            shapes += _curve(series, index, frame)
    return axes._replace(shapes=shapes)


def staircase_frame(staircase: Staircase, width: int) -> Frame:
    y = leaves_scale(staircase, TALL - 30, gap=30)
    left = _margin(y)
    return Frame(left, TALL, price_scale(staircase, width - left - RIGHT, gap=60), y)


def staircase_picture(staircase: Staircase, width: int) -> Picture:
    frame = staircase_frame(staircase, width)
    x, y = frame.x, frame.y
    axes = _axes(frame, "price α", "leaves", drop=20)
    stairs = staircase.stairs
    corners = [(x.place(float(stair.alpha)), y.place(stair.leaves)) for stair in stairs]
    corners += [(x.length, up) for _, up in corners[-1:]]
    steps = frame.pixels(path(corners, "step"))
    floor = frame.pixels([(x.length, -20), (corners[0][0] if corners else 0, -20)])
    shapes = [*axes.shapes, polygon(steps + floor, colour(0), opacity=0.1), _stroke(steps, 0)]
    points = frame.pixels(corners)
    for stair, (start, level), (end, _) in zip(stairs, points, points[1:], strict=False):
        middle = (start + end) / 2
        if text_width(stair.name) + 4 <= end - start:
            shapes.append(_point((start, level), 0))
            shapes.append(text(middle, level - 8, stair.name, "middle", font_weight="600"))
        if text_width(stair.detail, 11) + 4 <= end - start:
            shapes.append(
                text(middle, level + 14, stair.detail, "middle", fill=MUTED, font_size=11)
            )
    return axes._replace(shapes=shapes)


def _margin(y: Scale) -> int:
    return 36 + min(max((text_width(label) for _, label in y.ticks), default=0), WIDTH // 3)


def _axes(frame: Frame, across: str, up: str, *, every: bool = False, drop: int = 0) -> Picture:
    """With `every`, labels that would collide are slanted, and otherwise they are left out."""
    left, bottom, x, y = frame
    base, shapes, last = bottom + drop, [], -WIDTH * 1.0
    for value, label in sorted(y.ticks):
        level = bottom - y.place(value)
        if abs(level - last) >= 12:
            shapes.append(line([(left, level), (left + x.length, level)], GRID))
            shapes.append(text(left - 8, level + 4, label, "end", fill=MUTED))
            last = level
    shapes.append(line([(left, base), (left + x.length, base)], RULE))
    longest = max((text_width(abridge(label, 24)) for _, label in x.ticks), default=0)
    slanted = every and longest + 4 > x.length / len(x.ticks)
    free = -WIDTH * 1.0
    for value, label in x.ticks:
        at, label = left + x.place(value), abridge(label, 24)
        half = 7 if slanted else text_width(label) / 2 + 2
        if at - half < free:
            continue
        free = at + half
        shapes.append(line([(at, base), (at, base + 4)], RULE))
        turn = {"transform": f"rotate(-45 {at:.1f} {base + 12})"} if slanted else {}
        shapes.append(
            text(at, base + 18, label, "end" if slanted else "middle", fill=MUTED, **turn)
        )
    foot = base + 40 + (longest * 0.65 if slanted else 0)
    shapes.append(text(left + x.length / 2, foot, axis_title(across, x.log), "middle"))
    upright = f"translate(16 {bottom - y.length / 2}) rotate(-90)"
    shapes.append(text(0, 0, axis_title(up, y.log), "middle", transform=upright))
    return Picture(left + x.length + RIGHT, foot + 10, shapes)


def _flags(plot: Plot, x: Scale) -> list[tuple[float, float, str, int]]:
    """Each marker's place, where its label starts, the label, and the lowest tier with room."""
    flags = []
    ends: dict[int, float] = {}
    for value, label in sorted((m.x, m.label) for m in plot.markers if drawable(m.x)):
        across, size = x.place(value), text_width(label)
        start = max(min(across - size / 2, x.length + RIGHT - size), -RIGHT)
        tier = next((tier for tier, end in ends.items() if end <= start), len(ends))
        ends[tier] = start + size + 6
        flags.append((across, start, label, tier))
    return flags


def _columns(plot: Plot, frame: Frame) -> list[str]:
    shapes = []
    count = len(bars_of(plot))
    size = min(bar_room(plot, frame.x) * 0.8 / max(count, 1), 72)
    zero = frame.y.place(0)
    indices = [index for index, series in enumerate(plot.series) if series.style == "bars"]
    for order, index in enumerate(indices):
        series = plot.series[index]
        for run in runs(series.x, series.y, frame.x, frame.y):
            for across, up in run:
                start = frame.left + across + (order - count / 2) * size
                top = frame.bottom - max(up, zero)
                shapes.append(rect(start, top, size, abs(up - zero), colour(index), rx=1.5))
    return shapes


def _spread(series: Series, index: int, frame: Frame) -> list[str]:
    if series.style in ("points", "bars"):
        ink = INK if series.style == "bars" else colour(index)
        known = spreads(series, frame.x, frame.y)
        return [line(frame.pixels([(at, low), (at, high)]), ink) for at, low, high in known]
    lower, upper = band(series, frame.x, frame.y)
    outline = frame.pixels(lower + upper[::-1])
    return [polygon(outline, colour(index), opacity=0.16)] if outline else []


def _curve(series: Series, index: int, frame: Frame) -> list[str]:
    shapes = []
    for run in runs(series.x, series.y, frame.x, frame.y):
        if series.style != "points":
            shapes.append(_stroke(frame.pixels(path(run, series.style)), index))
        if series.style == "points" or len(series.x) <= 30 or len(run) == 1:
            shapes += [_point(point, index) for point in frame.pixels(run)]
    return shapes


def _stroke(points: list[Point], index: int) -> str:
    dash = DASHES[index % len(DASHES)]
    return line(
        points, colour(index), stroke_width=2, stroke_dasharray=dash, stroke_linejoin="round"
    )


def _point(point: Point, index: int) -> str:
    x, y = point
    if corners := POINTS[index % len(POINTS)]:
        return polygon([(x + dx, y + dy) for dx, dy in corners], colour(index))
    return shape("circle", cx=x, cy=y, r=3.4, fill=colour(index))


def _sample(series: Series, index: int) -> str:
    if series.style == "bars":
        return rect(10, -6, 14, 12, colour(index), rx=2)
    stroke = "" if series.style == "points" else _stroke([(0, 0), (24, 0)], index)
    return stroke + _point((12, 0), index)
