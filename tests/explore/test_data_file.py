import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courseware.explore.data_file import read_data
from courseware.files import InputError
from courseware.subject.labs.data import penguins


def load(text, target="y", **options):
    return read_data("data.csv", target, content=text.encode(), **options)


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
        (["(12)", "($1,234.50)", "$(3)", "(5%)", "7"], ",", [-12, -1234.5, -3, -0.05, 7]),
        (["(1,5)", "(2.000)"], ";", [-1.5, -2000]),
        (["2.267", "681", "0.5"], "\t", [2.267, 681, 0.5]),
        (["2.267", "1.830"], "\t", [2.267, 1.83]),
        (["1,5 mm", "40 mm", "NA"], ";", [1.5, 40]),
        (["12.5%", "0.2", "-$3.50", "4 €"], ",", [0.125, 0.2, -3.5, 4]),
    ],
)
def test_numbers_are_read_as_a_person_sees_them(cells, mark, values):
    assert column(*cells, mark=mark).X[:, 0].tolist() == values


@pytest.mark.parametrize(
    ("cell", "mark", "decimal"), [("16,000", ",", "."), ("16.000", ";", ","), ("16.000", "\t", ",")]
)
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


GAPS = "a,b,y\n1,NA,p\n2,,q\n?,u,p\n4,u,q\n5,v,p\n6,w,NaN\n7,u,p\n"


def test_a_row_is_kept_if_it_has_its_target_and_any_feature():
    data = load(GAPS + "NA,NA,q\n")
    assert np.nan_to_num(data.X, nan=-1).tolist() == [
        [1, -1],
        [2, -1],
        [-1, 0],
        [4, 0],
        [5, 1],
        [7, 0],
    ]
    assert (data.left_out, data.levels, data.incomplete) == (2, {1: ("u", "v")}, [0, 1])
    assert data.notes[1].startswith("3 of 6 rows are kept with missing values, most in b (2).")


def test_rows_with_gaps_can_be_left_out_and_counted():
    data = load(GAPS, complete_rows=True)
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


def table(header, rows, mark=","):
    return "".join(
        mark.join(map(str, row)) + "\n" for row in [*([header] if header else []), *rows]
    )


RANDOM = np.random.RandomState(0)
SALES = [("NS"[n // 15], RANDOM.randint(10, 99) / 10, RANDOM.randint(100, 200)) for n in range(30)]
HEADER = "region", "hours", "y"


def summary(label, statistic, rows=SALES):
    return label, *(round(float(statistic([row[at] for row in rows])), 1) for at in (1, 2))


@pytest.mark.parametrize(
    ("rows", "target"),
    [
        ([(30 + n, 60 + n % 7, n * 5 % 12, 1 + n % 2) for n in range(30)], "4"),
        ([(hours, y, region) for region, hours, y in SALES], "S"),
        ([(hours, y, region) for region, hours, y in SALES], "species"),
        ([(f"name {n}", *row) for n, row in enumerate(SALES)], None),
        ([("xs"[n % 2], "abc"[n % 3], "pe"[n % 5 > 1]) for n in range(30)], "p"),
    ],
)
def test_a_file_with_no_header_is_told_so(rows, target):
    with pytest.raises(InputError, match=r"data.csv:1: The first row looks like data"):
        load(table(None, rows), target)


@pytest.mark.parametrize("header", [("0", "1", "2"), ("land", "2010", "2023"), ("y", "5", "150")])
def test_numbers_can_be_headings(header):
    target = "y" if "y" in header else header[-1]
    assert len(load(table(header, SALES), target).y) == 30


def test_a_value_given_as_the_target_does_not_move_the_header():
    with pytest.raises(InputError, match=r":1: No column is named S. .*region, hours, y"):
        load(table(HEADER, SALES), "S")


def test_a_repeated_heading_is_refused_where_it_is_used():
    with pytest.raises(InputError, match="Columns 1 and 2 are both named"):
        load(table(("a", "a", "y"), SALES))


def test_the_row_names_of_write_table_are_left_out():
    data = load(table(HEADER, [(f'"r{n}"', *row) for n, row in enumerate(SALES)], "\t"))
    assert (data.features, data.y.tolist()) == (HEADER[:2], [row[2] for row in SALES])


@pytest.mark.parametrize(
    ("values", "counts"),
    [
        (range(1, 31), True),
        (range(30), True),
        (range(30, 0, -1), True),
        (range(5001, 5031), True),
        ([n for n in range(1, 33) if n not in (7, 20)], True),
        (range(1990, 2020), False),
        (range(18, 48), False),
        (range(0, 150, 5), False),
        ([n // 2 for n in range(30)], False),
        ([n * 7 % 30 for n in range(30)], False),
    ],
)
def test_only_a_column_that_counts_the_rows_is_left_out(values, counts):
    text = table(("No", *HEADER), [(n, *row) for n, row in zip(values, SALES, strict=True)])
    assert ("No" not in load(text).features) == counts
    assert ("No is left out: it counts the rows." in load(text).notes) == counts
    assert load(text, features=["No"]).features == ("No",)


@pytest.mark.parametrize(
    "rows",
    [
        *([*SALES, summary(label, sum)] for label in ["Total", "GRAND TOTAL:", "合計", ""]),
        [summary("All regions", sum), *SALES],
        [*SALES, ("Total", 150, 4000)],
        [*SALES, summary("Sum", sum), summary("Avg.", np.mean), summary("Std dev", np.std)],
        [*SALES, *(summary(f.__name__, f) for f in (min, max, np.median)), ("Count", 30, 30)],
        [
            *SALES[:15],
            summary("N Total", sum, SALES[:15]),
            *SALES[15:],
            summary("S Total", sum, SALES[15:]),
            summary("Grand Total", sum),
        ],
    ],
)
def test_summary_rows_are_left_out_with_a_note(rows):
    data = load(table(HEADER, rows))
    assert (data.y.tolist(), data.levels) == ([row[2] for row in SALES], {0: ("N", "S")})
    assert "left out, as a total or other summary" in data.notes[0]


def test_a_label_in_a_column_of_numbers_goes_with_its_row():
    rows = [(n + 1, *row[1:]) for n, row in enumerate(SALES)]
    data = load(table(HEADER, [*rows, summary("Total", sum)]))
    assert (data.features, len(data.y)) == (("hours",), 30)
    assert "Line 32 is left out" in data.notes[0]


@pytest.mark.parametrize("label", ["Total", "Max", "Average", "All Saints", "N"])
def test_an_ordinary_row_stays_whatever_it_is_called(label):
    assert len(load(table(HEADER, [*SALES, (label, 2.5, 120)])).y) == 31
    assert len(load(table(HEADER, [(label, *row[1:]) for row in SALES[:9]] + SALES)).y) == 39


def test_an_outlier_is_no_total():
    assert len(load(table(HEADER, [*SALES, ("S", 900, 90000)])).y) == 31


@pytest.mark.parametrize("name", ["Max", "Min", "Mean", "Total"])
def test_small_whole_numbers_never_pass_for_a_summary(name):
    random = np.random.RandomState(1)
    for _ in range(40):
        rows = [[f"p{n}", random.randint(1, 4), random.randint(2)] for n in range(40)]
        rows[random.choice([0, 20, 39])][0] = name
        assert len(load(table(HEADER, rows)).y) == 40
