import re

import pytest
from bs4 import BeautifulSoup

from courseware.course.catalog import BUNDLED, Course
from courseware.exports.worked_key import worked_key
from courseware.exports.worksheet import worksheet
from courseware.view.handout import handout
from tests.exports.samples import EVERY_KIND, LINKED, ODD, ODD_TEXT, exported
from tests.samples import MAIN, lesson_with, pose


def soup(data):
    return BeautifulSoup(data.decode(), "html.parser")


@pytest.mark.parametrize("id", sorted(path.stem for path in BUNDLED.glob("*.toml")))
def test_every_task_is_on_the_sheet_and_in_the_key(id):
    data, batch = exported("worksheet", Course().find(id), ["1"])
    wanted = [task.id for task in (batch.lesson.prediction, *batch.lesson.tasks) if task]
    for page in map(soup, (data, worked_key(batch))):
        assert [label.text for label in page.select(".id")] == wanted
        assert not page.select("script, link, img, [src]")


def test_the_source_holds_no_key():
    data, batch = exported("worksheet", MAIN)
    assert not re.search(r"0\.0053|2/375|0\.013|0\.054|price\(", data.decode())
    answers = [answer.text for answer in soup(worked_key(batch)).select(".answer")]
    assert answers[1:] == [
        "≈ 0.00533333, within 0.0005",
        "0.013, within 0.0005",
        "0.054, within 0.0005",
        "T0; T1; T2; T3",
    ]


def test_the_sheet_is_the_same_whatever_the_keys_are():
    other = EVERY_KIND
    for key, changed in {
        "2 / 375": "9",
        "[a, b]": "0",
        "'x', 'z'": "'y'",
        "[column, 2]": "3",
    }.items():
        assert key in other
        other = other.replace(key, changed)
    assert exported("worksheet", other)[0] == exported("worksheet", EVERY_KIND)[0]


def test_each_variant_has_a_sheet_with_its_tables_and_pictures():
    page = soup(exported("worksheet", MAIN, ["007", "<Zoë>"])[0])
    assert "article + article { break-before: page; }" in page.style.text
    for sheet, variant in zip(page.select("article"), ["007", "<Zoë>"], strict=True):
        assert sheet.select_one(".about").text.endswith(f"variant {variant}")
        assert (len(sheet.select("svg")), len(sheet.select("table"))) == (5, 7)


def test_each_sheet_and_its_key_give_the_deal():
    data, batch = exported("worksheet", MAIN, ["1", "2"])
    deals = [handout(pose(MAIN, variant)).deal for variant in "12"]
    assert deals[0] != deals[1]
    for page in map(soup, (data, worked_key(batch))):
        assert [code.text for code in page.select(".deal code")] == deals


def test_one_learners_page_has_their_name():
    page = soup(worksheet(handout(pose(MAIN, "007")), "Zoë <b>O'Neil</b>"))
    assert page.select_one(".name .line").text == "Zoë <b>O'Neil</b>"
    assert len(page.select("article")) == 1


def test_a_line_break_in_a_prompt_is_a_space():
    data, batch = exported("worksheet", LINKED.replace("Two and two", "Two\\nand two"))
    assert all(b"Two and two?" in page for page in (data, worked_key(batch)))


def test_text_stays_text():
    data, batch = exported("worksheet", ODD_TEXT)
    for page in map(soup, (data, worked_key(batch))):
        assert page.h1.text == ODD
        assert not page.select("script, b")
    assert "2*a*b, R_α and R_β, R[t](x), bold, <script>" in soup(data).text
    assert soup(data).strong.text == "bold"


def test_the_key_gives_every_tie_and_what_follows_from_each():
    lesson = lesson_with(
        'kind = "choice"\noptions = [0, 4, 6]\nkey = "[a, b]"',
        'kind = "choice"\noptions = [1, 2, 3]\nkey = "[1, 2]"',
        'kind = "number"\nkey = "q1 * 10 + q2 * 0"',
    )
    page = soup(worked_key(exported("worksheet", lesson)[1]))
    assert page.select(".answer")[1].text == "6 or 4"
    assert [note.text for note in page.select(".note")] == ["If q1 is 6: 60.", "If q1 is 4: 40."]


def test_a_later_question_that_states_a_key_is_reported():
    def warned(lesson):
        return [note for note in exported("worksheet", lesson)[1].notes if "give it away" in note]

    assert not warned(LINKED)
    assert warned(LINKED.replace("And seven", "Take {half}, and seven"))[0].startswith("half: ")
