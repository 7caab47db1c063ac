"""Figures and prose for a served page, which allows no style attribute."""

import json
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from markupsafe import Markup

from courseware.arithmetic.display import plain
from courseware.course.markdown import parser
from courseware.figures import Drawing, Figure, Frames, Node, Priced, ScoreLines, Staircase, Table
from courseware.figures.html import table_html
from courseware.figures.stairs import price_scale, reading, roundest
from courseware.figures.svg import picture_of
from courseware.figures.svg.plot import cursor, cursor_place, price_frame
from courseware.figures.svg.shapes import DARK, INK, Picture
from courseware.files.fingerprints import fingerprint
from courseware.markup.html import with_pieces
from courseware.markup.pages import render
from courseware.markup.rich import with_stand_ins
from courseware.markup.xml import element
from courseware.view.page import Experiment

# A picture is drawn twice, since one that only shrank could not be read on a phone.
WIDTHS = {"wide": 540, "narrow": 330}
STOPS = 100  # Of a staircase's price, besides each stair's own.
DARK_STYLE = "@media screen and (prefers-color-scheme: dark) {{\n{}}}".format(
    "".join(
        f'[{paint}="{light}"] {{ {paint}: {dark} }}\n'
        for light, dark in DARK.items()
        for paint in ("fill", "stroke")
    )
)


@lru_cache(256, typed=True)
def prose(markdown: str) -> Markup:
    html = parser().render(with_stand_ins(markdown))
    # Wrapped, a program would lose its indentation.
    html = html.replace("<pre>", '<pre class="scrolls" tabindex="0">')
    return with_pieces(_aligned_by_class(html), markdown)


def _aligned_by_class(html: str) -> Markup:
    return Markup(str(html).replace(' style="text-align:', ' class="'))


def figure_id(figure: Figure | Experiment) -> str:
    """The same from page to page."""
    return figure.id if isinstance(figure, Experiment) else fingerprint(figure)


def draw_figure(figure: Figure) -> Markup:
    prices, readings = [], []
    if isinstance(figure, Priced):
        prices = _prices(figure)
        readings = [f"At α = {plain(price, 4)}: {reading(figure, price)}" for price in prices]
    if isinstance(figure, Drawing):
        pictures = [_tree(figure.title, _frozen(figure.root))]
    elif isinstance(figure, Table):
        pictures = []
    else:
        is_tree = isinstance(figure, Frames) and isinstance(figure.frames[0], Drawing)
        widths = {"whole": 0} if is_tree else WIDTHS
        pictures = [_svg(figure, name, width, prices) for name, width in widths.items()]
    return render(
        "web/figure.html",
        figure=figure,
        pictures=pictures,
        table=_aligned_by_class(table_html(figure.table)),
        readings=readings,
        prices=list(map(float, prices)),
    )


@lru_cache(512)
def _tree(title: str, root: Node) -> Markup:
    """A class's trees have few shapes, whatever the numbers in their tables."""
    return _svg(Drawing(title, root, Table("", (), ())), "whole", 0, [])


def _frozen(node: Node) -> Node:
    return node._replace(children=tuple(map(_frozen, node.children)))


def _svg(figure: Figure, name: str, width: int, prices: list[Fraction]) -> Markup:
    picture = _frames(figure, width) if isinstance(figure, Frames) else picture_of(figure, width)
    across, down = round(picture.width), round(picture.height)
    size = "large" if across > 700 else "medium" if across > 440 else "compact"
    size = "half" if across <= 330 else size  # Two fit side by side.
    return element(
        "svg",
        *picture.shapes,
        _cursor(figure, width, prices) if isinstance(figure, Staircase | ScoreLines) else "",
        viewBox=f"0 0 {across} {down}",
        width=across,
        height=down,
        role="img",
        aria_label=f"{figure.title}. Its numbers are in the table that follows.",
        class_=f"{name} {size}",
        fill=INK,
        font_size=12,
    )


def _prices(figure: Priced) -> list[Fraction]:
    """Where the price can stand: each stair's own, and round numbers between them."""
    if not figure.stairs:
        return []
    # Every figure of one path has the stops of its staircase, so that all read the same α.
    staircase = Staircase("", figure.stairs, figure.table)
    scale = price_scale(staircase, STOPS, gap=10)
    edges = [Fraction(scale.value(place + 0.5)) for place in range(STOPS)]
    between = [roundest(low, high) for low, high in pairwise(edges)]
    return sorted({*between, *(stair.alpha for stair in staircase.stairs)})


def _frames(figure: Frames, width: int) -> Picture:
    """All of them, each with the price at which it starts. Only the first is visible."""
    pictures = [picture_of(figure, width, stair.alpha) for stair in figure.stairs]
    groups = [
        element(
            "g",
            *picture.shapes,
            class_="frame",
            data_from=float(stair.alpha),
            visibility="hidden" if index else "visible",
        )
        for index, (stair, picture) in enumerate(zip(figure.stairs, pictures, strict=True))
    ]
    return Picture(max(x.width for x in pictures), max(x.height for x in pictures), groups)


def _cursor(figure: Staircase | ScoreLines, width: int, prices: list[Fraction]) -> Markup:
    """It carries its place at each price, so that the script has only to look one up."""
    frame = price_frame(figure, width)
    end = Fraction(frame.x.high)  # A staircase's axis may reach further than that of the lines.
    points = [cursor_place(figure, frame, min(price, end)) for price in prices]
    return element(
        "g",
        *cursor(frame, 0),
        class_="cursor",
        data_places=json.dumps([[round(x, 1), round(y, 1)] for x, y in points]),
    )
