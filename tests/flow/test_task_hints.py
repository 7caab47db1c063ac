"""A task's own ladder."""

import pytest

from courseware.flow.events import Check, Predict, ReadHint, Restart
from courseware.flow.session import Refused
from courseware.flow.store import Store
from courseware.view.page import Place
from courseware.view.source import LocalSource
from tests.samples import lesson_with, load

OWN = '\nhints = [{ after = 1, question = "Own." }, { after = 2, answer = true }]'
SHARED = "[[exercises]]\nhints = [{ after = 1, answer = true }]"
FIRST, SECOND = 'kind = "number"\nkey = "a * 7"', 'kind = "number"\nkey = "q1 + b"'
RIGHT = Check({"q1": "42", "q2": "46"})


def working_on(*tasks, shared=False, store=None):
    text = lesson_with(*tasks)
    text = text.replace("[[exercises]]", SHARED) if shared else text
    source = LocalSource(load(text), None, store or Store(None))
    if not source.session.state.prediction:
        source.send(Predict("this"))
    return source


def fail_twice(source, task):
    for typed in "12":
        source.send(Check({task: typed}))


def read(source):
    return [hint for hint in source.view(Place("work")).body.hints if hint.read]


def test_it_opens_by_its_own_runs_and_shows_its_own_answer():
    source = working_on(FIRST + OWN, SECOND + OWN)
    fail_twice(source, "q1")
    with pytest.raises(Refused, match="So far: 0"):
        source.send(ReadHint("q2", 0))
    source.send(ReadHint("q1", 1))
    ((solution,),) = (hint.solutions for hint in read(source))
    assert solution.steps[-1] == "Answer: 42"
    source.send(Restart())
    source.send(Predict("this"))
    source.send(RIGHT)
    assert source.view().standing == "assisted"


def test_only_that_task_makes_a_pass_assisted():
    source = working_on(FIRST + OWN, SECOND)
    fail_twice(source, "q1")
    source.send(Check({"q1": "42"}))
    source.send(ReadHint("q1", 1))
    source.send(RIGHT)
    assert source.view().standing == "passed"


def test_steps_that_hold_an_open_tasks_key_wait_for_it():
    source = working_on(FIRST, SECOND + OWN)
    fail_twice(source, "q2")
    source.send(ReadHint("q2", 1))
    held = ("The steps would give away task 1.1, so do that first.", "Answer: 46")
    assert read(source)[0].solutions[0].steps == held
    source.send(Check({"q1": "42"}))
    assert "42 + 4" in read(source)[0].solutions[0].steps[0]


def test_every_event_in_the_view_reads_its_own_rung():
    source = working_on(FIRST + OWN, SECOND + OWN, shared=True)
    fail_twice(source, "q1")
    fail_twice(source, "q2")
    hints = source.view(Place("work")).body.hints
    assert [hint.task for hint in hints] == ["q1", "q1", "q2", "q2", ""]
    for count, hint in enumerate(hints, 1):
        source.send(hint.event)
        assert [each.name for each in read(source)] == [each.name for each in hints[:count]]


def test_a_stored_hint_stays_the_exercises_when_its_task_gains_hints():
    before = working_on(FIRST, SECOND, shared=True)
    before.send(Check({"q1": "42"}))
    before.send(ReadHint("q1", 0))
    after = working_on(FIRST + OWN, SECOND, shared=True, store=before.store)
    assert [hint.name for hint in read(after)] == ["The answer"]
    after.send(RIGHT)
    assert after.view().standing == "assisted"
