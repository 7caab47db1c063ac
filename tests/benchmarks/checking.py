"""Checking 1,000 variants of the main lesson, against grading one answer file."""

import compileall
import subprocess
import tempfile
from pathlib import Path

import courseware
from courseware.course.catalog import BUNDLED
from tests.benchmarks.timing import COURSEWARE, process, race, report


def main():
    lesson = BUNDLED / "cost-complexity.toml"
    with tempfile.TemporaryDirectory() as folder:
        answers = Path(folder, "ada.toml")
        answers.write_bytes(subprocess.check_output([COURSEWARE, "answers", lesson, "--key"]))
        rivals = {
            "grade one file": process(COURSEWARE, "grade", answers),
            "check 1,000 variants": process(COURSEWARE, "check", lesson, "--variants", 1000),
        }
        compileall.compile_dir(Path(courseware.__file__).parent, quiet=1)  # As an installer does.
        times = race(rivals, rounds=5)
    times |= race({"check the whole course": process(COURSEWARE, "check")}, rounds=1)
    for name, seconds in times.items():
        report(name, seconds, unit="s")
    ratio = times["check 1,000 variants"] / times["grade one file"]
    report("1,000 variants against one file", ratio, at_most=10)


if __name__ == "__main__":
    main()
