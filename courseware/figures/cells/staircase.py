"""A staircase in terminal cells, with a cursor at the price."""

from bisect import bisect
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from courseware.arithmetic.display import equals
from courseware.figures import Stair, Staircase
from courseware.figures.cells.canvas import (
    Canvas,
    Frame,
    Line,
    Role,
    Span,
    clip_line,
    draw_axes,
    line_width,
)
from courseware.figures.layout import leaves_text
from courseware.figures.letters import one_line, width_of
from courseware.figures.scales import axis_title
from courseware.figures.stairs import FEW, columns, index_at, leaves_scale


class Tread(NamedTuple):
    row: int
    columns: range  # The first holds the riser. Empty if the next stair starts there too.


def draw_staircase(
    staircase: Staircase, width: int, height: int, alpha: Fraction | None
) -> list[Line]:
    height = max(height, 6) - 1  # The heading takes a row.
    canvas = Canvas(width, height)
    left, x = columns(staircase, width)
    stairs, y = staircase.stairs, leaves_scale(staircase, height - 4, gap=2)
    kept = None if alpha is None or not stairs else index_at(staircase, alpha)
    if kept is not None:  # Of sizes that share a row, the last gives it its label.
        y = y._replace(ticks=sorted(y.ticks, key=lambda tick: tick[0] == stairs[kept].leaves))
    frame = Frame(left, height - 4, x, y)
    draw_axes(canvas, frame, axis_title("price α", x.log), stagger=len(staircase.stairs) <= FEW)
    borders = [x.value(place + 0.5) for place in range(x.length)]

    @cache
    def start(index: int) -> int:
        return left + bisect(borders, float(stairs[index].alpha)) if index < len(stairs) else width

    # There may be far more stairs than columns. Only the last to start in a column is seen.
    every = range(len(stairs))
    seen = {bisect(every, column, key=start) - 1 for column in range(left, width)}
    treads = {
        index: Tread(
            frame.cell(0, frame.y.place(stairs[index].leaves))[1],
            range(start(index), start(index + 1)),
        )
        for index in sorted({0, kept or 0, *seen})
        if index in every
    }
    _steps(canvas, [tread for index, tread in treads.items() if tread.columns or not index])
    heading, cursor = [Span("leaves", "dim")], -1
    if alpha is not None and kept is not None:
        cursor = left + bisect(borders, float(alpha))
        _highlight(canvas, frame, treads[kept], cursor)
        heading = price_heading(stairs[kept], alpha, width, "leaves")
    for index, (row, span) in treads.items():
        role: Role = "accent" if index == kept else "plain"
        _name(canvas, row, span[1:], cursor, one_line(stairs[index].name), role)
    return [clip_line(heading, width), *canvas.lines()]


def _steps(canvas: Canvas, treads: list[Tread]) -> None:
    for row, span in treads:
        canvas.rule(span.start, row, len(span), "─", "series-0")
    for (above, _), (row, span) in pairwise(treads):
        if row > above:
            for level, letter in enumerate(f"╮{'│' * (row - above - 1)}╰", start=above):
                canvas.put(span.start, level, letter, "series-0")


def _highlight(canvas: Canvas, frame: Frame, tread: Tread, cursor: int) -> None:
    span = tread.columns[tread.columns.start > frame.left :]
    canvas.rule(span.start, tread.row, len(span), "━", "accent")
    for row in range(tread.row + 1, frame.bottom + 1):
        canvas.rule(span.start, row, len(span), "░", "band")
    canvas.thread(cursor, frame.rows)
    canvas.put(cursor, tread.row, "●", "marker")
    canvas.put(cursor, frame.bottom + 1, "▲", "marker")


def _name(canvas: Canvas, row: int, tread: range, cursor: int, name: str, role: Role) -> None:
    """Write the name on its tread, clear of the cursor; or else above it, if there is room."""
    size = width_of(name) + 2
    start = tread.start + (len(tread) - size) // 2
    if start <= cursor < start + size:
        tread = max(range(tread.start, cursor), range(cursor + 1, tread.stop), key=len)
        start = tread.start + (len(tread) - size) // 2
    if name and size <= len(tread):
        canvas.write(start, row, f" {name} ", role)
    elif name and size - 2 <= len(tread) and size > 3:
        canvas.write(start + 1, row, name, role)
    elif name and tread:
        canvas.write_if_free(tread.start + 1, row - 1, name, role)


def price_heading(stair: Stair, alpha: Fraction, width: int, axis: str = "") -> Line:
    """What the price keeps, after the title of the y axis if there is room."""
    size, name = leaves_text(stair.leaves), one_line(stair.name)
    says = [
        Span(f"α {equals(alpha)}", "marker"),
        Span(" keeps "),
        Span(name if name in (size, "") else f"{name}, ", "accent"),
        Span("" if name == size else size, "accent"),
    ]
    room = width - line_width(says) - len(axis) - 2
    if stair.detail and width_of(detail := f" · {one_line(stair.detail)}") <= room:
        says.append(Span(detail, "dim"))
        room -= width_of(detail)
    if room < 0 or not axis:
        return clip_line(says, width)
    return [Span(axis, "dim"), Span(" " * (room + 2)), *says]
