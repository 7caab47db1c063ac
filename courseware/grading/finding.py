"""Find the files to grade, in a stable order."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import Literal, NamedTuple

from courseware.files import Fault, InputError
from courseware.files.documents import cannot_read

Kind = Literal["toml", "json", "sheet", "zip"]

STDIN = "-"
KINDS: dict[str, Kind] = {
    "toml": "toml",
    "json": "json",
    "zip": "zip",
    **dict.fromkeys(("csv", "tsv", "xlsx", "xlsm", "xlsb", "xls", "ods"), "sheet"),
}
# What systems, editors and tools leave in a folder. None of it is a learner's work.
LITTER = re.compile(
    r"\..*|~\$.*|.*~|#.*#|__MACOSX|__pycache__|pyproject\.toml|Thumbs\.db|desktop\.ini", re.DOTALL
)
# How the json, gradescope and csv reports begin.
REPORT = re.compile(
    rb'\{\s*"format": 1,\s*"results": \[|\{\s*"output_format": "text",\s*"test_output_format"'
    rb"|(\xef\xbb\xbf)?learner(.)lesson\2variant\2gate\2score\2max_score\2"
)


class Source(NamedTuple):
    file: str
    kind: Kind | None  # None if its name does not say.
    named: bool  # Asked for by name, and so never passed over.
    fault: Fault | None = None
    read: Callable[[int], bytes] | None = None  # For a member of a zip, up to a limit.


def find(paths: Iterable[str | os.PathLike[str]]) -> list[Source]:
    """The paths in the order given, with each folder's files in order of name."""
    files = [os.fspath(path) for path in paths]
    sources: list[Source] = []
    for file in files:
        is_folder = file != STDIN and os.path.isdir(file)
        sources += _walk(file) if is_folder else [Source(file, _kind(file), True)]
    if len(files) == 1:
        return sources
    once: dict[str, Source] = {}
    for source in sources:
        path = os.path.abspath(source.file)
        if path not in once or source.named:
            once[path] = source
    return list(once.values())


def unzipped(sources: Iterable[Source]) -> Iterator[Source]:
    """The sources, with each zip's members in its place. Read each before taking the next."""
    for source in sources:
        if source.kind != "zip" or source.fault:
            yield source
            continue
        from courseware.files.archives import members

        try:
            for name, read in members(source.file, _kind):
                if any(LITTER.fullmatch(part) for part in name.split("/") if part.strip(".")):
                    continue
                file, kind = f"{source.file}/{name}", _kind(name)
                nested = Fault(
                    file, None, "A zip inside a zip is not opened. Unpack the outer one."
                )
                yield Source(file, kind, False, nested if kind == "zip" else None, read)
        except InputError as error:
            yield source._replace(fault=error.faults[0])


def _kind(name: str) -> Kind | None:
    # Notepad adds .txt to a name that already has its suffix.
    _, dot, suffix = name.lower().removesuffix(".txt").rpartition(".")
    return KINDS.get(suffix) if dot else None


def _walk(top: str) -> Iterator[Source]:
    """Links to folders are not followed: they can loop, or lead out of the class."""
    folders = [top]
    while folders:
        folder = folders.pop()
        try:
            entries = sorted(os.scandir(folder), key=attrgetter("name"))
        except OSError as error:
            yield Source(folder, None, True, cannot_read(folder, error))
            continue
        inner = []
        for entry in entries:
            if LITTER.fullmatch(entry.name):
                continue
            file, kind = entry.path.removeprefix("./"), _kind(entry.name)
            if entry.is_dir(follow_symlinks=False):
                inner.append(entry.path)
            elif kind and not entry.is_file(follow_symlinks=False) and not os.path.isfile(file):
                message = (
                    "This is not an ordinary file. If it is a link, put the file in its place."
                )
                yield Source(file, kind, True, Fault(file, None, message))
            else:
                yield Source(file, kind, False)
        folders += reversed(inner)
