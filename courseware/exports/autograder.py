"""Grade one Gradescope submission, against the lesson and variants in an unpacked autograder."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from courseware.course.values import listed
from courseware.course.variants import Poser, variant_name
from courseware.files import InputError
from courseware.files.writing import printable
from courseware.grading.finding import find
from courseware.grading.grader import grade_all
from courseware.grading.marking import Marker, unmet
from courseware.grading.pins import Pins
from courseware.grading.results import Result
from courseware.grading.submissions import Submission
from courseware.grading.writing import key_answers

LESSON, PINS = "lesson/lesson.toml", "pins.json"
NO_FILE = "No answer file was found. Hand in the .toml file that courseware answers prints."
STRANGER = "You are not on this autograder's roster, so nothing was marked. Tell your instructor."
NAMED = 5  # More variants than this are not listed.


class Refusal(Exception):
    """Nothing can be marked, for a reason that the learner may read."""


class MustResubmit(Refusal):
    """What was handed in is surely no answer file for this assignment."""


class _Among(Pins):
    """The lesson, and the only variants that count. None stands for the lesson as written."""

    def __init__(self, lesson: Path, allowed: Sequence[str | None]) -> None:
        super().__init__(lesson=lesson)
        self.allowed = allowed

    def variant_of(self, submission: Submission) -> str | None:
        given = variant_name(submission.variant)
        if given in self.allowed:
            return given
        if not given and len(self.allowed) == 1:
            return self.allowed[0]
        names = [name for name in self.allowed if name]
        if not names:
            wanted = "the lesson as written, with no variant"
        elif len(names) > NAMED:
            wanted = f"one of the variants {names[0]} to {names[-1]}"
        else:
            wanted = f"variant {listed(names, 'or')}"
        found = f"This answers variant {given}" if given else "This names no variant"
        cure = "Work that one" if len(names) < 2 else 'Put yours at the top: variant = "…"'
        raise InputError(submission.fault(f"{found}, but {wanted} is set. {cure}.", "variant"))


def graded(source: Path, root: Path) -> list[Result]:
    """The files in the current folder, so that a learner sees them under their own names."""
    pins = json.loads((source / PINS).read_bytes())
    allowed = _own(pins["roster"], root) if pins["roster"] else pins["variants"]
    # Never a class sheet, whose rows would be so many guesses.
    files = [file for file in find(["."]) if file.kind in ("toml", "json")]
    among = _Among(source / LESSON, allowed)
    try:
        results = grade_all(files, among)
    except InputError:
        raise MustResubmit(NO_FILE) from None
    # A repository holds other files too. They cost nothing if one answer file can be marked.
    marked = [result for result in results if result.in_doubt or not result.errors]
    broken = [result.errors for result in results if result.errors and not result.in_doubt]
    if not marked:
        raise MustResubmit("\n".join(printable(str(fault)) for each in broken for fault in each))
    passed_over = tuple(f"Passed over: {faults[0]}" for faults in broken)
    return [marked[0]._replace(warnings=marked[0].warnings + passed_over), *marked[1:]]


def _own(roster: Mapping[str, Sequence[str]], root: Path) -> list[str]:
    """The variants of those who handed this in: more than one for a group."""
    variants = {name.casefold(): variant for variant, names in roster.items() for name in names}
    own = []
    for user in json.loads((root / "submission_metadata.json").read_bytes())["users"]:
        known = (variant_name(str(user.get(field) or "")) for field in ("email", "sid", "name"))
        own += [variants[x.casefold()] for x in known if x and x.casefold() in variants][:1]
    if not own:
        raise Refusal(STRANGER)
    return own


def can_grade(source: Path) -> bool:
    """Whether the first variant's key meets the gate, with the libraries that are installed."""
    lesson = Pins(lesson=source / LESSON).lesson
    assert lesson
    problem = Poser(lesson).pose(json.loads((source / PINS).read_bytes())["variants"][0])
    marks, problem = Marker(problem).mark(key_answers(problem))
    return not unmet(problem, marks)
