"""Tell who each row of a roster or a class sheet is. Both choose their id column here."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from courseware.course.variants import variant_name
from courseware.files import Fault, InputError, suggest
from courseware.files.cells import BrokenRow, Row
from courseware.files.sheets import Sheet, column_key, read_sheets
from courseware.grading.answer_files import FAULT_LIMIT
from courseware.grading.headings import subject_of
from courseware.grading.other_rows import learner_rows, with_question_headings

Note = Callable[[str], None]
Column = tuple[int, ...]  # One place in a row, or the two of a first and a last name.

ROSTER_LIMIT = 10_000


def _keys(names: str) -> tuple[str, ...]:
    return tuple(map(column_key, names.split(",")))


# Headings, best first. An instructor's own come before those of the course systems.
OWN = _keys("variant, learner")
IDS = _keys(
    "learner id, student id, student number, sid, id number, sis user id, sis id, "
    "org defined id, id, user id, username, sis login id, login id, external reference, "
    "external data reference"
)
EMAILS = _keys("email, email address")
HANDLES = _keys("identifier, roster identifier, github username, github id")
NAMES = _keys("student, name, full name, student name, learner name")
FIRST_NAMES = _keys("first name, given name, forename")
LAST_NAMES = _keys("last name, surname, family name")
# The first of these that a file has is tried before all others, so a learner keeps their numbers.
USUAL = _keys(
    "variant, learner, learner id, student id, student number, student, name, your name, "
    "full name, student name, username, email, email address, sid, id number, sis user id, id"
)
# Two people who share one of these are more likely one person, listed twice.
NEVER_SHARED = (*EMAILS, *_keys("sid, student id, student number, id number, sis user id"))
HEADINGS = (*USUAL, *IDS, *HANDLES, *NAMES, *FIRST_NAMES, *LAST_NAMES)

WITHHELD = {"anonymous", "*******"}  # As Microsoft Forms and Qualtrics write it.
MANGLED = re.compile(r"\d[.,]\d+E\+\d+|#(REF|NAME|VALUE)[!?]|#N/A")


class Person(NamedTuple):
    id: str  # Their variant, unless they are given another.
    name: str  # To show: the id, if the file has no names.
    email: str  # Or empty.
    other_ids: tuple[str, ...]  # Emails, numbers and usernames that nobody else has.
    other_names: tuple[str, ...]  # Their name in each order. Others may have it too.
    line: int


class Roster(NamedTuple):
    id_column: str  # Its heading, or empty for a bare list or a joined first and last name.
    people: list[Person]
    rows: list[dict[str, str]]  # Each person's cells, by their headings.


class IdentityColumns:
    """The columns that say who a row is."""

    def __init__(self, header: list[str], not_at: Collection[int] = ()) -> None:
        self.header = header
        self.keys = ["" if at in not_at else column_key(name) for at, name in enumerate(header)]
        if "completiontime" in self.keys:  # Microsoft Forms' ID only counts the responses.
            self.keys = ["" if key == "id" else key for key in self.keys]
        self._plain = [key and subject_of(x) for key, x in zip(self.keys, header, strict=True)]
        self._hashed = not {"endoflineindicator", "orgdefinedid"}.isdisjoint(self.keys)
        endings = [(at,) for at, key in enumerate(self._plain) if key.endswith(EMAILS)]
        self.emails = _once(self._headed(EMAILS), (c for c in endings if len(header[c[0]]) < 40))
        self.ids = _once(self._headed((*OWN, *IDS)), self.emails, self._headed(HANDLES))
        halves = zip(self._headed(FIRST_NAMES), self._headed(LAST_NAMES), strict=False)
        self.names = [*self._headed(NAMES), *(first + last for first, last in halves)]
        self._is_in_halves = any(len(column) > 1 for column in self.names)
        self.usual = self.exactly(USUAL)[:1]
        self.all = _once(self.usual, self.ids, self.names)

    def exactly(self, keys: Iterable[str]) -> list[Column]:
        return [(at,) for key in keys for at, found in enumerate(self.keys) if found == key]

    def _headed(self, keys: Iterable[str]) -> list[Column]:
        return [(at,) for key in keys for at, found in enumerate(self._plain) if found == key]

    def heading(self, column: Column) -> str:
        return " and ".join(self.header[at] for at in column)

    def value(self, cells: list[str], column: Column) -> str:
        if len(column) > 1:
            return " ".join([cells[at] for at in column]).strip()
        text = cells[column[0]]
        if self._hashed:  # Brightspace writes # before each id.
            text = text.removeprefix("#")
        return "" if text in WITHHELD else text

    def values(self, cells: list[str], columns: Iterable[Column]) -> list[str]:
        return [text for column in columns if (text := self.value(cells, column))]

    def spellings(self, cells: list[str]) -> list[str]:
        """A row's names, each also the other way round: Ines Varga, and Varga, Ines."""
        found = []
        for column in self.names:
            if name := self.value(cells, column):
                found.append(name)
                last, comma, first = name.partition(", ")
                if len(column) > 1 and all(cells[at] for at in column):
                    found.append(f"{cells[column[1]]}, {cells[column[0]]}")
                elif comma:
                    found.append(f"{first} {last}")
        return found

    def known_as(self, cells: list[str]) -> dict[str, None]:
        """Every id, email and name in a row, once each and best first."""
        found = self.values(cells, self.all)
        if self._hashed:
            found += [cells[at] for at, *_ in self.ids if cells[at].strip("#")]
        if self._is_in_halves or ", " in "".join(found):
            found += self.spellings(cells)
        return dict.fromkeys(found)

    def best(self, rows: Iterator[Row]) -> tuple[Column | None, Iterator[Row]]:
        """The column that names a class sheet's learners, and the rows again.

        It is the usual one if any row fills it, and otherwise the one that most rows fill.
        """
        seen = []
        for row in rows if self.all else ():
            seen.append(row)
            if self.values(row[1], self.usual):
                return self.usual[0], chain(seen, rows)
        filled = {each: sum(bool(self.value(c, each)) for _, c in seen) for each in self.all}
        best = max(filled, key=filled.__getitem__) if any(filled.values()) else None
        return best, chain(seen, rows)


