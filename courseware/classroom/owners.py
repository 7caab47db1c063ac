"""Tell whose work a file is: by its path first, and only then by what it says of itself."""

import re
from datetime import tzinfo
from typing import NamedTuple

from courseware.classroom.roster import Roster
from courseware.classroom.times import When, read_time
from courseware.grading.submissions import Submission

CANVAS = re.compile(r"(\w*?)_((?i:LATE)_)?(\d+)_(?:(\d+)_)?+(?!attempt_|assignsubmission_)")
MOODLE = re.compile(r"(.+?)_(\d+)_assignsubmission_")
BLACKBOARD = re.compile(r"(.+?)_attempt_(\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)-(\d\d)")
RECEIPT = re.compile(rf"{BLACKBOARD.pattern}\.txt")  # Blackboard adds one to each attempt.


class Label(NamedTuple):
    """What a path says of the work in it."""

    name: str
    ids: set[str]  # Those on the roster whom the name fits.
    when: When = When()


def label_of(path: str, is_sheet: bool, roster: Roster, zone: tzinfo | None) -> Label | None:
    """Outer names come first, since a learner may have chosen the inner ones."""
    parts = path.split("/")
    for part in parts:
        if label := _canvas(part, is_sheet, roster) or _moodle(part, roster):
            return label
        if found := BLACKBOARD.match(part):
            when = read_time("{} {}:{}:{}".format(*found.groups()[1:]), ["day-first"], zone)
            return Label(found[1], _ending(found[1], roster), when)
    if not is_sheet:  # A sheet's name is no more than a title.
        *folders, name = parts
        stem = re.sub(r"(\.\w+)?(\.txt)?$", "", name, count=1)
        for part in (*folders, stem):
            if ids := roster.find(part) or _ending(part, roster, numbers=False):
                return Label(part, ids)
    return None


def _canvas(name: str, is_sheet: bool, roster: Roster) -> Label | None:
    if not (found := CANVAS.match(name)):
        return None
    letters, late, id, upload = found.groups()
    named, numbered = roster.named(letters), roster.with_id(id)
    if not named & numbered and not (upload and (named or not is_sheet)):
        return None  # Such as week_1_answers.toml, or form_2027_02_01.csv.
    if roster.has_canvas_ids:
        ids = roster.with_id(id, "id") or named & numbered
    else:
        ids = named & numbered or named or numbered
    when = When(marked_late=bool(late), upload=int(upload) if upload else None)
    return Label(f"{letters} ({id})", ids, when)


def _moodle(name: str, roster: Roster) -> Label | None:
    if not (found := MOODLE.match(name)):
        return None
    return Label(found[1], roster.with_id(f"Participant {found[2]}") or roster.find(found[1]))


def _ending(name: str, roster: Roster, numbers: bool = True) -> set[str]:
    """Those whose id ends a name, as in `week-1-ada`. A short number may be the week's."""
    endings = [name[found.end() :] for found in re.finditer("[-_]", name)]
    long_enough = (x for x in endings if numbers or len(x) > 4 or not x.isdecimal())
    return next(filter(None, map(roster.with_id, long_enough)), set())


def owners_of(work: Submission, label: Label | None, roster: Roster) -> tuple[set[str], str]:
    """Those whose work it may be, and why that is not one person, if it is not."""
    claims = [each for each in (work.learner, *work.other_names) if each]
    fits = [label.ids] if label else [*filter(None, map(roster.find, claims))]
    ids = set.intersection(*fits) if fits else roster.find(work.variant)
    if len(ids) > 1:  # An id in the work tells namesakes apart.
        told = (ids & roster.with_id(each) for each in (*claims, work.variant))
        ids = set().union(*told) or ids
    if len(ids) == 1:
        return ids, ""
    if everyone := ids.union(*fits):
        return everyone, f"This may be the work of {roster.describe(everyone)}."
    name = label.name if label else next(iter(claims), work.variant)
    return ids, f"Nobody on the roster is {name}." if name else "This names no learner."
