"""Prove that everything a lesson mentions exists."""

from collections.abc import Iterator
from graphlib import CycleError

from courseware.arithmetic.formulas import Node
from courseware.course.fields import Expression, Part, Place, Varying, name_fault, walk
from courseware.course.functions import Function, calls_in
from courseware.course.lesson import Lesson
from courseware.course.quantities import QUANTITIES
from courseware.files import Fault, suggest

NAME_LIMIT = 2000
CHAIN_LIMIT = 40
FAULT_LIMIT = 100


def reference_faults(lesson: Lesson) -> Iterator[tuple[Part | None, Fault]]:
    """Pairs of the part that cannot be used (None if all can) and the fault that says why."""
    if len(lesson.offered) + len(lesson.tasks) + len(lesson.functions) > NAME_LIMIT:
        limit = f"A lesson has at most {NAME_LIMIT} names. Split this one."
        yield lesson, lesson.fault(lesson, limit)
        return
    yield from ((None, fault) for fault in _task_faults(lesson))
    for name, fixture in lesson.fixtures.items():
        yield from ((fixture, fault) for fault in fixture.faults(lesson, lesson.fixtures.values()))
        if unusable := name_fault(name):
            yield None, lesson.fault(lesson, unusable, "fixtures", name)
    for function in lesson.functions.values():
        if lesson.function_named[function.name] is not function:
            yield (
                None,
                lesson.fault(function, f"Two functions are named {function.name}. Rename one."),
            )
    unknown = 0
    for place, part, local in walk(lesson):
        if isinstance(part, Varying) and part.vary and not _can_vary(part.vary):
            message = 'This draws nothing. Write vary = "between(1, 9)" or "one_of(2, 5, 10)".'
            yield part, lesson.fault(part.vary, message)
        if isinstance(part, Expression):
            for node in part.node.walk():
                if cause := _unknown(lesson, node, place, local):
                    yield part, lesson.document.fault(place, cause)
                    if (unknown := unknown + 1) > FAULT_LIMIT:
                        return
    yield from _chain_faults(lesson)


def _can_vary(formula: Expression) -> bool:
    return bool(formula.names or calls_in(formula) - {"choose", "repeat"})


def _task_faults(lesson: Lesson) -> Iterator[Fault]:
    earlier: dict[str, str] = {}
    graded: set[str] = set()
    for exercise in lesson.exercises:
        waiting = [(exercise, exercise.after, set(graded))]
        for task in exercise.tasks:
            if task.name.casefold() in earlier:
                twin = earlier[task.name.casefold()]
                yield lesson.fault(task, f"There is already a task {twin}. Rename one.", "id")
            if task.id.casefold() in ("learner", "lesson", "variant", "prediction", "takeaway"):
                message = f"A class sheet uses the column {task.id} itself. Rename this task."
                yield lesson.fault(task, message, "id")
            earlier[task.name.casefold()] = task.id
            graded |= {task.id} if task.graded else set()
        for part, ids, known in [*waiting, *((r, r.after, graded) for r in exercise.reveals)]:
            for name in ids:
                if name not in known:
                    message = f"No graded task {name} comes before this. {suggest(name, known)}"
                    yield lesson.fault(part, message, "after")
    if not any(task.graded and task.required for task in lesson.tasks):
        message = "The gate would pass a blank. Give the lesson a task that is graded and required."
        yield lesson.fault(lesson, message, "exercises")


def _unknown(lesson: Lesson, node: Node, place: Place, local: frozenset[str]) -> str | None:
    name = node.value
    if node.op == "call":
        if function := lesson.function_named.get(name):
            if len(node.args) == len(function.parameters):
                return None
            return f"{name} cannot take {len(node.args)} argument(s). Write {function.signature}."
        if name not in QUANTITIES:
            from courseware.course.suggestions import suggest_quantity

            return f"There is no quantity {name}. {suggest_quantity(lesson, name)}"
        if QUANTITIES[name].random and "vary" not in place:
            return f'{name} draws at random, so it belongs in {{ value = …, vary = "{name}(…)" }}.'
        if name == "choose" and len(node.args) != 2:
            return "Write choose(n, k) to count combinations. To draw an option, write one_of."
        return QUANTITIES[name].count_fault(len(node.args))
    if node.op != "name" or name in local or name in lesson.definitions:
        return None
    if any(name == offered for offered, _ in lesson.offered):
        return f"Two things are named {name}. Rename one, or write fixture.{name} to say which."
    from courseware.course.suggestions import suggest_name

    return f"Nothing is named {name}. {suggest_name(lesson, name, place, local)}"


def _chain_faults(lesson: Lesson) -> Iterator[tuple[Part | None, Fault]]:
    try:
        order = lesson.upstream
    except CycleError as error:
        circle = error.args[1][::-1]
        message = f"These need each other in a circle: {' → '.join(circle)}. Break one link."
        part = lesson.definitions[circle[0]].part
        if all(isinstance(lesson.definitions[name].part, Function) for name in circle):
            message = (
                f"A function may not call itself: {' → '.join(circle)}. Write it without that."
            )
        yield part, lesson.fault(part, message)
        return
    depths: dict[str, int] = {}
    for name in order:
        definition = lesson.definitions[name]
        depths[name] = 1 + max((depths.get(need, 0) for need in definition.needs), default=0)
        if depths[name] == CHAIN_LIMIT + 1:
            message = f"This ends a chain of more than {CHAIN_LIMIT} formulas. Shorten the chain."
            yield definition.part, lesson.fault(definition.part, message)
