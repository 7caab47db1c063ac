"""Pictures of tables."""

from fractions import Fraction

from courseware.arithmetic.display import plain
from courseware.arithmetic.formulas import number
from courseware.course.quantities.base import Quantity
from courseware.course.quantities.subtree_path import path, r_alpha
from courseware.course.values import Record, Rows, column_style, spoken
from courseware.figures import Axis, Bar, Bars, Plot, Series, Stair, Staircase, Table


@Quantity
def chart(table: Rows, x: str, label: str, *columns: str) -> Plot:
    """A line for each named column against the column x, with `label` on the vertical axis."""
    xs = [row[x] for row in table.rows]
    names = [] if all(isinstance(each, Fraction) for each in xs) else list(map(spoken, xs))
    places = [float(each) for each in (range(len(xs)) if names else xs)]
    series = [
        Series(_heading(column), places, [float(number(row[column])) for row in table.rows])
        for column in columns
    ]
    styles = {key: column_style(row[key] for row in table.rows) for key in (x, *columns)}
    cells = [[spoken(row[key], style) for key, style in styles.items()] for row in table.rows]
    title = f"{label} by {_heading(x).lower()}"
    numbers = Table(title, list(map(_heading, styles)), cells, table.note)
    return Plot(
        title, Axis(_heading(x), names=names), Axis(label), series, numbers, note=table.note
    )


def _heading(column: str) -> str:
    return column.replace("_", " ").capitalize()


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
    title = "R_α at each price"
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
