"""Lists item by item, the statistics, and an author's own functions."""

import json
import math
import random
import statistics
import tomllib
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest
from jsonschema import Draft202012Validator
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from courseware.arithmetic.formulas import parse
from courseware.arithmetic.operations import FormulaError
from courseware.authoring.checking import check_file
from courseware.authoring.schema import lesson_schema
from courseware.course.variants import Poser
from courseware.grading.marking import mark_one
from tests.samples import lesson_with, load, pose

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "regression-split.toml"
VALUES = """
xs = [1, 2, 3, 4]
ys = [2, 4, 9, 9]
ps = [0, 0.25, 0.25, 0.5]
left = [3, 1]
right = [1, 7]
nines = "ys == 9"
both = "ys != 4 and xs < 3"
median = 3
children = "(4 * entropy(left) + 8 * entropy(right)) / 12"
gain = "entropy(left + right) - children"
"""
PARTS = """
[functions]
"lg(x)" = "ln(x) / ln(2)"
"h(p)" = "0 if p == 0 else -p * log2(p)"
"guarded(p)" = "0 if p == 0 else lg(p)"
"part(counts)" = "sum(counts) / 12 * gini(counts)"
"shifted(xs)" = "xs + middle()"
"middle()" = "mean(xs)"
[fixtures.sides]
kind = "scores"
rows = [
  { name = "L", share = "{1 / 3}", mixed = "{gini(left)}" },
  { name = "R", share = "{2 / 3}", mixed = "{gini(right)}" },
]
"""


def question(key):
    text = lesson_with(f'kind = "number"\nkey = "{key}"', values=VALUES, fixtures=PARTS)
    return pose(text).questions["q1"]


SCOPE = question("median").scope


def value(formula, **lists):
    names = {name: [F(int(x)) for x in each] for name, each in lists.items()}
    return SCOPE.bind(names).compute(parse(formula))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("-xs + 10", [9, 8, 7, 6]),
        ("xs * (ys == 9)", [0, 0, 3, 4]),
        ("1 < xs <= 3", [False, True, True, False]),
        ("ys[not xs < 3 or xs == 1]", [2, 9, 9]),
        ("ys[xs in [1, 4]]", [2, 9]),
        ("xs[nines]", [3, 4]),
        ("both", [True, False, False, False]),
        ("(1 / ps)[ps > 0]", [4, 4, 2]),
        ("sum(ps > 0 and 1 / ps > 3)", 2),
        ("round(guarded(ps), 9)", [0, -2, -2, -1]),
        ("choose(4, xs)", [4, 6, 4, 1]),
        ("shifted(10)", F(25, 2)),
        ("median(xs) * median", F(15, 2)),
        ("sides.rows[sides.share > 0.5].name", ["R"]),
    ],
)
def test_values(formula, expected):
    assert value(formula) == expected


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("xs == xs", True),
        ("xs != ys", True),
        ("xs == [1, 2]", False),
        ("xs == 1", False),
        ("nines", False),
        ("xs in [xs]", True),
        ("not xs == ys and ys == ys", True),
        ("2 * sum(xs if xs == [1, 2, 3, 5] else ys) == 48", True),
    ],
)
def test_whole_lists_still_compare_to_one_answer(formula, expected):
    assert value(formula) is expected


@pytest.mark.parametrize(
    "formula",
    [
        *["xs + left", "ys[left > 1]", "ys[xs]", "1 / ps", "sum(1 / ps)", "[1 / ps]", "[xs] + 1"],
        *["count(1 / ps)", "1 / ps == xs", "xs[1 / ps > 1]", "lg(ps)", "gini(0, 0)", "sd(1)"],
        *["gini(-1, 3)", "median([])", "choose(10 ^ 9, 10 ^ 8)", "repeat(10 ^ 9, 1)"],
        "entropy(repeat(101, 1))",
    ],
)
def test_refusals(formula):
    with pytest.raises(FormulaError):
        value(formula)


@pytest.mark.parametrize("seed", range(25))
def test_lists_agree_with_numpy_and_statistics(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.integers(-9, 10, (2, rng.integers(2, 30)))
    n, k = map(int, rng.integers(0, 40, 2))
    expected = {
        "sum((a - mean(a)) ^ 2)": a.var() * len(a),
        "rss(a)": a.var() * len(a),
        "sd(a)": statistics.stdev(a.tolist()),
        "median(a)": np.median(a),
        "mean(a == b or a > 3)": np.mean((a == b) | (a > 3)),
        "sum((a * b)[a < b])": (a * b)[a < b].sum(),
        "sum(a / b if abs(b) > 0 else a)": np.where(b != 0, a / np.where(b, b, 1), a).sum(),
        "sum(a / sqrt(b ^ 2 + 1))": (a / np.sqrt(b**2 + 1)).sum(),
        f"choose({n}, {k})": math.comb(n, k),
    }
    assert {x: float(value(x, a=a, b=b)) for x in expected} == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(10))
