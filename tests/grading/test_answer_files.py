import io
import json
from fractions import Fraction

import pytest

import courseware
from tests.grading.handing_in import LESSON, answer_text, graded, save
from tests.samples import RIGHT, lesson_with


@pytest.fixture
def file(tmp_path):
    return tmp_path / "ada.toml"


@pytest.mark.parametrize(
    ("status", "written"),
    [
        *(("correct", each) for each in ("0.0125", "0.0135", "1.3e-2", "0.01_3", "+0.013")),
        *(("correct", f'"{each}"') for each in (".013", " 0.013 ", "0,013", "1.3%", "13/1000")),
        ("correct", '"α = 0.013"'),
        ("correct", '"(0.192 − 0.166) ÷ 2"'),
        *(("wrong", each) for each in ("0.01351", "0.01350000000000000001", "13", "0")),
        *(("unreadable", each) for each in ("nan", "inf", "-inf", "true", "1e-960000000")),
        *(("unreadable", each) for each in ("2027-11-12", "07:32:00", "{a = 1}", "[[1]]", "[1]")),
        *(("unreadable", f'"{each}"') for each in ("16,000", "3-e10", "1/0", "9**9**9", "1_3")),
        *(("unreadable", f'"{each}"') for each in ("price(T1, T2)", "T1.error", "1" * 201)),
        pytest.param("unreadable", "0x" + "f" * 5000, id="huge"),
        *(("missing", each) for each in ('""', '"  "', "[]", None)),
    ],
)
def test_one_answer_affects_only_its_task(file, status, written):
    result = graded(file, answer_text({"price-2": written}))
    assert [task.status for task in result.tasks] == ["correct", status, "correct", "correct"]
    assert (result.gate, result.score) == (("met", 4) if status == "correct" else ("not-met", 3))


@pytest.mark.parametrize("typed", ["[/", "R[t]", "<b>", "0.0130"])
def test_an_answer_is_kept_as_typed(file, typed):
    assert graded(file, answer_text({"price-2": f'"{typed}"'})).tasks[1].given == typed


def test_a_bare_number_keeps_its_digits(file):
    assert graded(file, answer_text({"price-2": "0.01300"})).tasks[1].given == "0.01300"


def test_json_has_the_same_shape(tmp_path):
    answers = (
        '"price-1": 0.005833, "price-2": null, "price-3": NaN, "grid": ["t0"," T1 ","T2","T3"]'
    )
    text = f'{{"lesson": "{LESSON}", "learner": 7, "variant": null, "answers": {{{answers}}}}}'
    result = graded(tmp_path / "a.json", text)
    assert [task.status for task in result.tasks] == ["correct", "missing", "unreadable", "correct"]
    assert result.learner == "7"


def test_windows_habits_change_nothing(tmp_path):
    text = "\ufeff" + answer_text(learner="Zoë").strip().replace("\n", "\r\n")
    result = graded(tmp_path / "réponses" / "Zoë.TOML", text)
    assert (result.gate, result.learner) == ("met", "Zoë")


def test_whole_numbers_serve_as_text(file):
    result = graded(file, answer_text(learner=12, variant=7, prediction=4))
    assert (result.learner, result.variant, result.prediction.given) == ("12", "7", "4")


@pytest.mark.parametrize(
    ("path", "name"), [("ada.toml", "ada"), ("ada/answers.toml", "ada/answers")]
)
def test_the_file_names_a_learner_who_gave_no_name(tmp_path, path, name):
    result = graded(tmp_path / path, answer_text(learner=" "))
    assert (result.learner, result.name) == (None, name)


