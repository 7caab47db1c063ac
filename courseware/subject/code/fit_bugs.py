"""The usual bugs in `fit`, each as the rules that it grows a tree by."""

from collections.abc import Callable, Sequence
from math import log2
from typing import Any

from courseware.subject.code.base import (
    Bug,
    Tree,
    is_split,
    mirrored,
)
from courseware.subject.code.id3 import (
    TIE,
    Node,
    Rules,
    Sides,
    entropy_of,
    gain,
)


def _scored(*scores: Callable[[Sides], float]) -> list[Rules]:
    return [Rules(score=score) for score in scores]


def _impurity(impurity: Callable[[float], float]) -> Callable[[Sides], float]:
    return lambda sides: gain(sides, lambda rows, ones: impurity(ones / rows))


def _children(sides: Sides) -> tuple[float, float]:
    return entropy_of(*sides[:2]), entropy_of(*sides[2:])


def _unweighted(sides: Sides, weight: float = 1) -> float:
    return entropy_of(sides.rows, sides.ones) - weight * sum(_children(sides))


def _stops_below(least: float, score: Callable[[Sides], float] = gain) -> Rules:
    return Rules(
        score, stops=lambda node, _: all(score(x) < least for x in node.separating.values())
    )


def _limited(**fixed: Any) -> Rules:
    return Rules(limits=lambda given, _: given._replace(**fixed))


def _among(keep: Callable[[list[int], Node], Sequence[int]]) -> Rules:
    def candidates(node: Node) -> dict[int, Sides]:
        found = node.separating
        return {feature: found[feature] for feature in keep([*found], node)}

    return Rules(candidates=candidates)


def _best_at_root(features: list[int], node: Node) -> list[int]:
    gains = {feature: gain(sides) for feature, sides in node.table.root.separating.items()}
    return [f for f in features if gains[f] > max(gains[other] for other in features) - TIE]


def _renumbered(tree: Tree, left: Sequence[int] = range(64)) -> Tree:
    """As it was meant, if each feature was numbered among those that were left."""
    if not is_split(tree):
        return tree
    rest = [each for each in left if each != left[tree[0]]]
    return left[tree[0]], _renumbered(tree[1], rest), _renumbered(tree[2], rest)


def _from_one(tree: Tree) -> Tree:
    return (tree[0] - 1, _from_one(tree[1]), _from_one(tree[2])) if is_split(tree) else tree


def _feature_last(tree: Tree) -> Tree:
    return (tree[2], _feature_last(tree[0]), _feature_last(tree[1])) if is_split(tree) else tree


def _leaves(*labels: Callable[[Node], int]) -> list[Rules]:
    def rules(label: Callable[[Node], int]) -> Rules:
        return Rules(
            leaf=lambda node: {label(node)} if 0 < node.ones < node.rows else node.majority
        )

    return [*map(rules, labels)]


