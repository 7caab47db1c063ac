"""A served class, from its links to its gradebook."""

import asyncio
import csv
import io
import json
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from queue import Queue
from threading import Semaphore

import pytest

from courseware.classroom.folder import Classroom
from courseware.classroom.links import Secret
from courseware.course.variants import Poser
from courseware.files import InputError
from courseware.grading.writing import key_answers
from courseware.markup.html import inline
from courseware.tui.served import ServedApp, ServedMap
from courseware.view.remote import Server
from courseware.web.classes import ServedClass
from tests.benchmarks import serving as load
from tests.classroom.term import ADA, BO, LESSON, ROSTER, Term, work
from tests.tui.driving import Person, driven
from tests.web.serving import serving

MISSING = ["missing"] * 3
API = f"/api/lessons/{LESSON}"


def day(offset):
    return (datetime.now(UTC) + timedelta(days=offset)).isoformat()


class Class(Term):
    def set(self, policy="", **more):
        super().set(f'mode = "served"\n{policy}', **more)

    @contextmanager
    def running(self):
        with serving(learners=(learners := ServedClass(Classroom(self.folder)))) as self.server:
            self.tokens = self.links()
            yield
        learners.store.close()

    def links(self, *options):
        out = self.run("links", "--url", self.server.url, *options).out
        return {x["id"]: x["link"].rpartition("/")[2] for x in csv.DictReader(io.StringIO(out))}

    def own_link(self, option="--instructor"):
        return self.run("links", "--url", self.server.url, option).out.strip()

    def ask(self, path=API, body=None, who=ADA):
        token = self.tokens.get(who, who)
        cookie = f"courseware{self.server.port}={token}"
        return self.server.ask(path, body, Authorization=f"Bearer {token}", Cookie=cookie)

    def send(self, kind, lesson=LESSON, who=ADA, **fields):
        return self.ask(f"/api/lessons/{lesson}", json.dumps({"kind": kind, **fields}), who)

    def begin(self, lesson=LESSON, who=ADA):
        form = self.ask(f"/api/lessons/{lesson}?stage=commit", who=who).json["body"]["task"]["form"]
        self.send("predict", lesson, who, option=form["options"][0]["id"])
        return self.send("visit", lesson, who, stage="work").json

    def problem(self, lesson=LESSON, who=ADA, number=1):
        room = Classroom(self.folder)
        variant = Secret(room).variant(who, number)
        return Poser(room.course.lesson(lesson), shun_rare_slips=True).pose(variant)

    def keys(self, *ids, **which):
        return {
            id: x for id, x in key_answers(self.problem(**which)).items() if id in ids or not ids
        }


@pytest.fixture
def term(tmp_path):
    return Class(tmp_path / "class")


def test_a_class_has_no_practice_to_show_its_keys(term):
    with term.running():
        term.begin()
        term.send("check", answers=term.keys())
        assert "/practice" not in term.ask("/").text
        for path in ("/practice", "/practice/slips", "/practice/1/work"):
            assert term.ask(path).status == 404
        assert term.ask("/practice", f"begin=drill+{LESSON}").status == 404


def test_work_is_graded_while_the_server_runs(term):
    with term.running():
        term.begin(who=BO)
        assert term.begin()["body"]["items"][0]["worth"] == "Worth 1. A wrong run costs 0.1."
        view = term.send("check", answers={"price-1": "9"}).json
        assert view["body"]["items"][0]["worth"] == "Worth 0.9 of 1. A wrong run costs 0.1."
        assert term.grade() == [0, *MISSING]
        assert term.send("check", answers=term.keys()).json["marks"] == "Marks: 3.9 of 4."
        assert "Marks: 3.9 of 4." in term.ask("/").text
        term.send("restart")
        assert term.grade() == [3.9, *MISSING]
        assert {x.stat().st_mode & 0o777 for x in term.folder.glob("*.sqlite*")} == {0o600}


@driven
async def test_the_terminal_says_what_a_task_is_worth(term):
    with term.running():
        term.begin()
        server = Server(f"{term.server.url}/join/{term.tokens[ADA]}")
        entries = server.contents().lessons
        async with ServedApp(lambda: ServedMap(server, entries)).run_test() as pilot:
            me = Person(pilot)
            await me.sees("0 of 4 accepted")
            await me.press("enter")
            await me.sees("Worth 1. A wrong run costs 0.1.")
            await me.press("9", "enter")
            await me.sees("Worth 0.9 of 1.")


