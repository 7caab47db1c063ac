"""Work that carries its deal is marked on the numbers that it was given."""

import re
from dataclasses import dataclass, replace

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from courseware.course.catalog import BUNDLED, Course
from courseware.course.deals import Deal
from courseware.course.variants import Poser
from courseware.files import InputError
from courseware.flow.events import Check, Predict
from courseware.flow.progress import progress_in
from courseware.flow.session import Session
from courseware.flow.store import Store
from courseware.grading.writing import answer_file, key_answers
from tests.grading.handing_in import command, graded, save
from tests.samples import FRAME, MAIN, lesson_with, load, pose

LOOSE = MAIN.replace('key = "price(T0, T1)"', 'key = "price(T0, T1)"\ntolerance = 0.003')
MOVED = next(v for v in map(str, range(99)) if pose(MAIN, v).redraws != pose(LOOSE, v).redraws)


@dataclass(frozen=True)
class Task:
    """A task on two values of its own and, if `shares`, one of the first task's."""

    number: int
    top: int
    sign: str
    shares: bool
    tolerance: float = 0.0005
    slip: str = ""
    rule: str = ""
    hint: bool = False


def lesson_text(tasks):
    values, rules, exercises = ['c = { value = 3, vary = "between(2, 9)" }'], [], []
    for task in tasks:
        a, b = f"a{task.number}", f"b{task.number}"
        values += [f'{a} = {{ value = 7, vary = "between(1, {task.top})" }}']
        values += [f'{b} = {{ value = 2, vary = "between(1, 9)" }}']
        rules += [task.rule.format(a=a, b=b)] if task.rule else []
        slip = f'{{ id = "s", value = "{task.slip.format(a=a, b=b)}", feedback = "No." }}'
        exercises += [
            "[[exercises]]",
            'hints = [{ after = 1, question = "How?" }]' if task.hint else "",
            f'[[exercises.tasks]]\nid = "q{task.number}"\nkind = "number"\nprompt = "?"',
            f'key = "{a} {task.sign} {b}{" + c" if task.shares else ""}"',
            f"tolerance = {task.tolerance}\nslips = [{slip if task.slip else ''}]",
        ]
    fixture = f'[fixtures.given]\nkind = "parameters"\nrequire = {rules}\n[fixtures.given.values]'
    return "\n".join([FRAME, fixture, *values, *exercises])


SLIPS = st.sampled_from(["", "{a} * 2", "{b} - {a}", "{a} / ({b} - 3)"])
RULES = st.sampled_from(["", "{a} > {b}", "{a} != {b}", "{a} + c > 8", "{b} != 3"])


def task_numbered(number):
    signs, tops = st.sampled_from("+-*/"), st.integers(6, 30)
    return st.builds(
        Task,
        st.just(number),
        tops,
        signs,
        st.booleans(),
        slip=SLIPS,
        rule=RULES,
        hint=st.just(False),
    )


@st.composite
def corrected(draw, ranges):
    """A lesson's tasks, and the same after a few corrections."""
    before = [draw(task_numbered(number)) for number in range(draw(st.integers(2, 5)))]
    after = list(before)
    changes = {"tolerance": st.sampled_from([0, 0.01, 1]), "slip": SLIPS, "rule": RULES}
    changes |= {"hint": st.just(True)} | ({"top": st.integers(6, 30)} if ranges else {})
    for turn in range(draw(st.integers(1, 4))):
        at, what = draw(st.integers(0, len(after) - 1)), draw(st.sampled_from([*changes, "+", "-"]))
        if what == "+":
            after.insert(at, draw(task_numbered(10 + turn)))
        elif what != "-":
            after[at] = replace(after[at], **{what: draw(changes[what])})
        elif any(task.number < 10 for task in after[:at] + after[at + 1 :]):
            del after[at]
    return before, after


def dealt(tasks, variant):
    try:
        return pose(lesson_text(tasks), variant)
    except InputError:
        assume(False)


PROPERTY = settings(max_examples=150, suppress_health_check=list(HealthCheck))
VARIANTS = st.sampled_from([None, *"abcdefghijklmnop"])


