"""A running experiment: its knobs, its progress and its latest figures."""

from collections.abc import Callable, Mapping, Sequence
from time import monotonic

from textual.content import Content
from textual.widget import Widget

from courseware.figures import Figure, Knob, Progress
from courseware.files import InputError
from courseware.flow.session import Refused
from courseware.tui.jobs import Job
from courseware.tui.text import EMPTY, Block, button, clickable, line, plain, progress_bar, unbroken
from courseware.view.page import Experiment

Run = Callable[[str, Mapping[str, str], Progress], Sequence[Figure]]  # A source's `run`.

BAR = 16
BLINK = 0.1  # Seconds. A bar for a shorter run would only flicker.


class Lab:
    """`figures` always belong to `settled`: turned knobs go back if the run is stopped."""

    def __init__(
        self, experiment: Experiment, run: Run, owner: Widget, moved: Callable[[], None]
    ) -> None:
        self.experiment, self.run = experiment, run
        self.job: Job[Sequence[Figure] | str] = Job(owner, experiment.title, moved)
        self.settings = {knob.name: knob.start for knob in experiment.knobs}
        self.settled = self.settings
        self.figures: Sequence[Figure] = ()
        self.trouble = ""
        self.began = 0.0

    def start(self, done: Callable[[], None]) -> None:
        self.trouble, self.began, settings = "", monotonic(), self.settings

        def work(progress: Progress) -> Sequence[Figure] | str:
            try:
                return self.run(self.experiment.id, settings, progress)
            except (InputError, Refused) as error:
                return str(error)

        def finish(result: Sequence[Figure] | str) -> None:
            if isinstance(result, str):  # Why there are none.
                self.stop(result)
            else:
                self.figures, self.settled = result, settings
            done()

        self.job.start(work, finish)

    def stop(self, trouble: str = "") -> None:
        self.settings, self.trouble = self.settled, trouble
        self.job.stop()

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
    share = lab.job.share
    if share is not None and not (lab.figures and monotonic() - lab.began < BLINK):
        bar = progress_bar(share, BAR)
        return Block(bar + plain(f" {share:.0%} ") + button("Stop", "stop"), plain("Running "))
    if not lab.figures:
        return Block(plain(f"Stopped: {lab.experiment.title}  ") + button("Run", "run"))
    return None
