"""What is due, what is mastered and which slips remain, for learners on a set clock."""

import shutil
from datetime import UTC, datetime
from pathlib import Path
from random import Random

import fsrs
import pytest

from courseware.flow.events import Check, Predict, ReadHint, Restart, Visit
from courseware.flow.practice.learning import learning_in
from courseware.flow.practice.memory import day_of
from courseware.flow.session import Refused, Session
from courseware.flow.store import Store
from courseware.view.practice import Practice
from courseware.view.sitting import SittingSource
from tests.practice.learners import (
    bundled,
    guesser,
    memories,
    pass_all,
    pass_lesson,
    practising,
    repeater,
    right,
    sit,
    slipping,
)
from tests.samples import RIGHT, lesson_with, load

MAIN, STEPS = "cost-complexity", ("cost-complexity", "price-1")
VARIED = 'a = { value = 61, vary = "between(50, 900)" }\nb = { value = 1, vary = "between(1, 3)" }'
NUMBER = 'kind = "number"\nkey = "a * 2"\ntolerance = 0'
CHOICE = 'kind = "choice"\nkey = "b"\noptions = [1, 2, 3]'


def own(*tasks, values=VARIED):
    return pass_all(practising(load(lesson_with(*tasks, values=values))))


def only(practice):
    (memory,) = memories(practice).values()
    return memory


def daily(practice, days, answer=right):
    for _ in range(days):
        practice.store.clock.wait()
        sit(practice, answer, "drill", "sample")
    return only(practice)


def test_the_intervals_are_those_that_the_library_gives():
    practice, scheduler = own(NUMBER), fsrs.Scheduler(learning_steps=(), enable_fuzzing=False)
    card, moment, gaps = fsrs.Card(1), datetime(2027, 3, 1, tzinfo=UTC), []
    for _ in range(3):
        card, _ = scheduler.review_card(card, fsrs.Rating.Good, moment)
        gaps.append((card.due - moment).days)
        moment = card.due
        practice.store.clock.wait(gaps[-1] - 1)
        assert not sit(practice, right)
        practice.store.clock.wait()
        assert sit(practice, right)
    assert 1 <= gaps[0] < gaps[1] < gaps[2]


@pytest.mark.parametrize(
    ("first", "result", "days"),
    [
        ([], "clean", 11),
        ([ReadHint("0-price-1", 0)], "hinted", 8),
        ([Check({"0-price-1": "0.7"})], "mended", 8),
        ([Check({"0-price-1": "0.7"}), Check({"0-price-1": "0.70"})], "mended", 8),
        ([Check({"0-price-1": "seven"})], "clean", 11),
        ([Check({"0-price-1": "0.7"}), Check({"0-price-1": "0.8"})], "struggled", 0),
        ([ReadHint("0-price-1", 1)], "shown", 0),
    ],
)
def test_the_rating_comes_from_what_happened(first, result, days):
    practice = pass_all(practising(MAIN))
    practice.store.clock.wait(2)
    source = SittingSource(sitting := practice.begin("drill", *STEPS))
    (item,) = sitting.items
    questions = item.session.state.problem.questions
    for action in [*first, Check({f"0-{id}": right(questions[id]) for id in RIGHT})]:
        source.send(action)
    assert sitting.review(item).went.result == result
    assert memories(practice)[STEPS].due - day_of(practice.store.clock()) == days


def test_mastery_takes_two_later_days_and_a_lapse_undoes_it():
    practice = own(NUMBER)
    for _ in range(3):
        sit(practice, right, "drill", "sample")
    assert only(practice).clean_days == 0
    assert not daily(practice, 1).mastered
    assert daily(practice, 1).mastered
    assert learning_in(practice.lessons[0], practice.store).progress.mastered
    assert not daily(practice, 1, lambda _: "7").mastered
    sit(practice, right, "drill", "sample")
    assert only(practice).clean_days == 0
    assert learning_in(practice.lessons[0], practice.store).progress.standing == "passed"


def test_one_of_three_options_takes_a_week_of_days_and_trying_them_all_never_counts():
    practice = own(CHOICE)
    assert not daily(practice, 6).mastered  # A guess would do that once in 729.
    assert only(practice).due - day_of(practice.store.clock()) == 14
    assert daily(practice, 1).mastered
    practice = own(CHOICE)
    for _ in range(12):
        practice.store.clock.wait()
        source = SittingSource(sitting := practice.begin("drill", "sample"))
        key = sitting.items[0].session.state.problem.questions["q1"].key
        for option in sorted("123", key=key.__eq__):
            source.send(Check({"0-q1": option}))
        assert only(practice).clean_days == 0


def test_leaving_after_a_wrong_answer_does_not_unsay_it():
    practice = own(NUMBER)
    daily(practice, 1)
    practice.store.clock.wait()
    SittingSource(practice.begin("drill", "sample")).send(Check({"0-q1": "7"}))
    sit(practice, right, "drill", "sample")
    assert only(practice).clean_days == 0


def test_a_key_that_never_changes_is_practised_and_never_mastered():
    practice = own(NUMBER, values="a = 61")
    assert only(practice).scheduled
    assert not daily(practice, 5).mastered


@pytest.mark.parametrize("answer", [guesser(Random(1)), repeater()])
def test_guessing_or_repeating_masters_nothing(answer):
    practice = pass_all(practising("fit-diagnosis"))
    for _ in range(6):
        practice.store.clock.wait()
        sit(practice, answer)
        assert not any(each.mastered for each in memories(practice).values())


