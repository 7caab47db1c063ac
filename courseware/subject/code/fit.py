"""The judge of `fit(X, y)`. Any tree that some tie-break would give is right."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar

from courseware.course.calls import Call
from courseware.course.draws import Draws
from courseware.course.quantities.base import Slip
from courseware.course.runs import Stop
from courseware.subject.code.base import (
    Bug,
    Data,
    Tree,
    TreeQuestion,
    bits,
    data_from,
    disguised,
    is_split,
    random_data,
    smallest_first,
)
from courseware.subject.code.fit_bugs import BUGS
from courseware.subject.code.id3 import (
    RIGHT,
    TIE,
    Flaw,
    Limits,
    Rules,
    Table,
    flaw_in,
    gain,
    grown,
)

SMALLEST = (
    "0:0 | 0:1 | 0:0 1:1 | 0:1 1:0 | 0:0 1:0 | 0:1 1:1 | 0:0 0:1 | 00:0 01:1 | 00:0 10:1 | "
    "10:1 11:0 | 0:0 0:1 0:1 | 0:1 0:0 0:0 | 1:1 1:1 1:0 | 1:0 1:0 1:1 | 0:0 1:1 1:1 | "
    "0:0 0:1 1:1 | 00:0 01:1 10:1 | 00:0 01:0 11:1 | 00:0 10:0 11:1 | 00:1 10:0 11:0 | "
    "0:0 0:1 1:0 1:1 | 00:0 01:1 10:1 11:0 | 000:0 001:1 010:1 011:0 | 001:0 011:1 101:1 111:0"
)
# The fewest rows on which another measure than gain picks the other of two features: the rows, how
# many are labelled 1, and then each feature's rows of 0 with how many of those are labelled 1.
DUELS = [
    (4, 1, (2, 0), (1, 0)),  # The children unweighted, or weighted the wrong way round.
    (5, 2, (2, 0), (1, 1)),  # Gain ratio.
    (5, 3, (2, 2), (1, 0)),  # Entropy with one class's term.
    (7, 2, (1, 0), (2, 1)),  # Gini, and χ².
    (8, 2, (4, 0), (1, 1)),  # Errors.
    (8, 2, (2, 1), (1, 0)),  # The purer child.
    (8, 3, (2, 0), (1, 1)),  # Gain, rounded.
]


def duel(rows: int, ones: int, *features: tuple[int, int]) -> Data:
    columns = [
        [row >= labelled for row in range(ones)]
        + [row >= count - labelled for row in range(rows - ones)]
        for count, labelled in features
    ]
    X = [[*map(int, row)] for row in zip(*columns, strict=True)]
    return Data(X, [1] * ones + [0] * (rows - ones))


def _below_a_split(data: Data) -> Data:
    """The data as one branch of a new root, so that bugs in the recursion show."""
    more = len(data.y)
    others = [[*row, 1] for row in data.X]
    return Data([*([*row, 0] for row in data.X), *others], [*data.y, *[0] * more])


def _data_sets(draws: Draws) -> Iterator[Data]:
    yield from map(data_from, SMALLEST.split("|"))
    for X, y in (duel(*each) for each in DUELS):
        yield disguised(draws, Data(X, y))
    for X, y in (duel(*each) for each in DUELS[::2]):  # In both orders, for bugs that make ties.
        yield from (Data(X, y), Data([row[::-1] for row in X], y))
    yield disguised(draws, _below_a_split(duel(*DUELS[0])))
    parity = [[row >> place & 1 for place in range(3)] for row in range(8)]
    yield disguised(draws, Data(parity, [sum(row) % 2 for row in parity]))
    for count in (4, 5, 6, 6, 7, 8, 8, 9, 10, 12, 14, 16, 20, 24):
        yield from (random_data(draws, count, width) for width in (3, 4))
    ladder = [[int(row == column) for column in range(11)] for row in range(12)]
    yield disguised(draws, Data(ladder, [1] * 11 + [0]))  # Its tree is 11 deep.
    # A gain of 0.0007 bits, which a floor on the gain would lose.
    yield disguised(draws, duel(31, 15, (15, 7)))
    wide = [bits(draws, 21) for _ in range(32)]
    yield Data(wide, [row[20] ^ row[draws.whole(9, 10)] & row[0] for row in wide])


SHARED = Slip(
    "features-shared",
    "A feature that one branch has used is lost to the others. Does each get its own list?",
)
# What to ask where no known bug gives every result, by the flaw's id.
QUESTIONS = {
    "no-return": "Does every way through the function end in a return?",
    "not-a-tree": "A leaf is the bare label, and a split is a tuple of three.",
    "no-such-feature": "The first of the three is the feature's index in a row.",
    "splits-pure-node": "Do you test for a pure node, of either label, before you split?",
    "empty-branch": "Only a feature that sends rows both ways may be used. If none does, stop.",
    "stops-early": "Which of your reasons for stopping applies there, and should it?",
    "test-too-strict": "Print your χ² there. Does it come from that node's own rows?",
    "wrong-label": "Which rows' labels does that leaf count?",
    "not-best-gain": "Print the gains at that node. Does each come from that node's own rows?",
    "too-deep": "The root is at depth 0. Does each call know its own depth, and the limit?",
    "too-small": "Does every call get the size limit, and test its own rows against it?",
    "fails-the-test": "Print your χ² there. Does every call get the threshold?",
}


class Judge(TreeQuestion):
    bugs: ClassVar[list[Bug[Rules]]] = BUGS

    @cached_property
    def calls(self) -> list[Call]:
        return smallest_first(self.call(*data) for data in _data_sets(self.draws()))

    @cached_property
    def _problems(self) -> list[tuple[Table, Limits]]:
        return [(Table(Data(*x.arguments)), Limits(**dict(x.keywords))) for x in self.calls]

    @cached_property
    def right_results(self) -> list[Tree]:
        return [grown(table.root, limits) for table, limits in self._problems]

    def _flaw(self, number: int, tree: Any, rules: Rules) -> Flaw | None:
        return flaw_in(rules.reading(tree), *self._problems[number], rules)

    def fault(self, number: int, results: Sequence[Any]) -> str | None:
        flaw = self._flaw(number, results[number], RIGHT)
        return flaw.text if flaw else None

    def slip(self, number: int, results: Sequence[Any]) -> Slip | None:
        def gives(rules: Rules, at: int) -> bool:
            return not self._flaw(at, results[at], rules)

        if slip := self.likeliest(self.bugs, gives, results):
            return slip
        flaw = self._flaw(number, results[number], RIGHT)
        assert flaw
        if flaw.id in ("stops-early", "not-best-gain") and all(map(_asks_once, results)):
            asked_twice = not all(map(_asks_once, self.right_results[: len(results)]))
            if asked_twice and is_split(results[number]):
                return SHARED
        return Slip(flaw.id, QUESTIONS[flaw.id])

    def slip_in_stop(self, call: Call, stop: Stop) -> Slip | None:
        if slip := super().slip_in_stop(call, stop):
            return slip
        root = Table(Data(*call.arguments)).root
        separating, is_mixed = root.separating, 0 < root.ones < root.rows
        if stop.why not in ("crash", "endless-recursion") or not is_mixed:
            return None
        if any(sign in stop.text for sign in ("NameError", "AttributeError", "UnboundLocalError")):
            return None
        if "IndexError" in stop.text and root.rows > len(root.table.columns) == len(separating):
            return Slip(
                "index-out-of-range", "X[i][j] is row i's feature j. How many has X of each?"
            )
        if not separating:
            return Slip(
                "no-feature-left", "No feature separates these rows. What should happen then?"
            )
        if len(separating) < len(root.table.columns):
            return Slip("empty-branch", "One feature here sends every row the same way. Skip it.")
        if all(gain(sides) < TIE for sides in separating.values()):
            return Slip("stops-at-zero-gain", "Every gain here is 0. Is a feature still chosen?")
        return None


def _asks_once(tree: Any) -> bool:
    """Whether no feature is asked in two places."""

    def asked(part: Any) -> list[Any]:
        return (
            [part[0], *asked(part[1]), *asked(part[2])] if is_split(part) and len(part) == 3 else []
        )

    features = asked(tree)
    return len({*map(repr, features)}) == len(features)
