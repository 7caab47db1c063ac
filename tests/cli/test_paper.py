"""A whole lesson without the UI."""

import json
import re

import pytest
import tomli

from courseware.cli import main
from courseware.course.catalog import Course
from courseware.flow.events import Check, Draft, Predict
from courseware.flow.session import Session
from courseware.flow.store import Store, default_path
from tests.samples import MAIN, RIGHT, load


@pytest.fixture
def run(capsys):
    def run(*argv, status=0):
        assert main(list(map(str, argv))) == status
        out, err = capsys.readouterr()
        return out if status < 2 else err

    return run


@pytest.mark.parametrize("form", ["text", "json"])
def test_show_holds_no_key(run, form):
    out = run("show", "cost-complexity", "--format", form)
    assert "0.192" in out
    assert not re.search(r"0\.0053|2/375|0\.013|0\.054|price\(", out)


def test_show_keeps_the_contract(run):
    data = json.loads(run("show", "cost-complexity", "--format", "json"))
    first = {"name": "T0", "leaves": 8, "error": "0.150", "validation": "0.771"}
    assert data["fixtures"]["subtrees"]["rows"][0] == first
    assert [task["kind"] for task in data["tasks"]] == ["number"] * 3 + ["grid"]
    assert data["tasks"][3]["alphas"] == ["0.004", "0.010", "0.020", "0.060"]


@pytest.mark.parametrize("lesson", [lesson.id for lesson in Course().contents[0]])
def test_the_key_passes_and_the_blank_does_not(run, tmp_path, lesson):
    for flag, status in [("--key", 0), ("--blank", 1)]:
        text = run("answers", lesson, flag, "--variant", 'Zoë "Z" \\')
        (tmp_path / "a.toml").write_text(text, encoding="utf-8")
        run("grade", tmp_path / "a.toml", status=status)


def test_saved_answers_come_out_as_typed(run):
    session = Session(load(MAIN), None, Store(default_path()))
    session.send(Predict("4"))
    session.send(Check({"price-1": "(0.166 − 0.150) ÷ 3"}))
    session.send(Draft({"price-2": 'R[t] "\\'}))
    data = tomli.loads(run("answers", "cost-complexity"))
    assert data["prediction"] == "4"
    assert list(data["answers"].values())[:3] == ["(0.166 − 0.150) ÷ 3", 'R[t] "\\', ""]
    session.send(Check(RIGHT))
    states = {
        each["id"]: each["state"] for each in json.loads(run("list", "--format", "json"))["lessons"]
    }
    assert states["cost-complexity"] == "passed"


def test_a_course_folder_stands_in_for_the_bundled_one(run, tmp_path):
    (tmp_path / "Mine.TOML").write_text(
        MAIN.replace('"cost-complexity"', '"mine"'), encoding="utf-8"
    )
    assert run("--course", tmp_path, "list") == run("list", "--course", tmp_path)
    assert run("show", "mine", "--course", tmp_path) == run("show", tmp_path / "Mine.TOML")


def test_an_unknown_lesson_gets_the_nearest_id(run):
    assert "Did you mean cost-complexity?" in run("show", "cost-complexty", status=2)


def test_show_is_plain_text_and_points_back_to_a_figure(run):
    out = run("show", "weakest-link")
    assert "the lowest price is the weakest." in " ".join(out.split())
    assert out.count("root: 40/100") == 1
    assert "See “The tree”, above." in out.partition("The first cut")[2]
