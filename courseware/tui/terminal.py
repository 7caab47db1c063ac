"""Run an app in a real terminal, which may close or send bad bytes, and fail without a leak.

This is the one module that reaches into Textual, which has no public way to do three things:

- Its crash report prints local variables, and those hold keys. `_handle_exception` is the only
  place that is given the error.
- Its input thread dies on a byte that is not UTF-8, and the decoder cannot be chosen.
- Its output thread dies when a write to a closed terminal fails, and the app then waits for ever.
"""

import asyncio
import codecs
import os
import signal
import sys
from contextlib import suppress
from functools import partial
from io import TextIOWrapper

from rich.console import Console, RenderableType
from textual.app import App
from textual.worker import WorkerFailed


class DiscreetApp(App[None], inherit_bindings=False):
    """Keeps the error that ended it in `failure`, and prints nothing of it."""

    failure: BaseException | None = None

    def _handle_exception(self, error: Exception) -> None:
        self.failure = self.failure or (error.error if isinstance(error, WorkerFailed) else error)
        super()._handle_exception(error)

    def panic(self, *renderables: RenderableType) -> None:
        self.failure = self.failure or sys.exception() or RuntimeError()
        super().panic()


class Forgiving(TextIOWrapper):
    """A stream whose writes may be lost."""

    def write(self, text: str) -> int:
        with suppress(OSError):
            super().write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(OSError):
            super().flush()


async def run(app: DiscreetApp) -> None:
    """Until it ends. A signal or a closed terminal ends it as `q` does, with its work saved."""
    app.error_console = Console(quiet=True)
    loop = asyncio.get_running_loop()

    async def end() -> None:
        await app.action_quit()
        if not os.isatty(0):
            os._exit(128 + signal.SIGHUP)  # Textual's input thread spins on a closed terminal.

    def watch() -> None:  # Not every process is sent the signal.
        if not os.isatty(0):
            app.call_later(end)
        loop.call_later(1, watch)

    if sys.platform != "win32":
        from textual.drivers import linux_driver

        lenient = partial(codecs.getincrementaldecoder("utf-8"), errors="replace")
        vars(linux_driver)["getincrementaldecoder"] = lambda _: lenient
        screen = open(2, "wb", closefd=False)  # noqa: SIM115
        vars(sys)["__stderr__"] = Forgiving(screen, "utf-8", "backslashreplace")
        for number in (signal.SIGTERM, signal.SIGHUP):
            loop.add_signal_handler(number, app.call_later, end)
        watch()
    await app.run_async()
