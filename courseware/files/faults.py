"""What is wrong with a file, said so that its owner can mend it."""

from collections.abc import Iterable
from typing import NamedTuple


class Fault(NamedTuple):
    file: str
    line: int | None
    message: str  # The cause, then the cure.

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.message}"


class InputError(Exception):
    """Input that cannot be used, with every fault found in it."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


def suggest(word: str, known: Iterable[str]) -> str:
    """The cure for an unknown name: the nearest known one, or else all of them."""
    from difflib import get_close_matches

    names = {name.casefold(): name for name in known}
    if near := get_close_matches(word.casefold()[:100], names, n=1):
        return f"Did you mean {names[near[0]]}?"
    listed = list(names.values())
    more = ", …" if len(listed) > 20 else ""
    return f"Use one of: {', '.join(listed[:20])}{more}." if listed else "Remove it."
