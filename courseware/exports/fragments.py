"""A handout's text, numbers and figures, as every export writes them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from courseware.arithmetic.display import exact_places, fixed, plain
from courseware.course.markdown import parser
from courseware.figures import Figure, Table
from courseware.figures.html import as_html
from courseware.figures.letters import one_line
from courseware.figures.svg import as_svg
from courseware.files.writing import printable
from courseware.markup.html import DrawMaths, mathml, with_pieces
from courseware.markup.rich import with_stand_ins

joined = Markup().join


def decimal(value: Fraction) -> str:
    """Exact if it can be, and otherwise finer than anything that a learner types."""
    places = exact_places(value, 30)
    return plain(value, 15) if places is None else fixed(value, places)


def marks(weight: Fraction) -> str:
    return f"{decimal(weight)} mark{'' if weight == 1 else 's'}"


def variant_label(variant: str | None) -> str:
    return "as written" if variant is None else f"variant {variant}"


@lru_cache(256, typed=True)
def prose(markdown: str, draw: DrawMaths = mathml) -> Markup:
    text = "\n".join(map(printable, with_stand_ins(markdown).expandtabs(4).split("\n")))
    return with_pieces(parser().render(text).strip(), markdown, draw)


class DrawnFigure(NamedTuple):
    title: str
    svg: Markup  # Empty for a table.
    table: Markup  # A plot cannot be read to three decimals, so each comes with its numbers.


def draw_unseen(figures: Iterable[Figure], seen: set[DrawnFigure]) -> list[DrawnFigure]:
    """Those of the figures that are not in `seen`, to which they are added."""
    drawn = dict.fromkeys(_draw(_Hashable(repr(figure), figure)) for figure in figures)
    unseen = [figure for figure in drawn if figure not in seen]
    seen.update(unseen)
    return unseen


@dataclass(frozen=True)
class _Hashable:
    text: str
    figure: Figure = field(compare=False)


@lru_cache(64)  # Tasks and variants share figures.
def _draw(hashable: _Hashable) -> DrawnFigure:
    figure = hashable.figure
    if isinstance(figure, Table):
        return DrawnFigure(figure.title, Markup(), Markup(as_html(figure)))
    # The two notes often share sentences, and only the table's may give the numbers' origin.
    sentences = re.split(r"(?<=\.) ", f"{figure.note} {figure.table.note}".strip())
    table = figure.table._replace(title="", note=" ".join(dict.fromkeys(sentences)))
    svg = as_svg(figure, titled=False)
    return DrawnFigure(one_line(figure.title), Markup(svg), Markup(as_html(table)))
