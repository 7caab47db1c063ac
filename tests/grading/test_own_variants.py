"""A class in which each learner has a variant."""

import os
import sys

import pytest

from courseware import workers
from courseware.course.catalog import Course
from courseware.course.variants import Poser
from courseware.grading.writing import key_answers
from tests.grading.handing_in import LESSON, answer_text, command, graded, save

NAMES = ["Ada", "Bo", "Cy", "Di", "Ed", "Bo"]


def sheet(folder, variants):
    poser = Poser(Course().lesson(LESSON))
    lines = ["learner,price-1,price-2,price-3,grid.1,grid.2,grid.3,grid.4"]
    for name, variant in zip(NAMES, variants, strict=True):
        *prices, grid = key_answers(poser.pose(variant)).values()
        lines.append(",".join([name, *prices, *grid]))
    return save(folder / "class.csv", "\n".join(lines))


def test_a_forgotten_pin_is_pointed_out(tmp_path):
    path = sheet(tmp_path, NAMES)
    assert "add --variant-per-learner" in command(path).err
    assert command(path, "--variant-per-learner").status == 0


def test_a_class_that_merely_failed_gets_no_such_note(tmp_path):
    ran = command(sheet(tmp_path, ["other"] * 6))
    assert ran.status == 1
    assert "--variant-per-learner" not in ran.err


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_sharing_the_variants_between_cores_changes_nothing(tmp_path, monkeypatch):
    path = sheet(tmp_path, ["Ada", "Bo", "x", "Di", "y", "z"])
    arguments = (path, "--variant-per-learner", "--format", "json")
    alone, forks, fork = command(*arguments), [], os.fork
    monkeypatch.setattr(workers, "WORTH_IT", 0)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})
    monkeypatch.setattr(os, "fork", lambda: forks.append(1) or fork())
    assert command(*arguments) == alone
    assert forks


def test_following_from_several_wrong_answers_names_them_all(tmp_path):
    wrong = {"price-1": "1", "price-2": "2", "price-3": "3", "grid": '["T0", "T0", "T0", "T0"]'}
    grid = graded(tmp_path / "ada.toml", answer_text(wrong)).tasks[-1]
    assert "answers to price-1, price-2 and price-3, which are wrong" in grid.feedback


def test_one_learner_who_worked_the_plain_lesson_does_not_hide_it(tmp_path):
    sheet(tmp_path, NAMES).rename(tmp_path / "early.csv")
    sheet(tmp_path, [*NAMES[:-1], None])
    assert "add --variant-per-learner" in command(tmp_path).err
