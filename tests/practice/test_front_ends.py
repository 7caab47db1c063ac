"""Practice by command, in the terminal and in a browser."""

import json
import re
import shutil
from pathlib import Path
from urllib.parse import urlencode

import pytest

from courseware.cli import main
from courseware.course.catalog import BUNDLED, Course
from courseware.flow.events import Check
from courseware.flow.store import PRACTISED, default_path
from courseware.tui.lesson import controller
from courseware.tui.map import MapScreen
from courseware.tui.practice import PracticeScreen
from courseware.web import guards
from tests.practice.learners import bundled, pass_lesson, practising, right, sit
from tests.tui.driving import driven, facing
from tests.web.serving import serving

MAIN = "cost-complexity"


@pytest.fixture
def slipped(monkeypatch):
    """A learner who passed the main lesson after one slip. Commands read their clock."""
    practice = practising(MAIN, path=default_path())
    monkeypatch.setattr("courseware.flow.store.time.time", lambda: practice.store.clock.now)
    monkeypatch.setattr(controller, "PATIENCE", 30)
    monkeypatch.setattr(guards, "EACH_SECOND", 10_000)
    pass_lesson(practice, bundled(MAIN), Check({"price-2": "0.026"}))
    return practice


def printed(capsys, *words):
    assert main([*words, "--format", "json"]) == 0
    return json.loads(capsys.readouterr().out)


def newest(practice):
    sitting = practice.find(practice.store.last(PRACTISED, None))
    return sitting, sitting.items[0].session.state.problem.questions


def test_the_commands_print_what_is_due_and_what_is_mastered(slipped, capsys):
    row = {"lesson": MAIN, "exercise": "price-1", "title": "Price the steps"}
    assert printed(capsys, "practice", "--list") == {"due": [row | {"slips": ["no-division"]}]}
    assert not any(each["mastered"] for each in printed(capsys, "list")["lessons"])
    for _ in range(2):
        slipped.store.clock.wait()
        sit(slipped, right, "drill", MAIN)
    assert printed(capsys, "practice", "--list") == {"due": []}
    assert [each["id"] for each in printed(capsys, "list")["lessons"] if each["mastered"]] == [MAIN]
    assert [each["gone"] for each in printed(capsys, "practice", "--slips")["slips"]] == [True]


def test_with_no_terminal_nothing_is_begun(slipped, capsys):
    assert main(["practice"]) == 2
    assert "--list" in capsys.readouterr().err
    assert not slipped.left()


def test_a_faulty_practice_file_is_named_and_hides_no_pass(slipped, tmp_path, capsys):
    shutil.copy(BUNDLED / f"{MAIN}.toml", tmp_path)
    (tmp_path / "practice").mkdir()
    text = (BUNDLED / f"practice/{MAIN}.toml").read_text(encoding="utf-8")
    (tmp_path / f"practice/{MAIN}.toml").write_text(text.replace("above, b", "abve, b"), "utf-8")
    fault = rf"practice.{MAIN}\.toml:\d+: Nothing is named abve"
    assert main(["check", str(tmp_path / f"{MAIN}.toml"), "--variants", "0"]) == 1
    assert re.search(fault, capsys.readouterr().out)
    for command, said in [(["list"], "passed"), (["practice", "--list"], "")] * 2:
        assert main([*command, "--course", str(tmp_path)]) == 2
        out, err = capsys.readouterr()
        assert said in out
        assert re.search(fault, err)


def test_the_manuals_example_is_sound(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/practice.md").read_text(encoding="utf-8")
    (path := tmp_path / "trip.toml").write_text(re.search("```toml\n(.*?)```", manual, re.S)[1])
    assert main(["check", str(path), "--variants", "20"]) == 0


@driven
async def test_from_the_map_through_a_sitting_and_back(slipped):
    async with facing(lambda: MapScreen(Course(), slipped.store)) as me:
        await me.click("Practise 1 due")
        await me.sees("1 exercise is due", "Price the steps")
        await me.press("s")
        await me.sees("No division", "not a price per leaf")
        await me.press("escape", "enter")
        await me.sees("Practice: Cost-complexity", "At what price α does T1")
        await me.press("ctrl+o")
        await me.sees("Worked example", "Answer: 0.")
        await me.press("escape")
        await me.sees("0 of 4 accepted")
        _, questions = newest(slipped)
        for id in ("price-1", "price-2", "price-3"):
            await me.press(*right(questions[id]), "enter")
        await me.press("enter")  # Past the path, which has opened.
        await me.press(*(tree[1] for tree in questions["grid"].key), "enter", "n")
        await me.sees("Right, with help.")
        await me.press("enter")
        await me.sees("Nothing is due. The next exercise comes back tomorrow.")
        await me.press("escape")
        await me.sees("1 of", without=["due"])


@driven
async def test_a_test_in_the_terminal_is_handed_in_only_on_purpose(slipped):
    sitting = slipped.begin("test")
    place = [item.exercise.name for item in sitting.items].index("price-1")
    key = right(sitting.items[place].session.state.problem.questions["price-1"])
    async with facing(lambda: PracticeScreen(slipped, sitting)) as me:
        await me.sees("Test: ")
        await me.press(*["ctrl+n"] * place, *key, "enter")
        await me.sees("1 of 4 answered", without=["Right", "Hint"])
        await me.press(*["ctrl+n"] * 5)
        await me.sees("Ready to hand in?", "7 tasks with no answer")
        assert not sitting.has_ended
        await me.press("enter")
        await me.sees("1 of 8 tasks right.")


def test_a_sitting_and_a_test_in_a_browser(slipped):
    with serving(store=slipped.store) as served:

        def post(path, **fields):
            return served.ask(path, urlencode(fields)).headers["Location"]

        assert "Practice: 1 due" in served.ask("/").text
        assert "not a price per leaf" in served.ask("/practice/slips").text
        work = served.ask(post("/practice", begin="due")).headers["Location"]
        sitting, questions = newest(slipped)
        assert work == f"/practice/{sitting.id}/work"
        assert "Start over" not in served.ask(work).text
        post(work, **{"check": "0-price-1", "answer:0-price-1": right(questions["price-1"])})
        assert "accepted, 1 attempt" in served.ask(work).text
        assert "Worked example" in served.ask(post(work, go="brief/0")).text
        assert "Resume your sitting" in served.ask(post(work, go="")).text
        test = post("/practice", begin="test")
        assert served.ask(f"{test}/verdict").headers["Location"] == f"{test}/gate"
        assert "0 of 8 tasks right" in served.ask(post(f"{test}/gate", go="verdict/0")).text
        for path in ("/practice/1", "/practice/0/work", f"/practice/{10**30}"):
            assert served.ask(path).status == 404
        assert served.ask("/practice", "begin=drill+penguins").status == 409
        assert served.ask("/practice", "begin=nonsense").status == 400
        assert served.ask("/practice", Cookie="").status == 401