def test_a_slip_in_a_lesson_is_met_in_the_next_sitting_until_it_has_gone():
    practice = practising(MAIN, "cp-tables")
    pass_lesson(practice, bundled("cp-tables"))
    practice.store.clock.wait(40)
    pass_lesson(practice, bundled(MAIN), Check({"price-2": "0.026"}))
    for _ in range(2):
        sitting = sit(practice, slipping("no-division"))
        assert sitting.items[0].exercise.name == "price-1"
        assert ["price-2", "no-division"] in [
            x[:2] for x in sitting.review(sitting.items[0]).went.slips
        ]
    for gone in (False, False, True):  # Not on the day of the slip.
        sit(practice, right, "drill", *STEPS)
        (slip,) = (x for x in practice.overview().slips if "Price the steps" in x.words)
        assert (slip.name, slip.gone) == ("No division", gone)
        practice.store.clock.wait()
    assert slip.words.endswith("Made 7 times, last on 10 April. Gone since 12 April.")


def test_numbers_are_dealt_on_which_the_slip_is_far_from_the_key():
    slip = 'slips = [{ id = "added", value = "2 * a + c", feedback = "Why add it?" }]'
    values = VARIED + '\nc = { value = 30, vary = "one_of(1, 2, 3, 400)" }'
    practice = practising(lesson := load(lesson_with(f"{NUMBER}\n{slip}", values=values)))
    pass_lesson(practice, lesson, Check({"q1": "152"}))
    for _ in range(8):
        (item,) = sit(practice, slipping("added")).items
        assert item.session.state.problem.value("c") == 400


def test_a_slip_brings_back_an_exercise_that_is_otherwise_only_drilled():
    practice = practising(lesson := bundled("fit-diagnosis"))
    order = ("split", "grow", "sequence", "cross-validate", "score", "ensemble")
    pass_lesson(practice, lesson, Check({"pipeline": order}))
    assert [item.exercise.name for item in sit(practice, right).items] == ["pipeline"]


def test_a_slip_goes_to_the_stand_in_if_that_has_its_task_and_else_to_the_original():
    practice = practising(lesson := bundled("fit-diagnosis"))
    pass_lesson(practice, lesson, Check({"best-depth": "10", "small-gap": "both"}))
    slips = {
        x.title: [slip.task for slip in x.slips] for x in memories(practice).values() if x.slips
    }
    assert slips == {
        "Choose a depth": ["best-depth"],
        "Choose a depth (as in the lesson)": ["small-gap"],
    }


def test_only_what_is_finished_is_offered_and_starting_over_hides_no_wrong_answer():
    practice = practising(lesson := bundled("weakest-link"))
    session = Session(lesson, None, practice.store)
    for event in (Predict("E"), Check({"alpha": "0.9"}), Restart(), Predict("E")):
        session.send(event)
    session.send(Check({"alpha": "0.03"}))
    assert not memories(practice)
    with pytest.raises(Refused, match="finished"):
        practice.begin("drill", lesson.id, "alpha")
    session.send(Check({"meaning": "cut"}))
    assert [*memories(practice)] == [(lesson.id, "alpha")]
    assert only(practice).due - day_of(practice.store.clock()) == 1  # And 2 if it had been clean.
    with pytest.raises(Refused, match="Pass one first"):
        practice.begin("test")


def test_practice_never_deals_the_numbers_of_a_run_that_is_under_way():
    practice = own('kind = "number"\nkey = "b + 20"\ntolerance = 0')
    session = Session(practice.lessons[0], "Ada", practice.store)
    session.send(Visit("brief"))
    secret = session.state.problem.value("b")
    for _ in range(10):
        source = SittingSource(sitting := sit(practice, lambda _: "7", "drill", "sample"))
        (item,) = sitting.items
        assert secret not in [
            item.poser.pose(x).value("b") for x in (item.twin, item.session.state.label) if x
        ]
        assert source.view()


def test_practice_leaves_the_lesson_as_it_stood():
    practice = pass_all(practising(MAIN))
    before = practice.store.events(MAIN, None), practice.store.variants(MAIN)
    sit(practice, slipping("no-division"), "drill", MAIN)
    assert (practice.store.events(MAIN, None), practice.store.variants(MAIN)) == before


def test_released_progress_counts_at_once(tmp_path):
    path = Path(shutil.copy(Path(__file__).parents[1] / "released/progress.sqlite", tmp_path))
    lessons = [bundled(id) for id in (MAIN, "weakest-link", "cp-tables")]
    then = Store(path).extent(MAIN)[1]

    def due(days):
        practice = Practice(lessons, Store(path, clock=lambda: then + days * 86400))
        return [key for key, x in memories(practice).items() if x.is_due(day_of(then) + days)]

    assert due(0) == [STEPS]  # Its answer was read.
    assert {lesson for lesson, _ in due(2)} == {MAIN, "weakest-link"}


def test_a_summary_is_never_stale_and_may_be_lost(tmp_path):
    text = lesson_with(NUMBER, values=VARIED)
    practice = pass_all(practising(load(text), path=tmp_path / "progress.sqlite"))
    assert not daily(practice, 1).mastered
    memory = daily(practice, 1)
    assert memory.mastered
    files = [*(tmp_path / "summaries").iterdir()]
    assert only(practice) == memory
    for damage in ("", "[]", "{}", "\0"):
        for file in files:
            file.write_text(damage)
        assert only(practice) == memory
    corrected = load(text.replace("a * 2", "a * 3"))
    assert learning_in(corrected, practice.store).progress.standing == "started"
