"""Phrases that several formats share. None holds a key, a prompt or an outcome."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction

from courseware.arithmetic.display import counted, plain
from courseware.grading.results import Account, Result, TaskResult

SIGNS = {"correct": "✓", "wrong": "✗", "unreadable": "?", "missing": "–"}
SHOWN = 200  # The characters of an answer that are shown back.


def marks(score: Fraction) -> str:
    top, bottom = score.as_integer_ratio()
    return str(top) if bottom == 1 else plain(score)


def share(part: int, whole: int) -> str:
    """A percentage that says 0% only of none, and 100% only of all."""
    percent = round(100 * part / whole)
    return f"{min(max(percent, 1), 99) if 0 < part < whole else percent}%"


def inert_markup(markup: str) -> str:
    """The same XML or HTML, without the `##` that begins a command to a CI runner."""
    return markup.replace("##", "#&#35;")


def shortened(text: str) -> str:
    return text if len(text) <= SHOWN else f"{text[:SHOWN]}…"


def marked(result: Result) -> tuple[TaskResult, ...]:
    """The tasks whose marks stand. Those of a submission that is not graded do not."""
    return () if result.gate == "error" else result.tasks


def once_per_task(write: Callable[[TaskResult], str]) -> Callable[[TaskResult], str]:
    """`write`, cached for one report. A class shares most task records, which are slow to hash."""
    written: dict[int, str] = {}

    def cached(task: TaskResult) -> str:
        if id(task) not in written:
            written[id(task)] = write(task)
        return written[id(task)]

    return cached


def score_of(graded: Result) -> Fraction:
    assert graded.score is not None
    return graded.score


def standing(result: Result) -> str:
    """The gate and the score, in a sentence."""
    if result.gate == "error":
        return "Not graded."
    score = f"{marks(score_of(result))} of {marks(result.max_score)}"
    if result.gate == "met":
        return f"Gate met, {score}."
    needed = ", ".join([task.id for task in result.tasks if task.blocks])
    return f"Gate not met, {score}. Still needed: {needed}."


def verdict(task: TaskResult) -> str:
    """What was given, and what is said of it."""
    given = "" if task.given is None else f" ({shortened(task.typed)})"
    optional = "" if task.required or task.status == "correct" else " The gate does not need it."
    part = ""
    if task.status == "wrong" and task.score:
        part = f" It earns {marks(task.score)} of {marks(task.max_score)}."
    return f"{task.status}{given}. {task.feedback}{part}{optional}"


def own_account(account: Account) -> str:
    attempts, hints = counted(account.attempts, "attempt"), counted(account.hints, "hint")
    assisted = "assisted" if account.assisted else "unassisted"
    return f"By the learner's own account, which is unproven: {attempts}, {hints} read, {assisted}."


def remarks(result: Result) -> list[str]:
    """The errors, the warnings and the learner's own account, a line each."""
    lines = [*map(str, result.errors), *result.warnings]
    return [*lines, own_account(result.account)] if result.account else lines


def tally(results: Sequence[Result]) -> str:
    gates = Counter(result.gate for result in results)
    return (
        f"{counted(len(results), 'submission')}: {gates['met']:,} met the gate, "
        f"{gates['not-met']:,} did not, {gates['error']:,} could not be graded."
    )
