"""What a lab is asked to do. A plan is plain and hashable, and reading one needs no numpy."""

from fractions import Fraction
from typing import Any, NamedTuple

NONE = "none"  # How a lesson writes "no limit".
Value = int | Fraction | None


class Setting(NamedTuple):
    label: str
    low: int | Fraction
    high: int | Fraction
    whole: bool = True
    optional: bool = False  # It may be "none".

    def read(self, name: str, value: object) -> Value:
        if self.optional and value == NONE:
            return None
        if isinstance(value, int | Fraction) and not isinstance(value, bool):
            number = int(value) if self.whole else Fraction(value)
            if self.low <= value == number <= self.high:
                return number
        kind = "a whole number" if self.whole else "a number"
        span = f"from {float(self.low):,g} to {float(self.high):,g}"
        other = f', or "{NONE}"' if self.optional else ""
        raise ValueError(f"{name} must be {kind} {span}{other}.")


SETTINGS = {
    "noise": Setting("Labels flipped", 0, Fraction(1, 2), whole=False),
    "train": Setting("Training rows", 2, 100_000),
    "held_out": Setting("Held-out rows", 1, 100_000),
    "repeats": Setting("Repeats", 1, 1000),
    "swap": Setting("Rows swapped", 1, 100_000),
    "depth": Setting("Depth limit", 0, 1000, optional=True),
    "size": Setting("Size limit s", 1, 100_000),
    "leaf_size": Setting("Least leaf size", 1, 100_000),
    "gain": Setting("Least gain", 0, 10, whole=False),
    "chi_square": Setting("χ² threshold", 0, 100_000, whole=False),
    "alpha": Setting("Price α", 0, 1, whole=False, optional=True),
    "folds": Setting("Folds", 2, 100),
    "validation": Setting("Validation share", Fraction(1, 100), Fraction(9, 10), whole=False),
    "trees": Setting("Trees", 1, 1000),
    "rounds": Setting("Rounds", 1, 1000),
    "learning_rate": Setting("Learning rate", Fraction(1, 1000), 1, whole=False),
}
# The settings that decide how long a lab takes, which must be known when its lesson is read.
SIZES = ("train", "held_out", "repeats", "swap", "folds", "trees", "rounds")


class DataSource(NamedTuple):
    source: str  # chain, xor, penguins or the path of a file
    seed: int
    held_out: int
    noise: Fraction = Fraction(0)
    target: str = ""
    features: tuple[str, ...] = ()
    stamp: int = 0  # When the file was last saved, so that an edited one is read again.


class ModelSpec(NamedTuple):
    """How one model is fitted."""

    method: str = "tree"
    criterion: str = "gini"
    depth: int | None = None
    size: int = 1  # No node of this many rows or fewer splits.
    leaf_size: int = 1
    gain: Fraction = Fraction(0)
    chi_square: Fraction = Fraction(0)
    alpha: Fraction | None = None
    prune: str = NONE
    folds: int = 5
    validation: Fraction = Fraction(1, 5)
    trees: int = 100
    rounds: int = 100
    learning_rate: Fraction = Fraction(1, 10)

    def with_setting(self, name: str, value: Any) -> "ModelSpec":
        return self._replace(**{name: value})

    @property
    def for_growing(self) -> "ModelSpec":
        """The spec to grow with: without the limits that cutting the grown tree can apply."""
        if self.method != "tree" or self.prune != NONE:
            return self
        if self.alpha is not None:
            return self._replace(alpha=None)
        return self._replace(depth=None, size=1, gain=Fraction(0))


class NamedModel(NamedTuple):
    name: str
    label: str
    spec: ModelSpec


class Plan(NamedTuple):
    experiment: str
    title: str
    data: DataSource
    models: tuple[NamedModel, ...]
    train: int
    repeats: int = 1
    swap: int = 0
    over: str = ""  # The setting that takes each of `values` in turn.
    values: tuple[Value, ...] = ()
    columns: tuple[str, ...] = ()  # Those on show; with none, all.
    log: bool = False
    # The learning rates at which the lesson has this same run. Together they cost little more.
    rates: tuple[Fraction, ...] = ()

    @property
    def spec(self) -> ModelSpec:
        """The first model's, for experiments that fit only one."""
        return self.models[0].spec

    @property
    def but_for_rate(self) -> "Plan":
        """What a run shares with the same run at any other learning rate."""
        model = NamedModel("", "", self.spec.with_setting("learning_rate", 1))
        return self._replace(title="", models=(model,), columns=(), log=False)

    def column_name(self, model: NamedModel, measure: str) -> str:
        """The name of a column that each model has one of."""
        return f"{model.name}_{measure}" if len(self.models) > 1 else measure


class Focus(NamedTuple):
    """What to single out in the pictures. It changes no number."""

    step: int | None = None  # A place in the plan's values.
    model: int | None = None
    trial: int = 0


class UnsuitableData(Exception):
    """The data cannot bear the plan. The message gives the cause and the cure."""
