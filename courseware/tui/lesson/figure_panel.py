"""The figures beside the work, and the knobs of any experiment among them."""

from bisect import bisect_right
from fractions import Fraction
from itertools import accumulate
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.geometry import Size
from textual.widget import Widget

from courseware.figures import Bars, Figure, Knob, Priced, Table
from courseware.tui.keys import key
from courseware.tui.lesson.labs import BLINK, Lab, Run, dial, progress_line
from courseware.tui.lesson.packing import Slot, pack
from courseware.tui.pane import FigurePane, height_for, note_of, save
from courseware.tui.text import Block, Text, clickable, height_of, line, plain
from courseware.view.page import Experiment, Shown

ROOMY = 28  # From this height, each knob has a line and a track.
ENDLESS = 10_000
FREE = "Turn the knobs freely: it costs no attempt."


class FigurePanel(Widget, can_focus=True):
    FOCUS_ON_CLICK = False
    BINDINGS: ClassVar[list[BindingType]] = [
        key("left", "price(-1)", "price"),
        key("right", "price(1)"),
        key("left", "knob(-1)", "turn"),
        key("right", "knob(1)"),
        key("up", "upright(-1)", "move"),
        key("down", "upright(1)"),
    ]

    run: Run

    def __init__(self) -> None:
        super().__init__()
        self.bar = Text(owner=self)
        self.panes: list[FigurePane] = []
        self.shown: Shown = ()
        self.labs: list[Lab] = []
        self.tabs: list[list[Slot]] = []
        self.tab = self.knob = 0
        self.first = 0  # The figure that was asked for. Its tab is the one on show.
        self.as_table = self.flowing = self.whole = False
        self.room = Size(0, 0)
        self.table_room = 0  # The height that a table may take, if that is more.
        self._known: dict[str, Lab] = {}  # So that knobs stay as they were left.
        self.alpha = Fraction(0)  # The one price, which every figure follows.

    def compose(self) -> ComposeResult:
        yield self.bar

    def use(self, run: Run) -> None:
        """Forget every run, since an experiment's id means something only within one source."""
        for lab in self.labs:
            lab.stop()
        self.run, self._known, self.labs = run, {}, []
        self.shown, self.room = (
            tuple(x for x in self.shown if not isinstance(x, Experiment)),
            Size(),
        )

    def show(self, shown: Shown, room: Size, *, flowing: bool, whole: bool) -> None:
        """`flowing` stacks every figure, for a parent that scrolls. `whole` unfolds trees."""
        if (shown, room, flowing, whole) == (self.shown, self.room, self.flowing, self.whole):
            return
        if shown != self.shown:
            self.first, self.knob, self.as_table = 0, 0, False
            before, self.labs = (
                self.labs,
                [self._lab(x) for x in shown if isinstance(x, Experiment)],
            )
            for lab in before:
                if lab not in self.labs:
                    lab.stop()
            for lab in self.labs:
                if lab not in before and not lab.figures:
                    self._start(lab)
        self.shown, self.room, self.flowing, self.whole = shown, room, flowing, whole
        self.lay_out()

    def _lab(self, experiment: Experiment) -> Lab:
        if experiment.id not in self._known:
            self._known[experiment.id] = Lab(experiment, self.run, self, self._show_controls)
        return self._known[experiment.id]

    @property
    def figures(self) -> list[Figure]:
        each = (self._lab(x).figures if isinstance(x, Experiment) else [x] for x in self.shown)
        return [figure for figures in each for figure in figures]

    @property
    def knobs(self) -> list[tuple[Lab, Knob]]:
        """A knob that several experiments have is shown once, and turns them all."""
        every = [(lab, knob) for lab in self.labs for knob in lab.experiment.knobs]
        knobs = [knob for _, knob in every]
        return [every[n] for n, knob in enumerate(knobs) if knobs.index(knob) == n]

    @property
    def visible_panes(self) -> list[FigurePane]:
        return self.panes[: len(self.tabs[self.tab])] if self.tabs else []

    @property
    def held(self) -> bool:
        return self.screen.focused is self

    @property
    def running(self) -> bool:
        return any(lab.job.share is not None for lab in self.labs)

    def lay_out(self) -> None:
        width, height = self.room
        figures = self.figures
        seen = [x.table._replace(note=note_of(x)) for x in figures] if self.as_table else figures
        self.first = min(self.first, max(len(seen) - 1, 0))
        # The one table that a task is read from matters more than the knobs.
        wanted = height_for(seen[self.first], width, ENDLESS) if self.as_table and seen else 0
        cramped = self.table_room > 0 and wanted > height - height_of(self._controls(), width - 2)
        self.tabs = []
        for _ in range(2):  # If there are several tabs, their titles take a line.
            top = height_of(self._controls(), width - 2)
            if cramped:
                height = min(self.table_room, wanted + top)
                top = top if wanted + top <= height else 0
            most = max(height - top, 4)
            self.tabs = pack(
                seen, width, ENDLESS if self.flowing else most, most, growing=bool(self.knobs)
            )
            if len(self.tabs) < 2 or self.knobs:
                break
        worded = Table if height >= ROOMY else Table | Bars  # Bars print their own values.
        if self.labs and len(seen) == 1 and not isinstance(seen[0], worded) and not self.flowing:
            # Tasks are read from an experiment's table, so it shows too if there is room.
            both = [*seen, seen[0].table._replace(title="Its table", note="")]
            if len(tabs := pack(both, width, most, most)) == 1:
                self.tabs, figures = tabs, both
        self.tab = max(bisect_right(self._starts, self.first) - 1, 0)
        slots = self.tabs[self.tab] if self.tabs else []
        figures = figures[self._starts[self.tab] :] if slots else []
        while len(self.panes) < len(slots):
            self.panes.append(pane := FigurePane())
            pane.can_focus = False
            self.mount(pane)
        for pane in self.panes[len(slots) :]:
            pane.display = False
        for pane, figure, (_, region) in zip(self.panes, figures, slots, strict=False):
            pane.display, pane.as_table, pane.whole = True, self.as_table, self.whole
            pane.held = self.held
            pane.advice = "" if self.whole else ": PgUp/Dn" if cramped else ": F5"
            pane.place(region.translate((0, top)))
            pane.show(figure, self.alpha)
        self.bar.styles.height = top
        self._show_controls()
        self.styles.width = width
        self.styles.height = top + max((slot.region.bottom for slot in slots), default=0)
        self.refresh_bindings()

    @property
    def _starts(self) -> list[int]:
        """The number of each tab's first figure."""
        return list(accumulate(map(len, self.tabs), initial=0))[:-1]

    def _show_controls(self) -> None:
        self.bar.show(self._controls())

    def _controls(self) -> list[Block]:
        knobs, roomy = self.knobs, self.room.height >= ROOMY
        label = max((len(knob.label) for _, knob in knobs), default=0) if roomy else 0
        track = self.room.width - label - 24 if roomy or len(knobs) == 1 else 0
        dials = [
            dial(lab, knob, n, label, track, held=self.held and n == self.knob)
            for n, (lab, knob) in enumerate(knobs)
        ]
        blocks = [Block(x) for x in (dials if roomy else [plain("  ").join(dials)]) if x]
        if state := next(filter(None, map(progress_line, self.labs)), None):
            return [*blocks, state]
        if len(self.tabs) > 1:
            return [*blocks, self._tab_line()]
        # Knobs always have a line under them, so that the figures do not jump during a run.
        return [*blocks, line(FREE, "$muted")] if knobs else blocks

    def _tab_line(self) -> Block:
        titles = [plain(" ".join(slots[0].figure.title.split())) for slots in self.tabs]
        size, room = self.room.width, self.room.width - 2 - 4 * len(titles)
        while size > 1 and sum(min(title.cell_length, size) for title in titles) > room:
            size -= 1
        labels = []
        for number, whole in enumerate(titles):
            glyph, style = ("▸", "bold $primary") if number == self.tab else ("▹", "$muted")
            title = whole.truncate(size, ellipsis=True)
            labels.append(clickable((plain(f"{glyph} ") + title).stylize(style), f"tab({number})"))
        return Block(plain("  ").join(labels))

    def on_blur(self) -> None:
        self.lay_out()

    def _start(self, lab: Lab) -> None:
        before = self.figures if lab.figures else []

        def show_result() -> None:
            """If nothing on this tab has changed, turn to the first figure that has."""
            pairs = zip(before, self.figures, strict=False)
            changed = [number for number, (old, new) in enumerate(pairs) if old != new]
            on_show = [pane.figure for pane in self.visible_panes]
            if changed and not any(before[number] in on_show for number in changed):
                self.first = changed[0]
            self.lay_out()

        lab.start(show_result)
        self.set_timer(BLINK, self._show_controls)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Whether an action would do anything now."""
        panes = self.visible_panes
        match action:
            case "table" | "picture":
                pictures = any(not isinstance(pane.figure, Table) for pane in panes)
                return pictures and self.as_table == (action == "picture")
            case "price":
                return any(isinstance(pane.shown, Priced) for pane in panes) and not self.knobs
            case "knob":
                return bool(self.knobs)
            case "next_tab":
                return len(self.tabs) > 1
            case "save":
                return bool(panes)
            case "stop":
                return self.running
            case "run":
                return not self.running and not all(lab.figures for lab in self.labs)
            case "upright":
                return len(self.knobs) > 1 or any(pane.hidden for pane in panes)
        return True

    def action_table(self) -> None:
        self.as_table = not self.as_table
        self.lay_out()

    action_picture = action_table

    def action_tab(self, number: int) -> None:
        self.first = self._starts[number % len(self.tabs)]
        self.lay_out()

    def action_next_tab(self) -> None:
        self.action_tab(self.tab + 1)

    def action_save(self) -> None:
        figures = self.figures
        save(self, [pane.figure for pane in self.visible_panes if pane.figure in figures])

    def action_price(self, step: int) -> None:
        leader = next(pane for pane in self.visible_panes if isinstance(pane.shown, Priced))
        with leader.prevent(FigurePane.PriceMoved):  # All move in this frame, and not the next.
            leader.action_nudge(step)
        self._set_price(leader.alpha)

    def on_figure_pane_price_moved(self, event: FigurePane.PriceMoved) -> None:
        self._set_price(event.alpha)

    def _set_price(self, alpha: Fraction) -> None:
        self.alpha = alpha
        for pane in self.visible_panes:
            if isinstance(pane.figure, Priced) and pane.alpha != alpha:
                pane.show(pane.figure, alpha)

    def action_knob(self, step: int) -> None:
        lab, knob = self.knobs[self.knob]
        self.action_turn(self.knob, lab.place(knob) + step)

    def action_turn(self, number: int, place: int) -> None:
        self.knob = number
        _, knob = self.knobs[number]
        for lab in self.labs:
            if knob in lab.experiment.knobs and lab.turn(knob, place):
                self._start(lab)
                self.refresh_bindings()
        self._show_controls()

    def action_upright(self, step: int) -> None:
        if 0 <= self.knob + step < len(self.knobs) and not any(p.top for p in self.visible_panes):
            self.knob += step
            self._show_controls()
        else:
            self.slide(step)

    def slide(self, lines: int) -> None:
        for pane in self.visible_panes:
            pane.action_slide(lines)

    def action_stop(self) -> None:
        for lab in self.labs:
            lab.stop()
        self.lay_out()

    def action_run(self) -> None:
        for lab in self.labs:
            if not lab.figures:
                self._start(lab)
        self.lay_out()
