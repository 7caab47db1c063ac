"""JUnit XML: a suite for each submission, and a case for each task."""

from collections.abc import Iterator, Sequence

from courseware.grading.results import Result, TaskResult
from courseware.reports.wording import marks, safe, verdict


def render(results: Sequence[Result]) -> Iterator[str]:
    counts = list(map(_counts, results))
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    totals = _attributes(*map(sum, zip(*counts, strict=True)))
    yield f'<testsuites name="courseware" {totals}>\n'
    cases: dict[int, str] = {}  # A class shares most of its task records.
    for result, count in zip(results, counts, strict=True):
        # GitLab keeps only one of the cases that have the same class and name.
        file, name = safe(result.file), safe(f"{result.name} ({result.place})")
        yield f'<testsuite name="{name}" {_attributes(*count)}>\n<properties>{_about(result)}'
        yield "</properties>\n"
        start = f'  <testcase classname="{name}" file="{file}" '
        for task in result.tasks:
            if id(task) not in cases:
                cases[id(task)] = f'name="{task.id}">{_outcome(task)}</testcase>\n'
            yield start + cases[id(task)]
        if result.errors:
            faults = [safe(str(fault)) for fault in result.errors]
            error = f'<error message="{faults[0]}">{"&#10;".join(faults)}</error>'
            yield f'{start}name="submission">{error}</testcase>\n'
        if result.warnings:
            yield f"  <system-err>{safe(' '.join(result.warnings))}</system-err>\n"
        yield "</testsuite>\n"
    yield "</testsuites>\n"


def _counts(result: Result) -> tuple[int, int, int, int]:
    unmet = [task.required for task in result.tasks if task.status != "correct"]
    errors = int(result.gate == "error")
    return len(result.tasks) + errors, unmet.count(True), errors, unmet.count(False)


def _attributes(tests: int, failures: int, errors: int, skipped: int) -> str:
    return f'tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}"'


def _about(result: Result) -> str:
    values = {
        "lesson": safe(result.lesson or ""),
        "variant": result.variant and safe(result.variant),
        "gate": result.gate,
        "score": marks(result.score),
        "max_score": marks(result.max_score),
    }
    return "".join([f'<property name="{k}" value="{v}"/>' for k, v in values.items() if v])


def _outcome(task: TaskResult) -> str:
    if task.status == "correct":
        return ""
    said = safe(verdict(task))
    if not task.required:  # It must not fail the build, and it has not passed.
        return f'<skipped message="{said}"/>'
    return f'<failure type="{task.status}" message="{said}">{said}</failure>'
