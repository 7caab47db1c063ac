"""The results.json of a Gradescope autograder, which the learner sees."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from json import dumps
from typing import Any

from courseware.files.writing import printable
from courseware.grading.results import Result, json_number
from courseware.reports.json import inert
from courseware.reports.wording import standing, verdict

SEVERAL = "Several files answer one lesson, and the lowest score counts. Hand in only one."


def render(results: Sequence[Result]) -> Iterator[str]:
    # Adding them, or taking the best, would reward handing in many guesses at once.
    lowest: dict[str | None, Fraction] = {}
    for result in results:
        lowest[result.lesson] = min(result.score, lowest.get(result.lesson, result.score))
    remarks = [SEVERAL] if len(lowest) < len(results) else []
    for result in results:
        remarks += [
            f"{result.name}: {standing(result)}",
            *map(str, result.errors),
            *result.warnings,
        ]
    head = {
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "score": json_number(sum(lowest.values(), Fraction(0))),
        "output": "\n".join(map(printable, remarks)),
    }
    yield inert(dumps(head)).removesuffix("}") + ', "tests": ['
    tests = (test for result in results for test in _tests(result, len(results) > 1))
    for number, test in enumerate(tests, start=1):
        yield ",\n" if number > 1 else "\n"
        yield inert(dumps(test | {"number": str(number), "visibility": "visible"}))
    yield "\n]}\n"


def _tests(result: Result, named: bool) -> Iterator[dict[str, Any]]:
    prefix = f"{printable(result.name)}: " if named else ""
    for task in result.tasks:
        yield {
            "name": prefix + task.id,
            "score": json_number(task.score),
            "max_score": json_number(task.max_score),
            "status": "passed" if task.status == "correct" else "failed",
            "output": printable(verdict(task)),
        }
    yield {
        "name": f"{prefix}Gate",
        "score": 0,
        "max_score": json_number(result.max_score) if result.errors else 0,
        "status": "passed" if result.gate == "met" else "failed",
        "output": "\n".join(map(printable, [standing(result), *map(str, result.errors)])),
    }
