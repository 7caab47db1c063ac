"""Pass over the rows of a roster or class sheet that are no learner's, with a note for each."""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from itertools import chain, islice
from typing import NamedTuple

from courseware.files import Fault
from courseware.files.cells import BrokenRow, Row
from courseware.files.sheets import Sheet, column_key


class AsLearner(NamedTuple):
    """A row, if it were a learner's."""

    statuses: Set[str] = frozenset()
    answers: Sequence[str] = ()


Read = Callable[[Row], AsLearner]

SUMS_UP = "it sums up the class"
MAY_SUM_UP = "This row may sum up the class. Remove it, or if it is a learner's, move it up."
# These three are matched with column_key's form of a row's label.
SUMMARY = re.compile(
    r"((class|grand|sub|overall|group)(mean|median)"
    r"|(class|grand|sub|overall|group)?(totals?|averages?|avg|(mean|median)(?=score|mark))"
    r"(score|mark)?|pointspossible|std?\.?dev|standarddeviation|minimum|maximum|highest|lowest"
    r"|(%|percent(age)?|number|no\.)(correct|right)|responses|answerkey|variance"
    r"|mittelwert|durchschnitt|summe|gesamt|moyenne|promedio"
    r"|(mean|median|mode|min|max|sum|count|sd)(?=:))(\(.*\))?[.:]?"
)
SUMMARY_OR_NAME = re.compile(r"((?P<average>mean|median|mode)|(?P<name>min|max)|sum|count|sd)\.?")
UNITS_LABEL = re.compile(r"|units?:?|text|string|(your|full)?name|id|n/a|[(\[].*[)\]]")
FOOTER = re.compile(
    r"(?i:(generated|exported|downloaded|printed|created|updated|prepared|confidential|copyright"
    r"|report|total|thank(s| you)|powered|source|end of|page \d+"
    r"|\d+ (rows|records|responses|students|learners))(\s|$))"
    r"|[nN] ?= ?\d|[*©†]|[-=_`]{3}|# |\D.*:(\s|$)"  # A count, a mark, or a label and its colon.
    r"|\d{1,4}[/.-]\d\d?[/.-]\d{2,4}([ T,]+\d\d?:\d\d|$)|.* .*!$"  # A date, or a farewell.
    r"|(\S+\s+){3}.*[a-z]{3}\.$|.* (is|are|was|were|this|for|from|by|of) \S+ "  # A sentence.
)
BRACKETED = re.compile(r"[(\[].*[)\]]")
CANVAS = {"ID", "Section", "SIS User ID", "SIS Login ID"}
QUALTRICS_ID = re.compile(r"Q(ID)?\d+([._]\w+)*")


def with_question_headings(sheet: Sheet) -> Sheet:
    """Qualtrics heads a column Q1, and gives its question in the next row. Head it with that."""
    top = list(islice(sheet.rows, 2))
    header = sheet.header
    if top and ((_is_import_ids(top[-1][1]) and top[1:]) or _restates(top[0][1], header)):
        questions = zip(header, top[0][1], strict=False)
        header = [text if QUALTRICS_ID.fullmatch(name) else name for name, text in questions]
        top[0] = top[0][0], header
    return sheet._replace(header=header, rows=chain(top, sheet.rows))


def _is_import_ids(cells: list[str]) -> bool:
    return cells[0].startswith('{"ImportId"')


def _restates(cells: list[str], header: list[str]) -> bool:
    """Whether a row spells the headings out, as Start Date does StartDate."""
    pairs = zip(cells, header, strict=False)
    return any(column_key(a) == column_key(b) in ("startdate", "responseid") for a, b in pairs)


def learner_rows(
    sheet: Sheet,
    identity: Sequence[int],
    note: Callable[[str], None],
    read: Read = lambda _: AsLearner(),
) -> Iterator[Row]:
    """`identity` is the places that say who a row is, best first.

    A row that may be either a learner or a footer is held back: only the last rows are footers.
    """

    def skip(row: Row, reason: str) -> None:
        label = next(filter(None, row[1]), "")[:60]
        message = f"The row {label} is skipped: {reason}, and is no learner."
        note(str(Fault(sheet.file, row[0], message)))

    canvas_places = [at for at, heading in enumerate(sheet.header) if heading in CANVAS]
    is_canvas = "Student" in sheet.header and len(canvas_places) > 2
    held: list[tuple[Row, str]] = []
    at_top, after_summary, names_are_odd = True, False, False
    for row in sheet.rows:
        cells = row[1]
        name = next(filter(None, map(cells.__getitem__, identity)), "")
        key = column_key(name or cells[0])
        reason = footer = ""
        if isinstance(cells, BrokenRow):
            pass
        elif cells == sheet.header or _is_import_ids(cells):
            reason = "it holds headings"
        elif SUMMARY.fullmatch(key):
            reason = SUMS_UP
        elif (is_canvas and name in ("Student, Test", "Test Student")) or "_previewuser" in name:
            reason = "it is the course system's test student"
        elif at_top:
            lacks_canvas_id = is_canvas and not any(cells[at] for at in canvas_places)
            if lacks_canvas_id or (identity and _describes_columns(row, name, read)):
                reason = "it describes the columns"
        elif found := SUMMARY_OR_NAME.fullmatch(key):
            statuses, answers = read(row)
            if after_summary or _is_statistic(found, statuses):
                if _only_figures([cell for cell in cells if cell != (name or cells[0])]):
                    footer = SUMS_UP
                elif _only_figures(answers):
                    footer = MAY_SUM_UP
        elif not names_are_odd and len(cells) - cells.count("") <= (3 if len(cells) > 5 else 2):
            footer = "it is a footer" if FOOTER.match(name or next(filter(None, cells))) else ""
        after_summary = SUMS_UP in (reason, footer)
        if reason:
            skip(row, reason)
        elif footer:
            held.append((row, footer))
        else:
            if held:
                yield from (earlier for earlier, _ in held)
                held.clear()
            if at_top:  # If the first learner is Team: A, then Team: B is no footer.
                at_top, names_are_odd = False, bool(FOOTER.match(name))
            yield row
    for row, reason in held:
        if reason == MAY_SUM_UP:
            yield row[0], BrokenRow(row[1], reason)
        else:
            skip(row, reason)


def _describes_columns(row: Row, name: str, read: Read) -> bool:
    """Whether a row just under the headings gives units, or Canvas's posting policies."""
    filled = list(filter(None, row[1]))
    if all(map(BRACKETED.fullmatch, filled)):
        return True
    is_plain = not any(re.search(r"\d[/:.-]\d|\d{4}", cell) for cell in filled)  # No timestamp.
    is_label = bool(UNITS_LABEL.fullmatch(column_key(name)))
    return is_label and is_plain and read(row).statuses.isdisjoint(("correct", "wrong"))


def _is_statistic(label: re.Match[str], statuses: Set[str]) -> bool:
    """An average of answers may well have some right, but a sum or a count has none."""
    if label["average"]:
        return statuses != {"correct"}
    return bool(statuses) and "correct" not in statuses and not label["name"]


def _only_figures(cells: Sequence[str]) -> bool:
    """Whether all that is filled is numbers, or the errors that averaging words gives."""
    rest = [cell for cell in cells if cell]
    return bool(rest) and all(
        re.fullmatch(r"(?i)[-+–—\d.,%e ]+|#.*|n/?a|nan", cell) for cell in rest
    )
