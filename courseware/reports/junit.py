"""JUnit XML: a suite for each submission, and a case for each task."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from courseware.files.writing import printable
from courseware.grading.results import Result, TaskResult
from courseware.markup.xml import DECLARATION, element, tags
from courseware.reports.wording import (
    inert_markup,
    marked,
    marks,
    once_per_task,
    own_account,
    score_of,
    verdict,
)


def render(results: Sequence[Result]) -> Iterator[str]:
    start, end = tags("testsuites", name="courseware", **_counts(results))
    yield f"{DECLARATION}{start}\n"
    outcome = once_per_task(_outcome)
    for result in results:
        yield inert_markup(f"{_suite(result, outcome)}\n")
    yield f"{end}\n"


def _counts(results: Sequence[Result]) -> dict[str, int]:
    tasks = [task for result in results for task in marked(result)]
    unmet = [task.required for task in tasks if task.status != "correct"]
    errors = sum(result.gate == "error" for result in results)
    return {
        "tests": len(tasks) + errors,
        "failures": unmet.count(True),
        "errors": errors,
        "skipped": unmet.count(False),
    }


def _suite(result: Result, outcome: Callable[[TaskResult], str]) -> str:
    # GitLab keeps only one of the cases that have the same class and name.
    name, file = printable(f"{result.name} ({result.place})"), printable(result.file)
    outcomes = {task.id: outcome(task) for task in marked(result)}
    scores = {}
    if result.gate == "error":
        faults = [printable(str(fault)) for fault in result.errors]
        outcomes["submission"] = element("error", "\n".join(faults), message=faults[0])
    else:
        scores = {"score": marks(score_of(result)), "max_score": marks(result.max_score)}
    children = [
        _properties(lesson=result.lesson, variant=result.variant, gate=result.gate, **scores)
    ]
    for case, inner in outcomes.items():
        children.append(element("testcase", inner, classname=name, file=file, name=case))
    if result.account:
        children.append(element("system-out", own_account(result.account)))
    if result.warnings:
        children.append(element("system-err", printable(" ".join(result.warnings))))
    return element("testsuite", *children, name=name, **_counts([result]))


@lru_cache(256)  # Much of a class has the same ones.
def _properties(**values: str | None) -> str:
    known = {name: printable(value) for name, value in values.items() if value}
    return element(
        "properties", *(element("property", name=name, value=known[name]) for name in known)
    )


def _outcome(task: TaskResult) -> str:
    if task.status == "correct":
        return ""
    said = printable(verdict(task))
    if not task.required:  # It must not fail the build, and it has not passed.
        return element("skipped", said, message=said)
    return element("failure", said, type=task.status, message=said)
