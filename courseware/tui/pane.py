"""Any figure in a frame, with its title and its note."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import zip_longest
from pathlib import Path
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.binding import BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from courseware.figures import (
    Drawing,
    Figure,
    Frames,
    Plane,
    Plot,
    Priced,
    ScoreLines,
    Staircase,
    Table,
)
from courseware.figures.cells import Line, Role, Span, draw
from courseware.figures.cells.canvas import SERIES, line_width
from courseware.figures.cells.table import is_rule
from courseware.figures.letters import clip, width_of, wrap
from courseware.figures.stairs import nudge, price_at
from courseware.files import InputError
from courseware.files.writing import printable
from courseware.tui.keys import key, say
from courseware.tui.theme import inks

FRAME_WIDTH, FRAME_HEIGHT = 4, 2
LIGHT_FRAME, HEAVY_FRAME = "╭╮╰╯─│", "┏┓┗┛━┃"
PLOT_HEIGHT = 11  # The least in which a plot reads well.


def note_of(figure: Figure) -> str:
    return printable(figure.note or figure.table.note)


def note_lines(figure: Figure, width: int) -> list[Line]:
    """A note too long for the frame's lower edge goes inside, under the picture."""
    note = note_of(figure)
    return [] if width_of(note) <= width - 2 else [[Span(x, "dim")] for x in wrap(note, width)]


def stretches(figure: Figure) -> bool:
    if isinstance(figure, Frames):
        return stretches(figure.frames[0])
    return isinstance(figure, Plot | Staircase | ScoreLines | Plane)


def height_for(figure: Figure, width: int, most: int) -> int:
    """The height that a pane of this width wants, up to `most`."""
    width -= FRAME_WIDTH
    around = FRAME_HEIGHT + len(note_lines(figure, width))
    if isinstance(figure, Frames):  # The first is the largest, and the price takes a row.
        return min(height_for(figure.frames[0], width + FRAME_WIDTH, most) + 1, most)
    if isinstance(figure, Plane):  # A row for each y and each half, and three for the rest.
        return min(2 * figure.height + 3 + around, most)
    inner = PLOT_HEIGHT if stretches(figure) else len(draw(figure, width, most - around))
    return min(inner + around, most)


