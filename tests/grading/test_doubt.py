"""Work with no deal: a low mark only where it is sure which numbers it answers."""

import json
import random

import pytest

import courseware
from courseware.grading.marking import mark_one
from courseware.grading.writing import key_answers
from tests.grading.handing_in import LESSON, answer_text, graded, save
from tests.grading.test_deals import LOOSE
from tests.samples import MAIN, lesson_with, pose


def sheet(rows, header="learner"):
    lines = [f"{header},price-1,price-2,price-3,grid"]
    for who, answers in rows:
        *prices, grid = answers.values()
        lines.append(",".join([who, *prices, " ".join(grid)]))
    return "\n".join(lines)


def key(variant, text=MAIN):
    return key_answers(pose(text, variant))


def test_a_wider_tolerance_fails_nobody(tmp_path):
    file = save(tmp_path / "a.csv", sheet((f"s{n}", key(f"s{n}")) for n in range(60)))
    pins = {"lesson": save(tmp_path / "lesson.toml", LOOSE), "variant_per_learner": True}
    results = courseware.grade(file, **pins)
    assert {result.gate for result in results} == {"met", "error"}
    # The error's own cure works.
    doubted = [(r.learner, r.errors[0].message.split()[-1][:-1]) for r in results if r.errors]
    save(file, sheet(((f"{who},{deal}", key(who)) for who, deal in doubted), "learner,deal"))
    assert {result.score for result in courseware.grade(file, **pins)} == {4}


@pytest.mark.parametrize(
    ("dealt", "typed"),
    [
        ("s3", "S3"),
        ("ivarga", "#ivarga"),
        ("#ivarga", "ivarga"),
        ("0012140", "12140"),
        ("12140", "12140.0"),
        ("Sean O'Neil", "Sean O’Neil"),
        ("Sean O’Neil", "Sean O'Neil"),
        ("Jose", "José"),
        ("José", "Jose"),
        ("Anna Müller", "Anna Muller"),
        ("O'Brien", "OBrien"),
        ("OBrien", "O'Brien"),
        ("McDonald", "mcdonald"),
        ("ada", "ada\u200b"),
        ("s123", "ｓ１２３"),
        ("Anne-Marie", "Anne–Marie"),
        ("00000123", "123"),
        ("Ada Lovelace", "ada lovelace"),
    ],
)
def test_another_spelling_is_named(tmp_path, dealt, typed):
    answers = key(dealt) | {"price-2": "0.9"}
    result = graded(tmp_path / "a.csv", sheet([(typed, answers)]), variant_per_learner=True)
    assert (result.score, f"fit the variant {dealt}," in result.errors[0].message) == (None, True)


def test_a_variant_handed_out_by_another_column_is_named(tmp_path):
    text = sheet([("17,ada@uni.example", key("ada@uni.example"))], "student id,email")
    result = graded(tmp_path / "a.csv", text, variant_per_learner=True)
    assert "fit the variant ada@uni.example" in result.errors[0].message


@pytest.mark.parametrize(
    ("name", "code_page", "gate"),
    [
        ("Łukasz Dvořák", "cp1250", "error"),
        ("Łukasz", "cp1252", "error"),
        ("Иван", "cp1251", "error"),
        ("José", "cp1252", "met"),
    ],
)
def test_a_name_in_another_code_page(tmp_path, name, code_page, gate):
    data = sheet([(name, key(name))]).encode(code_page, errors="replace")
    result = graded(tmp_path / "a.csv", data, variant_per_learner=True)
    assert result.gate == gate
    assert all("CSV UTF-8" in fault.message for fault in result.errors)


@pytest.mark.parametrize("code_page", ["cp1252", "mac_roman", "latin-1"])
@pytest.mark.parametrize("name", ["Michał", "Şule", "Иван", "José", "王伟", "Γιώργος"])
def test_a_name_that_was_garbled_before_it_was_saved(tmp_path, name, code_page):
    text = sheet([(name.encode().decode(code_page, "replace"), key(name))])
    result = graded(tmp_path / "a.csv", text, variant_per_learner=True)
    assert (result.score, "misread" in result.errors[0].message) == (None, True)


@pytest.mark.parametrize("name", ["Åsa", "JOÃO", "Þórður", "Žofie", "D’Arcy", "Gal·la", "Nguyễn"])
def test_a_name_with_accents_is_not_taken_for_garbled(tmp_path, name):
    text = sheet([(name, dict.fromkeys("abc", "9") | {"grid": ["T0"] * 4})])
    assert graded(tmp_path / "a.csv", text, variant_per_learner=True).gate == "not-met"


