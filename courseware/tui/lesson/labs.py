"""A running experiment: its knobs, its progress and its latest figures."""

from collections.abc import Callable, Sequence
from threading import Lock
from time import monotonic

from textual.content import Content

from courseware.figures import Figure, Knob, Live
from courseware.files import InputError
from courseware.tui.text import EMPTY, Block, button, clickable, line, plain, unbroken

BAR = 16
BLINK = 0.1  # Seconds. A bar for a shorter run would only flicker.


class Stopped(Exception):
    pass


class Lab:
    """`figures` always belong to `settled`: turned knobs go back if the run is stopped."""

    def __init__(self, live: Live) -> None:
        self.live = live
        self.settings = {knob.name: knob.start for knob in live.knobs}
        self.settled = self.settings
        self.figures: Sequence[Figure] = ()
        self.share: float | None = None  # Of the run under way.
        self.trouble = ""
        self.began = 0.0
        self._run = 0
        self._turn = Lock()

    def start(self) -> Callable[[], Callable[[], None]]:
        """Work for another thread. It returns what to call back on this one."""
        self._run += 1
        self.share, self.trouble, self.began = 0.0, "", monotonic()
        run, settings = self._run, self.settings

        def progress(share: float) -> None:
            if run != self._run:
                raise Stopped
            self.share = share

        def work() -> Callable[[], None]:
            try:
                with self._turn:
                    progress(0)
                    figures = self.live.run(settings, progress)
            except Stopped:
                return lambda: None
            except InputError as error:
                trouble = str(error)
                return lambda: self.stop(trouble) if run == self._run else None
            return lambda: self._finish(figures) if run == self._run else None

        return work

    def _finish(self, figures: Sequence[Figure]) -> None:
        self.figures, self.settled, self.share = figures, self.settings, None

    def stop(self, trouble: str = "") -> None:
        self._run += 1
        self.settings, self.share, self.trouble = self.settled, None, trouble

    def place(self, knob: Knob) -> int:
        return knob.values.index(self.settings[knob.name])

    def turn(self, knob: Knob, place: int) -> bool:
        """True if the setting changed."""
        if not 0 <= place < len(knob.values) or place == self.place(knob):
            return False
        self.settings = {**self.settings, knob.name: knob.values[place]}
        return True


def dial(lab: Lab, knob: Knob, number: int, label: int, track: int, *, held: bool) -> Content:
    """A knob: its label padded to `label` cells, and a track of up to `track` cells."""
    place, count = lab.place(knob), len(knob.values)

    def to(text: str, style: str, target: int) -> Content:
        return clickable(plain(text, style), f"turn({number}, {target})")

    size = min(track // count, 4)
    notches = [
        to("●".center(size, "─"), "bold $accent", n) if n == place else to("─" * size, "$line", n)
        for n in range(count if size else 0)
    ]
    value = knob.values[place].center(max(map(len, knob.values)))
    parts = [
        to(knob.label.ljust(label), "bold" if held else "$muted", place),
        to(" ◂ ", "$primary" if place else "$line", place - 1),
        to(value, "bold reverse $accent" if held else "bold $accent", place),
        to(" ▸ ", "$primary" if place + 1 < count else "$line", place + 1),
        *notches,
    ]
    return unbroken(EMPTY.join(parts))


def progress_line(lab: Lab) -> Block | None:
    if lab.trouble:
        return line(lab.trouble, "$error", "✗ ")
    if lab.share is not None and not (lab.figures and monotonic() - lab.began < BLINK):
        done = round(min(lab.share, 1) * BAR)
        bar = plain("█" * done, "$primary") + plain("░" * (BAR - done), "$line")
        return Block(bar + plain(f" {lab.share:.0%} ") + button("Stop", "stop"), plain("Running "))
    if not lab.figures:
        return Block(plain(f"{lab.live.title} was stopped. ") + button("Run", "run"))
    return None
