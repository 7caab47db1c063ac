"""From a learner's results to their mark in one assignment, wherever the results came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from fractions import Fraction
from typing import Literal, NamedTuple

from courseware.arithmetic.display import counted
from courseware.classroom.folder import Plan
from courseware.classroom.hand_marks import HandMark, code_of
from courseware.classroom.times import When, in_utc
from courseware.grading.results import Result
from courseware.reports.wording import marks

Status = Literal["marked", "missing", "error", "excused"]


class Work(NamedTuple):
    """One result of a learner's. If its lesson is not known, it may be meant for any."""

    result: Result
    when: When = When()
    flag: str = ""  # For the instructor only.
    is_stray: bool = False  # It counts, as an error, only where there is no other work.


class Line(NamedTuple):
    """A task, as the assignment's policy scores it."""

    task: str
    score: Fraction
    max_score: Fraction
    remark: str = ""


@dataclass(slots=True)
class Part:
    """One lesson's share of a mark."""

    work: Work
    lines: list[Line] = field(default_factory=list)
    score: Fraction = Fraction(0)
    max_score: Fraction = Fraction(0)
    days_late: int = 0
    met: bool = False
    doubts: list[str] = field(default_factory=list)  # With any, there is no score.
    notes: list[str] = field(default_factory=list)


class Mark(NamedTuple):
    status: Status
    score: Fraction | None
    max_score: Fraction
    late: bool
    met: bool
    parts: dict[str, Part]  # For each lesson that was handed in.
    notes: list[str]  # For the instructor only.
    is_set_by_hand: bool = False


