"""Slow work, done off the UI thread."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from textual.widget import Widget
from textual.worker import get_current_worker

from courseware.figures import Progress

T = TypeVar("T")


class Cancelled(Exception):
    pass


class Job(Generic[T]):
    """One at a time: starting again drops the work in hand, and so does leaving the app."""

    def __init__(self, owner: Widget, doing: str, moved: Callable[[], None]) -> None:
        self.owner, self.doing, self.moved = owner, doing, moved
        self.share: float | None = None  # None while idle.

    def start(self, work: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        def run() -> None:
            worker, told = get_current_worker(), 0.0

            def tell(call: Callable[[Any], None], news: object) -> None:
                # Cancellation is judged on the UI thread, where it cannot race with a restart.
                self.owner.call_later(lambda: None if worker.is_cancelled else call(news))

            def progress(share: float) -> None:
                nonlocal told
                if worker.is_cancelled:
                    raise Cancelled
                if share >= told + 0.01:
                    tell(self._move, told := share)

            try:
                result = work(progress)
            except Cancelled:
                return
            tell(done, result)
            tell(self._move, None)

        self._move(0)
        self.owner.run_worker(run, group=self.doing, exclusive=True, thread=True)

    def stop(self) -> None:
        self.owner.workers.cancel_group(self.owner, self.doing)
        self._move(None)

    def _move(self, share: float | None) -> None:
        self.share = share
        self.moved()
