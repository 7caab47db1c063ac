"""Write files whole or not at all, and keep users' text from acting on a terminal."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from courseware.files.faults import Fault, InputError

# Controls, line separators, the overrides that reverse text, and what XML cannot hold.
UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """One line of text, with anything unprintable spelled out as in `\\x1b`."""
    return text if text.isprintable() else UNPRINTABLE.sub(lambda m: ascii(m[0])[1:-1], text)


def loggable(text: str) -> str:
    """Printable, and without the `##[` or `##vso[` that CI runners obey anywhere in a line."""
    text = printable(text)
    return re.sub(r"(?i)(##(?:vso)?)\[", r"\1\\[", text) if "##" in text else text


def toml_string(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return '"' + re.sub("[\0-\x1f\x7f-\x9f]", lambda m: f"\\u{ord(m[0]):04x}", escaped) + '"'


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose bytes take the place of `path` only if the block ends well."""
    try:
        if path.exists() and not path.is_file():  # A pipe or device cannot be replaced.
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            with draft.open("wb") as stream:
                if target.exists():  # Marks that were private stay so.
                    draft.chmod(target.stat().st_mode)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        message = f"This cannot be written: {error.strerror}. Check its folder and the free space."
        raise InputError(Fault(str(path), None, message)) from None