def test_a_check_leaves_what_is_typed_in_other_boxes_unmarked(term):
    with term.running():
        variant = term.begin()["variant"]
        typed = "answer:price-1=9&first:price-1=&answer:price-2=8&first:price-2="
        term.ask(f"/lessons/{LESSON}/work", f"variant={variant}&{typed}&check=price-1")
        first, second, *_ = term.ask().json["body"]["items"]
    assert (first["status"], second["status"], second["typed"]) == ("wrong", "open", "8")


def test_numbers_differ_between_learners_and_between_classes(term, tmp_path):
    problems = [term.problem(), term.problem(who=BO), Class(tmp_path / "another").problem()]
    assert len({problem.variant for problem in problems}) == 3


def test_nothing_that_a_learner_gets_holds_the_variant_or_the_deal(term, tmp_path):
    with term.running():
        term.begin()
        texts = [term.send("check", answers=term.keys()).text]
        for stage in ("brief", "commit", "work", "verdict", "gate", "carry"):
            texts += [term.ask(x + stage).text for x in (f"{API}?stage=", f"/lessons/{LESSON}/")]
        texts += [term.ask("/").text, term.ask("/api/lessons").text]
    term.run("grade", "--feedback", tmp_path / "pages", "--worked", "week-1")
    texts.append((tmp_path / "pages" / f"{ADA}.html").read_text())
    assert "Answer:" in texts[-1]
    deal = Poser((problem := term.problem()).lesson).dealer.deal(problem)
    for secret in (problem.variant, str(deal), "courseware answers", BO):
        assert secret not in "".join(texts)


def test_links_are_revoked_one_by_one_and_follow_the_roster(term):
    with term.running():
        term.begin()
        (new,) = term.links("--revoke", "ada@example.edu").values()
        assert [term.ask(who=who).status for who in (ADA, BO)] == [401, 200]
        assert term.ask(who=new).json["stage"] == "work"
        assert term.run("links", "--url", term.server.url, "--revoke", "Chen, Wei").status == 2
        bo = '"Núñez, Bo",502,0012001,bo@'
        (term.folder / "roster.csv").write_text(ROSTER.replace(bo, '"Eve",505,0012009,eve@'))
        assert term.ask(who=term.links()["0012009"]).status == 200
        assert term.ask(who=BO).status == 401


def test_the_instructor_sees_who_is_stuck_and_on_which_slip(term):
    with term.running():
        term.begin()
        slip, value = term.problem().questions["price-1"].slips[0]
        term.send("check", answers={"price-1": str(value)})
        token = term.own_link().rpartition("/")[2]
        page = term.ask("/", who=token).text
        assert f"Task 1.1 · price-1: {slip.id}" in page
        assert f"<blockquote>{inline(slip.feedback)}<" in page
        assert f'({ADA}) <span class="muted">after 1 wrong run' in page
        term.send("check", answers=term.keys())
        assert slip.id not in term.ask("/", who=token).text
        assert term.ask(who=token).status == 404
        term.own_link("--revoke-instructor")
        assert term.ask("/", who=token).status == 401


@pytest.mark.parametrize(("keep", "score"), [("latest", 3.75), ("best", 4)])
def test_new_numbers_are_given_a_set_number_of_times(term, keep, score):
    term.set(f'new_numbers = 1\nkeep = "{keep}"\nwrong_number_cost = 0.25')
    with term.running():
        first = term.begin()["variant"]
        term.send("check", answers=term.keys())
        assert term.ask(f"{API}/again", "{}").json["variant"] != first
        assert term.ask(f"{API}?variant={first}").status == 409
        assert term.grade() == [4, *MISSING]
    with term.running():
        term.begin()
        term.send("check", answers={"price-1": "9"})
        assert term.send("check", answers=term.keys(number=2)).json["standing"] == "passed"
        assert term.ask(f"{API}/again", "{}").status == 409
    assert term.grade() == [score, *MISSING]


def test_an_assignment_opens_and_closes(term):
    term.set(f"opens = {day(1)}")
    with term.running():
        assert (term.ask().status, term.ask("/").status) == (404, 200)
    term.set(f"closes = {day(-1)}\n[assignments.learners.{BO}]\ndue = {day(1)}")
    with term.running():
        assert "Closed" in term.ask().json["marks"]
        pages = (term.ask(f"/lessons/{LESSON}/commit", who=x).text for x in (ADA, BO))
        assert ['name="predict"' in page for page in pages] == [False, True]
        assert [term.send("predict", who=x, option="4").status for x in (ADA, BO)] == [409, 200]


