"""A numeric function that an author sets in TOML alone."""

import json
import re
from pathlib import Path

import pytest

from courseware.authoring.checking import check_file
from courseware.course.variants import Poser
from courseware.grading.marking import mark_one
from courseware.grading.writing import answer_file, key_answers
from tests.classroom.term import run
from tests.grading.handing_in import graded, save
from tests.samples import load

PAGE = (Path(__file__).parents[2] / "docs" / "code.md").read_text("utf-8")
(LESSON,) = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)
KEY = 'key = "sum((ys - guess) ^ 2)"'


def edited(old, new):
    assert old in LESSON
    return LESSON.replace(old, new)


def ran(folder, body, lesson=LESSON):
    save(folder / "impurity_solution.py", f"def squared_error(ys, guess):\n    return {body}\n")
    file = save(folder / "impurity.toml", lesson)
    printed = run("code", file, "--dir", folder, "--variant", "Ada", "--format", "json").out
    (task,) = json.loads(printed)["tasks"]
    return task


def test_the_manuals_lesson_is_sound(tmp_path):
    assert check_file(save(tmp_path / "impurity.toml", LESSON), 20) == []


@pytest.mark.parametrize(
    ("body", "status", "slip"),
    [
        ("sum((y - guess) ** 2 for y in ys)", "correct", None),
        ("sum((y - guess) ** 2 for y in ys) / len(ys)", "wrong", "mean"),
        ("-sum((y - guess) ** 2 for y in ys)", "wrong", "sign"),
        ("sum((y + guess) ** 2 for y in ys)", "wrong", "wrong-operation"),
        ("sum((y - guess) ** 2 for y in ys) + len(ys) * 0.37", "wrong", None),
    ],
)
def test_results_are_marked_and_slips_named(body, status, slip, tmp_path):
    task = ran(tmp_path, body)
    assert (task["status"], task["slip"]) == (status, slip)


@pytest.mark.parametrize(
    ("key", "body"),
    [
        ('key = "ys - guess"', "tuple(y - guess for y in ys)"),
        ('key = "mean(ys) > guess"', "sum(ys) > guess * len(ys)"),
        ('key = "1 / (guess - min(ys))"\ntolerance = "1%"', "1.005 / (guess - min(ys))"),
    ],
)
def test_lists_tests_and_draws_with_no_key(key, body, tmp_path):
    assert ran(tmp_path, body, edited(KEY, key))["status"] == "correct"


def test_a_prediction_comes_first_and_a_shut_exercise_waits(tmp_path):
    right = "sum((y - guess) ** 2 for y in ys)"
    first = (
        '[[exercises]]\n[[exercises.tasks]]\nid = "a"\nkind = "word"\nprompt = "?"\nkey = "\'a\'"'
    )
    task = ran(tmp_path, right, edited("[[exercises]]", f'{first}\n[[exercises]]\nafter = ["a"]'))
    assert (task["status"], task["feedback"]) == ("missing", "Opens once task 1.1 is accepted.")
    prediction = '[prediction]\nprompt = "?"\noptions = [1, 2]\nkey = 1\n'
    file = save(tmp_path / "impurity.toml", LESSON + prediction)
    refused = run("code", file, "--dir", tmp_path)
    assert (refused.status, "prediction first" in refused.err) == (2, True)


def test_the_largest_calls_never_tell_their_results():
    question = Poser(load(LESSON)).pose("Ada").questions["squares"]
    told = []
    for number in range(len(question.calls)):
        run = json.loads(question.key)
        run["results"][number] = -77
        told.append("It should be" in mark_one(question, json.dumps(run)).feedback)
    assert told == [True] * 17 + [False] * 3


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"squared_error"', '"squared error"', "Code cannot use the name"),
        (KEY, 'key = "sum((ys - gess) ^ 2)"', "Nothing is named gess"),
        (KEY, "key = \"'word'\"", "Code deals in numbers and lists"),
        (KEY, 'key = "guess * 0"', "a constant would pass"),
        (KEY, 'key = "repeat(400, guess)"', "Shorten the lists"),
        (KEY, f'{KEY}\nfollows = "1"', "takes no follows"),
        ('"mean((ys', '"sum((ys', "The slip mean gives an answer that passes"),
    ],
)
def test_an_authors_mistake_is_found(old, new, words, tmp_path):
    faults = check_file(save(tmp_path / "impurity.toml", edited(old, new)), 2)
    assert [fault for fault in faults if words in fault.message and fault.line], faults


def test_work_on_calls_that_have_since_changed_is_an_error_and_no_zero(tmp_path):
    problem = Poser(load(LESSON)).pose("Ada")
    work = answer_file(problem, key_answers(problem))

    def result(lesson):
        return graded(tmp_path / "ada.toml", work, lesson=save(tmp_path / "impurity.toml", lesson))

    assert result(edited("Write squared", "Now write squared")).gate == "met"
    assert result(edited("between(-9, 9)", "between(-8, 8)")).gate == "error"
    assert result(edited(KEY, 'key = "sum((ys - guess) ^ 4)"')).gate == "not-met"
