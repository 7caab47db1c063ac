"""A sitting, as the screens see it."""

import json

import pytest

from courseware.course.catalog import Course
from courseware.flow.events import Carry, Check, Draft, Predict, ReadHint, Restart, Visit
from courseware.flow.practice.exercises import exercises_of
from courseware.flow.practice.planning import seconds_for
from courseware.flow.session import Refused, Session
from courseware.view.data import as_data
from courseware.view.page import Place, Reveal
from courseware.view.sitting import SittingSource
from tests.practice.learners import bundled, memories, pass_all, practising, right, sit
from tests.practice.variety import varieties
from tests.samples import FRAME, load

MAIN = "cost-complexity"
CHAIN = (
    FRAME.replace("Brief.", "A cart carries {mass} kg.")
    + """
[fixtures.given]
kind = "parameters"
values.mass = { value = 37, vary = "between(111, 999)" }
values.carts = { value = 3, vary = "between(3, 9)" }
[[exercises]]
title = "Load"
intro = "There are {carts} carts."
tasks = [{ id = "load", kind = "number", prompt = "What do *all* carry?", key = "mass * carts" }]
[[exercises]]
title = "Toll"
after = ["load"]
tasks = [
  { id = "toll", kind = "number", prompt = "What is the toll, at 7 a kg?", key = "7 * load" },
  { id = "why", kind = "text", prompt = "Why?" },
]
"""
)


def drilling(lesson=MAIN, exercise="price-1"):
    practice = pass_all(practising(lesson))
    sitting = practice.begin("drill", practice.lessons[0].id, exercise)
    return practice, SittingSource(sitting), sitting.items[0].session.state


def everything(source, places=4):
    stages = ("brief", "commit", "work", "verdict", "gate", "carry")
    pages = (source.view(Place(stage, n)) for stage in stages for n in range(places))
    return json.dumps([as_data(page) for page in pages], ensure_ascii=False)


def test_a_sitting_mixes_lessons_and_takes_about_ten_minutes():
    practice = pass_all(practising(MAIN, "weakest-link", "cp-tables"))
    practice.store.clock.wait(9)
    due = practice.overview().due
    exercises = [item.exercise for item in sit(practice, right).items]
    assert len({each.lesson.id for each in exercises}) > 1
    assert exercises[0].lesson is not exercises[1].lesson
    assert 8 * 60 <= sum(map(seconds_for, exercises)) <= 12 * 60
    assert practice.overview().due == due - len(exercises)


def test_an_exercise_restates_what_it_builds_on_and_asks_for_nothing_else():
    _, source, state = drilling(load(CHAIN), "toll")
    mass, carts = map(state.problem.value, ("mass", "carts"))
    brief, given, task = source.view().body.items
    assert f"{mass} kg" in brief.text
    assert f"{carts} carts" in given.text
    assert f"What do *all* carry? Answer: {mass * carts}" in given.text
    assert (task.id, task.number) == ("0-toll", "1")
    assert str(7 * mass * carts) not in everything(source)
    for action in (
        Check({"0-load": "1"}),
        Check({"toll": "1"}),
        Check({"9-toll": "1"}),
        ReadHint("0-load", 0),
    ):
        with pytest.raises(Refused, match="no such task"):
            source.send(action)
    for action in (Restart(), Carry("Mine")):
        with pytest.raises(Refused, match="this is practice"):
            source.send(action)
    assert source.view(Place("verdict")).body.headline == "1 exercise left for later."
    source.send(Check({"0-toll": str(7 * mass * carts)}))
    assert source.view().body.headline == "1 of 1 exercise right first time."


def test_an_exercise_waits_while_it_would_give_away_one_that_is_not_done():
    lesson = load(CHAIN.replace('after = ["load"]', ""))
    practice = practising(lesson)
    session = Session(lesson, None, practice.store)
    for event in (Predict("this"), Check({"toll": str(7 * 37 * 3)})):
        session.send(event)
    assert session.state.accepted("toll")
    assert not memories(practice)  # It would restate the load, with its answer.
    session.send(Check({"load": "111"}))
    assert len(memories(practice)) == 2


def test_a_twin_is_offered_after_a_slip_on_other_numbers_and_counts_as_help():
    practice, source, state = drilling()
    assert not source.view().body.example
    assert source.view(Place("brief")).place == Place("work")
    source.send(Check({"0-price-1": "0.7"}))
    twin = source.view(source.view().body.example.place)
    assert twin.body.figures != source.view().body.figures
    assert all(isinstance(each, Reveal) for each in twin.body.items)
    for id, worked in zip(("price-1", "price-2", "price-3"), twin.body.items, strict=False):
        assert "Answer: 0." in worked.text
        assert not worked.text.endswith(f"Answer: {right(state.problem.questions[id])}")
    source.send(twin.visit)
    source.send(Check({f"0-{id}": right(each) for id, each in state.problem.questions.items()}))
    assert source.sitting.review(source.items[0]).went.unaided == []
    assert practice.overview().due == 0


