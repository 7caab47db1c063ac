"""A tree as SVG."""

from courseware.figures import Drawing
from courseware.figures.layout import Box, arrange, unfold
from courseware.figures.svg.shapes import (
    CUT,
    GROUND,
    LEAF,
    MARKER,
    MUTED,
    RULE,
    Picture,
    colour,
    line,
    moved,
    rect,
    text,
    text_width,
)

MOST = 31  # Nodes. More would be too small to read on a page.
LINE, BRANCH, EDGE = 15, 44, 12


def _arranged(drawing: Drawing) -> tuple[list[Box], int, int]:
    """The boxes, their width in all, and the height of a level."""
    boxes = unfold(drawing.root, MOST)
    width = arrange(boxes, lambda box: max(_width(box), text_width(box.edge, 11)), gap=12)
    return boxes, width, max(map(_height, boxes)) + BRANCH


def node_frames(drawing: Drawing) -> list[tuple[str, tuple[float, float, float, float]]]:
    """Each node's label, with its x, y, width and height in the picture."""
    boxes, _, pitch = _arranged(drawing)
    return [
        (x.label, (EDGE + x.x - _width(x) / 2, EDGE + x.depth * pitch, _width(x), _height(x)))
        for x in boxes
    ]


def tree_picture(drawing: Drawing) -> Picture:
    boxes, width, pitch = _arranged(drawing)
    shapes = []
    for box in boxes:
        top = box.depth * pitch
        fork = top + pitch - BRANCH + 14
        for child in box.children:
            corners = [(box.x, top), (box.x, fork), (child.x, fork), (child.x, top + pitch)]
            shapes.append(line(corners, RULE, stroke_width=1.3, stroke_linejoin="round"))
            if child.edge:
                size = text_width(child.edge, 11)
                shapes.append(rect(child.x - size / 2, fork + 8, size, 14, GROUND))
                shapes.append(text(child.x, fork + 19, child.edge, "middle", font_size=11))
        shapes.append(moved(_node(box), box.x, top))
    height = (boxes[-1].depth + 1) * pitch - BRANCH
    return Picture(width + 2 * EDGE, height + 2 * EDGE, [moved(shapes, EDGE, EDGE)])


def _small_print(box: Box) -> list[str]:
    return [words for words in (box.detail, box.folded) if words]


def _width(box: Box) -> int:
    return 18 + max([text_width(box.label, 13), *(text_width(w, 11) for w in _small_print(box))])


def _height(box: Box) -> int:
    return 11 + LINE * (1 + len(_small_print(box)))


def _node(box: Box) -> list[str]:
    size, tall = _width(box), _height(box)
    if box.cut:
        shape = rect(-size / 2, 0, size, tall, CUT, rx=12, stroke=MARKER, stroke_dasharray="4 3")
    elif box.children or box.folded:
        shape = rect(-size / 2, 0, size, tall, GROUND, rx=3, stroke=MUTED)
    else:
        shape = rect(-size / 2, 0, size, tall, LEAF, rx=12, stroke=colour(0))
    small = [
        text(0, 17 + LINE * row, words, "middle", fill=MUTED, font_size=11)
        for row, words in enumerate(_small_print(box), start=1)
    ]
    return [shape, text(0, 17, box.label, "middle", font_weight="600"), *small]
