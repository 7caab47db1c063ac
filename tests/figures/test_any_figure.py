"""Whatever a figure holds, it fits its width and its text stays text."""

import re
from fractions import Fraction
from itertools import combinations
from xml.etree.ElementTree import fromstring

from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from courseware import figures
from courseware.figures.cells import draw
from courseware.figures.html import as_html
from courseware.figures.layout import arrange, unfold
from courseware.figures.svg import as_svg
from tests.figures.samples import TABLE

QUICK = settings(max_examples=200, derandomize=True, deadline=None)
WORDS = st.sampled_from(
    ["", "a", "0.5", "決定木" * 4, "e\u0301", '<script>&"', "\x1b[2J\n", "wo rd " * 15]
)
NUMBERS = st.floats() | st.floats(0, 1) | st.integers(-3, 30)


def some(elements, most=4):
    return st.lists(elements, max_size=most)


AXES = st.builds(figures.Axis, WORDS, st.booleans(), st.just(()) | some(WORDS))
STYLES = st.sampled_from(["line", "step", "points", "bars"])
VALUES = some(NUMBERS)
SERIES = st.builds(figures.Series, WORDS, VALUES, VALUES, STYLES, VALUES, VALUES)
MARKERS = some(st.builds(figures.Marker, WORDS, NUMBERS))
GROUPS = st.dictionaries(WORDS, some(st.builds(figures.Bar, WORDS, VALUES, WORDS)), max_size=4)
NODES = st.recursive(
    st.builds(figures.Node, WORDS, WORDS, st.just(()), WORDS, st.booleans()),
    lambda nodes: st.builds(figures.Node, WORDS, WORDS, some(nodes, 3), WORDS, st.just(False)),
    max_leaves=20,
)
PRICES = st.fractions(0, 100, max_denominator=10**6)
STAIRS = some(st.builds(figures.Stair, PRICES, st.integers(1, 999), WORDS, WORDS), 9).map(sorted)
LINES = some(st.builds(figures.ScoreLine, WORDS, PRICES, st.integers(1, 999)), 9)
FIGURES = st.one_of(
    st.builds(figures.Table, WORDS, some(WORDS), some(some(WORDS)), WORDS),
    st.builds(figures.Plot, WORDS, AXES, AXES, some(SERIES), st.just(TABLE), MARKERS, WORDS),
    st.builds(figures.Bars, WORDS, some(WORDS), GROUPS, st.just(TABLE), WORDS),
    st.builds(figures.Drawing, WORDS, NODES, st.just(TABLE), WORDS),
    st.builds(figures.Staircase, WORDS, STAIRS, st.just(TABLE), WORDS),
    st.builds(figures.ScoreLines, WORDS, STAIRS, LINES, st.just(TABLE), WORDS),
)


@QUICK
@given(FIGURES, st.integers(0, 120), st.integers(0, 40), PRICES | st.just(Fraction(0)))
def test_any_figure_fits_and_stays_text(figure, width, height, alpha):
    for line in draw(figure, width, height, alpha=alpha):
        text = "".join(span.text for span in line)
        assert cell_len(text) <= width
        assert text.isprintable()
    for page in (as_svg(figure), as_html(figure)):
        assert fromstring(page).find(".//{*}script") is None
        assert not re.search(r"\b(nan|inf)\b", page)


@settings(QUICK, max_examples=60)
@given(NODES)
def test_nodes_never_overlap(root):
    boxes = unfold(root)
    width = arrange(boxes, lambda box: len(box.label) + 1, gap=2)
    starts = {box: box.x - (len(box.label) + 1) // 2 for box in boxes}
    assert all(0 <= start < width - len(box.label) for box, start in starts.items())
    for left, right in combinations(boxes, 2):
        if left.depth == right.depth:
            assert starts[left] + len(left.label) + 1 + 2 <= starts[right]
