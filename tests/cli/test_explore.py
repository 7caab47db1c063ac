import json
import sys

import pytest

from courseware.cli import main
from courseware.cli.progress import ProgressBar
from courseware.subject.labs.data import PENGUINS


def explored(capsys, *argv):
    assert main(["explore", *map(str, argv), "--format", "json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_path_of_a_small_file_is_the_pencil_one(tmp_path, capsys):
    # 4 a, 2 b, 6 a, 8 b. The root makes 10 errors, one cut leaves 2, and three cuts leave none.
    labels = "aaaabbaaaaaabbbbbbbb"
    rows = [f"{x},5;{y}" for x, y in enumerate(labels)]
    (file := tmp_path / "d.csv").write_text("\n".join(["x;y", *rows, "NA;a"]))
    found = explored(capsys, file, "--target", "Y", "--holdout", "0")
    path = [(step["alpha"], step["cp"], step["leaves"]) for step in found["path"]]
    assert path == [(0, 0, 4), (0.05, 0.1, 2), (0.4, 0.8, 1)]
    assert found["rows"] == {"training": 20, "held_out": 0, "left_out": 1}
    assert "all 20 rows" in found["about"]


def test_with_no_file_it_uses_the_penguins_and_the_options_take_effect(capsys):
    found = explored(capsys)
    assert (found["target"], found["rows"]["training"]) == ("sex", 233)
    assert found == explored(capsys) != explored(capsys, "--seed", 1)
    assert found["path"][found["best"]]["cv_error"] == min(s["cv_error"] for s in found["path"])
    assert [step["leaves"] for step in explored(capsys, "--depth", 1)["path"]] == [2, 1]
    assert len(explored(capsys, "--min-size", 300)["path"]) == 1
    assert explored(capsys, "--prune-by", "impurity")["path"] != found["path"]
    narrow = explored(capsys, PENGUINS, "--target", "sex", "--ignore", "year,island")
    assert narrow["path"] == found["path"]


def test_text_marks_the_choices_and_keeps_control_characters_as_text(tmp_path, capsys):
    (file := tmp_path / "d.csv").write_text(PENGUINS.read_text().replace("sex", "s\x1b[2J"))
    assert main(["explore", str(file), "--target", "s\x1b[2J", "--format", "text"]) == 0
    out = capsys.readouterr().out
    assert out.count("least error") == out.count("1-SE") == 1
    assert "s\\x1b[2J" in out


def test_a_printout_needs_no_target(tmp_path, capsys):
    text = "1) root 10 90 5\n  2) x< 1 5 10 2 *\n  3) x>=1 5 20 8 *\n"
    (file := tmp_path / "fit.txt").write_text(text)
    assert [(s["alpha"], s["leaves"]) for s in explored(capsys, file)["path"]] == [(0, 2), (6, 1)]


def test_progress_is_shown_only_on_a_terminal(capsys, monkeypatch):
    main(["explore", "--format", "json"])
    assert "Growing" not in capsys.readouterr().err
    monkeypatch.setattr(ProgressBar, "PAUSE", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    main(["explore", "--format", "json"])
    assert f"Growing {'█' * 24} 100%\r" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        ([], "--format text"),
        (["nowhere.csv"], "nowhere.csv: "),
        ([str(PENGUINS)], "The columns are: species, island"),
        (["--criterion", "squared_error", "--format", "text"], "taken as classification"),
        (["--holdout", "99.9%", "--format", "text"], "Lower --holdout"),
    ],
)
def test_what_cannot_be_explored_says_why(argv, message, capsys):
    assert main(["explore", *argv]) == 2
    out, err = capsys.readouterr()
    assert not out
    assert message in err


@pytest.mark.parametrize(
    ("options", "lacking"),
    [
        ([], "--min-size 20 --min-leaf 7 --holdout 0"),
        (["--min-leaf=7", "--holdout=0"], "--min-size 21"),
        (["--min-size=10", "--holdout=0"], "--min-leaf 3"),
    ],
)
def test_cp_comes_with_what_rpart_would_derive(options, lacking, capsys):
    found = explored(capsys, "--cp", "0.05", *options)
    assert f"To grow the tree as rpart would, add {lacking}." in found["notes"]
    assert found["path"][0]["cp"] == 0.05 < found["path"][1]["cp"]


def test_a_split_must_beat_cp_and_leave_leaves_of_the_least_size(tmp_path, capsys):
    rows = [f"{x / 2},{y}" for x, y in enumerate("aaaabbaaaaaabbbbbbbb")]
    (file := tmp_path / "d.csv").write_text("\n".join(["x,y", *rows]))
    for option, leaves in ("--cp=0.09", 4), ("--cp=0.1", 2), ("--min-leaf=5", 2), ("--cp=1", 1):
        found = explored(capsys, file, "--target=y", "--holdout=0", option)
        assert found["path"][0]["leaves"] == leaves


@pytest.mark.parametrize(
    ("cells", "labels", "question"),
    [
        ("1 2 NA 7 8", "aaabb", "x ≤ 4.5 or missing"),
        ("1 2 NA 7 8", "aabbb", "x ≤ 4.5"),
        ("1 2 NA 7 8", "aabaa", "x is not missing"),
        ("p p NA q q", "aaabb", "x = p or missing"),
        ("p q NA r r", "ababb", "x = p or missing"),
    ],
)
def test_a_printed_tree_says_where_missing_values_go(cells, labels, question, tmp_path, capsys):
    rows = [f"{x},0,{y}" for x, y in zip(cells.split(), labels, strict=True)] * 2
    (file := tmp_path / "d.csv").write_text("\n".join(["x,flat,y", *rows]))
    assert main(["explore", str(file), "--target=y", "--format=tree"]) == 0
    out, err = capsys.readouterr()
    assert out.splitlines()[2] == question
    assert "2 of 10 rows are kept with missing values in x." in err
