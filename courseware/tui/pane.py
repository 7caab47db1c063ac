"""Any figure in a frame, with its title and its note."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import zip_longest
from pathlib import Path
from typing import Any, ClassVar, Self

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from courseware.figures import Drawing, Figure, Plot, Staircase, Table
from courseware.figures.cells import Line, Role, Span, draw
from courseware.figures.cells.canvas import line_width
from courseware.figures.cells.table import is_rule
from courseware.figures.letters import width_of, wrap
from courseware.figures.stairs import nudge, price_at
from courseware.files import InputError
from courseware.files.writing import printable
from courseware.tui.app import say
from courseware.tui.keys import key
from courseware.tui.parts import Part
from courseware.tui.text import plain
from courseware.tui.theme import inks

FRAME_WIDTH, FRAME_HEIGHT = 4, 2
PLOT_HEIGHT = 11  # The least in which a plot reads well.


def note_of(figure: Figure) -> str:
    return printable(figure.note or figure.table.note)


def note_lines(figure: Figure, width: int) -> list[Line]:
    """A note too long for the frame's lower edge goes inside, under the picture."""
    note = note_of(figure)
    return [] if width_of(note) <= width - 2 else [[Span(x, "dim")] for x in wrap(note, width)]


def stretches(figure: Figure) -> bool:
    return isinstance(figure, Plot | Staircase)


def height_for(figure: Figure, width: int, most: int) -> int:
    """The height that a pane of this width wants, up to `most`."""
    width -= FRAME_WIDTH
    around = FRAME_HEIGHT + len(note_lines(figure, width))
    inner = PLOT_HEIGHT if stretches(figure) else len(draw(figure, width, most - around))
    return min(inner + around, most)


class FigurePane(Part, can_focus=True):
    """Its keys work while it has the focus. A screen may also call its actions."""

    DEFAULT_CSS = """
    FigurePane {
        height: 1fr; padding: 0 1; border: round $line; background: $background;
        border-title-color: $foreground; border-subtitle-color: $muted;
        border-subtitle-align: left;
    }
    FigurePane:focus { border: heavy $primary; }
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
        self.top = 0
        self._placed: Size | None = None
        self._drawn: list[Line] = []
        self._note: list[Line] = []
        self._heading = 0  # Lines of a table that stay while its rows scroll.
        self._painted: list[Line] = []
        self._labels: tuple[str, ...] = ()
        self._relabelling = False
        self._ground: Style | None = None

    @property
    def shown(self) -> Figure:
        return self.figure.table if self.as_table else self.figure

    @property
    def inner(self) -> Size:
        return self.size if self._placed is None else self._placed

    def place(self, region: Region) -> None:
        """With its size known ahead of the layout, the next `show` is in the first paint."""
        self.styles.offset = region.offset
        self.styles.width, self.styles.height = region.size
        self._placed = region.shrink((0, FRAME_WIDTH, FRAME_HEIGHT, 0)).size

    @property
    def hidden(self) -> int:
        """How many lines do not fit."""
        return max(len(self._drawn) + len(self._note) - self.inner.height, 0)

    def show(self, figure: Figure, alpha: Fraction | None = None) -> None:
        """Change the figure, or a staircase's price. This posts no PriceMoved."""
        if figure.title != self.figure.title:
            self.top, self.alpha = 0, Fraction(0)
        self.figure, self.alpha = figure, self.alpha if alpha is None else alpha
        self.redraw()

    def on_resize(self) -> None:
        if self._placed is None:
            self.redraw()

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
        before, self._painted = self._painted, (lines + [[]] * room)[:room] + self._note
        pairs = enumerate(zip_longest(before, self._painted))
        if rows := [Region(0, y, width, 1) for y, (old, new) in pairs if old != new]:
            self.refresh(*rows)

    def _relabel(self, title: str, more: str, note: str) -> None:
        width, height = self.inner
        ending = plain(more, "$accent")
        name = plain(title, "bold").truncate(max(width - 2 - ending.cell_length, 1), ellipsis=True)
        if (labels := (name.plain, more, note)) != self._labels:
            self._labels, self._relabelling = labels, True
            self.border_title, self.border_subtitle = name + ending, Content(note)
            self._relabelling = False
            self.refresh(Region(0, -1, width, 1), Region(0, height, width, 1))

    def refresh(self, *regions: Region, **options: Any) -> Self:
        # Textual answers a new border title by painting the whole widget.
        return self if self._relabelling else super().refresh(*regions, **options)

    @property
    def rich_style(self) -> Style:
        """Worked out once a frame, and not once a line."""
        self._ground = self._ground or super().rich_style
        return self._ground

    def render_lines(self, crop: Region) -> list[Strip]:
        self._ground = None
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        ground, styles = self.rich_style, inks(self.app.theme)
        spans = self._painted[y] if y < len(self._painted) else []
        strip = Strip(
            Segment(text, ground + styles[self.roles.get(role, role)]) for text, role in spans
        )
        return strip.adjust_cell_length(self.inner.width, ground)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {
            "nudge": isinstance(self.shown, Staircase),
            "slide": bool(self.hidden),
            "flip": not isinstance(self.figure, Table),
        }.get(action, True)

    def action_flip(self) -> None:
        self.as_table, self.top = not self.as_table, 0
        self.redraw()
        self.refresh_bindings()

    def action_slide(self, lines: int) -> None:
        self.top = max(min(self.top + lines, self.hidden), 0)
        counts = {"↑": self.top, "↓": self.hidden - self.top}
        words = "".join(f" {way} {n} more" for way, n in counts.items() if n)
        note = "" if self._note else note_of(self.figure)
        self._relabel(printable(self.figure.title), words and words + self.advice, note)
        self._repaint()

    def action_nudge(self, steps: int) -> None:
        if isinstance(figure := self.shown, Staircase):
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
        if (
            isinstance(figure := self.shown, Staircase)
            and event.get_content_offset(self) is not None
        ):
            self._move(price_at(figure, event.x - self.gutter.left, self.inner.width))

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
