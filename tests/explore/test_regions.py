from xml.etree import ElementTree

import numpy as np
import pytest

from courseware.explore.model import Settings, fit
from courseware.explore.regions import Regions
from courseware.figures.cells import draw, line_text
from courseware.figures.cells.canvas import Tinted, line_width
from courseware.figures.cells.plane import SOLID
from courseware.figures.svg import as_svg
from courseware.subject.labs.data import Dataset, penguins


def holding(scatter, x, y):
    """The one patch that holds a place."""
    (found,) = (
        index
        for index, (low, high, _) in enumerate(scatter.patches)
        if low[0] < x <= high[0] and low[1] < y <= high[1]
    )
    return found


def many_classes():
    random = np.random.default_rng(0)
    X = random.integers(8, size=(200, 2)).astype(float)
    y = (X[:, 0] * 3 + X[:, 1] // 3).astype(int) % 9
    return Dataset("f", "y", ("a", "b"), X, y, {0: tuple("stuvwxyz")}, tuple("ABCDEFGHI"))


DATA = {
    "two numbers": lambda: penguins("species", ["bill_length_mm", "body_mass_g"]),
    "a category": lambda: penguins("island", ["species", "bill_depth_mm"]),
    "two categories": lambda: penguins("island", ["species", "sex"]),
    "one feature": lambda: penguins("sex", ["body_mass_g"]),
    "nine classes": many_classes,
}


@pytest.mark.parametrize("name", DATA)
def test_with_no_other_feature_each_point_lies_in_what_the_tree_predicts_for_it(name):
    data = DATA[name]()
    growth = fit(data, Settings(folds=2)).fit
    regions = Regions(growth)
    for step in range(len(growth.path)):
        scatter = regions.at(step)
        assert scatter.title == "Regions"
        assert scatter.within == [holding(scatter, *point) for point in scatter.points]
        predicted = [
            data.classes[x] for x in growth.path.tree(step).predict(data.X[growth.training])
        ]
        assert [scatter.table.rows[at][-1] for at in scatter.within] == predicted
        shades = [scatter.classes[scatter.patches[at].label] for at in scatter.within]
        assert shades == [x if x in scatter.classes else "others" for x in predicted]
    ElementTree.fromstring(as_svg(regions.at(0)))
    for width, height in (16, 3), (42, 17), (57, 24):
        assert max(map(line_width, draw(regions.at(0), width, height))) <= width


@pytest.mark.parametrize("target", ["sex", "body_mass_g"])
def test_it_counts_the_rows_whose_leaves_are_not_drawn(target):
    data = penguins(target)
    growth = fit(data, Settings(folds=2, depth=5)).fit
    regions, grown, said = Regions(growth), growth.path.grown, set()
    for step in range(len(growth.path)):
        scatter, splitting = regions.at(step), growth.path.splitting(step)
        elsewhere = 0
        for node, patch in zip(grown.apply(data.X[growth.training]), scatter.within, strict=True):
            while node and not splitting[grown.parent[node]]:
                node = grown.parent[node]
            elsewhere += str(node) != scatter.table.rows[patch][0]
        said.add(elsewhere)
        assert (f" {elsewhere} of 233 rows" if elsewhere else "nothing else") in scatter.note
        assert ("not shown" in scatter.title) == bool(elsewhere)
    assert len(said) > 2


def test_the_features_that_matter_are_chosen_over_noise():
    random = np.random.default_rng(1)
    X = random.normal(size=(600, 6))
    y = 3 * (X[:, 4] > 0) + 2 * (X[:, 2] > 0) + random.normal(size=600)
    scatter = Regions(fit(Dataset("f", "y", tuple("abcdef"), X, y, {}, ()), Settings()).fit).at(0)
    assert (scatter.x.label, scatter.y.label, len(scatter.points)) == ("e", "c", 210)


@pytest.mark.parametrize("size", [(42, 17), (57, 24)])
def test_no_point_of_a_tree_without_errors_is_drawn_on_the_wrong_ground(size):
    growth = fit(penguins("species", ["bill_length_mm", "bill_depth_mm"]), Settings()).fit
    assert growth.path.training_errors[0] == 0
    lines = draw(Regions(growth).at(0), *size)
    marks = [x.role for line in lines for x in line if set(x.text) & set(SOLID)]
    assert len(marks) > 20
    assert all(isinstance(role, Tinted) and role.ink == role.ground for role in marks)
    assert "bill_" in line_text(lines[-1])
