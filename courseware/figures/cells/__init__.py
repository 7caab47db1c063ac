"""Draw figures in terminal cells. Each reads without colour; roles say where colour helps."""

from fractions import Fraction

from courseware.figures import (
    Bars,
    Drawing,
    Figure,
    Frames,
    Plane,
    Plot,
    Scatter,
    ScoreLines,
    Staircase,
    Table,
)
from courseware.figures.cells.bars import draw_bars
from courseware.figures.cells.canvas import Line, Role, Span, clip_line, line_text
from courseware.figures.cells.plane import draw_plane
from courseware.figures.cells.plot import draw_plot
from courseware.figures.cells.scatter import draw_scatter
from courseware.figures.cells.scores import draw_scores
from courseware.figures.cells.staircase import draw_staircase, price_heading
from courseware.figures.cells.table import draw_table
from courseware.figures.cells.tree import draw_tree
from courseware.figures.stairs import index_at

__all__ = ["Line", "Role", "Span", "draw", "line_text"]

NARROWEST = 16  # Less than this holds no picture, only the left edge of one.


def draw(
    figure: Figure, width: int, height: int, *, alpha: Fraction | None = None, whole: bool = False
) -> list[Line]:
    """The figure without its title and note, never wider than `width`.

    A plot or staircase fills `height`. A large tree is folded to it, unless `whole` is set.
    `alpha` puts a cursor on a staircase or on score lines, and chooses among frames.
    """
    if width < NARROWEST:
        lines = draw(figure, NARROWEST, height, alpha=alpha, whole=whole)
        return [clip_line(line, width) for line in lines]
    match figure:
        case Table():
            return draw_table(figure, width)
        case Plot():
            return draw_plot(figure, width, height)
        case Bars():
            return draw_bars(figure, width)
        case Drawing():
            return draw_tree(figure, width, height, whole)
        case Plane():
            return draw_plane(figure, width, height)
        case Scatter():
            return draw_scatter(figure, width, height)
        case ScoreLines():
            return draw_scores(figure, width, height, alpha)
        case Frames():
            index = index_at(figure, alpha := alpha or Fraction(0))
            picture = draw(figure.frames[index], width, height - 1, whole=whole)
            return [price_heading(figure.stairs[index], alpha, width), *picture]
        case Staircase():
            return draw_staircase(figure, width, height, alpha)
