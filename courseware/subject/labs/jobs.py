"""Do slow work once, and report on its parts as one job."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache, wraps
from typing import TypeVar

from courseware.figures import Progress

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")
RECENT = 64  # More than one lesson needs, and little enough to grade a class of any size in.


def cached_job(work: Callable[[K, Progress], T]) -> Callable[[K, Progress], T]:
    """Cache recent results by the key alone, not the progress. Cancelled work is not kept."""
    slots: Callable[[K], list[T]] = lru_cache(RECENT)(lambda _: [])

    @wraps(work)
    def recall(key: K, progress: Progress) -> T:
        if not (slot := slots(key)):
            slot.append(work(key, progress))
        return slot[0]

    return recall


def split_progress(progress: Progress, parts: Sequence[T]) -> Iterator[tuple[T, Progress]]:
    """Each part of a job, with its equal share of the progress."""

    def share(done: int) -> Progress:
        return lambda part: progress((done + part) / len(parts))

    for done, part in enumerate(parts):
        progress(done / len(parts))
        yield part, share(done)
