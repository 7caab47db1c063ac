"""Code tasks: python -m tests.benchmarks.coding [saves] [commands] [bugs] [styles]"""

import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from courseware.flow.events import Check, Visit
from courseware.flow.session import Session
from courseware.flow.store import Store
from tests.benchmarks.timing import COURSEWARE, process, race, report
from tests.tui.terminal import Terminal
from tests.workshop import learners

LESSON, FILE, ROUNDS = "build-a-tree", "build_a_tree_solution.py", 5


def saves(folder):
    """From writing a right file until its acceptance is painted, in a real pseudo-terminal."""
    for task in learners.TASKS:
        taken = []
        for _ in range(ROUNDS):
            home = Path(tempfile.mkdtemp(dir=folder))
            Store(home / "progress.sqlite").append(LESSON, None, Visit("work", task))
            with Terminal(COURSEWARE, "learn", LESSON, cwd=home, COURSEWARE_HOME=home) as terminal:
                terminal.expect("Write the starter file")
                terminal.send("\r")
                terminal.expect("not written yet")
                terminal.settle(0.3)
                saved = terminal.send("")
                (home / FILE).write_text(learners.program())
                taken.append(terminal.expect("Right on all") - saved)
        report(f"save to verdict, {task}", 1000 * median(taken), at_most=300, unit="ms")


def commands(folder):
    (folder / FILE).write_text(learners.program())

    def fresh(*arguments):
        home = {"COURSEWARE_HOME": tempfile.mkdtemp(dir=folder)}
        process(COURSEWARE, *arguments, cwd=folder, env=os.environ | home)()

    fresh("answers", LESSON, "--key", "--output", "key.toml")
    lines = [f"code {LESSON} --format json", "grade key.toml", "show cost-complexity"]
    for line, seconds in race({x: lambda x=x: fresh(*x.split()) for x in lines}).items():
        report(f"courseware {line}", 1000 * seconds, unit="ms")
    store = Store(None)
    session = Session(learners.poser().lesson, None, store)
    for bug in learners.bugs("tuning"):
        text = learners.program(bug["program"], *bug["edits"])
        session.send(Check(learners.answers_of(text, folder, [bug["task"]])))
    began = time.process_time()
    Session(learners.poser().lesson, None, store)
    label = f"opening the lesson after {len(learners.bugs('tuning'))} wrong runs"
    report(label, 1000 * (time.process_time() - began), unit="ms")


def bugs(folder):
    """A bug counts as named only if its slip is one of those listed for it beforehand."""
    for half in ("tuning", "held_out"):
        found = [(bug, learners.mark_of(bug, folder, "Ada")) for bug in learners.bugs(half)]
        shares = {
            "caught": ([mark.status == "wrong" for _, mark in found], 100),
            "given a slip": ([mark.slip is not None for _, mark in found], 75),
            "named": ([mark.slip in bug["names"] for bug, mark in found], 75),
        }
        for what, (each, least) in shares.items():
            label = f"{half}: {what}, {sum(each)} of {len(each)}"
            report(label, 100 * sum(each) / len(each), at_least=least, unit="%")


def styles(folder, variants=25):
    marks = [
        mark.status == "correct"
        for variant in range(variants)
        for text in map(learners.program, learners.STYLES)
        for mark in learners.marks_of(text, folder, variant=str(variant)).values()
    ]
    label = f"right functions accepted, {sum(marks)} of {len(marks)}"
    report(label, 100 * sum(marks) / len(marks), at_least=100, unit="%")


if __name__ == "__main__":
    for name in sys.argv[1:] or ["saves", "commands", "bugs", "styles"]:
        with tempfile.TemporaryDirectory() as top:
            globals()[name](Path(top))
