"""Figures as plain text, and tables as CSV."""

import csv
import io
import re

from courseware.figures import Figure, Table
from courseware.figures.letters import one_line, wrap

HEIGHT = 16
NUMBER = re.compile(r"[-+]?([0-9]+([.,][0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?%?")


def as_text(figure: Figure, width: int = 78, *, whole: bool = True) -> str:
    """The title, the picture or table, and the note, with no last newline."""
    from courseware.figures.cells import draw, line_text  # A gradebook needs only guard_cell.

    lines = draw(figure, width, HEIGHT, whole=whole)
    picture = [line_text(line).rstrip() for line in lines]
    title, note = (
        wrap(one_line(text), width) if text else [] for text in (figure.title, figure.note)
    )
    return "\n".join([*title, *picture, *note])


def as_csv(table: Table) -> str:
    """Save it as utf-8-sig with newline="", so that Excel reads its accents."""
    out = io.StringIO()
    csv.writer(out).writerows(map(guard_cell, row) for row in (table.columns, *table.rows))
    return out.getvalue()


def guard_cell(text: str) -> str:
    """Text that a spreadsheet will not run as a formula. Plain numbers stay numbers."""
    runs = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return f"'{text}" if runs and not NUMBER.fullmatch(text) else text
