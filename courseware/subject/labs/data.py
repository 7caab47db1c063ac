"""A data file as the X and y that trees are grown on."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, NoReturn

import numpy as np

from courseware.files import Fault, InputError, suggest
from courseware.files.sheets import Sheet, column_key, read_sheet
from courseware.subject.labs.columns import Cells, DataColumn
from courseware.trees import Options
from courseware.trees.arrays import Array, Floats, Mask
from courseware.trees.schema import MAX_CATEGORIES
from courseware.trees.training import REGRESSION

PENGUINS = Path(__file__).with_name("penguins.csv")
PENGUIN_FEATURES = (
    "species",
    "bill_length_mm",
    "bill_depth_mm",
    "flipper_length_mm",
    "body_mass_g",
)
PENGUIN_CREDIT = (
    "Palmer penguins (CC0): Gorman, Williams and Fraser 2014, Palmer Station LTER; "
    "Horst, Hill and Gorman 2020."
)
FEW = 10  # Up to this many whole numbers, each of them repeated, are taken as classes.
MAX_CLASSES = 100
# What R, readr, pandas and people call a column of row numbers.
ID_NAME = re.compile(r"(?i:id|index|row ?(names?|number|id)?|.*[ _.]id)|.*[a-z]I[dD]")
ROW_NAMES = re.compile(r"|Unnamed: \d+|\.\.\.\d+")

Task = Literal["classification", "regression"]


class Dataset(NamedTuple):
    file: str
    target: str
    features: tuple[str, ...]
    X: Floats  # A categorical column holds places in its `levels`.
    y: Array  # Places in `classes`, or the numbers to predict.
    levels: Mapping[int, tuple[str, ...]]  # The categories of each categorical column.
    classes: tuple[str, ...]  # Empty in regression.
    left_out: int = 0  # Rows with a missing value.
    notes: tuple[str, ...] = ()  # What was left out or decided, a sentence each.

    @property
    def task(self) -> Task:
        return "classification" if self.classes else "regression"

    @property
    def criterion(self) -> str:
        return "gini" if self.classes else REGRESSION

    @property
    def categorical(self) -> tuple[int, ...]:
        return tuple(self.levels)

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


def load_data(
    path: Path | str,
    target: str | None,
    features: Sequence[str] | None = None,
    *,
    ignore: Sequence[str] = (),
    categorical: Sequence[str] = (),
    task: Task | None = None,
    decimal: str | None = None,
    content: bytes | None = None,
) -> Dataset:
    """With no `features`, every column but the target, the ignored and those that name rows."""
    sheet = read_sheet(Path(path), expect=[target] if target else [], data=content)
    if not target:
        _refuse(sheet, f"Say which column to predict, with --target. {_columns(sheet)}")
    goal, *more = _places(sheet, [target])
    if more:
        _refuse(sheet, "A tree predicts one column. Give --target only one.")
    wanted = range(len(sheet.header)) if features is None else _places(sheet, features)
    unwanted, as_text = {goal, *_places(sheet, ignore)}, _places(sheet, categorical)
    cells = Cells(sheet, decimal)
    if len(cells.lines) < 2:
        _refuse(sheet, "A tree needs at least two rows of data under this header. Add more.")

    outcome = cells.column(goal, categorical=goal in as_text)
    columns, notes = [], [outcome.note]
    for index in (index for index in wanted if index not in unwanted):
        name = sheet.header[index]
        if features is None and ROW_NAMES.fullmatch(name):
            notes.append(f"Column {index + 1} is left out: it has no name of its own.")
            continue
        column = cells.column(index, categorical=index in as_text)
        if features is None and (reason := _unfit(column)):
            notes.append(f"{name} is left out: {reason}.")
        else:
            columns.append(column)
            notes.append(column.note)
    if not columns:
        said = " ".join(filter(None, notes))
        _refuse(sheet, f"No column is left to predict {outcome.name} from. {said or 'Add one.'}")

    complete, gaps = _complete(sheet, [outcome, *columns])
    y, classes, choice = _outcome(sheet, _only(outcome, complete), task)
    columns = [_only(column, complete) for column in columns]
    return Dataset(
        sheet.file,
        outcome.name,
        tuple(column.name for column in columns),
        np.column_stack([column.values for column in columns]),
        y,
        {index: column.levels for index, column in enumerate(columns) if column.levels},
        classes,
        len(complete) - len(y),
        tuple(filter(None, [gaps, *notes, choice])),
    )


def _refuse(sheet: Sheet, message: str) -> NoReturn:
    raise InputError(Fault(sheet.file, sheet.header_line, message))


def _columns(sheet: Sheet) -> str:
    names = [name[:60] for name in sheet.header if name]
    more = f", and {len(names) - 100:,} more" if len(names) > 100 else ""
    return f"The columns are: {', '.join(names[:100])}{more}."


def _places(sheet: Sheet, names: Iterable[str]) -> list[int]:
    """The columns with these names, whatever their case and spacing. "a,b" names two."""
    known = {column_key(name): index for index, name in enumerate(sheet.header) if name}
    names = [
        x for name in names for x in ([name] if column_key(name) in known else name.split(","))
    ]
    for name in names:
        if column_key(name) not in known:
            near = suggest(name, sheet.header)
            hint = f"{near} " if near.endswith("?") else ""
            _refuse(sheet, f"No column is named {name}. {hint}{_columns(sheet)}")
    return list(dict.fromkeys(known[column_key(name)] for name in names))


def _unfit(column: DataColumn) -> str:
    """Why a column should not be split on, if it should not."""
    present = column.values[~np.isnan(column.values)]
    rows, levels = len(column.values), len(column.levels)
    if 2 * len(present) < rows:
        return f"it is missing in {rows - len(present):,} of {rows:,} rows"
    if levels == len(present) > 2:
        return "its text differs in every row, like an id"
    if levels > min(MAX_CATEGORIES, max(2 * FEW, len(present) // 2)):
        return f"it has {levels:,} different texts, too many to be categories"
    if ID_NAME.fullmatch(column.name) and len(np.unique(present)) == len(present) > 2:
        return "it numbers the rows, like an id"
    return ""


def _complete(sheet: Sheet, columns: Sequence[DataColumn]) -> tuple[Mask, str]:
    """The rows with nothing missing, and a sentence on the rest."""
    gaps = np.isnan(np.array([column.values for column in columns]))
    complete = gaps.sum(axis=0) == 0
    lost, counts = int((~complete).sum()), gaps.sum(axis=1)
    worst, most = columns[int(counts.argmax())].name, counts.max()
    note = (
        f"{lost:,} of {len(complete):,} rows {'is' if lost == 1 else 'are'} left out for missing "
        + (
            f"values in {worst}."
            if most == counts.sum()
            else f"values, most in {worst} ({most:,})."
        )
    )
    if complete.sum() < 2:
        _refuse(sheet, f"{note} That leaves too few. Fill them in, or --ignore a column.")
    return complete, note if lost else ""


def _only(column: DataColumn, rows: Mask) -> DataColumn:
    """The column in these rows, without the categories that they lack."""
    if not column.levels:
        return column._replace(values=column.values[rows])
    used, codes = np.unique(column.values[rows].astype(np.intp), return_inverse=True)
    levels = tuple(column.levels[code] for code in used)
    return column._replace(values=codes.astype(float), levels=levels)


def _outcome(
    sheet: Sheet, column: DataColumn, task: Task | None
) -> tuple[Array, tuple[str, ...], str]:
    """y, its classes, and a sentence on the choice of task where it could have gone otherwise."""
    name, rows = column.name, len(column.values)
    found, codes = np.unique(column.values, return_inverse=True)
    count, note = len(found), ""
    if count == 1:
        _refuse(sheet, f"{name} is the same in every row, so there is nothing to predict.")
    if column.levels and task == "regression":
        message = (
            f"Regression needs numbers, but {name} holds text such as {column.levels[0][:40]}."
        )
        _refuse(sheet, f"{message} Leave out --task.")
    if not column.levels and task is None:
        few = count == 2 or (count <= min(FEW, rows // 2) and not (found % 1).any())
        task, other = ("classification", "regression") if few else ("regression", "classification")
        if 2 < count <= 3 * FEW and not (found % 1).any():
            note = f"{name} has {count} whole values, taken for {task}. Or use --task {other}."
    if task == "regression":
        return column.values, (), note
    if count > MAX_CLASSES or count == rows > FEW:
        message = f"{name} has {count:,} different values in {rows:,} rows, too many for classes."
        _refuse(sheet, f"{message} Predict another column, or merge them into fewer.")
    return codes, column.levels or tuple(f"{value:.15g}" for value in found), note
