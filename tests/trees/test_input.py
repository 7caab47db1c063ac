import numpy as np
import pytest

from courseware.trees import grow, grow_many
from tests.trees.samples import mixed, shape

NAN = float("nan")


def test_lists_object_arrays_and_string_arrays_are_read_alike():
    X, y = mixed(300)
    expected = shape(grow(X, y))
    assert any(" in {" in question for question in expected[0])
    assert shape(grow(X.tolist(), y.tolist())) == expected
    assert shape(grow(X.astype(str), y.astype(object))) == expected


@pytest.mark.parametrize("kind", [bool, np.int8, np.uint8, np.int64, np.float32, object])
def test_any_type_of_number(kind):
    X = np.array([[0, 1], [1, 0], [1, 1]]).astype(kind)
    assert grow(X, [True, True, False]).predict(X[::-1]).tolist() == [False, True, True]


def test_an_unseen_category_goes_with_the_larger_side():
    tree = grow([["a"], ["a"], ["c"], ["b"]], [0, 0, 0, 1], names=["kind"])
    assert tree.question(0) == "kind in {b}"
    assert tree.predict([["new"], ["b"]]).tolist() == [0, 1]


@pytest.mark.parametrize("classes", [2, 3])
def test_the_rarest_of_very_many_categories_are_pooled(classes):
    codes = np.concatenate([np.arange(255), np.arange(400)])
    y = np.where(codes < 255, codes % classes, 1)
    tree = grow(codes[:, None], y, categorical=["X0"])
    assert tree.leaves == classes
    assert (tree.predict(codes[:, None]) == y).all()
    assert all(tree.categories(node) for node in tree.inner)


@pytest.mark.parametrize(
    ("X", "y", "options", "message"),
    [
        ([[1], [-np.inf]], [0, 1], {"names": ["age"]}, "row 1, column age"),
        (np.array([[1], [np.inf]]), [0, 1], {}, "infinite value in row 1"),
        ([[1], ["a"]], [0, 1], {}, "all text or all numbers"),
        ([[1], [2, 3]], [0, 1], {}, "must be a table"),
        ([1, 2], [0, 1], {}, "must be a table"),
        (np.empty((0, 2)), [], {}, "at least one row"),
        ([[1], [2]], [0], {}, "each of 2 rows"),
        ([[1], [2]], [0, NAN], {}, "missing value in row 1"),
        ([[1], [2]], np.array([0, NAN]), {}, "value in row 1"),
        ([[1], [2]], ["a", None], {}, "missing value in row 1"),
        ([[1], [2]], ["a", 1], {}, "all text or all numbers"),
        ([[1], [2]], [0.5, 1], {}, "squared_error"),
        (np.zeros((1001, 1)), np.arange(1001), {}, "limit is 1000"),
        ([[1], [2]], ["a", "b"], {"criterion": "squared_error"}, "must hold numbers"),
        ([[1], [2]], [0, 1e200], {"criterion": "squared_error"}, "rescale"),
        ([[1], [2]], [0, 1], {"criterion": "mse"}, "one of gini"),
        ([[1], [2]], [0, 1], {"max_depth": -1}, "max_depth must be"),
        ([[1], [2]], [0, 1], {"min_gain": NAN}, "min_gain must be"),
        ([[1], [2]], [0, 1], {"names": ["a", "b"]}, "2 names"),
        ([[1], [2]], [0, 1], {"categorical": [3]}, "columns are X0"),
        ([[1], [2]], [0, 1], {"seed": 0.5}, "a seed is"),
    ],
)
def test_bad_training_input_is_named(X, y, options, message):
    with pytest.raises(ValueError, match=message):
        grow(X, y, **options)


def test_other_bad_input_is_named():
    X, y = [[1], [2]], [0, 1]
    with pytest.raises(ValueError, match="2 columns, but needs 1"):
        grow(X, y).predict([[1, 2]])
    with pytest.raises(ValueError, match="X0 must hold numbers"):
        grow(X, y).predict([["a"]])
    with pytest.raises(ValueError, match="row numbers from 0 to 1"):
        grow_many(X, y, [[True, False]])
    with pytest.raises(TypeError, match="the options are max_depth"):
        grow(X, y, depth=3)
