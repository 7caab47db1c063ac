"""The two hands-on tasks: what they read, what passes, and the slips that they name."""

from collections import Counter
from fractions import Fraction
from itertools import chain, combinations

import pytest

from courseware.course.catalog import Course
from courseware.course.forms import Form
from courseware.course.variants import Poser
from courseware.files import InputError
from courseware.grading.marking import Marker, mark_one
from courseware.subject.quantities.points import best_splits
from courseware.view.data import as_data, from_data
from tests.samples import lesson_with, pose

GROW, PRUNE = (Poser(Course().lesson(id)) for id in ("grow-a-tree", "prune-by-hand"))
VARIANTS = [None, *map(str, range(15))]


def task_on(grid, task):
    fixture = f'[fixtures.dots]\nkind = "points"\ngrid = {grid}'
    return pose(lesson_with(f'points = "dots"\n{task}', fixtures=fixture)).questions["q1"]


def outcome(question, raw):
    mark = mark_one(question, raw)
    return mark.slip or mark.status


@pytest.mark.parametrize(
    ("id", "raw", "expected"),
    [
        *(
            ("first-split", raw, "correct")
            for raw in ("sun < 5.5", " A:SUN<6 ", "sun ≤ 5", "sun>5", "sun >= 6", "sun < 5,5")
        ),
        ("first-split", ("sun < 5.5",), "correct"),
        ("first-split", "sun < 5", "wrong"),
        ("first-split", ";", "missing"),
        *(
            ("first-split", raw, "unreadable")
            for raw in ("5.5", "wind < 2", "sun < 40", "B: sun < 2", "sun < 5.5; B: rain < 2")
        ),
        ("no-errors", "A: rain < 4.5", "stopped-early"),
        ("no-errors", "A: rain < 4.5; A: sun < 8.5", "unreadable"),
        ("no-errors", "rain<4.5, B: sun<8.5, E: rain<2.5, F: sun<10.5", "correct"),
        ("no-errors", "sun<8.5; B: rain<4.5; C: sun<10.5; F: rain<2.5", "correct"),
    ],
)
def test_written_splits(id, raw, expected):
    assert outcome(GROW.authored.questions[id], raw) == expected


@pytest.mark.parametrize(
    ("grid", "most", "raw", "slip"),
    [
        (["aabb", "aabb"], 1, "y < 1.5", "no-gain"),
        (["aaabbb"], 1, "x < 1.5", "one-pure-leaf"),
        (["aaaababb"], 1, "x < 6.5", "fewest-errors"),
        (["aabbaa"], 2, "A: x < 1.5; C: x < 2.5", "out-of-splits"),
    ],
)
def test_slips_in_splitting(grid, most, raw, slip):
    question = task_on(grid, f'kind = "splits"\nkey = "grow(dots, {most})"\nmost = {most}')
    assert outcome(question, raw) == slip


@pytest.mark.parametrize(
    ("id", "raw", "expected"),
    [
        ("cheap-leaves", "b", "correct"),
        ("cheap-leaves", "cut at E and B.", "correct"),
        ("cheap-leaves", "None", "bottom-only"),
        ("cheap-leaves", ("B", "C"), "cut-too-much"),
        ("dear-leaves", "none", "cut-too-little"),
        ("dear-leaves", "D", "unreadable"),
        ("dear-leaves", "none, B", "unreadable"),
    ],
)
def test_written_cuts(id, raw, expected):
    assert outcome(PRUNE.authored.questions[id], raw) == expected


def test_trees_that_tie_all_pass():
    cuts = task_on(["aaab"], 'kind = "cuts"\nprice = "0.25"\nkey = "pruned_at(grow(dots), 0.25)"')
    assert [outcome(cuts, raw) for raw in ("A", "none")] == ["correct"] * 2
    splits = task_on(["a.b", "..b"], 'kind = "splits"\nkey = "grow(dots, 1)"')
    assert [x for x in splits.choices() if splits.accepts(x)] == ["x < 1.5", "x < 2.5"]


def test_an_authors_slip_is_one_tree():
    slip = '{ id = "root", value = "cut(grow(dots), grow(dots).A)", feedback = "No." }'
    task = f'kind = "cuts"\nprice = "0"\nkey = "grow(dots)"\nslips = [{slip}]'
    question = task_on(["aabbba"], task)
    assert [outcome(question, raw) for raw in ("A", "C")] == ["root", "cut-too-much"]


def test_a_key_that_cannot_be_right_is_the_authors_fault():
    with pytest.raises(InputError, match="No learner could place this tree"):
        _ = task_on(["aabbaa"], 'kind = "splits"\nkey = "grow(dots)"').key
    question = task_on(["aaab"], 'kind = "cuts"\nprice = "0.5"\nkey = "grow(dots)"')
    assert "Another tree scores less" in next(question.flaws(question))


@pytest.mark.parametrize("variant", VARIANTS)
def test_just_the_best_splits_pass(variant):
    problem = GROW.pose(variant)
    question = problem.questions["first-split"]
    passed = [raw for raw in question.choices() if outcome(question, raw) == "correct"]
    assert passed == [split.name for split in best_splits(problem.value("plants"))]


@pytest.mark.parametrize("variant", VARIANTS)
def test_just_the_cheapest_trees_pass(variant):
    problem = PRUNE.pose(variant)
    tree = problem.value("full")
    forks = [split.node for split in tree.splits]
    sets = list(chain.from_iterable(combinations(forks, n) for n in range(len(forks) + 1)))
    for id, name in (("dear-leaves", "high"), ("cheap-leaves", "low")):
        roots = {cuts: tree.without(cuts).root for cuts in sets}
        scores = {k: x["as_branch"] + problem.value(name) * x["leaves"] for k, x in roots.items()}
        for cuts, score in scores.items():
            passes = outcome(problem.questions[id], cuts or "none") == "correct"
            assert passes == (score == min(scores.values()))
    assert outcome(problem.questions["cheap-leaves"], "none") == "bottom-only"


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_quiz_offers_right_and_wrong_answers_and_names_each_slip(variant):
    grown, pruned = GROW.pose(variant).questions, PRUNE.pose(variant).questions
    for question in grown["no-errors"], pruned["dear-leaves"], pruned["cheap-leaves"]:
        choices = question.choices()
        outcomes = Counter(outcome(question, raw) for raw in choices)
        assert len(set(choices)) == len(choices) >= 4
        assert 0 < outcomes["correct"] <= len(choices) / 2
        assert not outcomes.keys() & {"wrong", "unreadable"}


def test_the_key_is_not_the_choice_with_the_commonest_splits():
    choices = [raw.split("; ") for raw in GROW.authored.questions["no-errors"].choices()]
    for offered in zip(*choices, strict=True):
        assert len(set(Counter(offered).values())) == 1


def test_later_formulas_see_the_learners_own_tree():
    own = "sun<1.5; C: rain<4.5; D: sun<8.5; G: rain<2.5; H: sun<10.5; B: rain<4.5"
    marks, problem = Marker(GROW.authored).mark({"no-errors": own})
    assert marks["no-errors"].status == "correct"
    assert problem.value("no_errors").root["leaves"] == Fraction(7)


def test_a_form_travels_as_data_and_holds_no_key():
    splits = GROW.authored.questions["no-errors"].form
    cuts = PRUNE.authored.questions["dear-leaves"].form
    assert not splits.board.plane.splits
    assert not splits.board.plane.held_out
    assert not cuts.board.plane.cuts
    for form in (splits, cuts):
        assert as_data(from_data(Form, as_data(form))) == as_data(form)
