"""`courseware explore`: prune a tree grown on the user's data, or one that a tool printed."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from courseware.cli import PASSED
from courseware.cli.data_options import add_data_options, loaded, whole
from courseware.cli.progress import ProgressBar
from courseware.explore.cp_table import NO_TREE
from courseware.explore.model import Pruning, Settings, fit
from courseware.explore.printouts import NOT_USED, is_printout, read_printout
from courseware.explore.views import as_json, path_table, tree_at
from courseware.figures import Drawing
from courseware.figures.cells import draw, line_text
from courseware.figures.cells.tree import outline
from courseware.figures.layout import unfold
from courseware.files import Fault, InputError
from courseware.files.documents import read_bytes
from courseware.files.sheets import MAX_BYTES
from courseware.files.writing import printable
from courseware.subject.labs.data import PENGUIN_FEATURES, PENGUINS, Dataset
from courseware.trees.training import CRITERIA

PENGUIN_CREDIT = (
    "Palmer penguins (CC0): Gorman, Williams and Fraser 2014, Palmer Station LTER; "
    "Horst, Hill and Gorman 2020."
)
NO_TERMINAL = (
    "courseware: the playground needs a terminal. "
    "For its table, add --format text or --format json."
)


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="a CSV file or workbook, or the text of rpart's print or printcp, or of "
        "scikit-learn's export_text (default: the penguins)",
    )
    parser.add_argument(
        "--format",
        choices=["text", "json", "tree"],
        help="print the path, or its largest tree, in place of the playground",
    )
    add_data_options(parser)
    add = parser.add_argument_group("the tree").add_argument
    add("--depth", type=whole(0), metavar="N", help="the greatest depth (default: no limit)")
    add("--min-size", type=whole(1), metavar="N", help="split no node of fewer rows (default: 2)")
    add("--min-leaf", type=whole(1), metavar="N", help="make no leaf of fewer rows (default: 1)")
    add(
        "--cp",
        type=_cp,
        metavar="CP",
        help="stop growing where rpart would at this cp (default: 0). rpart's default tree is "
        "--cp 0.01 --min-size 20 --min-leaf 7 --holdout 0",
    )
    add("--criterion", choices=CRITERIA, help="what a split lowers (default: gini for classes)")
    add(
        "--prune-by",
        dest="by",
        choices=["error", "impurity"],
        help="what α prices: error, as in rpart (the default), or impurity, as in scikit-learn",
    )
    add("--folds", type=whole(2), metavar="K", help="for cross-validation (default: 10)")
    add(
        "--holdout",
        type=_share,
        metavar="SHARE",
        help="the share of rows to hold out (default: 0.3; with 0 the tree is grown on them all)",
    )


def _share(text: str) -> float:
    try:
        share = float(text.replace(",", ".").removesuffix("%")) / (100 if "%" in text else 1)
    except ValueError:
        share = -1
    if not 0 <= share < 1:
        raise ArgumentTypeError("give a share of 0 or more and under 1, such as 0.3 or 30%")
    return share


def _cp(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (cp := float(text.replace(",", "."))) <= 1:
            return cp
    raise ArgumentTypeError("give a number from 0 to 1, such as 0.01")


def run(args: Namespace) -> int:
    given = {name: value for name in Settings._fields if (value := getattr(args, name)) is not None}
    source = _source(args, settings := Settings(**given))
    if isinstance(source, Dataset):
        source = source._replace(notes=(*source.notes, *_unlike_rpart(args, source)))
    elif args.target and NOT_USED not in source.notes:
        source = source._replace(notes=[*source.notes, NOT_USED])
    if not args.format:
        from courseware.course.catalog import Course
        from courseware.tui.app import BaseApp, launch
        from courseware.tui.explore.screen import Playground

        name = (args.file or PENGUINS).name
        return launch(
            lambda: BaseApp(lambda: Playground(name, source, settings), Course().glossary),
            NO_TERMINAL,
        )
    if isinstance(source, Dataset):
        with ProgressBar("Growing", at_once=True) as bar:
            source = fit(source, settings, bar.show)
    for note in source.notes:
        print(printable(note), file=sys.stderr)
    if args.format == "json":
        print(json.dumps(as_json(source), indent=2))
    else:
        print(_text(source) if args.format == "text" else _tree(source, str(args.file)))
    return PASSED


def _unlike_rpart(args: Namespace, data: Dataset) -> Iterator[str]:
    """Whoever gives --cp may expect rpart's tree, and should know what else decides it."""
    if args.cp is None:
        return
    size = args.min_size or (3 * args.min_leaf if args.min_leaf else 20)
    wanted = {"min_size": size, "min_leaf": max(round(size / 3), 1), "holdout": 0}
    if lacking := [name for name in wanted if getattr(args, name) is None]:
        options = " ".join(f"--{name.replace('_', '-')} {wanted[name]}" for name in lacking)
        yield f"To grow the tree as rpart would, add {options}."
    if data.incomplete:
        yield "rpart places missing values by surrogate splits, so its tree can differ."


def _source(args: Namespace, settings: Settings) -> Dataset | Pruning:
    if args.file is None:
        args.target, args.features = args.target or "sex", args.features or PENGUIN_FEATURES
        data = loaded(PENGUINS, args)
        return data._replace(notes=(*data.notes, PENGUIN_CREDIT))
    content = read_bytes(str(args.file), MAX_BYTES)  # Only once, since it may be a pipe.
    if is_printout(content):
        return read_printout(str(args.file), content, settings)
    return loaded(args.file, args, content)


def _tree(pruning: Pruning, file: str) -> str:
    if not isinstance(tree := tree_at(pruning, 0), Drawing):
        raise InputError(Fault(file, None, NO_TREE))
    lines = map(line_text, outline(unfold(tree.root)[0], sys.maxsize, wrapped=True))
    return "\n".join([printable(pruning.about), "", *lines])


def _text(pruning: Pruning) -> str:
    table = path_table(pruning)
    note = f"Each tree is kept from its α up to the next. The measure is {pruning.measure}."
    # A row stays on one line however narrow the terminal, for grep and awk.
    rows = map(line_text, draw(table, sys.maxsize, 0))
    return "\n".join([printable(pruning.about), "", *rows, "", note])
