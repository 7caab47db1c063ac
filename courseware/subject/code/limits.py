"""The judge of `fit` with its three limits."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import product
from math import floor, log, sqrt
from typing import Any, ClassVar

from courseware.course.calls import Call
from courseware.course.draws import Draws
from courseware.course.quantities.base import Slip
from courseware.course.runs import Stop
from courseware.subject.code import fit, fit_bugs
from courseware.subject.code.base import (
    Bug,
    Data,
    data_from,
    disguised,
    random_data,
    smallest_first,
)
from courseware.subject.code.id3 import (
    Limits,
    Node,
    Rules,
    Sides,
    Table,
    chi_square,
    gain,
    grown,
    nodes_of,
)

Cells = list[tuple[float, float]]  # Of a table of two by two: each count, and what is expected.
NO_LIMITS = Limits()._asdict()


def _around(value: float) -> list[float]:
    """A threshold on each side. No χ² of under 25 rows has such a third decimal, so none ties."""
    hundredths = floor(value * 100 + 1e-6)
    return [x / 1000 for x in (10 * hundredths - 3, 10 * hundredths + 13) if x > 0]


def _problems(draws: Draws) -> Iterator[tuple[Data, Mapping[str, object]]]:
    pair, both = data_from("0:0 1:1"), data_from("00:0 01:1 10:1 11:0")
    either, last = data_from("00:0 01:1 10:1"), data_from("00:1 10:1 11:0")
    for data in (pair, data_from("0:0 1:1 1:1"), data_from("0:1 1:0 1:0"), either, last, both):
        yield from ((data, {"max_depth": depth}) for depth in range(len(data.X[0]) + 1))
        yield from ((data, {"size": size}) for size in range(1, len(data.y) + 1))
    for data in map(data_from, ("0:1 0:1 1:0", "0:0 0:0 1:1")):
        yield from ((data, limit) for limit in ({"max_depth": 0}, {"size": 3}, {"chi_square": 5}))
    # Every way of computing these χ² gives exactly 2, 4 and 0, so the boundary can be tested.
    yield from ((pair, {"chi_square": least}) for least in (0.9, 1.5, 2, 3))
    yield data_from("0:0 0:0 1:1 1:1"), {"chi_square": 4}
    yield from ((both, {"chi_square": least}) for least in (0, 0.5))
    yield both, NO_LIMITS
    yield from ((data, {"chi_square": 0.95}) for data in (either, last))
    for table in (4, 1, (2, 0)), (5, 2, (2, 0)), (7, 3, (2, 1)), (9, 4, (3, 2)):
        data = disguised(draws, fit.duel(*table))
        (sides,) = Table(data).root.separating.values()
        yield from ((data, {"chi_square": least}) for least in _around(chi_square(sides)))
    # χ² only tests a feature. Here it would choose another than the gain does.
    yield disguised(draws, fit.duel(7, 2, (1, 0), (2, 1))), {"chi_square": 0.1}
    # The root is sure to pass, and each branch then holds a weak split.
    halves = "00:0 00:0 00:0 01:0 01:0 01:1 10:1 10:1 10:1 11:1 11:1 11:0"
    data = disguised(draws, data_from(halves))
    yield from ((data, {"chi_square": least}) for least in _around(1.2))
    parity = [[*row] for row in product((0, 1), repeat=4)]
    data = Data(parity, [sum(row) % 2 for row in parity])
    yield from ((data, limit) for limit in ({"max_depth": 3}, {"size": 4}))
    for count in (6, 8, 10, 12, 16, 20):
        data = random_data(draws, count, 4)
        root = Table(data).root
        mixed = [x for _, x in nodes_of(grown(root, Limits()), root) if 0 < x.ones < x.rows]
        splits = [x for node in mixed for x in node.separating.values()] or [Sides(1, 0, 1, 1)]
        limits: Mapping[str, object] = {
            "max_depth": draws.whole(1, 3),
            "size": draws.choice(mixed).rows - draws.whole(0, 1),
            "chi_square": _around(chi_square(draws.choice(splits)))[0],
        }
        yield from ((data, {name: value}) for name, value in limits.items())
        yield data, limits
    # Each limit binds while the other two are set, and loose.
    loose = {"max_depth": 5, "size": 2, "chi_square": 0.1}
    for tight in ({"max_depth": 1}, {"size": 6}, {"chi_square": 1.3}):
        yield disguised(draws, data_from(halves)), {**loose, **tight}


def _changed(name: str, *changes: Callable[[float, Node], float | None]) -> list[Rules]:
    """Rules under which one limit, where it is set, is applied with another value."""

    def rules(change: Callable[[float, Node], float | None]) -> Rules:
        def limits(given: Limits, node: Node) -> Limits:
            if (value := getattr(given, name)) is None:
                return given
            changed: Any = change(value, node)
            return given._replace(**{name: NO_LIMITS[name] if changed is None else changed})

        return Rules(limits=limits)

    return [*map(rules, changes)]


def _not_passed_on(name: str) -> list[Rules]:
    """To neither branch, or to only one."""
    return _changed(
        name,
        lambda value, node: None if node.path else value,
        lambda value, node: None if any(answer for _, answer in node.path) else value,
        lambda value, node: value if all(answer for _, answer in node.path) else None,
    )


def _cells(sides: Sides) -> Cells:
    share = sides.ones / sides.rows
    return [
        cell
        for rows, ones in (sides[:2], sides[2:])
        for cell in ((rows - ones, rows * (1 - share)), (ones, rows * share))
    ]


def _tested(*statistics: Callable[[Sides], float]) -> list[Rules]:
    return [Rules(statistic=statistic) for statistic in statistics]


def _summed(term: Callable[[float, float], float], *cells: int) -> Callable[[Sides], float]:
    return lambda sides: sum(term(*_cells(sides)[at]) for at in cells or range(4)) + 1e-12


def _pearson(seen: float, expected: float) -> float:
    return (seen - expected) ** 2 / expected


def _even_labels(sides: Sides) -> float:
    return sum(2 * _pearson(ones, rows / 2) for rows, ones in (sides[:2], sides[2:]))


BUGS: list[Bug[Rules]] = [
    (
        "limits-ignored",
        "None of the three limits is used yet. Start with max_depth.",
        [Rules(limits=lambda *_: Limits())],
    ),
    (
        "limits-not-passed-on",
        "The limits are lost on the way down. Does each branch's call get all three, in order?",
        [
            Rules(limits=lambda given, node: Limits() if node.path else given),
            Rules(limits=lambda given, node: Limits() if any(x for _, x in node.path) else given),
            Rules(limits=lambda given, node: given if all(x for _, x in node.path) else Limits()),
            Rules(
                limits=lambda x, node: (
                    Limits(x.max_depth, int(x.chi_square), x.size) if len(node.path) % 2 else x
                )
            ),
        ],
    ),
    (
        "depth-zero-ignored",
        "A max_depth of 0 is taken for no limit. Test it with `is None`.",
        _changed("max_depth", lambda depth, _: depth or None),
    ),
    (
        "depth-off-by-one",
        "It grows one level too deep. The root is at depth 0: may a node at max_depth split?",
        _changed("max_depth", lambda depth, _: depth + 1),
    ),
    (
        "depth-off-by-one",
        "It stops one level too soon. The root is at depth 0, so max_depth=1 allows one split.",
        _changed(
            "max_depth", lambda depth, _: depth - 1, lambda depth, _: depth - 1 if depth else None
        ),
    ),
    (
        "depth-ignored",
        "max_depth is not used. Where would a node learn its depth?",
        _changed("max_depth", lambda *_: None),
    ),
    (
        "depth-not-passed-on",
        "The depth limit is lost on the way down. Does each branch's call get it, one level on?",
        [
            *_not_passed_on("max_depth"),
            *_changed(
                "max_depth",
                lambda depth, node: depth + sum(answer for _, answer in node.path),
                lambda depth, node: depth + sum(1 - answer for _, answer in node.path),
            ),
        ],
    ),
    (
        "size-off-by-one",
        "It splits a node of exactly `size` rows. Should that test be < or <=?",
        _changed("size", lambda size, _: size - 1),
    ),
    (
        "size-off-by-one",
        "It stops at one row more than `size`. Which nodes does the limit cover?",
        _changed("size", lambda size, _: size + 1, lambda size, _: size + (size > 1)),
    ),
    (
        "size-ignored",
        "size is not used. How many rows must a node have to be split?",
        _changed("size", lambda *_: None),
    ),
    (
        "size-not-passed-on",
        "The size limit is lost on the way down. Does each call get it, and count its own rows?",
        _not_passed_on("size"),
    ),
    (
        "size-of-children",
        "It applies size to the children. The limit is on the node that would be split.",
        [
            Rules(allows=lambda x, limits: min(x.zero_rows, x.one_rows) >= limits.size),
            Rules(allows=lambda x, limits: min(x.zero_rows, x.one_rows) > limits.size),
            Rules(allows=lambda x, limits: limits.size == 1 or min(x[::2]) > limits.size),
        ],
    ),
    (
        "test-ignored",
        "chi_square is not used. Which features may a node split on?",
        _changed("chi_square", lambda *_: None),
    ),
    (
        "test-not-passed-on",
        "The χ² threshold is lost on the way down. Does each branch's call get it?",
        _not_passed_on("chi_square"),
    ),
    (
        "test-boundary",
        "A χ² that equals the threshold is turned away. Only one below it should be.",
        _changed(
            "chi_square", lambda least, _: least + 1e-9, lambda least, _: least and least + 1e-9
        ),
    ),
    (
        "test-fixed",
        "It holds χ² against a number of its own. Use the threshold that is passed in.",
        _changed("chi_square", lambda least, _: least and 3.841, lambda *_: 3.841),
    ),
    (
        "test-reversed",
        "It splits where χ² is small, and stops where it is large. Which shows a real tie to y?",
        [
            Rules(statistic=lambda _: 1e9, allows=allows)
            for allows in (
                lambda x, limits: not limits.chi_square or chi_square(x) <= limits.chi_square,
                lambda x, limits: not limits.chi_square or chi_square(x) < limits.chi_square,
                lambda x, limits: chi_square(x) <= limits.chi_square,
            )
        ],
    ),
    (
        "yates-correction",
        "Its χ² has Yates's correction. Use Pearson's own, with no half taken off.",
        _tested(
            _summed(lambda seen, expected: (abs(seen - expected) - 0.5) ** 2 / expected),
            _summed(lambda seen, expected: max(abs(seen - expected) - 0.5, 0) ** 2 / expected),
        ),
    ),
    (
        "test-on-shares",
        "Its χ² comes from shares, and so is too small by the number of rows. Use counts.",
        _tested(lambda sides: chi_square(sides) / sides.rows),
    ),
    (
        "test-scaled",
        "Its χ² is out by a fixed factor. Add the four cells' terms, and do no more.",
        _tested(
            lambda x: chi_square(x) / 4, lambda x: chi_square(x) / 2, lambda x: chi_square(x) * 2
        ),
    ),
    (
        "test-misses-cells",
        "Its χ² leaves out some cells. There are four: each answer with each label.",
        _tested(
            *(
                _summed(_pearson, *cells)
                for cells in ((0, 1), (2, 3), (0, 2), (1, 3), (0, 3), (0,), (3,))
            ),
            _summed(lambda seen, expected: seen and _pearson(seen, expected)),
        ),
    ),
    (
        "test-denominator",
        "Its χ² divides by the wrong thing. Each squared difference goes over the expected count.",
        _tested(
            _summed(lambda seen, expected: seen and (seen - expected) ** 2 / seen),
            _summed(lambda seen, expected: (seen - expected) ** 2 / max(seen, 1)),
            _summed(lambda seen, expected: (seen - expected) ** 2),
            _summed(lambda seen, expected: (seen / expected - 1) ** 2),
        ),
    ),
    (
        "test-not-squared",
        "Its χ² lacks a square. What is done to each difference?",
        _tested(
            _summed(lambda seen, expected: abs(seen - expected) / expected),
            _summed(lambda seen, expected: (seen - expected) / expected),
            lambda sides: sqrt(chi_square(sides)),
        ),
    ),
    (
        "test-expectation",
        "Its χ² expects even counts. Each row's label should be as likely as in the whole node.",
        _tested(_even_labels, lambda x: sum(_pearson(seen, x.rows / 4) for seen, _ in _cells(x))),
    ),
    (
        "gain-for-test",
        "It holds a gain against the threshold. Which statistic is the threshold for?",
        _tested(gain, lambda sides: 2 * log(2) * sides.rows * gain(sides)),
    ),
]


class Judge(fit.Judge):
    bugs: ClassVar[list[Bug[Rules]]] = [*BUGS, *fit_bugs.BUGS]

    @cached_property
    def calls(self) -> list[Call]:
        return smallest_first(
            self.call(*data, **limits) for data, limits in _problems(self.draws())
        )

    def slip_in_stop(self, call: Call, stop: Stop) -> Slip | None:
        if "unexpected keyword argument" in stop.text:
            return Slip("limits-ignored", f"Begin it with def {self.task.stub.signature}:")
        if "TypeError" in stop.text and "NoneType" in stop.text and "depth" in stop.text:
            return Slip("no-depth-limit", "max_depth is None here, which means no limit.")
        return super().slip_in_stop(call, stop)
