"""Find the rows of a data file that sum up other rows: totals, subtotals, means and their like.

A label is never enough, since Max is a name and Average a rating. The numbers must agree with it.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import cache
from itertools import pairwise

import numpy as np

from courseware.subject.labs.columns import GAP, Cells
from courseware.trees.arrays import Floats, Mask

Statistic = Callable[[Floats], float]

TOTAL = "total totals totale totaal subtotal sum summe somme suma gesamt overall all"
# The words of a label, and what its row may then hold.
STATISTICS: dict[str, Sequence[Statistic]] = {
    TOTAL: [np.sum, np.mean],
    "mean means average averages avg mittelwert moyenne promedio media": [np.mean],
    "median": [np.median],
    "min minimum": [np.min],
    "max maximum": [np.max],
    "sd std stdev stddev deviation": [np.std, lambda values: float(values.std(ddof=1))],
    "count": [len],
}
LABELS = {word: words for words in STATISTICS for word in words.split()}


def summary_rows(cells: Cells, columns: Iterable[int]) -> list[int]:
    """The places of the rows that sum up others, going by the numbers in these columns."""
    numbers = [x for x in map(cells.numbers, columns) if 2 * np.isnan(x).sum() < len(x)]
    labelled = _labelled(cells)
    marked, body = {row for rows in labelled.values() for row in rows}, len(cells.lines)
    while body - 1 in marked:
        body -= 1
    kept = np.ones(len(cells.lines), dtype=bool)
    for words in filter(labelled.__contains__, STATISTICS):
        others, rows = kept & (np.arange(len(kept)) < body), sorted(labelled[words])
        others[rows] = False
        evidence = _evidence(rows, others, numbers, words)
        in_footer = body <= rows[0] and body + 1 < len(kept)  # Beside another such label.
        if evidence[-1] >= 0 and (any(evidence) or in_footer):
            kept[rows] = False
    # A grand total at the top or the foot shows by its size, under any label or none.
    for row in np.flatnonzero(kept)[[0, -1]]:
        kept[row] = False
        sums = [_is_sum(x[row], x[kept]) for x in numbers if not np.isnan(x[row])]
        kept[row] = not 2 * sum(sums) >= len(sums) > 0
    return np.flatnonzero(~kept).tolist()


def _labelled(cells: Cells) -> dict[str, set[int]]:
    """For each entry of STATISTICS, the rows that have one of its words in some cell."""
    rows = defaultdict(set)
    for text in cells.texts:
        if not re.search("[A-Za-z][A-Za-z]", text):
            continue
        text = text.lower()
        if held := "|".join(word for word in LABELS if word in text):
            column, label = text[1:].split(GAP), re.compile(rf"\b(?:{held})\b")
            labels = {
                cell: LABELS[found[0]] for cell in set(column) if (found := label.search(cell))
            }
            for row, cell in enumerate(column):
                if cell in labels:
                    rows[labels[cell]].add(row)
    return rows


def _evidence(rows: list[int], others: Mask, numbers: list[Floats], words: str) -> list[int]:
    """For each row, the cells that sum up the others or the group above, less those that don't.

    The list ends at the first row that has more against it than for it.
    """

    @cache
    def summaries(column: int, start: int, end: int) -> list[float]:
        values = numbers[column][start:end][others[start:end]]
        values = values[~np.isnan(values)]
        return [each(values) for each in STATISTICS[words]] if len(values) > 1 else [*values]

    largest = [np.nanmax(np.abs(x[others]), initial=0) for x in numbers]
    common = [_common(x[others]) for x in numbers]

    def weight(column: int, row: int, start: int) -> int:
        if words == TOTAL and abs(numbers[column][row]) > 2 * largest[column] > 0:
            return 2  # A total dwarfs every row, even when it is out of date.
        value = numbers[column][row]
        expected = summaries(column, start, row) + summaries(column, 0, len(others))
        if not any(_shows(value, each) for each in expected):
            return -1
        return 0 if value in common[column] else 1

    evidence = []
    for start, row in pairwise([0, *rows]):
        filled = (column for column, x in enumerate(numbers) if not np.isnan(x[row]))
        evidence.append(sum(weight(column, row, start) for column in filled))
        if evidence[-1] < 0:
            break
    return evidence


def _common(values: Floats) -> set[float]:
    """The values that an ordinary row could well have, such as the 1 in a column of 0s and 1s."""
    found, counts = np.unique(values, return_counts=True)
    return set(found[counts > max(len(values) / 20, 1)].tolist())


def _is_sum(value: float, others: Floats) -> bool:
    others = others[~np.isnan(others)]
    return abs(value) > 2 * np.abs(others).max(initial=0) and _shows(value, others.sum())


def _shows(shown: float, exact: float) -> bool:
    """Whether a cell is this number, as rounded for show."""
    places = max(-int(Decimal(f"{shown:.12g}").as_tuple().exponent), 0)
    return abs(shown - exact) <= 0.501 * 10.0**-places + abs(exact) / 1000