@given(corrected(ranges=True), VARIANTS)
@PROPERTY
def test_right_work_never_gets_a_low_mark(tmp_path, lessons, variant):
    problem = dealt(lessons[0], variant)
    text = answer_file(problem, {id: str(q.key) for id, q in problem.questions.items()})
    lesson = save(tmp_path / "lesson.toml", lesson_text(lessons[1]))
    result = graded(tmp_path / "a.toml", text, lesson=lesson)
    tops = {task.number: task.top for task in lessons[0]}
    if result.gate == "error":
        assert any(task.top != tops.get(task.number, task.top) for task in lessons[1])
        assert "can no longer be made" in result.errors[0].message
        assert result.score is None
    else:
        assert (result.gate, result.score) == ("met", result.max_score)


@given(corrected(ranges=False), VARIANTS, st.sets(st.integers(0, 4)))
@PROPERTY
def test_wrong_work_is_still_marked(tmp_path, lessons, variant, wrong):
    problem = dealt(lessons[0], variant)
    answers = {id: str(q.key + 50 * (int(id[1:]) in wrong)) for id, q in problem.questions.items()}
    lesson = save(tmp_path / "lesson.toml", lesson_text(lessons[1]))
    result = graded(tmp_path / "a.toml", answer_file(problem, answers), lesson=lesson)
    kept = {task.number for task in lessons[0]} & {task.number for task in lessons[1]}
    assert (result.score, result.max_score) == (len(kept - wrong), len(kept))


@given(corrected(ranges=True), VARIANTS)
@PROPERTY
def test_a_saved_pass_outlives_any_correction(lessons, variant):
    problem, store = dealt(lessons[0], variant), Store(None)
    dealt(lessons[1], variant)
    session = Session(problem.lesson, variant, store)
    session.send(Predict("this"))
    session.send(Check({id: str(q.key) for id, q in problem.questions.items()}))
    assert progress_in(load(lesson_text(lessons[1])), store).standing == "passed"


def test_saved_work_keeps_its_numbers_and_hands_them_in(tmp_path):
    store = Store(None)
    before = Session(load(MAIN), MOVED, store)
    before.send(Predict("4"))
    after = Session(load(LOOSE), MOVED, store).state
    assert key_answers(after.problem) == key_answers(before.state.problem)
    assert key_answers(after.problem) != key_answers(pose(LOOSE, MOVED))


def test_an_answer_on_numbers_that_are_gone_is_kept_and_not_called_wrong():
    store = Store(None)
    session = Session(load(MAIN), None, store)
    session.send(Predict("4"))
    session.send(Check({"price-1": "0.0053", "price-3": "0.054"}))
    later = Session(load(MAIN.replace("error = 0.300", "error = 0.400")), None, store)
    state = later.state
    assert (state.outdated, state.attempts["price-3"]) == ({"price-3"}, [])
    assert (state.accepted("price-1"), state.handed_in["price-3"]) == (True, "0.054")
    later.send(Check({"price-3": "0.1"}))
    assert (state.outdated, state.marks["price-3"].status) == (set(), "wrong")


SEVERAL = 'kind = "several"\noptions = [{ id = "fig", right = true }, "leek", "kale"]'
ORDER = 'kind = "ordering"\noptions = ["ant", "cat", "dog"]'
CHOICE = 'kind = "choice"\noptions = [{ id = "up", right = true }, "down"]'
GRID = 'kind = "grid"\ncolumns = "[a, b]"\noptions = [4, 6]\nkey = "column"'


@pytest.mark.parametrize(
    ("task", "old", "new", "gate"),
    [
        (SEVERAL, '"kale"', '"kale", { id = "plum", right = true }', "error"),
        (SEVERAL, '"kale"', '"kale", "cress"', "met"),
        (SEVERAL, '"fig"', '"figs"', "error"),
        (ORDER, '"dog"', '"dog", "whale"', "error"),
        (GRID, "[a, b]", "[b, a]", "error"),
        (GRID, "[a, b]", "[a, b, a]", "error"),
    ],
)
@pytest.mark.parametrize("others", [((), ()), ((), (CHOICE,)), ((CHOICE,), ())])
def test_changed_options_give_no_low_mark_and_lose_no_pass(tmp_path, task, old, new, gate, others):
    before, after = lesson_with(task, *others[0]), lesson_with(task.replace(old, new), *others[1])
    answers, session = key_answers(pose(before)), Session(load(before), None, Store(None))
    lesson = save(tmp_path / "lesson.toml", after)
    assert (
        graded(tmp_path / "a.toml", answer_file(pose(before), answers), lesson=lesson).gate == gate
    )
    session.send(Predict("this"))
    session.send(Check(answers))
    assert progress_in(load(after), session.store).standing == "passed"
    assert Session(load(after), None, session.store).state.marks["q1"].status != "wrong"


