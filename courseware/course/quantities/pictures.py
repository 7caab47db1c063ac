"""Pictures of any table."""

from fractions import Fraction
from itertools import pairwise

from courseware.arithmetic.formulas import number
from courseware.arithmetic.operations import FormulaError
from courseware.course.quantities.base import Quantity
from courseware.course.values import Record, Rows, as_heading, column_style, spoken
from courseware.figures import CLASS_COLOURS, OTHER_COLOURS, Axis, Figure, Live, Plot, Series, Table


@Quantity
def chart(table: Rows, x: str, label: str, *columns: str) -> Plot:
    """A line for each named column against the column x, with `label` on the vertical axis."""
    xs = [row[x] for row in table.rows]
    names = [] if all(isinstance(each, Fraction) for each in xs) else list(map(spoken, xs))
    places = [float(each) for each in (range(len(xs)) if names else xs)]
    headings = {key: as_heading(key) for key in columns} | (
        table.headings() if table.headings else {}
    )
    series = [
        Series(headings[column], places, [float(number(row[column])) for row in table.rows])
        for column in columns
    ]
    styles = {key: column_style(row[key] for row in table.rows) for key in (x, *columns)}
    cells = [[spoken(row[key], style) for key, style in styles.items()] for row in table.rows]
    title = f"{label} by {as_heading(x).lower()}"
    numbers = Table(
        title, [as_heading(x), *(headings[key] for key in [*styles][1:])], cells, table.note
    )
    across = Axis(as_heading(x), names=names)
    return Plot(title, across, Axis(label), series, numbers, note=table.note)


@Quantity
def numbers(fixture: Record) -> Table | Live:
    """A fixture's table without its picture. An experiment's is at its starting settings."""
    if not fixture.draw:
        raise FormulaError("numbers needs a fixture, and this is one row of a table.")
    if not isinstance(figure := fixture.draw(), Live):
        return figure.table
    run = figure.run
    return figure._replace(knobs=[], run=lambda _, progress: [run({}, progress)[0].table])


@Quantity
def close_up(experiment: Record, line: str) -> Live:
    """One line of an experiment's plot at its starting settings, less any high ends."""
    if not experiment.draw or not isinstance(figure := experiment.draw(), Live):
        raise FormulaError("close_up needs an experiment. Name a fixture of the kind lab.")
    title, _, run, note = figure
    return Live(f"Close up. {title}", [], lambda _, told: [_enlarged(run({}, told)[0], line)], note)


def _enlarged(plot: Figure, name: str) -> Figure:
    """Any figure without that line stays as it is."""
    if not isinstance(plot, Plot) or not (lines := [x for x in plot.series if x.name == name]):
        return plot
    line = lines[0]
    ceiling = sorted(line.y)[(len(line.y) - 1) * 3 // 4]
    low = [at for at, y in enumerate(line.y) if y <= ceiling] or [0]
    kept, shift = slice(low[0], low[-1] + 1), low[0] if plot.x.names else 0
    x = [each - shift for each in line.x[kept]]
    return plot._replace(
        title=f"Close up. {plot.title}",
        x=plot.x._replace(names=plot.x.names[kept]),
        series=[line._replace(x=x, y=line.y[kept], low=line.low[kept], high=line.high[kept])],
        markers=(),
        note="",
    )


@Quantity
def ranking(yes: str, yes_chances: list[Fraction], no: str, no_chances: list[Fraction]) -> Plot:
    """The chances of `yes` that a model gives to the rows of two classes, a line for each class."""
    title, classes = f"Each row's chance of {yes}", [(no, no_chances), (yes, yes_chances)]
    series = [
        Series(name, list(map(float, xs)), [level] * len(xs), "points", colour=CLASS_COLOURS[level])
        for level, (name, xs) in enumerate(classes)
    ]
    rows = [[name, spoken(x)] for name, xs in reversed(classes) for x in xs]
    table = Table(title, ["Class", f"Chance of {yes}"], rows)
    return Plot(title, Axis(f"Chance of {yes}"), Axis("", names=[no, yes]), series, table)


@Quantity
def roc(yes: str, yes_chances: list[Fraction], no: str, no_chances: list[Fraction]) -> Plot:
    """The ROC curve of the same chances, with the area under it shaded."""
    steps = sorted({*yes_chances, *no_chances}, reverse=True)
    xs, ys = (
        [Fraction(0), *(Fraction(sum(x >= step for x in each), len(each)) for step in steps)]
        for each in (no_chances, yes_chances)
    )
    area = sum(
        (x1 - x0) * (y0 + y1) / 2 for (x0, y0), (x1, y1) in pairwise(zip(xs, ys, strict=True))
    )
    title, across, up = (
        "The ROC curve",
        f"Share of {no} called {yes}",
        f"Share of {yes} called {yes}",
    )
    bars = ["none", *map(spoken, steps)]
    rows = [
        [bar, spoken(x, ".2f"), spoken(y, ".2f")] for bar, x, y in zip(bars, xs, ys, strict=True)
    ]
    heights = list(map(float, ys))
    curve = Series(
        up, list(map(float, xs)), heights, "line", [0] * len(ys), heights, OTHER_COLOURS[0]
    )
    table = Table(title, [f"Called {yes} from", across, up], rows)
    note = f"The shaded area is the AUC: {spoken(Fraction(area))}."
    return Plot(title, Axis(across), Axis(up), [curve], table, note=note)
