import random
from collections import Counter
from fractions import Fraction as F
from itertools import pairwise

import pytest

from courseware.course.variants import Poser
from courseware.grading.marking import Marker, mark_one
from tests.samples import MAIN, load, pose

PROBLEM = pose()
PRICES = ["price-1", "price-2", "price-3"]


def mark(task, text):
    return mark_one(PROBLEM.questions[task], text)


def test_keys():
    keys = [question.key for question in PROBLEM.questions.values()]
    assert keys == [F(2, 375), F(13, 1000), F(54, 1000), ("T0", "T1", "T2", "T3")]
    assert PROBLEM.prediction.key == "4"


def test_the_sixteen_scores():
    (chart,) = PROBLEM.figures(PROBLEM.questions["grid"].task.show)
    assert chart.table.rows[0] == ["T0", "0.1820", "0.2300", "0.3100", "0.6300"]


@pytest.mark.parametrize(
    ("task", "right", "wrong"),
    [
        ("price-1", ["0.005833", "0.005", "2/375 - 0.0005"], ["0.00483", "0.005834"]),
        ("price-2", ["0.0125", "0.0135"], ["0.01351", "0.012499999999999999999"]),
    ],
)
def test_the_tolerance_is_exact_and_inclusive(task, right, wrong):
    assert {mark(task, text).status for text in right} == {"correct"}
    assert {mark(task, text).status for text in wrong} == {"wrong"}


@pytest.mark.parametrize(
    ("task", "text", "slip"),
    [
        ("price-1", "0.016", "no-division"),
        ("price-1", "0.002", "one-tree-leaves"),
        ("price-2", "0.0087", "one-tree-leaves"),
        ("price-2", "0.009", "one-tree-leaves"),
        ("price-2", "0.0065", "leaves-minus-one"),
        ("price-2", "-0.013", "sign"),
        ("price-2", "0.004", "validation-as-error"),
        ("price-2", "0.0084", "not-neighbours"),
        ("price-2", "0.0335", "not-neighbours"),
        ("price-2", "1.3", "percentage-points"),
        ("price-3", "0.18", "relative-cp"),
        ("price-2", "0.01", "early-rounding"),
        ("price-3", "0.055", "early-rounding"),
        ("price-1", "187.5", "inverted"),
        ("price-2", "0.054", "other-box"),
        ("price-3", "0.216", "multiplied"),
        ("price-3", "0.045", "transposed"),
        ("grid", ("T0",) * 4, "no-penalty"),
    ],
)
def test_slips_are_named(task, text, slip):
    assert mark(task, text).slip == slip


@pytest.mark.parametrize("task", PRICES)
def test_arbitrary_numbers_are_rarely_named(task):
    rng = random.Random(0)
    marks = [mark(task, f"{rng.uniform(0, 0.2):.4f}") for _ in range(600)]
    assert sum(each.slip is not None for each in marks) <= 0.05 * len(marks)


def test_no_feedback_holds_a_number():
    for task in PRICES:
        for slip, _ in PROBLEM.questions[task].slips:
            assert not any(map(str.isdigit, slip.feedback.replace("− 1", "")))


def test_a_grid_that_follows_from_wrong_prices_is_told_so():
    answers = dict(zip(PRICES, ["0.016", "0.026", "0.108"], strict=True))
    marks, _ = Marker(PROBLEM).mark(answers | {"grid": ("T0", "T0", "T1", "T2")})
    assert marks["grid"].slip == "follows-through"


def test_everything_follows_an_edited_error():
    edited = pose(MAIN.replace("error = 0.166", "error = 0.174").replace("0.788", "0.799"))
    assert [edited.questions[task].key for task in PRICES[:2]] == [F(8, 1000), F(9, 1000)]
    assert edited.questions["grid"].key == ("T0", "T2", "T2", "T3")
    assert "0.174" in edited.questions["price-1"].working()[0]
    verdict = " ".join(edited.text(edited.lesson.verdict).split())
    assert "**T2** (0.799). It is kept by the prices from 0.009 up to 0.054" in verdict
    staircase = edited.figures(edited.lesson.verdict_show)[0]
    assert [stair.alpha * 1000 for stair in staircase.stairs] == [0, 8, 9, 54]


def test_a_subtree_that_leaves_the_path_changes_the_outcome():
    edited = pose(MAIN.replace("error = 0.166", "error = 0.190"))
    assert edited.prediction.key == "3"
    assert "No price keeps T1" in edited.text(edited.lesson.verdict)


def test_variants_are_well_posed_and_not_guessable():
    poser, grids = Poser(load(MAIN)), Counter()
    for variant in range(300):
        problem = poser.pose(str(variant))
        rows = problem.value("subtrees").rows
        prices = [
            (b["error"] - a["error"]) / (a["leaves"] - b["leaves"]) for a, b in pairwise(rows)
        ]
        assert prices == [problem.questions[task].key for task in PRICES]
        assert all((1000 * price).denominator == 1 for price in prices)
        assert all(high - low > F(1, 1000) for low, high in pairwise(prices))
        assert all(0 < row["error"] < 1 - row["validation"] < 0.65 for row in rows)
        grid = problem.questions["grid"].key
        for alpha, winner in zip(problem.value("alphas"), grid, strict=True):
            scores = sorted((row["error"] + alpha * row["leaves"], row.name) for row in rows)
            assert scores[0][1] == winner
            assert scores[0][0] < scores[1][0]
        grids[grid] += 1
    assert max(grids.values()) < 300 / 10


# Leaves; then training errors, validation accuracies and the grid's prices, in thousandths.
GOLDEN = {
    "Ada": ([8, 5, 3, 1], [150, 171, 213, 295], [704, 722, 745, 685], [31, 6, 42, 17]),
    "2": ([8, 6, 4, 1], [40, 46, 76, 205], [922, 931, 906, 767], [6, 2, 54, 1]),
    "Zoë Ng": ([11, 7, 5, 1], [90, 126, 176, 368], [825, 848, 809, 626], [23, 55, 32, 66]),
}


@pytest.mark.parametrize("variant", GOLDEN)
def test_a_variant_never_changes(variant):
    problem = pose(variant=variant)
    table = problem.value("subtrees")
    rates = (table["error"], table["validation"], problem.value("alphas"))
    assert (table["leaves"], *([1000 * x for x in each] for each in rates)) == GOLDEN[variant]


def test_the_chart_says_where_its_numbers_come_from():
    (chart,) = PROBLEM.figures(PROBLEM.questions["grid"].task.show)
    assert chart.note == chart.table.note
    assert chart.note.startswith("Illustrative")


def test_a_guess_of_nothing_is_not_blamed_on_rounding():
    assert mark("price-1", "0").slip is None
