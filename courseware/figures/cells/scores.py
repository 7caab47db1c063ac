"""The lines R + α × leaves in terminal cells: the least is solid, and the rest are dotted."""

from fractions import Fraction
from itertools import pairwise

from courseware.arithmetic.display import fixed
from courseware.figures import ScoreLine, ScoreLines
from courseware.figures.cells.canvas import (
    Canvas,
    Frame,
    Line,
    Role,
    Span,
    clip_line,
    draw_axes,
    legend,
)
from courseware.figures.cells.plot import DOTS, dots_along
from courseware.figures.cells.staircase import price_heading
from courseware.figures.letters import one_line, width_of
from courseware.figures.scales import axis_title
from courseware.figures.scores import SCORE, lines_on_show, score, score_scale, traces
from courseware.figures.stairs import FEW, columns, stair_at


def draw_scores(figure: ScoreLines, width: int, height: int, alpha: Fraction | None) -> list[Line]:
    head = _heading(figure, width, alpha)
    canvas = Canvas(width, max(height - len(head), 5))
    left, x = columns(figure, width)
    bottom = canvas.height - 4
    frame = Frame(left, bottom, x, score_scale(figure, x, bottom, gap=2))
    draw_axes(canvas, frame, axis_title("price α", x.log), stagger=len(figure.stairs) <= FEW)
    lines, envelope = traces(figure, alpha, x, frame.y, x.length)
    faint = set().union(*(dots_along(points) for _, points in lines))
    _stamp(canvas, frame, {(across, up) for across, up in faint if across % 3 == 0}, "dim")
    strong = dots_along(envelope)
    _stamp(canvas, frame, strong | {(across, max(up - 1, 0)) for across, up in strong}, "accent")
    edges = [*(x.place(float(stair.alpha)) for stair in figure.stairs), x.length]
    for stair, (start, end) in zip(figure.stairs, pairwise(edges), strict=True):
        if stair.name and envelope:
            column, row = frame.cell(*envelope[min(round((start + end) / 2), len(envelope) - 1)])
            name = one_line(stair.name)
            spots = ((column, row + 1), (column + 2, row + 1), (column + 5, row), (column, row - 2))
            if width_of(name) <= end - start + 1:
                any(canvas.write_if_free(*at, name, "accent") for at in spots if at[1] <= bottom)
    if alpha is not None:
        cursor = left + round(x.place(float(alpha)))
        canvas.thread(cursor, frame.rows)
        canvas.put(cursor, bottom + 1, "▲", "marker")
    return head + canvas.lines()


def _heading(figure: ScoreLines, width: int, alpha: Fraction | None) -> list[Line]:
    """With a price, the scores are printed too: near a crossing, no row can tell them apart."""
    if alpha is None or not figure.stairs:
        return [clip_line([Span(SCORE, "dim")], width)]
    kept = stair_at(figure, alpha)
    scores = {line: score(line, alpha) for line in lines_on_show(figure, alpha)}

    def entry(line: ScoreLine) -> Line:
        role: Role = "accent" if line.leaves == kept.leaves else "dim"
        return [Span(f"{one_line(line.name)} {fixed(scores[line], 4)}", role)]

    while len(printed := legend(map(entry, scores), width)) > 2:
        del scores[max(scores, key=scores.__getitem__)]  # The closest rivals stay.
    return [price_heading(kept, alpha, width, SCORE), *printed]


def _stamp(canvas: Canvas, frame: Frame, dots: set[tuple[int, int]], role: Role) -> None:
    cells: dict[tuple[int, int], int] = {}
    for across, up in dots:
        cell = frame.left + across // 2, frame.bottom - up // 4
        cells[cell] = cells.get(cell, 0) | DOTS[3 - up % 4][across % 2]
    for cell, bits in cells.items():
        canvas.put(*cell, chr(0x2800 + bits), role)
