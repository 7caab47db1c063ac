"""How `explore` and `new` are told to read a data file. Importing this does not load numpy."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from courseware.cli.progress import ProgressBar

if TYPE_CHECKING:
    from courseware.subject.labs.data import Dataset

MARKS = {"point": ".", "comma": ","}


def add_data_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the data").add_argument
    add("--target", metavar="COLUMN", help="the column to predict")
    for option, does in {
        "--features": "predict from these columns only",
        "--ignore": "leave these columns out",
        "--categorical": "read these columns as categories, whatever they hold",
    }.items():
        add(option, action="append", default=[], metavar="A,B", help=does)
    add(
        "--task",
        choices=["classification", "regression"],
        help="(default: classification for text, or for up to 10 whole numbers)",
    )
    add("--decimal", choices=list(MARKS), help="the decimal mark, where 1,234 leaves it in doubt")
    add("--complete-rows", action="store_true", help="leave out each row with a missing value")
    add(
        "--seed",
        type=whole(0),
        metavar="N",
        help="draws held-out rows, folds and ties (default: 0)",
    )


def whole(least: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not re.fullmatch("[0-9]{1,18}", text) or int(text) < least:
            raise ArgumentTypeError(f"give a whole number, {least} or more")
        return int(text)

    return read


def loaded(path: Path, args: Namespace, content: bytes | None = None) -> "Dataset":
    from courseware.explore.data_file import read_data

    with ProgressBar("Reading", at_once=True) as bar:
        bar.show(0)
        return read_data(
            path,
            args.target,
            args.features or None,
            ignore=args.ignore,
            categorical=args.categorical,
            task=args.task,
            decimal=MARKS.get(args.decimal),
            complete_rows=args.complete_rows,
            content=content,
        )
