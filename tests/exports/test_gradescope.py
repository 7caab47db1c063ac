"""The zip is unpacked as Gradescope does it, and its own scripts are run."""

import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from courseware.cli.autograder import main
from courseware.course.catalog import Course
from courseware.grading.writing import answer_file, key_answers
from tests.exports.samples import exported
from tests.samples import FRAME, MAIN, RIGHT, pose

pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="the scripts need bash")

ROSTER = {"007": ["007", "ada@example.org"], "Grace": ["Grace"]}
WRONG = answer_file(pose(), RIGHT | {"price-2": "0.026"})


def key_file(variant=None):
    problem = pose(MAIN, variant)
    return answer_file(problem, key_answers(problem))


def unpack(root, lesson=MAIN, variants=(None,), roster=None):
    archive = ZipFile(io.BytesIO(exported("gradescope", lesson, variants, roster)[0]))
    archive.extractall(root / "source")
    for script in ("setup.sh", "run_autograder"):
        (root / "source" / script).chmod(archive.getinfo(script).external_attr >> 16)
    shutil.copy(root / "source/run_autograder", root)
    return root


def hand_in(root, files):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    for name, text in files.items():
        (root / "submission" / name).write_text(text, encoding="utf-8")


def set_up(root):
    """This Python has the libraries, and uv is made to fail, so nothing is ever installed."""
    (tools := root / "bin").mkdir()
    (tools / "uv").symlink_to(shutil.which("false"))
    path = os.pathsep.join([str(tools), str(Path(sys.executable).parent), os.environ["PATH"]])
    subprocess.run([root / "source/setup.sh"], env=os.environ | {"PATH": path}, check=True)
    return root


def run(root, files):
    hand_in(root, files)
    subprocess.run([root / "run_autograder"], cwd=root, check=True, capture_output=True)
    return json.loads((root / "results/results.json").read_bytes())


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return set_up(unpack(tmp_path_factory.mktemp("auto grader")))


@pytest.mark.parametrize(
    ("files", "score", "said"),
    [
        ({"answers.toml": key_file()}, 4, ""),
        ({"answers.toml": WRONG}, 3, "price-2"),
        ({}, 0, "No answer file was found"),
        ({"answers.toml": "[answers\n"}, 0, "answers.toml:1"),
    ],
    ids=["right", "wrong", "missing", "broken"],
)
def test_its_own_scripts(built, files, score, said):
    results = run(built, files)
    assert (results.get("score"), results["output_format"]) == (score, "text")
    assert said in results["output"]
    assert score == 4 or "0.013" not in json.dumps(results)


def test_a_crash_leaves_no_results(tmp_path):
    root = unpack(tmp_path)
    with pytest.raises(subprocess.CalledProcessError):
        run(root, {"answers.toml": key_file()})  # setup.sh was never run.
    assert not (root / "results/results.json").exists()


@pytest.fixture
def grade(tmp_path, capsys, monkeypatch):
    """Without the scripts, which is quicker."""

    def grade(files, users=()):
        monkeypatch.chdir(tmp_path)
        hand_in(tmp_path, files)
        (tmp_path / "submission_metadata.json").write_text(json.dumps({"users": users}))
        assert main([tmp_path / "source", tmp_path]) == 0
        results = json.loads(capsys.readouterr().out)
        return results.get("score"), results["output"]

    return grade


def test_only_the_pinned_lesson_and_variant_count(tmp_path, grade):
    unpack(tmp_path)
    for text, said in [
        (key_file("1"), "the lesson as written"),
        (key_file().replace("cost-complexity", "other"), "cost-complexity is set"),
    ]:
        score, output = grade({"a.toml": text})
        assert score == 0
        assert said in output


def test_other_files_cost_nothing_and_a_second_guess_gains_nothing(tmp_path, grade):
    unpack(tmp_path)
    score, output = grade({"a.toml": key_file(), "package.json": "{}", "data.csv": "a,b\n1,2"})
    assert score == 4
    assert "Passed over: package.json" in output
    assert grade({"a.toml": key_file(), "b.toml": WRONG})[0] == 3


def test_work_in_doubt_has_no_score_even_beside_a_blank_file(tmp_path, grade):
    unpack(tmp_path, variants=["1"])
    other_numbers = key_file("2").replace('variant = "2"', "")
    score, output = grade({"a.toml": other_numbers, "b.toml": "[answers]"})
    assert (score, "can no longer be made" in output) == (None, True)


def test_any_of_the_numbered_variants_may_be_answered(tmp_path, grade):
    unpack(tmp_path, variants=["1", "2"])
    assert [grade({"a.toml": key_file(v)})[0] for v in ("1", "2", "3", None)] == [4, 4, 0, 0]


def test_a_roster_pins_each_learners_variant(tmp_path, grade):
    unpack(tmp_path, variants=list(ROSTER), roster=ROSTER)
    own, other = {"a.toml": key_file("007")}, {"a.toml": key_file("Grace")}
    ada, grace = {"email": "Ada@example.org", "name": "Grace"}, {"sid": None, "name": "grace"}
    assert grade(own, [ada])[0] == grade(own, [{"sid": "007"}])[0] == 4
    assert grade({"a.toml": key_file("007").replace('variant = "007"', "")}, [ada])[0] == 4
    assert grade(other, [ada])[0] == 0
    assert grade(other, [grace])[0] == grade(other, [ada, grace])[0] == 4
    assert "not on this autograder's roster" in grade(own, [{"sid": "7"}])[1]


def test_a_lab_takes_its_data_along(tmp_path):
    (folder := tmp_path / "course").mkdir()
    (folder / "rows.csv").write_text(
        "x,y\n" + "".join(f"{n % 9},{'ab'[n % 9 > 4]}\n" for n in range(60))
    )
    (folder / "lab.toml").write_text(f"""{FRAME}
        [fixtures.run]
        kind = "lab"
        title = "Run"
        experiment = "sweep"
        data = "rows.csv"
        target = "y"
        features = ["x"]
        train = 40
        held_out = 20
        over = "depth"
        values = [0, "none"]
        [[exercises]]
        tasks = [{{ id = "n", kind = "number", prompt = "Leaves?", key = "run.none.leaves" }}]
    """)
    root = unpack(tmp_path / "autograder", Course().find(str(folder / "lab.toml")))
    shutil.rmtree(folder)
    assert run(set_up(root), {"a.toml": "[answers]\nn = 2"})["score"] == 1
