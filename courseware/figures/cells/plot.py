"""A plot in terminal cells: Braille lines, with a glyph for each series."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from math import ceil, floor

from courseware.figures import Plot, Series
from courseware.figures.cells.canvas import (
    Canvas,
    Frame,
    Line,
    Role,
    Span,
    clip_line,
    draw_axes,
    legend,
    line_width,
    series_role,
)
from courseware.figures.cells.rows import is_limit, off_ticks, row_scale
from courseware.figures.letters import abridge, clip, one_line, width_of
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
    short,
    spreads,
    x_scale,
    y_scale,
)

GLYPHS = "●○▲□◆×▼◇"
FILLS = "█▒▓░"
EIGHTHS = " ▁▂▃▄▅▆▇"
# Unicode's bit for each Braille dot, by its row from the top and then its column.
DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
THINNEST = 2  # Rows. A thinner band would show only in patches beside its line.
FEWEST_ROWS = 6  # Printed values never squeeze a plot below this.
TIGHT = 9  # Under this many rows, an axis with printed values ends at the least and the greatest.
LOW = 14  # Under this height, no line is spent on a lone marker's label or the x axis's title.

Cell = tuple[int, int]


def draw_plot(plot: Plot, width: int, height: int) -> list[Line]:
    flags = sum(drawable(marker.x) for marker in plot.markers) > (height < LOW)
    title = axis_title(plot.y.label, plot.y.log and y_scale(plot, 1, 1).log)
    across = axis_title(plot.x.label, plot.x.log and x_scale(plot, 1, 1).log)
    head = _heading(plot, title, width, most=max(height - 6 - flags, 1))
    if height < LOW and title and across:
        both = _heading(plot, f"↑ {title}  → {across}", width, most=2)
        if len(both) == 1 and line_width(both[0]) == width:
            head, across = both, ""
    below = 2 + bool(across)
    rows = max(height - len(head) - flags - below, 2)
    y = row_scale(plot, rows)
    printed = _too_coarse(plot, y, width)
    # To make room for them, the labels of the x axis can go on its line.
    merged = bool(printed) and rows - len(printed) < FEWEST_ROWS
    if 0 < len(printed) <= min(rows + merged - FEWEST_ROWS, 3):
        rows += merged - len(printed)
        y = row_scale(plot, rows, tight=rows < TIGHT)
    else:
        printed, merged = [], False
    y = y._replace(ticks=[(value, clip(label, width // 3)) for value, label in y.ticks])
    left = max(width_of(label) for _, label in y.ticks) + 2
    x = x_scale(plot, width - left - 1, gap=8)
    if plot.x.names:
        room = max((x.length + 1) // len(x.ticks) - 1, 6)
        x = x._replace(ticks=[(value, abridge(label, room)) for value, label in x.ticks])
    frame = Frame(left, flags + rows - 1, x, y)
    canvas = Canvas(width, frame.bottom + 1 + below)
    draw_axes(canvas, frame, across)
    for series in plot.series:
        if series.style in ("line", "step"):
            _shade(canvas, frame, *band(series, x, y))
    _draw_columns(canvas, frame, plot)
    _draw_curves(canvas, frame, plot.series)
    _draw_markers(canvas, frame, plot)
    if merged:
        canvas.merge_up(frame.bottom + 2)
    return head + canvas.lines() + [_values(plot, index, frame, width) for index in printed]


def _too_coarse(plot: Plot, y: Scale, width: int) -> list[int]:
    """The series to print in figures: those of few points, if rows blur the values of any."""
    few = {
        index: series
        for index, series in enumerate(plot.series)
        if series.style in ("line", "points") and not is_limit(series)
        if len(series.y) * 5 <= width and all(map(drawable, (*series.x, *series.y)))
    }
    places = {y.place(value) for series in few.values() for value in series.y}
    rows = {round(off_ticks(y, place)) for place in places}
    moved = any(round(off_ticks(y, place)) != round(place) for place in places)
    return [*few] if moved or len(rows) < len(places) else []


def _values(plot: Plot, index: int, frame: Frame, width: int) -> Line:
    """A series' values, each under its point."""
    series, role = plot.series[index], _role(plot.series, index)

    def written(places: int | None) -> tuple[bool, Line]:
        canvas, fitted = Canvas(width, 1), []
        canvas.put(0, 0, _glyph(plot.series, index), role)
        for x, y in zip(series.x, series.y, strict=False):
            text = short(y) if places is None else f"{y:.{places}f}"
            text = text[1:] if text.startswith("0.") else text
            column = frame.cell(frame.x.place(x), 0)[0] - len(text) // 2
            fitted.append(canvas.write_if_free(column, 0, text, role))
        return all(fitted), canvas.lines()[0]

    # Fewer decimals mislead less than a gap, which might be just where the least value is.
    exact = next((n for n in range(5) if all(round(y, n) == y for y in series.y)), None)
    rounded = map(written, range(exact or 0, 1, -1))
    return next((line for whole, line in rounded if whole), None) or written(exact)[1]


