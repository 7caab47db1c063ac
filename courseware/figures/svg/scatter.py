"""Measured rows over a tree's regions, as SVG."""

from courseware.figures import CLASS_COLOURS, Scatter
from courseware.figures.scales import along
from courseware.figures.svg.plot import RIGHT, Frame, draw_axes, margin, point
from courseware.figures.svg.shapes import MUTED, Picture, colour, legend, rect

TALL = 340


def scatter_picture(scatter: Scatter, width: int) -> Picture:
    y = along(scatter.y, [up for _, up in scatter.points], TALL, gap=34)
    left = margin(y)
    x = along(scatter.x, [across for across, _ in scatter.points], width - left - RIGHT, gap=60)
    named = zip(CLASS_COLOURS, scatter.classes, strict=False)
    keys = legend(((point((18, 0), number), name) for number, name in named), left, width)
    frame = Frame(left, keys.height + 8 + TALL, x, y)
    axes = draw_axes(frame, scatter.x.label, scatter.y.label, every=bool(scatter.x.names))
    shapes = [*keys.shapes, *axes.shapes]
    for low, high, label in scatter.patches:
        (start, foot), (end, top) = frame.pixels([(x.place(a), y.place(b)) for a, b in (low, high)])
        tint = colour(CLASS_COLOURS[label])
        shapes.append(
            rect(start, top, end - start, foot - top, tint, fill_opacity=0.16, stroke=MUTED)
        )
    places = frame.pixels([(x.place(across), y.place(up)) for across, up in scatter.points])
    shapes += map(point, places, (CLASS_COLOURS[label] for label in scatter.labels))
    return axes._replace(shapes=shapes)
