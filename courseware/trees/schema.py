"""Read the user's X and y into numbers, and remember how, so that new rows are read alike."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from courseware.trees.arrays import Array

MAX_CATEGORIES = 255
MAX_CLASSES = 1000
# Standard errors take the fourth power of a target.
MAX_TARGET = 1e60


@dataclass(frozen=True, eq=False)
class Schema:
    names: tuple[str, ...]
    # A categorical column's levels, ending in None if it had missing values. Any other value has
    # the code that follows theirs.
    categories: dict[int, tuple[Any, ...]]
    classes: Array | None  # None in regression

    def matrix(self, X: ArrayLike) -> Array:
        """The rows as numbers, with NaN for a missing one and categories as their codes."""
        table = _table(X)
        if table.shape[1] != len(self.names):
            raise ValueError(f"X has {table.shape[1]} columns, but needs {len(self.names)}")
        if table.dtype.kind in "biu" and table.itemsize == 1 and not self.categories:
            return np.ascontiguousarray(table)
        if table.dtype.kind in "biuf" and not self.categories:
            matrix = np.ascontiguousarray(table, dtype=float)
        else:
            matrix = np.empty(table.shape)
            for column in range(len(self.names)):
                matrix[:, column] = self._column(column, table[:, column])
        if np.isinf(matrix).any():
            row, column = np.argwhere(np.isinf(matrix))[0].tolist()
            raise ValueError(
                f"X has an infinite value in row {row}, column {self.names[column]}; "
                "give a number, or NaN if it is missing"
            )
        return matrix

    def target(self, y: ArrayLike, rows: int) -> Array:
        """Numbers in regression; otherwise each label's place in `classes`, or -1."""
        labels = read_labels(y, rows)
        if self.classes is None:
            values = _numbers(labels, "y, in regression,")
            if not (np.abs(values) <= MAX_TARGET).all():
                raise ValueError(f"y must be within ±{MAX_TARGET}; rescale it")
            return values
        return class_codes(labels, self.classes)

    def require_classes(self) -> Array:
        if self.classes is None:
            raise ValueError("a regression model has no classes to count or to give chances of")
        return self.classes

    def likeliest(self, chances: Array) -> Array:
        """Each row's likeliest class. Of several, up to rounding error, it is the first."""
        most = chances >= chances.max(axis=1, keepdims=True) - 1e-12
        labels: Array = self.require_classes().take(most.argmax(axis=1))
        return labels

    def _column(self, column: int, cells: Array) -> Array:
        if column not in self.categories:
            return _numbers(cells, f"column {self.names[column]}")
        codes = {level: code for code, level in enumerate(self.categories[column])}
        other, place = len(codes), None
        if cells.dtype.kind != "O":  # These can be sorted, and each value looked up once.
            cells, place = np.unique(cells, return_inverse=True)
        coded = np.array([codes.get(None if _missing(c) else c, other) for c in cells.tolist()])
        return coded if place is None else coded.take(place)


def read(
    X: ArrayLike,
    y: ArrayLike,
    *,
    regression: bool,
    names: Sequence[str] | None = None,
    categorical: Iterable[int | str] = (),
) -> tuple[Schema, Array, Array]:
    """The schema of training data, with its matrix and its target."""
    table = _table(X)
    rows, width = table.shape
    if rows == 0 or width == 0:
        raise ValueError(f"X needs at least one row and one column, but is {rows} by {width}")
    names = tuple(f"X{column}" for column in range(width)) if names is None else tuple(names)
    if len(names) != width:
        raise ValueError(f"X has {width} columns, but there are {len(names)} names")
    columns = {_position(column, names) for column in categorical}
    if table.dtype.kind in "OU":
        columns.update(column for column in range(width) if _is_text(table[:, column]))
    categories = {column: _levels(table[:, column], names[column]) for column in sorted(columns)}
    labels = read_labels(y, rows)
    schema = Schema(names, categories, None if regression else _classes(labels))
    return schema, schema.matrix(table), schema.target(labels, rows)


