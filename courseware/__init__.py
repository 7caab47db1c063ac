"""Self-grading lessons on decision-tree pruning."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from courseware.grading.results import Result

__all__ = ["grade"]


def grade(
    path: str | PathLike[str],
    *,
    lesson: str | PathLike[str] | None = None,
    variant: str | None = None,
    variant_per_learner: bool = False,
    course: str | PathLike[str] | None = None,
) -> "list[Result]":
    """The results that `courseware grade` prints for an answer file, folder or class sheet.

    A file that cannot be graded gives a result whose gate is "error". Options that cannot be
    used, or a folder with nothing to grade, raise `courseware.files.InputError`.
    """
    from courseware.grading.finding import find
    from courseware.grading.grader import grade_all
    from courseware.grading.pins import Pins

    return grade_all(find([path]), Pins(course, lesson, variant, variant_per_learner))
