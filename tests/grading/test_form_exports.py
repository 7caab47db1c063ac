"""Class sheets as forms export them, and as spreadsheets spoil them."""

import csv
import datetime
import io
import random
import zipfile
from functools import partial
from pathlib import Path

import openpyxl
import pytest

import courseware
from courseware.course.catalog import Course
from courseware.course.variants import Poser
from courseware.files import workbooks
from courseware.grading.class_sheets import rows_of
from courseware.grading.columns import Columns
from courseware.grading.pins import Pins
from tests.grading.handing_in import LESSON, save
from tests.samples import lesson_with

IDS = ["price-1", "price-2", "price-3", "grid"]
PROMPTS = [
    *(f"At what price α does T{n + 1} overtake T{n}?" for n in range(3)),
    "Which tree has the smallest R_α at each price?",
]
RIGHT = ["0.0053", "0.013", "0.054", "T0 T1 T2 T3"]
ALPHAS = ["α = 0.004", "α = 0.010", "α = 0.020", "α = 0.060"]
HEADER, ADA = ["name", *IDS], ["Ada", *RIGHT]


def text(*rows, delimiter=","):
    csv.writer(out := io.StringIO(), delimiter=delimiter).writerows(rows)
    return out.getvalue()


def read(data, lesson=LESSON, notes=None, **pins):
    data = data.encode() if isinstance(data, str) else data
    note = (notes if notes is not None else []).append
    return list(rows_of("class", data, Pins(lesson=lesson, **pins), note))


@pytest.fixture
def gates(tmp_path):
    def grade(content, **options):
        path = save(tmp_path / "class.csv", content)
        results = courseware.grade(path, **{"lesson": LESSON} | options)
        return [(result.learner, result.gate) for result in results]

    return grade


@pytest.fixture
def points(tmp_path):
    return save(tmp_path / "own.toml", lesson_with('kind = "number"\nkey = 28\nunit = "points"'))


@pytest.mark.parametrize("lesson", [LESSON, None])
@pytest.mark.parametrize(
    "form",
    [
        *["{n}. {prompt}", "{prompt} *", "Q{n} {prompt}", "Question {n}: {prompt} (2 points)"],
        *["({n}) {prompt}", "770{n}: {prompt}", "Part A - {prompt}", "{n}. {id}", "{id}*"],
        *["{prompt} Give three decimals.", "Q{n}. [{id}] Your answer", "{prompt}\n(required)"],
    ],
)
def test_decorated_headings(gates, form, lesson):
    header = [form.format(n=n + 1, id=IDS[n], prompt=PROMPTS[n]) for n in range(4)]
    assert gates(text(["1. Your name *", *header], ADA), lesson=lesson) == [("Ada", "met")]


@pytest.mark.parametrize(
    ("heading", "gate"),
    [
        ("At what price alpha does T2 overtake T1", "met"),
        ("At which price α does T2 overtake T1?", "met"),
        ("At what price does T2 overtake T1?", "met"),
        ("At what price α does T1 overtake T2?", "error"),
        ("When does T2 beat T1?", "error"),
        ("Q2", "error"),
        ("2", "error"),
        ("", "error"),
        ("Comments", "not-met"),
    ],
)
def test_an_edited_heading_is_matched_or_an_error(gates, heading, gate):
    header = ["name", PROMPTS[0], heading, *PROMPTS[2:]]
    assert gates(text(header, ADA)) == [("Ada", gate)]


def test_no_edit_gives_a_task_the_column_of_another():
    rng = random.Random(1)

    def edited(prompt):
        words = prompt.split()
        at = rng.randrange(len(words))
        words[at : at + 1] = rng.choice([[], [words[at][::-1]], [words[at], "now"], [words[at]]])
        return rng.choice(["", "3. ", "Q7 "]) + " ".join(words)

    for lesson in Course().contents[0]:
        prompts = [
            "".join(x if type(x) is str else "8" for x in t.prompt.parts) for t in lesson.tasks
        ]
        for _ in range(10):
            columns = Columns(
                list(map(edited, prompts)), (), lesson, partial(Poser(lesson).pose, None)
            )
            misplaced = [
                task.id for at, task in columns.task_at.items() if task != lesson.tasks[at]
            ]
            assert columns.faults or not misplaced


