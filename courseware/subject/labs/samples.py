"""The rows that a lab trains on and holds out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from types import ModuleType
from typing import NamedTuple

import numpy as np

from courseware.subject.labs import chain, xor
from courseware.subject.labs.data import Dataset, load_data, penguins
from courseware.subject.labs.plan import DataSource, Plan, UnsuitableData
from courseware.trees import draws
from courseware.trees.arrays import Array, Ints
from courseware.trees.draws import Seed
from courseware.trees.growth import entries
from courseware.trees.nodes import Nodes

# Sources made by a known rule. Each has NAMES, WHOLE, rows(words) and losses(trees).
RULES = {"chain": chain, "xor": xor}
NOISE_BITS = 64 - chain.BITS
BIT_SET_LIMIT = 2**27  # Nodes × rows: 16 MB.
ROUTED_LIMIT = 2**16  # Trees × rows.


class Sample(NamedTuple):
    """Row numbers. The training rows are in random order, so any part of them is a fair sample."""

    train: Ints
    held_out: Ints
    seed: Seed

    def set_aside(self, share: Fraction) -> tuple[Ints, Ints]:
        """The training rows, parted into those to fit on and those to validate on."""
        count = min(max(round(share * len(self.train)), 1), len(self.train) - 1)
        return self.train[:-count], self.train[-count:]


@dataclass(frozen=True, eq=False)
class Samples:
    table: Dataset
    each: Sequence[Sample]
    rule: ModuleType | None = None  # What generated the rows, if they are not from a file.
    noise: Fraction = Fraction(0)

    def rows(self, numbers: Ints) -> tuple[Array, Array]:
        return self.table.X.take(numbers, axis=0), self.table.y.take(numbers)

    def routed(self, trees: Nodes, row_sets: Sequence[Ints]) -> Iterator[tuple[Ints, Ints]]:
        """Send each tree its own rows, a block of each at a time. Gives their leaves and labels."""
        step = max(1, ROUTED_LIMIT // trees.roots)
        for start in range(0, max(map(len, row_sets)), step):
            row, root = entries([rows[start : start + step] for rows in row_sets])
            X, y = self.rows(row)
            leaf = trees.descend(trees.schema.matrix(X), np.arange(len(y)), root)
            yield leaf, trees.schema.target(y, len(y))

    def losses(self, trees: Nodes, row_sets: Sequence[Ints]) -> Ints:
        """For each node, how many of its tree's rows it would get wrong as a leaf."""
        wrong = np.zeros_like(trees.rows)
        for leaf, label in self.routed(trees, row_sets):
            wrong += trees.losses(leaf, label)[0].astype(np.intp)
        return wrong

    def held_out_losses(self, trees: Nodes, each: Sequence[Sample]) -> Ints:
        if self.rule is chain and len(trees.rows) * len(each[0].held_out) <= BIT_SET_LIMIT:
            return np.array(chain.counted(trees, self._bit_sets, len(each[0].held_out)))
        return self.losses(trees, [sample.held_out for sample in each])

    @cached_property
    def _bit_sets(self) -> list[int]:
        return chain.bit_sets(*self.rows(self.each[0].held_out))  # Made samples share them.


def sampled(plan: Plan) -> Samples:
    """A sample for each repeat; if the plan steps through sizes, all of them at each size."""
    sizes = plan.values if plan.over == "train" else (plan.train,)
    return _sampled(plan.data, sizes, plan.repeats)


def swapped(plan: Plan) -> Samples:
    """One sample, and then for each repeat the same with some of its rows swapped for others."""
    return _swapped(plan.data, plan.train, plan.repeats, plan.swap)


@lru_cache(maxsize=16)
def _sampled(data: DataSource, sizes: tuple[int, ...], repeats: int) -> Samples:
    """Labs with one seed share rows: a smaller sample is the start of a larger."""
    whole = (
        _generated(data, max(sizes), repeats)
        if data.source in RULES
        else _split_file(data, repeats)
    )
    if (spare := len(whole.each[0].train)) < max(sizes):
        raise UnsuitableData(
            f"This needs {max(sizes) + data.held_out:,} rows, and the data has "
            f"{len(whole.table.y):,} complete ones. "
            + ("Lower train, swap or held_out." if spare else "Lower held_out.")
        )
    each = [one._replace(train=one.train[:size]) for size in sizes for one in whole.each]
    return replace(whole, each=each)


@lru_cache(maxsize=16)
def _swapped(data: DataSource, train: int, repeats: int, swap: int) -> Samples:
    spare = max(train, swap) if data.source in RULES else len(_read(data).y) - data.held_out - train
    whole = _sampled(data, (train + max(spare, swap),), 1)
    first, others = np.split(whole.each[0].train, [train])
    each = [whole.each[0]._replace(train=first)]
    for trial in range(repeats):
        rows = first.copy()
        new = others[draws.permutation((data.seed, "in", trial), len(others))[:swap]]
        rows[draws.permutation((data.seed, "out", trial), train)[:swap]] = new
        # The seed stays, so that only the rows can change the model.
        each.append(each[0]._replace(train=rows))
    return replace(whole, each=each)


def _generated(data: DataSource, train: int, repeats: int) -> Samples:
    """Fresh training rows for each repeat, and one set of held-out rows."""
    rule = RULES[data.source]
    streams = [draws.bits((data.seed, "rows", repeat), train) for repeat in range(repeats)]
    words = np.concatenate([*streams, draws.bits((data.seed, "held out"), data.held_out)])
    X, y = rule.rows(words)
    flipped = words >> np.uint64(64 - NOISE_BITS) < round(data.noise * 2**NOISE_BITS)
    levels = dict.fromkeys(range(X.shape[1]), ("0", "1")) if rule is chain else {}
    table = Dataset(
        data.source, "Y", rule.NAMES, X, (y ^ flipped).astype(np.int32), levels, ("Y = 0", "Y = 1")
    )
    *sets, held_out = np.split(np.arange(len(words)), train * np.arange(1, repeats + 1))
    each = [Sample(rows, held_out, (data.seed, repeat)) for repeat, rows in enumerate(sets)]
    return Samples(table, each, rule, data.noise)


def _split_file(data: DataSource, repeats: int) -> Samples:
    """The same rows, split afresh for each repeat."""
    table = _read(data)
    orders = (draws.permutation((data.seed, "split", n), len(table.y)) for n in range(repeats))
    each = [
        Sample(order[data.held_out :], order[: data.held_out], (data.seed, repeat))
        for repeat, order in enumerate(orders)
    ]
    return Samples(table, each)


def _read(data: DataSource) -> Dataset:
    return _table(data.source, data.target, data.features, data.stamp)


@lru_cache(maxsize=8)
def _table(source: str, target: str, features: tuple[str, ...], _stamp: int) -> Dataset:
    if source == "penguins":
        table = penguins(target or "sex", features or None)
    else:
        table = load_data(source, target, features)
    if not table.classes:
        raise UnsuitableData(
            f"Labs predict classes, and {table.target} is a measure. Name another target."
        )
    return table