@pytest.mark.parametrize(("before", "after"), [((), (CHOICE,)), ((CHOICE,), ())])
def test_wrong_picks_are_marked_when_other_options_come_or_go(tmp_path, before, after):
    problem = pose(lesson_with(SEVERAL, ORDER, *before))
    answers = key_answers(problem) | {"q1": ("leek",), "q2": ("dog", "cat", "ant")}
    lesson = save(tmp_path / "lesson.toml", lesson_with(SEVERAL, ORDER, *after))
    assert graded(tmp_path / "a.toml", answer_file(problem, answers), lesson=lesson).score == 0


def test_a_corrected_key_regrades(tmp_path):
    slipped = MAIN.replace('key = "price(T1, T2)"', 'key = "T2.error - T1.error"')
    problem = pose(slipped, "Ada")
    result = graded(tmp_path / "a.toml", answer_file(problem, key_answers(problem)))
    assert [task.status for task in result.tasks] == ["correct", "wrong", "correct", "correct"]


def test_a_changed_experiment_is_an_error_and_a_new_title_is_not(tmp_path):
    text = (BUNDLED / "depth-limits.toml").read_text(encoding="utf-8")
    blank = answer_file(pose(text, "Ada"), {})
    for pattern, new, gate in [
        (r"\ntrain = ", "\ntrain = 1", "error"),
        ('\ntitle = "', '\ntitle = "A', "not-met"),
    ]:
        lesson = save(tmp_path / "lesson.toml", re.sub(pattern, new, text))
        assert graded(tmp_path / "a.toml", blank, lesson=lesson).gate == gate


def test_a_sheet_carries_deals_in_a_column(tmp_path):
    problem = pose(MAIN, MOVED)
    *prices, grid = key_answers(problem).values()
    code = str(Poser(problem.lesson).dealer.deal(problem)).upper().replace("-", " ")
    row = ",".join([MOVED, code, *prices, " ".join(grid)])
    sheet = f"learner,Deal,price-1,price-2,price-3,grid\n{row}\n"
    pins = {"lesson": save(tmp_path / "lesson.toml", LOOSE), "variant_per_learner": True}
    assert graded(tmp_path / "class.csv", sheet, **pins).score == 4


@pytest.mark.parametrize("new", ["other", "price-4"])
def test_a_task_with_no_column_was_not_asked_if_the_tasks_have_changed(tmp_path, new):
    problem = pose()
    *prices, grid = key_answers(problem).values()
    row = ",".join([str(Poser(problem.lesson).dealer.deal(problem)), *prices, " ".join(grid)])
    sheet = f"deal,price-1,price-2,price-3,grid\n{row}\n"
    lesson = save(
        tmp_path / "lesson.toml", MAIN.replace("price_3", "price_2").replace("price-3", new)
    )
    result = graded(tmp_path / "class.csv", sheet, lesson=lesson)
    assert (result.gate, result.score, result.max_score) == ("met", 3, 3)
    assert new in result.warnings[0]
    misspelt = sheet.replace("price-3", "prize-3")
    assert graded(tmp_path / "class.csv", misspelt, lesson="cost-complexity").score is None
    cut = re.sub("(?m)^price-[23] =.*", "", answer_file(problem, key_answers(problem)))
    assert graded(tmp_path / "a.toml", cut, lesson=lesson).score is None