BUGS: list[Bug[Rules]] = [
    (
        "branches-swapped",
        "The branches have changed places. Which comes first, the rows with 0 or with 1?",
        [Rules(reading=mirrored)],
    ),
    (
        "features-renumbered",
        "Below a split, features are numbered among those that are left. Keep their numbers in X.",
        [Rules(reading=_renumbered)],
    ),
    (
        "features-from-one",
        "The features are numbered from 1. What is a row's first index?",
        [Rules(reading=_from_one)],
    ),
    (
        "not-a-tree",
        "The feature stands last in each tuple. It should come first.",
        [Rules(reading=_feature_last)],
    ),
    (
        "minority-label",
        "A leaf predicts its rarer label. Which one gets fewer rows wrong?",
        [
            Rules(
                leaf=lambda x: {1 - y for y in x.majority} if 0 < x.ones < x.rows else x.majority
            ),
            Rules(leaf=lambda node: {1 - label for label in node.majority}),
        ],
    ),
    (
        "leaf-not-majority",
        "A leaf with mixed labels takes one without counting. Which is the commoner?",
        _leaves(lambda x: x.labels[0], lambda x: x.labels[-1], lambda _: 0, lambda _: 1),
    ),
    (
        "stops-at-zero-gain",
        "It stops where no feature gains anything. Split anyway: two features together may gain.",
        [_stops_below(TIE)],
    ),
    (
        "gain-floor",
        "It stops where the gain is small. Split for as long as a feature separates mixed rows.",
        [_stops_below(least) for least in (0.001, 0.01, 0.05, 0.1)],
    ),
    (
        "unweighted-children",
        "The two children count alike, whatever their sizes. Weight each by its share of the rows.",
        [
            *_scored(_unweighted),
            *(_stops_below(x, _unweighted) for x in (TIE, -TIE, -1 + TIE)),
            _stops_below(TIE, lambda sides: _unweighted(sides, 0.5)),
        ],
    ),
    (
        "swapped-weights",
        "Each child's entropy has the other child's weight. Which share goes with which?",
        _scored(lambda x: -x.one_rows * _children(x)[0] - x.zero_rows * _children(x)[1]),
    ),
    (
        "least-gain",
        "It takes the feature that gains least. Is a sign or a < the wrong way round?",
        _scored(lambda x: -gain(x)),
    ),
    (
        "gini",
        "It chooses by Gini impurity. Which measure does ID3 use?",
        _scored(_impurity(lambda p: p * (1 - p))),
    ),
    (
        "error-for-entropy",
        "It chooses by the errors that a split leaves. Which measure does ID3 use?",
        _scored(_impurity(lambda p: min(p, 1 - p))),
    ),
    (
        "gain-ratio",
        "It divides the gain by the split's own entropy. ID3 takes the plain gain.",
        _scored(lambda x: gain(x) / entropy_of(x.rows, x.one_rows)),
    ),
    (
        "one-class",
        "The entropy that it uses has only one class's term. Mend entropy first.",
        _scored(
            *map(
                _impurity,
                [lambda p: p and -p * log2(p), lambda p: (1 - p) and (p - 1) * log2(1 - p)],
            )
        ),
    ),
    (
        "one-child",
        "Only one child's entropy counts. Are both added?",
        _scored(
            lambda x: -x.zero_rows * _children(x)[0],
            lambda x: -x.one_rows * _children(x)[1],
            lambda x: -_children(x)[0],
            lambda x: -_children(x)[1],
            lambda x: -min(_children(x)),
            lambda x: -max(_children(x)),
        ),
    ),
    (
        "child-sign",
        "One child's entropy is added, and the other taken away. Are brackets missing?",
        _scored(
            lambda x: x.one_rows * _children(x)[1] - x.zero_rows * _children(x)[0],
            lambda x: x.zero_rows * _children(x)[0] - x.one_rows * _children(x)[1],
        ),
    ),
    (
        "entropy-of-feature",
        "It scores a feature by its own values. Whose entropy should a split lower?",
        _scored(
            lambda x: entropy_of(x.rows, x.one_rows), lambda x: -entropy_of(x.rows, x.one_rows)
        ),
    ),
    (
        "gain-ignored",
        "It takes the features in order, whatever they gain. Is the best gain so far updated?",
        [_among(lambda features, _: features[:1]), _among(lambda features, _: features[-1:])],
    ),
    (
        "skips-a-feature",
        "One feature is never tried. Does the loop cover all? Is feature 0 taken for None?",
        [
            _among(lambda features, _: [f for f in features if f]),
            _among(lambda features, x: [f for f in features if f + 1 < len(x.table.columns)]),
        ],
    ),
    (
        "gains-not-recomputed",
        "It ranks the features once, on all the rows. Which rows give a node's gains?",
        [_among(_best_at_root)],
    ),
    (
        "rounded",
        "Gains are rounded, and so seem to tie. Compare them in full.",
        _scored(lambda x: round(gain(x), 2), lambda x: round(gain(x), 1)),
    ),
    (
        "hidden-limit",
        "It stops at a depth or a size that was not asked for. What are your defaults?",
        [
            *(_limited(max_depth=depth) for depth in range(11)),
            *(_limited(size=size) for size in (2, 3, 4, 5)),
        ],
    ),
]