def test_two_answers_in_three_may_show_a_draw_that_a_new_rule_turns_down(tmp_path):
    tasks = [f'kind = "number"\nkey = "a * {factor}"' for factor in (2, 3, 5)]
    old = lesson_with(*tasks, values='a = { value = 900, vary = "between(100, 999)" }')
    new = old.replace('"parameters"', '"parameters"\nrequire = ["a > 500"]')
    variant = next(v for v in "abcdefgh" if key(v, old) != key(v, new))
    text = json.dumps({"variant": variant, "answers": key(variant, old) | {"q1": "7"}})
    result = graded(tmp_path / "a.json", text, lesson=save(tmp_path / "lesson.toml", new))
    assert "fit other numbers" in result.errors[0].message


def test_plainly_wrong_work_is_marked(tmp_path):
    rng, rows = random.Random(0), []
    for number in range(150):
        questions = pose(variant=f"S{number}").questions
        answers = key(f"S{number}")
        for id in rng.sample(["price-1", "price-2", "price-3"], rng.randint(1, 3)):
            answers[id] = questions[id].write(rng.choice(questions[id].common_slips)[1])
        rows.append((f"S{number}", answers))
    results = courseware.grade(save(tmp_path / "a.csv", sheet(rows)), variant_per_learner=True)
    assert {result.gate for result in results} == {"not-met"}


def test_an_answer_to_a_removed_task_is_passed_over(tmp_path):
    result = graded(tmp_path / "a.toml", answer_text({"gone": "1"}))
    assert (result.score, "no task gone" in result.warnings[0]) == (4, True)


def test_a_cell_that_the_spreadsheet_destroyed_leaves_no_score(tmp_path):
    text = sheet([("Ada", key(None) | {"price-1": "2-Mar"})])
    result = graded(tmp_path / "a.csv", text, lesson=LESSON)
    assert (result.gate, result.score, result.tasks[0].status) == ("error", None, "unreadable")


@pytest.mark.parametrize(
    ("key", "typed", "credit"),
    [
        ("q1 - q2", (0, 0, 0), 0),
        ("q1 - q2", (7, 7, 0), 0),
        ("(q1 + q2) / 2", (1, 1, 1), 0),
        ("q1 * q2", (0, 4, 0), 0),
        ("q1 * q1 / q2", (4, 4, 4), 0),
        ("q1 - q2", (9, 2, 7), 0.5),
        ("q1 - q2", (9, 4, 5), 0.5),
    ],
)
def test_a_filler_earns_no_follow_through(tmp_path, key, typed, credit):
    tasks = [f'kind = "number"\nkey = "{each}"' for each in ("a", "b", key)]
    lesson = save(tmp_path / "lesson.toml", lesson_with(*tasks))
    text = json.dumps({"answers": dict(zip(("q1", "q2", "q3"), typed, strict=True))})
    assert graded(tmp_path / "a.json", text, lesson=lesson).tasks[2].score == credit


@pytest.mark.parametrize("key", ["0.004", "0.0053", "0.25", "0.6", "400", "-4", "8"])
def test_no_slip_hands_over_the_key_on_one_digit(key):
    question = pose(lesson_with('kind = "number"\nkey = "a"', values=f"a = {key}")).questions["q1"]
    for typed in map(str, range(1, 10)):
        assert mark_one(question, typed).slip in (None, "early-rounding")
    for typed in ("0.4", "0.04", "40", "4/1", "0.50"):
        assert mark_one(question, typed).slip not in ("scale", "percentage-points", "inverted")


RANGES = (
    'a = { value = 500, vary = "between(100, 900)" }\nb = { value = 7, vary = "between(2, 9)" }'
)
TWO = lesson_with('kind = "number"\nkey = "a * 3"', 'kind = "number"\nkey = "b + 1"', values=RANGES)


def graded_class(tmp_path, answers, text=TWO):
    rows = [f"s{n},{','.join(each.values())}" for n, each in enumerate(answers)]
    file = save(tmp_path / "a.csv", "\n".join(["learner,q1,q2", *rows]))
    pins = {"lesson": save(tmp_path / "lesson.toml", text), "variant_per_learner": True}
    return courseware.grade(file, **pins)


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("100, 900", "100, 950"),
        lambda text: text.replace("100, 900", "300, 700"),
        lambda text: text.replace("a = {", "c = {").replace('"a * 3"', '"c * 3"'),
    ],
)
@pytest.mark.parametrize("size", [7, 20])
def test_a_class_on_a_changed_range_or_name_gets_no_low_mark(tmp_path, edit, size):
    results = graded_class(tmp_path, [key(f"s{n}", TWO) for n in range(size)], edit(TWO))
    assert {result.score for result in results} <= {None, 2}
    assert any("as it was" in result.errors[0].message for result in results if result.errors)


@pytest.mark.parametrize(
    "spoil",
    [lambda key, n: key + 17, lambda key, n: 1000, lambda key, n: key + (n % 2) * (n - 10)],
)
def test_a_class_that_is_plainly_wrong_is_marked(tmp_path, spoil):
    keys = [key(f"s{n}", TWO) for n in range(20)]
    answers = [each | {"q1": str(spoil(int(each["q1"]), n))} for n, each in enumerate(keys)]
    assert None not in {result.score for result in graded_class(tmp_path, answers)}
