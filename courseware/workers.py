"""Share slow work between the processor's cores."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from threading import Thread
from types import FrameType
from typing import Any, TypeVar

from courseware.files import InputError

K = TypeVar("K")
T = TypeVar("T")

WORTH_IT = 0.3  # Seconds of work, below which starting workers gains nothing.
WORKER_LIMIT = 8
ALONE = 2  # The first item pays for imports, so the second is the one to time.
KILLED = "A worker process was killed, perhaps for want of memory. Free some, and run this again."

_work: Callable[[Any], Any] | None = None  # Set only in a worker.
_interrupted = False


def shared_map(work: Callable[[K], T], items: Sequence[K], *, slow: bool = False) -> Iterator[T]:
    """Like `map`. The work must tell all by its result, since it may run in another process.

    The first items are timed to see whether sharing pays, unless each is known to be `slow`.
    """
    alone, taken = 0 if slow else ALONE, WORTH_IT
    for item in items[:alone]:
        start = time.process_time()
        result = work(item)
        taken = time.process_time() - start
        yield result
    rest = items[alone:]
    # Workers inherit the lesson by forking, which only Linux does safely.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" and not _work else 1
    workers = min(cores, len(rest), WORKER_LIMIT)
    if workers < 2 or taken * len(rest) < WORTH_IT:
        yield from map(work, rest)
        return

    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context("fork"), _adopt, (work,))
    try:
        yield from pool.map(_run, rest, chunksize=1 + int(0.05 / max(taken, 0.001)))
    except BrokenExecutor:
        raise ChildProcessError(KILLED) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _adopt(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, _interrupt)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """End this worker as soon as the command ends, even if that is by SIGKILL."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _interrupt(_: int, frame: FrameType | None) -> None:
    """Ctrl-C ends the work in hand and all that is queued. Between items it would be printed."""
    global _interrupted
    _interrupted = True
    while frame:
        if frame.f_code is _run.__code__:
            raise KeyboardInterrupt
        frame = frame.f_back


def _run(item: Any) -> Any:
    assert _work
    if _interrupted:
        raise KeyboardInterrupt
    try:
        return _work(item)
    except InputError as error:  # Less any part of the lesson, which cannot be sent back.
        raise InputError(*error.faults) from None
