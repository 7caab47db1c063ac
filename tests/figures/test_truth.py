"""A picture never says what its numbers do not."""

import random
import re
from fractions import Fraction
from pathlib import Path

import pytest
from numpy import trapezoid
from sklearn.metrics import roc_auc_score

from courseware.course.loading import load_lesson
from courseware.course.quantities.pictures import close_up, ranking, roc
from courseware.course.variants import Poser
from courseware.figures import TRAINING_COLOUR, Axis, Figure, Plot, Series
from courseware.figures.cells import draw, line_text
from courseware.figures.layout import count_leaves
from courseware.figures.scales import stacked
from courseware.figures.stairs import index_at, stair_at
from courseware.figures.svg import as_svg
from courseware.subject.quantities.pictures import score_chart, score_lines, tree_by_price
from courseware.subject.quantities.points import grow, regions_by_price
from courseware.subject.quantities.selection import cp_plot
from courseware.subject.quantities.subtree_path import cheapest
from courseware.view.data import as_data, from_data
from courseware.web.figures import draw_figure
from tests.figures.samples import TABLE
from tests.subject.test_points import scattered

LESSONS = Path(__file__).parents[2] / "lessons"
SIZES = [(76, 9), (76, 11), (76, 18), (156, 39)]


def variants(lesson, name):
    poser = Poser(load_lesson(LESSONS / f"{lesson}.toml"))
    return [poser.pose(each).value(name) for each in ("Ada", "Lu", *map(str, range(20)))]


def check_sides(plot, size):
    """Each of the first series' markers is above, on or below each label, as its value is."""
    lines = [line_text(line) for line in draw(plot, *size)]
    body = {row: text for row, text in enumerate(lines) if re.match(r"[ \d.e-]*[┤│]", text)}
    ticks = {row: float(text.split("┤")[0]) for row, text in body.items() if "┤" in text}
    marks = sorted((m.start(), row) for row, text in body.items() for m in re.finditer("●", text))
    assert ticks
    for (_, row), value in zip(marks, plot.series[0].y, strict=True):
        for tick_row, tick in ticks.items():
            assert (row < tick_row, row > tick_row) == (value > tick, value < tick)
    return ticks.values()


@pytest.mark.parametrize("size", SIZES)
def test_no_marker_is_on_or_past_a_tick_that_it_does_not_reach(size):
    rng = random.Random(1)
    for log in [False, True] * 100:
        values = [rng.randint(5, rng.choice([120, 500])) / 1000 for _ in range(7)]
        check_sides(
            Plot("", Axis("m"), Axis("e", log), [Series("e", range(7), values)], TABLE), size
        )


@pytest.mark.parametrize("size", SIZES)
def test_a_cp_plot_labels_its_limit_and_keeps_each_point_to_its_side(size):
    for table in variants("cp-tables", "table"):
        plot = cp_plot(table)
        xerror, training, limit = plot.series
        assert limit.y[0] in check_sides(plot._replace(series=[xerror, limit]), size)
        assert training.colour == TRAINING_COLOUR


def test_values_that_share_a_row_are_printed():
    values = [0.5, 0.302, 0.285, 0.303, 0.01]
    plot = Plot("", Axis("depth"), Axis("error"), [Series("error", range(5), values)], TABLE)
    assert line_text(draw(plot, 76, 11)[-1]).split() == [
        "●",
        ".500",
        ".302",
        ".285",
        ".303",
        ".010",
    ]


@pytest.mark.parametrize("count", [12, 15])
def test_a_lab_on_a_small_screen_prints_every_value_of_both_lines(count):
    lines = [[round(0.1321 + step * abs(x - 8), 4) for x in range(count)] for step in (0.02, 0.03)]
    series = [Series(name, range(count), ys) for name, ys in zip("ab", lines, strict=True)]
    drawn = draw(
        Plot("", Axis("d", names=[*"ABCDEFGHIJKLMNO"[:count]]), Axis("e"), series, TABLE), 76, 10
    )
    assert len(drawn) == 10
    for line, ys in zip(drawn[-2:], lines, strict=True):
        assert list(map(float, line_text(line).split()[1:])) == pytest.approx(ys, abs=0.005)


def test_a_close_up_keeps_each_value_at_its_own_setting_and_shows_the_turn():
    problem = Poser(load_lesson(LESSONS / "depth-limits.toml")).pose("Ada")
    lab = problem.value("by_depth")
    (plot,) = close_up(lab, "Held-out").run({}, lambda _: None)
    (line,) = plot.series
    assert line.y == [float(lab[plot.x.names[int(x)]]["held_out_error"]) for x in line.x]
    assert min(line.y) == float(min(lab["held_out_error"]))
    rows = [line_text(each) for each in draw(plot, 76, 10)][1:-1]
    assert sum("●" in row for row in rows) >= 5


def test_the_area_under_a_roc_curve_is_the_auc():
    rng = random.Random(2)
    for _ in range(30):
        ones, zeros = ([Fraction(rng.randint(0, 5), 5) for _ in range(n)] for n in (4, 5))
        auc = roc_auc_score([1] * 4 + [0] * 5, list(map(float, ones + zeros)))
        plot = roc("m", ones, "f", zeros)
        assert trapezoid(plot.series[0].y, plot.series[0].x) == pytest.approx(auc)
        assert float(plot.note.split()[-1][:-1]) == pytest.approx(auc)
        assert [x.x for x in ranking("m", ones, "f", zeros).series] == [
            list(map(float, each)) for each in (zeros, ones)
        ]


def test_every_garden_fits_beside_its_task_on_a_small_screen():
    for points in variants("prune-by-hand", "plants"):
        for plane in regions_by_price(points, grow(points)).frames:
            lines = list(map(line_text, draw(plane, 76, 11)))
            assert len(lines) <= 11
            assert sum(map("".join(lines[1:]).count, "●▲")) == 25
            assert "12" in lines[-1]


def test_training_error_is_as_long_at_every_price():
    for subtrees in variants("cost-complexity", "subtrees"):
        bars = score_chart(subtrees.rows, [Fraction(1, 200), Fraction(1, 10)])
        cheap, dear = ([ends[1] for ends in stacked(x, bars)] for x in bars.groups.values())
        assert cheap == dear


def test_the_tree_and_the_lines_follow_one_price():
    for subtrees in variants("cost-complexity", "subtrees"):
        frames, lines = tree_by_price(subtrees), score_lines(subtrees)
        for alpha in (Fraction(n, 1000) for n in range(0, 90, 3)):
            best = cheapest(subtrees.rows, alpha)[-1]
            assert count_leaves(frames.frames[index_at(frames, alpha)].root) == best["leaves"]
            for figure in (frames, lines):
                assert f"keeps {best.name}" in line_text(draw(figure, 76, 12, alpha=alpha)[0])
        for big, small in zip(frames.frames, frames.frames[1:], strict=False):
            assert nested(small.root, big.root)


def nested(small, big):
    return not small.children or (
        len(big.children) == 2 and all(map(nested, small.children, big.children))
    )


def test_regions_follow_the_price_in_every_front_end():
    points = scattered(3)
    points.plane = points.plane._replace(axes=("x", "y"))
    figure = regions_by_price(points, grow(points))
    assert from_data(Figure, as_data(figure)).stairs == tuple(figure.stairs)
    assert draw_figure(figure).count('class="frame"') == 2 * len(figure.stairs)
    for alpha in (Fraction(n, 60) for n in range(20)):
        size = stair_at(figure, alpha).leaves
        assert len(figure.frames[index_at(figure, alpha)].table.rows) == size
        assert as_svg(figure, alpha=alpha).count("fill-opacity") == size
