"""The names that a lesson may use: kinds of task, kinds of fixture, and quantities.

Each is imported when a lesson first uses it. The subject's are listed by the subject itself, and
that list is read only for a name that the engine does not have.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from importlib import import_module
from pkgutil import resolve_name
from typing import TypeVar

T = TypeVar("T")

Entries = Iterable[tuple[str, str]]  # A name, and its place as "package.module:attribute".
SUBJECT = "courseware.subject"


def functions(module: str, names: str) -> list[tuple[str, str]]:
    """Entries for a module's functions. A lesson writes each without any trailing _."""
    return [(name.rstrip("_"), f"{module}:{name}") for name in names.split()]


class Registry(Mapping[str, T]):
    def __init__(self, own: Entries, subject_list: str = "") -> None:
        self._own, self._subject_list = _without_duplicates(own), subject_list
        self._imported: dict[str, T] = {}

    @cached_property
    def _all(self) -> dict[str, str]:
        more = getattr(import_module(SUBJECT), self._subject_list) if self._subject_list else ()
        return _without_duplicates([*self._own.items(), *more])

    def __getitem__(self, name: str) -> T:
        if name not in self._imported:
            self._imported[name] = resolve_name(self._own.get(name) or self._all[name])
        return self._imported[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)


def _without_duplicates(entries: Entries) -> dict[str, str]:
    entries = list(entries)
    for name, count in Counter(name for name, _ in entries).items():
        if count > 1:
            raise ValueError(f"{name} is registered twice. Rename one.")
    return dict(entries)