@pytest.mark.parametrize("heading", ["Variant *", "2. Your variant", "Variant number"])
def test_a_forms_question_may_give_the_variant(heading):
    (row,) = read(text([heading, "Deal code", *HEADER], ["b", "k3", *ADA]))
    assert (row.learner, row.variant, row.deal) == ("Ada", "b", "k3")


def test_a_column_that_cannot_be_the_answer_leaves_the_task_missing():
    (row,) = read(text(["name", "Favourite tree", "grid"], ["Ada", "oak", RIGHT[3]]))
    assert (row.faults, row.answers) == ((), {"grid": RIGHT[3]})


@pytest.mark.parametrize("form", ["4. {} [{}]", "{} - {}", "{}.{}"])
def test_a_grid_of_a_form(gates, form):
    header = ["name", *IDS[:3], *(form.format(PROMPTS[3], alpha) for alpha in reversed(ALPHAS))]
    row = ["Ada", *RIGHT[:3], "T3", "T2", "T1", "T0"]
    assert gates(text(header, row)) == [("Ada", "met")]
    for place in range(4, 8):
        other_numbers = [*header[:place], form.format(PROMPTS[3], "α = 0.5"), *header[place + 1 :]]
        assert gates(text(other_numbers, row)) == [("Ada", "error")]


@pytest.mark.parametrize(
    "forms",
    [
        ("{}", "Points - {}", "Feedback - {}"),
        ("1. {}", "1. {} [Score]", "1. {} [Feedback]"),
        ("7701: {}", "1.0", "1.0"),
        ("{}", "How sure are you of this: {}", "Why?"),
    ],
)
def test_columns_beside_each_answer_are_passed_over(gates, forms):
    header = [form.format(prompt) for prompt in PROMPTS for form in forms]
    cells = [cell for answer in RIGHT for cell in (answer, "1", "2")]
    assert gates(text(["name", *header], ["Ada", *cells])) == [("Ada", "met")]


def test_a_repeated_column_that_is_used_is_an_error(gates):
    assert gates(text([*HEADER, "price-1"], [*ADA, "1"])) == [("Ada", "error")]
    assert gates(text(["learner", *IDS, "Learner"], [*ADA, "Bo"])) == [(None, "error")]
    assert gates(text([*HEADER, "Name"], [*ADA, "Bo"], [*ADA, "ada"])) == [
        ("Ada", "error"),
        ("Ada", "met"),
    ]


@pytest.mark.parametrize("lesson", [LESSON, None])
def test_moodles_responses_in_any_order(gates, lesson):
    names = [f"{word} {n}" for n in range(1, 5) for word in ("Question", "Response")]
    answers = [*RIGHT[:3], "part 1: T0; part 2: T1; part 3: T2; part 4: T3"]
    pairs = [(f"See the table. {prompt}", x) for prompt, x in zip(PROMPTS, answers, strict=True)]
    sheet = text(
        ["Last name", "First name", "Email address", "Grade/4.00", *names],
        ["Byron", "Ada", "a@b.org", "4", *(cell for pair in pairs for cell in pair)],
        ["Li", "Bo", "b@b.org", "4", *(cell for pair in pairs[::-1] for cell in pair)],
        ["Overall average", "", "", "4"],
    )
    assert gates(sheet, lesson=lesson) == [("a@b.org", "met"), ("b@b.org", "met")]


def test_responses_without_their_questions_are_errors(gates):
    assert gates(text(["name", *(f"Response {n}" for n in "1234")], ADA)) == [("Ada", "error")]


