import json
import tomllib

import pytest
from jsonschema import Draft202012Validator

from courseware.authoring.schema import lesson_schema
from courseware.cli import main
from courseware.course.catalog import BUNDLED, lesson_files
from tests.authoring.lessons import PRUNING, SMALL, TRIP, edited


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    def run(*words):
        return main(words), *capsys.readouterr()

    return run


def test_every_bundled_lesson_is_sound(run):
    status, out, _ = run("check", "--variants", "5", "--lab-variants", "0")
    assert status == 0, out
    assert out.count(": sound") == len(lesson_files(BUNDLED) + lesson_files(BUNDLED / "practice"))


def test_faults_go_to_standard_output_with_status_1(run, tmp_path):
    (tmp_path / "good.TOML").write_text(SMALL, encoding="utf-8-sig", newline="\r\n")
    (tmp_path / "bad.toml").write_text('format = 1\nid = "bad\n')
    (tmp_path / "ada.toml").write_text('lesson = "small"\n[answers]\n')
    status, out, err = run("check", ".", "--variants", "3")
    assert (status, err) == (1, "")
    assert out.startswith("bad.toml:2: ")
    assert out.endswith("bad.toml: 1 fault.\ngood.TOML: sound as written and in 3 variants.\n")
    assert run("check", "--course", ".", "--variants", "3")[:2] == (1, out)


@pytest.mark.parametrize("name", ["missing.toml", "empty", "latin.toml"])
def test_what_cannot_be_read_is_status_2_and_the_rest_is_checked(run, tmp_path, name):
    (tmp_path / "empty").mkdir()
    (tmp_path / "latin.toml").write_bytes(b'title = "\xe9"')
    status, out, err = run("check", name, "cost-complexity", "--variants", "1")
    assert status == 2
    assert err.startswith(name)
    assert "cost-complexity.toml: sound" in out


def test_an_authors_text_cannot_act_on_the_terminal(run, tmp_path):
    (tmp_path / "a.toml").write_text('"\\u001b[2J" = 1\n' + SMALL)
    status, out, _ = run("check", "a.toml")
    assert (status, "\x1b" in out, "\\x1b[2J" in out) == (1, False, True)


def test_a_flood_of_faults_is_cut_short(run, tmp_path):
    (tmp_path / "a.toml").write_text("".join(f"k{n} = 1\n" for n in range(500)))
    status, out, _ = run("check", "a.toml")
    assert (status, out.count("\n")) == (1, 101)


def test_a_lab_says_how_few_variants_ran_its_experiments(run):
    status, out, _ = run("check", "depth-limits", "--variants", "30")
    assert status == 0, out
    assert "experiments ran in 1 of them" in out


def test_new_writes_a_sound_lesson_that_varies(run, tmp_path):
    status, _, err = run("new", "course/first-steps")
    assert status == 0
    assert "courseware check" in err
    assert run("check", "course")[0] == 0
    shown = {
        run("show", "course/first-steps.toml", "--variant", v)[1].split("\n", 2)[2] for v in "abc"
    }
    assert len(shown) > 1


def test_new_names_a_schema_that_is_there(run, tmp_path):
    run("new", "course/a.toml")
    directive, target = (tmp_path / "course/a.toml").read_text("utf-8").split()[:2]
    assert directive == "#:schema"
    assert (tmp_path / "course" / target).read_text("utf-8") == run("schema")[1]


def test_new_never_overwrites(run, tmp_path):
    for name in ("a.toml", "lesson.schema.json"):
        (tmp_path / name).write_text("mine")
    assert (run("new", "a")[0], run("new", "b")[0]) == (2, 0)
    assert {(tmp_path / name).read_text() for name in ("a.toml", "lesson.schema.json")} == {"mine"}


def test_new_suggests_a_name_that_can_be_an_id(run, tmp_path):
    status, _, err = run("new", "Ohm's Law")
    assert (status, "Try ohm-s-law." in err, list(tmp_path.iterdir())) == (2, True, [])


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(lesson_schema())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def test_the_schema_takes_every_bundled_lesson(validator):
    for text in [TRIP, SMALL, *(path.read_text("utf-8") for path in lesson_files(BUNDLED))]:
        validator.validate(tomllib.loads(text))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("summary =", "sumary ="),
        ("order = 40", 'optional = "yes"'),
        ('kind = "number"', 'kind = "numbr"'),
        ('kind = "number"', 'kind = "number"\ntolerence = 1'),
        ('kind = "number"', 'kind = "number"\ncolumns = "alphas"'),
        ('key = "price(T0, T1)"', ""),
        ("leaves = 8", "leafs = 8"),
        ("after = 5, answer", "after = 5, anwser"),
        ('vary = "trial', 'varies = "trial'),
    ],
)
def test_the_schema_refuses_typos(validator, old, new):
    assert not validator.is_valid(tomllib.loads(edited(PRUNING, (old, new))))