@pytest.mark.parametrize(
    "text",
    [
        answer_text({"price-2": "1"}, gate="met", score=4),
        answer_text({"price-2": "1", "gate": '"met"', "score": "4"}),
    ],
)
def test_claimed_marks_are_never_believed(file, text):
    result = graded(file, text)
    assert (result.gate, result.score, len(result.warnings)) == ("not-met", 3, 2)


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        (answer_text({"price-2": ".013"}), 4, 'Write price-2 = ".013"'),
        (answer_text({"price-2": "0,013"}), 4, 'Write price-2 = "0,013"'),
        (answer_text({"price-2": "13/1000"}), 4, 'Write price-2 = "13/1000"'),
        (answer_text() + "price-1 = 1", 7, "price-1 is given twice"),
        (answer_text({"price-1": None, "prce-1": "1"}), 6, "prce-1. Did you mean price-1?"),
        (answer_text({"learner": '"Ada"'}), 7, "Move it above [answers]"),
        (answer_text(varient="a"), 2, "Did you mean variant?"),
        (answer_text(learner=["Ada"]), 2, "learner must be text"),
        ("learner = 007\n" + answer_text(), 1, 'Write learner = "007"'),
        (answer_text(lesson="cost-complexty"), 1, "Did you mean cost-complexity?"),
        (answer_text(lesson=None), 1, "No lesson is named"),
        (f'lesson = "{LESSON}"\nanswers = 3', 2, "Write [answers]"),
        ("", 1, "holds no answers"),
        (lesson_with('kind = "text"'), 1, "This is a lesson"),
        pytest.param(answer_text() + "#" * 2**20, None, "1 MB", id="large"),
        pytest.param("a = " + "[" * 5000, None, "nested too deeply", id="deep"),
        pytest.param("a = " + "9" * 5000, None, "too large", id="long"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_a_broken_file_is_told_its_line_and_cure(file, text, line, said):
    result = graded(file, text)
    (fault,) = result.errors
    assert (result.gate, result.score, fault.file, fault.line) == ("error", None, str(file), line)
    assert said in fault.message


def test_an_answer_file_cannot_name_a_lesson_by_path(tmp_path):
    easy = save(tmp_path / "easy.toml", lesson_with('kind = "number"\nkey = 1'))
    for name in (str(easy), str(easy.with_suffix(""))):
        text = json.dumps({"lesson": name, "answers": {"q1": 1}})
        assert "No lesson has this id" in graded(tmp_path / "a.json", text).errors[0].message


def sample(tmp_path, tasks, answers, **about):
    lesson = save(tmp_path / "lesson.toml", lesson_with(*tasks))
    text = json.dumps({"answers": answers} | about)
    return graded(tmp_path / "ada.json", text, lesson=lesson)


def test_ten_tenths_are_exactly_full_marks(tmp_path):
    tasks = [f'kind = "number"\nkey = {n}\nweight = 0.1' for n in range(1, 11)]
    result = sample(tmp_path, tasks, {f"q{n}": n for n in range(1, 11)})
    assert result.score == result.max_score == 1
    assert json.dumps(result.as_dict()["score"]) == "1"


def test_part_credit_counts_in_the_score_and_never_meets_the_gate(tmp_path):
    first = 'kind = "number"\nkey = "a"\nrequired = false'
    result = sample(
        tmp_path, [first, 'kind = "number"\nkey = "q1 * 2"\nweight = 3'], {"q1": 5, "q2": 10}
    )
    assert (result.gate, result.score, result.max_score) == ("not-met", Fraction(3, 2), 4)


def test_words_are_kept_and_not_marked(tmp_path):
    tasks = ['kind = "number"\nkey = 1', 'kind = "text"']
    result = sample(tmp_path, tasks, {"q1": 1, "q2": "Because."}, takeaway="So.", prediction="that")
    assert (result.gate, result.max_score) == ("met", 1)
    printed = result.as_dict()
    assert (printed["texts"], printed["takeaway"]) == ({"q2": "Because."}, "So.")
    assert printed["prediction"] == {"given": "that", "held": False}


def test_a_prediction_that_is_no_option_costs_nothing(file):
    result = graded(file, answer_text(prediction="perhaps"))
    assert (result.gate, result.prediction.held, len(result.warnings)) == ("met", None, 1)


def test_a_fault_in_the_lesson_is_an_error_and_not_a_mark(tmp_path):
    result = sample(tmp_path, ['kind = "number"\nkey = "a / (b - 4)"'], {"q1": 1})
    assert (result.gate, result.tasks) == ("error", ())
    assert result.errors[-1].file.endswith("lesson.toml")


def test_a_grid_alone_is_graded(file):
    result = graded(file, answer_text({id: None for id in RIGHT if id != "grid"}))
    assert [task.status for task in result.tasks] == ["missing"] * 3 + ["correct"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["a.toml", "a.json", "toml", "json", "-"])
def test_what_powershell_writes_is_graded(tmp_path, monkeypatch, name, encoding):
    as_json = json.dumps({"lesson": LESSON, "learner": "Łucja", "answers": RIGHT})
    text = as_json if "json" in name else answer_text(learner="Łucja")
    data = f"\ufeff{text}".replace("\n", "\r\n").encode(encoding)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    (result,) = courseware.grade(name if name == "-" else save(tmp_path / name, data))
    assert (result.learner, result.gate) == ("Łucja", "met")