@pytest.mark.parametrize("lesson", [LESSON, None])
@pytest.mark.parametrize("import_ids", [[], [['{"ImportId":"QID1"}'] * 6]])
@pytest.mark.parametrize("names", [["Q1", "Q2", "Q3", "Q4", "Q5"], ["learner", *IDS]])
def test_qualtrics(gates, names, import_ids, lesson):
    top = [["StartDate", *names], ["Start Date", "Your name", *PROMPTS], *import_ids]
    assert gates(text(*top, ["2027-01-02", *ADA]), lesson=lesson) == [("Ada", "met")]


@pytest.mark.parametrize(
    "units",
    [
        ["", "per leaf", "per leaf", "per leaf", "trees"],
        ["(text)", "(0-1)", "(0-1)", "(3 dp)", "(T0-T3)"],
        ["Units", "α", "α", "α", ""],
        ["", "3 d.p.", "3 d.p.", "3 d.p.", "4 trees"],
    ],
)
def test_a_row_of_units_is_passed_over(units):
    notes = []
    assert [row.learner for row in read(text(HEADER, units, ADA), notes=notes)] == ["Ada"]
    assert "class:2: The row" in notes[0]


@pytest.mark.parametrize(
    "footer",
    [
        *[["Generated by the registry"], ["Exported on Jan 2", "2027"], ["Responses:", "1"]],
        *[["Page 1 of 1"], ["1 rows"], ["* late"], ["", "Marks are out of four."]],
        ["Mean", "0.1", "0.1", "0.1", "#DIV/0!"],
        *[["Mean", "0.005", "0.01", "0.05", "n/a"], ["Sum", "1", "1", "1"], ["SD", "0", "0", "0"]],
        *[["Count", "2", "2", "2", "2"], ["% correct", "50%"], ["Thank you!"], ["2/1/2027 15:00"]],
    ],
)
def test_a_footer_is_passed_over_and_a_blank_learner_is_not(footer):
    notes = []
    rows = read(text(HEADER, ADA, ["Bo Li Jr."], footer), notes=notes)
    assert [row.learner for row in rows] == ["Ada", "Bo Li Jr."]
    assert "class:4: The row" in notes[0]


@pytest.mark.parametrize("name", ["Mean", "Max", "Page, Jo", "Student 12", "Sum", "report@b.org"])
@pytest.mark.parametrize("answers", [RIGHT, [], ["idk"] * 4])
def test_a_learner_is_kept_wherever_they_stand(name, answers):
    own = [name, *answers]
    rows = read(text(HEADER, own, ADA, ["Total"], own))
    assert [row.learner for row in rows] == [name, "Ada", name]


@pytest.mark.parametrize("name", ["Mean", "Max", "Sum", "SD"])
def test_a_last_learner_with_only_numbers_to_give_is_kept(gates, points, name):
    sheet = text(["name", "q1"], ["Ada", "28"], [name, "28"])
    assert gates(sheet, lesson=points) == [("Ada", "met"), (name, "met")]


@pytest.mark.parametrize("last", ["comment", "takeaway", "Anything else?"])
@pytest.mark.parametrize(
    ("row", "gate"),
    [
        ("Ada,0,0053,0.013,0.054,T0 T1 T2 T3", "error"),
        ("Ada,0.0053,0.013,0,054,T0 T1 T2 T3", "error"),
        ("Ada,0,0053,0.013,0.054,T0 T0 T0 T0", "error"),
        ("Lovelace, Ada,0.0053,0.013,0.054,T0 T1 T2 T3", "error"),
        ("Lovelace, Ada,1,2,3,T0 T0 T0 T0", "error"),
        ("Ada,0.013,0.0053,idk,T0 T0 T0 T0,too hard", "not-met"),
        ("Ada,0.0053,0.013,0.054,T0 T1 T2 T3,fine", "met"),
    ],
)
def test_a_comma_that_spills_into_an_empty_column(gates, last, row, gate):
    assert gates(text([*HEADER, last]) + row)[0][1] == gate