def _heading(plot: Plot, title: str, width: int, most: int) -> list[Line]:
    """The y axis's title and the legend, on one line if they fit."""
    keys = [
        [
            Span(_glyph(plot.series, index), _role(plot.series, index)),
            Span(f" {one_line(series.name)}"),
        ]
        for index, series in in_legend(plot)
    ]
    lines = legend(keys, width)
    room = width - width_of(title) - (line_width(lines[0]) if lines else 0)
    if len(lines) == 1 and room >= 2:
        return [[Span(title, "dim"), Span(" " * room), *lines[0]]]
    lines = [*lines, clip_line([Span(title, "dim")], width)]
    return (
        lines if len(lines) <= min(most, 2) else legend([[Span(title, "dim")], *keys], width)[:most]
    )


def _role(every: Sequence[Series], index: int) -> Role:
    return series_role(colour_number(every[index], index))


def _glyph(every: Sequence[Series], index: int) -> str:
    bars = every[index].style == "bars"
    glyphs = FILLS if bars else GLYPHS
    return glyphs[sum((series.style == "bars") == bars for series in every[:index]) % len(glyphs)]


def _shade(canvas: Canvas, frame: Frame, lower: list[Point], upper: list[Point]) -> None:
    for ((x0, low0), (x1, low1)), ((_, high0), (_, high1)) in zip(
        pairwise(lower), pairwise(upper), strict=True
    ):
        first, last = round(x0), round(x1)
        for across in range(min(first, last), max(first, last) + 1):
            share = (across - first) / (last - first) if last != first else 0
            low, high = low0 + (low1 - low0) * share, high0 + (high1 - high0) * share
            if high - low < THINNEST:
                continue
            for up in range(ceil(low), floor(high) + 1):
                canvas.put(frame.left + across, frame.bottom - up, "░", "band")


def _draw_columns(canvas: Canvas, frame: Frame, plot: Plot) -> None:
    count, done = len(bars_of(plot)), 0
    size = max(int(bar_room(plot, frame.x) * 0.8 / count), 1) if count else 0
    zero = frame.y.place(0)
    for index, series in enumerate(plot.series):
        if series.style != "bars":
            continue
        fill, role = _glyph(plot.series, index), _role(plot.series, index)
        for run in runs(series.x, series.y, frame.x, frame.y):
            for across, up in run:
                start = frame.left + max(round(across - (size * count - 1) / 2), 0) + done * size
                # A tick is in the middle of its row, and so is the end of a bar of that value.
                whole, eighths = divmod(round((max(up, zero) + 0.5) * 8), 8)
                if up == zero:
                    continue
                for level in range(round(min(up, zero)), whole):
                    canvas.rule(start, frame.bottom - level, size, fill, role)
                if eighths and (fill == "█" or eighths >= 4):
                    top = EIGHTHS[eighths] if fill == "█" else fill
                    canvas.rule(start, frame.bottom - whole, size, top, role)
        done += 1