def test_impurities_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.permutation(20), rng.integers(0, 4, 20)
    for name in ("gini", "entropy"):
        tree = DecisionTreeClassifier(criterion=name, max_depth=1).fit(x[:, None], y).tree_
        found = value(f"{name}(counts)", counts=np.bincount(y, minlength=5))
        assert float(found) == pytest.approx(tree.impurity[0])
    tree = DecisionTreeRegressor(max_depth=1).fit(x[:, None], y).tree_
    cut = tree.threshold[0]
    found = value(f"rss(y[x < {cut}]) + rss(y[x > {cut}])", x=x, y=y)
    assert float(found) == pytest.approx((tree.impurity * tree.n_node_samples)[1:].sum())


def test_a_sum_of_many_unlike_fractions_stays_short():
    found = value("sum(1 / sqrt(a))", a=range(1, 1001))
    assert float(found) == pytest.approx(sum(n**-0.5 for n in range(1, 1001)))


@pytest.mark.parametrize(
    ("key", "answer", "slip"),
    [
        ("entropy(left)", "0.562", "nats"),
        ("gain", "0.198", "nats"),
        ("gain", "0.241", "unweighted"),
        ("round(100 * gain, 2)", "24.09", "unweighted"),
        ("part(left) + part(right)", "0.297", "unweighted"),
        ("part(left) + part(right)", "0.594", "unweighted"),
        ("sum(sides.share * sides.mixed)", "0.297", "unweighted"),
        ("0.3 * gini(0.5, 0.5) + 0.7 * gini(0.1, 0.9)", "0.34", "unweighted"),
        ("rss(ys)", "9.5", "divided-by-n"),
        ("rss(ys[xs < 2]) + rss(ys[xs >= 2])", "4.17", "divided-by-n"),
        ("rss(ys[xs < 2]) + rss(ys[xs >= 2])", "5.56", "divided-by-n"),
        ("sd(ys)", "3.082", "divided-by-n"),
        ("sum(h(ps))", "1.04", "log-base"),
        ("-sum(xs / 10 * log2(xs / 10))", "1.28", "log-base"),
        ("sum((ys - mean(ys)) ^ 2)", "9.5", "total-or-mean"),
        ("sum(ys[xs < 3])", "15", "boundary"),
        ("sum(ys[xs < 3])", "18", "other-side"),
        ("shifted(7)", "4.5", "wrong-operation"),
    ],
)
def test_slips(key, answer, slip):
    assert mark_one(question(key), answer).slip == slip


@pytest.mark.parametrize(
    ("key", "steps"),
    [
        (
            "sum((ys - mean(ys)) ^ 2)",
            [
                "The mean of 2, 4, 9 and 9 = 6",
                "(ys − 6)^2, item by item: 16, 4, 9 and 9",
                "The total of 16, 4, 9 and 9 = 38",
            ],
        ),
        (
            "mean(nines)",
            [
                "nines is ys = 9, item by item: no, no, yes and yes",
                "The test holds for 2 of the 4. 2 ÷ 4 = 0.5",
            ],
        ),
        ("max((1 / ps)[ps > 0.3])", ["1 ÷ ps where ps > 0.3: 2", "The greatest of 2 = 2"]),
        ("2 * h(0.25)", ["h(0.25) = −p × log2(p) = −0.25 × log2(0.25) = 0.5", "2 × 0.5 = 1"]),
        ("gini(left)", ["Gini of 3 and 1 = 1 − ((3/4)² + (1/4)²) = 0.375"]),
    ],
)
def test_working(key, steps):
    assert question(key).working() == steps


def variants(key, values, brief="Brief."):
    text = lesson_with(f'kind = "number"\nkey = "{key}"', values=values).replace("Brief.", brief)
    return list(map(Poser(load(text)).pose, map(str, range(40))))


DRAWN = 'ys = { value = [1, 2, 9], vary = "repeat(3, between(1, 6))" }'
SMALL = 'a = { value = 1, vary = "between(0, 2)" }'


def test_repeat_draws_each_item():
    drawn = [problem.value("ys") for problem in variants("sum(ys)", DRAWN)]
    assert {len(set(each)) for each in drawn} >= {2, 3}
    assert {item for each in drawn for item in each} == set(range(1, 7))


def test_an_undefined_draw_is_dealt_again():
    assert {each.value("a") for each in variants("1 / a", SMALL)} == {1, 2}
    assert all(min(each.value("ys")) < 3 for each in variants("mean(ys[ys < 3])", DRAWN))
    assert all(min(x.value("ys")) < 3 for x in variants("sum(ys)", DRAWN, "{mean(ys[ys < 3])}"))


def test_a_variant_that_could_be_marked_keeps_its_numbers():
    assert {each.value("a") for each in variants("a + 1", SMALL, "{1 / a}")} == {0, 1, 2}


