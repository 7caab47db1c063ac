"""Time `courseware grade` beside its peers: python -m tests.benchmarks.grading [PART...]

The parts are one, class, formats, variants, scale and pytest. `one` also times otter-grader
if OTTER is the path of its `otter` command, which is best installed in a venv of its own.
`variants` also times another checkout of courseware, if RELEASE is its folder.
"""

import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from courseware.reports import FORMATS
from tests.benchmarks.timing import COURSEWARE, process, race, report
from tests.grading.classes import write_files

PYDANTIC = """
from pydantic import BaseModel
class Row(BaseModel): name: str; leaves: int; error: float
class Hint(BaseModel): after: int; question: str = ""
class Task(BaseModel): id: str; prompt: str; key: str
class Exercise(BaseModel): tasks: list[Task]; hints: list[Hint]
class Lesson(BaseModel): id: str; rows: list[Row]; exercises: list[Exercise]
"""

# The least that could be called grading: typed keys, no arithmetic, no feedback, no report.
CHECKS = """
import os, sys, tomli
from decimal import Decimal, InvalidOperation
KEYS = {"price-1": Decimal(2) / 375, "price-2": Decimal("0.013"), "price-3": Decimal("0.054")}
def load(path):
    with open(path, "rb") as file:
        return tomli.load(file, parse_float=Decimal)["answers"]
def right(answers, id):
    if id == "grid":
        return answers[id] == ["T0", "T1", "T2", "T3"]
    try:
        return abs(Decimal(answers[id]) - KEYS[id]) <= Decimal("0.0005")
    except InvalidOperation:
        return False
"""
BARE = f"""{CHECKS}
scores = []
for name in sorted(os.listdir(sys.argv[1])):
    answers = load(sys.argv[1] + "/" + name)
    scores.append((name, sum(right(answers, id) for id in [*KEYS, "grid"])))
print(scores)
"""
PYTEST = f"""{CHECKS}
import functools, pytest
from pathlib import Path
@pytest.mark.parametrize("id", [*KEYS, "grid"])
@pytest.mark.parametrize("path", sorted(Path("class").glob("*.toml")), ids=str)
def test_answer(path, id, load=functools.cache(load)):
    assert right(load(path), id)
"""
OTTER_CHECKS = {
    "price_1": (0.0053, "abs(price_1 - 2 / 375) <= 0.0005"),
    "price_2": (0.013, "abs(price_2 - 0.013) <= 0.0005"),
    "price_3": (0.054, "abs(price_3 - 0.054) <= 0.0005"),
    "grid": (["T0", "T1", "T2", "T3"], "grid == ['T0', 'T1', 'T2', 'T3']"),
}


def grading(*arguments):
    # A few wrong learners in 10,000 fit another draw by chance, and are errors.
    return process(COURSEWARE, "grade", *arguments, allow=(0, 1, 2))


def otter(command, folder):
    """`otter check` on a script with the same four answers, which is otter's lightest way."""
    (folder / "tests").mkdir()
    for name, (_, check) in OTTER_CHECKS.items():
        suite = {"type": "doctest", "cases": [{"code": f">>> {check}\nTrue", "hidden": False}]}
        test = {"name": name, "points": 1, "suites": [suite]}
        (folder / "tests" / f"{name}.py").write_text(f"OK_FORMAT = True\ntest = {test!r}\n")
    script = (f"{name} = {json.dumps(value)}\n" for name, (value, _) in OTTER_CHECKS.items())
    (folder / "answers.py").write_text("".join(script))
    return process(command, "check", "answers.py", cwd=folder)


def one(folder):
    file = next(write_files(folder / "one", 1).iterdir())
    rivals = {"ours": grading(file), "pydantic": process(sys.executable, "-c", PYDANTIC)}
    times = race(rivals, rounds=31)
    report("One file, whole process", times["ours"] * 1000, unit="ms")
    report("  against five pydantic models", times["ours"] / times["pydantic"], at_most=1.4)
    if command := os.environ.get("OTTER"):
        times = race({"ours": grading(file), "otter": otter(command, folder)}, rounds=5)
        report("  otter-grader", times["otter"], unit="s")
        report("  times as fast as otter-grader", times["otter"] / times["ours"], at_least=15)


def the_class(folder):
    files = folder / "class"
    return files if files.exists() else write_files(files, 10_000)


def whole_class(folder):
    files = the_class(folder)
    times = race({"ours": grading(files), "bare": process(sys.executable, "-c", BARE, files)})
    report("10,000 files", times["ours"], unit="s")
    report("  a bare tomli-and-Decimal script", times["bare"], unit="s")
    report("  against that script", times["ours"] / times["bare"], at_most=2.5)


def formats(folder):
    files = the_class(folder)
    times = race({name: grading(files, "--format", name) for name in FORMATS}, rounds=3)
    for name, seconds in times.items():
        report(f"10,000 files as {name}", seconds, unit="s")


def variants(folder):
    files = write_files(folder / "variants", 10_000, own_variants=True)
    dealt = write_files(folder / "dealt", 10_000, own_variants=True, deals=True)
    rivals = {
        "with no deal": grading(files, "--variant-per-learner"),
        "with its deal": grading(dealt, "--variant-per-learner"),
    }
    if release := os.environ.get("RELEASE"):
        command = [sys.executable, "-m", "courseware", "grade", files, "--variant-per-learner"]
        rivals["the release"] = process(*command, allow=(1,), cwd=release)
    for name, seconds in race(rivals, rounds=1).items():
        report(f"10,000 files, each its own variant: {name}", seconds, unit="s")


def scale(folder):
    many = write_files(folder / "many", 100_000)
    times = race({"few": grading(the_class(folder)), "many": grading(many)}, rounds=3)
    report("100,000 files", times["many"], unit="s")
    report("  against 10,000", times["many"] / times["few"], at_most=11)
    for name in ("text", "json", "html"):
        peak = grading(many, "--format", name)()
        report(f"  peak memory as {name}", peak, at_most=300, unit="MB")


def parametrised(folder):
    ours = grading(the_class(folder))
    (folder / "test_class.py").write_text(PYTEST)
    options = ["-q", "--tb=no", "-p", "no:cacheprovider", "test_class.py"]
    plain = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    theirs = process(sys.executable, "-m", "pytest", *options, allow=(1,), cwd=folder, env=plain)
    times = race({"ours": ours, "pytest": theirs}, rounds=1)
    report("10,000 files in parametrised pytest", times["pytest"], unit="s")
    report("  times as fast as that", times["pytest"] / times["ours"])


PARTS = {
    "one": one,
    "class": whole_class,
    "formats": formats,
    "variants": variants,
    "scale": scale,
    "pytest": parametrised,
}

if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # The warm-up round compiles every rival.
    with TemporaryDirectory() as scratch:
        for part in sys.argv[1:] or PARTS:
            PARTS[part](Path(scratch))
