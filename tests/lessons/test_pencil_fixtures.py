"""Whole trees and cp tables, as an author meets them."""

import random
from fractions import Fraction as F
from itertools import pairwise

import pytest

from courseware.course.fields import Expression
from courseware.course.variants import Poser
from courseware.figures.text import as_text
from courseware.files import InputError
from courseware.subject.quantities.effective_alpha import weakest
from courseware.subject.quantities.whole_tree import after_cuts
from courseware.view.handout import shown_fixtures
from tests.samples import lesson_with, load

TASK = 'kind = "number"\nkey = "a"\nshow = ["it"]'
STUMP = {"top": (20, 8, "lo", "hi"), "lo": (12, 2), "hi": (8, 2)}
# From a table that rpart printed for its kyphosis data.
KYPHOSIS = [(0, 1, 1), (1, 0.82353, 0.88235), (4, 0.76471, 0.94118)]
TABLE = [(0, 1, 1), (1, 0.6, 0.7), (3, 0.5, 0.65)]


def tree(nodes, more=""):
    rows = ",\n".join(
        f'{{ name = "{name}", cases = {cases}, errors = {errors}, children = {children} }}'
        for name, (cases, errors, *children) in nodes.items()
    )
    return poser(f'kind = "tree"\n{more}\nnodes = [\n{rows}]')


def table(rows, more="", root="cases = 81\nroot_errors = 17"):
    lines = ",\n".join(f"{{ nsplit = {n}, rel_error = {r}, xerror = {x} }}" for n, r, x in rows)
    return poser(f'kind = "cp-table"\n{root}\n{more}\nrows = [\n{lines}]')


def poser(fixture):
    return Poser(load(lesson_with(TASK, fixtures=f"[fixtures.it]\n{fixture}")))


def value(posed, formula):
    return posed.authored.scope.value_of(Expression.read(formula))


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"lo": (11, 2)}, "top has 20 cases, but lo and hi have 11 + 8"),
        ({"lo": (12, 7)}, "top has 8 errors, but lo and hi have 7 + 2"),
        ({"top": (20, 11, "lo", "hi")}, "lo has 10 cases of one class, so top"),
        ({"hi": (8, 8)}, "hi has 8 errors in 8 cases"),
        ({"top": (20, 8, "lo")}, "top needs two children"),
        ({"top": (20, 8, "lo", "hii")}, "top has the child hii"),
        ({"top": (20, 8, "lo", "lo")}, "lo is a child twice"),
        ({"hi": (8, 2, "top", "x"), "x": (1, 0)}, "top comes first"),
        ({"x": (4, 1, "x", "y"), "y": (1, 0)}, "x does not hang from top"),
        ({"root": (1, 0)}, "The root comes first"),
        ({"errors": (1, 0)}, "errors names two rows, or a row and a column"),
    ],
)
def test_a_tree_that_does_not_add_up_is_refused_by_node(change, said):
    with pytest.raises(InputError) as caught:
        tree(STUMP | change)
    (fault,) = caught.value.faults
    assert said in fault.message
    assert fault.line


TWINS = {
    "root": (40, 20, "p", "q"),
    **{"p": (20, 4, "p1", "p2"), "p1": (18, 2), "p2": (2, 0)},
    **{"q": (20, 4, "q1", "q2"), "q1": (18, 2), "q2": (2, 0)},
}


def test_links_that_tie_go_in_one_cut():
    twins = tree(TWINS)
    assert value(twins, "weakest(it).name") == ["p", "q"]
    assert value(twins, "tree_path(it).leaves") == [4, 2, 1]
    assert value(twins, "tree_path(it).alpha") == [0, F(2, 40), F(12, 40)]
    assert value(twins, "pruned_at(it, 0.05).root.leaves") == 2
    assert value(twins, "pruned_at(it, 0.049).root.leaves") == 4
    assert value(twins, "stopped(it, 0.05).root.leaves") == 4
    assert value(twins, "stopped(it, 0.051).root.leaves") == 2
    with pytest.raises(InputError, match="p and q tie"):
        tree(TWINS, "vary = true")


def test_a_split_that_saves_nothing_goes_at_a_price_of_nothing():
    idle = tree(STUMP | {"top": (20, 4, "lo", "hi")})
    assert value(idle, "effective_alpha(top)") == 0
    assert value(idle, "path(tree_path(it)).leaves") == [1]


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("effective_alpha(lo)", "lo is a leaf"),
        ("cut(it, lo)", "lo does not split"),
        ("after_cuts(it, 2)", "down to its root after 1"),
        ("cut(a, top)", "needs a tree"),
    ],
)
def test_a_misused_tree_says_how(formula, said):
    with pytest.raises(InputError, match=said):
        value(tree(STUMP), formula)


