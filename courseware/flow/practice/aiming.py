"""Choose an exercise's numbers: new ones, on which the learner's own slips would show."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import count, islice
from operator import itemgetter
from typing import Any

from courseware.course.forms import BoardForm, GridForm, PickForm
from courseware.course.problem import Problem
from courseware.course.tasks.base import Question
from courseware.course.tasks.options import OptionTask
from courseware.course.variants import Poser
from courseware.files import InputError
from courseware.flow.practice.exercises import PracticeExercise
from courseware.flow.practice.memory import KnownSlip, Memory
from courseware.grading.marking import mark_one

TRIES, TWIN_TRIES = 24, 4
# A slip's number is clearly different if it is out by this share of the key, and by tolerances.
CLEAR_SHARE, CLEAR_TOLERANCES = Fraction(1, 10), 4

Keys = Mapping[str, str]


def aimed(
    exercise: PracticeExercise, poser: Poser, seed: str, memory: Memory, shunned: Sequence[Keys]
) -> tuple[str, str]:
    """A variant, and its twin's if it can have one. Neither has the `shunned` keys."""
    if exercise.is_lab or not exercise.changing:  # Every run of an experiment is new.
        return f"{seed}-0", f"{seed}-1" if exercise.changing else ""
    problems = (poser.pose(f"{seed}-{number}") for number in count())
    # An option may be right again, or it could be ruled out.
    typed = [task.id for task in exercise.changing if not isinstance(task, OptionTask)]

    def as_next(problem: Problem) -> list[bool]:
        keys = exercise.keys(problem)
        changed = sorted((keys[id] != memory.keys.get(id) for id in typed), reverse=True)
        aims = (shows(problem, slip) for slip in memory.aims)
        return [keys not in shunned, keys != memory.keys, *aims, *changed]

    def as_twin(problem: Problem) -> list[bool]:
        keys = exercise.keys(problem)
        changed = sorted((keys[x.id] != asked[x.id] for x in exercise.changing), reverse=True)
        return [keys not in shunned, *changed]

    asked = exercise.keys(chosen := _best(islice(problems, TRIES), as_next))
    twin = _best(islice(problems, TWIN_TRIES), as_twin)
    return chosen.variant or "", (twin.variant or "") if all(as_twin(twin)[:2]) else ""


def _best(problems: Iterable[Problem], merits: Callable[[Problem], list[bool]]) -> Problem:
    """The first with every merit, or else the first with the earliest ones."""
    tried = []
    for problem in problems:
        tried.append((merits(problem), problem))
        if all(tried[-1][0]):
            break
    return max(tried, key=itemgetter(0))[1]


def shows(problem: Problem, slip: KnownSlip) -> bool:
    """Whether the slip gives a clearly different answer here, which would be named as that slip."""
    if question := problem.questions.get(slip.task):
        with suppress(InputError):
            return any(
                mark_one(question, question.write(answer)).slip == slip.id
                for answer in _answers(question, slip.id)
            )
    return False


def _answers(question: Question[Any], slip: str) -> Iterator[Any]:
    """The wrong answers to try, among which is any that the slip leads to."""
    key = question.key
    if isinstance(key, Fraction):
        # The first is the slip by itself. Others have a second mistake on top.
        for value in [value for each, value in question.slips if each.id == slip][:1]:
            near = key + (value - key) / CLEAR_TOLERANCES
            if abs(value - key) >= CLEAR_SHARE * abs(key) and not question.accepts(near):
                yield value
        return
    yield from (value for each, value in question.slips if each.id == slip)
    yield from (question.under(x.value).key for x in question.task.slips if x.id == slip)
    match question.form:
        case PickForm(options, several):
            yield from (key ^ {id} if several else id for id, _ in options)
        case GridForm(options):
            for place in range(len(key)):
                yield from ((*key[:place], id, *key[place + 1 :]) for id, _ in options)
        case BoardForm():
            yield from question.choices()
