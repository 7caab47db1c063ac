"""Say why a lesson is not TOML in an author's words, and at the line that needs mending."""

import re

from courseware.course.suggestions import first_suggestion
from courseware.files import Fault

# Each is a pattern, and the cure for a line that matches it. The first match counts.
LINE = [
    (r"= *(True|False|TRUE|FALSE)\b", "Write true and false in small letters, without quotes."),
    (r"\b(vary|key|right|when|value) *= *\w+ *[-+*/(<>]", r'Put the formula in quotes: \1 = "…".'),
    (r"= *'(?!'')[^'\n]*\w'\w", 'An apostrophe ends this text. Put the text in "double quotes".'),
    (r'^[\w-]+ *= *"[^"]*$', "Close the quote. Text of several lines goes between ''' marks."),
    (r'^[\w-]+ *= *"[^"]+"\w', "A quote inside ends this text. Put the text between ''' marks."),
]
# For a line with its quoted text taken out.
NUMBERS = [
    (r"[=\[,] *(-?)(\.\d+)", r"A number needs a digit before its point. Write \g<1>0\2."),
    (r"= *([\d.]+) *% *([,}#]|$)", r"A number takes no % sign. Write \1, or its share of 1."),
    (r"= *\d+,\d+ *([,}#]|$)", "Write a number with a point and no commas, as in 1250.5."),
]
LONG_QUOTE = re.compile(r"""(?m)(^[ \t]*[\w-]+[ \t]*=[ \t]*)?('{3}|"{3})""")
SINGLE = re.compile(r"(?m)^[ \t]*\[(exercises(\.(tasks|reveals))?)\]")


def toml_fault(fault: Fault, text: str) -> Fault:
    if not fault.line:
        return fault
    lines = text.split("\n")
    source, so_far = lines[fault.line - 1].strip()[:2000], "\n".join(lines[: fault.line])
    twice = "given twice" in fault.message

    def at(found: re.Match[str], message: str) -> Fault:
        return Fault(fault.file, text.count("\n", 0, found.start()) + 1, message)

    if (left := _left_open(text)) and left.start() < len(so_far):
        return at(left, f"This text is never closed. Put {left[2]} after its last line.")
    if twice and (single := SINGLE.search(so_far)):
        return at(single, f"Each of these needs double brackets: [[{single[1]}]].")
    if twice and re.match(r"id *=", source) and "[[exercises.tasks]]" in so_far:
        cure = "If a new task starts here, write [[exercises.tasks]] above it."
        return fault._replace(message=f"id is given twice. {cure}")
    if "Unclosed array" in fault.message:
        cure = "A list is not closed. Put a comma between each two items, and ] after the last."
        return fault._replace(message=cure)
    if "$" in so_far and "\\" in source and re.search(r"(?i)escape|hex|backslash", fault.message):
        cure = "Double quotes damage LaTeX. Put this text in 'single quotes', or between ''' marks."
        return fault._replace(message=cure)
    bare = re.sub(r""""[^"]*"|'[^']*'""", '""', source)
    return fault._replace(
        message=first_suggestion(LINE, source) or first_suggestion(NUMBERS, bare) or fault.message
    )


def _left_open(text: str) -> re.Match[str] | None:
    """A long text that runs on to the end of the file, or into the start of the next."""
    opened = None
    for mark in LONG_QUOTE.finditer(text):
        if not opened:
            opened = mark if mark[1] else None
        elif mark[2] == opened[2]:
            if mark[1]:
                break
            opened = None
    return opened
