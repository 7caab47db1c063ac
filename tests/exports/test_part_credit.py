"""Part credit, words and relative tolerances earn the same marks in `grade` and in quizzes."""

import json
from fractions import Fraction
from itertools import combinations, product

import pytest

from courseware.cli import main
from courseware.exports import canvas, moodle
from courseware.exports.batch import Batch
from courseware.grading.marking import mark_one
from tests.exports import readers
from tests.samples import lesson_with, load, pose

SEVERAL = 'kind = "several"\noptions = ["v", "w", "x", "y", "z"]\nkey = ["x", "y", "z"]'
ORDERING = 'kind = "ordering"\noptions = ["x", "y", "z"]'
GRID = 'kind = "grid"\noptions = ["x", "y", "z"]\ncolumns = ["x", "z", "z"]\nkey = "column"'
ON = "\npart_credit = true"


def everywhere(task):
    """The question, its Moodle gaps and its Canvas item."""
    text = lesson_with(task)
    *_, (cloze,) = readers.moodle(moodle.export(Batch(load(text)))).values()
    (item,) = readers.canvas(canvas.export(Batch(load(text))))[-1].items
    return pose(text).questions["q1"], cloze.gaps, item


def test_several_choices():
    question, (gap,), item = everywhere(SEVERAL + ON)
    for picked in (each for size in range(6) for each in combinations("vwxyz", size)):
        credit = pytest.approx(float(mark_one(question, picked).credit))
        assert (gap.share(picked), item.share_for_ticks(picked)) == (credit, credit)
    assert mark_one(question, "x, y, w").credit == Fraction(1, 3)


@pytest.mark.parametrize("task", [ORDERING, GRID])
def test_lists_with_blanks_and_repeats(task):
    question, gaps, item = everywhere(task + ON)
    for answer in product(["x", "y", "z", ""], repeat=3):
        credit = pytest.approx(float(mark_one(question, answer).credit), abs=0.005)
        assert sum(gap.share(x) for gap, x in zip(gaps, answer, strict=True) if x) / 3 == credit
        assert item.respond([[x] if x else [] for x in answer])[0] == credit


@pytest.mark.parametrize(("task", "typed"), [(SEVERAL, "x"), (ORDERING, "x z y"), (GRID, "x y z")])
def test_without_it_grade_gives_nothing_and_the_export_says_so(task, typed):
    assert mark_one(pose(lesson_with(task)).questions["q1"], typed).credit == 0
    moodle.export(batch := Batch(load(lesson_with(task))))
    assert any("`grade` gives none" in note for note in batch.notes)


def test_each_learner_of_a_class_gets_their_own_total_and_no_gate(tmp_path, capsys):
    (tmp_path / "sample.toml").write_text(lesson_with(GRID + ON + "\nweight = 3"))
    rows = ["x x x", "x x z", "y y y", "x z z", "y z y"]
    lines = (f"L{number},sample,{row}\n" for number, row in enumerate(rows))
    (sheet := tmp_path / "class.csv").write_text("learner,lesson,q1\n" + "".join(lines))
    main(["grade", str(sheet), "--course", str(tmp_path), "--format", "json"])
    results = json.loads(capsys.readouterr().out)["results"]
    assert [each["score"] for each in results] == [1, 2, 0, 3, 1]
    assert [each["gate"] == "met" for each in results] == [False, False, False, True, False]


def test_words_with_any_characters():
    words = ["A* search", "C#", "R&D ~{x}", "a<b\\"]
    slip = "slips = [{ id = 'wide', value = ['breadth first'], feedback = 'Too wide.' }]"
    question, (gap,), item = everywhere(f'kind = "word"\nkey = {json.dumps(words)}\n{slip}')
    for typed in [*words, "a*SEARCH ", "A star search", "C", "Breadth first"]:
        credit = mark_one(question, typed).credit
        assert (gap.share(typed), item.respond(typed)[0]) == (credit, credit)
    assert gap.match_word("Breadth first") == (0, "Too wide.")


@pytest.mark.parametrize("key", ["a * 50", "b / 3000"])
def test_a_relative_tolerance_is_never_worded_as_a_width(key):
    question, (gap,), item = everywhere(f'kind = "number"\nkey = "{key}"\ntolerance = "1%"')
    assert item.text.endswith("within 1% of the answer.")
    shares = [gap.share(question.key * percent / 100) for percent in (98.9, 99, 101, 101.1)]
    assert shares == [0, 1, 1, 0]
    assert item.respond(f"{float(question.key):.4f}")[0] == 1
