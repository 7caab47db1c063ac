"""Measured rows over a tree's regions, in terminal cells."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from courseware.figures import Axis, Scatter
from courseware.figures.cells.canvas import Canvas, Frame, Line, Span, Tinted, draw_axes, legend
from courseware.figures.cells.plane import CLASSES, SOLID, TEXTURES, TINTED
from courseware.figures.letters import abridge, one_line, width_of
from courseware.figures.scales import Point, along

LEFT_EDGE, LOWER_EDGE = "▏", "▁"

Cell = tuple[int, int]  # Across from the left, and up from the bottom.


def draw_scatter(scatter: Scatter, width: int, height: int) -> list[Line]:
    heading = _heading(scatter, width)
    rows = max(height - len(heading) - 3, 2)
    frame, (across, up), cells = _layout(scatter.x, scatter.y, tuple(scatter.points), width, rows)
    canvas = Canvas(width, rows + 3)
    draw_axes(canvas, frame, one_line(scatter.x.label))
    # A region has the cells whose centres lie in it.
    spans = [
        (
            range(bisect_right(across, left), bisect_right(across, right)),
            range(bisect_right(up, bottom), bisect_right(up, top)),
        )
        for (left, bottom), (right, top), _ in scatter.patches
    ]
    for (columns, levels), patch in zip(spans, scatter.patches, strict=True):
        for level in levels if columns else ():
            edge = level == levels.start > 0
            text = LOWER_EDGE * len(columns) if edge else _texture(patch.label, level, columns)
            text = LEFT_EDGE + text[1:] if columns.start else text
            canvas.write(*frame.cell(columns.start, level), text, TINTED[patch.label][patch.label])
    # A point moves by up to a cell to stay in its own region. The commonest class has the cell.
    crowds: Counter[tuple[Cell, Tinted]] = Counter()
    for (column, level), label, index in zip(cells, scatter.labels, scatter.within, strict=True):
        columns, levels = spans[index]
        cell = _nearest(columns, column), _nearest(levels, level)
        crowds[cell, TINTED[scatter.patches[index].label][label]] += 1
    for (cell, role), _ in reversed(crowds.most_common()):
        canvas.put(*frame.cell(*cell), SOLID[CLASSES.index(role.ink)], role)
    return heading + canvas.lines()


@lru_cache(4)
def _layout(
    x: Axis, y: Axis, points: Sequence[Point], width: int, rows: int
) -> tuple[Frame, list[list[float]], list[Cell]]:
    """What pruning leaves alone: the frame, the values at cells' centres, and each point's cell."""
    up = along(y, [each for _, each in points], rows - 1, gap=3)
    up = up._replace(ticks=[(value, abridge(label, width // 4)) for value, label in up.ticks])
    left = max(width_of(label) for _, label in up.ticks) + 2
    across = along(x, [each for each, _ in points], width - left - 1, gap=8)
    centres = [list(map(scale.value, range(scale.length + 1))) for scale in (across, up)]
    cells = [(round(across.place(a)), round(up.place(b))) for a, b in points]
    return Frame(left, rows - 1, across, up), centres, cells


def _texture(label: int, level: int, columns: range) -> str:
    start = (columns.start + 2 * level) % 4
    return ((TEXTURES[label] + "   ") * (len(columns) // 4 + 2))[start : start + len(columns)]


def _nearest(cells: range, cell: int) -> int:
    return min(max(cell, cells.start), cells.stop - 1) if cells else cell


def _heading(scatter: Scatter, width: int) -> list[Line]:
    keys = [
        [Span(f"{TEXTURES[at]}{SOLID[at]}{TEXTURES[at]}", TINTED[at][at]), Span(f" {one_line(x)}")]
        for at, x in enumerate(scatter.classes)
    ]
    return legend([[Span(f"↑ {one_line(scatter.y.label)}", "dim")], *keys], width)