def read_labels(y: ArrayLike, rows: int) -> Array:
    """One value a row, all of them text or all of them numbers, and none missing."""
    labels = _array(y)
    if labels.shape != (rows,):
        raise ValueError(f"y needs one value for each of {rows} rows, but has shape {labels.shape}")
    if labels.dtype.kind == "O":
        cells = labels.tolist()
        _check_uniform(cells, "y")
        if gaps := [row for row, cell in enumerate(cells) if _missing(cell)]:
            raise ValueError(f"y has a missing value in row {gaps[0]}")
        labels = np.array(cells)
    if labels.dtype.kind == "f" and not np.isfinite(labels).all():
        raise ValueError(f"y has a missing or infinite value in row {np.isfinite(labels).argmin()}")
    return labels


def class_codes(labels: Array, classes: Array) -> Array:
    """Each label's place among sorted classes, or -1."""
    if len(labels) and (labels.dtype.kind == "U") != (classes.dtype.kind == "U"):
        raise ValueError(f"the labels must be of one kind, but {labels[0]} is unlike {classes[0]}")
    # With two classes, one comparison is ten times as quick as a search.
    codes = (labels == classes[1]) * 1 if len(classes) == 2 else classes[:-1].searchsorted(labels)
    return np.where(classes.take(codes) == labels, codes, -1)


def _array(given: ArrayLike) -> Array:
    if hasattr(given, "__array__"):
        return np.asarray(given)
    # Left to itself, numpy would turn the numbers of a mixed list into text.
    return np.array(given, dtype=object)


def _table(X: ArrayLike) -> Array:
    table = _array(X)
    if table.ndim != 2:
        raise ValueError("X must be a table: rows that all have the same number of columns")
    if table.dtype.kind not in "biufOU":
        raise ValueError(f"X must hold numbers or text, not {table.dtype}")
    return table


def _numbers(cells: Array, what: str) -> Array:
    try:
        return cells.astype(float)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{what} must hold numbers: {error}") from None


def _missing(cell: object) -> bool:
    return cell is None or cell != cell


def _is_text(cells: Array) -> bool:
    if cells.dtype.kind == "O":
        return any(issubclass(kind, str) for kind in set(map(type, cells.tolist())))
    # An array of strings may hold numbers that numpy turned into text.
    try:
        cells.astype(float)
    except ValueError:
        return True
    return False


def _check_uniform(cells: list[Any], what: str) -> None:
    kinds = {type(cell) for cell in cells if not _missing(cell)}
    if not any(all(issubclass(k, base) for k in kinds) for base in (str, (Number, np.bool_))):
        found = " and ".join(sorted(kind.__name__ for kind in kinds))
        raise ValueError(f"{what} must be all text or all numbers, but holds {found}")


def _levels(cells: Array, name: str) -> tuple[Any, ...]:
    present = [cell for cell in cells.tolist() if not _missing(cell)]
    _check_uniform(present, f"column {name}")
    counts = Counter(present)
    commonest = sorted(counts, key=lambda level: (-counts[level], level))
    gap = [None] if len(present) < len(cells) else []
    return (*sorted(commonest[: MAX_CATEGORIES - len(gap)]), *gap)


def _position(column: int | str, names: tuple[str, ...]) -> int:
    if column in names:
        return names.index(column)
    if isinstance(column, str) or column not in range(len(names)):
        raise ValueError(f"categorical names {column!r}, but the columns are {', '.join(names)}")
    return int(column)


def _classes(labels: Array) -> Array:
    # Asking for counts makes numpy sort, which for few classes is quicker than its hashing.
    classes: Array = np.unique(labels, return_counts=True)[0]
    cure = 'for regression, pass criterion="squared_error"'
    if classes.dtype.kind == "f" and (classes % 1).any():
        raise ValueError(f"y has fractions, which are not classes; {cure}")
    if len(classes) > MAX_CLASSES:
        raise ValueError(f"y has {len(classes)} classes, and the limit is {MAX_CLASSES}; {cure}")
    return classes
