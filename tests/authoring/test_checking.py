import os
import re
import tracemalloc

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from courseware import workers
from courseware.authoring import requirements
from courseware.authoring.checking import check_file
from courseware.authoring.recovery import UNKNOWN
from courseware.course.catalog import BUNDLED
from courseware.grading import marking
from tests.authoring.lessons import (
    PRUNING,
    SMALL,
    TRIP,
    assert_faults,
    edited,
    faults_in,
    with_tasks,
)

KEY = 'key = "share"'
TASK = '[[exercises.tasks]]\nid = "ratio"'
CHOICE = '[[exercises.tasks]]\nid = "size"'
RUNG = "hints = [{ after = 2, answer = true }]"
SHARE = 'share = "top / bottom"'
MARK_TASK = (TASK, TASK.replace("\n", " # here\n"))
MARK_CHOICE = (CHOICE, CHOICE.replace("\n", " # here\n"))


@pytest.mark.parametrize("text", [SMALL, TRIP, PRUNING], ids=["small", "starter", "pruning"])
def test_a_sound_lesson_has_no_fault(tmp_path, text):
    assert faults_in(tmp_path, text, variants=200) == []


ONE_FAULT = {
    "Did you mean key?": [(KEY, 'answer = "share" # here')],
    "Did you mean prompt?": [('prompt = "What is the ratio?"', 'promt = "?" # here')],
    "Did you mean values?": [("[fixtures.given.values]", "[fixtures.given.valeus] # here")],
    "top of the file": [("[[exercises]]", 'carry = "Divide." # here\n[[exercises]]')],
    "just under [[exercises]]": [(KEY, f"{KEY}\nintro = 'Go.' # here")],
    "Did you mean number?": [('kind = "number"', 'kind = "numbr" # here')],
    "Did you mean parameters?": [('kind = "parameters"', 'kind = "parameter" # here')],
    "Did you mean share?": [(KEY, 'key = "shaer" # here')],
    "cannot be read": [(SHARE, 'share = "top / (bottom" # here')],
    "has no partner": [('"Divide."', '"Divide {top." # here')],
    "in a circle": [(SHARE, 'share = "share / 2" # here')],
    "already a task ratio": [('id = "size"', 'id = "ratio" # here')],
    "This key is typed": [(KEY, "key = 0.024 # here")],
    "cannot follow": [(KEY, 'key = "0.12 / 5" # here')],
    "Set after = 2 or less": [(RUNG, "hints = [{ after = 3, answer = true }] # here")],
    "before any attempt": [(RUNG, "hints = [{ after = 0, answer = true }] # here")],
    "order that they open": [
        (RUNG, 'hints = [{ after = 2, question = "?" },\n{ after = 1, answer = true }] # here')
    ],
    "Put the answer last": [
        (RUNG, 'hints = [{ after = 1, answer = true },\n{ after = 2, question = "?" }] # here')
    ],
    "0 passes": [MARK_TASK, (KEY, f"{KEY}\ntolerance = 0.5")],
    "Every option is right": [
        MARK_CHOICE,
        (RUNG, ""),
        ("'low' if top < 0.5 else 'high'", "['low', 'high', 'neither']"),
    ],
    "what really happens": [("[prediction]", "[prediction] # here"), ("share < top", "share < 0")],
    "Every option comes true": [("[prediction]", "[prediction] # here"), (">= top", ">= 0")],
    "slip same gives an answer that passes": [
        MARK_TASK,
        (KEY, KEY + '\nslips = [{ id = "same", value = "top / bottom", feedback = "No." }]'),
    ],
    "rule does not hold": [("labels =", 'require = ["bottom > 5"] # here\nlabels =')],
    "Widen the ranges": [
        ("labels =", 'require = ["top == 0.12 and top < 0.2"] # here\nlabels ='),
        ("between(0.1, 0.9", "between(0.2, 0.9"),
    ],
    "does not give the key": [(KEY, f'{KEY}\nfollows = "top" # here')],
    "Only a fixture or a picture": [('show = ["given"]', 'show = ["top"] # here')],
    "control character \\f": [('"Divide."', '"\\frac" # here')],
    "either question": [(RUNG, 'hints = [{ after = 1, question = "?" },\n{ after = 2 }] # here')],
    "without braces": [(SHARE, 'share = "{top} / bottom" # here')],
    "Write 20% as 0.2": [(SHARE, 'share = "20%" # here')],
    "write ==": [('"share < top" }', '"share = top" }'), ('top" }]', 'top" }] # here')],
    "Did you mean between?": [('"between(3, 9)" }', '"random(3, 9)" } # here')],
    "draws nothing": [('"between(3, 9)" }', "true } # here")],
    "For a range": [('vary = "between(3, 9)" }', "max = 9 } # here")],
    "formula in quotes": [('"between(3, 9)" }', "between(3, 9) } # here")],
    "move it under": [("labels =", "more = 2 # here\nlabels ="), ("Divide.", "{more}")],
    "single quotes too": [("'low' if top < 0.5 else 'high'\"", 'low" # here')],
    "LaTeX": [('"Divide."', "'\\sqrt{x}' # here")],
    'show = ["a_fixture"]': [('show = ["given"]', 'show = "given" # here')],
    "apostrophe": [('"Small"', "'Ohm's law' # here")],
    "Put a comma": [('["low", "high"', '["low"\n"high" # here\n')],
    "Upgrade": [("format = 1", "format = 2 # here")],
    "without quotes": [('title = "Small"', "title = Small # here")],
    "No lesson has the id": [("format = 1", 'format = 1\nneeds = ["nowhere"] # here')],
}


