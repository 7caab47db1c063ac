"""Waiting for the disk. Requests share a flush, and the server goes on while it lasts."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor


class Flusher:
    def __init__(self, flush: Callable[[], None]) -> None:
        self._flush, self._thread, self._turn = flush, ThreadPoolExecutor(1), asyncio.Lock()
        self._next: asyncio.Task[None] | None = None  # One that has not begun.

    async def wait(self) -> None:
        """Returns after a whole flush that began after this call, or raises its error."""
        self._next = self._next or asyncio.create_task(self._run())
        await asyncio.shield(self._next)

    async def _run(self) -> None:
        async with self._turn:
            self._next = None
            await asyncio.wrap_future(self._thread.submit(self._flush))
