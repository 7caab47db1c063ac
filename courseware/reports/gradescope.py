"""The results.json of a Gradescope autograder, which the learner sees.

Gradescope has no blank mark. Work that is not graded gets no score at all, which its
specification does not allow, so that it shows as a failure to run and not as a 0.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from json import dumps

from courseware.files.writing import printable
from courseware.grading.results import Result, json_number
from courseware.reports.json import inert
from courseware.reports.wording import remarks, score_of, standing, verdict

AS_TEXT = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
SEVERAL = "Several files answer one lesson, and the lowest score counts. Hand in only one."


def render(results: Sequence[Result]) -> Iterator[str]:
    lines = [
        printable(line)
        for result in results
        for line in (f"{result.name}: {standing(result)}", *remarks(result))
    ]
    if any(result.gate == "error" for result in results):
        yield message_only("\n".join(lines))
        return
    # Adding them, or taking the best, would reward handing in many guesses at once.
    lowest: dict[str | None, Fraction] = {}
    for result in results:
        lowest[result.lesson] = min(score_of(result), lowest.get(result.lesson, result.max_score))
    if len(lowest) < len(results):
        lines.insert(0, SEVERAL)
    total = json_number(sum(lowest.values(), Fraction(0)))
    head = {**AS_TEXT, "score": total, "output": "\n".join(lines)}
    yield inert(dumps(head)).removesuffix("}") + ', "tests": ['
    tests = (test for result in results for test in _tests(result, len(results) > 1))
    for number, test in enumerate(tests, start=1):
        yield ",\n" if number > 1 else "\n"
        yield inert(dumps(test | {"number": str(number), "visibility": "visible"}))
    yield "\n]}\n"


def message_only(reason: str, *, zero: bool = False) -> str:
    """A whole results.json that says why nothing was graded."""
    return inert(dumps({**AS_TEXT, **({"score": 0} if zero else {}), "output": reason})) + "\n"


def _tests(result: Result, named: bool) -> Iterator[dict[str, str | float]]:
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
        "max_score": 0,
        "status": "passed" if result.gate == "met" else "failed",
        "output": printable(standing(result)),
    }
