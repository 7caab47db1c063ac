"""Code tasks from the command line, the terminal, a served class and the exports."""

import json
import subprocess

import pytest

from courseware.flow.events import Visit
from courseware.flow.store import Store
from courseware.tui.app import BaseApp
from courseware.tui.lesson.screen import LessonScreen
from courseware.tui.served import ServedApp, ServedMap
from courseware.view.remote import Server
from courseware.view.source import LocalSource
from courseware.workshop.folder import Folder
from tests.classroom.term import ADA, run
from tests.exports import readers
from tests.exports.samples import exported
from tests.tui.driving import Person, driven
from tests.web.test_class import Class
from tests.workshop.learners import TASKS, poser, program

LESSON, FILE = "build-a-tree", "build_a_tree_solution.py"
NATS = program("plain", ("math.log2(p)", "math.log(p)"))


def code(folder):
    ran = run("code", LESSON, "--variant", "Ada", "--dir", folder, "--format", "json")
    printed = json.loads(ran.out)
    assert printed["file"] == str(folder / FILE)
    return ran.status, {task["id"]: task["slip"] or task["status"] for task in printed["tasks"]}


def test_from_the_starter_to_a_graded_file(tmp_path, monkeypatch):
    folder = tmp_path / "new"
    assert code(folder) == (1, dict.fromkeys(TASKS, "missing"))
    (folder / FILE).write_text(program())
    assert code(folder) == (0, dict.fromkeys(TASKS, "correct"))
    (folder / FILE).write_text(NATS)  # This run is reported, and the pass is kept.
    assert code(folder) == (1, dict.fromkeys(TASKS, "correct") | {"entropy": "nats"})
    assert (folder / FILE).read_text() == NATS
    monkeypatch.delattr(subprocess, "Popen")
    run("answers", LESSON, "--variant", "Ada", "--output", tmp_path / "ada.toml")
    (result,) = json.loads(run("grade", tmp_path / "ada.toml", "--format", "json").out)["results"]
    assert (result["gate"], result["score"]) == ("met", 6)


def test_a_lesson_with_no_code_says_so(tmp_path):
    ran = run("code", "cost-complexity", "--dir", tmp_path)
    assert (ran.status, [*tmp_path.iterdir()]) == (2, [])
    assert "no code task" in ran.err


@driven
async def test_each_save_is_checked_and_opening_runs_nothing(tmp_path):
    (tmp_path / FILE).write_text("open('ran', 'w')")
    source = LocalSource(poser().lesson, None, Store(None))
    source.send(Visit("work", "entropy"))
    async with BaseApp(lambda: LessonScreen("", source), folder=tmp_path).run_test() as pilot:
        me = Person(pilot)
        await me.sees("Each save runs it", "Enter: Run")
        await pilot.pause(0.1)
        assert not (tmp_path / "ran").exists()
        (tmp_path / FILE).write_text("while True: pass")
        await me.sees("Running your file")
        (tmp_path / "swap").write_text(NATS)  # As editors save, while the last run goes on.
        (tmp_path / "swap").replace(tmp_path / FILE)
        await me.sees("entropy([0, 1])", "in nats", "1 attempt")
        await me.press("enter")
        await me.sees("Same results as before", "1 attempt")
        (tmp_path / FILE).write_text(program())
        await me.sees("Right on all 20 calls", "2 attempts")
        await me.press("enter")
        await me.sees("Grow a tree", "Right on all")
    assert source.session.state.handed_in.keys() == {"entropy", "fit"}


def test_the_learners_own_code_draws_the_curve(tmp_path):
    problem = poser().pose("Ada")
    (ours,) = problem.still_figures(problem.lesson.exercises[4].reveals[0].show)
    (tmp_path / FILE).write_text(
        "def generate(m, rng): return m, 0\n"
        "def fit(X, y): return X\n"
        "def error(tree, X, y): return 3 / tree / (tree < 1000)\n"
    )
    (both,) = Folder(tmp_path).with_curve(problem.questions["error"].form, [ours])
    assert both.series[:-1] == tuple(ours.series)
    assert both.series[-1][:3] == ("Your code", [10, 30, 100, 300], [0.3, 0.1, 0.03, 0.01])
    assert [row[-1] for row in both.table.rows] == ["0.3000", "0.1000", "0.0300", "0.0100", ""]
    assert "ZeroDivisionError" in both.note


@driven
async def test_a_served_class(tmp_path):
    term = Class(tmp_path / "class")
    term.set(lessons=[LESSON])
    with term.running():
        view = term.send("visit", LESSON, stage="work", task="entropy")
        assert view.json["tasks"][0]["status"] == "open"
        assert "0.918" not in view.text  # The entropy of [0, 0, 1], which is one of its calls.
        server = Server(f"{term.server.url}/join/{term.tokens[ADA]}")
        entries = server.contents().lessons
        app = ServedApp(lambda: ServedMap(server, entries), folder=tmp_path / "mine")
        async with app.run_test() as pilot:
            me = Person(pilot)
            await me.sees("Build a tree")
            await me.press("enter")
            await me.sees("Write the starter file")
            await me.press("enter")
            await me.sees("entropy is not written yet")
            (tmp_path / "mine" / FILE).write_text(NATS)
            await me.sees("in nats", "Worth 1. A wrong run costs nothing.")
            page = term.ask(f"/lessons/{LESSON}/work/1").text
            assert "in nats" in page
            assert "courseware learn YOUR-PERSONAL-LINK" in page
            (tmp_path / "mine" / FILE).write_text(program())
            await me.sees("Earned 1 of 1.")
        assert term.grade()[0] == 1


@pytest.mark.parametrize("target", ["moodle", "canvas"])
def test_a_quiz_asks_for_an_essay_and_says_so(target):
    data, batch = exported(target, poser().lesson)
    if target == "moodle":
        assert data.count(b'type="essay"') == data.count(b"<defaultgrade>1<") == len(TASKS)
    else:
        items = [item for group in readers.canvas(data) for item in group.items]
        assert [item.kind for item in items] == ["essay_question"] * len(TASKS)
    assert "to mark by hand" in str(batch.notes)
