import re
import subprocess
import sys
from fractions import Fraction
from itertools import pairwise

import pytest
from rich.cells import cell_len

from courseware.figures import Axis, Bar, Bars, Drawing, Marker, Node, Plot, Series, Table
from courseware.figures.cells import draw
from courseware.figures.scales import fit
from tests.figures import samples
from tests.figures.samples import TABLE


def shown(figure, width=76, height=14, **options):
    lines = draw(figure, width, height, **options)
    return ["".join(span.text for span in line).rstrip() for line in lines]


def plot(*series, x=None, markers=()):
    return Plot("", x or Axis("x"), Axis("y"), series, TABLE, markers)


def test_drawing_imports_nothing_heavy():
    code = "import sys, courseware.figures.html; print({'numpy', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("size", [(38, 9), (76, 14), (110, 35)])
def test_plots_and_staircases_fill_their_height(size):
    for figure in (samples.LEARNING, samples.SWEEP, samples.HISTOGRAM, samples.STAIRCASE):
        assert len(shown(figure, *size)) == size[1]


def test_a_table_aligns_numbers_right_and_words_left():
    table = Table("", ["name", "error"], [["木", "0.5"], ["stump", "-12.25"]])
    assert shown(table) == ["name    error", "─" * 13, "木        0.5", "stump  -12.25"]


def test_a_narrow_table_loses_no_cell():
    columns = ["name", *(f"column {n}" for n in range(9))]
    row = ["a long name for a row", *(f"0.{n}2345" for n in range(9))]
    lines = shown(Table("", columns, [row]), 38)
    assert max(map(cell_len, lines)) <= 38
    assert set(" ".join(row).split()) <= set(" ".join(lines).split())


def test_points_on_the_limits_are_drawn_at_their_ticks():
    lines = shown(plot(Series("y", [0, 10], [0, 1], "points")))
    assert [line.split()[0] for line in lines if "●" in line] == ["1", "0"]
    ticks = [match.start() for match in re.finditer("┬", lines[-3])]
    assert sorted(line.index("●") for line in lines if "●" in line) == [ticks[0], ticks[-1]]


def test_series_that_coincide_both_show_without_colour():
    both = plot(*(Series(name, [1, 2, 3], [3, 1, 2]) for name in "ab"))
    legend, *picture = shown(both)
    assert legend.endswith("● a  ○ b")
    assert "".join(picture).count("●") == "".join(picture).count("○") == 3


def test_zero_has_a_place_on_a_log_axis():
    series = Series("y", [0, 0.001, 0.01, 0.1], [1, 2, 3, 4])
    lines = shown(plot(series, x=Axis("α", log=True)))
    assert "".join(lines).count("●") == 4
    assert lines[-2].split()[:2] == ["0", "0.001"]
    assert "α (log scale)" in lines[-1]


def test_a_missing_value_leaves_a_gap():
    lines = shown(plot(Series("y", [0, 1, 2], [0, float("nan"), 1])))
    assert not re.search("[⠁-⣿]", "".join(lines))


def test_a_spread_is_shaded():
    lines = draw(plot(samples.curve("y", [0, 1], [0.5, 0.5], 0.25)), 40, 12)
    shaded = [line for line in lines if any(span.role == "band" for span in line)]
    labels = [float(line[0].text.split()[0]) for line in shaded if "." in line[0].text]
    assert 0.25 <= min(labels) < 0.5 < max(labels) <= 0.75


@pytest.mark.parametrize("places", [(5, 5, 5), (0, 0.3, 0.6), (9.5, 9.8, 10), (1, 5, 9)])
def test_every_marker_is_labelled(places):
    markers = list(map(Marker, ("least", "1-SE", "yours"), places))
    picture = "".join(shown(plot(Series("y", [0, 10], [0, 1]), markers=markers), 38, 9))
    assert all(marker.label in picture for marker in markers)


@pytest.mark.parametrize("ends", [(0.23, 0.48), (0, 23), (-3.7, 1200.5), (1e-5, 7e-5)])
@pytest.mark.parametrize("length", [4, 8, 20, 70])
def test_ticks_are_round_even_and_true(ends, length):
    scale = fit(ends, length, gap=2)
    places = [scale.place(float(label)) for _, label in scale.ticks]
    assert places == pytest.approx([round(place) for place in places])
    assert len({round(b - a) for a, b in pairwise(places)}) == 1
    assert [scale.value(scale.place(end)) for end in ends] == pytest.approx(ends)


def test_sixteen_bars_fit_a_small_screen_and_mark_no_winner():
    lines = draw(samples.BARS, 76, 7)
    assert len(lines) == 7
    assert len(re.findall(r"0\.\d{3}", "".join(shown(samples.BARS)[1:]))) == 16
    assert {span.role for line in lines[1:] for span in line} == {"plain", "series-3", "series-5"}


def test_bars_end_on_an_eighth_of_a_cell():
    bars = Bars("", [], {"": [Bar("a", [320]), Bar("b", [19])]}, TABLE)
    assert shown(bars)[1:] == ["a " + "█" * 41, "b ██▍"]


def test_a_tree_is_top_down_if_it_fits_and_otherwise_an_outline():
    leaves = [Node("left", "1 row", edge="yes"), Node("right", "2 rows", edge="no", cut=True)]
    tree = Drawing("", Node("x ≤ 1", "3 rows", leaves), TABLE)
    assert shown(tree) == [
        "        x ≤ 1",
        "       3 rows",
        "  ╭─ yes ─┴─ no ──╮",
        "left           ✂ right",
        "1 row          2 rows",
    ]
    assert shown(samples.TREE, 38)[1] == "├─ yes: depth ≤ 18.6  101 rows"


def test_a_folded_tree_accounts_for_every_leaf():
    picture = shown(samples.BIG_TREE, 60, 20)
    assert len(picture) <= 20
    assert sum(map(int, re.findall(r"… (\d+) leaves", "".join(picture)))) == 1000
    assert "".join(shown(samples.BIG_TREE, 100, 20, whole=True)).count("leaf") == 1000


def test_a_deep_tree_does_not_recurse():
    node = Node("end")
    for _ in range(2000):
        node = Node("x", children=[Node("leaf"), node])
    lines = shown(Drawing("", node, TABLE), whole=True)
    assert len(lines) == 4001
    assert lines[-1].endswith("⋮2000 ╰─ end")


def test_the_cursor_names_and_highlights_the_kept_stair():
    lines = shown(samples.STAIRCASE, 38, 9, alpha=Fraction(13, 1000))
    assert lines[0].endswith("α = 0.013 keeps T2, 3 leaves")
    assert [line.split()[0] for line in lines if "━" in line and "●" in line] == ["3"]
    assert lines[-2].split() == ["0", "0.0053", "0.013", "0.054"]
    assert not set("●━▲") & set("".join(shown(samples.STAIRCASE)))
