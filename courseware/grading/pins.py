"""Settle which lesson and variant a submission answers, and refuse any other than those pinned."""

from os import PathLike
from pathlib import Path

from courseware.course.catalog import Course, UnknownLesson
from courseware.course.lesson import Lesson
from courseware.course.loading import load_lesson
from courseware.course.variants import PRACTICE, variant_name
from courseware.files import Fault, InputError
from courseware.grading.submissions import Submission


class Pins:
    def __init__(
        self,
        course: str | PathLike[str] | None = None,
        lesson: str | PathLike[str] | None = None,
        variant: str | None = None,
        per_learner: bool = False,
    ) -> None:
        self.course = Course(None if course is None else Path(course))
        self.variant, self.per_learner = variant_name(variant), per_learner
        # An unset variable in a CI script must not quietly take a pin away.
        for option, value in (("--lesson", lesson), ("--variant", variant)):
            if isinstance(value, str) and not value.strip():
                raise InputError(Fault(option, None, "This is blank. Give it a value."))
        if variant is not None and per_learner:
            raise InputError(Fault("--variant", None, "Give this or --variant-per-learner."))
        self.lesson: Lesson | None = None
        if lesson is not None:
            by_name = isinstance(lesson, str)
            self.lesson = self.course.find(str(lesson)) if by_name else load_lesson(Path(lesson))
        self._found: dict[str, Lesson | InputError] = {}

    def lesson_of(self, submission: Submission) -> Lesson:
        id = submission.lesson
        if self.lesson:
            if id and id != self.lesson.id:
                message = f"This answers {id}, but {self.lesson.id} is set. Hand in that lesson."
                raise InputError(submission.fault(message, "lesson"))
            return self.lesson
        if not id:
            cure = 'Add lesson = "its id" at the top' if submission.document else "Fill it in"
            raise InputError(submission.fault(f"No lesson is named. {cure}, or use --lesson."))
        if id not in self._found:
            try:
                self._found[id] = self.course.lesson(id)
            except InputError as error:
                self._found[id] = error
        if isinstance(found := self._found[id], UnknownLesson):
            message = f"lesson {id}: {found.faults[0].message} For your own, add --lesson FILE."
            raise InputError(submission.fault(message, "lesson"))
        if isinstance(found, InputError):
            raise InputError(*found.faults)
        return found

    def numbers_of(self, row: Submission) -> tuple[str | None, str]:
        """The variant and deal to read a sheet's row by, before either is checked."""
        own = row.learner if self.per_learner else ""
        return self.variant or own or row.variant or None, row.deal

    def variant_of(self, submission: Submission) -> str | None:
        given = variant_name(submission.variant) if submission.variant else None
        if self.per_learner and given and not given.startswith(PRACTICE):
            submission.learner = submission.learner or given  # As `courseware answers` writes it.
        pinned = variant_name(submission.learner) if self.per_learner else self.variant
        if self.per_learner and not pinned:
            # A file's name is no stand-in, and no variant at all would be the public lesson.
            cure = 'Add learner = "your name" at the top' if submission.document else "Fill it in"
            raise InputError(submission.fault(f"The variant is the learner's name. {cure}."))
        if given and pinned and given != pinned:
            message = (
                f"This answers variant {given}, but variant {pinned} is set. "
                "Work that variant, spelled in just that way."
            )
            raise InputError(submission.fault(message, "variant"))
        return pinned or given