@pytest.mark.parametrize(("penalty", "score", "late"), [(0.1, 3.6, True), (0.9, 1, False)])
def test_going_on_late_never_lowers_a_mark(term, penalty, score, late):
    term.set(f"due = {day(-0.5)}\nlate_penalty = {penalty}")
    with term.running():
        term.begin()
        term.send("check", answers=term.keys("price-1"))
        with closing(sqlite3.connect(term.folder / "served.sqlite")) as database, database:
            database.execute("UPDATE events SET time = time - 86400")
        term.send("check", answers=term.keys())
    assert (term.grade()[0], term.cells[ADA]["late"]) == (score, late)


def test_an_edit_changes_nobodys_numbers(term):
    with term.running():
        before, keys = term.begin()["body"], term.keys()
        term.send("check", answers={"price-1": keys["price-1"]})
        term.correct("vary = true", "vary = false")
        assert term.keys() != keys
        assert term.ask().json["body"]["figures"] == before["figures"]
        assert term.grade()[0] == 1
    with term.running():
        assert term.send("check", answers=keys).json["standing"] == "passed"
    assert term.grade()[0] == 4


def test_a_correction_regrades_and_a_new_task_is_not_held_against_anyone(term):
    with term.running():
        term.begin()
        term.send("check", answers={"price-1": f"{term.keys()['price-1']} + 0.0007"})
    assert term.grade()[0] == 0
    term.correct('id = "price-1"\n', 'id = "price-1"\ntolerance = 0.001\n')
    with (term.lessons / f"{LESSON}.toml").open("a") as file:
        file.write('[[exercises]]\ntasks = [{id="more", kind="number", prompt="?", key="1"}]\n')
    assert (term.grade()[0], term.cells[ADA]["max_score"]) == (1, 4)


def test_a_lab_is_worked_in_other_processes(term):
    term.set(lessons=["penguins"])
    with term.running():
        view = term.begin("penguins")
        lab = next(x for x in view["body"]["figures"] if x["type"] == "Experiment")
        assert term.ask(f"/api/lessons/penguins/experiments/{lab['id']}").json[0]["title"]
        assert term.ask("/api/lessons/penguins/experiments/0").status == 409
        term.send("check", "penguins", answers=term.keys("full-leaves", lesson="penguins"))
    assert term.grade()[0] == 1


def test_a_file_earns_nothing_in_a_served_assignment(term):
    term.hand_in(f"{ADA}.toml", work(ADA))
    assert term.grade() == ["missing"] * 4
    assert "is served" in term.book["unmatched"][0]["reason"]


def test_faults_name_their_cure(term):
    with term.running():
        term.begin()
    (term.folder / "records.sqlite").unlink()
    assert "Restore it" in term.run("grade").err
    term.set(f"opens = {day(2)}\ncloses = {day(1)}")
    assert "class.toml:11: This is not after it opens" in term.run("grade").err
    Term.set(term, "new_numbers = 1")
    assert 'Add mode = "served"' in term.run("grade").err
    Term.set(term)
    with pytest.raises(InputError, match="No assignment is served"):
        ServedClass(Classroom(term.folder))


def test_nothing_is_acknowledged_until_a_flush_that_began_after_it(term, monkeypatch):
    began, may_end = Queue(), Semaphore(0)

    def fsync(log):
        began.put(Path(log.name).name)
        assert may_end.acquire(timeout=20)

    with term.running(), ThreadPoolExecutor(2) as threads:
        term.begin(), term.begin(who=BO)
        monkeypatch.setattr(os, "fsync", fsync)
        first = threads.submit(term.send, "check", answers={"price-1": "9"})
        assert began.get(timeout=20) == "served.sqlite-wal"
        second = threads.submit(term.send, "check", who=BO, answers={"price-1": "9"})
        assert term.ask("/glossary").status == 200
        assert not wait([first, second], timeout=0.1).done
        may_end.release()
        assert first.result().status == 200
        began.get(timeout=20)
        assert not second.done()
        may_end.release()
        assert second.result().status == 200


def test_a_kill_under_load_loses_nothing_that_was_acknowledged(tmp_path):
    assert asyncio.run(load.kills(tmp_path, times=1)).endswith(" 0 lost")
