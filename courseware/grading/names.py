"""Tell what stands in a sheet's learner column from a learner's name."""

import re

from courseware.files.sheets import column_key

SUMMARY = re.compile(
    r"(class|grand|sub|overall)?(totals?|averages?|avg|mean|median)(score|mark)?[.:]?"
    r"|(pointspossible|std?\.?dev|standarddeviation|minimum|maximum|highest|lowest):?"
)
DOUBTFUL = re.compile(r"(min|max|sum|count):?")  # People have these names too.
SKIPPED = "The row {} is skipped: it sums up the class, and is no learner."


def is_summary(label: str, after_another: bool = False) -> bool:
    """Whether a row with this in place of a name sums up the others."""
    key = column_key(label)
    return bool(SUMMARY.fullmatch(key) or (after_another and DOUBTFUL.fullmatch(key)))
