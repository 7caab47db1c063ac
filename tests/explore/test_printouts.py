"""cp tables and scikit-learn's text, against the tools that print them."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, export_text

from courseware.explore.model import Settings
from courseware.explore.printouts import is_printout, read_printout
from courseware.explore.views import pictures, score_lines, tree_at
from courseware.figures.layout import count_leaves
from courseware.files import InputError

TABLE = """
Classification tree:
rpart(formula = y ~ ., data = d)

Root node error: 200/500 = 0.4

n= 500

    CP nsplit rel error xerror  xstd
1 0.30      0      1.00   1.00 0.055
2 0.10      1      0.70   0.74 0.051
3 0.04      3      0.50   0.56 0.047
4 0.01      5      0.42   0.53 0.046
"""
TREE = """|--- size <= 5.50
|   |--- weights: [45.00, 5.00] class: apple
|--- size >  5.50
|   |--- a|b <= c <= inf
|   |   |--- weights: [12.00, 3.00] class: apple
|   |--- a|b <= c >  inf
|   |   |--- weights: [3.00, 32.00] class: blood orange
"""


def read(content, **settings):
    content = content.encode() if isinstance(content, str) else content
    assert is_printout(content)
    return read_printout("f.txt", content, Settings(**settings))


def saved_ways(text):
    yield from (text, text.strip("\n"), text * 2, text.replace(" ", "\u00a0"))
    yield from (text.replace("\n", "\r\n").encode("utf-16"), f"> show(it)\n{text}> q()\n")
    for form in ["## {}", "#> {}\n", '[{1}] "{0}"', "12:00:{1} (r) {0}", "\x1b[32m{}\x1b[0m"]:
        yield "".join(form.format(line, n) + "\n" for n, line in enumerate(text.splitlines()))


@pytest.mark.parametrize("content", [*saved_ways(TABLE), TABLE.replace(".", ",")])
def test_a_cp_table_is_put_on_the_scale_of_error_rates(content):
    pruning = read(content)
    assert [step[:6] for step in pruning.steps] == [
        (0.004, 0.01, 6, 0.168, 0.212, 0.0184),
        (0.016, 0.04, 4, 0.2, 0.224, 0.0188),
        (0.04, 0.1, 2, 0.28, 0.296, 0.0204),
        (0.12, 0.3, 1, 0.4, 0.4, 0.022),
    ]
    assert (pruning.measure, pruning.choices) == ("error rate", {"least error": 0, "1-SE": 1})


def test_a_cp_table_says_what_it_lacks():
    bare = read(TABLE[TABLE.index("    CP") :])
    assert (bare.measure, bare.steps[0].training_error) == ("relative error", 0.42)
    assert "Root node error" in bare.notes[1]
    unscored = read("\n".join(line[:24] for line in TABLE.splitlines()))
    assert (unscored.choices, unscored.steps[0].cv_error) == ({}, None)
    assert read(TABLE.replace("d)", "d, weights = w)")).measure == "mean loss"
    assert read(TABLE.replace("d)", 'd, parms = list(split = "gini"))')).measure == "error rate"
    assert read(TABLE.replace("Classification", "Regression")).measure == "mean deviance"
    assert [row[0] for row in tree_at(bare, 1).rows] == ["", "▶", "", ""]


def test_a_cp_that_does_not_fit_its_errors_is_pointed_out():
    exact, inexact = read(TABLE), read(TABLE.replace("3 0.04", "3 0.02"))
    assert "line 12 is not the price" in inexact.notes[-1]
    assert score_lines(exact, pictures(exact).staircase)
    assert not score_lines(inexact, pictures(inexact).staircase)


@pytest.mark.parametrize("content", [*saved_ways(TREE), f"Out[3]: {TREE!r}"])
def test_export_text_gives_the_pencil_path(content):
    pruning = read(content)
    # The lower split saves 15 − 6 errors, and the root's 40 − 20.
    assert [step[:4] for step in pruning.steps] == [
        (0, 0, 3, 0.11),
        (0.09, 0.225, 2, 0.2),
        (0.2, 0.5, 1, 0.4),
    ]
    assert tree_at(pruning, 0).root.children[1].label == "a|b <= c is not missing"
    assert tree_at(pruning, 1).root.children[1][:2] == ("blood orange", "15/50 wrong")


def sample(seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(150, 3))
    y = np.digitize(X[:, 0] + random.normal(size=150), [0, 1][: 1 + seed % 2])
    X[random.random(X.shape) < 0.1 * (seed % 3 == 0)] = np.nan
    return X, y, random.integers(1, 9, 150) / 4 if seed > 3 else None


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("seed", range(6))
def test_priced_by_impurity_it_gives_scikit_learns_own_trees(seed, criterion):
    X, y, weights = sample(seed)
    model = DecisionTreeClassifier(criterion=criterion, random_state=0).fit(X, y, weights)
    text = export_text(model, show_weights=True, max_depth=model.get_depth(), spacing=1 + seed)
    pruning = read(text, by="impurity", criterion=criterion)
    theirs = model.cost_complexity_pruning_path(X, y, weights).ccp_alphas
    assert [step.alpha for step in pruning.steps] == pytest.approx(np.unique(theirs.round(12)))
    for at in range(0, len(pruning.steps), 5):
        step = pruning.steps[at]
        model.set_params(ccp_alpha=step.alpha + 1e-9).fit(X, y, weights)
        assert step.leaves == model.get_n_leaves() == count_leaves(tree_at(pruning, at).root)
        assert step.training_error == pytest.approx(1 - model.score(X, y, weights))


def test_what_export_text_left_out_is_named():
    X, y, _ = sample(1)
    model = DecisionTreeClassifier(random_state=0).fit(X, y)
    for text, message in [
        (export_text(model), "not its rows in each class.*show_weights=True"),
        (export_text(model, show_weights=True, max_depth=2), ":4: .* stopped at its max_depth"),
        (export_text(DecisionTreeRegressor().fit(X, y)), "neither its rows nor its error"),
    ]:
        with pytest.raises(InputError, match=message):
            read(text)
    lone = export_text(model.set_params(ccp_alpha=1).fit(X, y), show_weights=True)
    assert [step.leaves for step in read(lone).steps] == [1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLE[:-9], ":13: This line is cut short"),
        (TABLE.replace("3 0.04", "5 0.04"), ":12: Row 3 should come here"),
        (TABLE.replace("0.04", "0.40"), ":12: nsplit should rise"),
        (TABLE[: TABLE.index("1 0.30")], ":9: No row of numbers"),
        (TABLE[: TABLE.index("n= ")], "no heading"),
        (TABLE.replace("/500", "/0"), "root's error"),
        (TREE[: TREE.index("|   |--- a|b <= c >")], ":5: The tree stops here"),
        (TREE[: TREE.index("class: blood")], ":7: This line is cut short"),
        (TREE.partition("\n")[2], ":1: This line is cut short, or a line before it is missing"),
        (TREE.replace(">  5.50", ">  6.50"), ":3: This is not the other side"),
        (TREE.replace("12.00, ", ""), ":5: This leaf has another number of classes"),
        (TREE + "|   |--- x <= 1", ":8: This line comes after the tree has ended"),
        ("|--- weights: [0.25, 0.75] class: 1", "they are shares"),
        ("|--- weights: [0, 0] class: 1", "printed as 0"),
    ],
)
def test_damage_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_data_file_is_no_printout():
    assert not is_printout(b"| a | b |\n|---|---|\n| 1 | x <= 2 |\nCP,nsplit,rel error\n")
