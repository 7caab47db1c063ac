import io

import openpyxl
import pytest

import courseware
from tests.grading.handing_in import LESSON, command, graded, save
from tests.samples import MAIN, lesson_with

HEADER = "learner,price-1,price-2,price-3,grid.1,grid.2,grid.3,grid.4"
ROWS = "007,0.005,0.013,0.054,T0,T1,T2,T3\nZoë,0.005,0.026,,T0,T1,T2,T3\n"
CLEAN = f"{HEADER}\n{ROWS}"
MARKS = [("007", ["correct"] * 4), ("Zoë", ["correct", "wrong", "missing", "correct"])]
PRICES = [f"At what price α does T{n + 1} overtake T{n}?" for n in range(3)]
GRID = "Which tree has the smallest R_α at each price?"


def marks(path, content, **options):
    results = courseware.grade(save(path, content), **{"lesson": LESSON} | options)
    return [(result.learner, [task.status for task in result.tasks]) for result in results]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace("0.", "0,"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        f"Week 3\n\n{HEADER}\n,,,\n{ROWS}\n\n",
        f" Learner ,PRICE-1,Price 2,price_3,Grid 1,grid-2,grid[3],GRID.4\n{ROWS}",
        f"Timestamp,Email Address,{HEADER}\n"
        + "".join(f"1/2/2027 9:00,a@example.org,{row}\n" for row in ROWS.splitlines()),
        f"Name,{','.join(PRICES)},grid.1,grid.2,grid.3,grid.4\n{ROWS}",
        f"Student ID,[price-1] First,price-2: Second,price-3,grid.1,grid.2,grid.3,grid.4\n{ROWS}",
        f"learner,price-1,price-2,price-3,{GRID}\n"
        + ROWS.replace("T0,T1,T2,T3", '"T0, T1, T2, T3"'),
        "learner,price-1,price-2,price-3,"
        + ",".join(f"{GRID} [α = {alpha}]" for alpha in ("0.060", "0.020", "0.010", "0.004"))
        + "\n"
        + ROWS.replace("T0,T1,T2,T3", "T3,T2,T1,T0"),
        f"{HEADER},gate,score\n" + ROWS.replace("\n", ",met,4\n"),
        CLEAN.replace("Zoë", f"{HEADER}\nZoë"),
    ],
    ids=range(15),
)
def test_every_ordinary_way_of_saving_gives_the_same_marks(tmp_path, saved):
    assert marks(tmp_path / "class.csv", saved) == MARKS


def test_a_workbook(tmp_path):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active.append(HEADER.split(","))
    book.active.append(["007", 0.005, 0.013, 0.054, "T0", "T1", "T2", "T3"])
    book.active.append(["Zoë", 0.005, 0.026, None, "T0", "T1", "T2", "T3"])
    book.save(stream)
    assert marks(tmp_path / "class.xlsx", stream.getvalue()) == MARKS


def test_the_columns_tell_the_lesson_if_only_one_fits(tmp_path):
    course = save(tmp_path / "course" / "a.toml", MAIN).parent
    assert marks(tmp_path / "class.csv", CLEAN, lesson=None, course=course) == MARKS
    save(course / "b.toml", MAIN.replace(f'id = "{LESSON}"', 'id = "twin"'))
    assert "--lesson" in graded(tmp_path / "class.csv", CLEAN, course=course).errors[0].message


def test_each_row_may_name_its_lesson_and_variant(tmp_path):
    answers = ROWS.splitlines()[0]
    rows = [f"{LESSON},,{answers}", f"{LESSON},b,{answers}", f"gone,,{answers}", f",,{answers}"]
    file = save(tmp_path / "class.csv", "\n".join([f"lesson,variant,{HEADER}", *rows]))
    results = courseware.grade(file)
    assert [result.gate for result in results] == ["met", "not-met", "error", "error"]
    assert [result.line for result in results] == [2, 3, 4, 5]


def test_an_unquoted_comma_spoils_only_its_row(tmp_path):
    text = CLEAN.replace("0.013", "0,013")
    first, second = courseware.grade(save(tmp_path / "class.csv", text), lesson=LESSON)
    assert (first.gate, first.errors[0].line, second.gate) == ("error", 2, "not-met")


