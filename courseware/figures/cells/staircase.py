"""A staircase in terminal cells, with a cursor at the price."""

from fractions import Fraction
from itertools import groupby

from courseware.arithmetic.display import equals
from courseware.figures import Staircase
from courseware.figures.cells.canvas import Canvas, Frame, Line, Role, Span, clip_line, draw_axes
from courseware.figures.layout import leaves_text
from courseware.figures.letters import printable, width_of
from courseware.figures.scales import axis_title
from courseware.figures.stairs import columns, index_at, leaves_scale


def draw_staircase(
    staircase: Staircase, width: int, height: int, alpha: Fraction | None
) -> list[Line]:
    if not staircase.stairs:
        alpha = None
    height = max(height, 6)
    canvas = Canvas(width, height)
    left, x = columns(staircase, width)
    frame = Frame(left, height - 4, x, leaves_scale(staircase, height - 5, gap=2))
    draw_axes(canvas, frame)
    starts = [round(x.place(top / bottom)) for top, bottom in _prices(staircase)]
    ends = [*starts[1:], x.length + 1]
    kept = -1 if alpha is None else index_at(staircase, alpha)
    cursor = -1 if alpha is None else left + round(x.place(float(alpha)))
    # Of the stairs that start in one column, only the last has a tread to draw.
    seen = [list(same)[-1] for _, same in groupby(range(len(starts)), key=starts.__getitem__)]
    above = _row(frame, staircase, 0) if seen else 0
    for index in seen:
        row, start = _row(frame, staircase, index), left + starts[index]
        length = ends[index] - starts[index]
        role: Role = "accent" if index == kept else "series-0"
        canvas.rule(start, row, length, "━" if index == kept else "─", role)
        if row > above:
            for between in range(above + 1, row):
                canvas.put(start, between, "│", "series-0")
            canvas.put(start, above, "╮", "series-0")
            canvas.put(start, row, "╰", "series-0")
        above = row
    if alpha is not None:
        row = _row(frame, staircase, kept)
        for under in range(row + 1, frame.bottom + 1):
            canvas.rule(
                left + starts[kept] + bool(kept),
                under,
                ends[kept] - starts[kept] - bool(kept),
                "░",
                "band",
            )
        for between in frame.rows:
            if canvas.letters[between][min(cursor, width - 1)] in " ░":
                canvas.put(cursor, between, "┊", "marker")
        canvas.put(cursor, row, "●", "marker")
        canvas.put(cursor, frame.bottom + 1, "▲", "marker")
    for index in seen:
        name = printable(staircase.stairs[index].name)
        role = "accent" if index == kept else "plain"
        tread = range(left + starts[index] + 1, left + ends[index])
        _name(canvas, _row(frame, staircase, index), tread, cursor, name, role)
    title = axis_title("price α", x.log)
    canvas.write(max((left + width - width_of(title)) // 2, 0), height - 1, title, "dim")
    heading = [Span("leaves", "dim")]
    if alpha is not None:
        heading = _heading(staircase, kept, alpha, width)
    return [clip_line(heading, width), *canvas.lines()[1:]]


def _prices(staircase: Staircase) -> list[tuple[int, int]]:
    return [stair.alpha.as_integer_ratio() for stair in staircase.stairs]


def _row(frame: Frame, staircase: Staircase, index: int) -> int:
    return frame.bottom - round(frame.y.place(staircase.stairs[index].leaves))


def _name(canvas: Canvas, row: int, tread: range, cursor: int, name: str, role: Role) -> None:
    """Write the name on its tread, clear of the cursor, if there is room."""
    size = width_of(name) + 2
    start = tread.start + (len(tread) - size) // 2
    if start <= cursor < start + size:
        tread = max(range(tread.start, cursor), range(cursor + 1, tread.stop), key=len)
        start = tread.start + (len(tread) - size) // 2
    if name and size <= len(tread):
        canvas.write(start, row, f" {name} ", role)
    elif name and size - 2 <= len(tread) and size > 3:
        canvas.write(start + 1, row, name, role)


def _heading(staircase: Staircase, kept: int, alpha: Fraction, width: int) -> Line:
    stair = staircase.stairs[kept]
    size, name = leaves_text(stair.leaves), printable(stair.name)
    says = [
        Span(f"α {equals(alpha)}", "marker"),
        Span(" keeps "),
        Span(name if name in (size, "") else f"{name}, ", "accent"),
        Span("" if name == size else size, "accent"),
    ]
    room = width - sum(width_of(span.text) for span in says) - len("leaves  ")
    if stair.detail and width_of(detail := f" · {printable(stair.detail)}") <= room:
        says.append(Span(detail, "dim"))
        room -= width_of(detail)
    return says if room < 0 else [Span("leaves", "dim"), Span(" " * (room + 2)), *says]
