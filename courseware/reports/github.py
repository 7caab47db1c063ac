"""GitHub Actions: an annotation on each faulty answer's line, and the job summary."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import repeat

from courseware.files import Fault, InputError
from courseware.files.writing import loggable, printable
from courseware.grading.results import Result
from courseware.reports.text import class_summary
from courseware.reports.wording import (
    marked,
    own_account,
    remarks,
    shortened,
    standing,
    tally,
    verdict,
)

NEEDS_LINES = True
SUMMARY_LIMIT = 900_000  # GitHub drops a step's summary that is over 1 MiB.
SIGNS = {"met": "✅", "not-met": "❌", "error": "⚠️"}


def render(results: Sequence[Result]) -> Iterator[str]:
    for result in results:
        file, name = _property(result.file), _property(result.name)
        for fault in result.errors:
            at = _property(fault.file), fault.line
            yield _command("error", *at, f"{name} is not graded", fault.message)
        for task, line in zip(marked(result), result.lines or repeat(result.line), strict=False):
            if task.status != "correct":
                level = "error" if task.required else "notice"
                yield _command(
                    level, file, line, f"{name}%3A {task.id}", f"{task.id}: {verdict(task)}"
                )
        for warning in result.warnings:
            yield _command("warning", file, result.line, name, warning)
        yield loggable(f"Result for {result.name}: {standing(result)}") + "\n"
        if result.account:
            yield f"  {own_account(result.account)}\n"
    yield tally(results) + "\n"
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        _append_summary(path, results)


def _command(level: str, file: str, line: int | None, title: str, message: str) -> str:
    at = f",line={line}" if line else ""
    return f"::{level} file={file}{at},title={title}::{_data(message)}\n"


def _data(text: str) -> str:
    return loggable(text).replace("%", "%25")  # Line ends are spelled out already.


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def _append_summary(path: str, results: Sequence[Result]) -> None:
    try:
        with open(path, "ab") as stream:
            size = os.fstat(stream.fileno()).st_size  # The limit is on all that a step writes.
            for line in _summary(results):
                data = f"{line}\n".encode()
                if (size := size + len(data)) > SUMMARY_LIMIT:
                    stream.write(b"\nThe rest does not fit here. Use `--format html` or `csv`.\n")
                    break
                stream.write(data)
    except OSError as error:
        message = f"The job summary cannot be written: {error.strerror}. Check GITHUB_STEP_SUMMARY."
        raise InputError(Fault(path, None, message)) from None


def _summary(results: Sequence[Result]) -> Iterator[str]:
    yield "## Courseware results\n"
    if len(results) > 1:
        yield from (f"    {printable(line)}" for line in class_summary(results))  # A code block.
    yield "\n| | Learner | File | Result |\n|---|---|---|---|"
    # What needs attention comes first, in case the table is cut short.
    for result in sorted(results, key=lambda result: result.gate == "met"):
        details = [
            standing(result),
            *(f"{t.id}: {verdict(t)}" for t in marked(result) if t.status != "correct"),
            *remarks(result),
        ]
        name, place = _markdown(shortened(result.name)), _markdown(result.place)
        said = "<br>".join(map(_markdown, details))
        yield f"| {SIGNS[result.gate]} | {name} | {place} | {said} |"


def _markdown(text: str) -> str:
    """Character references are never Markdown or HTML."""
    return re.sub(r"[\\`*_\[\]<>&|~$!#@]|:(?! )", lambda m: f"&#{ord(m[0])};", printable(text))
