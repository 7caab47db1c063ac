import numpy as np
import pytest
from sklearn import ensemble, metrics

from courseware.trees import auc, boost, error_rate, grow_forest, log_loss, mean_squared_error
from tests.trees.samples import chain, mixed, noisy


@pytest.mark.parametrize("classes", [0, 2, 4])
def test_boosting_follows_scikit_learn(classes):
    X, y = noisy(400, 4, classes)
    X = X.astype(np.float32)
    limits = {"max_depth": 2, "min_samples_leaf": 20, "learning_rate": 0.3}
    kind = ensemble.GradientBoostingClassifier if classes else ensemble.GradientBoostingRegressor
    theirs = kind(n_estimators=8, random_state=0, **limits).fit(X[:300], y[:300])
    held = X[300:], y[300:]
    loss = "log_loss" if classes else "squared_error"
    ours = boost(X[:300], y[:300], loss, rounds=8, validation=held, **limits)
    if classes:
        assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))
        curve = [2 * metrics.log_loss(held[1], p) for p in theirs.staged_predict_proba(held[0])]
        errors = [np.mean(guess != held[1]) for guess in theirs.staged_predict(held[0])]
        last = 2 * metrics.log_loss(y[:300], theirs.predict_proba(X[:300]))
    else:
        assert ours.predict(X) == pytest.approx(theirs.predict(X))
        errors = curve = [np.mean((p - held[1]) ** 2) for p in theirs.staged_predict(held[0])]
        last = theirs.train_score_[-1]
    assert ours.validation_deviance[1:] == pytest.approx(curve)
    assert ours.staged_errors(*held)[1:] == pytest.approx(errors)
    assert ours.training_deviance[-1] == pytest.approx(last)


def test_early_stopping_predicts_from_the_best_round():
    X, y = mixed(200)
    held = X[150:], y[150:]
    model = boost(X[:150], y[:150], rounds=300, validation=held, patience=10)
    assert 0 < model.rounds == model.best_round == len(model.stages) - 10
    deviance = 2 * log_loss(held[1], model.predict_proba(held[0]))
    assert deviance == pytest.approx(model.validation_deviance.min())
    assert (model.stopped_at(3).predict(X) == boost(X[:150], y[:150], rounds=3).predict(X)).all()


def test_boosting_stays_finite_when_the_classes_part_perfectly():
    model = boost([[0], [1], [2], [3]], [0, 0, 1, 1], rounds=300, learning_rate=1)
    assert model.predict_proba([[0], [3]]) == pytest.approx(np.eye(2), abs=1e-9)


@pytest.mark.parametrize("data", [noisy(900, 6, 3), noisy(900, 6, 0), chain(900)])
def test_a_forest_is_the_mean_of_its_trees_and_as_good_as_scikit_learns(data):
    X, y = data
    if y.dtype.kind == "f":
        ours = grow_forest(X[:300], y[:300], "squared_error", trees=60)
        theirs = ensemble.RandomForestRegressor(60, max_features=2, random_state=0)
        measure, method = mean_squared_error, "predict"
    else:
        ours = grow_forest(X[:300], y[:300], trees=60)
        theirs = ensemble.RandomForestClassifier(60, random_state=0)
        measure, method = error_rate, "predict_proba"
    mean = np.mean([getattr(tree, method)(X) for tree in ours.trees], axis=0)
    assert getattr(ours, method)(X) == pytest.approx(mean)
    expected = measure(y[300:], theirs.fit(X[:300], y[:300]).predict(X[300:]))
    assert measure(y[300:], ours.predict(X[300:])) == pytest.approx(expected, abs=0.03)


def test_each_split_of_a_forest_sees_only_the_columns_drawn():
    X, _ = mixed(60)
    forest = grow_forest(X, X[:, 0] > 0, trees=500, max_features=2, max_depth=1)
    share = np.mean([tree.feature[0] == 0 for tree in forest.trees])
    assert share == pytest.approx(2 / 5, abs=0.06)


def test_drawing_only_constant_columns_does_not_stop_a_tree():
    X, y = noisy(50, 3)
    forest = grow_forest(np.column_stack([np.ones((50, 9)), X[:, 0]]), y, trees=9, max_features=1)
    assert not any(tree.errors[tree.left < 0].any() for tree in forest.trees)


@pytest.mark.parametrize("classes", [2, 3])
def test_scores_match_scikit_learn(classes):
    X, y = noisy(200, 3, classes)
    chances = grow_forest(X[:100], y[:100], trees=5).predict_proba(X)
    given = chances[:, 1] if classes == 2 else chances
    assert auc(y, given) == pytest.approx(metrics.roc_auc_score(y, given, multi_class="ovr"))
    assert log_loss(y, given) == pytest.approx(metrics.log_loss(y, given))
    assert log_loss(y, chances[:, ::-1], range(classes)[::-1]) == log_loss(y, chances)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: auc([1, 1], [0.2, 0.3], [0, 1]), "two classes"),
        (lambda: log_loss([1, 1], [0.2, 0.3]), "pass model.classes"),
        (lambda: log_loss([0, 1], [0.2, 3]), "from 0 to 1"),
        (lambda: error_rate([0, 1], [0]), "one value for each"),
        (lambda: error_rate([0, 1], ["0", "1"]), "one kind"),
        (lambda: boost([[0], [1]], [1, 1]), "two classes"),
        (lambda: boost([[0], [1]], [0, 1], patience=3), "validation="),
        (lambda: boost([[0], [1]], [0, 1], validation=([[0]], [2])), "seen in training"),
        (lambda: grow_forest([[0], [1]], [0, 1], trees=0), "trees must be"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()
