"""The judges of tree code accept every right result, and no other."""

import json
import math
import random
from collections import Counter
from fractions import Fraction
from hashlib import sha256
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom, chi2_contingency, entropy

from courseware.course.calls import result_data
from courseware.course.runs import Run
from courseware.grading.marking import mark_one
from courseware.subject.code import generate
from courseware.subject.code.base import Data
from courseware.subject.code.id3 import RIGHT, Limits, Sides, Table, chi_square, flaw_in, gain
from courseware.subject.labs import chain
from tests.workshop.learners import STYLES, TASKS, bugs, mark_of, marks_of, poser, problem, program


@pytest.mark.parametrize("style", STYLES)
def test_right_programs_pass_in_any_style(style, tmp_path):
    marks = marks_of(program(style), tmp_path, variant=style)
    assert {id: x.feedback for id, x in marks.items() if x.status != "correct"} == {}


USUAL = {
    "changes with chance 3/4": "chance-reversed",
    "slices end early": "window-off-by-one",
    "natural logarithms": "nats",
    "children summed": "unweighted-children",
    "best gain starts at 0": "stops-at-zero-gain",
    "one level too deep": "depth-off-by-one",
    "size by <": "size-off-by-one",
    "Yates": "yates-correction",
    "accuracy": "accuracy",
    "alpha in counts": "alpha-in-counts",
    "one link at a time": "ties-one-at-a-time",
}


@pytest.mark.parametrize("what", USUAL)
def test_the_usual_bugs_are_named(what, tmp_path):
    """`tests.benchmarks.coding` tries them all."""
    bug = next(each for each in bugs("tuning") + bugs("held_out") if each["what"] == what)
    mark = mark_of(bug, tmp_path)
    assert (mark.status, mark.slip) == ("wrong", USUAL[what])


def test_the_smallest_failing_call_is_shown(tmp_path):
    text = program("plain", ("math.log2(p)", "math.log(p)"), ("None, -1", "None, 0"))
    marks = marks_of(text, tmp_path, ["entropy", "fit"])
    assert marks["entropy"].feedback.split("\n")[:2] == [
        "entropy([0, 1])",
        "returned 0.6931472. It should be 1.0.",
    ]
    assert marks["fit"].feedback.startswith("fit([[0], [0], [1], [1]], [0, 1, 0, 1])\nreturned 0.")


def test_gain_and_chi_square_agree_with_scipy():
    for a, c in product(range(1, 5), repeat=2):
        for b, d in product(range(a + 1), range(c + 1)):
            table = np.array([[a - b, b], [c - d, d]])
            children = table.sum(1) @ entropy(table, base=2, axis=1) / (a + c)
            assert gain(Sides(a, b, c, d)) == pytest.approx(
                entropy(table.sum(0), base=2) - children
            )
            if table.sum(0).all() and a < c:
                pearson = chi2_contingency(table, correction=False).statistic
                assert chi_square(Sides(a, b, c, d)) == pytest.approx(pearson)


def every_id3_tree(rows, depth, size):
    """Under every tie-break. Gains are compared exactly, as 2 to the power of n × entropy."""
    counts = Counter(label for _, label in rows)

    def halves(feature):
        return [[row for row in rows if row[0][feature] == value] for value in (0, 1)]

    def spread(half):
        ways = math.prod(count**count for count in Counter(y for _, y in half).values())
        return Fraction(len(half) ** len(half), ways)

    costs = {f: math.prod(map(spread, halves(f))) for f in (0, 1) if all(halves(f))}
    if len(counts) == 1 or not costs or depth == 0 or len(rows) <= size:
        return {label for label in counts if counts[label] == max(counts.values())}
    return {
        (feature, *branches)
        for feature in costs
        if costs[feature] == min(costs.values())
        for branches in product(*(every_id3_tree(x, depth - 1, size) for x in halves(feature)))
    }


def test_exactly_the_trees_of_some_tie_break_pass():
    rng, stumps = random.Random(0), [0, 1, *product((0, 1), repeat=3)]
    trees, tied = [0, 1, *product((0, 1), stumps, stumps)], 0
    for _ in range(40):
        cells = [[rng.randint(0, 1) for _ in range(3)] for _ in range(rng.randint(2, 9))]
        X, y = [row[:2] for row in cells], [row[2] for row in cells]
        depth, size, table = rng.choice([1, 2, 2]), rng.choice([1, 1, 3]), Table(Data(X, y))
        passing = {x for x in trees if not flaw_in(x, table, Limits(depth, size), RIGHT)}
        assert passing == every_id3_tree([*zip(X, y, strict=True)], depth, size)
        tied += len(passing) > 1
    assert tied > 10


