"""`courseware explore`: prune a tree grown on the user's data, or one printed by rpart."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from courseware.cli import PASSED
from courseware.cli.data_options import add_data_options, loaded, whole
from courseware.cli.progress import ProgressBar
from courseware.explore.model import Pruning, Settings, fit
from courseware.explore.rpart import is_printout, read_printout
from courseware.explore.views import as_json, path_table
from courseware.figures.cells import draw, line_text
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
        help="a CSV file or workbook, or the text of rpart's print(fit) (default: the penguins)",
    )
    parser.add_argument(
        "--format", choices=["text", "json"], help="print the path in place of the playground"
    )
    add_data_options(parser)
    add = parser.add_argument_group("the tree").add_argument
    add("--depth", type=whole(0), metavar="N", help="the greatest depth (default: no limit)")
    add("--min-size", type=whole(1), metavar="N", help="split no node of fewer rows (default: 2)")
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


def run(args: Namespace) -> int:
    given = {name: value for name in Settings._fields if (value := getattr(args, name)) is not None}
    source, settings = _source(args), Settings(**given)
    if isinstance(source, Pruning) and (given or args.target):
        unused = "Options for growing a tree are not used: rpart has grown this one."
        source = source._replace(notes=[*source.notes, unused])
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
    print(json.dumps(as_json(source), indent=2) if args.format == "json" else _text(source))
    return PASSED


def _source(args: Namespace) -> Dataset | Pruning:
    if args.file is None:
        args.target, args.features = args.target or "sex", args.features or PENGUIN_FEATURES
        data = loaded(PENGUINS, args)
        return data._replace(notes=(*data.notes, PENGUIN_CREDIT))
    content = read_bytes(str(args.file), MAX_BYTES)  # Only once, since it may be a pipe.
    if is_printout(content):
        return read_printout(str(args.file), content)
    return loaded(args.file, args, content)


def _text(pruning: Pruning) -> str:
    table = path_table(pruning)
    note = f"Each tree is kept from its α up to the next. The measure is {pruning.measure}."
    # A row stays on one line however narrow the terminal, for grep and awk.
    rows = map(line_text, draw(table, sys.maxsize, 0))
    return "\n".join([printable(pruning.about), "", *rows, "", note])
