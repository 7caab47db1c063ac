"""Time the screens in a real pseudo-terminal: python -m tests.benchmarks.screen [PART...]

The parts are start, keys, labs and preview. `start` is measured beside pythonlings if
PYTHONLINGS is the path of its command, which is best installed in a venv of its own.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from courseware.course.catalog import BUNDLED, Course
from courseware.flow.events import Visit
from courseware.flow.store import Store
from tests.benchmarks.timing import COURSEWARE, race, report
from tests.tui.terminal import Terminal

ROUNDS = 9
WRONG = [f"0.{tenths}" for tenths in range(51, 64)]  # Enough checks for a 95th percentile.
UP, DOWN, RIGHT, LEFT, F7 = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[18~"
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("Ready")
Empty().run()
"""


def opened(folder, *arguments, size=(80, 24)):
    return Terminal(COURSEWARE, *arguments, size=size, COURSEWARE_HOME=tempfile.mkdtemp(dir=folder))


def start(folder):
    """From the start of the process until the first screen's own words are painted."""
    rivals = {
        "lesson": (lambda: opened(folder, "learn", "cost-complexity"), "Validation accuracy"),
        "map": (lambda: opened(folder), "Cost-complexity pruning"),
        "map with states": (lambda: opened(folder), "not yet"),
        "empty Textual app": (lambda: Terminal(sys.executable, "-c", EMPTY_APP), "Ready"),
    }
    if peer := os.environ.get("PYTHONLINGS"):
        space = folder / "pythonlings"
        subprocess.run([peer, "init", "--path", space], check=True, capture_output=True)
        rivals["pythonlings"] = (lambda: Terminal(peer, cwd=space), "topic: variables")
    times = {name: [] for name in rivals}
    for _ in range(ROUNDS + 1):
        for name, (launch, words) in rivals.items():
            with launch() as terminal:
                times[name].append(terminal.expect(words) - terminal.started)
    for name, taken in times.items():
        report(
            f"first frame, {name} (least {min(taken) * 1000:.0f})",
            median(taken[1:]) * 1000,
            unit="ms",
        )
    for name in ("lesson", "map") if peer else ():
        ratio = median(times[name][1:]) / median(times["pythonlings"][1:])
        report(f"first frame, {name} over pythonlings", ratio, at_most=0.5)


def repaints(terminal, keys, words=""):
    """For each key, in ms: the wait for its repaint, and all the CPU time that it led to.

    With `words`, a repaint counts only once it holds them.
    """
    taken = []
    terminal.settle()
    for each in keys:
        before, sent = cpu_time(terminal), terminal.send(each)
        assert terminal.read(5), f"{each!r} painted nothing."
        waited = (terminal.expect(words) - sent) * 1000
        terminal.settle(0.05)
        taken.append((waited, cpu_time(terminal) - before))
    return taken


def checked(terminal, answers):
    """As `repaints`, for the Enter after each answer."""
    taken = []
    for answer in answers:
        terminal.send(answer)
        terminal.expect("read as")
        taken += repaints(terminal, "\r", "attempt" if answer in WRONG else "accepted")
    return taken


def cpu_time(terminal):
    """Of the main thread. Unlike the wait, it leaves out other programs' turns."""
    return int(Path(f"/proc/{terminal.process.pid}/schedstat").read_text().split()[0]) / 1e6


def spread(label, taken, **limit):
    p95 = quantiles(taken, n=20, method="inclusive")[-1]
    report(f"{label}, p95 (median {median(taken):.1f})", p95, unit="ms", **limit)


def memory(label, terminal):
    status = Path(f"/proc/{terminal.process.pid}/status").read_text()
    report(label, int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024, at_most=100, unit="MB")


def saving(folder):
    """A check or a prediction is on disk before it is painted, so it takes at least this long."""
    store = Store(folder / "progress.sqlite")
    taken = race({"save": lambda: store.append("lesson", None, Visit("work"))}, rounds=20)
    report("saving one event to this disk, median", taken["save"] * 1000, unit="ms")


