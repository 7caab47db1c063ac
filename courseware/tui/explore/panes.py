"""Figure panes that keep up with a held key, by repainting only the lines that change."""

from itertools import zip_longest
from typing import Any, Self

from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip

from courseware.figures import Plot
from courseware.figures.cells import Line, Span, draw
from courseware.figures.cells.canvas import line_width
from courseware.figures.scales import Scale, x_scale
from courseware.tui.pane import FigurePane

WIDE, FEWER = 120, 17


class SteadyPane(FigurePane):
    _holding = False
    _held_style: Style | None = None

    @property
    def rich_style(self) -> Style:
        """Worked out once a frame, and not once a line."""
        self._held_style = self._held_style or super().rich_style
        return self._held_style

    def render_lines(self, crop: Region) -> list[Strip]:
        self._held_style = None
        return super().render_lines(crop)

    def refresh(self, *regions: Region, **options: Any) -> Self:
        return self if self._holding else super().refresh(*regions, **options)

    def redraw(self) -> None:
        before, title = self._drawn[self.top :], self.border_title
        self._holding = True
        super().redraw()
        self.touch_up()
        self._holding = False
        self.repaint(before, title != self.border_title)

    def touch_up(self) -> None:
        """Change the lines that were just drawn."""

    def repaint(self, before: list[Line], title: bool = False) -> None:
        width, height = self.size
        pairs = zip(range(height), zip_longest(before, self._drawn[self.top :]), strict=False)
        rows = [Region(0, y, width, 1) for y, (old, new) in pairs if old != new]
        if rows := rows + [Region(0, -1, width, 1)] * title:
            self.refresh(*rows)


class TreePane(SteadyPane):
    """In a wide pane, fewer nodes from the top down show more than a narrow outline does."""

    def touch_up(self) -> None:
        width, height = self.size
        if width >= WIDE and not self.whole and _is_outline(self._drawn):
            fewer = draw(self.shown, width, min(height, FEWER))
            if not _is_outline(fewer):
                margin = Span(" " * ((width - max(map(line_width, fewer))) // 2))
                self._drawn = [[margin, *line] for line in fewer]
                self.action_slide(0)


def _is_outline(lines: list[Line]) -> bool:
    return len(lines) > 1 and any(span.text.startswith("├") for span in lines[1])


class CurvesPane(SteadyPane):
    """The price is a pointer on the axis, so the curves need not be drawn again when it moves."""

    price = 0.0
    _axis: tuple[int, str, Scale] | None = None  # Its row, its text and its scale.

    def point(self, price: float) -> None:
        before, self.price = self._drawn.copy(), price
        self.touch_up()
        self.repaint(before)

    def redraw(self) -> None:
        self._axis = None
        super().redraw()

    def touch_up(self) -> None:
        if not isinstance(plot := self.shown, Plot) or not self._drawn:
            return
        if not self._axis:
            texts = ["".join(span.text for span in line) for line in self._drawn]
            row, axis = max((y, text) for y, text in enumerate(texts) if "╰" in text)
            self._axis = row, axis, x_scale(plot, len(axis) - axis.index("╰") - 2, gap=8)
        row, axis, scale = self._axis
        at = axis.index("╰") + 1 + min(round(scale.place(self.price)), scale.length)
        self._drawn[row] = [
            Span(axis[:at], "dim"),
            Span("▲", "marker"),
            Span(axis[at + 1 :], "dim"),
        ]
