"""The experiments. A new one is a module with `run(plan, progress)`, and one line here."""

from collections.abc import Mapping
from importlib import import_module
from typing import NamedTuple

from courseware.figures import Progress
from courseware.subject.labs.memory import remembered
from courseware.subject.labs.outcome import Outcome
from courseware.subject.labs.plan import Plan

LIMITS = ("depth", "size", "leaf_size", "gain", "chi_square", "alpha")


class Experiment(NamedTuple):
    """What must be known of an experiment without importing it, and numpy with it."""

    over: tuple[str, ...] = ()  # The settings that it can step through; the first is the default.
    views: tuple[str, ...] = ()  # The knobs that change only its pictures.
    several: bool = False  # It takes `models`.
    repeats: bool = False
    swaps: bool = False
    fixed: Mapping[str, str] = {}  # What it sets in the model itself.


TREE = {"method": "tree"}
EXPERIMENTS = {
    "sweep": Experiment((*LIMITS, "trees", "rounds"), repeats=True),
    "learning-curve": Experiment(("train",), several=True, repeats=True),
    "irrelevant": Experiment(("train", *LIMITS), several=True, repeats=True, fixed=TREE),
    "resampling": Experiment(views=("trial",), repeats=True, swaps=True, fixed=TREE),
    "instability": Experiment(several=True, repeats=True, swaps=True),
    "cross-validation": Experiment(fixed=TREE | {"prune": "one-se"}),
    "splits": Experiment(several=True, repeats=True),
    "comparison": Experiment(views=("model",), several=True),
    "boosting": Experiment(("rounds",), fixed={"method": "boosting"}),
}


@remembered
def run(plan: Plan, progress: Progress) -> Outcome:
    """The same plan always has the same outcome, so its plot and its keys share one run."""
    module = import_module(f"{__name__}.{plan.experiment.replace('-', '_')}")
    outcome: Outcome = module.run(plan, progress)
    return outcome