@pytest.mark.parametrize("words", ONE_FAULT)
def test_one_mistake_is_one_fault_at_its_line(tmp_path, words):
    assert_faults(tmp_path, SMALL, ONE_FAULT[words], words)


def test_no_fault_hides_another(tmp_path):
    changes = [
        ("format = 1", 'format = 1\nneeds = ["nowhere"] # here\nsumary = "" # here'),
        ('"Divide."', '"{top.leaves}" # here'),
        (SHARE, f'{SHARE}\nodd = "1 +" # here\nloop = "loop" # here\nring = "ring" # here'),
        ('intro = "Go on."', 'intro = "{odd} {loop} {top / bottom}" # here'),
        ('"What is the ratio?"', '"{botom}" # here'),
        (KEY, f'{KEY}\n[[exercises.tasks]]\nid = "x"\nkind = "number"\nweight = "1" # here'),
        ('weight = "1" # here', 'weight = "1" # here\nprompt = ""\nkey = "nothing" # here'),
        (RUNG, "hints = [{ after = 9, answer = true }] # here"),
    ]
    words = ["nowhere", "summary", "cannot be taken", "cannot be read", "loop → loop"]
    words += ["ring → ring", "key of ratio", "bottom", "plain number", "nothing", "can reach"]
    assert_faults(tmp_path, SMALL, changes, *words)


def test_faults_inside_a_misspelt_section_keep_their_lines(tmp_path):
    changes = [("[prediction]", "[predicton] # here"), ('"Will it shrink?"', '"{tp}" # here')]
    assert_faults(tmp_path, SMALL, changes, "Did you mean prediction?", "Did you mean top?")


def test_a_faulty_table_is_not_blamed_again_by_all_that_use_it(tmp_path):
    changes = [
        ("rows = [", "rows = [ # here"),
        ("leaves = 5", "leaves = 9"),
        ('"price(T2, T3)"', '"price(T2, T4)" # here'),
    ]
    assert_faults(tmp_path, PRUNING, changes, "fewer leaves", "Nothing is named T4")