def test_a_sitting_is_resumed_on_its_day_with_its_typing():
    practice = pass_all(practising(MAIN))
    practice.store.clock.wait(2)
    source = SittingSource(practice.begin("due"))
    first, second = (source.view(Place("work", n)).body.tasks for n in (0, 1))
    questions = source.items[0].session.state.problem.questions
    source.send(Check({task.id: right(questions[task.id[2:]]) for task in first}))
    source.send(Draft({second[0].id: "1/"}))
    page = SittingSource(practice.left()).view()
    assert (page.place, page.body.tasks[0].typed) == (Place("work", 1), "1/")
    practice.store.clock.wait()
    assert not practice.left()


def test_a_test_tells_nothing_until_it_is_handed_in():
    practice = pass_all(practising(MAIN, "cp-tables"))
    practice.store.clock.wait()
    source = SittingSource(practice.begin("test"))
    assert len({item.exercise.lesson.id for item in source.items}) == 2
    place, task = next(
        (Place("work", n), task)
        for n in range(len(source.items))
        for task in source.view(Place("work", n)).body.tasks
        if task.kind == "number"
    )
    state = source.items[place.exercise].session.state
    key, seen = right(state.problem.questions[task.id[2:]]), []
    for answer in ("987.6", key):
        source.send(Check({task.id: answer}))
        seen.append(everything(source).replace(f'"typed": "{answer}", "checked": "{answer}"', ""))
    assert seen[0] == seen[1]
    assert not source.view(place).body.hints
    with pytest.raises(Refused, match="no hints"):
        source.send(ReadHint(task.id, 0))
    practice.store.clock.wait(3)
    source = SittingSource(practice.left())
    last = source.view(Place("verdict"))
    assert last.place == Place("gate")
    source.send(last.handing_in)
    source.send(Visit("verdict"))
    assert source.view().body.headline.startswith("1 of ")
    titles = [each.title.split()[0] for each in source.view(place).body.items]
    assert titles.count("Right:") == 1
    with pytest.raises(Refused, match="handed in"):
        source.send(Check({task.id: key}))
    assert practice.overview().due >= len(source.items) - 1  # A blank counts as not known.


def test_every_bundled_exercise_can_be_drawn_with_its_twin():
    pencil = [lesson for lesson in Course().contents[0] if not lesson.slow]
    practice = pass_all(practising(*pencil))
    for lesson, name in memories(practice):
        source = SittingSource(practice.begin("drill", lesson, name))
        (item,) = source.items
        recalls = any(isinstance(each, Reveal) for each in source.view().body.items)
        assert not (recalls and item.exercise.scheduled), name
        assert item.twin or not item.exercise.scheduled
        source.items[0] = item._replace(is_aimed=True)
        assert source.view(Place("brief")).body.items


def test_an_author_can_keep_an_exercise_or_a_lesson_out():
    kept_out = CHAIN.replace('title = "Toll"', 'title = "Toll"\npractice = false')
    assert [each.name for each in exercises_of(load(kept_out))] == ["load"]
    assert not exercises_of(load(f"practice = false\n{CHAIN}"))


def test_code_and_outside_tools_are_not_practised():
    assert not exercises_of(bundled("build-a-tree"))
    assert not any(x.source is x.lesson for x in exercises_of(bundled("with-your-tools")))


def test_nearly_every_key_changes_and_no_option_is_usually_right():
    # The lessons of points are slow to deal, and have no options. The benchmark takes them too.
    ids = (MAIN, "fit-diagnosis", "depth-limits", "instability", "weakest-link", "cp-tables")
    found = [*varieties(map(bundled, (*ids, "pruning-lab", "penguins")), 80)]
    assert len(found) > 60
    assert [each.task for each in found if each.change < 0.3] == []
    assert [each.task for each in found if each.shares and each.lead > 1.7] == []


def test_some_subtree_tables_pass_a_tree_over():
    _, _, state = drilling(MAIN, "passed-over")
    rows = state.problem.value("subtrees").rows
    prices = [n / 4000 for n in range(800)]
    kept = {min(rows, key=lambda x: x["error"] + price * x["leaves"]).name for price in prices}
    assert {row.name for row in rows} - kept == {state.problem.questions["passed-over"].key}
