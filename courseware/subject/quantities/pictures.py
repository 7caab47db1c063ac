"""Pictures of nested subtrees."""

from fractions import Fraction

from courseware.arithmetic.display import plain
from courseware.course.quantities.base import Quantity
from courseware.course.values import Record, Rows, column_style, spoken
from courseware.figures import (
    OTHER_COLOURS,
    TRAINING_COLOUR,
    Bar,
    Bars,
    Frames,
    ScoreLine,
    ScoreLines,
    Stair,
    Staircase,
    Table,
)
from courseware.markup.rich import typeset
from courseware.subject.quantities.nested import drawn_subtree
from courseware.subject.quantities.subtree_path import path, r_alpha
from courseware.subject.quantities.whole_tree import Tree, pruned_at, tree_path


@Quantity
def score_chart(subtrees: list[Record], alphas: list[Fraction]) -> Bars:
    """R_α for every subtree at each price, as bars. It marks no winner."""
    style = column_style(alphas)
    headings = [f"α = {spoken(alpha, style)}" for alpha in alphas]
    scores = [[r_alpha(row, alpha) for alpha in alphas] for row in subtrees]
    style = column_style((score for row in scores for score in row), 4)
    cells = [
        [row.name, *(spoken(score, style) for score in line)]
        for row, line in zip(subtrees, scores, strict=True)
    ]
    sizes = [(row.name, float(row["error"]), float(row["leaves"])) for row in subtrees]
    groups = {
        heading: [
            Bar(name, [error, alpha * leaves], line[column])
            for (name, error, leaves), line in zip(sizes, cells, strict=True)
        ]
        for column, (heading, alpha) in enumerate(zip(headings, map(float, alphas), strict=True), 1)
    }
    title = typeset("$R_α$ at each price")
    parts = ["training error", "α × leaves"]
    note = table.note if (table := subtrees[0].owner) else ""
    numbers = Table(title, ["Subtree", *headings], cells, note)
    return Bars(
        title,
        parts,
        groups,
        numbers,
        note,
        True,
        {parts[0]: TRAINING_COLOUR, parts[1]: OTHER_COLOURS[0]},
    )


@Quantity
def intervals(subtrees: Rows) -> Table:
    """The path as a table: the range of prices that keeps each subtree."""

    def prices(step: Record) -> str:
        start = plain(step["start"])
        return f"α ≥ {start}" if step["last"] else f"{start} ≤ α < {plain(step['end'])}"

    rows = [[prices(step), step.name, spoken(step["leaves"])] for step in path(subtrees)]
    return Table("The α path", ["Price", "Tree kept", "Leaves"], rows, subtrees.note)


@Quantity
def staircase(subtrees: Rows) -> Staircase:
    """The path as leaves against price. On a screen the price can be moved."""
    style = column_style(subtrees["error"], 3)
    stairs = [
        Stair(s["start"], int(s["leaves"]), s.name, f"training error {spoken(s['error'], style)}")
        for s in path(subtrees)
    ]
    return Staircase("Leaves kept as the price rises", stairs, intervals(subtrees))


@Quantity
def score_lines(subtrees: Rows) -> ScoreLines:
    """R_α against α, as a line for each subtree. The least is strong. It follows the price."""
    lines = [ScoreLine(row.name, row["error"], int(row["leaves"])) for row in subtrees.rows]
    _, stairs, table, _ = staircase(subtrees)
    return ScoreLines("Each subtree's score as the price rises", stairs, lines, table)


@Quantity
def tree_by_price(tree: Rows) -> Frames:
    """A drawing of what the price keeps of a tree, or of a table of nested subtrees."""
    if isinstance(tree, Tree):
        _, stairs, table, _ = staircase(tree_path(tree))
        frames = [pruned_at(tree, stair.alpha).drawing() for stair in stairs]
    else:
        _, stairs, table, _ = staircase(tree)
        frames = [drawn_subtree(tree, row) for row in path(tree)]
    return Frames("The tree that the price keeps", stairs, frames, table, frames[-1].note)