def test_a_fault_in_many_variants_is_said_once_with_one_that_shows_it(tmp_path):
    change = ('"Divide."', '"{1 / (bottom - 3)}"')
    (fault,) = faults_in(tmp_path, SMALL, change, variants=200)
    first = int(fault.message.removeprefix("That divides by zero. (In variant ")[:-2])
    assert faults_in(tmp_path, SMALL, change, variants=first) == [fault]
    assert faults_in(tmp_path, SMALL, change, variants=first - 1) == []


def test_a_column_name_outside_its_column(tmp_path):
    changes = [('at each price?"', 'at {alpha}?" # here')]
    assert_faults(tmp_path, PRUNING, changes, "only within one row or column")


def test_the_text_that_follows_another_right_choice_is_tried(tmp_path):
    changes = [
        ("'low' if top < 0.5 else 'high'", "['low', 'high']"),
        (RUNG, ""),
        ('"Divide."', """"Divide."\nverdict = "{1 if size == 'low' else top / 0}" # here"""),
    ]
    assert_faults(tmp_path, SMALL, changes, "divides by zero")


def test_a_key_too_long_to_type_fails_its_own_grader(tmp_path):
    changes = [MARK_TASK, (KEY, 'key = "(1 + top / bottom / 7) ^ 90"\ntolerance = 0')]
    assert_faults(tmp_path, SMALL, changes, "fails its own grader")


def test_a_key_that_is_lost_in_the_answer_file_is_caught(tmp_path, monkeypatch):
    write = requirements.answer_file
    monkeypatch.setattr(requirements, "answer_file", lambda *x: write(*x).replace('= "0.', '= "9.'))
    assert_faults(tmp_path, SMALL, [MARK_TASK], "fails its own grader")


def test_a_blank_that_passes_is_caught(tmp_path, monkeypatch):
    monkeypatch.setattr(marking, "MISSING", marking.Mark("correct", "", credit=1))
    assert_faults(tmp_path, SMALL, [MARK_TASK], "blank answer")


def test_a_gate_with_nothing_required(tmp_path):
    optional = [(f'id = "{id}"', f'id = "{id}"\nrequired = false') for id in ("ratio", "size")]
    (fault,) = faults_in(tmp_path, SMALL, *optional)
    assert "pass a blank" in fault.message


def grid(columns):
    xs = f'xs = {{ value = [1, 9], vary = "{columns}" }}'
    return edited(SMALL, (SHARE, f"{SHARE}\n{xs}")) + (
        '[[exercises.tasks]]\nid = "grid"\nkind = "grid"\nprompt = "?"\ncolumns = "xs"\n'
        'options_from = [1, 2, 3, 9]\nkey = "column"\n'
    )


@pytest.mark.parametrize("variants", [1, 4, 30, 200])
def test_a_grid_answer_may_be_shared_by_a_quarter_and_no_more(tmp_path, variants):
    quarter, half = "[one_of(1, 2), one_of(3, 9)]", "[one_of(1, 2), 9]"
    assert faults_in(tmp_path, grid(quarter), variants=variants) == []
    (fault,) = faults_in(tmp_path, grid(half), variants=variants)
    assert "at most a quarter" in fault.message


def test_a_third_is_told_from_a_quarter(tmp_path):
    (fault,) = faults_in(tmp_path, grid("[one_of(1, 2, 3), 9]"), variants=200)
    assert "at most a quarter" in fault.message


def lesson_needing(folder, id, *needs, name=None):
    path = folder / f"{name or id}.toml"
    text = edited(SMALL, ('id = "small"', f'id = "{id}"\nneeds = {list(needs)}'))
    path.write_text(text, encoding="utf-8")
    return path


def test_prerequisites_are_sought_beside_the_file_and_then_in_the_course(tmp_path):
    lesson_needing(tmp_path, "first")
    (tmp_path / "broken.toml").write_text("id = ")
    path = lesson_needing(tmp_path, "second", "first", "broken", "cost-complexity")
    assert check_file(path, 0) == []
    (fault,) = check_file(path, 0, course=tmp_path)
    assert "No lesson has the id cost-complexity" in fault.message


