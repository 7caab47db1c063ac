"""Points and regions in terminal cells. No boundary shares a row or a column with a point."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from courseware.figures import CLASS_COLOURS, Plane
from courseware.figures.cells.canvas import SERIES, Canvas, Line, Role, Span, Tinted, legend
from courseware.figures.letters import one_line
from courseware.figures.regions import HALF, Region, leaves

SOLID, HOLLOW = "●▲■◆▼►", "○△"
TEXTURES = " ·-/\\'"  # They tell the regions apart without colour.
CLASSES = [SERIES[number] for number in CLASS_COLOURS]
# By the class of a region, and then of a point in it.
TINTED = [[Tinted(ink, ground) for ink in CLASSES] for ground in CLASSES]
UP, DOWN, LEFT, RIGHT = 1, 2, 4, 8
JOINTS = " │││─╯╮┤─╰╭├─┴┬┼"  # By the sum of the ways in which a line leaves the cell.
MARGIN, WIDEST, TALLEST = 3, 8, 4


class Grid(NamedTuple):
    """The column of each whole or half x, and the row of each y, in the drawn picture."""

    columns: dict[Fraction, int]
    rows: dict[Fraction, int]


def grid_of(plane: Plane, width: int, height: int) -> Grid:
    """Where space is short, only the halves that hold a boundary have a cell."""
    top = len(_heading(plane, width))
    tall = min((height - top - 2) // plane.height, TALLEST)
    wide = min((width - MARGIN - 1) // plane.width, WIDEST, 2 * max(tall, 2) + 2)
    across, up = ({split.at for split in plane.splits if split.axis == axis} for axis in (0, 1))
    if top + plane.height + len(up) + 2 > height:  # A boundary that is cut gives its row back.
        up &= {leaf.low[1] for leaf in leaves(plane)}
    columns, rows = _cells(plane.width, wide, across), _cells(plane.height, tall, up)
    if top + max(rows.values()) >= height:  # And then the heading covers the upper edge.
        top -= 1
    bottom = top + max(rows.values())
    return Grid(
        {x: MARGIN + cell for x, cell in columns.items()},
        {y: bottom - cell for y, cell in rows.items()},
    )


def _cells(size: int, pitch: int, boundaries: Collection[Fraction]) -> dict[Fraction, int]:
    values = [Fraction(half, 2) for half in range(1, 2 * size + 2)]
    if pitch >= 2:
        return {value: index * pitch // 2 for index, value in enumerate(values)}
    kept = {*values[1::2], *boundaries, values[0], values[-1]}
    return {value: cell for cell, value in enumerate(sorted(kept))}


def draw_plane(plane: Plane, width: int, height: int) -> list[Line]:
    heading = _heading(plane, width)
    grid = grid_of(plane, width, height)
    columns, rows = grid
    canvas = Canvas(width, rows[HALF] + 2)
    joints: dict[tuple[int, int], int] = defaultdict(int)
    for leaf in leaves(plane):
        (left, bottom), (right, top) = ((columns[x], rows[y]) for x, y in (leaf.low, leaf.high))
        for column, row in product(range(left, right), (top, bottom)):
            joints[column, row] |= RIGHT
            joints[column + 1, row] |= LEFT
        for column, row in product((left, right), range(top, bottom)):
            joints[column, row] |= DOWN
            joints[column, row + 1] |= UP
        _fill(canvas, grid, leaf, range(left + 1, right), range(top + 1, bottom), plane)
    edges = {MARGIN, max(columns.values())}, {min(rows.values()), rows[HALF]}
    for (column, row), ways in joints.items():
        outer = column in edges[0] or row in edges[1]
        canvas.put(column, row, JOINTS[ways], "dim" if outer else "plain")
    for x in range(1, plane.width + 1):
        canvas.write_if_free(columns[Fraction(x)], rows[HALF] + 1, str(x), "dim")
    for y in range(1, plane.height + 1):
        canvas.write(0, rows[Fraction(y)], f"{y:2}", "dim")
    if canvas.height > height:
        canvas.merge_up(rows[HALF] + 1)
    return heading + canvas.lines()[len(heading) :]


def _fill(
    canvas: Canvas, grid: Grid, leaf: Region, columns: range, rows: range, plane: Plane
) -> None:
    """A leaf's tint, points and name. With no split, there is no tree to tint or name."""
    roles: Sequence[Role] = TINTED[leaf.label] if plane.splits else CLASSES
    if plane.splits:
        for column, row in product(columns, rows):
            texture = TEXTURES[leaf.label] if (column + 2 * row) % 4 == 1 else " "
            canvas.put(column, row, texture, roles[leaf.label])
    taken = set()
    for dots, glyphs in ((leaf.points, SOLID), (leaf.held_out, HOLLOW)):
        for x, y, label in dots:
            cell = grid.columns[Fraction(x)], grid.rows[Fraction(y)]
            canvas.put(*cell, glyphs[label], roles[label])
            taken.add(cell)
    if not plane.splits:
        return
    size = len(leaf.name)
    for clear, row, column in product((1, 0), rows, columns[: len(columns) - size + 1]):
        if taken.isdisjoint((near, row) for near in range(column - clear, column + size + clear)):
            canvas.write(column, row, leaf.name, roles[leaf.label])
            return


def _heading(plane: Plane, width: int) -> list[Line]:
    across, up = map(one_line, plane.axes)
    keys = [[Span(f"↑ {up}  → {across}", "dim")]]
    for glyph, role, name in zip(SOLID, CLASSES, plane.classes, strict=False):
        keys.append([Span(glyph, role), Span(f" {one_line(name)}")])
    if plane.held_out:
        keys.append([*map(Span, HOLLOW, CLASSES), Span(" held out")])
    return legend(keys, width)
