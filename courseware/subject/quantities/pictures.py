"""Pictures of nested subtrees."""

from fractions import Fraction

from courseware.arithmetic.display import plain
from courseware.course.quantities.base import Quantity
from courseware.course.values import Record, Rows, column_style, spoken
from courseware.figures import Bar, Bars, Stair, Staircase, Table
from courseware.markup.rich import typeset
from courseware.subject.quantities.subtree_path import path, r_alpha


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
        heading: [Bar(name, [error, alpha * leaves]) for name, error, leaves in sizes]
        for heading, alpha in zip(headings, map(float, alphas), strict=True)
    }
    title = typeset("$R_α$ at each price")
    parts = ["training error", "α × leaves"]
    note = table.note if (table := subtrees[0].owner) else ""
    return Bars(title, parts, groups, Table(title, ["Subtree", *headings], cells, note), note)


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
