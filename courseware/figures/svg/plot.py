"""Plots and staircases as SVG. Series differ by dash and by point shape as well as colour."""

from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from courseware.figures import Plot, ScoreLines, Series, Staircase
from courseware.figures.letters import abridge
from courseware.figures.scales import (
    Point,
    Scale,
    axis_title,
    band,
    bar_room,
    bars_of,
    colour_number,
    drawable,
    in_legend,
    path,
    runs,
    spreads,
    x_scale,
    y_scale,
)
from courseware.figures.scores import SCORE, least_score, score_scale, traces
from courseware.figures.stairs import leaves_scale, price_scale, stair_at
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
    ((-3.4, -4.4), (4.6, 0), (-3.4, 4.4)),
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
    left = margin(y)
    x = x_scale(plot, width - left - RIGHT, gap=60)
    samples = (
        (_sample(each, colour_number(each, index)), each.name) for index, each in in_legend(plot)
    )
    keys = legend(samples, left, width)
    flags = _flags(plot, x)
    top = keys.height + 12 + 15 * max((tier + 1 for *_, tier in flags), default=0)
    frame = Frame(left, top + TALL, x, y)
    axes = draw_axes(frame, plot.x.label, plot.y.label, every=bool(plot.x.names))
    shapes = [*keys.shapes, *axes.shapes, *_columns(plot, frame)]
    for across, start, label, tier in flags:
        ends = frame.pixels([(across, 0), (across, TALL + 2 + 15 * tier)])
        shapes.append(line(ends, MARKER, stroke_dasharray="3 3"))
        shapes.append(text(left + start, top - 6 - 15 * tier, label, fill=MARKER))
    for index, series in enumerate(plot.series):
        shapes += _spread(series, colour_number(series, index), frame)
    for index, series in enumerate(plot.series):
        if series.style != "bars":
            shapes += _curve(series, colour_number(series, index), frame)
    return axes._replace(shapes=shapes)


def price_frame(figure: Staircase | ScoreLines, width: int) -> Frame:
    if isinstance(figure, Staircase):
        y = leaves_scale(figure, TALL - 30, gap=30)
    else:
        y = score_scale(figure, price_scale(figure, width, gap=60), TALL - 12, gap=34)
    left = margin(y)
    return Frame(left, TALL, price_scale(figure, width - left - RIGHT, gap=60), y)


def cursor_place(figure: Staircase | ScoreLines, frame: Frame, alpha: Fraction) -> Point:
    """In pixels, the point of the staircase or of the envelope at this price."""
    up = (
        least_score(figure, alpha)
        if isinstance(figure, ScoreLines)
        else stair_at(figure, alpha).leaves
    )
    return frame.pixels([(frame.x.place(float(alpha)), frame.y.place(float(up)))])[0]


def cursor(frame: Frame, level: float) -> list[str]:
    """Drawn at x = 0, to be moved to the price."""
    return [
        line([(0, 8), (0, frame.bottom + 20)], MARKER, stroke_width=1.5),
        shape("circle", cy=level, r=6, fill=MARKER),
    ]


def scores_picture(figure: ScoreLines, width: int, alpha: Fraction | None) -> Picture:
    frame = price_frame(figure, width)
    axes = draw_axes(frame, "price α", SCORE, drop=20)
    lines, envelope = traces(figure, alpha, frame.x, frame.y, frame.x.length // 3)
    shapes = [*axes.shapes, *(line(frame.pixels(points), RULE) for _, points in lines)]
    shapes.append(line(frame.pixels(envelope), INK, stroke_width=3, stroke_linejoin="round"))
    prices = [*(stair.alpha for stair in figure.stairs), Fraction(frame.x.high)]
    corners = [cursor_place(figure, frame, price) for price in prices]
    for stair, ((x, y), (end, top)) in zip(figure.stairs, pairwise(corners), strict=True):
        if text_width(stair.name) <= end - x:
            shapes.append(shape("circle", cx=x, cy=y, r=4, fill=INK))
            shapes.append(
                text((x + end) / 2 + 3, (y + top) / 2 + 16, stair.name, font_weight="600")
            )
    return axes._replace(shapes=shapes)


def staircase_picture(staircase: Staircase, width: int) -> Picture:
    frame = price_frame(staircase, width)
    x, y = frame.x, frame.y
    axes = draw_axes(frame, "price α", "leaves", drop=20)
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
            shapes.append(point((start, level), 0))
            shapes.append(text(middle, level - 8, stair.name, "middle", font_weight="600"))
        if text_width(stair.detail, 11) + 4 <= end - start:
            shapes.append(
                text(middle, level + 14, stair.detail, "middle", fill=MUTED, font_size=11)
            )
    return axes._replace(shapes=shapes)


def margin(y: Scale) -> int:
    return 36 + min(max((text_width(label) for _, label in y.ticks), default=0), WIDTH // 3)


def draw_axes(frame: Frame, across: str, up: str, *, every: bool = False, drop: int = 0) -> Picture:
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
        fill = colour(colour_number(series, index))
        for run in runs(series.x, series.y, frame.x, frame.y):
            for across, up in run:
                start = frame.left + across + (order - count / 2) * size
                top = frame.bottom - max(up, zero)
                shapes.append(rect(start, top, size, abs(up - zero), fill, rx=1.5))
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
            shapes += [point(place, index) for place in frame.pixels(run)]
    return shapes


def _stroke(points: list[Point], index: int) -> str:
    dash = DASHES[index % len(DASHES)]
    return line(
        points, colour(index), stroke_width=2, stroke_dasharray=dash, stroke_linejoin="round"
    )


def point(place: Point, index: int) -> str:
    x, y = place
    if corners := POINTS[index % len(POINTS)]:
        return polygon([(x + dx, y + dy) for dx, dy in corners], colour(index))
    return shape("circle", cx=x, cy=y, r=3.4, fill=colour(index))


def _sample(series: Series, index: int) -> str:
    if series.style == "bars":
        return rect(10, -6, 14, 12, colour(index), rx=2)
    stroke = "" if series.style == "points" else _stroke([(0, 0), (24, 0)], index)
    return stroke + point((12, 0), index)
