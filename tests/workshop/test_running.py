"""Whatever a learner's file does, they get a plain message with their own line."""

import ast
import json
import sys
from dataclasses import replace

import pytest

from courseware.course.calls import Call, write_calls
from courseware.course.forms import Stub
from courseware.files import InputError
from courseware.workshop import runner
from courseware.workshop.folder import Folder, asides
from courseware.workshop.starter import file_for, write_starter
from tests.workshop.learners import answers_of, marks_of, problem, program

START = "def entropy(labels):\n"
LINE = program().split(START)[0].count("\n") + 2
BOTH = ["entropy", "error"]


def with_line(line):
    return program("plain", (START, f"{START}    {line}\n"))


@pytest.mark.parametrize(
    ("line", "slip", "words"),
    [
        ("while True: pass", "too-slow", "stuck in the loop"),
        ("total = 9 ** 9 ** 9 ** len([0, 0])", "too-slow", "still running"),
        ("labels[5]", "crash", "raised IndexError"),
        ("entropy(labels)", "endless-recursion", "entropy kept calling itself"),
        ("input('How many? ')", "asks-for-input", "asked for input"),
        ("__import__('sys').exit(0)", "exits", "ended the program"),
        ("while True: print('x' * 9999)", "too-much-output", "printed over"),
        ("labels.pop()", "changes-argument", "changes its argument"),
        ("return print(0)", "prints-result", "printed: 0"),
        ("if labels = 1: pass", None, "SyntaxError"),
        pytest.param(
            "hog = [0] * 10**9",
            "too-much-memory",
            "over 1 GB",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="the limit is Linux's"),
        ),
    ],
)
def test_one_broken_function_hides_no_other(line, slip, words, tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "SECONDS", 0.4 if slip == "too-slow" else 30)
    broken, other = marks_of(with_line(line), tmp_path, BOTH).values()
    assert (broken.status, broken.slip) == ("wrong" if slip else "unreadable", slip)
    assert words in broken.feedback
    assert f"line {LINE}" in broken.feedback.lower()
    assert other.status == "correct"


@pytest.mark.parametrize(
    ("ending", "words"),
    [("1 / 0", "__main__"), ("def helper(:", "SyntaxError"), ("import absent_one", "No module")],
)
def test_a_file_that_does_not_load_costs_no_attempt(ending, words, tmp_path):
    for mark in marks_of(f"{program()}{ending}\n", tmp_path, BOTH).values():
        assert mark.status == "unreadable"
        assert words in mark.feedback
        assert f"line {len(program().splitlines()) + 1}: `{ending}`" in mark.feedback


def test_a_missing_function_is_named(tmp_path):
    marks = marks_of(program("plain", (START, "def entropi(labels):\n")), tmp_path, BOTH)
    assert [mark.status for mark in marks.values()] == ["missing", "correct"]
    assert "no function entropy" in marks["entropy"].feedback


def test_printing_and_changing_an_argument_earn_only_a_remark(tmp_path):
    text = with_line("print('seen', labels); __import__('os').write(1, b'{}'); labels.sort()")
    answer = answers_of(text, tmp_path, ["entropy"])["entropy"]
    assert problem().questions["entropy"].accepts(answer)
    printed, changed = asides(answer)
    assert printed == f"Line {LINE} printed: seen [0]"
    assert changed.startswith(f"entropy changes its argument, at line {LINE}:")


def test_a_module_beside_the_file_can_be_imported_and_shadows_none(tmp_path):
    (tmp_path / "mine.py").write_text(program())
    (tmp_path / "json.py").write_text("1 / 0")
    marks = marks_of("from mine import *", tmp_path, BOTH)
    assert {mark.status for mark in marks.values()} == {"correct"}
    assert not (tmp_path / "__pycache__").exists()


# A server says what the form holds.


def form(**changes):
    return replace(problem().questions["entropy"].form, **changes)


def test_a_servers_words_reach_the_starter_only_as_comments(tmp_path):
    about = 'coding: utf-7\nimport os\r1 / 0\x0c"""\u2028x = 1\0 +AAo-y = 2\ud800 ' + "z" * 300
    sent = form(starter=(Stub("f", ("x", "n=-1"), about),))
    assert write_starter(sent, tmp_path)
    _, function = ast.parse(file_for(sent, tmp_path).read_bytes()).body
    assert ast.unparse(function) == "def f(x, n=-1):\n    raise NotImplementedError"


@pytest.mark.parametrize(
    "changes",
    [
        {"lesson": "../outside"},
        {"starter": (Stub("f(): pass\nimport os\ndef g", (), ""),)},
        {"starter": (Stub("f", ("x=print(1)",), ""),)},
        {"starter": (Stub("f", ("x: print(1)",), ""),)},
        {"starter": (Stub("f", ("x=1\n",), ""),)},
        {"starter": (Stub("import", (), ""),)},
    ],
)
def test_a_name_that_is_more_than_a_name_is_refused(changes, tmp_path):
    with pytest.raises(InputError, match="no file is written"):
        write_starter(form(**changes), tmp_path / "work")
    assert not [*tmp_path.rglob("*.py")]


@pytest.mark.parametrize(
    "calls",
    [
        write_calls([Call("entropy", ["1 + 1"])]),
        write_calls([Call("entropy", [], [("labels", Call("entropy", []))])]),
        "[" * 9999,
        "7",
    ],
    ids=range(4),
)
def test_calls_hold_no_text(calls, tmp_path):
    file_for(form(), tmp_path).write_text("open('ran', 'w')")
    with pytest.raises(InputError, match="nothing is run"):
        Folder(tmp_path).results({"task": form(calls=calls)})
    assert not (tmp_path / "ran").exists()


def test_only_the_learners_own_functions_are_called(tmp_path):
    file_for(form(), tmp_path).write_text("from math import sqrt\nfrom statistics import mean")
    names = ["sqrt", "mean", "abs"]
    forms = {name: form(calls=write_calls([Call(name, [4])])) for name in names}
    stops = [json.loads(answer)["stop"][0] for answer in Folder(tmp_path).results(forms).values()]
    assert stops == ["unwritten"] * 3
