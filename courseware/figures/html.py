"""Figures as HTML fragments."""

from itertools import zip_longest

from courseware.figures import Figure, Table
from courseware.figures.letters import all_numbers
from courseware.figures.svg import as_svg
from courseware.figures.svg.shapes import escaped


def as_html(figure: Figure) -> str:
    """A <figure> with a <figcaption>, a <table> or <svg>, and any note as <p class="note">."""
    body = _table(figure) if isinstance(figure, Table) else as_svg(figure, titled=False)
    caption = f"<figcaption>{escaped(figure.title)}</figcaption>" if figure.title else ""
    note = f'<p class="note">{escaped(figure.note)}</p>' if figure.note else ""
    return f"<figure>{caption}{body}{note}</figure>"


def _table(table: Table) -> str:
    columns = list(zip_longest(table.columns, *table.rows, fillvalue=""))
    sides = ["right" if all_numbers(list(column[1:])) else "left" for column in columns]

    def row(cells: tuple[str, ...], tag: str, scope: str = "") -> str:
        inner = (
            f'<{tag}{scope} style="text-align:{side}">{escaped(cell)}</{tag}>'
            for cell, side in zip(cells, sides, strict=True)
        )
        return f"<tr>{''.join(inner)}</tr>"

    heading, *rows = list(zip(*columns, strict=True)) or [()]
    head, body = row(heading, "th", ' scope="col"'), "".join(row(cells, "td") for cells in rows)
    return f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
