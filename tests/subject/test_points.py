"""Points, the trees that grow on them, and their pictures."""

import json
import random
from fractions import Fraction
from itertools import product

import pytest
from sklearn.tree import DecisionTreeClassifier

from courseware.course.loading import load_lesson
from courseware.course.variants import Poser
from courseware.figures import Dot, Figure, Plane, Split, Table
from courseware.figures.cells import draw, line_text
from courseware.figures.cells.plane import grid_of
from courseware.figures.regions import all_regions, leaves, with_tree
from courseware.files import InputError
from courseware.subject.quantities import points as q
from courseware.subject.quantities.whole_tree import links, pruned_at
from courseware.view.data import as_data, from_data

LESSON = """
format = 1
id = "plants"
title = "Plants"
brief = "Split them."
show = ["plants", "regions(plants, grow(plants, 2), true)", "grow(plants)"]

[fixtures.plants]
kind = "points"
{}

[[exercises]]
title = "One"

[[exercises.tasks]]
id = "errors"
kind = "number"
prompt = "How many errors?"
key = "held_out_errors(plants, grow(plants))"
"""
SHAPE = 'shape = ["bbbaaa", "bbbaaa", "bbbbbb"]\n'


def poser(tmp_path, settings):
    (path := tmp_path / "plants.toml").write_text(LESSON.format(settings), encoding="utf-8")
    return Poser(load_lesson(path))


def scattered(seed):
    rng = random.Random(seed)
    spots = rng.sample([*product(range(1, 13), range(1, 7))], 50)
    dots = [Dot(x, y, int((x < 6 or y < 3) != (rng.random() < 0.1))) for x, y in spots]
    return q.Points(Plane("P", "xy", ["a", "b"], 12, 6, dots[:30], Table("", [], []), dots[30:]))


@pytest.mark.parametrize("seed", range(25))
def test_each_split_is_as_good_as_scikit_learns(seed):
    points = scattered(seed)
    tree = q.grow(points)
    assert tree.root["branch_errors"] == 0
    for node in links(tree.rows):
        inside = q.points_in(points, tree, node)
        dots = inside.plane.points
        oracle = DecisionTreeClassifier(max_depth=1).fit(
            [d[:2] for d in dots], [d[2] for d in dots]
        )
        after = oracle.tree_.impurity[1:] @ oracle.tree_.n_node_samples[1:] / len(dots)
        split = all_regions(q.plane_of(points, tree))[node.name].split
        assert q.split_at(inside, "xy"[split.axis], split.at)["gini"] == pytest.approx(after)
        if len({(row["axis"], *row["yes"]) for row in q.best_splits(inside)}) == 1:
            assert int(split.at) == int(oracle.tree_.threshold[0])


@pytest.mark.parametrize("seed", range(25))
def test_ties_and_errors_agree_with_brute_force(seed):
    points = scattered(seed)
    scores = {}
    for axis, last in product((0, 1), range(1, 12)):
        groups = [[d.label for d in points.plane.points if (d[axis] <= last) == s] for s in (0, 1)]
        if all(groups):
            unlike = (Fraction(sum(a != b for a in g for b in g), len(g)) for g in groups)
            scores[f"{'xy'[axis]} < {last}.5"] = sum(unlike) / 30
    best = {name: score for name, score in scores.items() if score == min(scores.values())}
    assert {row.name: row["gini"] for row in q.best_splits(points)} == best

    tree = pruned_at(q.grow(points), Fraction(seed, 300))

    def predicted(dot):
        name, here = "A", points.plane.points
        while tree.children(tree[name]):
            axis, _, at = tree.grown[name].text.split()
            side = {d: d["xy".index(axis)] > float(at) for d in (dot, *here)}
            name, here = (
                tree.grown[name].children[side[dot]],
                [d for d in here if side[d] == side[dot]],
            )
        return 2 * sum(d.label for d in here) > len(here)

    assert q.held_out_errors(points, tree) == sum(
        predicted(d) != d[2] for d in points.plane.held_out
    )
    assert sum(q.leaf_counts(points, tree)["errors"]) == tree.root["branch_errors"]


@pytest.mark.parametrize("size", [(20, 6), (36, 11), (76, 15), (76, 38), (156, 41)])
def test_every_point_is_drawn_inside_its_own_region(size):
    for points in map(scattered, range(20)):
        plane = q.regions(points, q.grow(points, 2 if size[0] == 20 else 99), True)
        lines = [line_text(line) for line in draw(plane, *size)]
        columns, rows = grid_of(plane, *size)
        for leaf in leaves(plane):
            for dots, glyphs in ((leaf.points, "●▲"), (leaf.held_out, "○△")):
                for x, y, label in dots:
                    assert lines[rows[y]][columns[x]] == glyphs[label]
                    assert columns[leaf.low[0]] < columns[x] < columns[leaf.high[0]]
                    assert rows[leaf.high[1]] < rows[y] < rows[leaf.low[1]]


def test_held_out_points_show_only_on_request_and_the_picture_is_plain_data():
    points = scattered(1)
    assert not points.draw().held_out
    plane = q.regions(points, q.grow(points))
    assert not plane.held_out
    assert "Held out" not in plane.table.columns
    data = json.loads(json.dumps(as_data(plane._replace(axes=["x", "y"]))))
    assert draw(from_data(Figure, data), 76, 15) == draw(plane, 76, 15)


@pytest.mark.parametrize("split", [("A", 0, 5.5), ("B", 0, 7.5), ("B", 1, 2), ("Z", 0, 1.5)])
def test_a_split_must_cross_a_leaf(split):
    second = Split(*split[:2], Fraction(split[2]))
    with pytest.raises(ValueError, match=split[0]):
        with_tree(scattered(0).plane, [Split("A", 0, Fraction(7, 2)), second])


def test_a_grid_is_read_from_the_top(tmp_path):
    plane = poser(tmp_path, 'grid = ["a . B", ". b ."]').pose("Ada").value("plants").plane
    assert (plane.points, plane.held_out) == ([(1, 2, 0), (2, 1, 1)], [(3, 2, 1)])


def test_each_variant_draws_its_own_points_with_the_noise_asked_for(tmp_path):
    pose = poser(tmp_path, SHAPE + "count = 12\nnoise = 2\nheld_out = 5").pose
    planes = [pose(name).value("plants").plane for name in (None, "Ada", "Lu")]
    assert len({tuple(plane.points) for plane in planes}) == 3
    for plane in planes:
        assert len({dot[:2] for dot in (*plane.points, *plane.held_out)}) == 17
        assert sum(label != (x < 4 or y < 2) for x, y, label in plane.points) == 2
        assert all(label == (x < 4 or y < 2) for x, y, label in plane.held_out)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("", "There are no points"),
        (SHAPE, "The shape has 18 places"),
        ('grid = ["ab", "a"]', "Row 2 has 1 places"),
        ('grid = ["ax"]', "Row 1 has 'x'"),
        ('grid = ["aa"]', "both classes"),
        ('grid = ["ab"]\nnoise = 1', "noise needs a shape"),
    ],
)
def test_faults_name_their_cure(tmp_path, settings, message):
    with pytest.raises(InputError, match=message):
        poser(tmp_path, settings)