def test_a_forms_grid_is_headed_by_the_numbers_that_were_dealt(tmp_path):
    problem = pose(MAIN, MOVED)
    *prices, grid = key_answers(problem).values()
    headings = [f"grid [{column}]" for column in problem.questions["grid"].form.columns]
    rows = [
        ["learner", "deal", "price-1", "price-2", "price-3", *headings],
        [MOVED, str(Poser(problem.lesson).dealer.deal(problem)), *prices, *grid],
    ]
    pins = {"lesson": save(tmp_path / "lesson.toml", LOOSE), "variant_per_learner": True}
    assert graded(tmp_path / "class.csv", "\n".join(map(",".join, rows)), **pins).score == 4


@pytest.mark.parametrize(
    ("lesson", "code"),
    [
        ("grow-a-tree", "jkfk-fmzj-yxgn-mvdv3-ypwb11"),
        ("prune-by-hand", "wxfb-dstb-ytnp7x0-whwz1x7-rnxz7"),
        ("fit-diagnosis", "scqq-vhnz-knbj-jbxz-dwgh-sxnw-qyjb-nrbg"),
        ("depth-limits", "xtwj-fgjh-yzrq-mctn-stqx"),
        ("instability", "dmrm-ybcb-zbkc-mgkz-kcxc-jnqp-psfn-zdtr"),
        ("cost-complexity", "dqns-tvbj-sdcs2-jshk0x2"),
        ("weakest-link", "zkjy-qgss-qbwk-xkmy-bvbm1-bgdm-hnnz-fqjt"),
        ("cp-tables", "dwqj-qnvv-hyvc-nnwf-jjbs-qdvj-xbcf-ptcw"),
        ("pruning-lab", "jsyq-yxcv-mmdq-wjsx-gkzh-bnzy-pvjd-trys-vdsq-jnjn-ktsf"),
        ("penguins", "jtxc-mjsq-fskj-mdxv-cbtc-ybjg-bkyx-dsdn-fshx-szvq-jmgc-pzdb-qsfp"),
        ("with-your-tools", "pqxp-rcvc-zjfp-wxkq"),
    ],
)
def test_deals_are_stored_and_so_never_change(lesson, code):
    poser = Poser(Course().lesson(lesson))
    assert str(poser.dealer.deal(poser.pose("3"))) == code


@pytest.mark.parametrize("code", ["12", "dqns-abcd", "-", "dqns-sdcs99999"])
def test_a_mistyped_deal_is_an_error(tmp_path, code):
    text = re.sub('deal = ".*"', f'deal = "{code}"', answer_file(pose(), {}))
    (fault,) = graded(tmp_path / "a.toml", text).errors
    assert ("mistyped" in fault.message, text.split("\n")[fault.line - 1][:4]) == (True, "deal")


def test_a_friends_deal_and_answers_earn_nothing(tmp_path):
    friend = pose(variant="Bob")
    text = answer_file(friend, key_answers(friend)).replace('"Bob"', '"Ada"')
    assert graded(tmp_path / "a.toml", text).score is None


def test_a_blank_file_of_the_lesson_as_written_serves_any_variant(tmp_path):
    answers = key_answers(pose(variant="Ada")) | {"price-1": "9"}
    assert graded(tmp_path / "a.toml", answer_file(pose(), answers), variant="Ada").score == 3


def test_a_misspelt_task_is_not_taken_for_a_removed_one(tmp_path):
    text = answer_file(pose(), key_answers(pose())).replace("price-2 =", "prize-2 =")
    assert "Did you mean price-2?" in graded(tmp_path / "a.toml", text).errors[0].message


@pytest.mark.parametrize(("variant", "status"), [("Ada", 0), ("practice-1", 2)])
def test_the_file_that_the_gate_asks_for_is_graded_as_it_stands(tmp_path, variant, status):
    problem = pose(variant=variant)
    file = save(tmp_path / "a.toml", answer_file(problem, key_answers(problem)))
    assert command(file, "--variant-per-learner").status == status


def test_every_lesson_is_dealt_again_from_its_code():
    for lesson in Course().contents[0]:
        poser = Poser(lesson)
        for variant in map(str, range(15)):
            problem = poser.pose(variant)
            again, changed = poser.pose_again(variant, Deal.read(str(poser.dealer.deal(problem))))
            assert ({name: n for name, n in again.redraws.items() if n}, changed) == (
                problem.redraws,
                [],
            )
