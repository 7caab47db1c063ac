"""Mark a class's work on one lesson, each learner's on the numbers that they were dealt."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from courseware.arithmetic.typed import Unreadable
from courseware.classroom.classmates import Clue, Key, KeyIndex, clues_in, keys_of
from courseware.classroom.folder import Classroom, lesson_inputs
from courseware.course.deals import Deal
from courseware.course.lesson import Lesson
from courseware.course.tasks.base import Incomplete
from courseware.course.variants import variant_name
from courseware.files import Fault, InputError
from courseware.files.fingerprints import fingerprint, program_fingerprint
from courseware.grading.grader import Progress
from courseware.grading.lesson_grader import LessonGrader
from courseware.grading.moved_numbers import doubted, moved_tasks
from courseware.grading.results import Result
from courseware.grading.scoring import error_result
from courseware.grading.submissions import Submission
from courseware.workers import shared_map

AS_WRITTEN = ""  # Stands among the learners for the lesson with no variant.
FLAG = "This answers other numbers than this learner's own, so it has no mark."


class Marked(NamedTuple):
    result: Result
    flag: str = ""  # Whose numbers it answers. This names a classmate, so no learner sees it.


class Outcome(NamedTuple):
    """All that needs one learner's numbers. A lab's is kept."""

    deal: str
    keys: dict[str, Key]
    results: list[tuple[Result, list[Clue]]]
    foreign_deals: list[str]  # Those that their work carries, and that their variant cannot give.


class ClassMarker:
    def __init__(self, room: Classroom, lesson: Lesson, progress: Progress) -> None:
        self.room, self.lesson, self.progress = room, lesson, progress
        self.grader = LessonGrader(lesson)
        self.dealer = self.grader.poser.dealer
        self.deals: dict[str, list[str]] = room.records.read(f"deals/{lesson.id}")
        self.edition = edition_of(lesson)
        self.work: dict[str, list[Submission]] = {}

    def add(self, learner: str, submission: Submission) -> None:
        self.work.setdefault(learner, []).append(submission)
        try:
            if not submission.faults:
                self.grader.admit(submission, lines=False)
        except InputError as error:
            submission.faults = error.faults

    def mark(self) -> dict[str, list[Marked]]:
        """Each learner's results, in the order that their submissions were added."""
        outcomes = self._outcomes(work := self.work)
        poser = self.grader.poser
        if moved := moved_tasks(poser, (x for each in outcomes.values() for x, _ in each.results)):
            # No deal is recorded, or fewer learners would be left to show this the next time.
            for outcome in outcomes.values():
                outcome.results[:] = [(doubted(poser, x, moved), c) for x, c in outcome.results]
        else:
            with self.room.records.changing(f"deals/{self.lesson.id}") as record:
                for id, outcome in outcomes.items():
                    if deals := self._deals_after(id, outcome):
                        record.setdefault(id, deals)
        if any(x.foreign_deals or any(c for _, c in x.results) for x in outcomes.values()):
            absent = (id for id in (AS_WRITTEN, *self.room.roster.everyone) if id not in work)
            outcomes |= self._outcomes({id: [] for id in absent})
        index = KeyIndex(self.lesson, {id: outcome.keys for id, outcome in outcomes.items()})
        dealt = {outcome.deal: id for id, outcome in outcomes.items()}
        dealt |= {code: id for id, codes in self.deals.items() for code in codes}
        marked: dict[str, list[Marked]] = {id: [] for id in work}
        for id, own in work.items():
            for submission, (result, clues) in zip(own, outcomes[id].results, strict=True):
                holder = dealt.get(submission.deal, id)
                if flag := self._foreign_variant(id, submission):
                    pass
                elif holder != id and submission.deal in outcomes[id].foreign_deals:
                    flag = f"It carries the deal of {self._name(holder)}."
                elif clues and (other := index.fit(clues)) not in (None, id):
                    flag = f"Its answers fit the numbers of {self._name(other)}."
                if flag:
                    result = self._doubt(submission, id, FLAG)
                marked[id].append(Marked(_placed(result, submission), flag))
        return marked

    def _name(self, id: str | None) -> str:
        return str(self.room.roster.everyone.get(id, id)) if id else "the lesson as written"

    def _foreign_variant(self, id: str, submission: Submission) -> str:
        given = variant_name(submission.variant)
        if not given or id in (owners := self.room.roster.find(given)):
            return ""
        return f"It is the variant of {self.room.roster.describe(owners) or given}."

    def _doubt(self, submission: Submission, id: str, message: str) -> Result:
        faults = (submission.fault(message),)
        return error_result(submission, self.lesson, id, faults)._replace(in_doubt=True)

    def _deals_after(self, id: str, outcome: Outcome) -> list[str]:
        """With no hand-out, the numbers that work is first marked on are the ones recorded."""
        is_sure = any(x.gate != "error" and x.variant == id for x, _ in outcome.results)
        return self.deals.get(id) or ([outcome.deal] if is_sure else [])

    def _outcomes(self, work: Mapping[str, list[Submission]]) -> dict[str, Outcome]:
        outcomes, records, is_lab = {}, self.room.records, bool(self.lesson.slow)
        for id in work if is_lab else ():
            kept = records.read(f"lab/{self.lesson.id}/{id}")
            if text := kept.get(self._all_that_decides(id, self.deals.get(id, []), work[id])):
                outcomes[id] = _stored().validate_json(text)
        ids = [id for id in work if id not in outcomes]
        made = shared_map(lambda id: self._outcome(id, work[id]), ids, slow=is_lab)
        for done, (id, outcome) in enumerate(zip(ids, made, strict=True)):
            self.progress(f"{self.lesson.id}: {done:,} of {len(ids):,}", done, len(ids))
            outcomes[id] = outcome
            if is_lab and outcome.deal:
                key = self._all_that_decides(id, self._deals_after(id, outcome), work[id])
                with records.changing(f"lab/{self.lesson.id}/{id}") as kept, suppress(ValueError):
                    # A few are kept, since --assignment may leave some work out.
                    for old in list(kept)[:-2]:
                        del kept[old]
                    kept[key] = _stored().dump_json(outcome).decode()
        return outcomes

    def _all_that_decides(self, id: str, deals: list[str], work: list[Submission]) -> str:
        unplaced = [replace(each, file="", line=None, timestamp="", document=None) for each in work]
        foreign = [self._foreign_variant(id, each) for each in work]
        return fingerprint([program_fingerprint(), self.edition, id, deals, foreign, unplaced])

    def _outcome(self, id: str, work: list[Submission]) -> Outcome:
        variant, varying = id or None, self.dealer.varying_tasks
        try:
            carried = [each.deal for each in work if not each.faults and self._has_deal(each)]
            foreign = [x for x in carried if self.grader.posed(variant, Deal.read(x))[1]]
            own = self.deals.get(id) or [code for code in carried if code not in foreign]
            problem, _ = self.grader.posed(variant, Deal.read(own[-1]) if own else None)
            deal, keys = (
                own[-1] if own else str(self.dealer.deal(problem)),
                keys_of(problem, varying),
            )
        except InputError as error:  # The lesson has a fault on these numbers.
            failed = [error_result(each, self.lesson, id, error.faults) for each in work]
            return Outcome("", {}, [(each._replace(in_doubt=True), []) for each in failed], [])
        results = [self._result(id, each) for each in work]
        clues = [[] if x.variant != id else self._clues(x) for x in results]
        return Outcome(deal, keys, list(zip(results, clues, strict=True)), foreign)

    def _clues(self, result: Result) -> list[Clue]:
        if result.score in (None, result.max_score):
            return []
        problem, _ = self.grader.posed(
            result.variant, Deal.read(result.deal) if result.deal else None
        )
        with suppress(Unreadable, Incomplete):  # An earlier choice may have changed the options.
            return clues_in(result, problem, self.dealer.varying_tasks)
        return []

    def _has_deal(self, submission: Submission) -> bool:
        """A blank file of the lesson as written says nothing of a learner's numbers."""
        if not (submission.deal and self.dealer.varying_tasks):
            return bool(submission.deal)
        return Deal.read(submission.deal).numbers != self.grader.as_written.numbers

    def _result(self, id: str, submission: Submission) -> Result:
        if submission.faults or self._foreign_variant(id, submission):
            return error_result(submission, self.lesson, id, submission.faults)
        given = variant_name(submission.variant)
        if self._has_deal(submission):
            result = self.grader.result(submission, id)
            # They may have worked the variant of their email, or of their id with its zeros.
            retry = result.in_doubt and given and given != id
            return self.grader.result(submission, given) if retry else result
        others = (*submission.other_names, submission.learner, given)
        submission = replace(submission, other_names=tuple(x for x in others if x and x != id))
        *earlier, latest = [
            self.grader.result(replace(submission, deal=code, deal_is_assumed=True), id)
            for code in self.deals.get(id) or [submission.deal]
        ]
        marks = {(each.score, each.max_score) for each in (*earlier, latest)}
        if len(marks) > 1 and latest.score != latest.max_score:
            message = "This was handed out twice, and changed between. Add its worksheet's deal."
            return self._doubt(submission, id, message)
        return latest


def _placed(result: Result, submission: Submission) -> Result:
    """A kept result, at the file and row where its work is now."""
    file, line = submission.file, submission.line
    if (result.file, result.line) == (file, line):
        return result
    errors = [Fault(file, line, x.message) if x.file == result.file else x for x in result.errors]
    return result._replace(file=file, line=line, errors=tuple(errors))


def edition_of(lesson: Lesson) -> str:
    """Changes whenever the lesson's text or data does."""
    return fingerprint([lesson.document.text, *map(Path.read_bytes, lesson_inputs(lesson)[1:])])


@cache
def _stored() -> TypeAdapter[Outcome]:
    return TypeAdapter(Outcome)
