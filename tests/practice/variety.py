"""How much the keys of practised tasks change between deals, and how the options share them."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from courseware.course.forms import GridForm, PickForm
from courseware.course.variants import Poser
from courseware.flow.practice.exercises import exercises_of


class Variety(NamedTuple):
    task: str
    change: float  # The share of deals whose key is not that of the deal before.
    shares: dict  # Of the deals, or of a grid's columns, in which each option is right.

    @property
    def lead(self):
        """How many times as often as chance the commonest option is right."""
        return max(self.shares.values()) * len(self.shares) / sum(self.shares.values())


def varieties(lessons, deals):
    for lesson in lessons:
        scheduled = [each for each in exercises_of(lesson) if each.scheduled]
        for source in {id(each.source): each.source for each in scheduled}.values():
            poser = Poser(source)
            problems = [poser.pose(f"deal {number}") for number in range(deals)]
            for task in (x for each in scheduled if each.source is source for x in each.tasks):
                questions = [problem.questions[task.id] for problem in problems]
                change = sum(a.key != b.key for a, b in pairwise(questions)) / (deals - 1)
                yield Variety(f"{lesson.id} {task.id}", change, _shares(questions))


def _shares(questions):
    if not isinstance(form := questions[0].form, PickForm | GridForm):
        return {}
    # By an option's place as written, since those from a table have other names in each deal.
    counts = Counter(dict.fromkeys(range(len(form.options)), 0))
    for each in questions:
        counts.update(map([*each.offers].index, each.right if type(each.key) is str else each.key))
    places = len(questions) * (len(form.columns) if isinstance(form, GridForm) else 1)
    return {id: count / places for id, count in counts.items()}
