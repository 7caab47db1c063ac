"""The judge of `generate(m, rng)`, for the chain of `subject.labs.chain`.

Shapes and labels are checked exactly, and chances on one sample. Each check there counts events
that a right generator makes independently, with a known chance p. It fails only if
n × KL(count ÷ n ‖ p) > SURPRISE, which by Chernoff's bound has a chance under 2 × exp(−SURPRISE).
There are under 1,000 checks, so a right generator fails with a chance under 0.56 in a million.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import combinations, islice, product
from math import log
from random import Random
from typing import Any, NamedTuple

from courseware.course.calls import FROM_DIGITS, TO_DIGITS, Call, Seeded, shown
from courseware.course.quantities.base import Slip
from courseware.subject.code.base import Data, Rows, TreeQuestion, is_split

WIDTH, LINKED, REPEATS = 21, range(1, 15), 0.75
SAMPLE, SURPRISE = 3000, 22
SIZES = (1, 2, 5, 12, 12, 12, 60, SAMPLE)
SAME, OTHER = 4, 5  # The calls that repeat the one before: with its seed, and with another.
Labeller = Callable[[list[int]], int]


def labelled(first: range = range(1, 8), second: range = range(8, 15), least: int = 4) -> Labeller:
    return lambda row: int(sum(row[x] for x in (second if row[0] else first)) >= least)


def label(row: list[int]) -> int:
    return int(sum(row[8:15] if row[0] else row[1:8]) > 3)


def chain(count: int, rng: Random) -> Data:
    X = []
    for _ in range(count):
        changes = rng.getrandbits(15) & (rng.getrandbits(15) | 1 << 14)  # X0, and then each link.
        for shift in (1, 2, 4, 8):
            changes ^= changes >> shift
        X.append([*f"{changes << 6 | rng.getrandbits(6):021b}".encode().translate(FROM_DIGITS)])
    return Data(X, [*map(label, X)])


class Count(NamedTuple):
    """How often something happened, in trials that a right generator makes independent."""

    sort: str
    what: str
    hits: int
    trials: int
    chance: float

    @property
    def share(self) -> float:
        return self.hits / self.trials

    @property
    def surprise(self) -> float:
        sides = (self.hits, self.chance), (self.trials - self.hits, 1 - self.chance)
        return sum(count * log(count / self.trials / p) for count, p in sides if count)

    def __str__(self) -> str:
        wanted = f"should be near {self.chance:.0%}"
        return f"{self.what} {self.share:.1%} of the time, and that {wanted}."


def counts(X: Rows) -> Iterator[Count]:
    """Every check on a sample, the plainest first. A column is held as the bits of a number."""
    rows = len(X)
    cells = b"".join(map(bytes, X)).translate(TO_DIGITS)  # So many rows fit only as bits.
    columns = [int(cells[x::WIDTH], 2) for x in range(WIDTH)]
    # What is drawn afresh for each feature: a coin, or whether it differs from the one before.
    fresh = [columns[x] ^ columns[x - 1] if x in LINKED else columns[x] for x in range(WIDTH)]
    chances = [1 - REPEATS if x in LINKED else 0.5 for x in range(WIDTH)]
    events = [f"X{x} differs from X{x - 1}" if x in LINKED else f"X{x} is 1" for x in range(WIDTH)]

    def same(x: int) -> int:
        return rows - (columns[x] ^ columns[x - 1]).bit_count()

    yield Count("first", "X0 is 1", columns[0].bit_count(), rows, 0.5)
    for x in LINKED:
        yield Count("lopsided", f"X{x} is 1", columns[x].bit_count(), rows, 0.5)
    for x in LINKED:
        yield Count("link", f"X{x} repeats X{x - 1}", same(x), rows, REPEATS)
    every = "Each of X1 to X14 repeats the one before"
    yield Count("links", every, sum(map(same, LINKED)), rows * len(LINKED), REPEATS)
    for x in range(15, WIDTH):
        yield Count("too-long", f"X{x} repeats X{x - 1}", same(x), rows, 0.5)
        yield Count("coin", f"X{x} is 1", columns[x].bit_count(), rows, 0.5)
    ones = sum(column.bit_count() for column in columns[15:])
    yield Count("coin", "Each of X15 to X20 is 1", ones, 6 * rows, 0.5)
    for a, b in combinations(range(WIDTH), 2):
        both, what = (fresh[a] & fresh[b]).bit_count(), f"{events[a]} while {events[b]}"
        yield Count("tied", what, both, rows, chances[a] * chances[b])
    for a, b in combinations(range(WIDTH), 2):
        alike = rows - (columns[a] ^ columns[b]).bit_count()
        chance = (1 + (2 * REPEATS - 1) ** (b - a)) / 2 if b in LINKED else 0.5
        yield Count("tied", f"X{b} equals X{a}", alike, rows, chance)
    labels = int(bytes(map(label, X)).translate(TO_DIGITS), 2)
    for x in range(15, WIDTH):
        yield Count("tied", f"X{x} equals y", rows - (columns[x] ^ labels).bit_count(), rows, 0.5)
    first, second = (
        [int(cells[x + at :: 2 * WIDTH], 2) for x in range(WIDTH)] for at in (0, WIDTH)
    )
    for a, b in product(range(WIDTH), repeat=2):
        alike = rows // 2 - (first[a] ^ second[b]).bit_count()
        yield Count("rows", f"A row's X{b} equals X{a} of the row before", alike, rows // 2, 0.5)
    # No row has a chance above 0.75¹⁴ ÷ 128, so each repeats an earlier one with under 0.42.
    repeated = max(rows - len({*map(bytes, X)}), round(0.42 * rows))
    yield Count("rows", "A row is one that came before", repeated, rows, 0.42)


BY_SORT = {
    "first": Slip("unfair-coin", "X0 is a fair coin. How is it drawn?"),
    "link": Slip(
        "chain-broken",
        "Some of X1 to X14 follow the rule, and some do not. Where does the loop start and end?",
    ),
    "links": Slip("wrong-chance", "With what chance should a feature repeat the one before?"),
    "too-long": Slip(
        "chain-too-long", "The chain ends at X14. Each later feature is a coin of its own."
    ),
    "coin": Slip("unfair-coin", "X15 to X20 are fair coins. How are they drawn?"),
    "lopsided": Slip("lopsided-chain", "A 0 should be repeated as often as a 1. Is it?"),
    "tied": Slip("draws-shared", "These should be drawn apart. Is one random number used twice?"),
    "rows": Slip("rows-not-independent", "Each row starts afresh. Does anything carry over?"),
}
BY_CHANCE = {  # With which every link repeats.
    0.25: Slip("chance-reversed", "It changes with chance 3/4. Which way round is your test?"),
    0.5: Slip(
        "no-chain", "The features are all separate coins. Where does each look at the one before?"
    ),
    0.875: Slip(
        "redrawn-not-flipped",
        "A feature that does not repeat is drawn afresh. It should be the opposite.",
    ),
    0.625: Slip(
        "copies-first", "The features follow one fixed thing. Which should each one repeat?"
    ),
}
LABELS: list[tuple[Slip, list[Labeller]]] = [
    (
        Slip("halves-swapped", "The two halves have changed places. Which decides when X0 = 0?"),
        [labelled(range(8, 15), range(1, 8))],
    ),
    (
        Slip("label-reversed", "Every label is the wrong way round. Which is the majority?"),
        [lambda row: 1 - label(row)],
    ),
    (
        Slip(
            "majority-threshold",
            "The label turns at the wrong count. How many of seven are a majority?",
        ),
        [labelled(least=least) for least in (1, 2, 3, 5, 6, 7, 8)],
    ),
    (
        Slip("switch-ignored", "The same features decide every label. What does X0 choose?"),
        [
            labelled(second=range(1, 8)),
            labelled(first=range(8, 15)),
            *(labelled(x, x, n) for x in (range(1, 15), range(15)) for n in (7, 8)),
            labelled(range(21), range(21), 11),
        ],
    ),
    (
        Slip(
            "window-off-by-one",
            "The majority is of the wrong features. Where does each slice start, and end?",
        ),
        [
            labelled(range(1 + a, 8 + b), range(8 + c, 15 + d), least)
            for a, b, c, d in product((0, -1, 1), repeat=4)
            for least in (4, 3, 5)
        ],
    ),
]
NOISY = Slip("noisy-labels", "A few labels do not follow their rows. These labels have no noise.")
WRONG_LABEL = Slip("wrong-label", "Which features decide a row's label, and is it that row's?")


class Judge(TreeQuestion):
    room = 68  # A row.

    @cached_property
    def calls(self) -> list[Call]:
        first = self.draws().whole(0, 10**6)
        seeds = [first + number - (number == SAME) for number in range(len(SIZES))]
        return [self.call(rows, Seeded(seed)) for rows, seed in zip(SIZES, seeds, strict=True)]

    @cached_property
    def right_results(self) -> list[Data]:
        arguments = (call.arguments for call in self.calls)
        return [chain(rows, Random(seeded.seed)) for rows, seeded in arguments]

    def fault(self, number: int, results: Sequence[Any]) -> str | None:
        return next((fault for fault, _ in self._flaws(number, results)), None)

    def slip(self, number: int, results: Sequence[Any]) -> Slip | None:
        _, slip = next(self._flaws(number, results))
        return _label_slip(results) if slip is WRONG_LABEL else slip

    def _flaws(self, number: int, results: Sequence[Any]) -> Iterator[tuple[str, Slip]]:
        """Only the first is to be read, since each check takes for granted those before it."""
        yield from _shape_flaws(results[number], SIZES[number])
        X, y = results[number]
        # Twelve rows agree by chance with under (0.75¹⁴ ÷ 128)¹¹, which adds nothing to the bound.
        if len(X) >= 12 and all(row == X[0] for row in X):
            question = "Is one list used for every row, or is rng seeded again for each?"
            yield "Every row is the same.", Slip("rows-alike", question)
        for at, (row, given) in enumerate(zip(X, y, strict=True)):
            if given != label(row):
                start = 8 if row[0] else 1
                votes = f"X{start} to X{start + 6} are {shown(row[start : start + 7])}"
                yield f"In X[{at}], X0 = {row[0]} and {votes}, yet y[{at}] is {given}.", WRONG_LABEL
        if number == SAME and results[number - 1][0] != X:
            question = "Is every random number drawn from rng, and is each list new?"
            yield "The same call gave other rows before.", Slip("rng-not-used", question)
        if number == OTHER and results[number - 1][0] == X:
            question = "Is rng, or another generator, seeded inside the function?"
            yield "Another seed gave the same rows.", Slip("fixed-seed", question)
        for count in counts(X) if len(X) == SAMPLE else ():
            if count.surprise > SURPRISE:
                yield _named(count, counts(X))


def _shape_flaws(result: Any, rows: int) -> Iterator[tuple[str, Slip]]:
    pair = Slip("not-a-pair", "Return the list of rows first, and then the list of labels.")
    if not is_split(result) or len(result) != 2 or not all(map(is_split, result)):
        yield "That is not two lists, X and y.", pair
    X, y = result
    if not all(map(is_split, X)) or any(map(is_split, y)):
        yield "X should hold rows, and y should hold labels.", pair
    if len(X) != rows or len(y) != rows:
        question = (
            "Does the loop run m times, add one row and one label each time, and start empty?"
        )
        yield f"X has {len(X)} rows and y has {len(y)} labels.", Slip("wrong-row-count", question)
    if widths := {*map(len, X)} - {WIDTH}:
        question = "A row is X0 to X20, without its label. Where does each loop start and end?"
        yield f"A row has {min(widths)} features.", Slip("wrong-width", question)
    for row in (y, *X):
        if row.count(0) + row.count(1) < len(row):
            odd = next(cell for cell in row if cell not in (0, 1))
            question = "Features and labels are the numbers 0 and 1. Where does another come from?"
            yield f"It holds {shown(odd, 40)}.", Slip("not-binary", question)


def _label_slip(results: Sequence[Any]) -> Slip:
    sound = (x for x, rows in zip(results, SIZES, strict=False) if not any(_shape_flaws(x, rows)))
    pairs = [pair for X, y in sound for pair in zip(X, y, strict=True)][:400]
    for slip, labellers in LABELS:
        if any(all(each(row) == given for row, given in pairs) for each in labellers):
            return slip
    return (
        NOISY if 4 * sum(label(row) != given for row, given in pairs) < len(pairs) else WRONG_LABEL
    )


def _named(first: Count, every: Iterator[Count]) -> tuple[str, Slip]:
    """The count that says most about the cause of the first odd one, and that cause."""
    if first.sort not in ("link", "links"):
        return str(first), BY_SORT[first.sort]
    # X1 is left out: it follows X0 rightly even where all the others follow X0 too.
    _, *links, pooled = islice((x for x in every if x.sort in ("link", "links")), len(LINKED) + 1)
    shares = [link.share for link in links]
    share = sum(shares) / len(shares)
    if max(shares) - min(shares) > 0.08 or (first.sort == "link" and abs(share - REPEATS) < 0.01):
        return str(first), BY_SORT["link"]
    near = (slip for chance, slip in BY_CHANCE.items() if abs(share - chance) < 0.012)
    return str(pooled), next(near, BY_SORT["links"])
