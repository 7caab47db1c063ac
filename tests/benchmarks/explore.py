"""Time `courseware explore`: a repaint on a large tree, and 100,000 rows beside scikit-learn."""

import asyncio
import os
import sys
import time
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import numpy as np
from textual import events

from courseware.explore.data_file import read_data
from courseware.explore.model import Settings
from courseware.tui.app import BaseApp
from courseware.tui.explore.screen import Playground
from tests.benchmarks.timing import COURSEWARE, process, report

# The same eleven trees, on the same number of rows. It is spared the pruning and the scoring.
PEER = """
import sys, numpy as np
from sklearn.model_selection import KFold, train_test_split
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
Tree = DecisionTreeRegressor if sys.argv[2] == "regression" else DecisionTreeClassifier
table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
X, _, y, _ = train_test_split(table[:, :-1], table[:, -1], test_size=0.3, random_state=0)
Tree().fit(X, y)
for rows, _ in KFold(10).split(X):
    Tree().fit(X[rows], y[rows])
"""


def write(folder, rows, task):
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, 20))
    y = X[:, 0] + X[:, 1] * X[:, 2] + random.normal(size=rows)
    table = np.column_stack([X, y > 0 if task == "classification" else y])
    header = ",".join([*(f"x{column}" for column in range(20)), "y"])
    path = Path(folder, f"{task}{rows}.csv")
    np.savetxt(path, table, fmt="%.5g", delimiter=",", header=header, comments="")
    return path


class Timed(BaseApp):
    """Makes the escape codes that a terminal would be sent, and notes when it last did."""

    painted = 0.0

    def _display(self, screen, renderable):
        if renderable is not None:
            renderable.render_segments(self.console)
            self.painted = time.thread_time()
        super()._display(screen, renderable)


async def repaints(data, size, keys):
    """Milliseconds of the UI thread to the last paint, for each key that changes the tree."""
    app = Timed(lambda: Playground("data", data, Settings(folds=2, holdout=0.1)))
    async with app.run_test(size=size) as pilot:
        await app.workers.wait_for_complete()
        await pilot.pause(0.2)
        await pilot.press(*keys)
        taken = []
        for key in (["right"] * 20 + ["left"] * 20) * 2:
            start, step = time.thread_time(), app.screen.prune.step
            app.post_message(events.Key(key, None))
            await asyncio.sleep(0.05)
            if step != app.screen.prune.step and app.painted > start:
                taken.append(1000 * (app.painted - start))
        return app.screen.prune.pruning.steps[0].leaves, taken


def main(rows):
    with TemporaryDirectory() as folder:
        for task, count, features in (
            ("classification", 8500, None),
            ("regression", 1120, None),
            ("classification", 3900, ["x0", "x1"]),  # Every leaf is a region on show.
        ):
            data = read_data(write(folder, count, task), "y", features)
            for size, keys in ((80, 24), "g" if features else ""), ((160, 45), ""):
                leaves, taken = asyncio.run(repaints(data, size, keys))
                what = "two features" if features else task
                label = f"repaint, {what}, {leaves:,} leaves, {size[0]}×{size[1]}"
                report(f"{label}: median", median(taken), at_most=16, unit="ms")
                report(f"{label}: 90th centile", quantiles(taken, n=10)[-1], unit="ms")
        for task in ("classification", "regression") if rows else ():
            file, seconds, memory = write(folder, rows, task), {}, {}
            for name, command in {
                "explore": (COURSEWARE, "explore", file, "--target", "y", "--format", "json"),
                "scikit-learn": (sys.executable, "-c", PEER, file, task),
            }.items():
                start = os.times().children_user + os.times().children_system
                memory[name] = process(*command, env=os.environ | {"OMP_NUM_THREADS": "1"})()
                seconds[name] = os.times().children_user + os.times().children_system - start
                report(f"{rows:,} × 20, {task}: {name}", seconds[name], unit="s of CPU")
            report("  explore's peak memory", memory["explore"], at_most=1024, unit="MB")
            report("  times as fast", seconds["scikit-learn"] / seconds["explore"], at_least=1)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
