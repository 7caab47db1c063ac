"""Lateness, adjustments, and what goes back to the course system and to learners."""

import csv
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courseware.classroom.times import date_orders, read_time
from tests.classroom.term import ADA, BO, CY, DI, DUE, LESSON, canvas, form, posed, work


@pytest.mark.parametrize(
    ("stamp", "score"),
    [
        ("2027-02-01T17:00:00Z", 4),
        ("2027-02-01 17:00:01 UTC", 3.6),
        ("2027-02-01 12:00:00", 4),
        ("2027-02-01 12:00:01", 3.6),
        ("2027/02/02 12:00:01 PM EST", 3.2),
        ("2027/02/01 10:29:00 PM GMT+5:30", 4),
        ("2027/02/01 9:01:00 AM PST", "error"),
        ("2027/01/25 12:01:00 AM PST", 4),
        ("Monday, 1 February 2027, 12:30 PM", 3.6),
        ("1/31/27 9:00:00", 4),
        ("13.02.2027 09:00", 0),
        ("01/02/2027 16:00:00", "error"),
        ("2027-02-01", "error"),
        ("soon", "error"),
    ],
)
def test_a_forms_time(term, stamp, score):
    term.set(DUE, top='timezone = "America/New_York"')
    term.hand_in("form.csv", form((stamp, ADA, ADA)))
    assert term.grade()[0] == score


def test_the_order_of_a_date_is_set_or_shown_by_another_row(term):
    term.hand_in("form.csv", form(row := ("02/01/2027 18:00:00", ADA, ADA)))
    term.set(DUE, top='timezone = "UTC"\ndate_order = "month-first"')
    assert term.grade()[0] == 3.6
    term.set(DUE)
    term.hand_in("form.csv", form(row, ("13/01/2027 18:00:00", BO, BO)))
    assert term.grade()[:2] == [4, 4]


@given(
    st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1)),
    st.sampled_from(["%d/%m/%Y %H:%M:%S", "%m/%d/%y %I:%M:%S %p", "%b %d, %Y %H:%M:%S %Z"]),
    st.sampled_from(["Europe/London", "America/Chicago", "Asia/Kolkata"]),
)
def test_the_true_time_is_always_among_the_readings(time, style, zone):
    time = time.replace(microsecond=0, tzinfo=UTC)
    stamp = time.astimezone(ZoneInfo(zone)).strftime(style)
    assert time in read_time(stamp, date_orders([stamp]), ZoneInfo(zone)).times


def test_adjustments(term):
    term.hand_in("form.csv", form(*(("2027-02-03 12:00", id, id) for id in (ADA, BO, CY))))
    term.set(
        f"{DUE}weight = 2\n[assignments.learners]\n{BO}.due = 2027-02-02T17:00:00\n"
        f'{CY}.excused = true\n"di@example.edu" = {{ score = 1.5, reason = "On paper" }}'
    )
    assert term.grade() == [3.2, 3.6, "excused", 1.5]
    totals = [(x["total"], x["max_total"]) for x in term.book["learners"]]
    assert totals == [(6.4, 8), (7.2, 8), (0, 0), (3, 8)]


def test_dropped_and_credited_tasks(term):
    term.hand_in(canvas(ADA), work(ADA, ["price-1", "price-3"]))
    term.set(f'drop = ["price-1"]\ncredit = ["{LESSON}/price-3"]')
    assert term.grade()[:2] == [3, "missing"]
    assert (term.cells[ADA]["max_score"], term.cells[ADA]["met"]) == (3, True)


def test_several_lessons(term):
    term.set(lessons=[LESSON, "weakest-link"])
    files = {canvas(id): work(id) for id in (ADA, BO, CY)}
    files[canvas(ADA, 9002)] = work(ADA, lesson="weakest-link")
    term.hand_in("a.zip", files | {canvas(CY, 9002): "["})
    assert term.grade() == [term.cells[ADA]["max_score"], 4, "error", "missing"]
    assert term.cells[BO]["notes"] == ["Nothing was handed in for weakest-link."]


def test_a_hand_mark_belongs_to_one_answer(term):
    task = '[[exercises.tasks]]\nid = "why"\nkind = "text"\nprompt = "Why?"\n\n'
    term.correct('[[exercises.tasks]]\nid = "grid"', task + '[[exercises.tasks]]\nid = "grid"')
    term.set("by_hand = { why = 2 }")
    term.hand_in(canvas(ADA), work(ADA, bare=True) + 'why = "=Fewer leaves"')
    term.hand_in(canvas(BO), work(BO, bare=True))
    assert term.grade()[:2] == ["error", 4]
    term.run("mark-sheet")
    with (path := term.folder / "marks" / "week-1.csv").open(encoding="utf-8-sig") as stream:
        header, row = csv.reader(stream)
    assert row[3] == "'=Fewer leaves"
    for mark in ("3", "1,5"):
        with path.open("w") as stream:
            csv.writer(stream, delimiter=";").writerows(
                [header, ["12000", *row[1:4], mark, *row[5:]]]
            )
        assert ("week-1.csv:2: 3 is no mark" in term.run("grade").err) == (mark == "3")
    assert (term.grade()[0], term.cells[ADA]["max_score"]) == (5.5, 6)
    term.hand_in(canvas(ADA, 9002), work(ADA, bare=True) + 'why = "Other words"')
    assert "1 new answer" in term.run("mark-sheet").err
    assert term.grade()[0] == "error"
    assert "1,5" in path.read_text()


@pytest.fixture
def mixed(term):
    zero = work(ADA, ["price-1", "price-2", "price-3", "grid"])
    term.hand_in("a.zip", {canvas(ADA): zero, canvas(BO): "["})
    return term


def test_zero_error_and_missing_are_told_apart(mixed):
    assert [row["week-1"] for row in mixed.table("csv")] == ["0", "error", "missing", "missing"]
    rows = mixed.table("moodle")
    assert [row["week-1"] for row in rows] == ["0", "", "", ""]
    assert [row["Status"] for row in rows[:3]] == ["", "week-1: error", "week-1: missing"]
    for format in ("text", "html"):
        out = mixed.run("grade", "--format", format).out
        assert all(word in out for word in ("error", "missing", "0 of 4", "Núñez"))


def test_an_upload_overwrites_nothing_with_a_guess(mixed):
    rows = mixed.table("canvas")
    assert [row["Week 1 (77)"] for row in rows] == ["4", "0", "", "", "2.5"]
    assert [row["ID"] for row in rows] == ["", "501", "502", "503", "504"]
    rows = mixed.table("canvas", "--assignment", "week-1")
    assert [row["Student"] for row in rows] == ["Points Possible", "Byron, Ada"]
    assert [row["ID number"] for row in mixed.table("moodle", "--assignment", "week-1")] == [ADA]


def test_feedback_has_slips_and_worked_answers_only_if_asked(term, tmp_path):
    question = posed(ADA).questions["price-1"]
    (slip, value), *_ = question.slips
    right, wrong = (f'price-1 = "{question.write(x)}"' for x in (question.key, value))
    term.hand_in(canvas(ADA), work(ADA).replace(right, wrong))
    term.run("grade", "--feedback", tmp_path / "plain")
    term.run("grade", "--feedback", tmp_path / "worked", "--worked", "week-1")
    plain, worked = ((tmp_path / x / f"{ADA}.html").read_text() for x in ("plain", "worked"))
    assert slip.id in plain
    assert [question.solution()[-1] in page for page in (plain, worked)] == [False, True]
    assert "Answer:" not in (tmp_path / "worked" / f"{DI}.html").read_text()