def _once(*groups: Iterable[Column]) -> list[Column]:
    return list(dict.fromkeys(chain(*groups)))


def why_doubtful(id: str) -> str:
    """The cause and cure if a spreadsheet has destroyed this id, and otherwise nothing."""
    if MANGLED.fullmatch(id):
        return f"A spreadsheet has turned this learner's id into {id}. Type it again, as text."
    return ""


def read_people(
    path: Path, note: Note, *, id_column: str | None = None, usual_first: bool = False
) -> Roster:
    """Everyone on a roster, known by `id_column` or else the best that is filled and unique.

    Ids come before names. With `usual_first`, the column that a class sheet with these headings
    would go by comes before both.
    """
    expected = (*HEADINGS, id_column) if id_column else HEADINGS
    sheet, *others = read_sheets(path, expect=expected, strict=False)
    for other in others:
        note(f"{other.file} is left out. If it lists more learners, put them all on one worksheet.")
    sheet = with_question_headings(sheet)
    identity = IdentityColumns(sheet.header)
    is_bare_list = len(sheet.header) == 1 and not identity.all and not id_column
    if is_bare_list:
        note(f"{path} has no known heading, so its first line, {sheet.header[0]}, is a learner.")
        rows = chain([(sheet.header_line, sheet.header)], sheet.rows)
        sheet, identity = (
            sheet._replace(header=["learner"], rows=rows),
            IdentityColumns(["learner"]),
        )
    everything = list(islice(sheet.rows, 2 * ROSTER_LIMIT))
    choices = _choices(sheet, identity, id_column)
    places = [at for column in _once(identity.all, choices) for at in column]
    learners = list(learner_rows(sheet._replace(rows=iter(everything)), places, note))
    if not 0 < len(learners) <= ROSTER_LIMIT:
        message = f"A roster has 1 to {ROSTER_LIMIT:,} learners, one a row. Is it the right file?"
        raise InputError(Fault(sheet.file, None, message))
    # Canvas's row of posting policies names nobody, so its gradebook goes by an id.
    has_policies = not all(identity.values(cells, identity.all) for _, cells in everything[:1])
    if usual_first and len(choices) > 1 and not has_policies:
        choices = _once(identity.usual, choices)
    column = _filled_and_unique(sheet, identity, choices, learners)
    heading = "" if is_bare_list or len(column) > 1 else identity.heading(column)
    if not is_bare_list:
        note(f"Each learner's variant is their {identity.heading(column)} in {path}.")
    by_heading = [
        {name: identity.value(cells, (at,)) for at, name in enumerate(sheet.header)}
        for _, cells in learners
    ]
    people = _people(identity, column, learners)
    if sheet.not_unicode and (unsure := [each.id for each in people if not each.id.isascii()]):
        note(
            f"{path} is not Unicode, so names may be misread, such as {', '.join(unsure[:5])}. "
            "If any is, save it again from its source as “CSV UTF-8” before you hand work out."
        )
    return Roster(heading, people, by_heading)


