"""Whose work it is, which numbers it answers, and which of several counts."""

import pytest

from tests.classroom.term import ADA, BO, CY, DI, DUE, IDS, ROSTER, canvas, form, work
from tests.grading.handing_in import save

NONE = ["missing"] * 3


def test_a_canvas_download(term):
    term.set(DUE)
    files = {
        canvas(ADA): work(ADA),
        canvas(BO, late=True): work(BO, bare=True),
        canvas(CY, name="scan.pdf"): "%PDF",
        "stranger_777_9001_answers.toml": work(DI),
    }
    term.hand_in("submissions.zip", files)
    assert term.grade() == [4, 3.6, "error", "missing"]
    assert [cell["late"] for cell in term.cells.values()] == [False, True, False, False]
    assert [each["total"] for each in term.book["learners"]] == [4, 3.6, 0, 0]
    assert [each["max_total"] for each in term.book["learners"]] == [4, 4, 0, 4]
    (unmatched,) = term.book["unmatched"]
    assert unmatched["file"].endswith("submissions.zip/stranger_777_9001_answers.toml")
    assert term.ran.status == 2


def test_exit_statuses(term):
    assert (term.grade(), term.ran.status) == (["missing"] * 4, 1)
    term.hand_in("all.zip", {canvas(id): work(id) for id in IDS})
    assert (term.grade(), term.ran.status) == ([4] * 4, 0)


def test_moodle_namesakes_are_told_apart_only_by_an_id(term):
    files = {
        "Bo Nunez_31_assignsubmission_file/a.toml": work(BO, bare=True),
        "Wei Chen_32_assignsubmission_file_/a.toml": work(CY, bare=True),
        "Wei Chen_33_assignsubmission_file_a.toml": work(DI),
    }
    term.hand_in("moodle.zip", files)
    assert term.grade() == ["missing", 4, "missing", 4]
    assert f"({CY}) or Chen, Wei ({DI})" in term.book["unmatched"][0]["reason"]
    term.set(f'[assignments.learners.{CY}]\nfiles = ["Wei Chen_32_*"]')
    assert (term.grade(), term.book["unmatched"]) == (["missing", 4, 4, 4], [])


def test_blackboard_gives_the_time(term):
    term.set(DUE)
    name = "Week_1_ada@example.edu_attempt_2027-02-0{}-17-00-01"
    files = {f"{name.format(1)}_a.toml": work(ADA, ["price-1"]), f"{name.format(3)}.txt": "Name:"}
    term.hand_in("gradebook.zip", files | {f"{name.format(3)}_a.toml": work(ADA)})
    assert term.grade() == [2.8, *NONE]


@pytest.mark.parametrize("who", ["12000", "12000.0", "ADA@example.edu", "501", "Ada Byron"])
def test_any_id_finds_its_learner_and_their_numbers(term, who):
    term.hand_in("form.csv", form(("", who, ADA)))
    assert term.grade() == [4, *NONE]


@pytest.mark.parametrize("name", ["12000.toml", "week-1-0012000/answers.toml", "Ada Byron.toml"])
def test_a_plain_path_names_its_learner(term, name):
    term.hand_in(name, work(ADA, bare=True))
    assert term.grade() == [4, *NONE]


@pytest.mark.parametrize("handed_out", [False, True])
@pytest.mark.parametrize(
    "copy",
    [
        work(BO),
        work(BO).replace(BO, ADA),
        work(BO, bare=True),
        work(BO, bare=True).replace('# learner = "Your name"', f'learner = "{BO}"'),
        work(None),
    ],
    ids=["as it is", "own variant", "answers only", "friend's name", "as written"],
)
def test_other_numbers_earn_no_mark(term, tmp_path, copy, handed_out):
    if handed_out:
        term.run("hand-out", "--output", tmp_path / "out")
    term.hand_in(canvas(ADA), copy)
    assert term.grade() == ["error", *NONE]
    term.run("grade", "--feedback", tmp_path / "back")
    assert "Núñez" not in (page := (tmp_path / "back" / f"{ADA}.html").read_text())
    assert BO not in page


def test_wrong_answers_are_a_low_mark(term):
    term.hand_in(canvas(ADA), work(ADA, ["price-1", "price-2", "price-3"], bare=True))
    assert term.grade() == [1, *NONE]


GOOD, POOR, BROKEN = work(ADA), work(ADA, ["price-1"]), "lesson = ["


@pytest.mark.parametrize(
    ("first", "second", "latest", "in_no_order", "best"),
    [
        (GOOD, POOR, 3, "error", 4),
        (POOR, POOR, 3, 3, 3),
        (POOR, BROKEN, "error", "error", 3),
        (BROKEN, POOR, 3, "error", 3),
        (POOR, work(BO), "error", "error", "error"),
    ],
    ids=range(5),
)
def test_which_of_two_counts(term, first, second, latest, in_no_order, best):
    term.hand_in("a.zip", {canvas(ADA, 10_000): second, canvas(ADA, 9999): first})
    assert term.grade()[0] == latest
    term.hand_in("a.zip", {f"{ADA}/a.toml": first, f"{ADA}/b.toml": second})
    assert term.grade()[0] == in_no_order
    term.set('keep = "best"')
    assert term.grade()[0] == best


def test_a_form_keeps_the_latest_even_if_its_date_order_is_not_known(term):
    rows = ("01/02/2027 16:30:00", ADA, ADA, "price-1"), ("01/02/2027 16:00:00", ADA, ADA)
    term.hand_in("form.csv", form(*rows))
    assert term.grade() == [3, *NONE]


def test_a_new_export_loses_nobody(term):
    term.hand_in("form.csv", form(*(("", id, id) for id in IDS)))
    assert term.grade() == [4] * 4
    save(term.folder / "roster.csv", ROSTER.replace(",00", ","))
    assert (term.grade(), list(term.cells)) == ([4] * 4, list(IDS))
    moodle = "First name,Surname,Student number,Email address\nEve,New,501,eve@example.edu\n"
    moodle += "Bo,Núñez,X2,BO@example.edu\nAda,Lovelace,X1,ada@example.edu\n"
    save(term.folder / "roster.csv", moodle)
    assert (term.grade(), list(term.cells)) == (["missing", 4, 4], ["501", BO, ADA])
    assert ["no longer" in each["reason"] for each in term.book["unmatched"]] == [True, True]
    assert term.ran.status == 1


def test_a_roster_among_the_work_gives_nobody_a_zero(term):
    term.hand_in("grades.csv", ROSTER)
    assert 0 not in term.grade()


def test_work_outside_an_assignment_is_listed(term):
    save(term.folder / "submissions" / "week1" / "a.toml", work(ADA))
    term.hand_in("cut.zip", b"PK\x03\x04")
    term.grade()
    files = [each["file"] for each in term.book["unmatched"]]
    assert files == ["submissions/week1", "submissions/week-1/cut.zip"]


def test_canvas_names_match_a_roster_that_is_not_canvass(term):
    save(term.folder / "roster.csv", f"ID,Name\n{ADA},Ada Byron\n501,Bo Núñez\n")
    term.hand_in(canvas(ADA), work(ADA))
    assert term.grade() == [4, "missing"]