class Policy:
    def __init__(self, plan: Plan, zone: tzinfo | None, hand_marks: Mapping[str, HandMark]) -> None:
        self.plan, self.zone, self.hand_marks = plan, zone, hand_marks
        self._worth = {id: plan.max_score(id) for id in plan.lessons}

    def due(self, learner: str) -> datetime | None:
        due = self.plan.adjustment(learner).due or self.plan.settings.due
        return due and in_utc(due, self.zone)

    def has_opened(self) -> bool:
        opens = self.plan.settings.opens
        return not opens or in_utc(opens, self.zone) <= datetime.now(UTC)

    def closes(self, learner: str) -> datetime | None:
        """An extension keeps the assignment open until it ends."""
        if not (closes := self.plan.settings.closes):
            return None
        return max(in_utc(x, self.zone) for x in (closes, self.plan.adjustment(learner).due) if x)

    def mark(self, learner: str, works: list[Work]) -> Mark:
        parts, lessons = {}, self.plan.lessons
        for lesson in lessons:
            own = [x for x in works if x.result.lesson == lesson or x.result.lesson not in lessons]
            if own := [work for work in own if not work.is_stray] or own:
                parts[lesson] = self._kept([self._part(learner, work) for work in own])
        sure = {id: part for id, part in parts.items() if not part.doubts}
        score = sum((part.score for part in sure.values()), Fraction(0))
        most = sum(
            (sure[x].max_score if x in sure else self._worth[x] for x in lessons), Fraction()
        )
        notes = [*dict.fromkeys(x for part in parts.values() for x in part.doubts + part.notes)]
        notes += [f"Nothing was handed in for {id}." for id in lessons if parts and id not in parts]
        late = any(part.days_late for part in parts.values())
        adjustment = self.plan.adjustment(learner)
        if adjustment.excused:
            return Mark(
                "excused", None, most, False, True, {}, [*filter(None, [adjustment.reason])]
            )
        if adjustment.score is not None:
            notes = [f"Set by hand: {adjustment.reason}"]
            most = sum(self._worth.values(), Fraction(0))
            return Mark("marked", adjustment.score, most, late, True, sure, notes, True)
        if not parts or len(sure) < len(parts):
            return Mark("error" if parts else "missing", None, most, late, False, parts, notes)
        met = len(parts) == len(lessons) and all(part.met for part in parts.values())
        return Mark("marked", score, most, late, met, parts, notes)

    def _kept(self, parts: list[Part]) -> Part:
        """The part that counts. Where that is not sure, one with a doubt."""
        if len(parts) == 1:
            return parts[0]
        if self.plan.settings.keep == "best":
            kept = max(parts, key=lambda part: (not part.doubts, part.score, -part.days_late))
            # A file that cannot be read earns nothing. One that is in doubt may be the best.
            unsure = [x for x in parts if x.doubts and (x.work.result.in_doubt or x.lines)]
            if unsure and (kept.doubts or kept.score < kept.max_score):
                return unsure[0]
        else:
            last = parts[0]
            for part in parts:
                last = part if part.work.when.is_after(last.work.when) else last
            rivals = [part for part in parts if not last.work.when.is_after(part.work.when)]
            kept = max(rivals, key=lambda part: len(part.doubts))
            if len({None if part.doubts else part.score for part in rivals}) > 1:
                places = " and ".join(part.work.result.place for part in rivals[:5])
                kept.doubts.append(
                    f"Nothing shows which of {places} came last. Remove the earlier, "
                    "or name the one that counts under files in class.toml."
                )
        if not kept.doubts:
            kept.notes.append(f"Of {len(parts)} submissions, {kept.work.result.place} counts.")
        kept.notes += [f"Passed over: {x.doubts[0]}" for x in parts if x.doubts and x is not kept]
        return kept

    def _part(self, learner: str, work: Work) -> Part:
        result, part, plan = work.result, Part(work), self.plan
        self._set_lateness(learner, part)
        if result.gate == "error":
            part.doubts = [" ".join([*map(str, result.errors), work.flag]).strip()]
            return part
        lesson, texts, part.met = result.lesson or "", dict(result.texts), True
        for task in result.tasks:
            if (lesson, task.id) in plan.dropped:
                part.lines.append(Line(task.id, Fraction(0), Fraction(0), "Counts for nobody."))
            elif (lesson, task.id) in plan.credited:
                part.lines.append(Line(task.id, task.max_score, task.max_score, "Credit for all."))
            else:
                part.lines.append(Line(task.id, task.score, task.max_score))
                part.met = part.met and not task.blocks
        for id, worth in ((name[1], x) for name, x in plan.by_hand.items() if name[0] == lesson):
            given = self.hand_marks.get(code_of(learner, lesson, id, texts.get(id, "")))
            if id in texts and not given:
                part.doubts.append(f"{id} awaits a mark. Run: courseware class mark-sheet")
            score, comment = given or (Fraction(0), "")
            part.lines.append(Line(id, score, worth, comment))
        if plan.dropped or plan.credited or plan.by_hand or result.score is None:
            part.score = sum((line.score for line in part.lines), Fraction(0))
            part.max_score = sum((line.max_score for line in part.lines), Fraction(0))
        else:
            part.score, part.max_score = result.score, result.max_score
        if part.days_late:
            before = part.score
            part.score *= max(1 - part.days_late * plan.settings.late_penalty, Fraction(0))
            days = counted(part.days_late, "day")
            part.notes.append(f"{days} late, from {marks(before)} before any penalty.")
        part.notes += result.warnings
        return part

    def _set_lateness(self, learner: str, part: Part) -> None:
        """Only lateness that is proved costs marks."""
        adjustment, due, when = self.plan.adjustment(learner), self.due(learner), part.work.when
        penalty = self.plan.settings.late_penalty
        if adjustment.handed_in:
            when = When((in_utc(adjustment.handed_in, self.zone),))
        if when.marked_late:
            part.days_late = 0 if adjustment.due else 1
            if penalty:
                taken = "within the extension" if adjustment.due else "one day"
                part.notes.append(f"Canvas says LATE, and not how late. It is taken as {taken}.")
        elif due and when.times:
            days = when.days_late(due)
            part.days_late = min(days)
            if len({min(each * penalty, 1) for each in days}) > 1:
                part.doubts.append(f"{part.work.result.place}: {when.doubt}")
            elif max(days) and not min(days):
                part.notes.append(f"This may be late. {when.doubt}")
