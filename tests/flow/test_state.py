import pytest

from courseware.flow.events import Carry, Check, Dealt, Draft, Predict, ReadHint, Restart, Visit
from courseware.flow.progress import Progress, fresh_variant, progress_in
from courseware.flow.session import Refused, Session
from courseware.flow.store import Store
from courseware.grading.writing import key_answers
from courseware.view.course_map import course_map
from courseware.view.work import work
from tests.samples import MAIN, RIGHT, lesson_with, load

QUESTION, ANSWER = ReadHint("price-1", 0, False), ReadHint("price-1", 1, True)


@pytest.fixture
def session():
    session = Session(load(MAIN), None, Store(None))
    session.send(Predict("3"))
    return session


def miss(session, times):
    for number in range(times):
        session.send(Check({"price-1": f"0.7{number}"}))


def test_work_is_shut_until_a_prediction_which_then_binds():
    session = Session(load(MAIN), None, Store(None))
    for event in (Visit("work"), Check(RIGHT)):
        with pytest.raises(Refused, match="prediction first"):
            session.send(event)
    session.send(Predict("3"))
    with pytest.raises(Refused, match="cannot be changed"):
        session.send(Predict("4"))
    assert session.state.prediction == "3"


def test_empty_unreadable_and_repeated_answers_cost_nothing(session):
    for raw in ["0.026", "0.026", "26/1000", "2.6%", "", "oops"]:
        session.send(Check({"price-2": raw}))
    session.send(Check({"grid": ("T0", "", "", "")}))
    assert session.state.runs == [1]
    assert len(session.state.attempts["price-2"]) == 1


def test_one_check_of_many_answers_is_one_run(session):
    session.send(Check({"price-1": "1", "price-2": "2", "price-3": "0.054"}))
    assert (session.state.runs, session.state.tally(0)) == ([1], (1, 4))


def test_rungs_open_by_count_and_are_read_on_request(session):
    miss(session, 2)
    with pytest.raises(Refused, match=r"after 3 evaluated runs\. So far: 2"):
        session.send(QUESTION)
    miss(session, 3)
    assert [not rung.why_shut for rung in session.state.rungs(0)] == [True, False]
    assert work(session.state, 0, lambda _: ()).hints[0].text == ""
    session.send(QUESTION)
    assert "how many leaves" in work(session.state, 0, lambda _: ()).hints[0].text


def test_an_accepted_answer_stays_accepted(session):
    session.send(Check(RIGHT))
    session.send(Check({"price-1": "9"}))
    session.send(Draft({"price-1": "9"}))
    assert (session.state.standing, session.state.handed_in) == ("passed", RIGHT)


def test_reveal_verdict_and_carry_wait_for_the_work(session):
    state = session.state
    (reveal,) = state.lesson.exercises[0].reveals
    assert "tasks 1.1, 1.2 and 1.3" in state.why_waiting(reveal)
    session.send(Check(RIGHT | {"grid": ("T1",) * 4}))
    assert state.why_waiting(reveal) is None
    assert (state.verdict, state.unmet, state.why_shut("gate")) == (None, ["grid"], None)
    with pytest.raises(Refused, match=r"task 1\.4"):
        session.send(Carry("Mine."))
    session.send(Check(RIGHT))
    session.send(Carry("Mine."))
    assert (state.verdict.agreed, state.takeaway) == (False, "Mine.")


def test_only_new_numbers_undo_an_assisted_pass(session):
    miss(session, 5)
    session.send(ANSWER)
    session.send(Check(RIGHT))
    assert session.state.standing == "assisted"
    for event in (Restart(), Predict("4"), Check(RIGHT)):
        session.send(event)
    lesson, store = session.state.lesson, session.store
    assert progress_in(lesson, store).standing == "assisted"
    again = Session(lesson, fresh_variant(lesson, store), store)
    again.send(Predict("4"))
    again.send(Check(key_answers(again.state.problem)))
    assert progress_in(lesson, store).standing == "passed"


def test_reading_the_answer_after_passing_is_no_help(session):
    miss(session, 5)
    session.send(Check(RIGHT))
    session.send(ANSWER)
    assert session.state.standing == "passed"


def test_starting_over_keeps_the_history(session):
    miss(session, 3)
    session.send(Restart())
    assert (session.state.runs, session.state.prediction) == ([0], None)
    kinds = [type(event) for _, event in session.store.events("cost-complexity", None)]
    assert kinds == [Dealt, Predict, Check, Check, Check, Restart]


def test_a_corrected_lesson_regrades_old_work(session):
    session.send(Check(RIGHT | {"price-3": "0.055"}))
    assert session.state.unmet == ["price-3"]
    corrected = load(MAIN.replace("error = 0.300", "error = 0.302"))
    assert Session(corrected, None, session.store).state.standing == "passed"


def test_the_overview_says_why_and_what_is_next():
    def lesson(name, extra=""):
        text = lesson_with('kind = "number"\nkey = "a"')
        return load(extra + text.replace("sample", name).replace("Sample", name.upper()))

    needs = 'needs = ["a"]\n'
    lessons = [lesson("a"), lesson("b", needs + "optional = true"), lesson("c", needs)]
    assert [(e.open, e.next) for e in course_map(lessons, {})] == [(1, 1), (0, 0), (0, 0)]
    later = course_map(lessons, {"a": Progress("assisted")})
    assert [entry.next for entry in later] == [False, False, True]
    assert later[2].reason == "Open, because you passed A."
