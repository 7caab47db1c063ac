"""Lesson text and figures as HTML."""

import re
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from courseware.course.markdown import parser
from courseware.figures import Figure, Table
from courseware.figures.html import as_html
from courseware.figures.svg import as_svg
from courseware.figures.svg.shapes import escaped
from courseware.files.writing import printable

# Quiz systems drop style sheets, and keep attributes.
RULED = '<table border="1" cellpadding="4" style="border-collapse:collapse;text-align:right">'


class Exhibit(NamedTuple):
    """A figure, drawn. The table holds its numbers, and is all there is if it has no picture."""

    title: str
    svg: str
    table: str


def exhibit(figure: Figure) -> Exhibit:
    if isinstance(figure, Table):
        return Exhibit(figure.title, "", as_html(figure))
    # The two notes often share sentences, and only the table's may give the numbers' origin.
    sentences = re.split(r"(?<=\.) ", f"{figure.note} {figure.table.note}".strip())
    table = figure.table._replace(title="", note=" ".join(dict.fromkeys(sentences)))
    return Exhibit(figure.title, as_svg(figure, titled=False), as_html(table))


@lru_cache(256)
def prose(markdown: str) -> str:
    html: str = parser().render("\n".join(map(printable, markdown.expandtabs(4).split("\n"))))
    return html.strip()


def paragraphs(*lines: str) -> str:
    """Plain text, a paragraph a line."""
    return "".join(f"<p>{escaped(line)}</p>" for line in lines if line)


def linked(shown: Exhibit, folder: str, files: dict[str, str]) -> str:
    """For a quiz system, whose sanitiser or editor strips inline SVG. The picture joins `files`."""
    if not shown.svg:
        return shown.table
    name = f"{sha256(shown.svg.encode()).hexdigest()[:16]}.svg"
    files[name], title = shown.svg, escaped(shown.title)
    image = f'<img src="{folder}/{name}" alt="{title}" style="max-width:100%">'
    return f"<p><strong>{title}</strong><br>{image}</p>{shown.table}"


def for_quiz(html: str) -> str:
    """With ruled tables, and an invisible joiner inside each pair that would start MathJax."""
    # Cells inherit the commonest alignment, which halves the length of a table of numbers.
    html = html.replace("<table>", RULED).replace('<td style="text-align:right">', "<td>")
    return re.sub(r"\\(?=[(\[])|\$(?=\$)", "\\g<0>\u2060", html)
