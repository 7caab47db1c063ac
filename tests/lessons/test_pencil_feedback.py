"""What the three pencil lessons say to a wrong answer."""

import random
from itertools import product

import pytest

from courseware.grading.marking import Marker, mark_one
from tests.lessons.pencil import CP, FIT, LESSONS, LINKS, poser, variants


def written_keys(problem):
    return {id: question.write(question.key) for id, question in problem.questions.items()}


def mark(lesson, task, raw):
    return mark_one(poser(lesson).authored.questions[task], raw)


@pytest.mark.parametrize(
    ("lesson", "task", "typed", "slip"),
    [
        (FIT, "gap", "0.28", "scale"),
        (FIT, "gap", "-28", "sign"),
        (FIT, "gap", "29", "from-perfect"),
        (FIT, "gap", "28.3", "relative-change"),
        (FIT, "gap", "85", "scores-combined"),
        (FIT, "best-gap", "18", "wrong-row"),
        (FIT, "variance", "0.30 - 0.02", "noise-left-in"),
        (FIT, "variance", "0.30 - 0.05", "bias-left-in"),
        (FIT, "variance", "0.30 - 0.02^2 - 0.05", "squared-again"),
        (FIT, "variance", "0.07", "known-parts"),
        (FIT, "variance", "0.48", "square-root"),
        (FIT, "pipeline", "split grow sequence cross-validate score ensemble", "test-steers"),
        (LINKS, "alpha", "0.12", "no-division"),
        (LINKS, "alpha", "0.024", "all-leaves"),
        (LINKS, "alpha", "0.0375", "one-error"),
        (LINKS, "alpha", "0.15 - 0.03/4", "brackets"),
        (LINKS, "alpha", "33.3", "inverted"),
        (LINKS, "alpha-c", "0.033", "one-error"),
        (LINKS, "goes-next", "A", "tie-missed"),
        (LINKS, "goes-next", "B", "tie-missed"),
        (LINKS, "goes-next", "D", "least-error-added"),
        (LINKS, "goes-next", "A B C", "already-cut"),
        (LINKS, "price-e", "0.047", "own-rows"),
        (LINKS, "price-e", "3", "counts-not-rates"),
        (LINKS, "price-e", "0.01", "one-split"),
        (LINKS, "price-g", "0.05 / 4", "whole-tree"),
        (LINKS, "first-cut", "F", "least-error-added"),
        (LINKS, "root-again", "0.07", "stale-price"),
        (LINKS, "root-again", "0.14", "half-updated"),
        (LINKS, "second-cut", "G", "already-cut"),
        (LINKS, "threshold", "0.905", "wrong-side"),
        (LINKS, "threshold", "0.885 * 0.98", "margin-as-share"),
        (LINKS, "threshold", "0.85", "wrong-row"),
        (LINKS, "chosen", "X", "best-not-smallest"),
        (LINKS, "chosen", "Z", "outside"),
        (CP, "root-errors", "140", "commonest-class"),
        (CP, "root-errors", "0.3", "rate-not-count"),
        (CP, "drop", "0.25", "errors-left"),
        (CP, "drop", "0.225", "share-of-all"),
        (CP, "cp", "0.1875", "leaves-not-splits"),
        (CP, "cp", "0.75", "no-division"),
        (CP, "alpha", "0.833", "wrong-way"),
        (CP, "alpha", "0.175", "root-accuracy"),
        (CP, "missing-cp", "0.07", "no-division"),
        (CP, "missing-cp", "0.1", "row-above"),
        (CP, "missing-cp", "0.015", "xerror-column"),
        (CP, "least", "12", "training-error"),
        (CP, "limit", "0.484", "wrong-side"),
        (CP, "limit", "0.622", "margin-scaled"),
        (CP, "one-se-tree", "8", "not-smallest"),
        (CP, "fold-rows", "50", "held-out"),
        (CP, "ccp-alpha", "0", "errors-not-impurity"),
        (CP, "ccp-alpha", "0.0732", "unweighted"),
    ],
)
def test_a_slip_is_named(lesson, task, typed, slip):
    assert mark(lesson, task, typed).slip == slip


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_wrong_option_is_told_why_and_asked_a_question(lesson):
    for problem in [poser(lesson).authored, *variants(lesson)[:10]]:
        for question in problem.questions.values():
            for option in question.options if question.task.kind in ("choice", "several") else ():
                found = mark_one(question, option)
                named = found.slip and found.feedback.endswith("?")
                assert found.status == "correct" or named, (question.id, option)


@pytest.mark.parametrize("lesson", LESSONS)
def test_arbitrary_numbers_are_rarely_named_and_feedback_holds_no_key(lesson):
    rng = random.Random(0)
    for question in poser(lesson).authored.questions.values():
        if question.task.kind == "number":
            size = float(question.key) or 0.03
            marks = [
                mark_one(question, f"{size * 10 ** rng.uniform(-1, 1):.2e}") for _ in range(500)
            ]
            assert sum(each.slip is not None for each in marks) <= 0.05 * len(marks), question.id
            assert not any(char.isdecimal() for slip, _ in question.slips for char in slip.feedback)


@pytest.mark.parametrize(
    ("lesson", "answers"),
    [
        (FIT, {"fit": "underfit", "cause": "bias"}),
        (FIT, {"best-depth": "10", "best-gap": "18"}),
        (FIT, {"variance": "0.01", "remedy": "richer"}),
        (LINKS, {"alpha": "0.12", "meaning": "kept"}),
        (LINKS, {"price-e": "0.06", "first-cut": "F"}),
        (LINKS, {"first-cut": "F", "root-again": "0.08"}),
        (LINKS, {"first-cut": "F", "second-cut": "E"}),
        (LINKS, {"threshold": "0.875", "chosen": "X"}),
        (CP, {"root-errors": "140", "drop": "125/140"}),
        (CP, {"drop": "0.225", "cp": "0.075"}),
        (CP, {"cp": "0.1875", "alpha": "0.05625"}),
        (CP, {"least": "12", "limit": "0.637"}),
        (CP, {"limit": "0.53", "one-se-tree": "5"}),
    ],
)
def test_an_answer_that_follows_from_a_wrong_one_is_told_so(lesson, answers):
    problem = poser(lesson).authored
    marks, _ = Marker(problem).mark(written_keys(problem) | answers)
    assert marks[[*answers][-1]].slip == "follows-through"


def test_any_order_of_cuts_can_be_marked():
    problem = poser(LINKS).authored
    for first, second in product(["root", "E", "F", "G"], repeat=2):
        answers = {"first-cut": first, "second-cut": second, "root-again": "1", "root-last": "1"}
        marks, _ = Marker(problem).mark(answers)
        assert marks["root-again"].status == marks["root-last"].status == "wrong"
