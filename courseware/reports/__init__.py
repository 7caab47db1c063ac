"""Write results. A new format is one module with `render(results)`, and one line here."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from courseware.grading.results import Result

FORMATS = {
    "text": "to read in a terminal or a log",
    "json": "for scripts",
    "junit": "for a CI system's test view",
    "github": "annotations and a job summary in GitHub Actions",
    "gradescope": "an autograder's results.json",
    "csv": "a gradebook",
    "html": "the instructor's report on a class",
}


def render(format: str, results: "Sequence[Result]") -> Iterable[str]:
    """The report, in pieces, so that a large one is never whole in memory."""
    pieces: Iterable[str] = import_module(f"{__name__}.{format}").render(results)
    return pieces


def needs_lines(format: str) -> bool:
    """Whether a format points at each answer's line, which takes time to find."""
    return getattr(import_module(f"{__name__}.{format}"), "NEEDS_LINES", False)
