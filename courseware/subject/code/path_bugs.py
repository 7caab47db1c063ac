"""The right pruning path, and the usual bugs, each as a function that gives its path."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import Any, NamedTuple

from courseware.course.tasks.code import is_near
from courseware.pruning import pruning_path
from courseware.subject.code.base import (
    Bug,
    Data,
    Rows,
    Tree,
    is_split,
    mirrored,
)
from courseware.subject.code.id3 import TIE, Node, Table, entropy_of, nodes_of

Path = list[tuple[float, float]]
Pruner = Callable[[Tree, Rows, list[int]], Path]


def _errors(node: Node) -> int:
    return min(node.ones, node.rows - node.ones)


def right_path(tree: Tree, X: Rows, y: list[int]) -> Path:
    parts = [*nodes_of(tree, Table(Data(X, y)).root)]
    places = {node.path: place for place, (_, node) in enumerate(parts)}
    left, right = (
        [places[*node.path, (part[0], answer)] if is_split(part) else -1 for part, node in parts]
        for answer in (0, 1)
    )
    steps = pruning_path(left, right, [_errors(node) for _, node in parts])
    return [(float(step.alpha / len(y)), step.leaves) for step in steps]


class Link(NamedTuple):
    node: Node
    risk: float  # As a leaf,
    below: float  # and as a branch.
    leaves: int


def _strength(link: Link) -> float:
    return (link.risk - link.below) / (link.leaves - 1)


def _buggy(
    tree: Tree,
    X: Rows,
    y: list[int],
    *,
    risk: Callable[[Node], float] = _errors,
    strength: Callable[[Link], float] = _strength,
    among: Callable[[list[Link]], list[Link]] = list,
    choose: Callable[[list[float]], float] = min,
    fresh: bool = True,
    below: Callable[[Link], float] = attrgetter("below"),
) -> Path:
    """Weakest-link pruning, written as a learner would, with one part open to change."""
    root, cut = Table(Data(X, y)).root, set[object]()

    def measure(part: Tree, node: Node, links: list[Link]) -> Link:
        own = risk(node) / len(y)
        if not is_split(part) or node.path in cut:
            return Link(node, own, own, 1)
        sides = [measure(part[1 + side], node.child(part[0], side), links) for side in (0, 1)]
        links.append(Link(node, own, sum(map(below, sides)), sum(side.leaves for side in sides)))
        return links[-1]

    links: list[Link] = []
    measure(tree, root, links)
    cut |= {link.node.path for link in links if abs(strength(link)) < TIE}
    alpha, path, strengths = 0.0, Path(), dict[object, float]()
    while True:
        path.append((alpha, measure(tree, root, links := []).leaves))
        if not (links := among(links)):
            return merged(path)
        if fresh or not strengths:
            strengths = {link.node.path: strength(link) for link in links}
        alpha = choose([strengths[link.node.path] for link in links])
        cut |= {x.node.path for x in links if abs(strengths[x.node.path] - alpha) < TIE}


def merged(path: Path) -> Path:
    """With the last of each run of pairs that share an α."""
    later = [*(alpha for alpha, _ in path[1:]), None]
    return [pair for pair, alpha in zip(path, later, strict=False) if not is_near(pair[0], alpha)]


def _with(**changes: Any) -> Pruner:
    return partial(_buggy, **changes)


def _edited(edit: Callable[[Path], Any]) -> Pruner:
    return lambda *problem: edit(right_path(*problem))


def _scaled(factor: Callable[[list[int]], float]) -> Pruner:
    return lambda tree, X, y: [
        (alpha * factor(y), leaves) for alpha, leaves in right_path(tree, X, y)
    ]


def _sized(size: Callable[[float], float]) -> Pruner:
    return _edited(lambda path: [(alpha, size(leaves)) for alpha, leaves in path])


def _repriced(prices: Callable[[list[float]], Any]) -> Pruner:
    return _edited(lambda x: [*zip(prices([a for a, _ in x]), (n for _, n in x), strict=False)])


def _rounded(places: int) -> Pruner:
    return _repriced(lambda prices: [round(alpha, places) for alpha in prices])


def _leaves(tree: Tree) -> int:
    return _leaves(tree[1]) + _leaves(tree[2]) if is_split(tree) else 1


BUGS: list[Bug[Pruner]] = [
    (
        "alpha-in-counts",
        "Each α is in errors for a leaf. What turns errors into training error?",
        [_scaled(len)],
    ),
    (
        "cp-for-alpha",
        "Each α is divided by the root's error, which makes it rpart's cp. Leave that out.",
        [_scaled(lambda y: len(y) / max(min(y.count(0), y.count(1)), 1))],
    ),
    ("percent", "Each α is a percentage. Training error is a share.", [_scaled(lambda _: 100)]),
    (
        "divided-twice",
        "Each α is divided by the rows twice. Once is enough.",
        [_scaled(lambda y: 1 / len(y))],
    ),
    (
        "sign",
        "Each α has the wrong sign. Which has more errors, the leaf or the branch?",
        [_scaled(lambda _: -1), _with(strength=lambda x: -_strength(x))],
    ),
    (
        "all-cut-at-once",
        "Every split seems to save nothing. Does // stand for /? How is a branch's error found?",
        [lambda *_: [(0, 1)]],
    ),
    (
        "rounded",
        "Each α is rounded. Return it with every decimal, and divide with /.",
        [
            *map(_rounded, range(6)),
            _with(
                strength=lambda x: (
                    _strength(x) * len(x.node.table.data.y) // 1 / len(x.node.table.data.y)
                )
            ),
        ],
    ),
    ("reversed", "The path runs backwards. Start at α = 0.", [_edited(lambda path: path[::-1])]),
    (
        "pair-swapped",
        "Each pair is the wrong way round. α comes first.",
        [_edited(lambda x: [p[::-1] for p in x])],
    ),
    (
        "not-leaves",
        "That counts splits or nodes. How many leaves has each subtree?",
        [_sized(lambda n: n - 1), _sized(lambda n: 2 * n - 1)],
    ),
    (
        "no-start",
        "The first pair is missing. Which subtree is kept at α = 0?",
        [
            _edited(lambda path: path[1:]),
            lambda tree, X, y: [x for x in right_path(tree, X, y) if x[1] < _leaves(tree)],
        ],
    ),
    (
        "no-root",
        "The path stops before the root stands alone. When does the loop end?",
        [_edited(lambda path: path[:-1]), _edited(lambda path: path[:-1] or path)],
    ),
    (
        "useless-splits-kept",
        "At α = 0 it keeps splits that save no errors. Which is the smallest subtree as good?",
        [
            lambda tree, X, y: [(0, _leaves(tree)), *right_path(tree, X, y)[1:]],
            lambda tree, X, y: [*dict.fromkeys([(0, _leaves(tree)), *right_path(tree, X, y)])],
        ],
    ),
    (
        "out-of-step",
        "Each α stands with the wrong subtree. It goes with the one that is left after its cut.",
        [
            _edited(lambda x: [x[0], *((b[0], a[1]) for a, b in pairwise(x))]),
            _edited(lambda x: [(b[0], a[1]) for a, b in pairwise(x)]),
            _repriced(lambda prices: [0, *prices]),
        ],
    ),
    (
        "alpha-accumulated",
        "The αs are added up, or given as steps. Each is the weakest link's own.",
        [_repriced(accumulate), _repriced(lambda x: [0, *(b - a for a, b in pairwise(x))])],
    ),
    (
        "leaves-not-less-one",
        "It divides by the wrong count. A cut leaves one leaf behind, so how many does it save?",
        [
            _with(strength=lambda x: (x.risk - x.below) / x.leaves),
            _with(strength=lambda x: (x.risk - x.below) / (x.leaves + 1)),
            _with(strength=lambda x: (x.risk - x.below) / (2 * x.leaves - 2)),
            _with(strength=lambda x: (x.risk - x.below) / (2 * x.leaves - 1)),
            _with(strength=lambda x: (x.risk - x.below) / x.leaves - 1),
        ],
    ),
    (
        "no-division",
        "α is the added error alone. Over how many saved leaves is it spread?",
        [_with(strength=lambda x: x.risk - x.below)],
    ),
    (
        "branch-error-ignored",
        "α uses the node's whole error. What does the branch get wrong already?",
        [_with(strength=lambda x: x.risk / (x.leaves - 1))],
    ),
    (
        "share-of-node",
        "Errors are divided by the node's own rows. Training error is a share of all the rows.",
        [
            _with(strength=lambda x: _strength(x) * len(x.node.table.data.y) / x.node.rows),
            _with(risk=lambda node: _errors(node) * len(node.table.data.y) / node.rows),
        ],
    ),
    (
        "children-only",
        "A branch's error is taken from its two children. Which nodes do its rows end in?",
        [_with(below=attrgetter("risk"))],
    ),
    (
        "branch-error-averaged",
        "A branch's error is a mean over its leaves. Should they be added?",
        [_with(strength=lambda x: (x.risk - x.below / x.leaves) / (x.leaves - 1))],
    ),
    (
        "impurity-for-error",
        "It prunes by impurity. Which rows does each node get wrong?",
        [
            _with(risk=lambda x: x.rows * entropy_of(x.rows, x.ones)),
            _with(risk=lambda x: 2 * x.ones * (1 - x.ones / x.rows)),
        ],
    ),
    (
        "leaf-not-majority",
        "A cut node does not predict its own commoner label. Which label gets fewest wrong?",
        [
            _with(risk=lambda x: x.ones),
            _with(risk=lambda x: x.rows - x.ones),
            _with(
                strength=lambda x: (
                    (x.node.ones / len(x.node.table.data.y) - x.below) / (x.leaves - 1)
                )
            ),
            _with(
                strength=lambda x: (
                    (x.node.rows / len(x.node.table.data.y) - x.risk - x.below) / (x.leaves - 1)
                )
            ),
        ],
    ),
    (
        "bottom-only",
        "It cuts only splits that have two leaves. The weakest link may be higher up.",
        [_with(among=lambda links: [x for x in links if x.leaves == 2])],
    ),
    (
        "root-only",
        "It tries only the root. Every node that splits is a link.",
        [_with(among=lambda links: links[-1:])],
    ),
    (
        "strongest-link",
        "It cuts the strongest link first. Which α comes first as the price rises?",
        [_with(choose=max)],
    ),
    (
        "links-not-recomputed",
        "The αs are those of the whole tree. After a cut, what happens to the links above it?",
        [_with(fresh=False)],
    ),
    (
        "branches-swapped",
        "Rows go down the wrong branch. Where does a row with a 0 belong?",
        [lambda tree, X, y: _buggy(mirrored(tree), X, y)],
    ),
]
