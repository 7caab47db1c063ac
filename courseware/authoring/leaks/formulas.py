"""Tell from a formula alone whether it gives a key, or only looks up a given."""

from collections.abc import Mapping
from itertools import islice

from courseware.arithmetic.formulas import LENGTH_LIMIT, Node
from courseware.course.fields import Expression, Varying
from courseware.course.fixtures.base import Fixture
from courseware.course.fixtures.parameters import Parameters
from courseware.course.fixtures.scores import Scores
from courseware.course.lesson import Lesson
from courseware.course.tasks.base import Task


def resolve(lesson: Lesson, node: Node) -> Node:
    """The formula that a name or a function's call stands for, through any number of others."""
    if node.op == "call" and (function := lesson.function_named.get(node.value)):
        args = dict(zip(function.parameters, node.args, strict=True))
        formula_node = _substituted(function.formula.node, args)
        # An argument that is used twice doubles the formula, and functions may be nested.
        too_long = any(islice(formula_node.walk(), LENGTH_LIMIT, None))
        return node if too_long else resolve(lesson, formula_node)
    match _defining_part(lesson, node):
        case Varying(value=formula, vary=None) if formula.names:
            return resolve(lesson, formula.node)
        case Task(key=Expression() as key) as task if key.names and not task.local_names():
            return resolve(lesson, key.node)
    return node


def _substituted(node: Node, args: Mapping[str, Node]) -> Node:
    if node.op == "name":
        return args.get(node.value, node)
    return node._replace(args=tuple(_substituted(arg, args) for arg in node.args))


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
