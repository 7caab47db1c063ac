"""The playground's screen: its keys, and the fits that they ask for."""

from fractions import Fraction
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from courseware.explore.model import (
    Ensembles,
    Pruning,
    Settings,
    fit,
    fit_ensembles,
    next_depth,
    next_min_size,
    why_not_comparable,
)
from courseware.explore.regions import Regions
from courseware.explore.views import Pictures, compare, pictures
from courseware.figures import Progress
from courseware.figures.stairs import nudge, roundest
from courseware.subject.labs.data import Dataset
from courseware.tui.dialog import Dialog
from courseware.tui.explore import lines
from courseware.tui.explore.tabs import CompareTab, PruneTab, Tab
from courseware.tui.jobs import Job
from courseware.tui.keys import KeyBar, key
from courseware.tui.pane import FigurePane
from courseware.tui.text import Text

NEED_DATA = {"depth", "size", "reseed", "tab", "regions"}

Grown = tuple[Pruning, Pictures, Regions | None]


class Playground(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("left", "price(-1)", "price"),
        key("right", "price(1)"),
        key("[,shift+left", "step(-1)"),
        key("],shift+right", "step(1)"),
        key("g", "regions", "regions"),
        key("c", "swap", "curves"),
        key("o", "choose('1-SE')", "1-SE"),
        key("b", "choose('least error')", "least CV"),
        key("-", "depth(-1)"),
        key("+,=", "depth(1)"),
        key("<,comma", "size(-1)"),
        key(">,.", "size(1)"),
        key("r", "reseed"),
        key("l", "lines", "lines"),
        key("w", "whole"),
        key("1", "tab(0)"),
        key("2", "tab(1)"),
        key("question_mark,f1", "help", "help"),
    ]

    def __init__(self, name: str, source: Dataset | Pruning, settings: Settings) -> None:
        super().__init__()
        self.source, self.settings = source, settings
        self.caption = f"{name} → {source.target}" if isinstance(source, Dataset) else name
        self.heading, self.knobs, self.status = Text(id="strip"), Text(), Text()
        self.prune, self.comparison = PruneTab(), CompareTab()
        self.comparison.display = False
        self.growing: Job[Grown] = Job(self, "Growing", self.show_lines)
        self.bagging: Job[Ensembles] = Job(self, "Forest and boosting", self.show_lines)
        self.ensembles: Ensembles | None = None

    def compose(self) -> ComposeResult:
        yield from (self.heading, self.knobs, self.prune, self.comparison, self.status, KeyBar())

    @property
    def tab(self) -> Tab:
        return self.prune if self.prune.display else self.comparison

    def on_mount(self) -> None:
        self.grow(self.settings)

    def on_resize(self) -> None:
        self.show_lines()

    def grow(self, settings: Settings) -> None:
        def work(progress: Progress) -> Grown:
            source = self.source
            pruning = fit(source, settings, progress) if isinstance(source, Dataset) else source
            if pruning.sketch:
                pruning.sketch()
            return pruning, pictures(pruning), Regions(pruning.fit) if pruning.fit else None

        if settings.seed != self.settings.seed:  # The ensembles depend on no other knob.
            self.ensembles = None
            self.bagging.stop()
        self.settings = settings
        self.growing.start(work, lambda found: self.grown(*found))

    def grown(self, pruning: Pruning, shown: Pictures, regions: Regions | None) -> None:
        self.prune.load(pruning, shown, regions)
        self.show_comparison()
        self.refresh_bindings()

    def move(self, alpha: Fraction) -> None:
        step = self.prune.step
        self.prune.move(alpha)
        self.show_knobs()
        if step != self.prune.step:
            self.show_comparison()

    def show_knobs(self) -> None:
        settings = self.settings if isinstance(self.source, Dataset) else None
        self.knobs.show([lines.knobs(self.prune.alpha, self.prune.pruning, settings)])

    def show_lines(self) -> None:
        pruning, grows = self.prune.pruning, isinstance(self.source, Dataset)
        tab = int(self.comparison.display) if grows else None
        self.heading.show([lines.heading(self.caption, tab, self.size.width)])
        self.show_knobs()
        jobs = self.growing, self.bagging
        busy = [lines.working(job.doing, job.share) for job in jobs if job.share is not None]
        self.status.show(busy[:1] or ([lines.status(pruning)] if pruning else []))

    def show_comparison(self) -> None:
        if not self.comparison.display:
            return
        pruning = self.prune.pruning
        if not (pruning and (grown := pruning.fit) and grown.settings.seed == self.settings.seed):
            self.comparison.load("The tree comes first.")
        elif self.ensembles:
            self.comparison.load(compare(pruning, self.prune.step, self.ensembles))
        elif reason := why_not_comparable(grown):
            self.comparison.load(reason)
        else:
            self.comparison.load("Fitting a forest and boosting on the tree's training rows.")
            if self.bagging.share is None:
                self.bagging.start(lambda progress: fit_ensembles(grown, progress), self.bagged)

    def bagged(self, ensembles: Ensembles) -> None:
        self.ensembles = ensembles
        self.show_comparison()

    def on_figure_pane_price_moved(self, event: FigurePane.PriceMoved) -> None:
        self.move(event.alpha)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "swap":
            return not self.tab.tall
        if action in ("lines", "regions") and self.comparison.display:
            return False
        if action == "choose":
            return not isinstance(self.source, Pruning) or bool(self.source.choices)
        if action == "lines":
            return bool(self.prune.score_lines)
        return action not in NEED_DATA or isinstance(self.source, Dataset)

    def action_price(self, way: int) -> None:
        if (prune := self.prune).pruning:
            self.move(nudge(prune.staircase, prune.alpha, way, prune.stairs.inner.width or 32))

    def action_step(self, way: int) -> None:
        self.action_go(self.prune.step + way)

    def action_go(self, step: int) -> None:
        if self.prune.pruning and 0 <= step < len(stairs := self.prune.staircase.stairs):
            start = stairs[step].alpha
            end = stairs[step + 1].alpha if step + 1 < len(stairs) else 2 * start
            self.move(roundest(start, end))

    def action_choose(self, choice: str) -> None:
        if pruning := self.prune.pruning:
            self.action_go(pruning.choices[choice])

    def action_depth(self, way: int) -> None:
        if (pruning := self.prune.pruning) and pruning.fit:
            self.regrow(next_depth(pruning.fit, self.settings, way))

    def action_size(self, way: int) -> None:
        self.regrow(next_min_size(self.settings, way))

    def action_reseed(self) -> None:
        self.regrow(self.settings._replace(seed=self.settings.seed + 1))

    def regrow(self, settings: Settings) -> None:
        if settings != self.settings:
            self.grow(settings)

    def action_swap(self) -> None:
        self.tab.swap()

    def action_lines(self) -> None:
        self.prune.swap_lines()

    def action_regions(self) -> None:
        self.prune.swap_regions()

    def action_whole(self) -> None:
        pane = self.prune.tree_pane
        pane.whole = not pane.whole
        pane.redraw()

    def action_tab(self, tab: int) -> None:
        self.prune.display, self.comparison.display = not tab, bool(tab)
        self.show_comparison()
        self.show_lines()
        self.set_focus(None if tab else self.prune.main_pane)

    def action_help(self) -> None:
        pruning = self.prune.pruning
        about = [pruning.about, *pruning.notes] if pruning else []
        about += [self.prune.regions.about] if self.prune.regions else []
        self.app.push_screen(Dialog("About this tree", lines.help_text(about)))
