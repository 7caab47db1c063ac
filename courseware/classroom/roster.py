"""The class's learners. Each keeps the id that they first had, however the roster changes."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from courseware.classroom.records import Record, Records
from courseware.course.variants import variant_name
from courseware.files import Fault, InputError
from courseware.files.sheets import column_key
from courseware.grading.people import Person, read_people, why_doubtful

Trace = tuple[str, str]  # An id, with the heading or the name that it stood beside.


class Learner(NamedTuple):
    id: str  # Also their variant.
    name: str
    email: str
    cells: Mapping[str, str]  # Their row of the roster, by heading.

    def __str__(self) -> str:
        return self.id if self.name == self.id else f"{self.name} ({self.id})"

    @property
    def file_name(self) -> str:
        """Their id, with whatever a path cannot hold spelled out as in a URL."""
        return re.sub(
            r"[^\w@+. -]|^\.|[. ]$", lambda m: quote(m[0], "").replace(".", "%2E"), self.id
        )

    def cell(self, *headings: str) -> str:
        """What they have under the first of these headings that they fill."""
        cells = {column_key(heading): text for heading, text in self.cells.items()}
        return next(filter(None, (cells.get(column_key(name)) for name in headings)), "")


class Roster:
    """Everyone who is or was in the class. The searches return ids."""

    def __init__(self, path: Path, id_column: str | None, records: Records) -> None:
        listed = read_people(path, lambda _: None, id_column=id_column)
        in_use = records.read("handed-out")
        with records.changing("roster") as record:
            other_columns = listed.rows[0].keys() - {listed.id_column}
            if id_column and record.get("id_column") in other_columns and not in_use:
                record.clear()  # The instructor has chosen another column, and in time.
            self.id_column = record.setdefault("id_column", listed.id_column)
            known = record.setdefault("learners", {})
            ids = _lasting_ids(str(path), listed.people, listed.rows, self.id_column, known)
        self.learners = {
            id: Learner(id, person.name, person.email, row)
            for id, person, row in zip(ids, listed.people, listed.rows, strict=True)
        }
        self.everyone = {id: Learner(id, each["name"], "", {}) for id, each in known.items()}
        self.everyone |= self.learners
        self._index: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        for id, each in known.items():
            for beside, value in each["traces"]:
                self._index["id", value].add(id)
                self._index[f"under {beside}", value].add(id)
            for name in each["names"]:
                *first, last = name.split()
                self._index["name", name.casefold()].add(id)
                self._index["letters", _letters(name)].add(id)
                self._index["letters", _letters(last + "".join(first))].add(id)
        kinds = {kind for kind, _ in self._index}
        self.has_canvas_ids = "under id" in kinds and any("under sis" in kind for kind in kinds)

    def find(self, text: str) -> set[str]:
        """Those whom an id, email or name may stand for."""
        return self.with_id(text) or self.named(text)

    def with_id(self, text: str, column: str | None = None) -> set[str]:
        if not column and text in self.everyone:
            return {text}
        return self._index.get((f"under {column}" if column else "id", _plain(text)), set())

    def named(self, text: str) -> set[str]:
        exactly = self._index.get(("name", (variant_name(text) or "").casefold()))
        return exactly or self._index.get(("letters", _letters(text) or "-"), set())

    def describe(self, ids: set[str]) -> str:
        return " or ".join(str(self.everyone[id]) for id in sorted(ids)[:5])


def _plain(id: str) -> str:
    """An id without what keyboards and spreadsheets change: case, `#`, zeros in front and `.0`."""
    id = (variant_name(id) or "").casefold().lstrip("#'")
    return number[1] if (number := re.fullmatch(r"0*(\d+)(\.0)?", id)) else id


def _letters(name: str) -> str:
    """A name as a download may spell it, without accents, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())


def _traces(person: Person, row: Mapping[str, str]) -> Iterator[Trace]:
    """What shows two rows to be one person. A bare number does not: two columns may share it."""
    headings = defaultdict(list)
    for heading, text in row.items():
        headings[variant_name(text)].append(column_key(heading))
    for id in (person.id, *person.other_ids):
        if not why_doubtful(id):
            names = [f"name {_letters(name)}" for name in person.other_names or [_plain(id)]]
            for beside in ["email"] if "@" in id else [*headings[id], *names]:
                yield beside, _plain(id)


def _lasting_ids(
    file: str, people: list[Person], rows: list[dict[str, str]], id_column: str, known: Record
) -> list[str]:
    """Each person's id in the class. Those who are new are added to `known`."""
    owners: defaultdict[Trace, set[str]] = defaultdict(set)
    for id, each in known.items():
        for beside, value in each["traces"]:
            owners[beside, value].add(id)
    cells = [variant_name(row.get(id_column)) or "" for row in rows]
    usual = [x if x and not why_doubtful(x) else p.id for x, p in zip(cells, people, strict=True)]
    traces = [{*_traces(person, row)} for person, row in zip(people, rows, strict=True)]
    matches = [{id for trace in each for id in owners.get(trace, ())} for each in traces]
    unchanged = {id for id, found in zip(usual, matches, strict=True) if id in found}
    lines: dict[str, int] = {}
    for person, id, found, own in zip(people, usual, matches, traces, strict=True):
        if id not in found:
            id, *others = sorted(found - unchanged) or [id]
            if others:
                message = (
                    f"This row fits both {id} and {others[0]}, of an earlier roster. Check it."
                )
                raise InputError(Fault(file, person.line, message))
        if lines.setdefault(id, person.line) != person.line:
            message = f"This row and line {lines[id]} both fit the learner {id}. Check their ids."
            raise InputError(Fault(file, person.line, message))
        before = known.get(id, {"traces": [], "names": []})
        known[id] = {
            "name": person.name,
            "names": sorted({*before["names"], *person.other_names}),
            "traces": sorted({*map(tuple, before["traces"]), *own}),
        }
    return list(lines)
