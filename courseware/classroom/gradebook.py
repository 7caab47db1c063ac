"""Grade a class: one row a learner, and one column an assignment."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from courseware.classroom.changes import Change, changes, snapshot
from courseware.classroom.collecting import Collector, Unmatched, misplaced
from courseware.classroom.folder import Classroom, Plan
from courseware.classroom.hand_marks import MarkSheet
from courseware.classroom.marking import ClassMarker, edition_of
from courseware.classroom.policy import Mark, Policy, Work
from courseware.classroom.roster import Learner
from courseware.classroom.served import served_work
from courseware.classroom.times import When
from courseware.course.values import listed
from courseware.grading.grader import Progress
from courseware.grading.reading import Note
from courseware.grading.results import Result
from courseware.grading.scoring import error_result
from courseware.grading.submissions import Submission

Works = dict[str, dict[str, list[Work]]]  # By assignment, and then by learner.


class Column(NamedTuple):
    plan: Plan
    policy: Policy
    marks: dict[str, Mark]  # By learner.


class Row(NamedTuple):
    learner: Learner
    marks: dict[str, Mark]  # By assignment.
    total: Fraction  # Of the marks that are sure, each times its weight.
    max_total: Fraction  # Without errors and what they are excused, which are not zeros.


@dataclass
class Gradebook:
    room: Classroom
    columns: list[Column] = field(default_factory=list)
    unmatched: list[Unmatched] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    snapshots: dict[str, str] = field(default_factory=dict)  # As JSON, which takes less memory.

    def rows(self) -> Iterable[Row]:
        for id, learner in self.room.roster.learners.items():
            weighed = [
                (plan.settings.weight, marks[id])
                for plan, _, marks in self.columns
                if marks[id].status in ("marked", "missing")
            ]
            yield Row(
                learner,
                {each.plan.id: each.marks[id] for each in self.columns},
                sum((weight * x.score for weight, x in weighed if x.score), Fraction(0)),
                sum((weight * x.max_score for weight, x in weighed), Fraction(0)),
            )

    def record(self) -> None:
        """Make these the marks that the next grading is compared with."""
        for name, text in self.snapshots.items():
            with self.room.records.changing(name) as record:
                record.update(json.loads(text))


def grade_class(room: Classroom, plans: list[Plan], note: Note, progress: Progress) -> Gradebook:
    policies = [Policy(x, room.settings.timezone, MarkSheet(room, x).marks()) for x in plans]
    everything, unmatched = handed_in(room, plans, note, progress)
    book = Gradebook(room, unmatched=[*misplaced(room), *unmatched])
    for plan, policy in zip(plans, policies, strict=True):
        works = everything[plan.id]
        marks = {id: policy.mark(id, works.get(id, [])) for id in room.roster.learners}
        book.columns.append(Column(plan, policy, marks))
        untimed = sum(any(x.when == When() for x in own) for own in works.values())
        if untimed and plan.settings.due and plan.settings.late_penalty:
            note(f"{plan.id}: {untimed:,} handed in work that shows no time. It has no penalty.")
        editions = {id: edition_of(lesson) for id, lesson in plan.lessons.items()}
        now = {id: snapshot(mark, editions) for id, mark in marks.items()}
        book.changes += changes(plan.id, room.records.read(f"marks/{plan.id}"), now)
        book.snapshots[f"marks/{plan.id}"] = json.dumps(now)
    return book


def handed_in(
    room: Classroom, plans: list[Plan], note: Note, progress: Progress
) -> tuple[Works, list[Unmatched]]:
    """The results of these assignments, served or handed in, and the work that is nobody's."""
    works: Works = {plan.id: defaultdict(list) for plan in plans}
    unmatched: list[Unmatched] = []
    for plan in plans:
        if plan.settings.mode == "served":
            for id, work in served_work(room, plan, progress):
                works[plan.id][id].append(work)
    plans = [plan for plan in plans if plan.settings.mode == "files"]
    # A lesson is marked once, however many assignments set it.
    markers = {id: ClassMarker(room, x, progress) for p in plans for id, x in p.lessons.items()}
    waiting: defaultdict[tuple[str, str], list[tuple[str, When]]] = defaultdict(list)
    for plan in plans:
        only = next(iter(plan.lessons)) if len(plan.lessons) == 1 else ""
        collector = Collector(room, plan, note)
        for id, (submission, when, is_stray) in collector.collect(progress):
            if not is_stray and (lesson := submission.lesson or only) in plan.lessons:
                markers[lesson].add(id, submission)
                waiting[lesson, id].append((plan.id, when))
            else:
                result = _for_no_lesson(submission, plan)
                works[plan.id][id].append(Work(result, when, is_stray=is_stray))
        unmatched += collector.unmatched
    for lesson in list(markers):
        for id, marked in markers.pop(lesson).mark().items():
            for (assignment, when), (result, flag) in zip(waiting[lesson, id], marked, strict=True):
                works[assignment][id].append(Work(result, when, flag))
    return works, unmatched


def _for_no_lesson(submission: Submission, plan: Plan) -> Result:
    wanted = listed(plan.lessons, "or")
    message = (
        f"This answers {submission.lesson or 'no lesson'}, but {wanted} is set. "
        'Hand in that lesson, with lesson = "its id" at the top.'
    )
    faults = submission.faults or (submission.fault(message, "lesson"),)
    return error_result(submission, None, None, faults)