def _draw_markers(canvas: Canvas, frame: Frame, plot: Plot) -> None:
    """Each label stands beside the top of its line, or lower down if that place is taken."""
    labels: dict[int, list[str]] = {}
    for marker in plot.markers:
        if drawable(marker.x):
            column = frame.left + round(frame.x.place(marker.x))
            labels.setdefault(column, []).append(one_line(marker.label))
    for column in labels:
        canvas.thread(column, frame.rows)
    for order, (column, names) in enumerate(sorted(labels.items())):
        text = clip(", ".join(names), max(column - 1, canvas.width - column - 2))
        before, after = column - width_of(text) - 1, column + 2
        sides = [(before, f"{text} ╮"), (column, f"╭ {text}")]
        sides = [(at, flag) for at, flag in sides if 0 <= at <= canvas.width - width_of(flag)]
        if order or len(labels) == 1:  # The first of several leans left, to leave the rest room.
            sides.reverse()
        places = [(at, 0, flag) for at, flag in sides]
        places += [
            (before if at < column else after, row, text) for row in frame.rows for at, _ in sides
        ]
        if not any(canvas.write_if_free(*place, "marker") for place in places):
            start = after if column < canvas.width / 2 else max(before, 0)
            canvas.write(start, frame.rows[order % len(frame.rows)], text, "marker")


def _draw_curves(canvas: Canvas, frame: Frame, every: Sequence[Series]) -> None:
    dots: dict[Cell, int] = {}
    glyphs: dict[Cell, tuple[str, Role]] = {}
    for index, series in enumerate(every):
        role = _role(every, index)
        traced = list(runs(series.x, series.y, frame.x, frame.y))
        every_point = series.style == "points" or len(series.x) * 3 <= frame.x.length
        if every_point:  # The line goes through its glyphs.
            traced = [[(across, off_ticks(frame.y, up)) for across, up in run] for run in traced]
        if series.style in ("line", "step"):
            lines = [path(run, series.style) for run in traced]
        else:
            lines = [[(at, low), (at, high)] for at, low, high in spreads(series, frame.x, frame.y)]
        for across, up in set().union(*map(dots_along, lines)):
            cell = frame.left + across // 2, frame.bottom - up // 4
            dots[cell] = dots.get(cell, 0) | DOTS[3 - up % 4][across % 2]
            canvas.put(*cell, chr(0x2800 + dots[cell]), role)
        glyph = _glyph(every, index)
        for point in _marked(series, traced, frame.y, every_point):
            column, row = cell = frame.cell(*point)
            if cell in glyphs:  # Step aside, so that series that coincide all show.
                shifts = (1, -1) if series.style == "points" else (1, -1, 2, -2)
                near = [(column + shift, row) for shift in shifts if glyphs[cell][0] != glyph]
                near = [other for other in near if other in dots or series.style == "points"]
                free = (c for c in near if c not in glyphs and frame.left <= c[0] < canvas.width)
                cell = next(free, cell)
            glyphs[cell] = glyph, role
    for cell, (glyph, role) in glyphs.items():
        canvas.put(*cell, glyph, role)


def _marked(
    series: Series, traced: list[list[Point]], y: Scale, every_point: bool
) -> Iterator[Point]:
    """The points that get the series' glyph. On all of a dense line, it would hide the line."""
    for run in traced if series.style != "bars" else []:
        if is_limit(series) and len(run) > 2:
            run = [run[len(run) // 2]]  # It has no points of its own.
        if every_point:
            yield from run
            continue
        # A glyph is in the middle of its cell, so it goes only where the line is too.
        nearest = []
        for _, stretch in groupby(run, key=lambda point: point[0] // 10):
            rows = ((across, up, round(off_ticks(y, up))) for across, up in stretch)
            nearest.append(min((round(abs(up - row), 1), at, row) for at, up, row in rows))
        yield from [(at, row) for off, at, row in nearest if off <= 0.5] or [min(nearest)[1:]]


def _dot(across: float, up: float) -> tuple[int, int]:
    """A cell is two Braille dots wide and four high, and a whole position is at its middle."""
    return int(across * 2 + 1), int(up * 4 + 2)


def dots_along(corners: list[Point]) -> set[tuple[int, int]]:
    points = [_dot(*corner) for corner in corners]
    dots = set(points)
    for (x0, y0), (x1, y1) in pairwise(points):
        steps = max(abs(x1 - x0), abs(y1 - y0))
        for step in range(1, steps):
            dots.add((round(x0 + (x1 - x0) * step / steps), round(y0 + (y1 - y0) * step / steps)))
    return dots
