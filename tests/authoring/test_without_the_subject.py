"""The engine runs a lesson on any subject with all that is about trees out of reach."""

import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

import pytest

import courseware
from courseware.authoring.scaffold import starter
from courseware.course.quantities import QUANTITIES
from courseware.course.quantities.base import Quantity
from courseware.course.registry import Registry
from courseware.exports import TARGETS
from tests.authoring.test_docs import TUTORIAL, lesson_in

BLOCKED = """
import sys
for package in "subject", "explore", "trees", "pruning":
    sys.modules[f"courseware.{package}"] = None
from courseware.cli import main
sys.exit(main(sys.argv[1:]))
"""


@pytest.fixture
def run(tmp_path):
    def run(*words):
        env = os.environ | {"PYTHONPATH": str(Path(courseware.__file__).parents[1])}
        command = [sys.executable, "-c", BLOCKED, *words]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8")

    return run


@pytest.mark.parametrize("text", [lesson_in(TUTORIAL), starter("sale")], ids=["tutorial", "new"])
def test_a_lesson_loads_checks_grades_and_exports(run, tmp_path, text):
    def output(*words):
        done = run(*words)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    (tmp_path / "sale.toml").write_text(text, encoding="utf-8")
    assert output("check", "sale.toml") == "sale.toml: sound as written and in 200 variants.\n"
    key = output("answers", "sale.toml", "--variant", "Ada", "--key")
    (tmp_path / "ada.toml").write_text(key, encoding="utf-8")
    assert output("grade", "ada.toml", "--lesson", "sale.toml").count(": correct") == 3
    for target in TARGETS:
        output("export", "sale.toml", "--to", target, "--output", target)
        assert (tmp_path / target).stat().st_size > 0


def test_the_block_stops_a_lesson_about_trees(run):
    done = run("show", "cost-complexity")
    assert done.returncode != 0
    assert "courseware.subject" in done.stderr


@pytest.mark.parametrize("own", [["twice", "twice"], ["price"]], ids=["its own", "the subject's"])
def test_a_registry_refuses_a_duplicate_name(own):
    with pytest.raises(ValueError, match=f"{own[0]} is registered twice"):
        list(Registry([(name, "math:pi") for name in own], subject_list="QUANTITIES"))


def test_every_quantity_in_the_source_is_registered_under_its_name():
    names = (each.name for each in walk_packages(courseware.__path__, "courseware."))
    modules = [import_module(name) for name in names if not name.endswith("__main__")]
    defined = {x for module in modules for x in vars(module).values() if isinstance(x, Quantity)}
    assert {(each.name, each) for each in defined} == set(QUANTITIES.items())