def _choices(sheet: Sheet, identity: IdentityColumns, id_column: str | None) -> list[Column]:
    """The columns that might hold the ids, best first."""
    if id_column:
        keys = list(map(column_key, sheet.header))
        if column_key(id_column) in keys:
            return [(keys.index(column_key(id_column)),)]
        cure = suggest(id_column, filter(None, sheet.header))
        message = f"There is no column {id_column}. {cure}"
    elif choices := identity.exactly(OWN)[:1] or _once(identity.ids, identity.names):
        return choices
    else:
        message = "No column names the learners. Head one of them learner, student id or email."
    raise InputError(Fault(sheet.file, sheet.header_line, message))


def _filled_and_unique(
    sheet: Sheet, identity: IdentityColumns, choices: list[Column], rows: list[Row]
) -> Column:
    """The first choice with no faults. Otherwise the faults of the one with fewest are raised."""
    found = []
    for column in choices:
        if not (faults := list(_faults(sheet, identity, column, rows))):
            return column
        found.append(faults)
    raise InputError(*min(found, key=len)[:FAULT_LIMIT])


def _faults(
    sheet: Sheet, identity: IdentityColumns, column: Column, rows: list[Row]
) -> Iterator[Fault]:
    lines: dict[str, int] = {}
    compared = [column, *identity.exactly(NEVER_SHARED)]
    for line, cells in rows:
        known = [x for x in _tidy(identity.values(cells, compared)) if not why_doubtful(x)]
        twice = [name for name in known if lines.setdefault(name.casefold(), line) != line]
        id = identity.value(cells, column)
        if isinstance(cells, BrokenRow):
            message = cells.message
        elif len(cells) > len(sheet.header):
            message = "This row has more cells than the first. Quote a name that has a comma."
        elif not id:
            message = "This row names no learner. Fill it in, or remove it."
        elif twice:
            message = (
                f"{twice[0]} is on line {lines[twice[0].casefold()]} too. "
                "Remove one, or tell them apart in a column headed learner."
            )
        elif not (message := why_doubtful(id)):
            continue
        yield Fault(sheet.file, line, message)


def _people(identity: IdentityColumns, column: Column, rows: list[Row]) -> list[Person]:
    columns = _once([column], identity.emails, identity.ids)
    known = [_tidy(identity.values(cells, columns)) for _, cells in rows]
    owners = Counter(key for values in known for key in {value.casefold() for value in values})
    people = []
    for (line, cells), (id, *others) in zip(rows, known, strict=True):
        own = [value for value in others if owners[value.casefold()] == 1]
        names = _tidy(identity.spellings(cells))
        email = next((value for value in (*own, id) if "@" in value), "")
        email = id if column in identity.emails else email
        people.append(Person(id, names[0] if names else id, email, tuple(own), tuple(names), line))
    return people


def _tidy(values: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(variant_name, values))))
