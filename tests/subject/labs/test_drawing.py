import numpy as np

from courseware.explore.data_file import read_data
from courseware.figures.layout import count_leaves
from courseware.subject.labs.data import penguins
from courseware.subject.labs.drawing import draw_tree, sketch
from courseware.trees import grow


def follow(node, data, row):
    """The answer that a person reaches by reading the picture."""
    while node.children:
        name, sign, rest = node.label.split(" ", 2)
        column = data.features.index(name)
        if sign == "≤":
            yes = row[column] <= float(rest)
        else:
            yes = data.levels[column][int(row[column])] in rest.split(" or ")
        (node,) = (child for child in node.children if child.edge == ("yes" if yes else "no"))
    return node.label


def test_the_picture_predicts_as_the_tree_does_at_every_step():
    data = penguins("island", ["species", "sex", "bill_length_mm"])
    path = grow(data.X, data.y, **data.options).path()
    words = sketch(path.grown, data)
    for step in range(len(path)):
        drawing = words.drawing(path.splitting(step))
        assert count_leaves(drawing.root) == path.leaves[step]
        assert len(drawing.table.rows) == 2 * path.leaves[step] - 1
        read = [follow(drawing.root, data, row) for row in data.X]
        assert read == [data.classes[label] for label in path.tree(step).predict(data.X)]


def test_a_branch_lost_to_a_depth_limit_is_marked():
    data = read_data("d.csv", "y", content=b"x,y\n1,1\n2,2\n3,9.5\n")
    tree = grow(data.X, data.y, data.criterion, **data.options)
    root = sketch(tree, data).drawing(tree.depth < 1).root
    assert root.label == "x ≤ 2.5"
    leaves = [(leaf.label, leaf.detail, leaf.cut) for leaf in root.children]
    assert leaves == [("1.5", "2 rows", True), ("9.5", "1 row", False)]


def test_a_chain_deeper_than_the_recursion_limit_is_drawn():
    rows = np.arange(1100)
    assert count_leaves(draw_tree(grow(rows[:, None], rows % 2)).root) == 1100
