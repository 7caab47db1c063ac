"""Grade everything that was handed in."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import islice
from operator import length_hint

from courseware.course.lesson import Lesson
from courseware.course.variants import Poser, variant_name
from courseware.files import Fault, InputError, suggest
from courseware.grading.answer_files import CLAIMS, FAULT_LIMIT, AnswerFile, ignored_claim
from courseware.grading.finding import Source
from courseware.grading.pins import Pins
from courseware.grading.reading import Note, submissions
from courseware.grading.results import Result
from courseware.grading.scoring import Scorer
from courseware.grading.submissions import Submission
from courseware.workers import shared_map

# Told what is being counted, how many are done, and how many there are.
Progress = Callable[[str, int, int], None]

BATCH = 64
FEWEST, TRIED = 3, 6  # Learners who make a class, and those to try on variants of their own.
NOTHING = "Nothing was found to grade. Name an answer file, a class sheet or a folder of them."


def _ignore(*_: object) -> None:
    pass


class _Setting:
    """One lesson, ready to be posed in any variant."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson, self.poser = lesson, Poser(lesson)
        self.ids = dict.fromkeys(task.id for task in lesson.tasks)
        self.waiting: dict[str | None, list[tuple[int, Submission]]] = {}
        self._variant: str | None = None
        self._scorer: Scorer | InputError | None = None

    def admit(self, submission: Submission, lines: bool) -> None:
        """Do all that needs the file's text, and let go of it."""
        answers, document = submission.answers, submission.document
        if not answers.keys() <= self.ids.keys():
            unknown = [id for id in answers if id not in self.ids]
            submission.warnings += tuple(ignored_claim(id) for id in unknown if id in CLAIMS)
            faults = (self._unknown(submission, id) for id in unknown if id not in CLAIMS)
            if first := list(islice(faults, FAULT_LIMIT)):
                raise InputError(*first)
        if lines and document:
            graded = (task.id for task in self.lesson.tasks if task.graded)
            submission.lines = tuple(document.line("answers", id) for id in graded)
        submission.document = None

    def _unknown(self, submission: Submission, id: str) -> Fault:
        cure = (
            "Move it above [answers]." if id in AnswerFile.model_fields else suggest(id, self.ids)
        )
        return submission.fault(f"{self.lesson.id} has no task {id}. {cure}", "answers", id)

    def result(self, submission: Submission, variant: str | None) -> Result:
        """Only the latest variant is kept, since an experiment's values can be large."""
        if self._scorer is None or variant != self._variant:
            self._variant, self._scorer = variant, None
            try:
                self._scorer = Scorer(self.poser.pose(variant))
            except InputError as error:
                self._scorer = error
        try:
            if isinstance(self._scorer, InputError):
                raise InputError(*self._scorer.faults)
            return self._scorer.result(submission)
        except InputError as error:
            blame = submission.fault(
                "The lesson has a fault, so this is not graded. Tell its author."
            )
            return _failed(submission, self.lesson, variant, (blame, *error.faults))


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
    settings: dict[str, _Setting] = {}
    for submission in _read(sources, pins, note, progress):
        lesson, variant = pins.lesson, None
        try:
            if submission.faults:
                raise InputError(*submission.faults)
            lesson = pins.lesson_of(submission)
            variant = pins.variant_of(submission)
            setting = settings.get(lesson.id) or settings.setdefault(lesson.id, _Setting(lesson))
            setting.admit(submission, lines)
        except InputError as error:
            results.append(_failed(submission, lesson, variant, error.faults))
            continue
        if variant == pins.variant:
            results.append(setting.result(submission, variant))
        else:  # Other variants wait to be marked together, so that each is posed only once.
            setting.waiting.setdefault(variant, []).append((len(results), submission))
            results.append(None)
    if not results:
        raise InputError(Fault("grade", None, NOTHING))
    _mark_waiting(list(settings.values()), results, progress, fork)
    marked = [result for result in results if result]
    for setting in settings.values():
        if pins.variant is None and (name := _did_own_variant(setting, marked)):
            note(
                f"Few met the gate of {setting.lesson.id}, but {name}'s answers fit the variant "
                f"{name}. If each learner had their own, add --variant-per-learner."
            )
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
    settings: list[_Setting], results: list[Result | None], tell: Progress, fork: bool
) -> None:
    groups = [(setting, variant) for setting in settings for variant in setting.waiting]

    def mark(number: int) -> list[tuple[int, Result]]:
        setting, variant = groups[number]
        waiting = setting.waiting.pop(variant)
        return [(index, setting.result(submission, variant)) for index, submission in waiting]

    numbers = range(len(groups))
    for done, marked in enumerate(shared_map(mark, numbers) if fork else map(mark, numbers)):
        tell(f"{done:,} of {len(groups):,} variants", done, len(groups))
        for index, result in marked:
            results[index] = result


def _did_own_variant(setting: _Setting, results: list[Result]) -> str | None:
    """A learner who does far better on their own variant, in a class that mostly failed."""
    marked = (each for each in results if each.lesson == setting.lesson.id and not each.errors)
    named = [each for each in marked if each.learner and not each.variant]
    if len(named) < FEWEST or 10 * sum(each.gate == "met" for each in named) > len(named):
        return None
    for each in named[:TRIED]:
        answers = {task.id: task.given or "" for task in each.tasks}
        own = setting.result(Submission(each.file, answers=answers), each.learner)
        if 2 * (own.score - each.score) >= each.max_score:
            return each.learner
    return None


def _failed(
    submission: Submission, lesson: Lesson | None, variant: str | None, faults: tuple[Fault, ...]
) -> Result:
    tasks = lesson.tasks if lesson else []
    return Result(
        submission.file,
        submission.line,
        submission.learner or None,
        lesson.id if lesson else submission.lesson or None,
        variant,
        lesson.title if lesson else "",
        "error",
        Fraction(0),
        sum((task.weight for task in tasks if task.graded), Fraction(0)),
        errors=faults,
    )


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
