import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from courseware.explore.data_file import read_data
from courseware.explore.model import (
    Settings,
    fit,
    fit_ensembles,
    next_depth,
    next_min_size,
    why_not_comparable,
)
from courseware.explore.views import compare, pictures
from courseware.figures.stairs import index_at
from courseware.subject.labs.data import penguins


@pytest.mark.parametrize("target", ["sex", "body_mass_g"])
def test_each_step_has_the_errors_of_its_own_tree(target):
    data = penguins(target)
    pruning = fit(data, Settings(depth=4))
    grown = pruning.fit
    assert sorted([*grown.training, *grown.held_out]) == list(range(333))
    for index, step in enumerate(pruning.steps):
        guess = grown.path.tree(index).predict(data.X)
        loss = guess != data.y if data.classes else (guess - data.y) ** 2
        assert step.training_error == pytest.approx(loss[grown.training].mean())
        assert step.held_out_error == pytest.approx(loss[grown.held_out].mean())
        assert step.cp == pytest.approx(step.alpha / pruning.steps[-1].training_error)


def test_held_out_rows_play_no_part_in_the_path_or_the_choices():
    data = penguins()
    before = fit(data, Settings())
    y = data.y.copy()
    y[before.fit.held_out] ^= 1
    after = fit(data._replace(y=y), Settings())
    assert [step[:-1] for step in after.steps] == [step[:-1] for step in before.steps]
    assert after.steps[0].held_out_error == pytest.approx(1 - before.steps[0].held_out_error)


def test_the_curves_and_the_staircase_agree_with_the_steps():
    pruning = fit(penguins("body_mass_g"), Settings())
    staircase, curves = pictures(pruning)
    cv = curves.series[1]
    for price, error in zip(cv.x, cv.y, strict=True):
        assert error == [step for step in pruning.steps if step.alpha <= price][-1].cv_error
    assert [index_at(staircase, s.alpha) for s in staircase.stairs] == [*range(len(pruning.steps))]


def test_the_knobs_step_through_limits_that_matter():
    data, settings = penguins(), Settings()
    grown = fit(data, settings).fit
    lower = next_depth(grown, settings, -1)
    assert lower.depth == grown.path.grown.depth.max() - 1
    assert next_depth(grown, lower, 1) == next_depth(grown, settings, 1) == settings
    assert next_depth(grown, Settings(depth=0), -1).depth == 0
    assert [next_min_size(Settings(min_size=7), way).min_size for way in (-1, 1)] == [5, 10]
    assert next_min_size(settings, -1) == settings


def test_the_models_are_scored_on_the_same_held_out_rows():
    data = penguins()
    pruning = fit(data, Settings())
    grown = pruning.fit
    ensembles = fit_ensembles(grown, lambda share: None)
    comparison = compare(pruning, pruning.choices["1-SE"], ensembles)
    X, y = data.X[grown.held_out], data.y[grown.held_out]
    tree = grown.path.tree(pruning.choices["1-SE"])
    _, error, _, auc, _ = comparison.scores.rows[1]
    assert float(error) == np.mean(tree.predict(X) != y)
    assert float(auc) == pytest.approx(roc_auc_score(y, tree.predict_proba(X)[:, 1]), abs=5e-4)
    assert float(comparison.scores.rows[3][1]) == ensembles.staged[-1]
    stump = compare(pruning, len(pruning.steps) - 1, ensembles)
    assert all("beats" in text and "more than two" in text for text in stump.verdicts)
    assert "--holdout" in why_not_comparable(fit(data, Settings(holdout=0)).fit)


def test_a_reader_who_follows_the_drawn_questions_puts_missing_values_where_the_tree_does():
    def says_yes(question, row):
        name, sign, rest = question.split(" ", 2)
        if (cell := row[name]) == "NA":
            return rest == "missing" or rest.endswith("or missing")
        if sign == "≤":
            return float(cell) <= float(rest.split()[0])
        return rest == "not missing" or cell in rest.split(" or ")

    random = np.random.default_rng(0)
    kinds = {"x": list(map(str, range(30))), "two": [*"pq"], "four": [*"pqrs"]}
    columns = [
        np.where(random.random(500) < 0.05, "NA", random.choice(x, 500)) for x in kinds.values()
    ]
    rows = [row for row in zip(*columns, strict=True) if row != ("NA",) * 3]
    lines = ["x,two,four,y", *(",".join([*row, random.choice([*"ab"])]) for row in rows)]
    data = read_data("d.csv", "y", content="\n".join(lines).encode())
    pruning = fit(data, Settings(folds=2, holdout=0.85))
    words, reached = pruning.sketch().words, []
    for row in rows:
        node = 0
        while (asked := words[node]).question:
            node = (
                asked.yes
                if says_yes(asked.question, dict(zip(kinds, row, strict=True)))
                else asked.no
            )
        reached.append(node)
    assert reached == pruning.fit.path.grown.apply(data.X).tolist()