@pytest.mark.parametrize(
    ("cells", "gate"), [("28,0", "met"), ("27,99", "not-met"), ("idk,3", "not-met")]
)
def test_a_number_beside_the_last_answer_is_no_spill(gates, points, cells, gate):
    assert gates(f"name,q1,Confidence\nAda,{cells}", lesson=points) == [("Ada", gate)]


def test_a_mean_is_passed_over_wherever_the_names_stand():
    rows = read(text(HEADER[::-1], ADA[::-1], ["n/a", "0.05", "0.01", "0.005", "Mean"]))
    assert [row.learner for row in rows] == ["Ada"]


def test_the_last_answer_may_itself_spill(gates):
    sheet = "name,grid,price-1,price-2,price-3,notes\nAda,T0 T1 T2 T3,0.0053,0.013,0,054"
    assert gates(sheet) == [("Ada", "error")]


@pytest.mark.parametrize(("answer", "gate"), [("0.0053", "error"), ("0.9", "not-met")])
def test_a_column_of_working_is_not_marked_in_place_of_the_answer(gates, answer, gate):
    header = ["name", f"Show your working: {PROMPTS[0]}", "First price", *IDS[1:]]
    assert gates(text(header, ["Ada", "I divided", answer, *RIGHT[1:]])) == [("Ada", gate)]


def test_each_record_says_that_a_task_has_no_column():
    (row,) = read(text(HEADER[:-1], ADA[:-1]))
    assert row.warnings == ("The sheet lacks a column for grid.",)


def test_what_a_row_says_of_its_owner():
    header = ["Username", "First name", "Last name", "Email", "Deal", "End-of-Line Indicator"]
    sheet = text([*header, "price-1"], ["#jp", "José", "Paz", "j@b.org", "k3", "#", "1"])
    (row,) = read(sheet)
    assert (row.learner, row.deal, row.not_unicode) == ("jp", "k3", False)
    assert set(row.other_names) == {"#jp", "José Paz", "Paz, José", "j@b.org"}
    assert read(sheet.encode("cp1252"))[0].not_unicode
    assert not read(sheet.encode("utf-16"))[0].not_unicode


def test_a_row_whose_owner_is_in_doubt_is_an_error(gates):
    rows = [["1", "a@b.org"], ["", "b@b.org"], ["", ""], ["2.03E+11", ""]]
    sheet = text(["student id", "email", *IDS], *([*row, *RIGHT] for row in rows))
    assert gates(sheet) == [
        ("1", "met"),
        ("b@b.org", "met"),
        (None, "error"),
        ("2.03E+11", "error"),
    ]
    assert gates(sheet, variant_per_learner=True)[1] == ("b@b.org", "error")


@pytest.mark.parametrize(
    ("cell", "gate"), [('"0.0053" ', "met"), ('"0.0053"x', "error"), ('"0.0053', "error")]
)
def test_a_stray_quote_spoils_only_its_row(gates, cell, gate):
    bo = ",".join(["Bo", cell, *RIGHT[1:]]) + "\n"
    sheet = text(HEADER, ADA) + bo + text(["Cy", *RIGHT[:3], "T0,T1,T2,T3"]) + bo + text(ADA)
    assert [found for _, found in gates(sheet)] == ["met", gate, "met", gate, "met"]


def test_rows_that_a_quote_swallows_are_announced():
    (row,) = read(text(HEADER) + 'Bo,"1,2,3,T0\nCy,1,2,3,T0\nDi,1",2,3,T0\n')
    assert "rows between are not graded" in row.faults[0].message


@pytest.mark.parametrize(
    "cell",
    [
        *["01/20/2027", "1/20/27", "20.01.2027", "2027-01-20", "20-Jan", "Jan-50", "20-janv."],
        *["01. Mai", "20 Jan 2027", "Jan 20", "1/1/1950", "2027-01-20 00:00:00", "1:20", "#DIV/0!"],
        *["46042", "18264", "#NAME?", "#N/A", "#WERT!", "Err:502", "#####"],
    ],
)
def test_what_a_spreadsheet_made_of_an_answer_is_lost(cell):
    (row,) = read(text(HEADER, ["Ada", cell, *RIGHT[1:]]))
    assert list(row.lost) == ["price-1"]
    assert cell in row.lost["price-1"]


