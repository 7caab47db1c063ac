"""The progress bar of every slow command."""

import sys
import time
from math import inf
from typing import Self


class ProgressBar:
    """Drawn on standard error if that is a terminal, and wiped when its `with` block ends."""

    DELAY, PAUSE, WIDTH = 0.5, 0.1, 24

    def __init__(self, doing: str, *, at_once: bool = False) -> None:
        """Unless `at_once`, it appears only when the work has taken long enough to need it."""
        start = time.monotonic() + (0 if at_once else self.DELAY)
        self.doing, self.drawn = doing, 0
        self.due = start if sys.stderr.isatty() else inf

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.drawn:
            print(" " * self.drawn, end="\r", file=sys.stderr, flush=True)

    def show(self, share: float, label: str = "") -> None:
        if (now := time.monotonic()) >= self.due:
            bar = ("█" * int(share * self.WIDTH)).ljust(self.WIDTH, "·")
            line = f"{self.doing} {bar} {label or format(share, '4.0%')}".ljust(self.drawn)
            print(line, end="\r", file=sys.stderr, flush=True)
            self.due, self.drawn = now + self.PAUSE, len(line)

    def count(self, label: str, done: int, total: int) -> None:
        self.show(done / total, label)
