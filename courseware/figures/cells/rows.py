"""Rows of cells are coarse, so a labelled row is kept for the one value that it names."""

from courseware.figures import Plot, Series
from courseware.figures.scales import Scale, Tick, bars_of, drawable, short, y_scale

SAME = 1e-9
SPARE = 1.5  # Rows to add past a limit at the edge, for the values beyond it.
ASIDE = 0.51  # Just inside the next row.


def is_limit(series: Series) -> bool:
    level = len(series.y) > 1 and len(set(series.y)) == 1
    return level and series.style == "line" and not series.low


def row_scale(plot: Plot, rows: int, *, tight: bool = False) -> Scale:
    """The y scale, with a tick at each limit, and free rows for the values between ticks."""
    scale = y_scale(plot, rows - 1, gap=2 if bars_of(plot) else 3 if rows < 12 else 4)
    values = [y for series in plot.series for y in series.y if drawable(y)]
    if plot.y.names or not values:
        return scale
    low, high = min(values), max(values)
    limits = [series.y[0] for series in plot.series if is_limit(series) and drawable(series.y[0])]
    if tight and low < high and not (limits or scale.log or bars_of(plot)):
        return Scale(low, high, scale.length, [(end, short(end, 4)) for end in (low, high)])
    if any(round(scale.place(limit)) == 0 and low < limit for limit in limits):
        scale = scale._replace(low=scale.value(-SPARE))
    if any(round(scale.place(limit)) == scale.length and high > limit for limit in limits):
        scale = scale._replace(high=scale.value(scale.length + SPARE))
    ticks: dict[int, Tick] = {}

    def add(value: float, label: str) -> None:
        """Unless some value would have no row on its own side of this tick."""
        row = round(place := scale.place(value))
        trapped = (row == 0 and scale.place(low) < place - SAME) or (
            row == scale.length and scale.place(high) > place + SAME
        )
        if not trapped and all(abs(row - other) > 1 for other in ticks):
            ticks[row] = value, label

    for limit in limits:
        add(limit, short(limit, 4))
    for tick in scale.ticks:
        add(*tick)
    for end in (low, high):
        if len(ticks) < 2:
            add(end, short(end, 4))
    return scale._replace(ticks=sorted(ticks.values()))


def off_ticks(scale: Scale, place: float) -> float:
    """The place, moved to its own side of any tick whose row it would share."""
    for value, _ in scale.ticks:
        if (row := round(tick := scale.place(value))) == round(place):
            return row if abs(place - tick) < SAME else row + (ASIDE if place > tick else -ASIDE)
    return place
