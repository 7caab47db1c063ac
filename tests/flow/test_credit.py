"""What tasks earn where marks count."""

import random
from fractions import Fraction
from itertools import product

import pytest

from courseware.classroom.settings import Assignment
from courseware.course.catalog import Course
from courseware.course.forms import BoardForm, GridForm, OrderForm, PickForm
from courseware.course.variants import Poser
from courseware.flow.events import Check, ReadHint, Restart
from courseware.flow.state import Rules, State
from courseware.grading.writing import key_answers
from tests.samples import RIGHT

RULES = Rules(costs=Assignment(id="a", lessons=["a"]).costs)
COURSE = Course()


def after(*events, lesson="cost-complexity"):
    return State(Poser(COURSE.lesson(lesson)).pose(None), events, RULES)


def tried(*answers):
    return [Check({"price-1": answer}) for answer in answers]


@pytest.mark.parametrize(
    ("events", "earned"),
    [
        ([], "4"),
        (tried("9", "8"), "3.8"),
        (tried("9", "9.0", "18/2", "what?", ""), "3.9"),
        ([*tried("9"), Restart(), *tried("9", "8")], "3.8"),
        (tried(*map(str, range(1, 15))), "3"),
        ([Check({"price-1": "9", "price-2": "9", "grid": ("T0",) * 4})], "3.3"),
        ([Check({"grid": ("T0", "", "", "")})], "4"),
        ([ReadHint("price-1", 0, False)], "4"),
        ([*tried(RIGHT["price-1"]), ReadHint("price-1", 1, True), Restart()], "1"),
        ([Check(RIGHT), Restart(), *tried("9"), ReadHint("price-1", 1, True)], "4"),
    ],
)
def test_what_is_left_for_the_right_answers(events, earned):
    assert after(*events, Check(RIGHT)).earned == Fraction(earned)


def test_only_what_is_accepted_earns_and_starting_over_keeps_it():
    assert after(Check({"price-1": RIGHT["price-1"], "price-2": "9"}), Restart()).earned == 1


def test_a_wrong_pick_of_two_leaves_nothing():
    question = after(lesson="cp-tables").problem.questions["survives"]
    (wrong,) = question.options.keys() - {question.key}
    assert after(Check({"survives": wrong}), lesson="cp-tables").worth("survives") == 0


def guesses(question, rng):
    """Every pick, in a blind order. A grid's skip what its count of right columns rules out."""
    if isinstance(question.form, BoardForm):  # Kinder than blind: a few choices, with the key.
        choices = question.choices()
        yield from rng.sample(choices, len(choices))
        return
    ids = [option.id for option in question.form.options]
    match question.form:
        case GridForm(columns=columns):
            left = list(product(ids, repeat=len(columns)))
            while True:
                yield (guess := rng.choice(left))
                count = sum(map(str.__eq__, guess, question.key))
                left = [x for x in left if sum(map(str.__eq__, guess, x)) == count]
        case OrderForm():
            yield from (tuple(rng.sample(ids, len(ids))) for _ in range(3))
        case PickForm(several=True):
            yield from (tuple(rng.sample(ids, rng.randint(1, len(ids)))) for _ in range(3))
        case PickForm():
            yield from rng.sample(ids, len(ids))


def guessers_share(lesson):
    """It starts over after each run, and draws numbers up to twice the key, to 3 places."""
    rng, shares = random.Random(1), []
    for variant in "ab":
        problem = Poser(lesson, shun_rare_slips=True).pose(variant)
        tasks = [task for task in lesson.tasks if task.graded]
        for _ in range(10):
            state = State(problem, (), RULES)
            for task in tasks:
                question = problem.questions[task.id]
                if task.kind == "number":
                    top = max(2 * abs(float(question.key)), 1)
                    tries = (f"{rng.uniform(0, top):.3f}" for _ in range(10))
                else:
                    tries = guesses(question, rng)
                for guess in tries:
                    state.apply(Check({task.id: guess}))
                    if state.accepted(task.id) or not state.worth(task.id):
                        break
                    state.apply(Restart())
            shares.append(state.earned / sum(task.weight for task in tasks))
    return sum(shares) / len(shares)


GUESSABLE = [lesson for lesson in COURSE.contents[0] if lesson.id != "build-a-tree"]


@pytest.mark.parametrize("lesson", GUESSABLE, ids=lambda lesson: lesson.id)
def test_a_blind_guesser_averages_under_a_third(lesson):
    assert guessers_share(lesson) < Fraction(1, 3)


def test_served_numbers_let_no_average_of_neighbouring_cps_pass():
    lesson = COURSE.lesson("cp-tables")

    def passes(poser):
        for problem in map(poser.pose, map(str, range(100, 140))):
            question = problem.questions["missing-cp"]
            yield all(slip.id != "interpolated" for slip, _ in question.slips)
            again, changed = Poser(lesson).pose_again(problem.variant, poser.dealer.deal(problem))
            assert (key_answers(again), changed) == (key_answers(problem), [])

    assert any(passes(Poser(lesson)))
    assert not any(passes(Poser(lesson, shun_rare_slips=True)))
