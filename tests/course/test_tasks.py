from fractions import Fraction as F

import pytest

from courseware.grading.marking import Marker, mark_one, unmet
from courseware.grading.writing import key_answers
from tests.samples import lesson_with, pose

NUMBER = 'kind = "number"\nkey = "(a - b) / 8"'
POINTS = 'kind = "number"\nkey = "a * b + 4"\nunit = "points"'
CHOICE = """kind = "choice"
options = [{ id = "up", text = "It rises", right = "a > b" }, { id = "down", why = "See {a}." }]"""
TIE = 'kind = "choice"\noptions = [4, 5, 6]\nkey = "[a, b]"'
SEVERAL = 'kind = "several"\noptions = ["x", "y", "z"]\nkey = ["x", "z"]'
ORDERING = 'kind = "ordering"\noptions = ["grow", "prune", "test"]'
GRID = """kind = "grid"
options = ["low", "high"]
columns = "[a, b]"
key = "'high' if column > 5 else 'low'"
"""


@pytest.mark.parametrize(
    ("task", "raw", "status", "slip"),
    [
        (NUMBER, "0.2505", "correct", None),
        (NUMBER, "0.25051", "wrong", None),
        (NUMBER, "6 - 4 / 8", "wrong", "brackets"),
        (NUMBER, "1.25", "wrong", "wrong-operation"),
        (NUMBER, "2", "wrong", "step-left-out"),
        (NUMBER, ("1", "2"), "unreadable", None),
        (NUMBER, " ", "missing", None),
        (POINTS, "28%", "correct", None),
        (POINTS, "0.28", "wrong", "scale"),
        (CHOICE, " UP ", "correct", None),
        (CHOICE, "it rises", "correct", None),
        (CHOICE, "down", "wrong", "down"),
        (CHOICE, "sideways", "unreadable", None),
        (TIE, "4", "correct", None),
        (TIE, "6.0", "correct", None),
        (TIE, "5", "wrong", None),
        (SEVERAL, "z, X", "correct", None),
        (SEVERAL, ("x",), "wrong", None),
        (SEVERAL, ("x", "y", "z"), "wrong", None),
        (ORDERING, "grow -> prune -> test", "correct", None),
        (ORDERING, ("prune", "grow", "test"), "wrong", None),
        (ORDERING, ("grow", "grow", "test"), "unreadable", None),
        (GRID, "high low", "correct", None),
        (GRID, ("high", "high"), "wrong", None),
        (GRID, ("high", ""), "missing", None),
        (GRID, ("high",), "unreadable", None),
    ],
)
def test_marks(task, raw, status, slip):
    mark = mark_one(pose(lesson_with(task)).questions["q1"], raw)
    assert (mark.status, mark.slip) == (status, slip)


def test_every_kind_passes_its_own_key_and_fails_a_blank():
    problem = pose(lesson_with(NUMBER, CHOICE, SEVERAL, ORDERING, GRID, 'kind = "text"'))
    marker = Marker(problem)
    assert unmet(problem, marker.mark(key_answers(problem))[0]) == []
    assert unmet(problem, marker.mark({})[0]) == ["q1", "q2", "q3", "q4", "q5"]


def test_an_ordering_is_never_shown_in_order():
    for variant in [None, *"abcdefghij"]:
        question = pose(lesson_with(ORDERING), variant).questions["q1"]
        assert tuple(question.options) != question.key


def test_an_authors_slip_comes_first():
    slips = '\nslips = [{ id = "mine", value = "a - b", feedback = "Not {a} less {b}." }]'
    mark = mark_one(pose(lesson_with(NUMBER + slips)).questions["q1"], "2")
    assert (mark.slip, mark.feedback) == ("mine", "Not 6 less 4.")


def test_following_from_a_wrong_answer_earns_part_credit_and_never_the_gate():
    problem = pose(lesson_with(NUMBER, 'kind = "number"\nkey = "3 / q1"'))
    marker = Marker(problem)
    marks, _ = marker.mark({"q1": "0.5", "q2": "6"})
    assert (marks["q2"].slip, marks["q2"].credit) == ("follows-through", F(1, 2))
    assert unmet(problem, marks) == ["q1", "q2"]
    for first in ("0.25", "0.4", "0", ""):
        assert marker.mark({"q1": first, "q2": "6"})[0]["q2"].credit == 0


def test_later_keys_build_on_the_tied_option_that_the_learner_chose():
    marker = Marker(pose(lesson_with(TIE, 'kind = "number"\nkey = "q1 * 3"')))
    for chosen, later, status in [(4, 12, "correct"), (6, 18, "correct"), (4, 18, "wrong")]:
        assert marker.mark({"q1": str(chosen), "q2": str(later)})[0]["q2"].status == status


def test_the_answer_rung_uses_the_words_that_the_learner_saw():
    task = 'kind = "ordering"\noptions = [{ id = "a", text = "Grow it" }, { id = "b" }]'
    assert pose(lesson_with(task)).questions["q1"].solution() == ["Answer: Grow it; b"]


def test_a_plain_formula_has_working():
    question = pose(lesson_with(NUMBER)).questions["q1"]
    assert question.working() == ["(a − b) ÷ 8 = (6 − 4) ÷ 8 = 0.25"]