def faults(folder, key, functions="", values="a = 6\nxs = [1, 2]", brief="Brief."):
    """Each fault's message, with the text of the line that it blames."""
    task = f'kind = "number"\nkey = "{key}"'
    text = lesson_with(task, values=values, fixtures=f"[functions]\n{functions}")
    path = folder / "sample.toml"
    path.write_text(text := text.replace("Brief.", brief), encoding="utf-8")
    return [(text.splitlines()[x.line - 1], x.message) for x in check_file(path, 20)]


@pytest.mark.parametrize(
    ("key", "functions", "line", "words"),
    [
        ("f(a)", '"f(x)" = "f(x - 1)"', '"f(x)"', "may not call itself"),
        ("f(a)", '"f(x)" = "g(x)"\n"g(x)" = "f(x)"', '"', "may not call itself"),
        ("f(a)", 'f = "2 * x"', "f =", '"half(x)"'),
        ("f(a)", '"f(x)" = "2 x"', '"f(x)"', "cannot be read"),
        ("f(a)", '"f(x)" = "2 * y"', '"f(x)"', "Nothing is named y"),
        ("f(a, a)", '"f(x, x)" = "x"', '"f(x, x)"', "same name"),
        ("f(a)", '"f(y)" = "y"\n"f(x)" = "x"', '"f(y)"', "Two functions"),
        ("f(a)", '"f(x)" = "between(1, x)"', '"f(x)"', "draws at random"),
        ("a", '"gini(p)" = "p"', '"gini(p)"', "already a quantity"),
        ("f(a, a)", '"f(x)" = "x"', "key", "Write f(x)"),
        ("f + a", '"f(x)" = "x"', "key", "It is a function"),
        ("hlaf(a)", '"half(x)" = "x / 2"', "key", "Did you mean half?"),
        ("f(3)", '"f(x)" = "x / 2"', "key", "This key is typed"),
        ("f(a)", '"f(x)" = "x.y"', "key", "In the function f(x)"),
        ("sum(a if xs == 1 else 2)", "", "key", "compares a whole list"),
        ("count(xs > 1)", "", "key", "write sum("),
        ("sum(xs + [1, 2, 3])", "", "key", "2 and 3 items"),
        ("sum(x for x in xs)", "", "key", "no `for`"),
        ("choose(a, 2, 3)", "", "key", "one_of"),
    ],
)
def test_a_mistake_gets_one_fault_with_its_line(tmp_path, key, functions, line, words):
    ((blamed, message),) = faults(tmp_path, key, functions)
    assert blamed.startswith(line)
    assert words in message


@pytest.mark.parametrize("vary", ["choose(2, 5)", "repeat(6, 2)"])
def test_a_vary_that_draws_nothing(tmp_path, vary):
    ((_, message),) = faults(tmp_path, "a", values=f'a = {{ value = 2, vary = "{vary}" }}')
    assert "one_of" in message


@pytest.mark.parametrize(("key", "brief"), [("f(a)", "{a / 2}"), ("a / 2", "{f(a)}")])
def test_a_leak_is_seen_through_a_function(tmp_path, key, brief):
    ((line, message),) = faults(tmp_path, key, '"f(x)" = "x / 2"', brief=brief)
    assert line.startswith("brief")
    assert "shows the key of q1" in message


DOUBLING = '"f0(x)" = "x"\n' + "".join(f'"f{n + 1}(x)" = "f{n}(x) + f{n}(x)"\n' for n in range(30))


@pytest.mark.parametrize(
    ("key", "functions"),
    [
        ("f30(a)", DOUBLING),
        ("f8(sum(repeat(9000, a))) + sum(f8(repeat(9000, a)))", DOUBLING),
        ("sum(repeat(999, sum(repeat(999, sum(repeat(999, a))))))", ""),
    ],
    ids=["functions", "lists", "repeats"],
)
def test_work_that_multiplies_is_refused(tmp_path, key, functions):
    ((_, message),) = faults(tmp_path, key, functions)
    assert "too many steps" in message


def test_the_schema_describes_functions():
    validator = Draft202012Validator(json.loads(lesson_schema()))
    lesson = tomllib.loads(EXAMPLE.read_text("utf-8"))
    assert validator.is_valid(lesson)
    assert not validator.is_valid(lesson | {"functions": {"half": "x / 2"}})
    assert not validator.is_valid(lesson | {"functions": {"half(x)": {"formula": "x / 2"}}})


def test_the_example_is_short_sound_and_right():
    text = EXAMPLE.read_text("utf-8")
    assert len(text.splitlines()) < 80
    assert check_file(EXAMPLE, 30) == []
    for variant in None, *map(str, random.Random(1).sample(range(999), 5)):
        problem = pose(text, variant)
        rents = np.array(problem.value("rents"), float)
        for id, count in ("at-low", 2), ("at-high", 4):
            expected = sum(side.var() * len(side) for side in np.split(rents, [count]))
            assert float(problem.questions[id].key) == pytest.approx(expected)
