"""Read the table of rpart's `printcp(fit)`: a path with its errors, and no tree."""

import re
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from courseware.arithmetic.display import counted
from courseware.explore.model import Pruning, Subtree, choose
from courseware.explore.printed import NUMBER, decimal, refuse

START = re.compile(r"CP +nsplit +rel|Root +node +error:")
HEADING = re.compile(r'CP +nsplit +rel[ ._]error( +xerror)?( +xstd)?[" ]*$')
ROOT = re.compile(rf"Root +node +error: +({NUMBER})/({NUMBER})")
KIND = re.compile(r"(Classification|[Rr]egression) +tree:")
# A `parms` that is not written out may hold a prior or a loss.
WEIGHTED = re.compile(r"\b(?:weights|loss|prior) +=|\bparms +=\s++(?!list\()")
MAX_LINE = 500
AGAIN = 'Save the whole of it in R with: writeLines(capture.output(printcp(fit)), "cp.txt")'
NO_TREE = "A cp table holds no tree to draw. For that, and for the exact path, save print(fit)."
NO_ROOT = (
    "There is no line “Root node error”, so errors are shares of the root's, and α is only cp. "
    "printcp(fit) writes that line."
)


class TableRow(NamedTuple):
    line: int
    cp: Decimal
    splits: Decimal
    error: Decimal
    cross_validated: list[Decimal]  # xerror and xstd, or nothing.


def read(file: str, text: str) -> Pruning:
    lines = text.split("\n")
    headings = [at for at, line in enumerate(lines) if HEADING.search(line[-MAX_LINE:])]
    if not headings:
        refuse(file, None, f"There is no heading “CP nsplit rel error” here. {AGAIN}")
    table, above = _rows(file, lines, headings[0]), "\n".join(lines[: headings[0]])
    rows, scale, measure, notes = 0, Decimal(1), "relative error", [NO_TREE]
    if found := ROOT.findall(above):
        loss, rows = decimal(found[-1][0]), int(decimal(found[-1][1]))
        if rows < 1 or loss < 0:
            refuse(file, None, f"The root's error is not as rpart writes it. {AGAIN}")
        scale, measure = loss / rows, _measure(above, loss)
    else:
        notes.append(NO_ROOT)
    # A lone root is never cross-validated, and rpart prints zeros for it.
    scored = len(table) > 1 and len(table[0].cross_validated) == 2
    steps = [
        Subtree(
            float(row.cp * scale),
            float(row.cp),
            int(row.splits) + 1,
            *(
                float(error * scale)
                for error in [row.error, *(row.cross_validated if scored else ())]
            ),
        )
        for row in reversed(table)
    ]
    if not scored:
        notes.append("The table has no cross-validated errors, so no tree is chosen.")
    if inexact := [row.line for row, below in pairwise(table) if not _ties_at_cp(row, below)]:
        notes.append(
            f"The CP on line {inexact[0]} is not the price at which that tree ties with the next. "
            "rpart has taken a shortcut there, and may have missed subtrees."
        )
    if headings[1:]:
        notes.append(f"Another table starts on line {headings[1] + 1}. Only the first is read.")
    about = f"rpart's table of {counted(len(steps), 'subtree')}, down to cp = {steps[0].cp:g}."
    chosen = choose(steps) if scored else ()
    return Pruning(about, notes, measure, rows, steps, priced_by_error=not inexact, chosen=chosen)


def _rows(file: str, lines: list[str], heading: int) -> list[TableRow]:
    """The rows under the heading, up to the first line that is neither a row nor blank."""
    width = 3 + len(re.findall("xerror|xstd", lines[heading]))
    # What stands before the heading, such as knitr's ## or a log's time, stands before each row.
    lead = len(lines[heading].rpartition("CP")[0].replace('"', " ").split())
    table: list[TableRow] = []
    for number, line in enumerate(lines[heading + 1 :], heading + 2):
        if not (cells := line.replace('"', " ").split()[lead:]):
            continue
        if not (cells[0].isdecimal() and cells[1:] and re.fullmatch(NUMBER, cells[1])):
            break
        if len(cells) != width + 1 or not all(re.fullmatch(NUMBER, cell) for cell in cells):
            refuse(file, number, f"This line is cut short, or is not as rpart writes it. {AGAIN}")
        place, cp, splits, error, *rest = values = list(map(decimal, cells))
        if place != len(table) + 1:
            refuse(file, number, f"Row {len(table) + 1} should come here, not row {place}. {AGAIN}")
        last = table[-1] if table else None
        follows = (
            cp <= last.cp and splits > last.splits and error <= last.error if last else not splits
        )
        if not follows or min(values) < 0 or splits != int(splits) or splits > 10**9:
            cause = "nsplit should rise from 0, as CP and rel error fall, and here they do not."
            refuse(file, number, f"{cause} {AGAIN}")
        table.append(TableRow(number, cp, splits, error, rest))
    if not table:
        refuse(file, heading + 1, f"No row of numbers follows this heading. {AGAIN}")
    return table


def _measure(above: str, root_loss: Decimal) -> str:
    kinds = KIND.findall(above)
    if kinds and kinds[-1] != "Classification":
        return "mean deviance"
    counts = kinds and root_loss == int(root_loss) and not WEIGHTED.search(above)
    return "error rate" if counts else "mean loss"


def _ties_at_cp(row: TableRow, below: TableRow) -> bool:
    """Whether CP is the drop in rel error for each split, up to R's rounding."""

    def last_place(number: Decimal) -> Decimal:
        return Decimal(10) ** max(int(number.as_tuple().exponent), -12)

    splits = below.splits - row.splits
    slack = last_place(row.cp) * splits + last_place(row.error) + last_place(below.error)
    return abs(row.error - below.error - row.cp * splits) <= slack / 2
