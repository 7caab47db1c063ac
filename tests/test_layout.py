"""No files import each other in a circle, even for types alone or inside a function."""

import ast
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import courseware


def imports(package):
    """Each module of a package, with those of its modules that it names in an import."""
    paths = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts): path
        for path in package.rglob("*.py")
    }
    modules = {name.removesuffix(".__init__"): path for name, path in paths.items()}
    return {name: set(imported(path, modules)) - {name} for name, path in modules.items()}


def imported(path, modules):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names if each.name in modules)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            for name in (f"{node.module}.{each.name}" for each in node.names):
                yield from [each for each in (name, node.module) if each in modules][:1]


def test_no_files_import_each_other_in_a_circle():
    graph = imports(Path(courseware.__file__).parent)
    assert "courseware.course.scope" in graph["courseware.course.problem"]
    TopologicalSorter(graph).prepare()


@pytest.mark.parametrize(
    "back", ["import p.a", "if TYPE_CHECKING:\n from p.a import A", "def f():\n from p import a"]
)
def test_a_hidden_circle_is_seen(tmp_path, back):
    (package := tmp_path / "p").mkdir()
    (package / "a.py").write_text("from p.b import B")
    (package / "b.py").write_text(back)
    with pytest.raises(CycleError):
        TopologicalSorter(imports(package)).prepare()
