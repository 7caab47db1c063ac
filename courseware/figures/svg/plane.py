"""Points and regions as SVG. Classes differ by shape, and held-out points are hollow."""

from fractions import Fraction
from typing import NamedTuple

from courseware.figures import CLASS_COLOURS, Plane
from courseware.figures.regions import HALF, leaves
from courseware.figures.scales import Point
from courseware.figures.svg.shapes import (
    GRID,
    GROUND,
    INK,
    MUTED,
    RULE,
    Picture,
    colour,
    legend,
    line,
    polygon,
    rect,
    shape,
    text,
)

LEFT, RIGHT, LARGEST = 44, 12, 44
CLASSES = [colour(number) for number in CLASS_COLOURS]


class Grid(NamedTuple):
    bottom: float
    pitch: float

    def pixel(self, x: Fraction | int, y: Fraction | int) -> Point:
        return LEFT + (float(x) - 0.5) * self.pitch, self.bottom - (float(y) - 0.5) * self.pitch


def grid_of(plane: Plane, width: int) -> Grid:
    pitch = min((width - LEFT - RIGHT) / plane.width, LARGEST)
    return Grid(_legend(plane, width).height + 4 + pitch * plane.height, pitch)


def plane_picture(plane: Plane, width: int) -> Picture:
    grid = grid_of(plane, width)
    right, top = grid.pixel(plane.width + HALF, plane.height + HALF)
    shapes = [*_legend(plane, width).shapes]
    for whole in range(1, plane.width + 1):
        x, _ = grid.pixel(whole, 1)
        shapes.append(line([(x, top), (x, grid.bottom)], GRID))
        shapes.append(text(x, grid.bottom + 16, str(whole), "middle", fill=MUTED))
    for whole in range(1, plane.height + 1):
        _, y = grid.pixel(1, whole)
        shapes.append(line([(LEFT, y), (right, y)], GRID))
        shapes.append(text(LEFT - 6, y + 4, str(whole), "end", fill=MUTED))
    shapes.append(rect(LEFT, top, right - LEFT, grid.bottom - top, "none", stroke=RULE))
    for leaf in leaves(plane) if plane.splits else ():
        (x, foot), (end, y) = grid.pixel(*leaf.low), grid.pixel(*leaf.high)
        tint = CLASSES[leaf.label]
        shapes.append(rect(x, y, end - x, foot - y, tint, fill_opacity=0.16, stroke=INK))
        shapes.append(text(x + 2, y + 10, leaf.name, font_size=10, font_weight="600"))
    radius = min(grid.pitch / 4, 7)
    for dots, hollow in ((plane.points, False), (plane.held_out, True)):
        shapes += [_dot(grid.pixel(x, y), label, hollow, radius) for x, y, label in dots]
    across, up = plane.axes
    shapes.append(text((LEFT + right) / 2, grid.bottom + 34, across, "middle"))
    upright = f"translate(16 {(top + grid.bottom) / 2:.1f}) rotate(-90)"
    shapes.append(text(0, 0, up, "middle", transform=upright))
    return Picture(width, grid.bottom + 44, shapes)


def _legend(plane: Plane, width: int) -> Picture:
    keys = [(_dot((16, 0), label, False, 6), name) for label, name in enumerate(plane.classes)]
    if plane.held_out:
        keys.append((_dot((3, 0), 0, True, 6) + _dot((18, 0), 1, True, 6), "held out"))
    return legend(keys, LEFT - 10, width)


def _dot(centre: Point, label: int, hollow: bool, radius: float) -> str:
    (x, y), ink = centre, CLASSES[label]
    fill = GROUND if hollow else ink
    if not label:
        return shape("circle", cx=x, cy=y, r=radius * 0.9, fill=fill, stroke=ink, stroke_width=1.5)
    corners = [(x, y - radius), (x + radius, y + radius * 0.8), (x - radius, y + radius * 0.8)]
    return polygon(corners, fill, stroke=ink, stroke_width=1.5)
