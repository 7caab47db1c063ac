"""The experiments. A new one is a module with `run(plan, progress)`, and one line here."""

from collections.abc import Mapping
from importlib import import_module
from typing import NamedTuple

from courseware.figures import Progress
from courseware.subject.labs.jobs import cached_job
from courseware.subject.labs.outcome import Outcome
from courseware.subject.labs.plan import Plan

LIMITS = ("depth", "size", "leaf_size", "gain", "chi_square", "alpha")


class Experiment(NamedTuple):
    """What must be known of an experiment without importing it, and numpy with it."""

    over: tuple[str, ...] = ()  # The settings that it can step through; the first is the default.
    picture_knobs: tuple[str, ...] = ()  # The knobs that change only its pictures.
    takes_models: bool = False
    repeats: bool = False
    swaps: bool = False
    fixed: Mapping[str, str] = {}  # What it sets in the model itself.


TREE = {"method": "tree"}
EXPERIMENTS = {
    "sweep": Experiment((*LIMITS, "trees", "rounds"), repeats=True),
    "learning-curve": Experiment(("train",), takes_models=True, repeats=True),
    "irrelevant": Experiment(("train", *LIMITS), takes_models=True, repeats=True, fixed=TREE),
    "resampling": Experiment(picture_knobs=("trial",), repeats=True, swaps=True, fixed=TREE),
    "instability": Experiment(takes_models=True, repeats=True, swaps=True),
    "cross-validation": Experiment(fixed=TREE | {"prune": "one-se"}),
    "splits": Experiment(takes_models=True, repeats=True),
    "comparison": Experiment(picture_knobs=("model",), takes_models=True),
    "boosting": Experiment(("rounds",), fixed={"method": "boosting"}),
}


@cached_job
def run(plan: Plan, progress: Progress) -> Outcome:
    """The same plan always has the same outcome, so its plot and its keys share one run."""
    module = import_module(f"{__name__}.{plan.experiment.replace('-', '_')}")
    outcome: Outcome = module.run(plan, progress)
    return outcome