def sample(seed):
    """From the labs' generator, which shares no code with the judge's."""
    words = np.random.default_rng(seed).integers(0, 2**63, generate.SAMPLE).astype(np.uint64)
    X, y = chain.rows(words)
    return X.tolist(), y.tolist()


def test_a_right_generator_fails_less_than_once_in_a_million():
    """Each count's chance is tried on the labs' chain, and its exact chance to fail added up."""
    samples = [sample(seed) for seed in range(12)]
    assert all([*map(generate.label, X)] == y for X, y in samples[:2])
    runs = [[*generate.counts(X)] for X, _ in samples]
    for same in zip(*runs, strict=True):
        hits, trials = sum(x.hits for x in same), sum(x.trials for x in same)
        assert same[0]._replace(hits=hits, trials=trials).surprise < 12, same[0].what
    total = 0
    for (trials, chance), count in Counter((x.trials, x.chance) for x in runs[0]).items():
        hits = np.arange(trials + 1)
        surprise = trials * entropy([hits, trials - hits], [[chance], [1 - chance]])
        assert surprise[trials // 3] == pytest.approx(
            generate.Count("", "", trials // 3, trials, chance).surprise
        )
        total += count * binom.pmf(hits[surprise > generate.SURPRISE], trials, chance).sum()
    assert 0 < total < 2 * len(runs[0]) * math.exp(-generate.SURPRISE) < 0.56e-6


@pytest.mark.parametrize("chance", ["0.73", "0.77"])
def test_a_chain_that_is_slightly_out_is_caught(chance, tmp_path):
    marks = marks_of(program("plain", ("0.75", chance)), tmp_path, ["generate"])
    assert marks["generate"].slip == "wrong-chance"


def test_calls_are_stored_by_their_stamp_and_so_never_change():
    questions = problem("3").questions.values()
    made = {x.id: (x.stamp, sha256(x.form.calls.encode()).hexdigest()[:8]) for x in questions}
    assert made == {
        "generate": ("a0b5e0633b02", "9eb2c312"),
        "entropy": ("66604b321846", "45616f2c"),
        "fit": ("1a669e37d8a3", "b7a38476"),
        "limits": ("eaa78292d4e7", "82627d34"),
        "error": ("362a21a36d8c", "2430b748"),
        "path": ("bd7752f96394", "ba7c948a"),
    }
    assert str(poser().dealer.deal(problem("3"))) == "fmbg-rdtr-ykqy-gmqt-mbsf-nxmv-ksqx-ghft"


@pytest.mark.parametrize("id", TASKS)
def test_results_pass_only_on_their_own_variant(id):
    ours, theirs = (problem(variant).questions[id] for variant in ("3", None))
    assert mark_one(ours, ours.key).status == "correct"
    assert mark_one(ours, theirs.key).status == "unreadable"
    if id != "generate":  # Any right sample is right for any seed.
        assert mark_one(ours, theirs.key.replace(theirs.stamp, ours.stamp)).status != "correct"
    fewer = Run(ours.stamp, json.loads(ours.key)["results"][:-1])
    assert mark_one(ours, fewer.write()).status == "unreadable"


VALUES = st.recursive(
    st.sampled_from([0, 1, 2, -1, 0.5, 1.0, 1e308, 10**30, None, "\x1b\ud800\n", [0] * 50]),
    lambda inner: st.lists(inner, max_size=3) | st.tuples(inner, inner, inner),
    max_leaves=8,
)


@settings(max_examples=60)
@given(st.sampled_from(TASKS), st.integers(0, 6), VALUES, st.booleans())
def test_any_result_gets_a_mark(id, place, value, throughout):
    question = problem().questions[id]
    results = json.loads(question.key)["results"]
    for number in range(place, len(results) if throughout else place + 1):
        results[number] = value if isinstance(value, str) else result_data(value)
    mark = mark_one(question, Run(question.stamp, results).write())
    assert mark.status in ("correct", "wrong") or "at most" in mark.feedback
    assert mark.feedback.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    "results",
    [
        "[" * 5000 + "]" * 5000,
        "[" * 60 + "]" * 60,
        '[{"bits":"AA==","shape":[1000000000,1000000000]}]',
        '[{"bits":"","shape":[1000000000,0]}]',
        '[{"bits":"!","shape":[3]}]',
        "[NaN]",
        "[1e999]",
        f"[{'9' * 5000}]",
        f"[{'0,' * 10_000}0]",
        "{}",
        '[],"stop":["mine","x"]',
    ],
    ids=range(11),
)
def test_results_past_a_limit_are_unreadable(results):
    question = problem().questions["entropy"]
    stop = '"stop":["crash","x"]'
    mark = mark_one(question, f'{{"stamp":"{question.stamp}",{stop},"results":{results}}}')
    assert mark.status == "unreadable"
    assert mark_one(question, f'{{"stamp":"{question.stamp}",{stop}}}').status == "wrong"
