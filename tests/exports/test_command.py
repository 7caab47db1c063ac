import pytest

from courseware.cli import main
from courseware.exports import TARGETS
from courseware.exports.roster import read_roster
from courseware.files import InputError
from tests.exports.samples import EVERY_KIND
from tests.samples import MAIN


@pytest.fixture
def export(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lesson.toml").write_text(MAIN, encoding="utf-8")

    def export(*options, to="worksheet", output="out", status=0):
        assert main(["export", "lesson.toml", "--to", to, "--output", output, *options]) == status
        out, err = capsys.readouterr()
        assert not out
        return err

    return export


@pytest.mark.parametrize("target", TARGETS)
def test_the_same_command_writes_the_same_one_file_and_says_each_loss_once(
    export, tmp_path, target
):
    (tmp_path / "lesson.toml").write_text(EVERY_KIND, encoding="utf-8")
    lines = export("--variants", "3", to=target).splitlines()
    assert lines[-1] == "Wrote out: sample, 3 variants."
    assert len(lines) == len(set(lines)) > 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["lesson.toml", "out"]
    if target != "gradescope":  # Which carries source files that may be edited meanwhile.
        export("--variants", "3", to=target, output="again")
        assert (tmp_path / "out").read_bytes() == (tmp_path / "again").read_bytes()


@pytest.mark.parametrize("target", ["moodle", "canvas"])
def test_each_changed_task_is_named(export, tmp_path, target):
    (tmp_path / "lesson.toml").write_text(EVERY_KIND, encoding="utf-8")
    err = export(to=target)
    for said in (
        "q8, q9: Asked as a drop-down",
        "q7, q8, q9: Full marks go to the same answers",
        "q6: Builds on a choice",
        "q6: No credit is given for following",
        "q10: Asked as an essay",
        "has no gate",
        "The prediction is asked and not scored",
    ):
        assert err.count(said) == 1


def test_the_key_is_a_file_of_its_own(export, tmp_path):
    export("--key", "key.html")
    assert b"0.054" in (tmp_path / "key.html").read_bytes()
    assert b"0.054" not in (tmp_path / "out").read_bytes()
    assert "Choose another --key" in export("--key", "./out", status=2)


def test_inputs_are_never_overwritten(export, tmp_path):
    (tmp_path / "class.csv").write_text("learner\nAda\n")
    (tmp_path / "link").symlink_to("lesson.toml")
    for name in ("lesson.toml", "link", "class.csv"):
        assert "one of the inputs" in export("--roster", "class.csv", output=name, status=2)
        assert "one of the inputs" in export("--roster", "class.csv", "--key", name, status=2)
    assert (tmp_path / "lesson.toml").read_text(encoding="utf-8") == MAIN


def test_a_failure_leaves_the_old_file(export, tmp_path):
    (tmp_path / "out").write_text("old")
    assert "cannot be written" in export("--key", "no/such/folder", status=2)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["lesson.toml", "out"]
    assert (tmp_path / "out").read_text() == "old"


@pytest.mark.parametrize(
    "options",
    [["--variants=0"], ["--variants=10001"], ["--variant= "], ["--variant=a", "--variants=2"]],
)
def test_senseless_options_are_refused(export, options):
    with pytest.raises(SystemExit, match="2"):
        export(*options)


def roster(tmp_path, text):
    (path := tmp_path / "class.csv").write_bytes(text.encode())
    return read_roster(path, lambda _: None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("learner\n007\n7\n", {"007": ["007"], "7": ["7"]}),
        ("007\r\n\r\n008", {"007": ["007"], "008": ["008"]}),
        ("Ada  Byron\nZoe\u0308\n", {"Ada Byron": ["Ada Byron"], "Zoë": ["Zoë"]}),
        ("\ufeffClass 4\n\nName;SID;Email\nAda;007;a@b.org\n", {"Ada": ["Ada", "a@b.org", "007"]}),
        ('Student ID,Name\n007,"Byron, Ada"\n', {"007": ["007"]}),
    ],
)
def test_rosters(tmp_path, text, expected):
    assert roster(tmp_path, text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("learner\nAda\nBob\nada\n", r"class\.csv:4: ada is on line 2 too"),
        ("name,email\nAda,a@b.org\nBob,a@b.org\n", r":3: a@b\.org is on line 2 too"),
        ("name,email\n,a@b.org\nBob,\n", ":2: This row names no learner"),
        ("first,last\nAda,Byron\n", ":1: No column names the learners"),
        ("learner\n", "1 to 10,000 learners"),
    ],
)
def test_faulty_rosters(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        roster(tmp_path, text)


def test_a_rosters_total_row_gets_no_variant(tmp_path):
    assert list(roster(tmp_path, "name,paid\nAda,1\nMax,2\nTotal,3\n")) == ["Ada", "Max"]


def test_a_page_is_not_written_under_the_name_of_a_pdf(export, tmp_path):
    assert "sheets.html" in export(output="sheets.pdf", status=2)
    assert "key.html" in export("--key", "key.PDF", status=2)
    assert [path.name for path in tmp_path.iterdir()] == ["lesson.toml"]
