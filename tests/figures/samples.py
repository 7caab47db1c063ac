"""Figures like those that the lessons draw."""

import math
from fractions import Fraction

from courseware.figures import (
    Axis,
    Bar,
    Bars,
    Drawing,
    Marker,
    Node,
    Plot,
    Series,
    Stair,
    Staircase,
    Table,
)

SUBTREES = [("T0", 8, 0.150), ("T1", 5, 0.166), ("T2", 3, 0.192), ("T3", 1, 0.300)]
PRICES = [Fraction(0), Fraction(2, 375), Fraction(13, 1000), Fraction(54, 1000)]
TABLE = Table(
    "Nested subtrees",
    ["subtree", "leaves", "training error"],
    [[name, str(leaves), f"{error:.3f}"] for name, leaves, error in SUBTREES],
    "Illustrative numbers.",
)
BARS = Bars(
    "Cost at four prices",
    ["training error", "α × leaves"],
    {
        f"α = {alpha}": [
            Bar(name, [error, alpha * leaves], f"{error + alpha * leaves:.3f}")
            for name, leaves, error in SUBTREES
        ]
        for alpha in (0.004, 0.01, 0.03, 0.08)
    },
    TABLE,
)
STAIRCASE = Staircase(
    "The pruning path",
    [
        Stair(alpha, leaves, name, f"error {error:.3f}")
        for alpha, (name, leaves, error) in zip(PRICES, SUBTREES, strict=True)
    ],
    TABLE,
)
LONG_STAIRCASE = Staircase(
    "A long path",
    [Stair(Fraction(i and 400, 4000 * (1000 - i)) * 4, 1000 - i, f"T{i}") for i in range(1000)],
    TABLE,
)


def curve(name, xs, ys, spread):
    return Series(name, xs, ys, "line", [y - spread for y in ys], [y + spread for y in ys])


SIZES = [10, 30, 100, 300, 1000, 3000, 10000]
LEARNING = Plot(
    "Learning curves",
    Axis("training rows", log=True),
    Axis("test error"),
    [
        curve("full tree", SIZES, [0.44, 0.40, 0.37, 0.36, 0.355, 0.35, 0.35], 0.012),
        curve("pruned", SIZES, [0.46, 0.38, 0.31, 0.28, 0.265, 0.255, 0.25], 0.02),
    ],
    TABLE,
    note="Bands show one standard deviation over 15 repeats.",
)
DEPTHS = list(range(1, 41))
SWEEP = Plot(
    "Error against depth",
    Axis("depth"),
    Axis("error"),
    [
        Series("training", DEPTHS, [0.35 * math.exp(-d / 9) for d in DEPTHS]),
        Series("held out", DEPTHS, [0.3 * math.exp(-d / 5) + 0.1 + d / 250 for d in DEPTHS]),
    ],
    TABLE,
    [Marker("1-SE", 10), Marker("least error", 14)],
)
HISTOGRAM = Plot(
    "Scores",
    Axis("score", names=["0", "1", "2", "3", "4"]),
    Axis("learners"),
    [Series("learners", range(5), [1, 0, 9, 23, 14], "bars")],
    TABLE,
)
MODELS = Plot(
    "Models",
    Axis("model", names=["tree", "forest", "boosting"]),
    Axis("AUC"),
    [
        Series(
            "mean", range(3), [0.88, 0.96, 0.95], "points", [0.84, 0.94, 0.93], [0.92, 0.98, 0.97]
        )
    ],
    TABLE,
)
TREE = Drawing(
    "Penguins",
    Node(
        "mass ≤ 3712",
        "333 rows",
        [
            Node(
                "depth ≤ 18.6",
                "101 rows",
                [Node("female", "2 of 85", edge="yes"), Node("male", "7 of 16", [], "no", True)],
                "yes",
            ),
            Node(
                "depth ≤ 14.9",
                "232 rows",
                [
                    Node("female", "3 of 56", edge="yes"),
                    Node(
                        "bill ≤ 37",
                        "176 rows",
                        [
                            Node("female", "1 of 6", edge="yes"),
                            Node("male", "21 of 170", edge="no"),
                        ],
                        "no",
                    ),
                ],
                "no",
            ),
        ],
    ),
    TABLE,
)


def bushy(leaves, edge=""):
    if leaves == 1:
        return Node("leaf", "4 rows", edge=edge)
    halves = [bushy(leaves // 2, "yes"), bushy(leaves - leaves // 2, "no")]
    return Node(f"x{leaves % 7} ≤ 0.5", f"{4 * leaves} rows", halves, edge)


BIG_TREE = Drawing("A full tree", bushy(1000), TABLE)
EVERY = [TABLE, BARS, STAIRCASE, LONG_STAIRCASE, LEARNING, SWEEP, HISTOGRAM, MODELS, TREE, BIG_TREE]
