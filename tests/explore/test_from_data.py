import json
import subprocess
import sys
import tomllib

import numpy as np
import pytest
from markdown_it import MarkdownIt

from courseware.cli import main
from courseware.course.loading import load_lesson
from courseware.course.problem import Problem
from courseware.subject.labs.data import PENGUINS


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def new(file, target):
    return main(["new", "mine", "--data", str(file), "--target", target])


def write(X, y):
    table = np.column_stack([X, y])
    np.savetxt("d.csv", table, delimiter=",", header="a,b,y", comments="")
    return "d.csv"


def test_the_table_is_measured_from_the_tree_that_explore_grows(tmp_path, capsys):
    assert new(PENGUINS, "sex") == main(["check", "mine.toml"]) == 0
    capsys.readouterr()
    main(["explore", str(PENGUINS), "--target", "sex", "--format", "json"])
    path = {step["leaves"]: step for step in json.loads(capsys.readouterr().out)["path"]}
    table = tomllib.loads((tmp_path / "mine.toml").read_text())["fixtures"]["subtrees"]
    assert (table["origin"], len(table["rows"])) == ("measured", 4)
    for row in table["rows"]:
        step = path[row["leaves"]]
        assert row["error"] == pytest.approx(step["training_error"], abs=5e-4)
        assert row["validation"] == pytest.approx(1 - step["held_out_error"], abs=5e-4)


@pytest.mark.parametrize("kind", ["noise", "rare", "huge", "tiny"])
def test_awkward_data_still_gives_a_sound_lesson(kind):
    X = np.random.RandomState(1).normal(size=(200, 2))
    rows = np.arange(200)
    y = {"noise": rows % 2, "rare": rows < 6, "huge": X[:, 0] * 1e9, "tiny": np.sin(rows) / 1e7}
    assert new(write(X, y[kind]), "y") == main(["check", "mine.toml", "--variants", "20"]) == 0


def test_a_numeric_target_is_validated_in_its_own_units(tmp_path, capsys):
    assert new(PENGUINS, "body_mass_g") == 0
    text = (tmp_path / "mine.toml").read_text()
    assert "accuracy" not in text
    main(["explore", str(PENGUINS), "--target", "body_mass_g", "--format", "json"])
    errors = {s["leaves"]: s["held_out_error"] for s in json.loads(capsys.readouterr().out)["path"]}
    fixtures = tomllib.loads(text)["fixtures"]
    assert not any("validation" in row for row in fixtures["subtrees"]["rows"])
    rows = fixtures["held_out"]["rows"]
    for row in rows:
        assert row["squared"] == pytest.approx(errors[row["leaves"]], rel=1e-4)
        assert row["validation"] == pytest.approx(errors[row["leaves"]] ** 0.5, rel=1e-4)
    winner = Problem(load_lesson(tmp_path / "mine.toml")).value("winner")
    assert winner["leaves"] == min((row["leaves"] for row in rows), key=errors.get)


@pytest.mark.parametrize("room", [100, 10_000])  # Too little for the lesson, or for its schema.
def test_a_full_disk_leaves_nothing_to_block_the_next_try(room, tmp_path):
    resource = pytest.importorskip("resource")
    ran = subprocess.run(
        [sys.executable, "-B", "-m", "courseware", "new", "lessons/mine"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, "cannot be written" in ran.stderr) == (2, True)
    assert not list((tmp_path / "lessons").iterdir())
    assert main(["new", "lessons/mine"]) == 0


def test_column_names_stay_text(tmp_path):
    name = "{T0.error} '''$id\\f *a* `<b>"
    (tmp_path / "{x}.csv").write_text(PENGUINS.read_text().replace("sex", name))
    assert new("{x}.csv", name) == 0
    lesson = load_lesson(tmp_path / "mine.toml")
    assert lesson.title.endswith(name)
    shown = MarkdownIt().parse(Problem(lesson).text(lesson.brief))[1].children
    assert name in [token.content for token in shown]


@pytest.mark.parametrize(("rows", "message"), [(6, "at least 10 rows"), (40, "only 2 leaves")])
def test_data_that_cannot_give_a_lesson_says_why_and_writes_nothing(
    rows, message, tmp_path, capsys
):
    x = np.arange(rows)
    assert new(write(np.column_stack([x, x]), x < rows / 2), "y") == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "mine.toml").exists()


def test_new_without_data_does_not_load_numpy():
    code = "import sys, courseware.cli as c; c.main(['new', 'x']); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
