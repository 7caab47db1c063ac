import csv
import datetime
import io
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courseware.files import InputError, sheets
from courseware.files.sheets import column_key, read_sheet

HEADER = ["learner", "price-1", "grid.1"]
ROWS = [["Zoë", "0.013", "T0"], ["007", "7", "T1"]]
CLEAN = "learner,price-1,grid.1\nZoë,0.013,T0\n007,7,T1\n"


def read(data, expect=()):
    data = data.encode() if isinstance(data, str) else data
    return read_sheet(Path("class.csv"), data=data, expect=expect)


def table(sheet):
    return [sheet.header, *(cells for _, cells in sheet.rows)]


def refusal(data):
    with pytest.raises(InputError) as caught:
        table(read(data))
    return str(caught.value)


def workbook(formats=None, hidden=(), **worksheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in worksheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    for cell, code in (formats or {}).items():
        sheet[cell].number_format = code
    book.save(saved := io.BytesIO())
    return saved.getvalue()


SAVED = {
    "clean": CLEAN,
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "semicolons": CLEAN.replace(",", ";"),
    "sep line": "sep=|\r\n" + CLEAN.replace(",", "|"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "title": "Week 3\n\n" + CLEAN,
    "padded titles": "Week 3,,\nYear,2027,\n,,\n" + CLEAN,
    "title with commas": "Week 3, Monday, room 4\n" + CLEAN.replace(",", ";"),
    "empty rows and columns": CLEAN.replace("\n", ",,\n, ,\n\n"),
    "spaces": CLEAN.replace(",", " , "),
    "xlsx": workbook(a=[["Week 3"], [], HEADER, ["Zoë", 0.013, "T0"], ["007", 7.0, "T1"]]),
}


@pytest.mark.parametrize("expect", [(), ("learner",)])
@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_reads_as_the_clean_sheet(way, expect):
    assert table(read(SAVED[way], expect)) == [HEADER, *ROWS]


def test_a_file_is_read_from_its_path(tmp_path):
    path = tmp_path / "élèves.CSV"
    path.write_bytes(CLEAN.encode())
    assert table(read_sheet(path)) == [HEADER, *ROWS]
    with pytest.raises(InputError, match=r"absent\.csv: This cannot be read"):
        read_sheet(tmp_path / "absent.csv")


def test_decimal_commas_do_not_pass_for_delimiters():
    sheet = read("a;b\n" + "1,5;2,5\n" * 100)
    assert sheet.decimal_commas
    assert table(sheet)[:2] == [["a", "b"], ["1,5", "2,5"]]
    assert not read(CLEAN).decimal_commas


def test_lines_are_those_of_the_file():
    sheet = read('sep=,\nTitle\na,b\n"two\nlines",1\n\nshort\nx,1,,extra,\n')
    assert sheet.header_line == 3
    assert list(sheet.rows) == [
        (4, ["two\nlines", "1"]),
        (7, ["short", ""]),
        (8, ["x", "1", "", "extra"]),
    ]


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("name\nAda\nBo; Cy\nDi\n", ["name"]),
        (",a,b\n0,1,2\n", ["", "a", "b"]),
        ("Title\nid,2020,2021\nx,1,2\n", ["id", "2020", "2021"]),
        ("a,b\n1,2,3\n4,5,6\n", ["a", "b"]),
        ("a,b\nx,y,z\n", ["a", "b"]),
    ],
)
def test_a_row_of_data_is_not_taken_for_the_header(text, header):
    assert read(text).header == header


def test_expected_names_find_the_header_under_a_title_as_wide():
    assert read("Course,Trees\n Learner ,PRICE_1\nAda,1\n", ["price-1"]).header_line == 2


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "class.csv: This sheet is empty"),
        (" ,\n\n", "class.csv: This sheet is empty"),
        ('a,b\n1,2\n"3,4\n5,6\n', "class.csv:3: A quoted cell"),
        ('a,b\n1,"2\n3,4\n', "class.csv:2: A quoted cell"),
        ('a,"b\n1,2\n', "class.csv:1: A quoted cell"),
        ('a,b\n1,"' + "x" * 200_000, "class.csv:2: A cell in this row is over the limit"),
        ("Price 1,b,price-1\n", "class.csv:1: Columns 1 and 3 are both named 'price-1'"),
        (CLEAN.encode("utf-16-le"), "CSV UTF-8"),
        (SAVED["xlsx"][:2000], "workbook is damaged"),
        (b"\xd0\xcf\x11\xe0 and no more", "workbook is damaged"),
        (workbook(a=[]), "This sheet is empty"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_faults_name_the_line_and_the_cure(data, message):
    assert message in refusal(data)


def test_limits_are_refused_before_any_row_is_read(monkeypatch):
    monkeypatch.setattr(sheets, "MAX_ROWS", 3)
    assert len(list(read("a,b\n" + "1,2\n\n" * 3).rows)) == 3
    for data in ("a,b\n" + "1,2\n" * 4, workbook(a=[["a"], [1], [2], [3], [4]])):
        with pytest.raises(InputError, match="limit of 3 rows"):
            read(data)
    assert "limit of 100 MB" in refusal(bytes(sheets.MAX_BYTES + 1))


def test_cells_of_a_workbook_read_as_a_person_sees_them():
    seen = [
        (0.1 + 0.2, "General", "0.3"),
        (0.00001, "General", "0.00001"),
        (20270001234, "General", "20270001234"),
        (0.28, "0%", "28%"),
        (0.013, "0.0%", "1.3%"),
        (1, "0%", "100%"),
        (28, '0"%"', "28"),
        (7, "000", "007"),
        (True, "General", "TRUE"),
        ("#DIV/0!", "General", "#DIV/0!"),
        (datetime.date(2027, 11, 12), "d-mmm", "12 Nov 2027"),
    ]
    formats = {f"B{line}": code for line, (_, code, _) in enumerate(seen, start=3)}
    rows = [[], [None, "value"], *([None, value] for value, _, _ in seen)]
    sheet = read(workbook(formats, empty=[], data=rows))
    assert list(sheet.rows) == [(line, [text]) for line, (*_, text) in enumerate(seen, start=3)]


def test_the_worksheet_is_the_first_visible_table_or_the_one_expected():
    data = workbook(
        hidden=["old"],
        old=[["learner", "x"], ["Old", 1]],
        cover=[["Read me"]],
        totals=[["task", "mean"], ["a", 1]],
        answers=[["learner", "x"], ["Ada", 1], ["Bo", 2]],
    )
    assert read(data).header == ["task", "mean"]
    assert table(read(data, ["learner"]))[1] == ["Ada", "1"]


def test_column_keys_ignore_case_spaces_and_dashes():
    assert column_key(" Price_1 ") == column_key("price-1") == column_key("PRICE\xa01")
    assert column_key("grid.1") != column_key("grid1")


CELLS = st.text('ab1 ,;\t"\né', min_size=1, max_size=6).map(lambda text: f"x{text}".strip())


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.lists(CELLS, min_size=3, max_size=3), max_size=5), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(rows, delimiter):
    csv.writer(out := io.StringIO(), delimiter=delimiter).writerows([HEADER, *rows])
    assert table(read(out.getvalue(), ["learner"])) == [HEADER, *rows]
