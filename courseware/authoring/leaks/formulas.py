"""Tell from a formula alone whether it gives a key, or only looks up a given."""

from courseware.arithmetic.formulas import Node
from courseware.course.fields import Expression, Varying
from courseware.course.fixtures.base import Fixture
from courseware.course.fixtures.parameters import Parameters
from courseware.course.fixtures.scores import Scores
from courseware.course.lesson import Lesson
from courseware.course.tasks.base import Task


def resolve(lesson: Lesson, node: Node) -> Node:
    """The formula that a name stands for, through any number of other names."""
    match _defining_part(lesson, node):
        case Varying(value=formula, vary=None) if formula.names:
            return resolve(lesson, formula.node)
        case Task(key=Expression() as key) as task if key.names and not task.local_names():
            return resolve(lesson, key.node)
    return node


def is_given(lesson: Lesson, node: Node) -> bool:
    """Whether a resolved formula only looks up something that was typed or drawn."""
    if node.op in ("literal", "name"):
        return not isinstance(_defining_part(lesson, node), Task)
    if node.op not in ("field", "item") or any(each.op != "literal" for each in node.args[1:]):
        return False
    owner = resolve(lesson, node.args[0])
    measured = owner.op == "name" and owner.value in lesson.slow
    return not measured and not is_computed_cell(lesson, node) and is_given(lesson, owner)


def is_computed_cell(lesson: Lesson, node: Node) -> bool:
    table = _defining_part(lesson, node.args[0]) if node.op == "field" else None
    cells = [row.get(node.value) for row in table.rows] if isinstance(table, Scores) else []
    return any(cell and cell.value.names and not cell.vary for cell in cells)


def fixture_of(lesson: Lesson, formula: Expression) -> Fixture | None:
    return lesson.fixtures.get(formula.node.value) if formula.node.op == "name" else None


def parameters_shown(lesson: Lesson, figure: Expression) -> list[Expression]:
    """The name of each value in a table of parameters. Other figures have none."""
    fixture = fixture_of(lesson, figure)
    names = fixture.names_on_show(figure.node.value) if isinstance(fixture, Parameters) else ()
    return [Expression(Node("name", value=name)) for name in names]


def _defining_part(lesson: Lesson, node: Node) -> object:
    definition = lesson.definitions.get(node.value) if node.op == "name" else None
    return definition.part if definition else None
