"""The faults that show in a lesson's text, whatever its numbers."""

from collections.abc import Iterator
from itertools import pairwise

from courseware.course.lesson import Lesson
from courseware.course.tasks.number import NumberTask
from courseware.files import Fault


def rule_faults(lesson: Lesson) -> Iterator[Fault]:
    for task in lesson.tasks:
        if isinstance(task, NumberTask) and not task.key.names:
            message = (
                "This key is typed, so it cannot follow the lesson's numbers. Name them in a "
                'parameters fixture, and write a formula such as key = "distance / time".'
            )
            yield lesson.fault(task.key, message)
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
