"""The playground's own ways to draw a tree and its error curves."""

from courseware.figures import Plot
from courseware.figures.cells import Line, Span, draw, line_text
from courseware.figures.scales import Scale, x_scale
from courseware.tui.pane import FigurePane

WIDE, FEWER = 90, 17


class TreePane(FigurePane):
    """In a wide pane, fewer nodes from the top down show more than a narrow outline does."""

    def picture(self, width: int, height: int) -> list[Line]:
        lines = super().picture(width, height)
        if width >= WIDE and not self.whole and _is_outline(lines):
            fewer = draw(self.shown, width, min(height, FEWER))
            return lines if _is_outline(fewer) else fewer
        return lines


def _is_outline(lines: list[Line]) -> bool:
    return len(lines) > 1 and any(span.text.startswith("├") for span in lines[1])


class CurvesPane(FigurePane):
    """The price is a pointer on the axis, so the curves need not be drawn again when it moves."""

    price = 0.0
    _for: tuple[Plot, int, int] | None = None
    _curves: list[Line]
    _axis: tuple[int, str, Scale]  # Its row, its text and its scale.

    def point(self, price: float) -> None:
        self.price = price
        self.redraw()

    def picture(self, width: int, height: int) -> list[Line]:
        if not isinstance(plot := self.shown, Plot):
            return super().picture(width, height)
        if self._for != (plot, width, height):
            self._for, self._curves = (plot, width, height), super().picture(width, height)
            texts = map(line_text, self._curves)
            row, axis = max((y, text) for y, text in enumerate(texts) if "╰" in text)
            self._axis = row, axis, x_scale(plot, len(axis) - axis.index("╰") - 2, gap=8)
        row, axis, scale = self._axis
        at = axis.index("╰") + 1 + min(round(scale.place(self.price)), scale.length)
        pointed = [Span(axis[:at], "dim"), Span("▲", "marker"), Span(axis[at + 1 :], "dim")]
        return [*self._curves[:row], pointed, *self._curves[row + 1 :]]
