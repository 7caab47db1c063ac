"""Tell what stands in a sheet's learner column from a learner's name."""

import re

from courseware.files.delimited import RESAVE
from courseware.files.sheets import Sheet, column_key

SUMMARY = re.compile(
    r"(class|grand|sub|overall)?(totals?|averages?|avg|mean|median)(score|mark)?[.:]?"
    r"|(pointspossible|std?\.?dev|standarddeviation|minimum|maximum|highest|lowest):?"
)
DOUBTFUL = re.compile(r"(min|max|sum|count):?")  # People have these names too.
# What other alphabets become in Windows-1252: a sign such as £ or ³, or a run of accents.
GARBLED = re.compile("[\xa1-\xa9\xac\xae-\xb3\xb5\xb6\xb8\xb9\xbc-\xbf×÷]|[À-ÿ]{4}")
SKIPPED = "The row {} is skipped: it sums up the class, and is no learner."


def is_summary(label: str, after_another: bool = False) -> bool:
    """Whether a row with this in place of a name sums up the others."""
    key = column_key(label)
    return bool(SUMMARY.fullmatch(key) or (after_another and DOUBTFUL.fullmatch(key)))


def garbled(sheet: Sheet, *names: str) -> str | None:
    """The cure, if a name is plainly not as it was typed. It would draw another variant."""
    for name in names if sheet.legacy else ():
        if GARBLED.search(name):
            return f"The name {name[:60]} is garbled, since this sheet is not UTF-8. {RESAVE}"
    return None
