"""Outlive a closed terminal for long enough to save.

Textual's output thread dies when a write fails, and the app then waits on it for ever.
"""

from contextlib import suppress
from typing import Any, TextIO


class Forgiving:
    """A stream whose writes may be lost."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> None:
        with suppress(OSError):
            self._stream.write(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
