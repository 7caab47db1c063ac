"""Slow work, done off the UI thread."""

from collections.abc import Callable
from functools import partial
from threading import Lock
from typing import Generic, TypeVar

from textual.widget import Widget
from textual.worker import get_current_worker

from courseware.figures import Progress

T = TypeVar("T")


class Cancelled(Exception):
    pass


class Job(Generic[T]):
    """One at a time: starting again drops the work in hand, and so does removing the owner."""

    def __init__(self, owner: Widget, doing: str, moved: Callable[[], None]) -> None:
        self.owner, self.doing, self.moved = owner, doing, moved
        self.share: float | None = None  # None while idle.
        self._wanted: object = None
        self._turn = Lock()

    def start(self, work: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        told = 0.0

        def tell(call: Callable[[], None]) -> None:
            # Judged on the UI thread, where it cannot race with a restart.
            self.owner.call_later(lambda: call() if self._wanted is run else None)

        def progress(share: float) -> None:
            nonlocal told
            if self._wanted is not run or get_current_worker().is_cancelled:
                raise Cancelled
            if share >= told + 0.01:
                tell(partial(self._move, told := share))

        def finish(result: T) -> None:
            self.share = None
            done(result)
            self.moved()

        def run() -> None:
            try:
                with self._turn:
                    progress(0)
                    tell(partial(finish, work(progress)))
            except Cancelled:
                pass

        self._wanted = run
        self._move(0)
        self.owner.run_worker(run, thread=True)

    def stop(self) -> None:
        self._wanted = None
        self._move(None)

    def _move(self, share: float | None) -> None:
        self.share = share
        self.moved()
