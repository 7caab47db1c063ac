"""Folders, pins, and the command around them."""

import io
import json
import os
import subprocess
import sys

import pytest

import courseware
from courseware.arithmetic.typed import read_number
from courseware.cli import grade as grade_command
from courseware.course.diagnosis import diagnose
from courseware.course.variants import Poser
from courseware.files import InputError
from courseware.grading.marking import mark_one
from courseware.grading.writing import answer_file, key_answers
from courseware.reports import FORMATS
from tests.grading.classes import rows, write_files
from tests.grading.handing_in import LESSON, answer_text, command, graded, save
from tests.samples import MAIN, pose

GOOD, WRONG = answer_text(), answer_text({"price-2": "1"})
SHEET = "learner,price-1,price-2,price-3,grid\nAda,.005,.013,.054,T0 T1 T2 T3\n"


def key_of(variant):
    return {id: json.dumps(raw) for id, raw in key_answers(pose(variant=variant)).items()}


@pytest.mark.parametrize(
    ("texts", "status"), [([GOOD], 0), ([GOOD, WRONG], 1), ([GOOD, WRONG, "?"], 2), ([], 2)]
)
def test_exit_status(tmp_path, texts, status):
    for number, text in enumerate(texts):
        save(tmp_path / f"{number}.toml", text)
    assert command(tmp_path).status == status


@pytest.mark.parametrize("variant", [None, "Zoë 7"])
def test_the_printed_key_passes_and_the_blank_file_does_not(tmp_path, variant):
    problem = pose(variant=variant)
    assert graded(tmp_path / "a.toml", answer_file(problem, key_answers(problem))).gate == "met"
    blank = graded(tmp_path / "a.toml", answer_file(problem, {}))
    assert {task.status for task in blank.tasks} == {"missing"}


def test_a_class_is_marked_as_each_of_its_answers_is_alone(tmp_path):
    save(write_files(tmp_path, 300) / "broken.toml", "?")
    broken, *results = courseware.grade(tmp_path)
    assert broken.gate == "error"
    questions = pose().questions
    for result, (learner, _, answers) in zip(results, rows(300), strict=True):
        raws = [raw if isinstance(raw, str) else tuple(raw) for raw in answers.values()]
        alone = [mark.status for mark in map(mark_one, questions.values(), raws)]
        assert (result.learner, [task.status for task in result.tasks]) == (learner, alone)
        assert (result.gate == "met") == (set(alone) == {"correct"})
        assert result.score == sum(task.score for task in result.tasks)


def test_python_gives_what_the_command_prints(tmp_path):
    save(write_files(tmp_path, 10) / "broken.json", "{")
    printed = json.loads(command(tmp_path, "--format", "json").out)
    assert printed == {"format": 1, "results": [r.as_dict() for r in courseware.grade(tmp_path)]}


def test_a_walk_passes_over_litter_and_names_whatever_else_it_skips(tmp_path):
    for name in (".git/a.toml", ".a.toml", "~$a.xlsx", "__MACOSX/a.toml", "pyproject.toml"):
        save(tmp_path / name, "?")
    save(tmp_path / "lesson.toml", MAIN)
    save(tmp_path / "cy.docx", "?")
    wanted = ["b.toml", "di.toml.txt", "a/deep/z.TOML"]
    for name in wanted:
        save(tmp_path / name, GOOD)
    (tmp_path / "loop").symlink_to(tmp_path)
    status, out, err = command(tmp_path, "--format", "json")
    assert status == 0
    assert [r["file"] for r in json.loads(out)["results"]] == [str(tmp_path / n) for n in wanted]
    assert all(name in err for name in ("lesson.toml", "cy.docx", "loop"))


def test_a_pipe_or_dead_link_in_a_folder_is_an_error_and_no_hang(tmp_path):
    os.mkfifo(tmp_path / "a.toml")
    (tmp_path / "b.toml").symlink_to("gone")
    (tmp_path / "c.toml").symlink_to("c.toml")
    assert [result.gate for result in courseware.grade(tmp_path)] == ["error"] * 3


def test_a_file_named_twice_is_graded_once(tmp_path):
    file = save(tmp_path / "a.toml", GOOD)
    assert len(json.loads(command(file, tmp_path, "--format", "json").out)["results"]) == 1


def test_a_missing_path_stops_nothing_else(tmp_path):
    status, out, _ = command(tmp_path / "gone", save(tmp_path / "a.toml", GOOD))
    assert status == 2
    assert "cannot be read" in out
    assert "PASS" in out


def test_two_submissions_under_one_name_are_both_kept_and_flagged(tmp_path):
    for file, learner in {"a": "Ada L", "b": "Bob", "c": " ada  l", "d": "", "e": ""}.items():
        save(tmp_path / f"{file}.toml", answer_text(learner=learner))
    results = courseware.grade(tmp_path)
    assert [result.duplicate for result in results] == [True, False, True, False, False]
    assert "c.toml" in results[0].warnings[0]


@pytest.mark.parametrize(
    "text", [GOOD, SHEET, json.dumps({"lesson": LESSON, "answers": key_answers(pose())})]
)
def test_standard_input(monkeypatch, text):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode("utf-8-sig"))))
    assert command("-").status == 0


