"""Share a rectangle among figures, on as many tabs as they need."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from textual.geometry import Region

from courseware.figures import Drawing, Figure, Frames, Plane
from courseware.tui.pane import height_for, stretches

PAIR_WIDTH = 76  # From here, two trees stand side by side.
TALLEST = 26
AROUND_PLANE = 4  # Its frame, its heading and its lower edge.
FOLDED = 12  # The least in which a tree shares a tab that it does not fit.


class Slot(NamedTuple):
    figure: Figure
    region: Region


def pack(
    figures: Sequence[Figure], width: int, height: int, most: int, *, growing: bool = False
) -> list[list[Slot]]:
    """Tabs of up to `height` lines, in order, with no figure taller than `most`.

    If trees are `growing` under a knob, each keeps to one tab at every size.
    """
    tabs: list[list[tuple[list[Figure], int]]] = []
    for row in _rows(figures, width):
        wanted = max(height_for(figure, width // len(row), most) for figure in row)
        left = height - sum(size for _, size in tabs[-1]) if tabs else 0
        is_tree = isinstance(row[0], Drawing)
        if is_tree and wanted > left >= FOLDED:
            wanted = min(wanted, left - (left - FOLDED) // 2)  # A large tree is folded to fit.
        if wanted > left >= _squeezed(row[0]):
            wanted = left
        if wanted > left or (is_tree and growing and left < FOLDED):
            tabs.append([])
        tabs[-1].append((row, wanted))
    return [_slots(tab, width, height, most) for tab in tabs]


def _squeezed(figure: Figure) -> float:
    """The least in which a plane shares a tab: a line for each y, and each boundary between."""
    if isinstance(figure, Frames):
        return _squeezed(figure.frames[0]) + 1
    if isinstance(figure, Plane):
        return figure.height + len({x.at for x in figure.splits if x.axis}) + AROUND_PLANE
    return inf


def _rows(figures: Sequence[Figure], width: int) -> list[list[Figure]]:
    rows: list[list[Figure]] = []
    for figure in figures:
        pair = [*rows[-1], figure] if rows else []
        if width >= PAIR_WIDTH and len(pair) == 2 and all(isinstance(x, Drawing) for x in pair):
            rows[-1] = pair
        else:
            rows.append([figure])
    return rows


def _slots(rows: list[tuple[list[Figure], int]], width: int, height: int, most: int) -> list[Slot]:
    spare = height - sum(size for _, size in rows)
    share = spare // max(sum(stretches(row[0]) for row, _ in rows), 1)
    slots, top = [], 0
    for row, size in rows:
        if height > most and (least := _squeezed(row[0])) < size:  # Less to scroll past.
            size = min(int(least) + 2, size)
        elif stretches(row[0]):
            size = max(min(size + share, TALLEST, most if height <= most else most * 3 // 4), size)
        each = width // len(row)
        slots += [Slot(x, Region(n * each, top, each, size)) for n, x in enumerate(row)]
        top += size
    return slots