@pytest.mark.parametrize(
    ("header", "said"),
    [
        (HEADER.replace("price-1", "prce-1"), "Did you mean price-1?"),
        (HEADER.replace("grid.2", "gird.2"), "Did you mean grid.2?"),
        (HEADER.replace("grid.4", "gird.4"), "Did you mean grid.4?"),
        (HEADER.replace("grid.4", PRICES[0]), "mean the same"),
        ("learner,a,b,c,d,e,f,g", "No column is a task"),
    ],
)
def test_a_faulty_heading_is_an_error_and_not_lost_marks(tmp_path, header, said):
    results = courseware.grade(save(tmp_path / "class.csv", f"{header}\n{ROWS}"), lesson=LESSON)
    assert {result.gate for result in results} == {"error"}
    assert said in results[0].errors[0].message


def test_a_task_with_no_column_is_missing_and_remarked_on(tmp_path):
    file = save(tmp_path / "class.csv", "learner,grid\nAda,T0 T1 T2 T3\n")
    status, _, err = command(file, "--lesson", LESSON)
    assert status == 1
    assert "no column for price-1, price-2, price-3" in err


def test_a_sheet_with_no_rows_is_an_error(tmp_path):
    assert graded(tmp_path / "class.csv", HEADER, lesson=LESSON).gate == "error"


@pytest.mark.parametrize(
    ("text", "status"),
    [("learner;q1\nAda;1,250\n", "correct"), ('learner,q1\nAda,"1,250"\n', "unreadable")],
)
def test_only_a_sheet_with_decimal_commas_settles_an_ambiguous_number(tmp_path, text, status):
    lesson = save(tmp_path / "lesson.toml", lesson_with('kind = "number"\nkey = 1.25'))
    assert marks(tmp_path / "class.csv", text, lesson=lesson) == [("Ada", [status])]


def test_any_task_of_several_parts_takes_one_cell_or_a_column_each(tmp_path):
    options = 'options = ["x", "y", "z"]'
    tasks = [f'kind = "ordering"\n{options}', f'kind = "several"\n{options}\nkey = ["x", "z"]']
    lesson = save(tmp_path / "lesson.toml", lesson_with(*tasks))
    rows = ["a,x > y > z,,,,x;z,,", "b,,x,y,z,,z,x", "c,x y z,x,y,z,,x,"]
    text = "\n".join(["learner,q1,q1.1,q1.2,q1.3,q2,q2.1,q2.2", *rows])
    found = [statuses for _, statuses in marks(tmp_path / "class.csv", text, lesson=lesson)]
    assert found == [["correct"] * 2, ["correct"] * 2, ["unreadable", "wrong"]]


@pytest.mark.parametrize(
    "foot",
    ["Total,0.01,0.039,0.054", "Class average:,0.005,,,,,,\nMAX,1,1,1", "Points Possible,1,1,1"],
)
def test_a_row_that_sums_up_the_class_is_no_learner(tmp_path, foot):
    path = tmp_path / "class.csv"
    assert marks(path, CLEAN + foot) == MARKS
    assert "class.csv:4: The row" in command(path).err


def test_a_total_may_be_labelled_in_the_first_column_and_max_is_a_name(tmp_path):
    sheet = f"Time,{HEADER}\n9:00,Max,0.005,0.013,0.054,T0,T1,T2,T3\nTotal,,0.005\n"
    assert marks(tmp_path / "class.csv", sheet) == [("Max", ["correct"] * 4)]


@pytest.mark.parametrize("heading", ["SID", "ID number", "SIS User ID"])
def test_a_gradebooks_own_id_names_the_learner(tmp_path, heading):
    assert marks(tmp_path / "class.csv", CLEAN.replace("learner", heading)) == MARKS


def test_every_worksheet_with_the_same_columns_is_graded(tmp_path):
    header, ada, zoe = (line.split(",") for line in CLEAN.splitlines())
    book = openpyxl.Workbook()
    tabs = {
        "A": [header, ada],
        "Emails": [["learner", "email"], ["Bo", "bo@example.org"]],
        "B": [["Group B"], header, zoe],
        "Template": [header],
        "Old": [header, ada],
    }
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        for row in rows:
            tab.append(row)
    book["Old"].sheet_state = "hidden"
    book.save(path := tmp_path / "class.xlsx")
    assert marks(path, path.read_bytes()) == MARKS
    assert courseware.grade(path)[1].place.endswith("class.xlsx[B]:3")


@pytest.mark.parametrize("name", ["Pääkkönen", "Conceição", "Þórður", "Mª O´Neil"])
def test_western_names_survive_excels_plain_csv(tmp_path, name):
    assert marks(tmp_path / "class.csv", CLEAN.replace("Zoë", name).encode("cp1252"))[1][0] == name