def grown(rng, leaves):
    """A random two-class tree, root first."""
    parts = [(f"n{i}", rng.randint(1, 30), rng.randint(0, 30)) for i in range(leaves)]
    nodes = {name: (a + b, min(a, b)) for name, a, b in parts}
    while len(parts) > 1:
        (left, a, b), (right, c, d) = (parts.pop(rng.randrange(len(parts))) for _ in range(2))
        parts.append((name := f"n{len(nodes)}", a + c, b + d))
        nodes[name] = (a + b + c + d, min(a + c, b + d), left, right)
    return dict(reversed(nodes.items()))


def test_any_tree_varies_soundly():
    rng, tried = random.Random(0), 0
    while tried < 25:
        try:
            posed = tree(grown(rng, rng.randint(2, 8)), "vary = true")
        except InputError as error:
            if "tie as the weakest" in str(error):
                continue
            raise
        tried += 1
        steps = posed.authored.value("it").steps
        for variant in "abc":
            new = posed.pose(variant).value("it")
            tree({name: (n.cases, n.errors, *n.children) for name, n in new.grown.items()})
            assert len(new.steps) == len(steps)
            assert (new.steps[0][0] == 0) == (steps[0][0] == 0)
            for count, (alpha, names) in enumerate(new.steps):
                assert [link.name for link in weakest(after_cuts(new, count).rows)] == names
                assert len(names) == 1
                assert (alpha * new.root["cases"]).denominator == 1


def test_a_table_has_the_cp_and_xstd_that_rpart_prints():
    rows = table(KYPHOSIS).authored.value("it")
    assert list(map(float, rows["cp"])) == pytest.approx([0.176471, 0.019608, 0.01], abs=5e-6)
    assert list(map(float, rows["xstd"])) == pytest.approx([0.21559, 0.20565, 0.21078], abs=5e-4)
    assert rows["leaves"] == [1, 2, 5]


def test_cp_and_alpha_convert_both_ways():
    posed = table(TABLE)
    assert value(posed, "absolute(0.25, 60, 200)") == F("0.075")
    assert value(posed, "relative(0.075, 60, 200)") == F("0.25")
    assert value(posed, "standard_error(0.12, 100)") == pytest.approx(0.0325, abs=1e-5)


@pytest.mark.parametrize(("column", "hidden"), [("cp", "0.0625"), ("xerror", "0.7125")])
def test_a_blank_cell_is_in_neither_the_figure_nor_the_data(column, hidden):
    rows = [(0, 1, 1), (1, 0.6, 0.7125), (3, 0.475, 0.65)]
    assert hidden in as_text(table(rows).authored.value("it").draw())
    problem = table(rows, f'blank = {{ row = 2, column = "{column}" }}').authored
    text, data = as_text(problem.value("it").draw()), shown_fixtures(problem)["it"]
    assert "?" in text
    assert hidden not in text + str(data)
    assert data["rows"][1][column] is None
    assert problem.value("it")["blank"][column] == F(hidden)


@pytest.mark.parametrize(
    ("rows", "more", "said"),
    [
        (TABLE[1:], "", "The first row is the root"),
        ([*TABLE, (3, 0.4, 0.7)], "", "Row 4 needs more splits"),
        ([*TABLE, (4, 0.1, 0.7)], "", "row 2's is 0.05 and the next is 0.4"),
        ([*TABLE, (9, 0.4, 9)], "", "Row 4's xerror is more errors than cases"),
        ([*TABLE, (9, -0.4, 1)], "", "Row 4 has a negative number"),
        (TABLE, "stop = 0.05", "Change stop"),
        (TABLE, "blank = { row = 4 }", "There is no row 4"),
        (TABLE, 'vary = true\norigin = "measured"', "Only an illustrative table"),
    ],
)
def test_a_table_that_rpart_could_not_print_is_refused(rows, more, said):
    with pytest.raises(InputError, match=said):
        table(rows, more)


@pytest.mark.parametrize("count", range(2, 8))
def test_any_table_varies_soundly(count):
    posed = table([(2 * n, round(0.7**n, 6), 1) for n in range(count)], "vary = true\nstop = 0.02")
    for variant in range(40):
        rows = posed.pose(str(variant)).value("it")
        assert len(rows.rows) == count
        assert rows["xerror"][0] == 1
        assert all(a > b for a, b in pairwise(rows["cp"]))
        assert all(b - a > 1 for a, b in pairwise(rows["nsplit"]))
        assert all(row["xerror"] >= row["rel_error"] > 0 for row in rows.rows)
        best, second, *_ = sorted(rows.rows, key=lambda row: row["xerror"])
        assert best["xerror"] < second["xerror"]
        assert best["xerror"] + best["xstd"] not in rows["xerror"][: rows.rows.index(best)]
