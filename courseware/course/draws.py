"""Random choices that are the same on every machine and in every version of Python."""

from collections.abc import Sequence
from hashlib import sha256
from typing import TypeVar

T = TypeVar("T")


class Draws:
    def __init__(self, *seed: object) -> None:
        self._seed, self._state = seed, b""  # Most names never draw, so the seed waits.

    def whole(self, low: int, high: int) -> int:
        """From low to high, both included."""
        state = self._state or "\0".join(map(str, self._seed)).encode(errors="surrogatepass")
        self._state = sha256(state).digest()
        return low + int.from_bytes(self._state) % (high - low + 1)

    def choice(self, options: Sequence[T]) -> T:
        return options[self.whole(0, len(options) - 1)]

    def shuffled(self, options: Sequence[T], first: int | None = None) -> list[T]:
        """With `first`, only that many from the top of the same shuffle."""
        left = list(options)
        return [left.pop(self.whole(0, len(left) - 1)) for _ in options[:first]]