@pytest.mark.parametrize(
    ("worked", "about", "pins", "gate"),
    [
        (None, {"lesson": None}, {"lesson": LESSON}, "met"),
        (None, {"lesson": "easier"}, {"lesson": LESSON}, "error"),
        ("a", {"variant": "a"}, {}, "met"),
        ("a", {}, {"variant": "a"}, "met"),
        (None, {}, {"variant": "a"}, "not-met"),
        ("b", {"variant": "b"}, {"variant": "a"}, "error"),
        ("Ada", {"learner": "Ada"}, {"variant_per_learner": True}, "met"),
        ("Zoë", {"learner": "Zoe\u0308", "variant": "Zoë "}, {"variant_per_learner": True}, "met"),
        ("Bob", {"learner": "Ada"}, {"variant_per_learner": True}, "not-met"),
        (None, {"learner": "Ada"}, {"variant_per_learner": True}, "not-met"),
        ("Bob", {"learner": "Ada", "variant": "Bob"}, {"variant_per_learner": True}, "error"),
        ("Bob", {"variant": "Bob"}, {"variant_per_learner": True}, "met"),
        (None, {"learner": " "}, {"variant_per_learner": True}, "error"),
    ],
)
def test_pins(tmp_path, worked, about, pins, gate):
    assert graded(tmp_path / "a.toml", answer_text(key_of(worked), **about), **pins).gate == gate


@pytest.mark.parametrize(
    "pins", [{"variant": ""}, {"lesson": " "}, {"variant": "a", "variant_per_learner": True}]
)
def test_a_pin_that_would_not_hold_is_refused(tmp_path, pins):
    with pytest.raises(InputError):
        graded(tmp_path / "a.toml", GOOD, **pins)


def test_another_course(tmp_path):
    save(tmp_path / "course" / "any.toml", MAIN.replace("error = 0.192", "error = 0.194"))
    result = graded(tmp_path / "a.toml", GOOD, course=tmp_path / "course")
    assert [task.status for task in result.tasks][:2] == ["correct", "wrong"]


def test_each_variant_is_posed_once_in_any_order(tmp_path, monkeypatch):
    variants = ["a", None, "b", "a", "c", None, "b", "a"]
    for number, variant in enumerate(variants):
        save(tmp_path / f"{number}.toml", answer_text(key_of(variant), variant=variant))
    posed, real = [], Poser.pose
    monkeypatch.setattr(Poser, "pose", lambda self, v: posed.append(v) or real(self, v))
    results = courseware.grade(tmp_path)
    assert [(result.variant, result.gate) for result in results] == [(v, "met") for v in variants]
    assert posed == [None, "a", "b", "c"]


@pytest.mark.parametrize("format", FORMATS)
def test_a_report_in_the_folder_is_not_graded_next_time(tmp_path, format):
    save(tmp_path / "a.toml", GOOD)
    output = tmp_path / f"report.{'json' if format == 'gradescope' else format}"
    for _ in range(2):
        assert command(tmp_path, "--format", format, "--output", output)[:2] == (0, "")
    assert output.read_bytes().decode() == command(tmp_path, "--format", format).out


def test_output_never_overwrites_an_input(tmp_path):
    answers, sheet = save(tmp_path / "in" / "a.toml", GOOD), save(tmp_path / "in" / "b.csv", SHEET)
    lesson = save(tmp_path / "lesson.toml", MAIN)
    (tmp_path / "link").symlink_to(answers)
    for output in (answers, sheet, lesson, tmp_path / "link"):
        before = output.read_bytes()
        status, _, err = command(tmp_path / "in", "--lesson", lesson, "--output", output)
        assert (status, output.read_bytes()) == (2, before)
        assert "one of the inputs" in err


def test_output_is_never_half_a_file(tmp_path, monkeypatch):
    def failing(*_):
        yield from ["half"] * 10_000
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(grade_command, "render", failing)
    output = save(tmp_path / "out" / "report.txt", "before")
    assert command(save(tmp_path / "a.toml", GOOD), "--output", output).status == 2
    assert [path.read_text() for path in output.parent.iterdir()] == ["before"]


def test_a_report_redirected_into_the_folder_is_not_graded(tmp_path):
    save(tmp_path / "a.toml", GOOD)
    with (tmp_path / "report.json").open("w") as output:
        arguments = [sys.executable, "-m", "courseware", "grade", tmp_path, "--format", "json"]
        assert subprocess.run(arguments, stdout=output).returncode == 0


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(tmp_path, monkeypatch, capsys, terminal):
    monkeypatch.setattr(grade_command.ProgressBar, "DELAY", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    courseware.cli.main(["grade", str(write_files(tmp_path, 3))])
    assert ("3 read" in capsys.readouterr().err) == terminal


def test_a_pencil_lesson_needs_neither_textual_nor_numpy(tmp_path):
    save(write_files(tmp_path, 6) / "sheet.csv", SHEET)
    script = f"""
import sys
from courseware.cli import main
for format in {list(FORMATS)}:
    assert main(["grade", sys.argv[1], "--lesson", "{LESSON}", "--format", format]) == 1
assert not {{"textual", "numpy"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True, capture_output=True)


def test_a_wrong_number_is_diagnosed_as_if_against_every_slip():
    question = pose(variant="a").questions["price-2"]
    for _, value in question.slips[::3]:
        for typed in (str(value), *(f"{float(value):.{n}}" for n in (1, 2, 3, 18))):
            reading = read_number(typed)
            everyone = diagnose(reading, question.key, question.slips)
            assert question.diagnose(reading.value, typed) == everyone