def test_a_circle_of_prerequisites_is_blamed_only_on_its_members(tmp_path):
    first = lesson_needing(tmp_path, "a", "b")
    lesson_needing(tmp_path, "b", "c")
    lesson_needing(tmp_path, "c", "a")
    (fault,) = check_file(first, 0)
    assert (fault.line, "a → b → c → a" in fault.message) == (3, True)
    assert check_file(lesson_needing(tmp_path, "d", "a"), 0) == []


def test_two_files_with_one_id(tmp_path):
    lesson_needing(tmp_path, "a")
    (fault,) = check_file(lesson_needing(tmp_path, "a", name="copy"), 0)
    assert (fault.line, "a.toml has the id a too" in fault.message) == (2, True)


VALUES = ["", '""', "0", "-1", "true", "[]", "[1]", "{}", "[{}]", '"top"', '"{top}"', '"given"']


@settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from([SMALL, TRIP, PRUNING]), st.data())
def test_any_slips_of_the_hand_give_faults_and_never_a_crash(tmp_path, text, data):
    lines = text.splitlines()
    settable = [n for n, line in enumerate(lines) if line[:1].isalpha() or line[:1] == "["]
    for number in data.draw(st.lists(st.sampled_from(settable), min_size=1, max_size=3)):
        value = data.draw(st.sampled_from(VALUES))
        name = lines[number].partition("=")[0].strip("[] ").rpartition(".")[2]
        lines[number] = value and f"{name} = {value}"
    for fault in faults_in(tmp_path, "\n".join(lines), variants=2):
        assert 1 <= fault.line <= len(lines)
        assert "aside" not in fault.message


def test_a_tree_that_does_not_add_up(tmp_path):
    text = (BUNDLED / "weakest-link.toml").read_text(encoding="utf-8")
    changes = [("nodes = [", "nodes = [ # here"), ("cases = 100,", "cases = 101,")]
    assert_faults(tmp_path, text, changes, "Make them add up", variants=0)


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_fault_in_a_late_variant_is_the_same_when_cores_share_the_variants(tmp_path, monkeypatch):
    rare = ('"Divide."', '"{1 / (top - 0.1 + bottom - 4)}"')
    monkeypatch.setattr(workers, "WORTH_IT", float("inf"))
    alone = faults_in(tmp_path, SMALL, rare, variants=2000)
    (fault,) = alone
    assert int(re.search(r"In variant (\d+)", fault.message)[1]) > 22
    monkeypatch.setattr(workers, "WORTH_IT", 0)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    assert faults_in(tmp_path, SMALL, rare, variants=2000) == alone


def test_the_name_that_stands_for_a_faulty_formula_is_not_the_authors_to_use(tmp_path):
    assert_faults(tmp_path, SMALL, [(KEY, f'key = "{UNKNOWN}" # here')], "Nothing is named")


def test_a_faulty_task_is_never_suggested_under_a_name_that_it_does_not_have(tmp_path):
    changes = [MARK_TASK, ('id = "ratio"\n', ""), ('"Divide."', '"{qqq}" # here')]
    names = "Use one of: size, given, top, bottom, share."
    assert_faults(tmp_path, SMALL, changes, names, "id is missing")


def test_memory_grows_no_faster_than_the_tasks_of_an_exercise(tmp_path):
    def peak(count):
        tracemalloc.start()
        try:
            assert faults_in(tmp_path, with_tasks(count), variants=0) == []
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)  # The first run also builds the models.
    assert peak(160) < 5 * peak(40)


def test_a_task_of_no_known_kind_still_has_its_id_checked(tmp_path):
    changes = [('id = "size"\nkind = "choice"', 'id = "ratio" # here\nkind = "" # here')]
    assert_faults(tmp_path, SMALL, changes, "already a task ratio", "no kind")