def keys(folder):
    saving(folder)
    for size in ((80, 24), (160, 45)):
        name = "{}x{}".format(*size)
        with opened(folder, "learn", "cost-complexity", size=size) as terminal:
            terminal.expect("Validation accuracy")
            terminal.send("n")
            terminal.expect("cannot be changed")
            kinds = {"options": repaints(terminal, [DOWN] * 4 + [UP] * 3 + [DOWN, UP])}
            terminal.send("4")
            terminal.expect("Enter: Commit")
            [(predicted, _)] = repaints(terminal, "\r", "overtake")
            kinds["typing"] = repaints(terminal, [*"(0.166-0.150)/3", *"\x7f" * 15] * 2)
            kinds["between boxes"] = repaints(terminal, [DOWN, DOWN, UP, UP] * 4)
            checks = checked(terminal, [*WRONG, "2/375", *WRONG, "0.013", *WRONG, "0.054"])
            terminal.expect("Leaves kept")
            kinds["moving the price"] = repaints(terminal, [RIGHT] * 30)
            terminal.send("\r")
            terminal.expect("α × leaves")
            kinds["grid"] = repaints(terminal, [RIGHT, DOWN, LEFT, UP] * 4)
            stages = repaints(terminal, "npppnn" * 10, "Verdict")
            for kind, taken in kinds.items():
                spread(f"{name}, {kind}", [waited for waited, _ in taken])
            waits, costs = zip(*(pair for taken in kinds.values() for pair in taken), strict=True)
            spread(f"{name}, key to repaint", waits, at_most=16)
            spread(f"{name}, CPU time a key", costs)
            for kind, taken, limit in (("a check", checks, 16), ("a new stage", stages, 33)):
                spread(f"{name}, {kind}", [waited for waited, _ in taken], at_most=limit)
                spread(f"{name}, CPU time {kind}", [cost for _, cost in taken])
            report(f"{name}, from the prediction into the work", predicted, at_most=33, unit="ms")
            memory(f"{name}, peak memory", terminal)


def labs(folder):
    for lesson in (each for each in Course().contents[0] if each.slow and each.prediction):
        with opened(folder, "learn", lesson.id, size=(160, 45)) as terminal:
            terminal.expect("Make a prediction")
            terminal.send("n")
            terminal.expect("cannot be changed")
            terminal.settle()
            sent = terminal.send(" \r")
            report(
                f"{lesson.id}, first figure",
                (terminal.expect("╰─") - sent) * 1000,
                at_most=1000,
                unit="ms",
            )
            terminal.settle(0.3)
            terminal.send(F7)
            turns = []
            for each in [RIGHT, LEFT] * 4:
                terminal.settle(0.2)
                sent = terminal.send(each)
                if terminal.read(0.5):  # A knob may start at the end of its range.
                    turns.append((terminal.expect("┗━") - sent) * 1000)
            spread(f"{lesson.id}, knob to new figure", turns, at_most=100)
            memory(f"{lesson.id}, peak memory", terminal)


def preview(folder):
    file = Path(shutil.copy(BUNDLED / "cost-complexity.toml", folder))
    text, taken = file.read_text(), []
    with opened(folder, "preview", file) as terminal:
        terminal.expect("Validation accuracy")
        for number in range(12):
            terminal.settle(0.5)
            saved = time.perf_counter()
            file.write_text(text.replace("A depth limit", f"Edit {number}: a depth limit"))
            taken.append((terminal.expect(f"Edit {number}:") - saved) * 1000)
    spread("preview, save to repaint", taken, at_most=200)


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # The first round compiles the bytecode.
    for part in sys.argv[1:] or ["start", "keys", "labs", "preview"]:
        with tempfile.TemporaryDirectory() as scratch:
            {"start": start, "keys": keys, "labs": labs, "preview": preview}[part](Path(scratch))
