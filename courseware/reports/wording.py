"""Phrases that several formats share. None holds a key, a prompt or an outcome."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from html import escape

from courseware.arithmetic.display import counted, plain
from courseware.files.writing import printable
from courseware.grading.results import Result, TaskResult

SIGNS = {"correct": "✓", "wrong": "✗", "unreadable": "?", "missing": "–"}
SHOWN = 200  # The characters of an answer that are shown back.


def marks(score: Fraction) -> str:
    top, bottom = score.as_integer_ratio()
    return str(top) if bottom == 1 else plain(score)


def share(part: int, whole: int) -> str:
    """A percentage that says 0% only of none, and 100% only of all."""
    percent = round(100 * part / whole)
    return f"{min(max(percent, 1), 99) if 0 < part < whole else percent}%"


def safe(text: str) -> str:
    """Text that stays text in XML and HTML, and in a CI log that prints them."""
    return escape(printable(text)).replace("##", "#&#35;")


def shortened(text: str) -> str:
    return text if len(text) <= SHOWN else f"{text[:SHOWN]}…"


def standing(result: Result) -> str:
    """The gate and the score, in a sentence."""
    if result.gate == "error":
        return "Not graded."
    score = f"{marks(result.score)} of {marks(result.max_score)}"
    if result.gate == "met":
        return f"Gate met, {score}."
    needed = ", ".join([task.id for task in result.tasks if task.blocks])
    return f"Gate not met, {score}. Still needed: {needed}."


def verdict(task: TaskResult) -> str:
    """What was given, and what is said of it."""
    given = "" if task.given is None else f" ({shortened(task.typed)})"
    optional = "" if task.required or task.status == "correct" else " The gate does not need it."
    return f"{task.status}{given}. {task.feedback}{optional}"


def tally(results: Sequence[Result]) -> str:
    gates = Counter(result.gate for result in results)
    return (
        f"{counted(len(results), 'submission')}: {gates['met']:,} met the gate, "
        f"{gates['not-met']:,} did not, {gates['error']:,} could not be graded."
    )
