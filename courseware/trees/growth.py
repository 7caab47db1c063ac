"""Grow many trees together, a level at a time, so that numpy is called per level, not per node."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import numpy as np

from courseware.trees.arrays import Array, Ints, Progress
from courseware.trees.draws import Seed, derive, scramble
from courseware.trees.frontier import gather
from courseware.trees.nodes import Nodes
from courseware.trees.splits import Router, choose, no_splits
from courseware.trees.training import TrainingSet, n_log_n

# A batch takes trees until it has this many rows, or this many cells of a wide table.
BATCH_ROWS = 1 << 15
BATCH_CELLS = 1 << 22
_SIDES = np.array([0x9E3779B97F4A7C15, 0x3C6EF372FE94F82A], dtype=np.uint64)
# Until it has freed one large block, glibc hands each level's arrays back to the system, and must
# fault them in again (see M_MMAP_THRESHOLD in mallopt(3)). This block is never touched.
np.empty(24 << 20, dtype=np.uint8)


def root_keys(seeds: Iterable[Seed], trees: int) -> Array:
    """The keys of this many trees for each seed in turn."""
    derived = np.array([derive(seed) for seed in seeds], dtype=np.uint64)
    return scramble((derived[:, None] + np.arange(trees, dtype=np.uint64)).ravel())


def grow_batches(
    training: TrainingSet, row_sets: Iterable[Ints], keys: Array, progress: Progress | None
) -> Iterator[Nodes]:
    """A tree for each set of rows, in order. How they are batched changes no tree."""
    done = 0
    widest = max(training.matrix.shape[1], training.classes)
    for batch in _batches(row_sets, min(BATCH_ROWS, BATCH_CELLS // widest)):
        row, tree = entries(batch)
        mine = keys[done : done + len(batch)]
        report = _portion(progress, done, len(batch), len(keys))
        yield grow_nodes(training, row, tree, training.target.take(row), mine, report)
        done += len(batch)


def entries(row_sets: Sequence[Ints]) -> tuple[Ints, Ints]:
    """The rows of all the sets, and the set that each is from."""
    return np.concatenate(row_sets), np.arange(len(row_sets)).repeat(list(map(len, row_sets)))


def _portion(progress: Progress | None, done: int, part: int, total: int) -> Progress | None:
    """Progress through the next `part` units of a job, reported as progress through all of it."""
    return None if progress is None else lambda share: progress((done + share * part) / total)


def grow_nodes(
    training: TrainingSet, row: Ints, node: Ints, y: Array, key: Array, progress: Progress | None
) -> Nodes:
    """Grow from the roots that `key` lists. Each entry has its row, its root and its target."""
    rules = training.rules
    least = max(rules.min_samples_split, 2 * rules.min_samples_leaf)
    roots, offset = len(key), 0
    # The same cells as bytes, where they fit, stay in the cache.
    matrix = training.matrix if training.lanes is None else training.lanes.view(np.uint8)
    levels, placed, found = [], [], []
    for depth in count():
        front = gather(row, node, y, key, training.classes)
        levels.append((front.size, front.tally.T, key))
        if depth == rules.max_depth:
            break
        mixed = front.tally.max(axis=0) < front.size if training.classes else front.tally[1] > 0
        wanted = mixed if least == 2 else mixed & (front.size >= least)
        if not len(at := wanted.nonzero()[0]):
            break
        front = front.only(at)
        if progress is not None:
            progress(1 - float(n_log_n(front.size).sum() / n_log_n(levels[0][0]).sum()))
        splits = choose(training, front)
        if len(kept := (splits.feature >= 0).nonzero()[0]) < len(at):
            if not len(kept):
                break
            front, at, splits = front.only(kept), at.take(kept), splits.take(kept)
        placed.append(offset + at)
        found.append(splits)
        offset += len(wanted)
        row, y = front.row, front.y
        router = Router(splits, matrix)
        # In a table of 0s and 1s, the cell is the answer.
        answers = router.goes_right if training.lanes is None else router.cells
        node = front.node + front.node
        node += answers(row, front.node)
        key = scramble((front.key[:, None] + _SIDES).ravel())

    sizes, tally, keys = (np.concatenate(parts) for parts in zip(*levels, strict=True))
    every = no_splits(training, len(sizes))
    if found:
        inner = np.concatenate(placed)
        for field, *parts in zip(every, *found, strict=True):
            field[inner] = np.concatenate(parts)
    if progress is not None:
        progress(1)
    return Nodes(training.schema, rules.criterion, roots, every, sizes, tally, keys)


def _batches(row_sets: Iterable[Ints], enough: int) -> Iterator[Sequence[Ints]]:
    batch, rows = [], 0
    for row_set in row_sets:
        batch.append(row_set)
        rows += len(row_set)
        if rows >= enough:
            yield batch
            batch, rows = [], 0
    if batch:
        yield batch
