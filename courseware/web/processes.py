"""Work that is done in another process, so that it never holds this one's interpreter."""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from threading import Lock
from typing import TypeVar, cast

from courseware.files import InputError
from courseware.flow.session import Refused

T = TypeVar("T")


class Process:
    """It starts on first need, does one job at a time, and ends when the server does."""

    def __init__(self, niceness: int) -> None:
        self._niceness, self._turn = niceness, Lock()
        self._pipe: Connection | None = None

    def call(self, job: Callable[..., T], *arguments: object) -> T:
        with self._turn:
            if not self._pipe:
                context = get_context("spawn")
                self._pipe, far_end = context.Pipe()
                with far_end:
                    context.Process(
                        target=_work, args=(far_end, self._niceness), daemon=True
                    ).start()
            try:
                self._pipe.send((job, arguments))
                outcome = self._pipe.recv()
            except (EOFError, OSError):
                self._pipe = None  # The next call starts another.
                raise
        if isinstance(outcome, Exception):
            raise outcome
        return cast(T, outcome)


def _work(pipe: Connection, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server.
    if sys.platform != "win32":
        os.nice(niceness)
    with suppress(EOFError, ConnectionError):
        while True:
            job, arguments = pipe.recv()
            try:
                outcome = job(*arguments)
            except Refused as refusal:
                outcome = refusal
            except InputError as error:  # Less any part of the lesson, which cannot be sent.
                outcome = InputError(*error.faults)
            pipe.send(outcome)
