"""Notice where a spreadsheet has destroyed what a learner typed."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from fractions import Fraction

from courseware.course.problem import Problem
from courseware.course.tasks.base import Task
from courseware.course.tasks.number import NumberTask
from courseware.course.tasks.options import OptionTask
from courseware.files.cells import Uncalculated, Unformatted
from courseware.grading.marking import mark_one

ERROR = re.compile(r"#[^\sa-z]{2,15}[!?]|#N/?[ADV]|#{3,}|Err:\d{3}")
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t|\w+ber|ber)?"
# How months begin in the languages of Europe, or any short word with other letters than a to z.
ANY_MONTH = (
    r"(?=jan|ene|gen|fe[bv]|ma[argijy]|mr[tz]|a[bpv]r|mei|ju[iln]|giu|lug|aug|ago|se[pt]|o[ckt]t"
    r"|out|nov|d[ei][cz]|des|sty|lut|kwi|cze|lip|sie|wrz|lis|gru|oca|nis|haz|tem|eyl|eki|kas|ara"
    r"|[a-z]*[^\W\da-z])[^\W\d_]{3,9}\.?"
)
TIME = r"\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?"
DAY = r"(?:0?[1-9]|[12]\d|3[01])"
DATE = re.compile(
    rf"(?i:(?:{DAY}([/.-]){DAY}\1(?:\d\d|\d{{4}})|\d{{4}}([/.-]){DAY}\2{DAY}"
    rf"|{DAY}(?:-|\. ?){ANY_MONTH}(?:[- ]\d{{2,4}})?|{ANY_MONTH}-\d{{2,4}}"
    rf"|(?:{DAY}[ /])?{MONTH}[ /]\d\d?(?:,? )?\d{{0,4}}|{DAY}[ /]{MONTH}|\d\d?月\d\d?日)"
    rf"(?:[ T]{TIME})?|{TIME})"
)
# No arithmetic is written with a year of these decades, or with a day such as 01.
SURELY_DATE = re.compile(r"\b20[2-4]\d\b|\b0\d\b")
SERIAL = re.compile(r"[1-4][0-9]{4}")  # A date that has lost its format: days since DAY_ZERO.
DAY_ZERO = date(1899, 12, 30)
SUSPECT = re.compile(f"{ERROR.pattern}|{DATE.pattern}|{SERIAL.pattern}")
MADE_A_DATE = (
    "The spreadsheet made a date or a time, {}, of what was typed: perhaps a fraction. "
    "Format the column as text, and type the answer again."
)


def why_spoiled(cell: str, task: Task, pose: Callable[[], Problem]) -> str:
    """The cause and cure if it is not known what was typed in a cell, and otherwise nothing."""

    def status(text: str) -> str:
        return mark_one(pose().questions[task.id], text).status

    if isinstance(cell, Uncalculated):
        return (
            "This cell is a formula with no stored value. "
            "Open the workbook in a spreadsheet, and save it again."
        )
    if isinstance(task, NumberTask) and SERIAL.fullmatch(cell):
        day = DAY_ZERO + timedelta(int(cell))
        # 1/20 becomes a day of this year, and 1/50 the first of a month. Neither is over 31.
        if (day.year >= 2020 or day.day == 1) and abs(pose().questions[task.id].key) < 32:
            return MADE_A_DATE.format(f"{cell} ({day})")
    if isinstance(cell, Unformatted):
        if not (isinstance(task, NumberTask) and task.in_percent) or status(cell) == "correct":
            return ""
        if 0 < abs(Fraction(cell)) <= 1 or status(f"{cell} * 100") == "correct":
            return (
                f"This cell holds {cell}, but may show a percentage, which this kind of workbook "
                "does not tell. Save it as .xlsx or .ods."
            )
    elif ERROR.fullmatch(cell):
        return f"The spreadsheet shows the error {cell} here. Type the answer again, as text."
    elif DATE.fullmatch(cell):
        if isinstance(task, OptionTask):  # A grid such as 1-2-10 is no date if it can be read.
            stands = status(cell) in ("correct", "wrong")
        else:  # 12/3/2000 is a division if that is right.
            is_date = isinstance(task, NumberTask) and SURELY_DATE.search(cell)
            stands = not is_date and status(cell) == "correct"
        if not stands:
            return MADE_A_DATE.format(cell)
    return ""
