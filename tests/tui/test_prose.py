import pytest

from courseware.tui.prose import prose
from courseware.tui.text import wrap


def shown(markdown, width=40):
    return [line.plain.rstrip() for block in prose(markdown) for line in wrap(block, width)]


@pytest.mark.parametrize(
    "text",
    ["2*a*b", "(a)*b*c", "2**3**4", "R_α and R_β", "R[t]", "R[t](x)", "[/]", "<b>x</b>", "a * b"],
)
def test_maths_and_brackets_come_out_as_typed(text):
    assert shown(text) == [text]


def test_marks_become_styles():
    [block] = prose("A **bold** and *slanted* word")
    styled = {block.body.plain[span.start : span.end]: span.style for span in block.body.spans}
    assert styled == {"bold": "bold", "slanted": "italic"}


def test_lists_hang_and_paragraphs_flow():
    markdown = "one\ntwo\n\n1. three four five\n2. six\n\n| a | b |\n|-|-|\n| 1 | 2 |"
    assert shown(markdown, 14) == [
        *("one two", "", "1. three four", "   five", "2. six", ""),
        *("a  b", "────", "1  2"),
    ]
