"""Notice a class that answers numbers which its lesson no longer deals.

One learner's work with no deal cannot show that a range or a name has changed. A class's can.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from courseware.arithmetic.typed import Unreadable
from courseware.course.deals import Givens
from courseware.course.tasks.number import NumberTask
from courseware.course.values import listed
from courseware.course.variants import Poser
from courseware.files import Fault, InputError
from courseware.grading.results import Result, TaskResult

FEWEST, SAMPLE = 8, 24  # Variants.
# On other numbers, at most this share is right by luck, and at least this share is no known slip.
RIGHT, STRANGE = 0.3, 0.45
EITHER_SIDE = 0.15  # The share of the answers that must lie above their keys, and below.

Given = list[tuple[str, TaskResult]]  # Answers, each with its variant.


def doubting_moved_numbers(poser: Poser, results: Sequence[Result]) -> list[Result]:
    """One lesson's results, with an error for each that may be right on the class's old numbers."""
    undealt = {x.variant: x for x in results if x.variant and x.tasks and not x.deal}
    if len(undealt) < FEWEST:
        return list(results)
    dealer = poser.dealer
    ids = {x.id for x in poser.lesson.tasks if isinstance(x, NumberTask)} & dealer.varying_tasks
    groups: dict[Givens, Given] = {}
    for variant, result in undealt.items():
        for task in result.tasks:
            if task.id in ids and task.status in ("correct", "wrong"):
                groups.setdefault(dealer.givens[task.id], []).append((variant, task))
    moved = [group for group, given in groups.items() if _has_moved(poser, given)]
    doubted = {id for id, own in dealer.givens.items() if any(map(set(own).issuperset, moved))}
    return [_doubting(poser, each, doubted) if doubted else each for each in results]


def _has_moved(poser: Poser, given: Given) -> bool:
    """Whether answers that rest on the same numbers are seldom right, and look like other keys."""
    strange = [(variant, x) for variant, x in given if x.status == "wrong" and not x.slip]
    if (
        len(dict(given)) < FEWEST
        or sum(task.status == "correct" for _, task in given) > RIGHT * len(given)
        or len(strange) < STRANGE * len(given)
    ):
        return False
    id = Counter(task.id for _, task in strange).most_common(1)[0][0]
    sample = [(variant, task) for variant, task in strange if task.id == id][:SAMPLE]
    return _look_like_keys(list(_beside_their_keys(poser, sample)))


def _beside_their_keys(poser: Poser, given: Given) -> Iterator[tuple[Fraction, Fraction]]:
    for variant, task in given:
        with suppress(InputError, Unreadable):
            question = poser.pose(variant).questions[task.id]
            yield question.read(task.typed), question.key


def _look_like_keys(pairs: list[tuple[Fraction, Fraction]]) -> bool:
    """Whether the answers differ, span what keys span, and fall on both sides of their own."""
    if len({answer for answer, _ in pairs}) < max(3, len(pairs) / 4):
        return False
    low, high = min(key for _, key in pairs), max(key for _, key in pairs)
    near = sum(2 * low - high <= answer <= 2 * high - low for answer, _ in pairs)
    above = sum(answer > key for answer, key in pairs)
    return near >= 0.75 * len(pairs) and min(above, len(pairs) - above) >= EITHER_SIDE * len(pairs)


def _doubting(poser: Poser, result: Result, ids: set[str]) -> Result:
    wrong = [x.id for x in result.tasks if x.id in ids and x.status in ("wrong", "unreadable")]
    if result.deal or not result.variant or result.gate == "error" or not wrong:
        return result
    message = (
        f"Hardly anyone's answer to {listed(wrong)} fits their numbers, so the lesson's ranges or "
        "names may have changed. Grade with the lesson as it was. If they have not, add each "
        f"learner's deal: this one's is {poser.dealer.deal(poser.pose(result.variant))}."
    )
    errors = (Fault(result.file, result.line, message),)
    return result._replace(gate="error", score=None, tasks=(), errors=errors, in_doubt=True)
