"""A target for a program's results, which a grader or a server judges without trusting them."""

import json
from functools import cache

from courseware.course.catalog import Course
from courseware.course.tasks.code import CodeQuestion
from courseware.course.variants import Poser
from courseware.grading.marking import mark_one
from tests.fuzz.events import ODD
from tests.fuzz.mutation import mutate


@cache
def _questions():
    questions = Poser(Course().lesson("build-a-tree")).pose("a").questions.values()
    return [each for each in questions if isinstance(each, CodeQuestion)]


def _spoiled(rng, value):
    """The value with one part replaced, dropped or doubled."""
    if not isinstance(value, list | dict) or not value or rng.random() < 0.15:
        return rng.choice([*ODD, 0, 1, 2, 99, 1e308, float("nan"), [value], [0, value, value]])
    if isinstance(value, dict):
        name = rng.choice(list(value))
        return value | {name: _spoiled(rng, value[name])}
    at = rng.choice([rng.randrange(len(value)), min(rng.randrange(4), len(value) - 1)])
    new = rng.choice([*[[_spoiled(rng, value[at])]] * 8, [], [value[at]] * 2])
    return [*value[:at], *new, *value[at + 1 :]]


def results(rng, _):
    question = rng.choice(_questions())
    run = json.loads(question.key)
    for _ in range(rng.randint(1, 3)):
        run["results"] = _spoiled(rng, run["results"])
    text = json.dumps(run, separators=",:")
    text = mutate(rng, text) if rng.random() < 0.2 else text

    def judge():
        if (mark := mark_one(question, text)).answer is not None:
            question.echo(mark.answer)

    return (question.id, text), judge
