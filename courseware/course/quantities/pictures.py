"""Pictures of any table."""

from fractions import Fraction

from courseware.arithmetic.formulas import number
from courseware.arithmetic.operations import FormulaError
from courseware.course.quantities.base import Quantity
from courseware.course.values import Record, Rows, as_heading, column_style, spoken
from courseware.figures import Axis, Live, Plot, Series, Table


@Quantity
def chart(table: Rows, x: str, label: str, *columns: str) -> Plot:
    """A line for each named column against the column x, with `label` on the vertical axis."""
    xs = [row[x] for row in table.rows]
    names = [] if all(isinstance(each, Fraction) for each in xs) else list(map(spoken, xs))
    places = [float(each) for each in (range(len(xs)) if names else xs)]
    series = [
        Series(as_heading(column), places, [float(number(row[column])) for row in table.rows])
        for column in columns
    ]
    styles = {key: column_style(row[key] for row in table.rows) for key in (x, *columns)}
    cells = [[spoken(row[key], style) for key, style in styles.items()] for row in table.rows]
    title = f"{label} by {as_heading(x).lower()}"
    numbers = Table(title, list(map(as_heading, styles)), cells, table.note)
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
