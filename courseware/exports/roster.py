"""The variants that a class list asks for."""

from pathlib import Path

from courseware.grading.people import ROSTER_LIMIT, Note, read_people

VARIANT_LIMIT = ROSTER_LIMIT


def read_roster(path: Path, note: Note) -> dict[str, list[str]]:
    """Each learner's variant, with every id and email that they are known by."""
    people = read_people(path, note, usual_first=True).people
    return {person.id: [person.id, *person.other_ids] for person in people}