class FigurePane(Widget, can_focus=True):
    """Its keys work while it has the focus. A screen may also call its actions.

    It draws its own frame, since a new border title would have the whole picture painted again.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        key("left", "nudge(-1)", "price"),
        key("right", "nudge(1)"),
        key("up", "slide(-1)", "scroll"),
        key("down", "slide(1)"),
        key("pageup", "slide(-10)"),
        key("pagedown", "slide(10)"),
        key("t,f3", "flip", "table"),
        key("s,f6", "save", "save"),
    ]

    class PriceMoved(Message):
        def __init__(self, alpha: Fraction) -> None:
            super().__init__()
            self.alpha = alpha

    def __init__(self, figure: Figure | None = None, id: str | None = None) -> None:
        super().__init__(id=id)
        self.figure: Figure = figure or Table("", [], [])
        self.alpha = Fraction(0)
        self.as_table = False
        self.whole = False  # Scroll a large tree, in place of folding it.
        self.advice = ""  # Follows the count of lines that do not fit.
        self.roles: dict[Role, Role] = {}  # Roles to draw as others.
        self.held = False  # The keys act on it, so its frame is heavy.
        self.top = 0
        self._placed: Size | None = None
        self._drawn: list[Line] = []
        self._note: list[Line] = []
        self._heading = 0  # Lines of a table that stay while its rows scroll.
        self._painted: list[Line] = []

    @property
    def shown(self) -> Figure:
        return self.figure.table if self.as_table else self.figure

    @property
    def inner(self) -> Size:
        width, height = self.size if self._placed is None else self._placed
        return Size(max(width - FRAME_WIDTH, 0), max(height - FRAME_HEIGHT, 0))

    def place(self, region: Region) -> None:
        """With its size known ahead of the layout, the next `show` is in the first paint."""
        self.styles.offset = region.offset
        self.styles.width, self.styles.height = region.size
        self._placed = region.size

    @property
    def hidden(self) -> int:
        """How many lines do not fit."""
        return max(len(self._drawn) + len(self._note) - self.inner.height, 0)

    def show(self, figure: Figure, alpha: Fraction | None = None) -> None:
        """Change the figure, or its price. This posts no PriceMoved."""
        if figure.title != self.figure.title:
            self.top, self.alpha = 0, Fraction(0)
        self.figure, self.alpha = figure, self.alpha if alpha is None else alpha
        self.redraw()

    def on_resize(self) -> None:
        if self._placed is None:
            self.redraw()

    def on_focus(self) -> None:
        self.held = True
        self._repaint()

    def on_blur(self) -> None:
        self.held = False
        self._repaint()

    def picture(self, width: int, height: int) -> list[Line]:
        return draw(self.shown, width, height, alpha=self.alpha, whole=self.whole)

    def redraw(self) -> None:
        width, height = self.inner
        if not width:
            return
        scrolled = bool(self.hidden)
        self._note = note_lines(self.figure, width)
        room = height - len(self._note)
        self._drawn, self._heading = self.picture(width, room), 0
        if isinstance(self.shown, Drawing):
            spare = width - max(map(line_width, self._drawn), default=0)
            self._drawn = [[Span(" " * (spare // 2)), *line] for line in self._drawn]
        elif isinstance(self.shown, Table) and len(self._drawn) > room:
            rules = [y for y, line in enumerate(self._drawn) if is_rule(line)]
            if len(rules) == 1 and rules[0] < room:  # The rule makes way for one more row.
                self._heading = rules[0]
                del self._drawn[rules[0]]
        self.action_slide(0)
        if scrolled != bool(self.hidden):
            self.refresh_bindings()

    def _repaint(self) -> None:
        """Only the lines that change, so as to keep up with a held key."""
        width, height = self.inner
        room = max(height - len(self._note), 0)
        lines = self._drawn[: self._heading] + self._drawn[self._heading + self.top :][:room]
        counts = {"↑": self.top, "↓": self.hidden - self.top}
        more = "".join(f" {way} {n} more" for way, n in counts.items() if n)
        more += self.advice if more else ""
        title = clip(printable(self.figure.title), max(width - 2 - width_of(more), 1))
        note = "" if self._note else note_of(self.figure)
        glyphs, role = self._frame
        side = Span(glyphs[5], role)
        before = self._painted
        self._painted = [
            self._edge([Span(title, "strong"), Span(more, "marker")], top=True),
            *([side, *line] for line in (lines + [[]] * room)[:room] + self._note[:height]),
            self._edge([Span(note, "dim")], top=False),
        ]
        pairs = enumerate(zip_longest(before, self._painted))
        if rows := [Region(0, y, width + FRAME_WIDTH, 1) for y, (a, b) in pairs if a != b]:
            self.refresh(*rows)

    @property
    def _frame(self) -> tuple[str, Role]:
        return (HEAVY_FRAME, SERIES[0]) if self.held else (LIGHT_FRAME, "band")

    def _edge(self, label: Line, *, top: bool) -> Line:
        glyphs, role = self._frame
        left, right, rule = glyphs[0 if top else 2], glyphs[1 if top else 3], glyphs[4]
        label = [Span(" "), *label, Span(" ")] if line_width(label) else []
        rest = rule * (self.inner.width + 1 - line_width(label))
        return [Span(left + rule, role), *label, Span(rest + right, role)]

    def render_line(self, y: int) -> Strip:
        ground, styles = self.visual_style.rich_style, inks(self.app.theme)
        spans = self._painted[y] if y < len(self._painted) else []
        if not 0 < y < len(self._painted) - 1:
            return Strip(Segment(text, ground + styles[role]) for text, role in spans)
        side, *inside = (Segment(text, ground + styles[self.roles.get(x, x)]) for text, x in spans)
        space = Segment(" ", ground)
        picture = Strip(inside).adjust_cell_length(self.inner.width, ground)
        return Strip([side, space, *picture, space, side])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {
            "nudge": isinstance(self.shown, Priced),
            "slide": bool(self.hidden),
            "flip": not isinstance(self.figure, Table),
        }.get(action, True)

    def action_flip(self) -> None:
        self.as_table, self.top = not self.as_table, 0
        self.redraw()
        self.refresh_bindings()

    def action_slide(self, lines: int) -> None:
        self.top = max(min(self.top + lines, self.hidden), 0)
        self._repaint()

    def action_nudge(self, steps: int) -> None:
        if isinstance(figure := self.shown, Priced):
            self._move(nudge(figure, self.alpha, steps, self.inner.width))

    def action_save(self) -> None:
        save(self, [self.figure])

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._point(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self._point(event)

    def on_mouse_scroll_down(self) -> None:
        self.action_slide(2)

    def on_mouse_scroll_up(self) -> None:
        self.action_slide(-2)

    def _point(self, event: events.MouseEvent) -> None:
        x, y = event.x - FRAME_WIDTH // 2, event.y - FRAME_HEIGHT // 2
        figure = self.shown
        if isinstance(figure, Staircase | ScoreLines) and self.inner.contains(x, y):
            self._move(price_at(figure, x, self.inner.width))

    def _move(self, alpha: Fraction) -> None:
        if alpha != self.alpha:
            self.show(self.figure, alpha)
            self.post_message(self.PriceMoved(alpha))


def save(widget: Widget, figures: Sequence[Figure]) -> None:
    """Save figures in the current folder, and say where."""
    from courseware.tui.saving import save_figure

    try:
        names = [path.name for figure in figures for path in save_figure(figure, Path())]
    except InputError as error:
        say(widget, str(error), error=True)
    else:
        say(widget, f"Saved {', '.join(names)} in {Path.cwd()}")
