"""Figures as HTML fragments. A quiz holds thousands, so they are built without a template."""

from functools import lru_cache
from itertools import zip_longest

from markupsafe import Markup

from courseware.figures import Figure, Table
from courseware.figures.letters import all_numbers, one_line
from courseware.figures.svg import as_svg
from courseware.markup.xml import element


def as_html(figure: Figure) -> str:
    """A <figure> with a <figcaption>, a <table> or <svg>, and any note as <p class="note">."""
    body = table_html(figure) if isinstance(figure, Table) else Markup(as_svg(figure, titled=False))
    caption = element("figcaption", one_line(figure.title)) if figure.title else ""
    note = element("p", one_line(figure.note), class_="note") if figure.note else ""
    return str(element("figure", caption, body, note))


def table_html(table: Table) -> Markup:
    columns = list(zip_longest(table.columns, *table.rows, fillvalue=""))
    sides = ["right" if all_numbers(list(column[1:])) else "left" for column in columns]

    def row(cells: tuple[str, ...], heading: bool = False) -> Markup:
        inner = (_cell(cell, side, heading) for cell, side in zip(cells, sides, strict=True))
        return element("tr", "", *inner)  # HTML reads <tr/> as left open, so each has a child.

    headings, *rows = list(zip(*columns, strict=True)) or [()]
    head = element("thead", row(headings, heading=True))
    return element("table", head, element("tbody", "", *map(row, rows)))


@lru_cache(4096)  # Variants of one table share most of their cells.
def _cell(text: str, side: str, heading: bool) -> Markup:
    tag, scope = ("th", "col") if heading else ("td", None)
    return element(tag, one_line(text), scope=scope, style=f"text-align:{side}")
