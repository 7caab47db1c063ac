"""Fields that are pictures: points to split, and a tree to cut."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import zip_longest
from math import ceil
from typing import Generic, TypeVar

from textual.content import Content

from courseware.course.tasks.base import Raw, parts_of
from courseware.figures import Plane, Split
from courseware.figures.boards import CutBoard, SplitBoard, node_in, restored
from courseware.figures.cells import Line, Role, Span
from courseware.figures.cells.canvas import SERIES, Canvas, line_width
from courseware.figures.cells.plane import CLASSES, SOLID, TINTED, Grid, draw_plane, grid_of
from courseware.figures.cells.tree import outline, top_down
from courseware.figures.layout import unfold
from courseware.figures.regions import HALF, all_regions, counts, leaves, question
from courseware.tui.lesson.fields.options import CURSOR, Options
from courseware.tui.text import EMPTY, Block, plain

B = TypeVar("B", SplitBoard, CutBoard)

PANEL = 22  # The width of the counts beside a plane.
INKS: dict[Role, str] = {
    "dim": "$muted",
    "strong": "bold",
    "marker": "bold $accent",
    **{role: f"${role}" for role in SERIES},
    **{role: f"${role.ink} on ${role.ground} 16%" for roles in TINTED for role in roles},
}


class BoardField(Options, Generic[B]):
    """Its options are the moves that its board allows."""

    height = 0  # The lines that it may take.

    def __init__(self, board: B, raw: Raw) -> None:
        super().__init__((), "")
        self.board: B = board
        self.text = "; ".join(parts_of(raw))
        self.plane = restored(board, self.text)
        self.history: list[Plane] = []
        self.grid = Grid({}, {})  # As last drawn.

    @property
    def raw(self) -> str:
        return self.text

    def go(self, plane: Plane) -> None:
        if plane != self.plane:
            self.history.append(self.plane)
        self.plane, self.text = plane, self.board.write(plane)

    def undo(self) -> None:
        self.plane = self.history.pop() if self.history else self.board.undo(self.plane)
        self.text = self.board.write(self.plane)

    def cursor_line(self, width: int) -> int:
        return len(self.draw(width, held=True)) - 1

    def picture(self, width: int, aim: Split | None) -> Canvas:
        """The plane, with one split picked out. It has a cell for every place of a split."""
        plane = self.plane
        width = max(width, 2 * plane.width + 4)
        lines = draw_plane(plane, width, height := max(self.height, 2 * plane.height + 6))
        self.grid = columns, rows = grid_of(plane, width, height)
        canvas = Canvas(max(map(line_width, lines)), len(lines))
        _paste(canvas, lines)
        if aim:
            node = all_regions(plane)[aim.node]
            (left, bottom), (right, top) = ((columns[x], rows[y]) for x, y in (node.low, node.high))
            if aim.axis:
                canvas.rule(left + 1, rows[aim.at], right - left - 1, "╍", "marker")
            else:
                for row in range(top + 1, bottom):
                    canvas.put(columns[aim.at], row, "╏", "marker")
        return canvas


class Splits(BoardField[SplitBoard]):
    """The cursor is a place for a point. The line runs along its right side, or its top."""

    def __init__(self, board: SplitBoard, raw: Raw) -> None:
        super().__init__(board, raw)
        self.place, self.axis = [1, ceil(board.plane.height / 2)], 0

    @property
    def keys(self) -> set[str]:
        return {"move", "split"}

    @property
    def aim(self) -> tuple[Split, Plane] | None:
        """The split under the cursor and what it would lead to, if one can go there."""
        regions, (x, y) = all_regions(self.plane), self.place
        for split, plane in self.board.moves(self.plane).items():
            if split.axis == self.axis and split.at == self.place[self.axis] + HALF:
                (left, bottom), (right, top) = regions[split.node].low, regions[split.node].high
                if left < x < right and bottom < y < top:
                    return split, plane
        return None

    def across(self, step: int) -> None:
        self._move(0, step)

    def step(self, step: int) -> bool:
        self._move(1, -step)
        return True

    def _move(self, axis: int, step: int) -> None:
        """An arrow the other way first turns the line."""
        size = (self.plane.width, self.plane.height)[axis]
        self.place[axis] = max(min(self.place[axis] + (step if axis == self.axis else 0), size), 1)
        self.axis, self.aimed = axis, True

    def press(self) -> None:
        self.aimed = False
        if aim := self.aim:
            self.go(aim[1])

    def prepare(self) -> bool:
        if self.aimed and self.board.most == 1:
            self.press()
        return True

    def click(self, column: int, row: int) -> None:
        """In a row of points it splits left from right, and between two rows top from bottom."""
        columns, rows = self.grid
        if not (columns[HALF] < column < max(columns.values()) and min(rows.values()) < row):
            return
        y = min(rows, key=lambda y: abs(rows[y] - row))
        self.axis = int(y.denominator == 2)
        across = (x for x in columns if x.denominator == (1 if self.axis else 2))
        x = min(across, key=lambda x: abs(columns[x] - column))
        if min(x, y) > HALF:
            self.place = [int(x), int(y)]
            self.press()

    def draw(self, width: int, *, held: bool) -> list[Block]:
        aim = self.aim if held else None
        canvas = self.picture(width - PANEL, aim[0] if aim and aim[1] != self.plane else None)
        if held:
            x, y = (at + (HALF if axis == self.axis else 0) for axis, at in enumerate(self.place))
            canvas.put(self.grid.columns[Fraction(x)], self.grid.rows[Fraction(y)], "◆", "marker")
        panel = [
            plain("←→↑↓ move the line", "$muted"),
            EMPTY,
            *_readings(self.board.readings(self.plane)),
            EMPTY,
        ]
        if aim and aim[1] != self.plane:
            name, value = self.board.readings(aim[1])[-1]
            panel += [plain(f"◆ {question(self.plane, aim[0])}", INKS["marker"])]
            panel += [plain(f"  gives {name} {value}", "$accent"), EMPTY]
        else:
            panel += [EMPTY] * 3
        for leaf in sorted(leaves(self.plane), key=lambda leaf: not leaf.errors):
            tallies = zip(SOLID, counts(leaf.points), CLASSES, strict=False)
            line = [Span(f"{glyph}{count:>3}  ", role) for glyph, count, role in tallies]
            remark = Span("mixed" if leaf.errors else "pure", "plain" if leaf.errors else "dim")
            panel.append(_content([Span(f"{leaf.name:3}"), *line, remark]))
        lines = [_content(line) for line in canvas.lines()]
        if len(panel) > len(lines):
            panel[len(lines) - 1 :] = [plain("…", "$muted")]
        return _beside(lines, canvas.width + 2, panel, width)


class Cuts(BoardField[CutBoard]):
    def __init__(self, board: CutBoard, raw: Raw) -> None:
        super().__init__(board, raw)
        self.node, self.tree = "A", list[Line]()

    @property
    def keys(self) -> set[str]:
        return {"move", "cut or restore"}

    @property
    def moves(self) -> dict[str, Plane]:
        return {split.node: plane for split, plane in self.board.moves(self.plane).items()}

    def across(self, step: int) -> None:
        names = list(self.moves)
        self.node = names[(names.index(self.node) + step) % len(names)]

    def step(self, step: int) -> bool:
        self.across(step)
        return True

    def press(self) -> None:
        self.go(self.moves[self.node])

    def undo(self) -> None:
        super().undo()
        self.node = self.node if self.node in self.moves else "A"

    def prepare(self) -> bool:
        self.go(self.plane)  # The whole tree is an answer too.
        return True

    def click(self, column: int, row: int) -> None:
        for span in self.tree[row] if 0 <= row < len(self.tree) else ():
            if 0 <= column < line_width([span]) and _node_in(span) in self.moves:
                self.node = _node_in(span)
                self.press()
            column -= line_width([span])

    def draw(self, width: int, *, held: bool) -> list[Block]:
        aim = next(split for split in self.plane.splits if split.node == self.node)
        canvas = self.picture(width * 11 // 20, aim if held else None)
        room = width - canvas.width - 1
        # The whole tree decides the layout, so that a cut does not change it.
        whole, now = (unfold(self.board.drawing(x).root) for x in (self.board.plane, self.plane))
        fits = 0 < len(top_down(whole, room)) < max(self.height, canvas.height)
        self.tree = [[], *top_down(now, room)] if fits else outline(now[0], room, wrapped=False)
        tree = [_content(line, self.node if held else "") for line in self.tree]
        blocks = _beside(tree, room + 1, [_content(line) for line in canvas.lines()], width)
        return [*blocks, Block(plain("    ").join(_readings(self.board.readings(self.plane))))]


def _node_in(span: Span) -> str:
    """The node that a span names, if it is a label."""
    return node_in(span.text) if span.role in ("strong", "marker") else ""


def _paste(canvas: Canvas, lines: Sequence[Line]) -> None:
    for row, line in enumerate(lines):
        column = 0
        for span in line:
            canvas.write(column, row, *span)
            column += line_width([span])


def _content(line: Line, node: str = "") -> Content:
    """With the cursor on this node's label."""
    inks = (CURSOR if node and _node_in(x) == node else INKS.get(x.role, "") for x in line)
    return Content.assemble(*((x.text, ink) for x, ink in zip(line, inks, strict=True)))


def _readings(readings: list[tuple[str, str]]) -> list[Content]:
    return [plain(f"{name:6} ", "$muted") + plain(value, "bold") for name, value in readings]


def _beside(left: list[Content], column: int, right: list[Content], width: int) -> list[Block]:
    pairs = zip_longest(left, right, fillvalue=EMPTY)
    return [Block((a + " " * (column - a.cell_length) + b).truncate(width)) for a, b in pairs]
