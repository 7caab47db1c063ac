"""A data file as the X and y that trees are grown on."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, NoReturn

import numpy as np

from courseware.files import Fault, InputError, suggest
from courseware.files.sheets import Sheet, column_key, read_sheet
from courseware.subject.labs.columns import Cells, DataColumn
from courseware.trees import Options
from courseware.trees.arrays import Array, Floats, Mask
from courseware.trees.training import REGRESSION

PENGUINS = Path(__file__).with_name("penguins.csv")
PENGUIN_FEATURES = (
    "species",
    "bill_length_mm",
    "bill_depth_mm",
    "flipper_length_mm",
    "body_mass_g",
)
FEW = 10  # Up to this many whole numbers, each of them repeated, are taken as classes.
MAX_CLASSES = 100

Task = Literal["classification", "regression"]


class Dataset(NamedTuple):
    file: str
    target: str
    features: tuple[str, ...]
    X: Floats  # A categorical column holds places in its `levels`. A missing value is NaN.
    y: Array  # Places in `classes`, or the numbers to predict.
    levels: Mapping[int, tuple[str, ...]]  # The categories of each categorical column.
    classes: tuple[str, ...]  # Empty in regression.
    left_out: int = 0  # Rows that lack a value which they need.
    notes: tuple[str, ...] = ()  # What was left out or decided, a sentence each.

    @property
    def task(self) -> Task:
        return "classification" if self.classes else "regression"

    @property
    def criterion(self) -> str:
        return "gini" if self.classes else REGRESSION

    @property
    def incomplete(self) -> list[int]:
        """The columns in which a value is missing."""
        return list(map(int, np.flatnonzero(np.isnan(self.X).any(axis=0))))

    @property
    def options(self) -> Options:
        """For any function that grows trees: `grow(data.X, data.y, **data.options)`."""
        # Two categories split just as 0 and 1 do, and numbers are faster.
        several = [column for column, levels in self.levels.items() if len(levels) > 2]
        return {"names": self.features, "categorical": several}


def penguins(target: str = "sex", features: Sequence[str] | None = None) -> Dataset:
    """The 333 complete Palmer penguins. By default, from species and the four measurements."""
    if features is None:
        features = [name for name in PENGUIN_FEATURES if name != target]
    return load_data(PENGUINS, target, features)


def load_data(path: Path | str, target: str, features: Sequence[str]) -> Dataset:
    """The named columns, in every row that has them all."""
    sheet = read_sheet(Path(path), expect=[target])
    wanted, cells = places(sheet, [target, *features]), Cells(sheet, lab=True)
    outcome, *columns = map(cells.column, wanted)
    return dataset(sheet, outcome, columns)


def dataset(
    sheet: Sheet,
    outcome: DataColumn,
    columns: Sequence[DataColumn],
    task: Task | None = None,
    notes: Sequence[str] = (),
    *,
    complete_rows: bool = True,
) -> Dataset:
    """These columns in their usable rows. `notes` say what has been left out already."""
    if not columns:
        said = " ".join(notes) or "Add one."
        refuse(sheet, f"No column is left to predict {outcome.name} from. {said}")
    notes = [*notes, *(column.note for column in [outcome, *columns])]
    complete, gaps = _usable(sheet, [outcome, *columns], complete_rows)
    y, classes, choice = _target(sheet, _in_rows(outcome, complete), task)
    columns = [_in_rows(column, complete) for column in columns]
    return Dataset(
        sheet.file,
        outcome.name,
        tuple(column.name for column in columns),
        np.column_stack([column.values for column in columns]),
        y,
        {index: column.levels for index, column in enumerate(columns) if column.levels},
        classes,
        len(complete) - len(y),
        tuple(filter(None, [gaps, _kept_gaps(columns), *notes, choice])),
    )


def refuse(sheet: Sheet, message: str) -> NoReturn:
    raise InputError(Fault(sheet.file, sheet.header_line, message))


def column_list(sheet: Sheet) -> str:
    names = [name[:60] for name in sheet.header if name]
    more = f", and {len(names) - 100:,} more" if len(names) > 100 else ""
    return f"The columns are: {', '.join(names[:100])}{more}."


def places(sheet: Sheet, names: Iterable[str]) -> list[int]:
    """The columns with these names, whatever their case and spacing. "a,b" names two."""
    known = defaultdict(list)
    for index, name in enumerate(sheet.header):
        if name:
            known[column_key(name)].append(index)
    names = [
        x for name in names for x in ([name] if column_key(name) in known else name.split(","))
    ]
    for name in names:
        if column_key(name) not in known:
            near = suggest(name, sheet.header)
            hint = f"{near} " if near.endswith("?") else ""
            refuse(sheet, f"No column is named {name}. {hint}{column_list(sheet)}")
        first, *twins = known[column_key(name)]
        if twins:
            cause = f"Columns {first + 1} and {twins[0] + 1} are both named {name[:60]!r}."
            refuse(sheet, f"{cause} Rename or remove one.")
    return list(dict.fromkeys(known[column_key(name)][0] for name in names))


def _usable(sheet: Sheet, columns: Sequence[DataColumn], complete_rows: bool) -> tuple[Mask, str]:
    """The rows with the first column and any other, or with all; and a sentence on the rest."""
    gaps = np.isnan(np.array([column.values for column in columns]))
    if not complete_rows:
        gaps[1:] = gaps[1:].all(axis=0)
    complete = gaps.sum(axis=0) == 0
    lost = int((~complete).sum())
    note = (
        f"{lost:,} of {len(complete):,} rows {'is' if lost == 1 else 'are'} left out for missing "
        f"values{_whereabouts(columns, gaps)}"
    )
    if complete.sum() < 2:
        refuse(sheet, f"{note} That leaves too few. Fill them in, or --ignore a column.")
    return complete, note if lost else ""


def _whereabouts(columns: Sequence[DataColumn], gaps: Mask) -> str:
    """Ends a sentence on missing values. `gaps` has a row for each column."""
    counts = gaps.sum(axis=1)
    worst, most = columns[int(counts.argmax())].name, counts.max()
    return f" in {worst}." if most == counts.sum() else f", most in {worst} ({most:,})."


def _kept_gaps(columns: Sequence[DataColumn]) -> str:
    gaps = np.isnan(np.array([column.values for column in columns]))
    if not (kept := int(gaps.any(axis=0).sum())):
        return ""
    return (
        f"{kept:,} of {gaps.shape[1]:,} rows {'is' if kept == 1 else 'are'} kept with missing "
        f"values{_whereabouts(columns, gaps)} They answer no, unless a question says “or missing”."
    )


def _in_rows(column: DataColumn, rows: Mask) -> DataColumn:
    """The column in these rows, without the categories that they lack."""
    if not column.levels:
        return column._replace(values=column.values[rows])
    values = column.values[rows]
    present = ~np.isnan(values)
    used, values[present] = np.unique(values[present].astype(np.intp), return_inverse=True)
    return column._replace(values=values, levels=tuple(column.levels[code] for code in used))


def _target(
    sheet: Sheet, column: DataColumn, task: Task | None
) -> tuple[Array, tuple[str, ...], str]:
    """y, its classes, and a sentence on the choice of task where it could have gone otherwise."""
    name, rows = column.name, len(column.values)
    found, codes = np.unique(column.values, return_inverse=True)
    count, note = len(found), ""
    if count == 1:
        refuse(sheet, f"{name} is the same in every row, so there is nothing to predict.")
    if column.levels and task == "regression":
        message = (
            f"Regression needs numbers, but {name} holds text such as {column.levels[0][:40]}."
        )
        refuse(sheet, f"{message} Leave out --task.")
    if not column.levels and task is None:
        few = count == 2 or (count <= min(FEW, rows // 2) and not (found % 1).any())
        task, other = ("classification", "regression") if few else ("regression", "classification")
        if 2 < count <= 3 * FEW and not (found % 1).any():
            note = f"{name} has {count} whole values, taken for {task}. Or use --task {other}."
    if task == "regression":
        return column.values, (), note
    if count > MAX_CLASSES or count == rows > FEW:
        message = f"{name} has {count:,} different values in {rows:,} rows, too many for classes."
        refuse(sheet, f"{message} Predict another column, or merge them into fewer.")
    return codes, column.levels or tuple(f"{value:.15g}" for value in found), note
