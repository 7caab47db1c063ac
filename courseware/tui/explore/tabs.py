"""The playground's two tabs. They draw what they are given, and fit nothing."""

from fractions import Fraction

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from courseware.explore import views
from courseware.explore.model import Pruning
from courseware.explore.regions import Regions
from courseware.figures import Priced, ScoreLines
from courseware.figures.stairs import index_at
from courseware.tui.explore import lines
from courseware.tui.explore.panes import CurvesPane, TreePane
from courseware.tui.pane import FigurePane
from courseware.tui.text import Text, line, plain

TALL, WIDE = 30, 132  # From this height all pictures are on show; from this width, in a row.


class Tab(Widget):
    """On a small screen it has room for only one of its two charts."""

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
    def __init__(self) -> None:
        super().__init__()
        self.tree_pane, self.stairs, self.curves = TreePane(), FigurePane(), CurvesPane()
        self.plane = FigurePane(id="regions")
        self.regions: Regions | None = None
        self.other_way = False  # The regions are on show by default only where there is room.
        self.scores, self.legend = Text(), Text(id="legend")
        self.board = Vertical(self.scores, self.legend, id="board")
        self.pruning: Pruning | None = None
        self.pictures: views.Pictures | None = None
        self.score_lines: ScoreLines | None = None
        self.as_lines = False
        self.alpha, self.step = Fraction(0), -1
        self.charts = self.stairs, self.curves

    def compose(self) -> ComposeResult:
        yield Horizontal(self.tree_pane, self.plane)
        yield Vertical(self.stairs, self.curves, self.board)

    @property
    def staircase(self) -> Priced:
        """Or the score lines, while they stand in its place."""
        assert self.pictures
        return (self.as_lines and self.score_lines) or self.pictures.staircase

    @property
    def main_pane(self) -> FigurePane:
        return self.tree_pane if self.tree_pane.display else self.plane

    def swap_lines(self) -> None:
        self.as_lines = not self.as_lines
        if self.swapped:
            self.swap()
        self.move(self.alpha)

    def swap_regions(self) -> None:
        self.other_way = not self.other_way
        self._arrange()
        self.main_pane.focus()

    def on_resize(self) -> None:
        self._arrange()
        self.call_after_refresh(self._show_scores)

    def _arrange(self) -> None:
        self.plane.display = bool(self.regions) and self.tall != self.other_way
        self.tree_pane.display = self.tall or not self.plane.display
        self._show_step()

    def load(self, pruning: Pruning, shown: views.Pictures, regions: Regions | None) -> None:
        self.pruning, self.regions, self.step = pruning, regions, -1
        self._arrange()
        self.curves.show(shown.curves)
        self.legend.show(lines.legend(pruning))
        self.pictures, self.score_lines = shown, views.score_lines(pruning, shown.staircase)
        self.board.border_title = plain(pruning.measure.capitalize(), "bold")
        self.move(self.alpha)

    def move(self, alpha: Fraction) -> None:
        if not self.pruning:
            return
        self.alpha = alpha
        self.stairs.show(self.staircase, alpha)
        self.curves.point(float(alpha))
        if (step := index_at(self.staircase, alpha)) != self.step:
            self.step = step
            self._show_step()
            self._show_scores()

    def _show_step(self) -> None:
        if not (pruning := self.pruning) or (step := self.step) < 0:
            return
        if self.tree_pane.display:
            self.tree_pane.show(views.tree_at(pruning, step))
        if self.regions and self.plane.display:
            self.plane.show(self.regions.at(step))

    def _show_scores(self) -> None:
        if self.pruning:
            width = self.scores.size.width
            self.scores.show(lines.scores(self.pruning, self.step, width, full=self.tall))


class CompareTab(Tab):
    def __init__(self) -> None:
        super().__init__()
        self.table, self.bars, self.rounds = (FigurePane(id=x) for x in ("table", "bars", "rounds"))
        self.charts = self.bars, self.rounds
        self.panes, self.verdict = Vertical(self.table, *self.charts), Text(id="verdict")

    def compose(self) -> ComposeResult:
        yield from (self.verdict, self.panes)

    def load(self, comparison: views.Comparison | str) -> None:
        """A comparison, or else a sentence on why there is none."""
        self.panes.display = not isinstance(comparison, str)
        if isinstance(comparison, str):
            self.verdict.show([line(comparison)])
            return
        self.table.show(comparison.scores)
        self.bars.show(comparison.bars)
        self.rounds.show(comparison.rounds)
        self.verdict.show(line(text, lead="• ") for text in comparison.verdicts)
