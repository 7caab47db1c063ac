"""The faults that show in a lesson's text, whatever its numbers."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from courseware.arithmetic.formulas import Node
from courseware.course.cures import NO_IMAGES
from courseware.course.fields import Expression, Sentence, walk
from courseware.course.lesson import Lesson
from courseware.course.tasks.number import NumberTask
from courseware.files import Fault

IMAGE = re.compile(r"!\[[^\[\]\n]*\]\([^()\s]+\.(?:png|jpe?g|svg|gif)", re.IGNORECASE)


def rule_faults(lesson: Lesson) -> Iterator[Fault]:
    yield from _task_faults(lesson)
    yield from _ladder_faults(lesson)
    for _, part, _ in walk(lesson):
        if isinstance(part, Sentence):
            if any(isinstance(piece, str) and IMAGE.search(piece) for piece in part.parts):
                yield lesson.fault(part, NO_IMAGES)
        elif isinstance(part, Expression) and any(map(_is_stuck, part.node.walk())):
            message = (
                "between steps by 1, so this never varies. Add a step: between(0.1, 0.9, 0.1)."
            )
            yield lesson.fault(part, message)


def _is_stuck(node: Node) -> bool:
    if (node.op, node.value, len(node.args)) != ("call", "between", 2):
        return False
    low, high = (each.value for each in node.args)
    return isinstance(low, Fraction) and isinstance(high, Fraction) and 0 < high - low < 1


def _task_faults(lesson: Lesson) -> Iterator[Fault]:
    for task in lesson.tasks:
        if isinstance(task, NumberTask) and not task.key.names:
            message = (
                "This key is typed, so it cannot follow the lesson's numbers. Name them in a "
                'parameters fixture, and write a formula such as key = "distance / time".'
            )
            yield lesson.fault(task.key, message)


def _ladder_faults(lesson: Lesson) -> Iterator[Fault]:
    for exercise in lesson.exercises:
        hints = [hint for hint in exercise.hints if hint.question or hint.answer]
        for hint in hints:
            if hint.answer and not hint.after:
                message = "This shows the answer before any attempt. Set after = 1 or more."
                yield lesson.fault(hint, message)
        for lower, upper in pairwise(hints):
            if upper.after < lower.after:
                message = (
                    f"This rung opens after {upper.after} runs, and the one before it after "
                    f"{lower.after}. List the rungs in the order that they open."
                )
                yield lesson.fault(upper, message)
            elif lower.answer:
                message = "This rung comes after the answer, too late to help. Put the answer last."
                yield lesson.fault(upper, message)
