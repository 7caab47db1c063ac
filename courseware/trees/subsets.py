"""Find the best set of categories to send left, in all the nodes of a level at once."""

from functools import cache

import numpy as np

from courseware.trees.arrays import Array, Floats, Ints, Mask
from courseware.trees.frontier import Frontier
from courseware.trees.gains import gains, tie_width
from courseware.trees.problem import Problem
from courseware.trees.schema import MAX_CATEGORIES

# Every subset is tried up to this many categories. Beyond, they are put in order of the target,
# which finds the best subset in regression and for two classes (Breiman and others, 1984).
EXHAUSTIVE = 5
EXHAUSTIVE_MULTI_CLASS = 10
# With more classes no one order is sure to be best, so those of the commonest few are tried.
ORDERS = 4
CELLS = 1 << 21


def best_subsets(problem: Problem, front: Frontier, column: int) -> tuple[Floats, Mask]:
    """Each node's best gain, and which codes (across) go left for it."""
    named = len(problem.schema.categories[column])
    levels = max(2, named + (named == MAX_CATEGORIES))
    exhaustive = levels <= (EXHAUSTIVE_MULTI_CLASS if problem.classes > 2 else EXHAUSTIVE)
    nodes = len(front.size)
    step = max(
        1, CELLS // ((problem.classes or 1) * (2**levels if exhaustive else levels * ORDERS))
    )
    if nodes > step:
        block = np.arange(nodes) // step
        parts = [
            best_subsets(problem, front.only(block == b), column) for b in range(block[-1] + 1)
        ]
        return np.concatenate([p[0] for p in parts]), np.concatenate([p[1] for p in parts])

    table = _tabulate(problem, front, column, levels)
    if exhaustive:
        left = table @ _subsets(levels)
    else:
        orders = _orders(problem, front, table)
        running = [np.take_along_axis(table, order[None], 2).cumsum(axis=2) for order in orders]
        left = np.concatenate(running, axis=2)
    node = np.arange(nodes)
    gain = gains(problem, front, node[:, None], left[0], left[1:])
    best = gain.max(axis=1)
    choice = (gain >= (best - tie_width(problem, front))[:, None]).argmax(axis=1)
    if exhaustive:
        members = _subsets(levels).T.take(choice, axis=0) > 0
    else:
        members = orders[choice // levels, node].argsort(axis=1) <= (choice % levels)[:, None]

    # Categories that the node has not seen go right, so make that the larger side. The pool of
    # rare categories has no name to list, so it must go right too.
    flip = 2 * left[0][node, choice] > front.size
    present = table[0] > 0
    if levels > MAX_CATEGORIES:
        flip = np.where(present[:, -1], members[:, -1], flip)
    return best, (members != flip[:, None]) & present


def _tabulate(problem: Problem, front: Frontier, column: int, levels: int) -> Array:
    """By node and category: the rows, then the sums that `gains` wants."""
    cells = len(front.size) * levels
    cell = front.node * levels + problem.matrix[:, column][front.row].astype(np.intp)
    if problem.classes:
        table = np.bincount(front.y * cells + cell, minlength=problem.classes * cells)
        table[:cells] = np.bincount(cell, minlength=cells)
    else:
        sums = np.bincount(cell, front.standardised(), cells)
        table = np.concatenate([np.bincount(cell, minlength=cells), sums])
    return table.reshape(-1, len(front.size), levels)


def _orders(problem: Problem, front: Frontier, table: Array) -> Ints:
    """One or more orders of the categories, for each node."""
    sums = table[1:]
    if problem.classes > 2:
        counts = np.concatenate([table[:1] - sums.sum(axis=0), sums])
        commonest = np.argsort(-front.tally, axis=0, kind="stable")[:ORDERS]
        sums = counts[commonest, np.arange(len(front.size))]
    # Rounded, so that equal means stay in the order of their codes.
    return np.argsort((sums / np.maximum(table[0], 1)).round(11), axis=2, kind="stable")


@cache
def _subsets(levels: int) -> Ints:
    """Each way to part the categories in two, as a column of 0s and 1s."""
    subsets: Ints = np.arange(1, 2 ** (levels - 1)) >> np.arange(levels)[:, None] & 1
    return subsets
