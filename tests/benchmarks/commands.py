"""The commands and functions that have no peer: python -m tests.benchmarks.commands"""

import itertools
import os
import random
import tempfile

from courseware.pruning import pruning_path
from tests.benchmarks.timing import COURSEWARE, process, race, report

COMMANDS = [
    "--version",
    "list",
    "schema",
    "show cost-complexity",
    "show pruning-lab",
    "show penguins",
    "answers cost-complexity --key",
    "answers penguins --blank",
    "answers penguins --key",
    "explore --format json",
]


def tree(leaves, chain):
    """A random tree, or a chain, whose splits each save up to 1,000."""
    rng = random.Random(0)
    left, right, tips = [-1], [-1], [0]
    for _ in range(leaves - 1):
        at = -1 if chain else rng.randrange(len(tips))
        node, first = tips[at], len(left)
        left[node], right[node], tips[at] = first, first + 1, first
        tips.append(first + 1)
        left += [-1, -1]
        right += [-1, -1]
    risk = [0] * len(left)
    for node in reversed(range(len(left))):
        below = risk[left[node]] + risk[right[node]] if left[node] >= 0 else 0
        risk[node] = below + rng.randint(0, 1000)
    return left, right, risk


def main():
    with tempfile.TemporaryDirectory() as home:
        options = {"env": os.environ | {"COURSEWARE_HOME": home}, "cwd": home}
        rivals = {line: process(COURSEWARE, *line.split(), **options) for line in COMMANDS}
        names = itertools.count()
        rivals["new"] = lambda: process(COURSEWARE, "new", f"n{next(names)}", **options)()
        for line, seconds in race(rivals, rounds=3).items():
            report(f"courseware {line}", seconds, unit="s")
    for leaves, chain in itertools.product((1_000, 100_000), (False, True)):
        nodes = tree(leaves, chain)
        (seconds,) = race({"": lambda nodes=nodes: pruning_path(*nodes)}, rounds=3).values()
        label = f"pruning_path, {'a chain of' if chain else 'a random tree of'} {leaves:,} leaves"
        report(label, 1000 * seconds, unit="ms")


if __name__ == "__main__":
    main()
