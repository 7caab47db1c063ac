"""A gradebook: a row for each submission, and a column of marks for each task."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO

from courseware.figures.text import guard_cell
from courseware.files.writing import loggable
from courseware.grading.results import Account, Result, json_number
from courseware.reports.wording import marked, score_of

# The byte-order mark makes Excel read UTF-8.
HEADING = "\ufefflearner,lesson,variant,gate,score,max_score"
LAST = ["prediction", "takeaway", "file", "notes"]
ACCOUNT = ["self_reported_attempts", "self_reported_hints", "self_reported_assisted"]


def render(results: Sequence[Result]) -> Iterator[str]:
    samples = {result.lesson: result for result in results if marked(result)}
    tasks = [(lesson, task.id) for lesson, result in samples.items() for task in result.tasks]
    texts = list(dict.fromkeys((r.lesson, id) for r in results for id, _ in r.texts))
    names = [id if len(samples) == 1 else f"{lesson}/{id}" for lesson, id in tasks + texts]
    yield ",".join([HEADING, *names, *LAST, *ACCOUNT]) + "\r\n"
    out = StringIO()
    # Quoted, so that no line begins with a learner's text, which a CI runner might obey.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    for result in results:
        lesson, graded = result.lesson, result.gate != "error"
        cells: dict[tuple[str | None, str], str | float] = {
            (lesson, task.id): json_number(task.score) for task in marked(result)
        }
        cells.update({(lesson, id): _text(text) for id, text in result.texts})
        writer.writerow(
            [
                *map(_text, (result.name, lesson, result.variant)),
                result.gate,
                json_number(score_of(result)) if graded else "",  # A blank is not a zero.
                json_number(result.max_score) if graded else "",
                *[cells.get(column, "") for column in tasks + texts],
                _text(result.prediction.given if result.prediction else ""),
                _text(result.takeaway),
                _text(result.place),
                _text(" ".join([*map(str, result.errors), *result.warnings])),
                *_account(result.account),
            ]
        )
        yield out.getvalue()
        out.seek(0)
        out.truncate()


def csv_lines(rows: Iterable[Iterable[str | float]]) -> Iterator[str]:
    """Any table as CSV, with its text guarded as the gradebook's is."""
    for row in rows:
        out = StringIO()
        cells = [_text(cell) if isinstance(cell, str) else cell for cell in row]
        csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
        yield out.getvalue()


def _account(account: Account | None) -> list[str | int]:
    if account is None:
        return ["", "", ""]
    return [account.attempts, account.hints, "yes" if account.assisted else "no"]


def _text(text: str | None) -> str:
    return guard_cell(loggable(text.replace("\n", " "))) if text else ""
