"""Grade the submissions of one lesson. A low mark is given only where nothing is in doubt."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import islice

from courseware.course.deals import Deal
from courseware.course.lesson import Lesson
from courseware.course.problem import Problem
from courseware.course.values import listed
from courseware.course.variants import Poser
from courseware.files import Fault, InputError, suggest
from courseware.grading.answer_files import CLAIMS, FAULT_LIMIT, AnswerFile, ignored_claim
from courseware.grading.marking import Mark, is_blank, suits_other_options
from courseware.grading.other_numbers import GARBLED, Evidence, spellings
from courseware.grading.other_readings import reads_better
from courseware.grading.results import Result
from courseware.grading.scoring import Scorer, error_result
from courseware.grading.submissions import Submission

OWN_VARIANTS = "If each learner had their own, add --variant-per-learner."
# Where nobody was given a variant, how many learners are tried in vain on one of their own name.
TRIES, LAB_TRIES = 40, 4


class Doubt(InputError):
    """It is not sure which numbers or tasks the work answers."""


class LessonGrader:
    def __init__(self, lesson: Lesson) -> None:
        self.lesson, self.poser = lesson, Poser(lesson)
        self._ids = dict.fromkeys(task.id for task in lesson.tasks)
        self._graded = [task.id for task in lesson.tasks if task.graded]
        self._with_marks = [task.id for task in lesson.tasks if task.has_marks]
        self._tries = LAB_TRIES if lesson.slow else TRIES
        # Only the latest variant is kept, since an experiment's values can be large.
        self._variant: str | None = None
        self._scorers: dict[Deal | None, tuple[Scorer, list[str]] | InputError] = {}
        self._deals: dict[str, Deal] = {}

    def admit(self, submission: Submission, lines: bool) -> None:
        """Do all that needs the file's text, and let go of it. Raises InputError."""
        deal = self._deal(submission)
        if not submission.answers.keys() <= self._ids.keys():
            self._pass_over_unknown(submission, deal)
        if lines and (document := submission.document):
            submission.lines = tuple(document.line("answers", id) for id in self._graded)
        submission.document = None

    def result(self, submission: Submission, variant: str | None) -> Result:
        try:
            return self._result(submission, variant)
        except Doubt as doubt:
            faults = doubt.faults
        except InputError as error:
            message = "The lesson has a fault, so this is not graded. Tell its author."
            faults = (submission.fault(message), *error.faults)
        return error_result(submission, self.lesson, variant, faults)._replace(in_doubt=True)

    def _result(self, submission: Submission, variant: str | None) -> Result:
        deal = self._deal(submission)
        added = self._added_since(submission, deal) if deal else ()
        if deal and variant is not None and deal.numbers == self.as_written.numbers:
            deal = None  # A blank file of the lesson as written, which a variant was put in.
        scorer, changed = self._scorer(variant, deal)
        marks, result = scorer.result(submission)
        for answers, cause in submission.other_readings:
            if reads_better(answers, scorer.problem, marks):
                raise Doubt(submission.fault(cause))
        if deal and (clouded := self.poser.dealer.clouded(deal, added)):
            questions, answers = scorer.problem.questions, submission.answers
            moved = (
                id for id in clouded if suits_other_options(questions[id], answers.get(id, ""))
            )
            changed = [*dict.fromkeys([*changed, *moved])]
        if changed := [id for id in changed if id in self._with_marks and id not in added]:
            result = self._despite_changes(submission, result, changed)
        elif (
            (not deal or submission.deal_is_assumed)
            and (variant is not None or (self._tries and submission.learner))
            and result.score != result.max_score
            and (doubt := self._doubt_of_numbers(submission, scorer, marks))
        ):
            raise Doubt(submission.fault(doubt))
        if added:
            result = _without(result, added)
        if submission.lost:
            faults = tuple(submission.fault(f"{id}: {why}") for id, why in submission.lost.items())
            return result._replace(gate="error", score=None, errors=faults, in_doubt=True)
        return result

    def posed(self, variant: str | None, deal: Deal | None) -> tuple[Problem, list[str]]:
        """The problem that work is marked on, and the tasks whose dealt numbers are not in it."""
        scorer, changed = self._scorer(variant, deal)
        return scorer.problem, changed

    def _scorer(self, variant: str | None, deal: Deal | None) -> tuple[Scorer, list[str]]:
        if variant != self._variant:
            self._variant, self._scorers = variant, {}
        if (found := self._scorers.get(deal)) is None:
            try:
                poser = self.poser
                problem, changed = (
                    poser.pose_again(variant, deal) if deal else (poser.pose(variant), [])
                )
                found = Scorer(problem), changed
            except InputError as error:
                found = error
            self._scorers[deal] = found
        if isinstance(found, InputError):
            raise InputError(*found.faults)
        return found

    # Work that carries a deal.

    def _deal(self, submission: Submission) -> Deal | None:
        if not (code := submission.deal):
            return None
        if code not in self._deals:
            try:
                self._deals = {code: Deal.read(code)}
            except ValueError:
                message = "The deal is mistyped. Copy it again from the worksheet or answer file."
                raise InputError(submission.fault(message, "deal")) from None
        return self._deals[code]

    @cached_property
    def as_written(self) -> Deal:
        return self.poser.dealer.deal(self.poser.authored)

    def _added_since(self, submission: Submission, deal: Deal) -> Collection[str]:
        """The unanswered tasks that the lesson did not have when it was dealt."""
        if deal.tasks == self.poser.dealer.tasks:
            return ()
        if (added := self._left_out(submission, deal)) is not None:
            return added
        absent = [id for id in self._with_marks if id not in submission.answers]
        # A learner can delete a line of a file, but not a column of a sheet.
        if absent and submission.line is None:
            raise Doubt(
                submission.fault(
                    f"The lesson's tasks have changed since this was dealt, and {listed(absent)} "
                    "may not have been asked. Grade it with the lesson as it was."
                )
            )
        return absent

    def _left_out(self, submission: Submission, deal: Deal) -> set[str] | None:
        """The unanswered tasks that the deal does not have, if it has all the others."""
        answers = submission.answers
        blank = [id for id in self._ids if is_blank(answers.get(id, ""))]
        return deal.left_out({*self._ids, *answers}, sorted(blank, key=answers.__contains__))

    def _despite_changes(
        self, submission: Submission, result: Result, changed: list[str]
    ) -> Result:
        """Answers that are right on today's numbers stand. Others may be right on the old."""
        if any(task.status != "correct" for task in result.tasks if task.id in changed):
            raise Doubt(
                submission.fault(
                    f"The numbers that were dealt for {listed(changed)} can no longer be made: "
                    "the lesson has changed, or the variant or the deal is not the one handed out. "
                    "Check those two, or grade this with the lesson as it was."
                )
            )
        warning = (
            f"The deal does not hold today's numbers for {listed(changed)}, but the answers do."
        )
        return result._replace(warnings=(*result.warnings, warning))

    # Work that carries none.

    def _doubt_of_numbers(
        self, submission: Submission, scorer: Scorer, marks: Mapping[str, Mark]
    ) -> str | None:
        """Why the work may answer other numbers than those that it was marked on."""
        variant = scorer.problem.variant
        evidence = Evidence(self.poser, scorer.problem, submission.answers, marks)
        if other := evidence.other_draw():
            return (
                "These answers fit other numbers, which the variant may have had before a "
                f"correction. To mark on those, add the deal {self.poser.dealer.deal(other)}."
            )
        if not evidence.largely_wrong(evidence.odds.keys()):
            return None
        if variant is None:
            if name := evidence.other_variant([submission.learner, *submission.other_names]):
                return (
                    f"These answers fit the variant {name}, and not the lesson as written. "
                    f"{OWN_VARIANTS}"
                )
            self._tries -= 1
        elif GARBLED.search(variant) or (submission.not_unicode and not variant.isascii()):
            return (
                f"The answers do not fit the variant {variant}, and that name may have been "
                "misread. Save the sheet again from its source, as “CSV UTF-8” or as .xlsx."
            )
        elif name := (
            evidence.other_variant([*spellings(variant), *submission.other_names])
            or evidence.accented_variant(variant)
        ):
            return (
                f"These answers fit the variant {name}, and not {variant}. "
                f"If that is what was handed out, write {name} here too."
            )
        return None

    # Answers to tasks that the lesson does not have.

    def _pass_over_unknown(self, submission: Submission, deal: Deal | None) -> None:
        """One that may be meant for a task of the lesson is an error."""
        answers = submission.answers
        for claim in CLAIMS:
            if claim not in self._ids and answers.pop(claim, None) is not None:
                submission.warnings += (ignored_claim(claim),)
        if not (unknown := [id for id in answers if id not in self._ids]):
            return
        if deal:
            removed = self._left_out(submission, deal) is not None
        else:
            removed = not any(is_blank(answers.get(id, "")) for id in self._with_marks)
        if not removed or AnswerFile.model_fields.keys() & unknown:
            raise InputError(
                *islice((self._unknown(submission, id) for id in unknown), FAULT_LIMIT)
            )
        ids = listed(unknown[:FAULT_LIMIT], "or")
        submission.warnings += (f"The lesson now has no task {ids}, so that is passed over.",)

    def _unknown(self, submission: Submission, id: str) -> Fault:
        misplaced = id in AnswerFile.model_fields
        cure = "Move it above [answers]." if misplaced else suggest(id, self._ids)
        return submission.fault(f"{self.lesson.id} has no task {id}. {cure}", "answers", id)


def _without(result: Result, added: Collection[str]) -> Result:
    """The result, with no marks at stake in tasks that were never asked."""
    tasks = tuple(
        task._replace(max_score=Fraction(0), required=False, feedback="This was not asked.")
        if task.id in added
        else task
        for task in result.tasks
    )
    warning = f"Not counted, as added after this was dealt: {', '.join(sorted(added))}."
    return result._replace(
        tasks=tasks,
        gate="not-met" if any(task.blocks for task in tasks) else "met",
        max_score=sum((task.max_score for task in tasks), Fraction(0)),
        warnings=(*result.warnings, warning),
    )
