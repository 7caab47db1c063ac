"""Figures as self-contained SVG, on their own white ground and legible in greyscale."""

from fractions import Fraction

from courseware.arithmetic.display import equals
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
from courseware.figures.cells import draw, line_text
from courseware.figures.letters import one_line, wrap
from courseware.figures.stairs import index_at, reading
from courseware.figures.svg.bars import bars_picture
from courseware.figures.svg.plane import plane_picture
from courseware.figures.svg.plot import (
    cursor,
    cursor_place,
    plot_picture,
    price_frame,
    scores_picture,
    staircase_picture,
)
from courseware.figures.svg.scatter import scatter_picture
from courseware.figures.svg.shapes import (
    GROUND,
    INK,
    MUTED,
    WIDTH,
    Picture,
    moved,
    rect,
    text,
    text_width,
)
from courseware.figures.svg.tree import tree_picture
from courseware.markup.xml import element


def as_svg(figure: Figure, *, titled: bool = True, alpha: Fraction | None = None) -> str:
    """An <svg> element. Unless `titled`, the title and the note are left for a page to write."""
    picture = picture_of(figure, WIDTH, alpha)
    if alpha is not None and isinstance(figure, Staircase | ScoreLines) and figure.stairs:
        x, y = cursor_place(figure, frame := price_frame(figure, WIDTH), alpha)
        picture = picture._replace(shapes=[*picture.shapes, moved(cursor(frame, y), x, 0)])
    width, height, shapes = _titled(picture, figure.title, figure.note) if titled else picture
    width, height = round(width), round(height)
    ground = rect(0, 0, width, height, GROUND, rx=6)
    svg = element(
        "svg",
        element("title", one_line(figure.title)),
        ground,
        *shapes,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        role="img",
        fill=INK,
        font_family="system-ui, 'Segoe UI', Helvetica, Arial, sans-serif",
        font_size=12,
        style="max-width:100%;height:auto",
    )
    return str(svg)


def picture_of(figure: Figure, width: int, alpha: Fraction | None = None) -> Picture:
    """A tree takes the width that it needs. `alpha` chooses among frames."""
    match figure:
        case Plot():
            return plot_picture(figure, width)
        case Bars():
            return bars_picture(figure, width)
        case Drawing():
            return tree_picture(figure)
        case Plane():
            return plane_picture(figure, width)
        case Scatter():
            return scatter_picture(figure, width)
        case ScoreLines():
            return scores_picture(figure, width, alpha)
        case Frames():
            index = index_at(figure, alpha or Fraction(0))
            across, down, shapes = picture_of(figure.frames[index], width)
            start = figure.stairs[index].alpha
            words = f"From α {equals(start)}: {reading(figure, start)}"
            shapes = [text(12, 14, words, fill=MUTED), moved(shapes, 0, 22)]
            return Picture(max(across, text_width(words) + 12), down + 22, shapes)
        case Staircase():
            return staircase_picture(figure, width)
        case Table():  # Set as it is in a terminal, so that any figure can be saved.
            rows = [line_text(line) for line in draw(figure, 84, 0)]
            fixed = {"font_family": "monospace", "xml:space": "preserve"}
            shapes = [text(12, 20 + 17 * index, row, **fixed) for index, row in enumerate(rows)]
            return Picture(WIDTH, 16 + 17 * len(rows), shapes)


def _titled(picture: Picture, title: str, note: str) -> Picture:
    width = max(picture.width, WIDTH / 2)
    titles = wrap(one_line(title), int(width - 24) // 9) if title else []
    notes = wrap(one_line(note), int(width - 24) // 7) if note else []
    top = 20 * len(titles) + 14
    foot = top + picture.height
    shapes = [moved(picture.shapes, (width - picture.width) / 2, top)]
    for row, words in enumerate(titles):
        shapes.append(text(12, 23 + 20 * row, words, font_size=15, font_weight="600"))
    for row, words in enumerate(notes):
        shapes.append(text(12, foot + 12 + 16 * row, words, fill=MUTED))
    return Picture(width, foot + 16 * len(notes) + 8, shapes)
