"""The faults that show in a lesson's text, whatever its numbers."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from courseware.arithmetic.formulas import Node
from courseware.course.fields import Expression, Sentence, walk
from courseware.course.lesson import Exercise, Lesson
from courseware.course.suggestions import NO_IMAGES
from courseware.course.tasks.number import NumberTask
from courseware.files import Fault

IMAGE = re.compile(r"!\[[^\[\]\n]*\]\([^()\s]+\.(?:png|jpe?g|svg|gif)", re.IGNORECASE)
TYPED_KEY = (
    "This key is typed, so it cannot follow the lesson's numbers. Name them in a "
    'parameters fixture, and write a formula such as key = "distance / time".'
)
NO_STEP = "between steps by 1, so this never varies. Add a step: between(0.1, 0.9, 0.1)."


def lint_faults(lesson: Lesson) -> Iterator[Fault]:
    fault = lesson.document.fault
    for place, part, _ in walk(lesson):
        match part:
            case Sentence() if any(type(text) is str and IMAGE.search(text) for text in part.parts):
                yield fault(place, NO_IMAGES)
            case Expression() if any(map(_is_narrower_than_its_step, part.node.walk())):
                yield fault(place, NO_STEP)
            case NumberTask() if not part.key.names:
                yield fault((*place, "key"), TYPED_KEY)
            case Exercise():
                for number, message in _ladder_faults(part):
                    yield fault((*place, "hints", number), message)


def _is_narrower_than_its_step(node: Node) -> bool:
    if (node.op, node.value, len(node.args)) != ("call", "between", 2):
        return False
    low, high = (each.value for each in node.args)
    return isinstance(low, Fraction) and isinstance(high, Fraction) and 0 < high - low < 1


def _ladder_faults(exercise: Exercise) -> Iterator[tuple[int, str]]:
    """Pairs of a hint's index and what is wrong with it."""
    for number, hint in enumerate(exercise.hints):
        if hint.answer and not hint.after:
            yield number, "This shows the answer before any attempt. Set after = 1 or more."
    for number, (lower, upper) in enumerate(pairwise(exercise.hints), 1):
        if upper.after < lower.after:
            order = f"after {upper.after} runs, and the one before it after {lower.after}"
            yield number, f"This rung opens {order}. List the rungs in the order that they open."
        elif lower.answer:
            yield number, "This rung comes after the answer, too late to help. Put the answer last."
