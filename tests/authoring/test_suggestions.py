"""Mistakes that new authors make, each told at its own line with its cure."""

import pytest

from courseware.course.catalog import Course
from courseware.files import InputError
from tests.authoring.lessons import SMALL, assert_faults, faults_in

KEY = 'key = "share"'
BRIEF = 'brief = "Divide."'
ROW = '{ name = "A", a = 2, b = "{a + 1}", c = "{b / 7}" }'
TABLE = f'[fixtures.t]\nkind = "scores"\ncolumns = {{ a = "a" }}\nrows = [{ROW}]\n\n[prediction]'
WITH_TABLE = SMALL.replace("[prediction]", TABLE)

CURES = {
    "Write 0.01.": [(KEY, f"{KEY}\ntolerance = .01 # here")],
    "Write -0.5.": [("value = 5,", "value = -.5,"), ('9)" }', '9)" } # here')],
    "no % sign": [("a = 2,", "a = 2%,"), ('7}" }]', '7}" }] # here')],
    "point and no commas": [(KEY, f"{KEY}\ntolerance = 0,01 # here")],
    "A quote inside": [('"Small"', '"The "small" one" # here')],
    "never closed": [(BRIEF, "brief = ''' # here\nDivide.")],
    "Put ''' after": [(BRIEF, "brief = ''' # here\nDivide.\nverdict = '''\nDone.\n'''")],
    "double brackets: [[exercises]]": [("[[exercises]]", "[exercises] # here")],
    "double brackets: [[exercises.tasks]]": [
        (KEY, f'{KEY}\n[exercises.tasks] # here\nid = "more"')
    ],
    "If a new task starts here": [(KEY, f'{KEY}\nid = "more" # here')],
    "Write [[exercises.tasks]]": [(KEY, f'{KEY}\n[[tasks]] # here\nid = "more"')],
    "write hints = [": [(KEY, f'{KEY}\nhint = "Divide." # here')],
    "Did you mean scores?": [('"scores"', '"table" # here')],
    "Did you mean choice?": [('"choice"', '"multiple-choice" # here')],
    "a if a > b else b": [(KEY, 'key = "IF(top > 1, share, 2)" # here')],
    "formula in braces": [
        ('"{a + 1}"', '"a + 1"'),
        ('7}" }]', '7}" }] # here'),
        ('share"\n', 'A.c"\n'),
    ],
    "no such file": [(BRIEF, 'brief = "![A tree](tree.png)" # here')],
    "goes in the text": [('show = ["given"]', 'show = ["tree.png"] # here')],
    "LaTeX": [(BRIEF, "brief = '\\sum_{i} p' # here")],
    "Add a step": [('between(0.1, 0.9, 0.01)" }', 'between(0.1, 0.9)" } # here')],
}


@pytest.mark.parametrize("cure", CURES)
def test_the_cure_is_at_the_line_of_the_mistake(tmp_path, cure):
    assert_faults(tmp_path, WITH_TABLE, CURES[cure], cure)


def test_closed_text_is_not_blamed_for_a_later_mistake(tmp_path):
    changes = [(BRIEF, "brief = '''\nSay \"\"\".\n'''"), (KEY, "key = share # here")]
    assert_faults(tmp_path, SMALL, changes, "without quotes")


def test_a_table_set_aside_does_not_crash_the_search_for_leaks(tmp_path):
    sound = '[fixtures.u]\nkind = "scores"\nrows = [{ name = "B", d = 1 }]\n\n[prediction]'
    faults = faults_in(
        tmp_path,
        WITH_TABLE,
        ("a = 2,", 'a = { value = 2, vary = "random(1, 9)" },'),
        ("[prediction]", sound),
        (KEY, 'key = "B.d * A.c"'),
        ('show = ["given"]', 'show = ["u", "t"]'),
    )
    assert [fault.message for fault in faults] == [
        "There is no quantity random. Did you mean between?"
    ]


def test_a_lesson_in_this_folder_is_pointed_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "small.toml").write_text(SMALL, encoding="utf-8")
    with pytest.raises(InputError, match=r"write small\.toml"):
        Course().find("small")
