"""Where a value falls on an axis, and which round values to label.

An axis has the positions 0 to `length`: rows or columns in a terminal, and pixels in SVG.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from math import ceil, floor, log10
from typing import NamedTuple

from courseware.figures import Axis, Bar, Bars, Plot, Series, other_colour
from courseware.figures.letters import one_line

Tick = tuple[float, str]
Point = tuple[float, float]
LARGEST = 1e100  # Beyond it, and within its inverse of zero, the arithmetic below could overflow.
OVERHANG = 0.45  # A value this far past the last position is still inside its cell.


class Scale(NamedTuple):
    low: float
    high: float
    length: int
    ticks: Sequence[Tick]
    log: bool = False

    def place(self, value: float) -> float:
        low, high, length, _, log = self
        if log:
            share = log10(value / low) / log10(high / low) if value > low else 0
        else:
            share = (value - low) / (high - low)
        return max(min(share * length, length + OVERHANG), -OVERHANG)

    def value(self, place: float) -> float:
        share = place / self.length
        if self.log:
            return float(self.low * (self.high / self.low) ** share)
        return self.low + (self.high - self.low) * share


def drawable(value: float) -> bool:
    return abs(value) < LARGEST  # False of nan too.


def fit(values: Sequence[float], length: int, gap: int, *, log: bool = False) -> Scale:
    """A scale that holds the values, with round ticks at least `gap` apart where there is room."""
    values = [value for value in values if abs(value) < LARGEST] or [0, 1]
    length = max(length, 1)
    low, high = min(values), max(values)
    if log and low >= 0 and high > 1 / LARGEST:
        return _logarithmic(min(v for v in values if v > 1 / LARGEST), high, length, gap, low == 0)
    if high - low <= abs(high) * 1e-9 + 1 / LARGEST:
        room = abs(high) / 10 + 1 / LARGEST if high else 1
        return _linear(low - room if high else 0, high + room, length, gap, whole=False)
    whole = all(value % 1 == 0 for value in values)
    return _linear(0 if 0 < low < high / 12 else low, high, length, gap, whole=whole)


def _linear(low: float, high: float, length: int, gap: float, *, whole: bool) -> Scale:
    gap = min(gap, length / 2)
    least = max((high - low) * gap / (length + 1), whole)
    power = floor(log10(least))
    steps = [digit * 10.0**p for p in (power, power + 1) for digit in (1, 2, 5)]
    scales = [_snug(low, high, length, step) for step in steps if step >= least][:3]

    def merit(scale: Scale) -> float:
        """The share of the axis that the data fills, less a little for few or crowded ticks."""
        count = len(scale.ticks)
        crowded = (
            count > 1
            and round(scale.place(scale.ticks[1][0]) - scale.place(scale.ticks[0][0])) < gap
        )
        return (high - low) / (scale.high - scale.low) - 1.5 / count - 0.4 * crowded

    ends = Scale(low, high, length, [(low, short(low)), (high, short(high))])
    return max((scale for scale in scales if len(scale.ticks) > 1), key=merit, default=ends)


def _snug(low: float, high: float, length: int, step: float) -> Scale:
    """The tightest scale whose ticks fall on whole positions, and so are evenly spaced."""
    for apart in range(floor(step * (length + 1) / (high - low)), 0, -1):
        unit = step / apart
        first, last = floor(low / unit + OVERHANG), ceil(high / unit - OVERHANG)
        if last - first <= length:
            # Spare room goes below, down to a tick but not past zero, and then above.
            first -= min(first % apart or apart * (first > 0), length - (last - first))
            marks = range(-(-first // apart), (first + length) // apart + 1)
            ticks = _labelled([mark * step for mark in marks], step)
            return Scale(first * unit, (first + length) * unit, length, ticks)
    return Scale(low, high, length, [])


def _labelled(values: Sequence[float], step: float) -> list[Tick]:
    places = max(-floor(log10(step) + 1e-9), 0)
    if places > 6 or step >= 1e6:
        return [(value, short(value, 12)) for value in values]
    return [(value, f"{value:.{places}f}") for value in values]


def _logarithmic(low: float, high: float, length: int, gap: int, zero: bool) -> Scale:
    if high < low * 1.001:
        low, high = low / 2, high * 2
    decades = log10(high / low)
    powers = range(floor(log10(low)), ceil(log10(high)) + 1)
    room = length / decades / gap  # For this many ticks in a decade.
    digits = (1, 2, 5) if room >= 3.4 else (1, 3) if room >= 2.1 else (1,)
    marks = [float(f"{d}e{p}") for p in powers if p % ceil(1 / room) == 0 for d in digits]
    marks = [mark for mark in marks if low * 0.999 <= mark <= high * 1.001]
    ticks = [(mark, short(mark)) for mark in (marks if len(marks) > 1 else (low, high))]
    if zero:  # It has no logarithm, so it gets a place of its own before the rest.
        return Scale(low / 10 ** (decades / 6), high, length, [(0, "0"), *ticks], log=True)
    return Scale(low, high, length, ticks, log=True)


def short(value: float, figures: int = 3) -> str:
    if 10**figures <= abs(value) < 1e6:
        return f"{value:.0f}"
    if abs(value) >= 1e6:
        mantissa, power = f"{value:.{figures - 1}e}".split("e")
        return f"{float(mantissa):.{figures}g}e{int(power)}"
    return f"{value:.{figures}g}".replace("e-0", "e-")


def x_scale(plot: Plot, length: int, gap: int) -> Scale:
    values = [x for series in plot.series for x in series.x]
    values += [marker.x for marker in plot.markers]
    if not plot.x.log and (half := bar_pitch(plot) / 2):
        values += [x + side for s in bars_of(plot) for x in s.x for side in (-half, half)]
    return along(plot.x, values, length, gap)


def y_scale(plot: Plot, length: int, gap: int) -> Scale:
    values = [y for series in plot.series for y in (*series.y, *series.low, *series.high)]
    return along(plot.y, [*values, 0] if bars_of(plot) else values, length, gap)


def along(axis: Axis, values: Sequence[float], length: int, gap: int) -> Scale:
    if not axis.names:
        return fit(values, length, gap, log=axis.log)
    ticks = list(enumerate(map(one_line, axis.names)))
    return Scale(-0.5, len(ticks) - 0.5, max(length, 1), ticks)


def axis_title(label: str, log: bool) -> str:
    return one_line(f"{label} (log scale)".strip() if log and "log scale" not in label else label)


def in_legend(plot: Plot) -> list[tuple[int, Series]]:
    """The series to name, with their numbers. A lone one may be named by its axis already."""
    return [
        (index, series)
        for index, series in enumerate(plot.series)
        if series.name and (len(plot.series) > 1 or series.name != plot.y.label)
    ]


def colour_number(series: Series, index: int) -> int:
    return index if series.colour is None else series.colour


def bar_colour(bars: Bars, group: str, part: int) -> int:
    name = bars.parts[part] if part < len(bars.parts) else group
    return bars.colours.get(name, other_colour(part))


def bars_of(plot: Plot) -> list[Series]:
    return [series for series in plot.series if series.style == "bars"]


def bar_pitch(plot: Plot) -> float:
    """The least distance between bars along x, or 0 if there are none."""
    xs = sorted({x for series in bars_of(plot) for x in series.x if drawable(x)})
    if plot.x.names or len(xs) < 2:
        return 1 if xs else 0
    return min(b - a for a, b in pairwise(xs))


def bar_room(plot: Plot, scale: Scale) -> float:
    """The length of axis that the bars at one x share."""
    if scale.log:
        return scale.length / (2 * max((len(series.x) for series in bars_of(plot)), default=1) + 1)
    return scale.length * bar_pitch(plot) / (scale.high - scale.low)


def runs(xs: Sequence[float], ys: Sequence[float], x: Scale, y: Scale) -> Iterator[list[Point]]:
    """The points as positions, in unbroken runs: a missing value leaves a gap."""
    run: list[Point] = []
    for across, up in zip(xs, ys, strict=False):
        if drawable(across) and drawable(up):
            run.append((x.place(across), y.place(up)))
        elif run:
            yield run
            run = []
    if run:
        yield run


def path(run: list[Point], style: str) -> list[Point]:
    """The corners of the line through a run. A step holds its value up to the next x."""
    if style != "step":
        return run
    corners = run[:1]
    for across, up in run[1:]:
        corners += [(across, corners[-1][1]), (across, up)]
    return corners


def spreads(series: Series, x: Scale, y: Scale) -> list[tuple[float, float, float]]:
    """The positions of x, low and high, wherever all three are known."""
    return [
        (x.place(across), y.place(low), y.place(high))
        for across, low, high in zip(series.x, series.low, series.high, strict=False)
        if drawable(across) and drawable(low) and drawable(high)
    ]


def band(series: Series, x: Scale, y: Scale) -> tuple[list[Point], list[Point]]:
    """The lower and upper edges of a line's spread."""
    known = spreads(series, x, y)
    lower = path([(across, low) for across, low, _ in known], series.style)
    return lower, path([(across, high) for across, _, high in known], series.style)


def stacked(group: Sequence[Bar], bars: Bars) -> list[list[float]]:
    """Where each bar's parts start and end, as shares of the longest bar on the same scale."""

    def edges(bar: Bar) -> list[float]:
        return [*accumulate((max(x, 0) if drawable(x) else 0 for x in bar.parts), initial=0.0)]

    compared = bars.groups.values() if bars.one_scale else [group]
    longest = max((edges(bar)[-1] for each in compared for bar in each), default=0) or 1
    return [[end / longest for end in edges(bar)] for bar in group]
