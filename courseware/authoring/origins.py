"""Tell from a formula alone what it depends on, and whether it is a given or a key."""

from typing import Any

from courseware.arithmetic.formulas import Node
from courseware.authoring.aside import NOTHING
from courseware.course.fields import Expression, Varying, names_in
from courseware.course.fixtures.base import Fixture
from courseware.course.fixtures.parameters import Parameters
from courseware.course.fixtures.scores import Scores
from courseware.course.lesson import Lesson
from courseware.course.tasks.base import Task


def sources(lesson: Lesson, *parts: Any) -> frozenset[str]:
    """All the names that these parts depend on."""
    return lesson.sources(name for name in names_in(*parts) if name in lesson.definitions)


def resolved(lesson: Lesson, node: Node) -> Node:
    """The formula that a name stands for, through any number of other names."""
    while part := _part(lesson, node):
        if isinstance(part, Varying) and not part.vary and part.value.names:
            node = part.value.node
        elif isinstance(part, Task) and part.key and part.key.names and not part.local_names():
            node = part.key.node
        else:
            break
    return node


def is_key(lesson: Lesson, node: Node, task: Task) -> bool:
    if _part(lesson, node) is task:
        return True
    if not task.key or not task.key.names:
        return False
    key = resolved(lesson, task.key.node)
    if any(each.value == NOTHING for each in key.walk()):
        return False
    first_of = node.op == "item" and resolved(lesson, node.args[0]) == key
    return node == key or (first_of and task.kind == "choice")


def is_given(lesson: Lesson, node: Node) -> bool:
    """Whether a resolved formula only looks up something that was typed or drawn."""
    if node.op in ("literal", "name"):
        return not isinstance(_part(lesson, node), Task)
    if node.op not in ("field", "item") or any(each.op != "literal" for each in node.args[1:]):
        return False
    owner = resolved(lesson, node.args[0])
    measured = owner.op == "name" and owner.value in lesson.slow
    return not measured and not is_computed_cell(lesson, node) and is_given(lesson, owner)


def is_computed_cell(lesson: Lesson, node: Node) -> bool:
    table = _part(lesson, node.args[0]) if node.op == "field" else None
    cells = [row.get(node.value) for row in table.rows] if isinstance(table, Scores) else []
    return any(cell and cell.value.names and not cell.vary for cell in cells)


def fixture_of(lesson: Lesson, formula: Expression) -> Fixture | None:
    return lesson.fixtures.get(formula.node.value) if formula.node.op == "name" else None


def listed_in(lesson: Lesson, figure: Expression) -> list[Expression]:
    """The values that a table of parameters shows."""
    fixture = fixture_of(lesson, figure)
    names = fixture.labels or fixture.values if isinstance(fixture, Parameters) else ()
    return [Expression(Node("name", value=name)) for name in names]


def _part(lesson: Lesson, node: Node) -> Any:
    """Where a name is defined."""
    definition = lesson.definitions.get(node.value) if node.op == "name" else None
    return definition.part if definition else None
