"""The flow trusts no front end."""

import sqlite3
from contextlib import closing

import pytest
import tomli

import courseware
from courseware.cli import main
from courseware.flow import store as store_module
from courseware.flow.events import Carry, Check, Draft, Predict, ReadHint, Restart, Visit
from courseware.flow.progress import progress_in
from courseware.flow.session import Refused, Session
from courseware.flow.store import Store, StoreError, default_path
from tests.samples import MAIN, RIGHT, load

SECOND = """
[[exercises]]
after = ["grid"]
hints = [{ after = 0, question = "Which?" }]
tasks = [{ id = "later", kind = "number", prompt = "?", key = "T0.leaves" }]
"""
TWO_QUESTIONS = MAIN.replace("hints = [", 'hints = [\n  { after = 1, question = "First?" },')


def begun(text=MAIN, store=None, misses=0):
    session = Session(load(text), None, store or Store(None))
    session.send(Predict("3"))
    for number in range(misses):
        session.send(Check({"price-1": f"0.7{number}"}))
    return session


@pytest.mark.parametrize(
    ("action", "said"),
    [
        (Visit("nowhere"), "no such stage"),
        (Visit("work", "nothing"), "no such task"),
        (Visit("verdict"), "opens once"),
        (Draft({"nothing": "1"}), "no such task"),
        (Check({"nothing": "1"}), "no such task"),
        (Check({"later": "8"}), "Opens once task 1.4"),
        (ReadHint("nothing", 0), "no such task"),
        (ReadHint("grid", 2), "no such hint"),
        (ReadHint("grid", -1), "no such hint"),
        (ReadHint("grid", 1), "Opens after 5"),
        (ReadHint("later", 0), "Opens once task 1.4"),
        (Draft({"price-1": "1" * 20_001}), "too long"),
        (Check({"price-1": "caf\udce9"}), "not UTF-8"),
    ],
    ids=lambda each: ascii(each)[:30],
)
def test_what_the_lesson_does_not_offer_is_refused_and_not_saved(action, said):
    session = begun(MAIN + SECOND)
    before = session.store.events("cost-complexity", None)
    with pytest.raises(Refused, match=said):
        session.send(action)
    assert session.store.events("cost-complexity", None) == before


def test_only_an_option_can_be_predicted():
    with pytest.raises(Refused, match="one of the options"):
        Session(load(MAIN), None, Store(None)).send(Predict("99"))


def test_the_lesson_says_which_rung_is_the_answer():
    session = begun(misses=5)
    session.send(ReadHint("price-1", 1, answer=False))
    session.send(Check(RIGHT))
    assert session.state.standing == "assisted"


def test_deleting_a_question_does_not_open_the_answer():
    session = begun(TWO_QUESTIONS, misses=3)
    session.send(ReadHint("price-1", 0))
    session.send(ReadHint("price-1", 1))
    question, answer = Session(load(MAIN), None, session.store).state.rungs(0)
    assert (question.read, answer.read, bool(answer.why_shut)) == (True, False, True)


def test_a_pass_stays_assisted_when_the_task_that_named_the_ladder_is_removed():
    session = begun(misses=5)
    session.send(ReadHint("price-1", 1))
    session.send(Check(RIGHT))
    renamed = MAIN.replace("price-1", "first").replace("price_1", "first")
    renamed = renamed.replace('id = "first"', 'id = "first"\nrequired = false')
    assert progress_in(load(renamed), session.store).standing == "assisted"


def test_saved_work_is_handed_in_without_a_task_that_was_added_since(tmp_path):
    begun(store=Store(default_path())).send(Check(RIGHT))
    lesson, file = tmp_path / "lesson.toml", tmp_path / "a.toml"
    lesson.write_text(MAIN + SECOND, "utf-8")
    assert main(["answers", str(lesson), "--output", str(file)]) == 0
    (result,) = courseware.grade(file, lesson=lesson)
    assert (result.gate, result.score, result.max_score) == ("met", 4, 4)


def test_starting_over_keeps_the_pass_and_the_takeaway_on_the_map():
    session = begun()
    for action in (Check(RIGHT), Carry("Mine."), Restart()):
        session.send(action)
    progress = progress_in(session.state.lesson, session.store)
    assert (session.state.standing, progress.standing) == ("started", "passed")
    assert progress.takeaway == "Mine."


def test_the_file_that_is_handed_in_tells_of_attempts_and_help(tmp_path):
    session = begun(store=Store(default_path()), misses=5)
    for action in (ReadHint("grid", 0), ReadHint("grid", 1), Check(RIGHT)):
        session.send(action)
    file = tmp_path / "a.toml"
    assert main(["answers", "cost-complexity", "--output", str(file)]) == 0
    told = {"attempts": 9, "hints": 2, "assisted": True}
    assert tomli.loads(file.read_text("utf-8"))["account"] == told
    (result,) = courseware.grade(file)
    assert (result.gate, result.as_dict()["account"]) == ("met", told)


def test_a_blank_file_takes_the_place_of_no_work(tmp_path):
    (file := tmp_path / "a.toml").write_text("my work")
    assert main(["answers", "cost-complexity", "--output", str(file)]) == 2
    assert file.read_text() == "my work"


@pytest.mark.parametrize("command", [["answers", "cost-complexity"], ["list"]])
def test_an_empty_or_unreachable_store_is_not_called_no_progress(command, capsys, monkeypatch):
    default_path().touch()
    assert main(command) == 0
    assert "empty (0 bytes)" in capsys.readouterr().err
    monkeypatch.setenv("COURSEWARE_HOME", str(default_path()))
    assert main(command) == 2
    assert "Not a directory" in capsys.readouterr().err


def test_a_locked_store_says_so(monkeypatch):
    monkeypatch.setattr(store_module, "WAIT_SECONDS", 0)
    session = begun(store=Store(default_path()))
    with closing(sqlite3.connect(default_path(), isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(StoreError, match=r"locked.*Close the other program"):
            session.send(Check(RIGHT))
