"""Lines of text with roles, and a grid of cells to draw them on."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from courseware.figures.letters import clip, width_of
from courseware.figures.scales import Scale

Ink = Literal[
    "plain",
    "dim",
    "strong",
    "accent",
    "band",
    "marker",
    "series-0",
    "series-1",
    "series-2",
    "series-3",
    "series-4",
    "series-5",
]
SERIES: Sequence[Ink] = ("series-0", "series-1", "series-2", "series-3", "series-4", "series-5")


class Tinted(NamedTuple):
    ink: Ink
    ground: Ink  # Only a wash of it.


Role = Ink | Tinted


class Span(NamedTuple):
    text: str
    role: Role = "plain"


Line = list[Span]


def series_role(index: int) -> Role:
    return SERIES[index % len(SERIES)]


def line_text(line: Line) -> str:
    return "".join(span.text for span in line)


def line_width(line: Line) -> int:
    return sum(width_of(span.text) for span in line)


def clip_line(line: Line, width: int) -> Line:
    kept: Line = []
    for text, role in line:
        if width_of(text) > width:
            return [*kept, Span(clip(text, width), role)]
        kept.append(Span(text, role))
        width -= width_of(text)
    return kept


def legend(entries: Iterable[Line], width: int) -> list[Line]:
    """The entries side by side, on as many lines as they need."""
    lines: list[Line] = []
    for entry in entries:
        if lines and line_width(lines[-1]) + 2 + line_width(entry) <= width:
            lines[-1] += [Span("  "), *entry]
        else:
            lines.append(clip_line(entry, width))
    return lines


class Canvas:
    """What falls outside is dropped. A wide character's second cell holds the empty string."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.letters = [[" "] * width for _ in range(height)]
        self.roles: list[list[Role]] = [["plain"] * width for _ in range(height)]

    def put(self, column: int, row: int, letter: str, role: Role) -> None:
        if 0 <= column < self.width and 0 <= row < self.height:
            self.letters[row][column] = letter
            self.roles[row][column] = role

    def rule(self, column: int, row: int, length: int, letter: str, role: Role) -> None:
        self._lay(column, row, [letter] * length, role)

    def thread(self, column: int, rows: range) -> None:
        """A marker's vertical line, which passes behind whatever is drawn."""
        for row in rows:
            if self._free(column, row):
                self.put(column, row, "┊", "marker")

    def write(self, column: int, row: int, text: str, role: Role) -> None:
        text = clip(text, self.width - column)
        cells = list(text) if text.isascii() else _split(text)
        self._lay(column, row, cells, role)

    def _lay(self, column: int, row: int, cells: list[str], role: Role) -> None:
        if 0 <= column < self.width and 0 <= row < self.height:
            letters, end = self.letters[row], min(column + len(cells), self.width)
            # Half of a wide character cannot stay.
            if cells and not letters[column]:
                letters[column - 1] = " "
            if cells and end < self.width and not letters[end]:
                letters[end] = " "
            letters[column:end] = cells[: end - column]
            self.roles[row][column:end] = [role] * (end - column)

    def write_if_free(self, column: int, row: int, text: str, role: Role) -> bool:
        """Write the text, moved in from the edges, unless it would touch something."""
        size = width_of(text)
        column = max(min(column, self.width - size), 0)
        if not 0 <= row < self.height or size > self.width:
            return False
        around = range(max(column - 1, 0), min(column + size + 1, self.width))
        if not all(self._free(near, row) for near in around):
            return False
        self.write(column, row, text, role)
        return True

    def merge_up(self, row: int) -> None:
        """Save a row, by writing its labels over the rule above it."""
        self.height -= 1
        letters, roles, above = self.letters.pop(row), self.roles.pop(row), self.letters[row - 1]
        for column, letter in enumerate(letters):
            beside = "".join(letters[max(column - 1, 0) : column + 2]).strip()
            if letter != " " or (beside and above[column] == "─"):  # Or it would read as a minus.
                self.put(column, row - 1, letter, roles[column])

    def _free(self, column: int, row: int) -> bool:
        return self.letters[row][column] == " " or self.roles[row][column] == "band"

    def lines(self) -> list[Line]:
        lines = []
        for letters, roles in zip(self.letters, self.roles, strict=True):
            line, start = [], 0
            for role, run in groupby(roles):
                end = start + len(list(run))
                line.append(Span("".join(letters[start:end]), role))
                start = end
            if line and line[-1].text.isspace():
                line.pop()
            lines.append(line)
        return lines


def _split(text: str) -> list[str]:
    cells: list[str] = []
    for letter in text:
        if size := width_of(letter):
            cells += [letter, ""][:size]
        elif cells:
            cells[-1] += letter
    return cells


class Frame(NamedTuple):
    """The cells between two axes: position (0, 0) is at column `left` and row `bottom`."""

    left: int
    bottom: int
    x: Scale
    y: Scale

    def cell(self, across: float, up: float) -> tuple[int, int]:
        return self.left + round(across), self.bottom - round(up)

    @property
    def rows(self) -> range:
        return range(self.bottom - self.y.length, self.bottom + 1)


def draw_axes(canvas: Canvas, frame: Frame, title: str, *, stagger: bool = False) -> None:
    """Both axes. The x axis takes three rows: its line, its ticks' labels, and its title.

    With `stagger`, a label that has no room goes on the title's row.
    """
    left, bottom, x, y = frame
    for row in frame.rows:
        canvas.put(left - 1, row, "│", "dim")
    for value, label in reversed(y.ticks):
        row = bottom - round(y.place(value))
        if canvas.write_if_free(left - 2 - width_of(label), row, label, "dim"):
            canvas.put(left - 1, row, "┤", "dim")
    canvas.put(left - 1, bottom + 1, "╰", "dim")
    canvas.rule(left, bottom + 1, x.length + 1, "─", "dim")
    title = clip(title, canvas.width)
    canvas.write_if_free(left + (x.length + 2 - width_of(title)) // 2, bottom + 3, title, "dim")
    for value, label in x.ticks:
        column = left + round(x.place(value))
        start, rows = column - (width_of(label) - 1) // 2, range(bottom + 2, bottom + 3 + stagger)
        free = not stagger or canvas.letters[bottom + 1][column] != "┬"
        if free and any(canvas.write_if_free(start, row, label, "dim") for row in rows):
            canvas.put(column, bottom + 1, "┬", "dim")
