"""The playground's two tabs. They draw what they are given, and fit nothing."""

from fractions import Fraction

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget

from courseware.figures import Drawing, Marker, Staircase
from courseware.figures.cells import Line, Span
from courseware.figures.cells.canvas import line_width
from courseware.figures.layout import leaves_text
from courseware.figures.stairs import index_at
from courseware.labs.playground import views
from courseware.labs.playground.comparison import Comparison
from courseware.labs.playground.model import Pruning
from courseware.tui.explore import lines
from courseware.tui.pane import FigurePane
from courseware.tui.text import Text, line, plain, spaced

TALL, WIDE = 30, 132  # From this height all pictures are on show; from this width, in a row.


class TreePane(FigurePane):
    """A tree with room to spare stands in the middle."""

    def redraw(self) -> None:
        super().redraw()
        if isinstance(self.shown, Drawing) and self._drawn and not self.hidden:
            width, height = self.size
            margin = Span(" " * ((width - max(map(line_width, self._drawn))) // 2))
            above: list[Line] = [[] for _ in range((height - len(self._drawn)) // 3)]
            self._drawn = [*above, *([margin, *each] for each in self._drawn)]


class Tab(Widget):
    """On a small screen it has room for only one of its two charts."""

    DEFAULT_CSS = "Tab { height: 1fr; }"

    charts: tuple[FigurePane, FigurePane]
    swapped = False

    @property
    def tall(self) -> bool:
        return self.size.height >= TALL

    def on_resize(self) -> None:
        self.set_class(self.tall, "tall")
        self.set_class(self.tall and self.size.width >= WIDE, "wide")
        for second, chart in enumerate(self.charts):
            chart.display = self.tall or second == self.swapped
        self.refresh_bindings()

    def swap(self) -> None:
        self.swapped = not self.swapped
        Tab.on_resize(self)
        self.charts[self.swapped].focus()


class PruneTab(Tab):
    DEFAULT_CSS = """
    PruneTab { layout: horizontal; }
    PruneTab FigurePane { width: 1fr; }
    PruneTab > Vertical { width: 42%; min-width: 36; }
    PruneTab #scores { padding: 0 1; border: round $line; border-title-color: $foreground; }
    PruneTab.wide { layout: vertical; }
    PruneTab.wide > Vertical { layout: horizontal; width: 100%; height: 40%; max-height: 20; }
    PruneTab.wide #scores { width: 44; height: 100%; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.tree_pane, self.stairs, self.curves = TreePane(), FigurePane(), FigurePane()
        self.scores = Text(id="scores")
        self.pruning: Pruning | None = None
        self.alpha, self.step = Fraction(0), -1
        self.charts = self.stairs, self.curves

    def compose(self) -> ComposeResult:
        yield self.tree_pane
        yield Vertical(self.stairs, self.curves, self.scores)

    @property
    def staircase(self) -> Staircase:
        assert isinstance(self.stairs.figure, Staircase)
        return self.stairs.figure

    def on_resize(self) -> None:
        self.call_after_refresh(self._show_scores)

    def load(self, pruning: Pruning, shown: views.Pictures) -> None:
        self.pruning, self.plot, self.step = pruning, shown.curves, -1
        self.stairs.figure = shown.staircase
        self.scores.border_title = plain(pruning.measure.capitalize(), "bold")
        self.move(self.alpha)

    def move(self, alpha: Fraction) -> None:
        if not (pruning := self.pruning):
            return
        self.alpha = alpha
        self.stairs.show(self.staircase, alpha)
        cursor = Marker("α", min(float(alpha), self.plot.series[0].x[-1]))
        self.curves.show(self.plot._replace(markers=[*self.plot.markers, cursor]))
        if (step := index_at(self.staircase, alpha)) != self.step:
            self.step = step
            size, choice = leaves_text(pruning.steps[step].leaves), views.chosen_as(pruning, step)
            title = " · ".join(filter(None, ["The tree", size, choice]))
            self.tree_pane.show(pruning.sketch().drawing(pruning.splitting(step), title))
            self._show_scores()

    def _show_scores(self) -> None:
        if self.pruning:
            width = self.scores.size.width
            table = lines.scores(self.pruning, self.step, width, full=self.tall)
            self.scores.show(spaced(table, lines.legend(self.pruning) * self.has_class("wide")))


class CompareTab(Tab):
    DEFAULT_CSS = """
    CompareTab { layout: vertical; }
    CompareTab #verdict { padding: 1 1 0 1; }
    CompareTab > Vertical { height: 1fr; }
    CompareTab #table, CompareTab.tall #bars { height: 8; }
    CompareTab.wide > Vertical { layout: grid; grid-size: 2; grid-rows: 8 1fr; }
    CompareTab.wide #rounds { column-span: 2; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.table, self.bars, self.rounds = (FigurePane(id=x) for x in ("table", "bars", "rounds"))
        self.charts = self.bars, self.rounds
        self.panes, self.verdict = Vertical(self.table, *self.charts), Text(id="verdict")

    def compose(self) -> ComposeResult:
        yield from (self.verdict, self.panes)

    def load(self, comparison: Comparison | str) -> None:
        """A comparison, or else a sentence on why there is none."""
        self.panes.display = not isinstance(comparison, str)
        if isinstance(comparison, str):
            self.verdict.show([line(comparison)])
            return
        self.table.show(comparison.scores)
        self.bars.show(comparison.bars)
        self.rounds.show(comparison.rounds)
        self.verdict.show(line(text, lead="• ") for text in comparison.verdicts)
