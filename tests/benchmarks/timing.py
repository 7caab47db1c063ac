"""Time rivals side by side, in turns, so that a busy machine slows all of them alike."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

COURSEWARE = str(Path(sys.executable).with_name("courseware"))


def race(rivals, rounds=7):
    """The median seconds of each named callable, after one round to warm up."""
    times = {name: [] for name in rivals}
    for _ in range(rounds + 1):
        for name, run in rivals.items():
            start = time.perf_counter()
            run()
            times[name].append(time.perf_counter() - start)
    return {name: median(taken[1:]) for name, taken in times.items()}


def process(*command, allow=(0,), **options):
    """A callable that runs a whole process, and returns its peak memory in MB."""

    def run():
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        child = subprocess.Popen(list(map(str, command)), **quiet, **options)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in allow:
            raise subprocess.CalledProcessError(child.returncode, command)
        return usage.ru_maxrss / 1024

    return run


def report(label, measured, *, at_most=None, at_least=None, unit="×"):
    line = f"{label:<66}{measured:>9.2f} {unit}"
    if at_most is not None:
        line += f"  (at most {at_most}: {'met' if measured <= at_most else 'MISSED'})"
    if at_least is not None:
        line += f"  (at least {at_least}: {'met' if measured >= at_least else 'MISSED'})"
    print(line, flush=True)
