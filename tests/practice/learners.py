"""Simulated learners, who work through the same source as the screens do, on a set clock."""

from datetime import datetime
from fractions import Fraction
from functools import cache
from random import Random

from courseware.course.catalog import Course
from courseware.course.forms import BoardForm, GridForm, NumberForm, OrderForm, PickForm
from courseware.flow.events import Check, Predict, Visit
from courseware.flow.practice.learning import learning_in
from courseware.flow.session import Refused, Session
from courseware.flow.store import Store
from courseware.grading.marking import mark_one
from courseware.grading.writing import key_answers
from courseware.view.practice import Practice
from courseware.view.sitting import SittingSource

DAY = 24 * 60 * 60


class Clock:
    """Noon on a Monday. A second passes at each look, so that events keep their order."""

    def __init__(self, seconds=0):
        self.now = datetime(2027, 3, 1, 12).timestamp() + seconds

    def __call__(self):
        self.now += 1
        return self.now

    def wait(self, days=1):
        self.now += days * DAY


@cache
def bundled(id):
    return Course().lesson(id)


def practising(*lessons, path=None, seed=0):
    lessons = [bundled(each) if isinstance(each, str) else each for each in lessons]
    return Practice(lessons, Store(path, clock=Clock(seed)))


def pass_lesson(practice, lesson, *first, variant=None):
    """After the `first` events, every right answer."""
    session = Session(lesson, variant, practice.store)
    if prediction := session.state.problem.prediction:
        session.send(Predict(next(iter(prediction.options))))
    for event in first:
        session.send(event)
    for exercise in lesson.exercises:
        keys = key_answers(session.state.problem)
        session.send(Check({task.id: keys[task.id] for task in exercise.tasks if task.graded}))


def pass_all(practice):
    for lesson in practice.lessons:
        pass_lesson(practice, lesson)
    return practice


def memories(practice):
    return {
        (x.id, m.exercise): m
        for x in practice.lessons
        for m in learning_in(x, practice.store).memories
    }


def sit(practice, answer, *what):
    """One sitting, in which a wrong first answer is followed by the right one."""
    try:
        sitting = practice.begin(*what or ["due"])
    except Refused:
        return None
    source = SittingSource(sitting)
    for number, item in enumerate(sitting.items):
        for task in item.exercise.tasks:
            for give in (answer, right):
                if not item.session.state.accepted(task.id):
                    raw = give(item.session.state.problem.questions[task.id])
                    source.send(Check({f"{number}-{task.id}": raw}))
    source.send(Visit("verdict"))
    return sitting


def right(question):
    return question.write(question.key)


def guesser(rng):
    """It picks at random. For a number it knows the key's size and decimals, and no more."""

    def guess(question):
        match question.form:
            case NumberForm(tolerance=tolerance):
                step = 2 * tolerance or Fraction(1)
                return question.write(step * rng.randint(0, max(2 * abs(question.key) // step, 5)))
            case PickForm(options, several=False):
                return rng.choice(options).id
            case PickForm(options):
                return tuple(x.id for x in rng.sample(options, rng.randint(1, len(options) - 1)))
            case GridForm(options, columns):
                return tuple(rng.choice(options).id for _ in columns)
            case OrderForm(options):
                return tuple(x.id for x in rng.sample(options, len(options)))
            case BoardForm():
                return rng.choice(question.choices())

    return guess


def repeater():
    """It gives each task the answer that was right for it last time."""
    last = {}

    def repeat(question):
        task = question.scope.problem.lesson.id, question.id
        raw, last[task] = last.get(task, ""), right(question)
        # A blank or an answer that no longer reads would cost nothing, so it must commit itself.
        return raw if _reads(question, raw) else wrong(question)

    return repeat


def _reads(question, raw):
    return mark_one(question, raw).status in ("correct", "wrong")


def wrong(question):
    guess = guesser(Random(0))
    tries = (guess(question) for _ in range(200))
    return next(x for x in tries if _reads(question, x) and not question.accepts(question.read(x)))


def mostly_right(rng, share=0.95):
    return lambda question: right(question) if rng.random() < share else wrong(question)


def slipping(slip):
    """It makes this slip wherever the slip can be made, and is otherwise right."""

    def answer(question):
        values = [value for each, value in question.slips if each.id == slip]
        return question.write(values[0]) if values else right(question)

    return answer
