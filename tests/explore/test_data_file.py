import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courseware.files import InputError
from courseware.subject.labs.data import load_data, penguins


def load(text, target="y", **options):
    return load_data("data.csv", target, content=text.encode(), **options)


def column(*cells, mark=",", **options):
    """Load a sheet whose column x holds these cells."""
    rows = [f'"{cell}"{mark}{"ab"[row % 2]}' for row, cell in enumerate(cells)]
    return load("\n".join([f"x{mark}y", *rows]), **options)


def test_the_penguins_are_the_333_complete_rows():
    data = penguins()
    assert data.X.shape == (333, 5)
    assert dict(zip(data.classes, np.bincount(data.y), strict=True)) == {"female": 165, "male": 168}
    assert data.levels == {0: ("Adelie", "Chinstrap", "Gentoo")}
    assert data.X[0].tolist() == [0, 39.1, 18.7, 181, 3750]
    assert penguins("body_mass_g").task == "regression"


@pytest.mark.parametrize(
    ("cells", "mark", "values"),
    [
        (["1,5", "2,250", "3"], ";", [1.5, 2.25, 3]),
        (["1,500", "2,250"], ";", [1.5, 2.25]),
        (["1.500", "2.25"], ";", [1.5, 2.25]),
        (["1.500", "2.250"], ",", [1.5, 2.25]),
        (["1,5", "2,250"], ",", [1.5, 2.25]),
        (["1.234,5", "2.000", "1.000.000"], ";", [1234.5, 2000, 1e6]),
        (["1,234.5", "2,000"], ",", [1234.5, 2000]),
        (["1 234,5", "−2", "1,5e-2"], ";", [1234.5, -2, 0.015]),
        (["1,5 mm", "40 mm", "NA"], ";", [1.5, 40]),
        (["12.5%", "0.2", "-$3.50", "4 €"], ",", [0.125, 0.2, -3.5, 4]),
    ],
)
def test_numbers_are_read_as_a_person_sees_them(cells, mark, values):
    assert column(*cells, mark=mark).X[:, 0].tolist() == values


@pytest.mark.parametrize(("cell", "mark", "decimal"), [("16,000", ",", "."), ("16.000", ";", ",")])
def test_an_ambiguous_number_is_named_with_its_line_until_the_mark_is_given(cell, mark, decimal):
    with pytest.raises(InputError, match=f"data.csv:3: In x, {cell} could be 16000 or the .* 16"):
        column("7", cell, "9", mark=mark)
    assert column("7", cell, mark=mark, decimal=decimal).X[1, 0] == 16000


def test_a_thousands_separator_that_is_inferred_is_said():
    assert "16,000 on line 3 is read as 16000" in column("7.5", "16,000").notes[0]


@pytest.mark.parametrize("word", ["heavy", "inf", "1_3", "1e999", "1.2.3", "-", "--1", "#DIV/0!"])
def test_a_stray_word_is_named_with_its_line(word):
    with pytest.raises(InputError, match=f"data.csv:4: x holds numbers, but here it has “{word}”"):
        column("1", "2", word, "4", "1")
    assert word in column("1", "2", word, "4", "1", categorical=["x"]).levels[0]


def test_a_word_that_is_one_of_few_values_makes_categories_and_says_so():
    data = column(*["2", "3", "4", "5more"] * 5)
    assert data.levels == {0: ("2", "3", "4", "5more")}
    assert "line 5 has “5more”" in data.notes[0]
    with pytest.raises(InputError, match="unknown"):
        column(*range(40), *["unknown"] * 10)


def test_mixed_units_and_near_twins_are_never_merged():
    assert column("1 m", "2 km", "1 m").levels == {0: ("1 m", "2 km")}
    assert "both “MALE.” and “male”" in column("male", "MALE.", "male").notes[0]


def test_rows_with_gaps_are_left_out_and_counted():
    data = load("a,b,y\n1,NA,p\n2,,q\n?,u,p\n4,u,q\n5,v,p\n6,w,NaN\n7,u,p\n")
    assert data.left_out == 4
    assert data.X.tolist() == [[4, 0], [5, 1], [7, 0]]
    assert data.levels == {1: ("u", "v")}
    assert data.notes == ("4 of 7 rows are left out for missing values, most in b (2).",)


@pytest.mark.parametrize("name", ["", "Unnamed: 0", "...1", "PassengerId", "id", "rownames"])
def test_row_numbers_are_left_out(name):
    data = load(f"{name},x,y\n1,1,p\n2,2,q\n3,3,p\n")
    assert data.features == ("x",)
    assert "left out" in data.notes[0]


def test_names_and_empty_columns_are_left_out_unless_asked_for():
    text = "who,blank,paid,y\nAda,,1,p\nBo,,2,q\nCy,,3,p\n"
    assert load(text).features == ("paid",)
    assert load(text, features=["Who"]).features == ("who",)


def test_the_task_is_chosen_said_and_can_be_overridden():
    text = "x,y\n" + "".join(f"{row},{row % 3 * 5}\n" for row in range(12))
    assert load(text).classes == ("0", "5", "10")
    assert "--task regression" in load(text).notes[0]
    assert load(text, task="regression").y[:3].tolist() == [0, 5, 10]
    assert load("x,y\n1,0.5\n2,1.5\n3,2.5\n").task == "regression"


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("x,y\n1,a\n2,b", {"target": None}, "--target. The columns are: x, y."),
        ("x,sex\n1,a\n2,b", {"target": "sexe"}, "Did you mean sex. The columns are: x, sex."),
        ("x,y\n1,a\n2,b", {"ignore": ["z"]}, "No column is named z"),
        ("x,y\n1,a\n2,b", {"ignore": ["x"]}, "No column is left"),
        ("x,y\n1,a\n2,b", {"task": "regression"}, "Regression needs numbers"),
        ("x,y\n1,a\n2,a", {}, "the same in every row"),
        ("x,y\n1,a", {}, "at least two rows"),
        ("x,y\n", {}, "at least two rows"),
        ("x,y\n1,\n2,\n3,a", {}, "2 of 3 rows are left out for missing values in y"),
        ("x,y\n1,a\n2,5,b\n3,a", {}, "data.csv:3: This row has 3 cells"),
        ("x,y\n" + "".join(f"{i},n{i}\n" for i in range(20)), {}, "too many for classes"),
    ],
)
def test_data_that_cannot_give_a_tree_is_refused(text, options, message):
    with pytest.raises(InputError, match=message):
        load(text, **options)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.floats(-1e50, 1e50), min_size=2, max_size=8), st.booleans())
def test_any_floats_come_back_exactly(values, commas):
    cells = [repr(value).replace(".", "," if commas else ".") for value in values]
    assert column(*cells, mark=";" if commas else ",").X[:, 0].tolist() == values
