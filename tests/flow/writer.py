"""A process that saves checks as fast as it can, and prints each once it is acknowledged."""

import os
import sys
from pathlib import Path

from courseware.flow.events import Check
from courseware.flow.session import Session
from courseware.flow.store import Store


def write(lesson, path, name, count, pipe):
    session = Session(lesson, None, Store(path))
    for number in range(count):
        session.send(Check({"price-1": f"{name}-{number}"}))
        os.write(pipe, f"{name}-{number}\n".encode())


def start(lesson, path, name, count):
    """Forking spares each of a hundred writers the cost of starting Python."""
    reading, writing = os.pipe()
    if pid := os.fork():
        os.close(writing)
        return pid, open(reading)
    write(lesson, path, name, count, writing)
    os._exit(0)


if __name__ == "__main__":
    import random
    import signal
    import time

    from tests.samples import MAIN, load

    mode, path, lesson, rng = sys.argv[1], Path(sys.argv[2]), load(MAIN), random.Random(0)
    if mode == "kills":
        for name in range(100):
            pid, lines = start(lesson, path, f"k{name}", 1000)
            if name % 4:  # The rest may die while opening the store, or recovering it.
                print(lines.readline(), end="", flush=True)
            time.sleep(rng.uniform(0, 0.006))
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
            print(lines.read(), end="", flush=True)
    else:
        write(lesson, path, mode, 100, sys.stdout.fileno())
