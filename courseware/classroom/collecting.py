"""Read an assignment's zips, folders and sheets, and give each piece of work its owner."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from courseware.classroom.folder import SUBMISSIONS, Classroom, Plan
from courseware.classroom.owners import RECEIPT, Label, label_of, owners_of
from courseware.classroom.times import When, date_orders, read_time
from courseware.grading.finding import LITTER, Source, find, unzipped
from courseware.grading.grader import Progress
from courseware.grading.pins import Pins
from courseware.grading.reading import Note, submissions
from courseware.grading.submissions import Submission

CURE = "Name it under files in its owner's table in class.toml, or under ignore."


class Piece(NamedTuple):
    """A file or a row of one learner's."""

    submission: Submission
    when: When
    is_stray: bool  # It answers no lesson of the assignment, as a PDF does not.


class Unmatched(NamedTuple):
    file: str
    reason: str
    has_left: bool = False  # Its owner has left the class, so there is nothing to mend.


class _ClassPins(Pins):
    """Sheets are read by the assignment's lessons, and by the numbers that each row was dealt."""

    def __init__(self, room: Classroom, plan: Plan) -> None:
        super().__init__(room.course.folder)
        lessons = list(plan.lessons.values())
        self.course.contents = lessons, []
        self.lesson = None if lessons[1:] else lessons[0]
        self._roster = room.roster
        self._deals = {id: room.records.read(f"deals/{id}") for id in plan.lessons}

    def numbers_of(self, row: Submission) -> tuple[str | None, str]:
        id = min(owners_of(row, None, self._roster)[0], default=None)
        return id, row.deal or self._deals.get(row.lesson, {}).get(id or "", [""])[-1]


class Collector:
    def __init__(self, room: Classroom, plan: Plan, note: Note) -> None:
        self.room, self.plan, self.note = room, plan, note
        self.top, self.pins = room.folder / SUBMISSIONS / plan.id, _ClassPins(room, plan)
        self.claimed = {name: id for id, own in plan.adjustments.items() for name in own.files}
        self.unmatched: list[Unmatched] = []

    def collect(self, progress: Progress) -> Iterator[tuple[str, Piece]]:
        """Each piece with its owner's id. The rest go to `unmatched`."""
        used = set()
        for count, (path, label, piece) in enumerate(self._pieces()):
            progress(
                f"{self.plan.id}: {count:,} read", count, count + len(self.room.roster.learners)
            )
            work = piece.submission
            place = f"{path}:{work.line}" if work.line else path
            if self._ignores(place):
                continue
            ids, doubt = owners_of(work, label, self.room.roster)
            if claims := [name for name in self.claimed if _is_named(place, name)]:
                ids, doubt = {self.claimed[claims[0]]}, ""
                used.update(claims)
            if doubt:
                reason = " ".join(each.message for each in work.faults) if not ids else ""
                self.unmatched.append(Unmatched(place, f"{doubt} {reason or CURE}"))
            elif (id := min(ids)) not in self.room.roster.learners:
                reason = f"{self.room.roster.describe(ids)} is no longer on the roster."
                self.unmatched.append(Unmatched(place, reason, has_left=True))
            elif claims or not self.plan.adjustment(id).files:
                yield id, piece
        for name in sorted(self.claimed.keys() - used):
            self.unmatched.append(Unmatched(name, "class.toml names this, but it is not there."))

    def _ignores(self, place: str) -> bool:
        return any(_is_named(place, pattern) for pattern in self.plan.settings.ignore)

    def _pieces(self) -> Iterator[tuple[str, Label | None, Piece]]:
        """Each piece, with its path in the class's folder and what that path says."""
        settings = self.room.settings
        for source in unzipped(find([self.top]) if self.top.exists() else []):
            path = source.file.removeprefix(f"{self.top}{os.sep}").replace(os.sep, "/")
            place = f"{SUBMISSIONS}/{self.plan.id}/{path}"
            if self._ignores(place) or RECEIPT.fullmatch(path.rpartition("/")[2]):
                continue
            label = label_of(path, source.kind == "sheet", self.room.roster, settings.timezone)
            if not source.kind and not source.fault and label:
                stray = Submission(source.file)
                stray.faults = (stray.fault("This is no answer file. Hand in the .toml file."),)
                yield place, label, Piece(stray, label.when, is_stray=True)
                continue
            works = list(submissions([source], self.pins, self.note))
            for work, when in zip(works, self._times(source, label, works), strict=True):
                yield place, label, Piece(work, when, self._is_for_another(work))

    def _times(self, source: Source, label: Label | None, works: list[Submission]) -> list[When]:
        if label or not any(work.timestamp for work in works):  # A learner's file proves no time.
            return [label.when if label else When() for _ in works]
        order, zone = self.room.settings.date_order, self.room.settings.timezone
        orders = date_orders(work.timestamp for work in works)
        orders = [order] if order in orders and order else orders
        if not zone and self.plan.settings.due:
            self.note("Times with no zone are read in this machine's. Set timezone in class.toml.")
        return [
            read_time(work.timestamp, orders, zone, source.file) if work.timestamp else When()
            for work in works
        ]

    def _is_for_another(self, work: Submission) -> bool:
        if not work.lesson or work.lesson in self.plan.lessons:
            return False
        return any(lesson.id == work.lesson for lesson in self.room.course.contents[0])


def _is_named(place: str, pattern: str) -> bool:
    """Whether a path, or a part of it between slashes, is this name. A `*` is anything."""
    pattern = re.sub(r"[\[?]", r"[\g<0>]", pattern.strip("/"))
    return fnmatchcase(f"/{place}/", f"*/{pattern}/*")


def misplaced(room: Classroom) -> Iterator[Unmatched]:
    """What is in submissions/, and in no assignment's folder."""
    folders = [
        room.folder / SUBMISSIONS / plan.id for plan in room.plans if plan.settings.mode == "files"
    ]
    for path in sorted(Path(room.folder, SUBMISSIONS).glob("*")):
        if path not in folders and not LITTER.fullmatch(path.name) and find([path]):
            reason = "No assignment has this id. Move the work into its assignment's folder."
            if any(plan.id == path.name for plan in room.plans):
                reason = "This assignment is served, so files earn nothing. Move them away."
            yield Unmatched(f"{SUBMISSIONS}/{path.name}", reason)
