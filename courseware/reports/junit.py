"""JUnit XML: a suite for each submission, and a case for each task."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from courseware.files.writing import printable
from courseware.grading.results import Result, TaskResult
from courseware.markup.xml import DECLARATION, element, tags
from courseware.reports.wording import (
    inert_markup,
    marks,
    once_per_task,
    own_account,
    score_of,
    verdict,
)

PROPERTIES = ("lesson", "variant", "gate", "score", "max_score")


class Counts(NamedTuple):
    tests: int = 0
    failures: int = 0
    errors: int = 0
    skipped: int = 0


def render(results: Sequence[Result]) -> Iterator[str]:
    counts = list(map(_counts, results))
    totals = Counts(*map(sum, zip(*counts, strict=True)))
    start, end = tags("testsuites", name="courseware", **totals._asdict())
    yield f"{DECLARATION}{start}\n"
    case = once_per_task(lambda task: _case(task.id, _outcome(task)))
    for result, count in zip(results, counts, strict=True):
        yield inert_markup(_suite(result, count, case))
    yield f"{end}\n"


def _counts(result: Result) -> Counts:
    if result.gate == "error":
        return Counts(tests=1, errors=1)
    unmet = [task.required for task in result.tasks if task.status != "correct"]
    return Counts(len(result.tasks), unmet.count(True), 0, unmet.count(False))


def _suite(result: Result, counts: Counts, case: Callable[[TaskResult], str]) -> str:
    # GitLab keeps only one of the cases that have the same class and name.
    name = printable(f"{result.name} ({result.place})")
    about = result.lesson, result.variant, result.gate
    if result.gate == "error":
        faults = [printable(str(fault)) for fault in result.errors]
        error = element("error", "\n".join(faults), message=faults[0])
        parts, cases = [_properties(*about)], [_case("submission", error)]
    else:
        parts = [_properties(*about, marks(score_of(result)), marks(result.max_score))]
        cases = list(map(case, result.tasks))
    opening = str(element("testcase", classname=name, file=printable(result.file)))[: -len("/>")]
    parts += [opening + each for each in cases]
    if result.account:
        parts.append(element("system-out", own_account(result.account)))
    if result.warnings:
        parts.append(element("system-err", printable(" ".join(result.warnings))))
    return f"{element('testsuite', Markup(''.join(parts)), name=name, **counts._asdict())}\n"


def _case(name: str, outcome: str) -> str:
    """A testcase element from its name onward, which is the part that a class shares."""
    return str(element("testcase", outcome, name=name)).removeprefix("<testcase")


@lru_cache(256)  # Much of a class has the same ones.
def _properties(*values: str | None) -> str:
    known = ((name, value) for name, value in zip(PROPERTIES, values, strict=False) if value)
    return element(
        "properties", *(element("property", name=name, value=printable(x)) for name, x in known)
    )


def _outcome(task: TaskResult) -> str:
    if task.status == "correct":
        return ""
    said = printable(verdict(task))
    if not task.required:  # It must not fail the build, and it has not passed.
        return element("skipped", said, message=said)
    return element("failure", said, type=task.status, message=said)
