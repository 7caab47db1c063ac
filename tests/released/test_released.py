"""The files beside this one were written by release 0.1.0. They must open whole for ever."""

import json
import shutil
from pathlib import Path

import pytest
import tomli

import courseware
from courseware.cli import main
from courseware.course.catalog import Course
from courseware.flow.events import Draft
from courseware.flow.session import Session
from courseware.flow.store import Store, default_path

HERE = Path(__file__).parent


@pytest.fixture(params=["as it was", "written to again"])
def progress(request, progress_home):
    shutil.copy(HERE / "progress.sqlite", progress_home)
    if request.param == "written to again":
        lesson = Course().lesson("cost-complexity")
        Session(lesson, "3", Store(default_path())).send(Draft({"price-1": "9"}))


def read(name):
    return (HERE / name).read_text(encoding="utf-8")


def holds(new, old):
    return {key: new[key] for key in old} == old


def markless_in(lesson):
    """The tasks with no marks, all of which came after the release."""
    return {task.id for task in Course().lesson(lesson).tasks if task.weight == 0}


def test_progress_stands_as_it_did(progress, capsys):
    assert main(["list", "--format", "json"]) == 0
    now = {each["id"]: each for each in json.loads(capsys.readouterr().out)["lessons"]}
    for old in json.loads(read("list.json"))["lessons"]:
        assert holds(now[old["id"]], {key: old[key] for key in ("state", "variant", "takeaway")})


@pytest.mark.parametrize("file", sorted(path.name for path in (HERE / "answers").iterdir()))
def test_progress_gives_the_same_answers(progress, capsys, file):
    old = tomli.loads(read(f"answers/{file}"))
    assert main(["answers", old["lesson"], "--variant", old.get("variant", "")]) == 0
    old["answers"] |= dict.fromkeys(markless_in(old["lesson"]), "")
    assert holds(tomli.loads(capsys.readouterr().out), old)


def test_answer_files_get_the_same_results(monkeypatch):
    monkeypatch.chdir(HERE)
    results = json.loads(read("results.json"))["results"]
    for new, old in zip(courseware.grade("answers"), results, strict=True):
        record, markless = new.as_dict(), markless_in(old["lesson"])
        record["tasks"] = [task for task in record["tasks"] if task["id"] not in markless]
        assert holds(record, old)


def test_a_lesson_keeps_its_numbers():
    (result,) = courseware.grade(HERE / "trip-answers.toml", lesson=HERE / "trip.toml")
    assert (result.gate, result.score) == ("met", 3)
