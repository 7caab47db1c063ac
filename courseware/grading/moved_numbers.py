"""Notice a class that answers numbers which its lesson no longer deals.

One learner's work with no deal cannot show that a range or a name has changed. A class's can.
"""

from collections.abc import Iterable, Set
from contextlib import suppress
from itertools import chain, count, islice

from courseware.arithmetic.typed import Unreadable
from courseware.course.deals import Givens
from courseware.course.tasks.number import NumberTask
from courseware.course.values import listed
from courseware.course.variants import Poser
from courseware.files import Fault, InputError
from courseware.grading.results import Result, TaskResult

FEWEST_LEARNERS, FEWEST_STRANGE = 3, 5  # An answer is strange if it is wrong and no known slip.
SAMPLE = 24  # Variants.
# On other numbers, at most this share is right by luck, and at least this share is strange.
RIGHT, STRANGE = 0.3, 0.4
EITHER_SIDE = 0.1  # The share of the answers that must lie above their keys, and below.

Given = list[tuple[str, TaskResult]]  # Answers, each with its variant.


def moved_tasks(poser: Poser, results: Iterable[Result]) -> set[str]:
    """The tasks that these learners seem to have answered on other numbers than today's."""
    undealt = {x.variant: x for x in results if x.variant and x.tasks and not x.deal}
    if len(undealt) < FEWEST_LEARNERS:
        return set()
    dealer = poser.dealer
    ids = {x.id for x in poser.lesson.tasks if isinstance(x, NumberTask)} & dealer.varying_tasks
    groups: dict[Givens, Given] = {}
    for variant, result in undealt.items():
        for task in result.tasks:
            if task.id in ids and task.status in ("correct", "wrong"):
                groups.setdefault(dealer.givens[task.id], []).append((variant, task))
    moved = [group for group, given in groups.items() if _has_moved(poser, given)]
    return {id for id, own in dealer.givens.items() if any(map(set(own).issuperset, moved))}


def doubted(poser: Poser, result: Result, moved: Set[str]) -> Result:
    """The result, or an error if it has no deal and loses marks on a moved task."""
    wrong = [x.id for x in result.tasks if x.id in moved and x.status in ("wrong", "unreadable")]
    if result.deal or not result.variant or result.gate == "error" or not wrong:
        return result
    message = (
        f"Hardly anyone's answer to {listed(wrong)} fits their numbers, so the lesson's ranges or "
        "names may have changed. Grade with the lesson as it was. If they have not, add each "
        f"learner's deal: this one's is {poser.dealer.deal(poser.pose(result.variant))}."
    )
    errors = (Fault(result.file, result.line, message),)
    return result._replace(gate="error", score=None, tasks=(), errors=errors, in_doubt=True)


def _has_moved(poser: Poser, given: Given) -> bool:
    """Whether answers that rest on the same numbers are seldom right, and look like other keys."""
    strange = [(variant, x) for variant, x in given if x.status == "wrong" and not x.slip]
    if (
        len(dict(given)) >= FEWEST_LEARNERS
        and sum(task.status == "correct" for _, task in given) <= RIGHT * len(given)
        and len(strange) >= max(FEWEST_STRANGE, STRANGE * len(given))
    ):
        with suppress(InputError, Unreadable):
            return _look_like_keys(poser, strange)
    return False


def _look_like_keys(poser: Poser, strange: Given) -> bool:
    """Whether the answers differ, span what keys span, and fall on both sides of their own."""
    # A few learners' own keys would not show the span, so other variants make up the sample.
    variants = islice(chain(dict(strange), map(str, count())), SAMPLE)
    ids = {task.id for _, task in strange}
    keys, answers = {}, []
    for variant in variants:
        questions = poser.pose(variant).questions
        keys[variant] = {id: questions[id].key for id in ids}
        own = (task for whose, task in strange if whose == variant)
        answers += [(variant, x.id, questions[x.id].read(x.typed)) for x in own]
    low, high = ({id: end(x[id] for x in keys.values()) for id in ids} for end in (min, max))
    near = sum(2 * low[id] - high[id] <= x <= 2 * high[id] - low[id] for _, id, x in answers)
    above = sum(answer > keys[variant][id] for variant, id, answer in answers)
    return (
        len({(id, answer) for _, id, answer in answers}) >= max(len(ids) + 2, len(answers) / 4)
        and near >= 0.75 * len(answers)
        and min(above, len(answers) - above) >= EITHER_SIDE * len(answers)
    )
