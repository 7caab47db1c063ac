"""Training data and the rules of growth, checked once and shared by every tree of a job."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from typing import Any, NamedTuple, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from courseware.trees.arrays import Array, Floats, Ints
from courseware.trees.schema import Schema, read

REGRESSION = "squared_error"
CRITERIA = ("gini", "entropy", REGRESSION)


class Options(TypedDict, total=False):
    """The keywords that every function which grows trees accepts."""

    max_depth: int | None
    min_samples_split: int
    min_samples_leaf: int
    min_gain: float
    chi_square: float
    max_features: int | None
    names: Sequence[str] | None
    categorical: Iterable[int | str]


@dataclass(frozen=True)
class Rules:
    criterion: str = "gini"
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_gain: float = 0
    chi_square: float = 0
    max_features: int | None = None

    def __post_init__(self) -> None:
        if self.criterion not in CRITERIA:
            raise ValueError(f"criterion is one of {', '.join(CRITERIA)}, not {self.criterion!r}")
        if self.max_depth is not None:
            require_whole("max_depth", self.max_depth, 0)
        if self.max_features is not None:
            require_whole("max_features", self.max_features, 1)
        require_whole("min_samples_split", self.min_samples_split, 1)
        require_whole("min_samples_leaf", self.min_samples_leaf, 1)
        for name, value in ("min_gain", self.min_gain), ("chi_square", self.chi_square):
            if not isinstance(value, Real) or not value >= 0:
                raise ValueError(f"{name} must be a number, 0 or more, not {value!r}")


def require_whole(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}")


class Ranks(NamedTuple):
    """Each numeric cell as its place among the distinct values of its column, missing ones last."""

    # A row a column of X, all 0 for a categorical one; then another for each incomplete column.
    table: Array
    missing_first: Ints  # for each column, the row that ranks its missing values first
    values: Floats  # the distinct values, one column after another
    starts: Ints  # where each column's values start
    bits: int  # enough to hold any rank


@dataclass(frozen=True, eq=False)
class TrainingSet:
    schema: Schema
    matrix: Array
    target: Array
    rules: Rules

    @cached_property
    def classes(self) -> int:
        """How many classes the splits must tell apart; 0 when they fit numbers."""
        if self.schema.classes is None or self.rules.criterion == REGRESSION:
            return 0
        return len(self.schema.classes)

    @cached_property
    def numeric(self) -> Ints:
        return np.delete(np.arange(len(self.schema.names)), list(self.schema.categories))

    @cached_property
    def slots(self) -> Ints:
        """The place of each column in `numeric`; any place for a categorical one."""
        return self.numeric[:-1].searchsorted(np.arange(len(self.schema.names)))

    @cached_property
    def incomplete(self) -> Ints:
        """The numeric columns that have missing values."""
        return np.unique(np.isnan(self.matrix).ravel().nonzero()[0] % self.matrix.shape[1])

    @cached_property
    def member_bytes(self) -> int:
        """Room for a bit for each code of any categorical column."""
        return max((len(levels) // 8 + 1 for levels in self.schema.categories.values()), default=0)

    @cached_property
    def codes(self) -> dict[int, Ints]:
        """Each categorical column, as whole numbers."""
        return {column: self.matrix[:, column].astype(np.intp) for column in self.schema.categories}

    @cached_property
    def ranks(self) -> Ranks:
        rows, width = self.matrix.shape
        table = np.zeros((width + len(self.incomplete), rows), dtype=np.uint32)
        values, missing_first = [np.zeros(1)] * len(table), np.arange(width)
        for column in self.numeric.tolist():
            values[column], table[column] = np.unique(self.matrix[:, column], return_inverse=True)
        for extra, column in enumerate(self.incomplete.tolist(), width):
            missing_first[column] = extra
            values[extra] = np.roll(values[column], 1)
            table[extra] = (table[column] + 1) % len(values[column])
        lengths = np.array([len(distinct) for distinct in values])
        bits = int(lengths.max() - 1).bit_length()
        starts = lengths.cumsum() - lengths
        return Ranks(table, missing_first, np.concatenate(values, dtype=float), starts, bits)

    @cached_property
    def lanes(self) -> Array | None:
        """A table of 0s and 1s, eight cells to a word, so that one addition counts them all."""
        if not self.classes or self.schema.categories:
            return None
        ones = self.matrix == 1
        if np.count_nonzero(ones) < np.count_nonzero(self.matrix):
            return None
        rows, width = ones.shape
        words = -(-width // 8)
        # numpy has a fast way to gather rows of one, two or four words, but not of three.
        padded = np.zeros((rows, 8 * (4 if words == 3 else words)), dtype=bool)
        padded[:, :width] = ones
        return padded.view(np.uint64)


def n_log_n(counts: Array) -> Floats:
    product: Floats = counts * np.log2(np.maximum(counts, 1))
    return product


def read_training_set(
    X: ArrayLike, y: ArrayLike, criterion: str, **options: Unpack[Options]
) -> TrainingSet:
    if unknown := options.keys() - Options.__annotations__.keys():
        known = ", ".join(Options.__annotations__)
        raise TypeError(f"there is no option {min(unknown)!r}; the options are {known}")
    limits: dict[str, Any] = dict(options)
    names, categorical = limits.pop("names", None), limits.pop("categorical", ())
    rules = Rules(criterion, **limits)
    regression = criterion == REGRESSION
    return TrainingSet(
        *read(X, y, regression=regression, names=names, categorical=categorical), rules
    )
