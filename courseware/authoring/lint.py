"""The faults that show in a lesson's text, whatever its numbers."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from courseware.arithmetic.formulas import Node
from courseware.course.fields import Expression, Place, Varying, walk
from courseware.course.fixtures.scores import Scores
from courseware.course.functions import as_name
from courseware.course.lesson import Exercise, Lesson
from courseware.course.tasks.base import Hint, Task
from courseware.course.tasks.number import NumberTask
from courseware.files import Fault

TYPED_KEY = (
    "This key is typed, so it cannot follow the lesson's numbers. Name them in a "
    'parameters fixture, and write a formula such as key = "distance / time".'
)
WHOLE_LIST = (
    "After `if`, == compares a whole list, which never equals one value. To test each item, "
    'select with ys[xs != 0], or write a function: "h(p)" = "0 if p == 0 else 1 / p".'
)
NO_STEP = "between steps by 1, so this never varies. Add a step: between(0.1, 0.9, 0.1)."


def lint_faults(lesson: Lesson) -> Iterator[Fault]:
    fault = lesson.document.fault
    for place, part, _ in walk(lesson):
        match part:
            case Expression() if any(map(_is_narrower_than_its_step, part.node.walk())):
                yield fault(place, NO_STEP)
            case Expression() if message := next(_list_faults(lesson, part, place), None):
                yield fault(place, message)
            case NumberTask() if _is_typed(lesson, part.key):
                yield fault((*place, "key"), TYPED_KEY)
        if isinstance(part, Exercise | Task):
            for number, message in _ladder_faults(part.hints):
                yield fault((*place, "hints", number), message)


def _is_typed(lesson: Lesson, key: Expression) -> bool:
    """Whether it uses none of the lesson's values, not even through a function."""
    return key.names | lesson.sources(key.names) <= set(map(as_name, lesson.function_named))


def _list_faults(lesson: Lesson, formula: Expression, place: Place) -> Iterator[str]:
    """What in this formula has a value, but surely not the one that was meant."""
    for op, args, name in formula.node.walk():
        match op, name, args:
            case "call", "count", [Node("compare")]:
                yield "count gives how many items there are. For how many pass, write sum(xs > 0)."
            case "call", "repeat", [_, Node("name", _, drawn)] if drawn in lesson.varying:
                yield f"This repeats one draw of {drawn}. Draw inside: repeat(6, between(1, 20))."
            case "if", _, [Node("compare", (left, Node("literal")), ("=" | "≠",)), *_]:
                if place[0] != "functions" and _is_list(lesson, left):
                    yield WHOLE_LIST


def _is_list(lesson: Lesson, node: Node) -> bool:
    """Whether this names a list that is written out, or a column of a table of scores."""
    if node.op == "field" and node.args[0].op == "name":
        table = lesson.fixtures.get(node.args[0].value)
        return isinstance(table, Scores) and node.value in table.local_names() - {"name"}
    definition = lesson.definitions.get(node.value) if node.op == "name" else None
    part = definition.part if definition else None
    return isinstance(part, Varying) and part.value.node.op == "list"


def _is_narrower_than_its_step(node: Node) -> bool:
    if (node.op, node.value, len(node.args)) != ("call", "between", 2):
        return False
    low, high = (each.value for each in node.args)
    return isinstance(low, Fraction) and isinstance(high, Fraction) and 0 < high - low < 1


def _ladder_faults(hints: list[Hint]) -> Iterator[tuple[int, str]]:
    """Pairs of a hint's index and what is wrong with it."""
    for number, hint in enumerate(hints):
        if hint.answer and not hint.after:
            yield number, "This shows the answer before any attempt. Set after = 1 or more."
    for number, (lower, upper) in enumerate(pairwise(hints), 1):
        if upper.after < lower.after:
            order = f"after {upper.after} runs, and the one before it after {lower.after}"
            yield number, f"This rung opens {order}. List the rungs in the order that they open."
        elif lower.answer:
            yield number, "This rung comes after the answer, too late to help. Put the answer last."
