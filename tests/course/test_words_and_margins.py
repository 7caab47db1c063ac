"""Word tasks, relative tolerances and captions."""

import json
from fractions import Fraction

import pytest

from courseware.files import InputError
from courseware.grading.marking import Marker, mark_one
from courseware.grading.writing import answer_file
from courseware.view.data import as_data
from courseware.view.handout import handout
from tests.samples import lesson_with, load, pose

WORD = """kind = "word"
key = ["Random forest", "forêt"]
slips = [{ id = "one", value = ["decision tree", "CART"], feedback = "That is only one." }]"""


def mark(task, typed, **more):
    return mark_one(pose(lesson_with(task, **more)).questions["q1"], typed)


@pytest.mark.parametrize(
    "typed", ["random forest", " RANDOM\u00a0 Forest", "randomforest", "FORE\u0302T"]
)
def test_case_and_spacing_do_not_matter(typed):
    assert mark(WORD, typed).status == "correct"


@pytest.mark.parametrize("typed", ["random", "random forests", "foret", "*", "forêt, tree"])
def test_other_words_are_wrong(typed):
    assert (mark(WORD, typed).status, mark(WORD, typed).slip) == ("wrong", None)


def test_a_word_has_slips_and_is_no_list():
    assert [mark(WORD, typed).slip for typed in ("DecisionTree", "cart")] == ["one", "one"]
    assert mark(WORD, ("forêt", "tree")).status == "unreadable"


def test_later_formulas_get_the_first_word():
    later = "kind = 'number'\nkey = \"a if q1 == 'Random forest' else b\""
    marks, _ = Marker(pose(lesson_with(WORD, later))).mark({"q1": "forêt", "q2": "6"})
    assert [each.status for each in marks.values()] == ["correct", "correct"]


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        ("250", ["247.5", "252.5"], ["247.4999999999", "252.5000000001"]),
        ("-0.3", ["-0.303", "-0.297"], ["-0.30301", "0.3"]),
        ("0", ["0", "1 - 1"], ["0.0000000001"]),
    ],
)
def test_a_relative_tolerance_is_exact_and_inclusive(key, right, wrong):
    task = 'kind = "number"\nkey = "a"\ntolerance = "1%"'
    found = [mark(task, typed, values=f"a = {key}").status for typed in right + wrong]
    assert found == ["correct"] * len(right) + ["wrong"] * len(wrong)


def test_what_is_asked_is_the_same_whatever_the_key():
    def asked(factor):
        problem = pose(lesson_with(f'kind = "number"\nkey = "a * {factor}"\ntolerance = "0.5%"'))
        assert problem.questions["q1"].tolerance == Fraction(3, 100) * factor
        return json.dumps(as_data(handout(problem))) + answer_file(problem, {})

    assert asked(1) == asked(70) == asked(0)
    assert "within 0.5% of the answer" in asked(1)


@pytest.mark.parametrize("written", ['"1"', '"-1%"', '"100%"', '"%"', '"1e9%"', "true", "-1"])
def test_a_bad_tolerance_is_refused(written):
    with pytest.raises(InputError, match=r"lesson.toml:\d+: .*(tolerance|number)"):
        load(lesson_with(f'kind = "number"\nkey = "a"\ntolerance = {written}'))


@pytest.mark.parametrize(("source", "note"), [("", ""), ('source = "A census"', "A census")])
def test_a_fixture_may_drop_its_caption(source, note):
    table = f'[fixtures.t]\nkind = "scores"\ncaption = false\n{source}\nrows = [{{ name = "A" }}]'
    problem = pose(lesson_with(WORD, fixtures=table))
    assert problem.value("t").draw().note == note