@pytest.mark.parametrize(
    "cell",
    ["16/3/1000", "1/20", "28 points", "5 marks", "1-2", "#1", "", "abc-12", "5-ish", "12345"],
)
def test_other_answers_are_as_typed(cell):
    assert read(text(HEADER, ["Ada", cell, *RIGHT[1:]]))[0].lost is None


def xlsx(*cells):
    book = openpyxl.Workbook()
    book.active.append(["learner", "q1"])
    for cell in cells:
        book.active.append(["Ada", cell])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_cells_that_a_workbook_has_lost(points):
    rows = read(xlsx("=14*2", datetime.date(2027, 1, 20), "#REF!", None, 28), points)
    causes = [(row.lost or {}).get("q1", "") for row in rows]
    assert "no stored value" in causes[0]
    assert "made a date" in causes[1]
    assert "#REF!" in causes[2]
    assert causes[3:] == ["", ""]


def test_a_possible_percentage_is_lost_where_formats_cannot_be_read(points, monkeypatch):
    monkeypatch.setattr(workbooks, "_format_reader", lambda _: lambda _: None)  # As for xls.
    rows = read(xlsx(0.28, 0.3, 28, 30, 0, "0.28"), points)
    assert [bool(row.lost) for row in rows] == [True, True, False, False, False, False]


def test_an_ods_cell_reads_as_it_is_shown(points):
    def cell(kind, value, shown):
        typed = f'office:value-type="{kind}"' + (f' office:value="{value}"' if value else "")
        return f"<table:table-cell {typed}><text:p>{shown}</text:p></table:table-cell>"

    gap = '<table:table-cell table:number-columns-repeated="2"/>'
    rows = [
        (1, gap + cell("string", "", "learner") + cell("string", "", "q1")),
        (2, gap + cell("float", 7, "007") + cell("percentage", 0.284, "28%")),
        (1, gap + cell("float", 8, "8") + '<table:table-cell table:formula="of:=14*2"/>'),
    ]
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{count}">{cells}</table:table-row>'
        for count, cells in rows
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="A">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    found = [(x.learner, x.answers["q1"], bool(x.lost)) for x in read(saved.getvalue(), points)]
    assert found == [("007", "28.4%", False), ("007", "28.4%", False), ("8", "", True)]


@pytest.mark.parametrize(
    ("kind", "key", "cell"),
    [
        ("choice", "2.706", "2,706"),
        ("choice", "0.5", "0,5"),
        ("several", "[2.706]", "2,706"),
        ("several", "[0.5, 2.706]", "0,5; 2,706"),
        ("several", "[1, 2]", "1,2"),
        ("several", "[1, 2]", "1, 2"),
    ],
)
def test_options_in_a_sheet_with_decimal_commas(gates, tmp_path, kind, key, cell):
    task = f'kind = "{kind}"\noptions = [0.5, 1, 2, 2.706]\nkey = "{key}"'
    lesson = save(tmp_path / "own.toml", lesson_with(task))
    sheet = text(["learner", "q1"], ["Ada", cell], delimiter=";")
    assert gates(sheet, lesson=lesson) == [("Ada", "met")]


def test_the_manuals_example_passes(gates):
    manual = (Path(__file__).parents[2] / "docs" / "sheets.md").read_text(encoding="utf-8")
    assert gates(manual.split("```csv\n")[1].split("```")[0]) == [("007", "met")]


@pytest.mark.parametrize(
    ("row", "gate"),
    [
        ("Mean,0.005,0.01,0.05,,over all groups", "error"),
        ("Mean,0.005,0.01,0.05,T0 T1 T2 T3,that was hard", "not-met"),
    ],
)
def test_a_last_mean_with_a_remark_is_in_doubt(gates, row, gate):
    assert gates(text([*HEADER, "comment"], ADA) + row)[1] == ("Mean", gate)
