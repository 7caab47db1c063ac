"""Every view of every lesson is plain data, and holds nothing that is still shut."""

import json
from dataclasses import FrozenInstanceError

import pytest

from courseware.course.catalog import Course
from courseware.flow.events import Carry, Check, Predict, ReadHint
from courseware.flow.session import Refused
from courseware.flow.store import Store
from courseware.grading.writing import key_answers
from courseware.view.data import Writer, as_data
from courseware.view.handout import handout
from courseware.view.page import Place
from courseware.view.source import LocalSource
from tests.cli.test_no_keys import VARIANTS, bad_answers, keys_in
from tests.samples import MAIN, RIGHT, load

LESSONS = {lesson.id: lesson for lesson in Course().contents[0]}
STAGES = ("brief", "commit", "work", "verdict", "gate", "carry")


def texts(data):
    """Every text in a view, without the numbers that place its figures."""
    if isinstance(data, dict | list):
        return [
            t for each in (data.values() if isinstance(data, dict) else data) for t in texts(each)
        ]
    return [data] if isinstance(data, str) else []


def everything(source):
    """All that can be seen now, by asking for every place, shut or not."""
    count = len(source.lesson.exercises)
    places = [Place(s, n) for s in STAGES for n in range(count if s == "work" else 1)]
    return "\n".join(texts(json.loads(json.dumps([as_data(source.view(p)) for p in places]))))


def shut_texts(state):
    """The words of each hint that is not read, and of all that waits for an answer."""
    lesson, text = state.lesson, state.problem.text
    if state.unmet:
        yield from map(text, (lesson.verdict, lesson.carry))
    for number, exercise in enumerate(lesson.exercises):
        for hint, rung in zip(exercise.hints, state.rungs(number), strict=True):
            yield "" if rung.read else text(hint.question)
        yield from (text(each.text) for each in exercise.reveals if state.why_waiting(each))
        if state.why_waiting(exercise) or state.why_shut("work"):
            yield text(exercise.intro)
        yield from (
            f"Answer: {state.problem.questions[t.id].echo(state.problem.questions[t.id].key)}\n"
            for t in exercise.tasks
            if t.graded
        )


def secret(task, state):
    """A lab's tasks are to read its results, which are on show once the work is open."""
    measured = state.lesson.task_sources[task] & state.lesson.slow
    return not state.accepted(task) and not (measured and state.prediction)


def steps(source):
    """Works a lesson as a learner would, wrong before right, and stops at each step."""
    state = source.session.state
    yield "opened"
    if state.problem.prediction:
        source.send(Predict(next(iter(state.problem.prediction.options))))
    for number, exercise in enumerate(state.lesson.exercises):
        ids = [task.id for task in exercise.tasks if task.graded]
        wrong, keys = bad_answers(state.problem)[0], key_answers(state.problem)
        source.send(Check({id: wrong[id] for id in ids}))
        yield f"wrong in {number}"
        source.send(Check({id: keys[id] for id in ids}))
    yield "passed"
    source.send(Carry("Mine."))
    yield "carried"


@pytest.mark.parametrize("id", LESSONS)
def test_no_view_holds_a_key_or_anything_shut(id):
    """A given may equal a key by chance, but not in every variant."""
    lesson, always = LESSONS[id], {}
    for variant in VARIANTS:
        source = LocalSource(lesson, variant, Store(None))
        state = source.session.state
        for step in steps(source):
            seen = everything(source)
            assert not [each for each in shut_texts(state) if each and each in seen]
            found = {task for task in keys_in(seen, state.problem) if secret(task, state)}
            always[step] = always.get(step, found) & found
        assert state.standing == "passed"
    assert not {step: found for step, found in always.items() if found}


def test_the_search_finds_what_has_been_opened():
    source = LocalSource(load(MAIN), "Ada", Store(None))
    source.send(Predict("4"))
    for number in range(5):
        source.send(Check({"price-1": f"0.7{number}"}))
    shut = [each for each in shut_texts(source.session.state) if each]
    source.send(ReadHint("grid", 0))
    source.send(ReadHint("grid", 1))
    seen = everything(source)
    assert keys_in(seen, source.session.state.problem) >= {"price-2", "price-3"}
    assert sum(each in seen for each in shut) == 5


@pytest.mark.parametrize("id", LESSONS)
def test_a_handout_is_plain_data(id):
    view = handout(LocalSource(LESSONS[id], None, Store(None)).session.state.problem)
    assert json.loads(json.dumps(as_data(view)))["lesson"] == id
    with pytest.raises(FrozenInstanceError):
        view.title = ""


def test_a_writer_that_is_used_again_writes_what_a_new_one_would():
    writer = Writer()
    for variant in VARIANTS[:2]:
        source = LocalSource(load(MAIN), variant, Store(None))
        for _ in steps(source):
            for page in (source.view(Place(stage)) for stage in ("verdict", "work", "work")):
                assert writer.json(page) == Writer().json(page)


def test_anything_but_plain_data_is_refused():
    with pytest.raises(TypeError):
        as_data([load(MAIN)])


@pytest.fixture
def source():
    source = LocalSource(load(MAIN), None, Store(None))
    source.send(Predict("4"))
    return source


def test_a_check_takes_in_the_other_answers_that_have_changed(source):
    source.send(Check({"price-1": "9", "price-2": "0.013"}))
    work = source.view(Place("work")).body
    typed = {"price-1": "9", "price-2": "1", "price-3": "2", "grid": ("",) * 4}
    assert work.check("grid", typed).answers == {"price-3": "2", "grid": ("",) * 4}


def test_navigation_passes_over_what_is_shut(source):
    gate = source.view(source.view(Place("work")).next)
    assert (gate.place, gate.next, gate.onward.place) == (Place("gate"), None, Place("work"))
    assert source.view(Place("carry")).place == Place("work")
    source.send(Check(RIGHT))
    assert source.view(Place("work")).onward == ("See the verdict", Place("verdict"))


def test_only_an_experiment_that_was_shown_can_be_run():
    source = LocalSource(LESSONS["depth-limits"], None, Store(None))
    with pytest.raises(Refused):
        source.run("0" * 16, {}, lambda _: None)


def test_a_page_names_tasks_by_number():
    source = LocalSource(Course().lesson("cp-tables"), None, Store(None))
    source.send(Predict("pure"))
    source.send(Check({"root-errors": "60", "drop": "0.6", "cp": "0.2"}))
    task = source.view(Place("work")).body.tasks[2]
    assert task.number == "1.3"
    assert "your answer to task 1.2, which is wrong" in task.feedback
    assert source.view(Place("gate")).body.still_missing.startswith("Still missing: 1.2, 1.3,")
