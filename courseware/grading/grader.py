"""Grade everything that was handed in."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from operator import length_hint

from courseware.course.variants import variant_name
from courseware.files import Fault, InputError
from courseware.grading.finding import Source
from courseware.grading.lesson_grader import OWN_VARIANTS, LessonGrader
from courseware.grading.moved_numbers import doubted, moved_tasks
from courseware.grading.pins import Pins
from courseware.grading.reading import Note, submissions
from courseware.grading.results import Result
from courseware.grading.scoring import error_result
from courseware.grading.submissions import Submission
from courseware.workers import shared_map

# Told what is being counted, how many are done, and how many there are.
Progress = Callable[[str, int, int], None]
# For each lesson and variant, the submissions, each with its place among the results.
Waiting = dict[tuple[LessonGrader, str | None], list[tuple[int, Submission]]]

BATCH = 64
NOTHING = "Nothing was found to grade. Name an answer file, a class sheet or a folder of them."


def _ignore(*_: object) -> None:
    pass


def grade_all(
    sources: Sequence[Source],
    pins: Pins,
    *,
    lines: bool = False,
    note: Note = _ignore,
    progress: Progress = _ignore,
    fork: bool = False,
) -> list[Result]:
    """A result for each submission, in the order found.

    `lines` finds each answer's line, and `fork` lets other processes mark some of the variants.
    """
    results: list[Result | None] = []
    graders: dict[str, LessonGrader] = {}
    waiting: Waiting = {}
    for submission in _read(sources, pins, note, progress):
        lesson, variant = pins.lesson, None
        try:
            if submission.faults:
                raise InputError(*submission.faults)
            lesson = pins.lesson_of(submission)
            variant = pins.variant_of(submission)
            if (grader := graders.get(lesson.id)) is None:
                grader = graders[lesson.id] = LessonGrader(lesson)
            grader.admit(submission, lines)
        except InputError as error:
            results.append(error_result(submission, lesson, variant, error.faults))
            continue
        if variant == pins.variant:
            results.append(grader.result(submission, variant))
        else:  # Other variants wait to be marked together, so that each is posed only once.
            waiting.setdefault((grader, variant), []).append((len(results), submission))
            results.append(None)
    if not results:
        raise InputError(Fault("grade", None, NOTHING))
    _mark_waiting(waiting, results, progress, fork)
    marked = [result for result in results if result]
    for id, grader in graders.items():
        if moved := moved_tasks(grader.poser, (x for x in marked if x.lesson == id)):
            marked = [doubted(grader.poser, x, moved) if x.lesson == id else x for x in marked]
    if any(each.in_doubt and OWN_VARIANTS in each.errors[0].message for each in marked):
        note(f"Some answers fit the variant of their learner's name. {OWN_VARIANTS}")
    return _flag_duplicates(marked)


def _read(
    sources: Sequence[Source], pins: Pins, note: Note, tell: Progress
) -> Iterator[Submission]:
    """In batches, since turning from reading to marking for each file slows both."""
    left, count = iter(sources), 0
    found = submissions(left, pins, note)
    while batch := list(islice(found, BATCH)):
        yield from batch
        count += len(batch)
        tell(f"{count:,} read", len(sources) - length_hint(left), len(sources))


def _mark_waiting(
    waiting: Waiting, results: list[Result | None], tell: Progress, fork: bool
) -> None:
    groups = list(waiting)

    def mark(number: int) -> list[tuple[int, Result]]:
        grader, variant = group = groups[number]
        return [(index, grader.result(each, variant)) for index, each in waiting.pop(group)]

    numbers = range(len(groups))
    for done, marked in enumerate(shared_map(mark, numbers) if fork else map(mark, numbers)):
        tell(f"{done:,} of {len(groups):,} variants", done, len(groups))
        for index, result in marked:
            results[index] = result


def _flag_duplicates(results: list[Result]) -> list[Result]:
    first: dict[tuple[str | None, str], int] = {}
    for index, result in enumerate(results):
        if not (learner := result.learner):
            continue
        name = (variant_name(learner) or "").casefold()
        if (earlier := first.setdefault((result.lesson, name), index)) != index:
            for this, other in ((index, earlier), (earlier, index)):
                if not (each := results[this]).duplicate:
                    warning = f"This learner also handed in {results[other].place}."
                    warnings = (*each.warnings, warning)
                    results[this] = each._replace(duplicate=True, warnings=warnings)
    return results
