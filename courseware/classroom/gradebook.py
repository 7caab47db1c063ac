"""Grade a class: one row a learner, and one column an assignment."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from courseware.classroom.changes import Change, changes, snapshot
from courseware.classroom.collecting import Collector, Piece, Unmatched, misplaced
from courseware.classroom.folder import Classroom, Plan
from courseware.classroom.hand_marks import MarkSheet
from courseware.classroom.marking import ClassMarker, edition_of
from courseware.classroom.policy import Mark, Policy, Work
from courseware.classroom.roster import Learner
from courseware.classroom.times import When
from courseware.course.values import listed
from courseware.grading.grader import Progress
from courseware.grading.reading import Note
from courseware.grading.results import Result
from courseware.grading.scoring import error_result
from courseware.grading.submissions import Submission


class Column(NamedTuple):
    plan: Plan
    policy: Policy
    marks: dict[str, Mark]  # By learner.


class Row(NamedTuple):
    learner: Learner
    marks: dict[str, Mark]  # By assignment.
    total: Fraction  # Of the marks that are sure, each times its weight.
    max_total: Fraction  # Without what they are excused.


@dataclass
class Gradebook:
    room: Classroom
    columns: list[Column] = field(default_factory=list)
    unmatched: list[Unmatched] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    snapshots: dict[str, str] = field(default_factory=dict)  # As JSON, which takes less memory.

    def rows(self) -> Iterable[Row]:
        for id, learner in self.room.roster.learners.items():
            weighed = [(each.plan.settings.weight, each.marks[id]) for each in self.columns]
            yield Row(
                learner,
                {each.plan.id: each.marks[id] for each in self.columns},
                sum((weight * x.score for weight, x in weighed if x.score), Fraction(0)),
                sum((w * x.max_score for w, x in weighed if x.status != "excused"), Fraction(0)),
            )

    def record(self) -> None:
        """Make these the marks that the next grading is compared with."""
        for name, text in self.snapshots.items():
            with self.room.records.changing(name) as record:
                record.update(json.loads(text))


def grade_class(room: Classroom, plans: list[Plan], note: Note, progress: Progress) -> Gradebook:
    book = Gradebook(room, unmatched=list(misplaced(room)))
    for plan in plans:
        policy = Policy(plan, room.settings.timezone, MarkSheet(room, plan).marks())
        works, unmatched = handed_in(room, plan, note, progress)
        marks = {id: policy.mark(id, works.get(id, [])) for id in room.roster.learners}
        book.columns.append(Column(plan, policy, marks))
        book.unmatched += unmatched
        untimed = sum(any(x.when == When() for x in own) for own in works.values())
        if untimed and plan.settings.due and plan.settings.late_penalty:
            note(f"{plan.id}: {untimed:,} handed in work that shows no time. It has no penalty.")
        editions = {id: edition_of(lesson) for id, lesson in plan.lessons.items()}
        now = {id: snapshot(mark, editions) for id, mark in marks.items()}
        book.changes += changes(plan.id, room.records.read(f"marks/{plan.id}"), now)
        book.snapshots[f"marks/{plan.id}"] = json.dumps(now)
    return book


def handed_in(
    room: Classroom, plan: Plan, note: Note, progress: Progress
) -> tuple[dict[str, list[Work]], list[Unmatched]]:
    """Each learner's results from the assignment's folder, and the work that is nobody's."""
    found = Collector(room, plan, note).collect(progress)
    works: dict[str, list[Work]] = {id: [] for id in found.pieces}
    by_lesson: dict[str, dict[str, list[Piece]]] = {}
    only = next(iter(plan.lessons)) if len(plan.lessons) == 1 else ""
    for id, pieces in found.pieces.items():
        for piece in pieces:
            submission = piece.submission
            if not piece.is_stray and (lesson := submission.lesson or only) in plan.lessons:
                by_lesson.setdefault(lesson, {}).setdefault(id, []).append(piece)
            else:
                works[id].append(
                    Work(_for_no_lesson(submission, plan), piece.when, "", piece.is_stray)
                )
    for lesson, own in by_lesson.items():
        submissions = {id: [piece.submission for piece in pieces] for id, pieces in own.items()}
        marked = ClassMarker(room, plan.lessons[lesson], progress).mark(submissions)
        for id, pieces in own.items():
            for piece, (result, flag) in zip(pieces, marked[id], strict=True):
                works[id].append(Work(result, piece.when, flag))
    return works, found.unmatched


def _for_no_lesson(submission: Submission, plan: Plan) -> Result:
    wanted = listed(plan.lessons, "or")
    message = (
        f"This answers {submission.lesson or 'no lesson'}, but {wanted} is set. "
        'Hand in that lesson, with lesson = "its id" at the top.'
    )
    faults = submission.faults or (submission.fault(message, "lesson"),)
    return error_result(submission, None, None, faults)
