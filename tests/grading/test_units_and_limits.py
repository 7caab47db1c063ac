"""Units, weights, form headings and limits, through the command."""

import csv
import json

import pytest

from courseware.arithmetic.typed import Unreadable, read_number
from courseware.course.catalog import Course
from courseware.course.variants import Poser
from courseware.files.sheets import MAX_BYTES, MAX_ROWS
from tests.grading.handing_in import LESSON, command, save
from tests.samples import lesson_with


def lesson(folder, *settings):
    """A task for each setting: q1 asks for 28, q2 for 56, and so on."""
    tasks = (f'kind = "number"\nkey = "{n} * a"\n{each}' for n, each in enumerate(settings, 1))
    return save(folder / "own.toml", lesson_with(*tasks, values="a = 28\nb = 4"))


def results(*arguments):
    return json.loads(command(*arguments, "--format", "json").out)["results"]


def test_points_are_given_with_or_without_the_sign_and_a_proportion_is_told_so(tmp_path):
    sheet = save(tmp_path / "class.csv", "learner,q1\na,28\nb,28%\nc,0.28\n")
    found = results(sheet, "--lesson", lesson(tmp_path, 'unit = "points"'))
    assert [each["gate"] for each in found] == ["met", "met", "not-met"]
    assert "scale of a proportion" in found[2]["tasks"][0]["feedback"]


def test_ten_tenths_are_exactly_full_marks(tmp_path):
    answers = "".join(f"q{n} = {28 * n}\n" for n in range(1, 11))
    file = save(tmp_path / "ada.toml", f"[answers]\n{answers}")
    (result,) = results(file, "--lesson", lesson(tmp_path, *["weight = 0.1"] * 10))
    assert (result["gate"], result["score"], result["max_score"]) == ("met", 1, 1)


def test_a_weight_too_large_for_a_report_is_a_fault_in_the_lesson(tmp_path):
    file = save(tmp_path / "ada.toml", "[answers]\nq1 = 28\n")
    ran = command(file, "--lesson", lesson(tmp_path, f"weight = {'9' * 350}.5"), "--format", "json")
    assert ran.status == 2
    assert "too many digits" in ran.err


@pytest.mark.parametrize("pinned", [True, False], ids=["by option", "by column"])
def test_a_forms_grid_is_matched_to_the_headings_of_its_variant(tmp_path, pinned):
    problem = Poser(Course().lesson(LESSON)).pose("Ada")
    grid = problem.questions["grid"]
    row = {"learner": "Ada", "variant": "" if pinned else "Ada"}
    row |= {f"grid [{name}]": mark for name, mark in zip(grid.columns, grid.key, strict=True)}
    with open(sheet := tmp_path / "form.csv", "w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([row, row.values()])
    (result,) = results(sheet, "--lesson", LESSON, *["--variant", "Ada"] * pinned)
    assert [task["id"] for task in result["tasks"] if task["status"] == "correct"] == ["grid"]


def test_a_sheet_over_100_mb_is_refused_by_name(tmp_path):
    with open(sheet := tmp_path / "class.csv", "wb") as stream:
        stream.truncate(MAX_BYTES + 1)
    ran = command(sheet, "--lesson", LESSON)
    assert ran.status == 2
    assert "limit of 100 MB" in ran.out


def test_a_sheet_over_a_million_rows_is_refused_by_name(tmp_path):
    sheet = save(tmp_path / "class.csv", "learner,price-1\n" + "a,1\n" * (MAX_ROWS + 1))
    ran = command(sheet, "--lesson", LESSON)
    assert ran.status == 2
    assert "limit of 1,000,000 rows" in ran.out


@pytest.mark.parametrize("typed", ["28 kg", "28kg", "28°", "$28", "28 m/s", "(56/2) cm²"])
@pytest.mark.parametrize(("unit", "said"), [("", "has no unit"), ("g", "unit is g")])
def test_a_unit_that_the_task_does_not_have_is_named(typed, unit, said):
    with pytest.raises(Unreadable, match=f"looks like a unit, but .*{said}"):
        read_number(typed, unit)


@pytest.mark.parametrize("unit", ["m²", "m^2"])
@pytest.mark.parametrize("typed", ["28 m²", "28 m^2", "28m2", "56/2 m²"])
def test_a_unit_with_a_power_is_read_however_it_is_typed(typed, unit):
    assert read_number(typed, unit).value == 28
