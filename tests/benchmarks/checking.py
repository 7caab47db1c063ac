"""Checking 1,000 variants against grading one answer file, and 1,000 tasks against 100."""

import compileall
import subprocess
import tempfile
from pathlib import Path

import courseware
from courseware.course.catalog import BUNDLED
from tests.authoring.lessons import with_tasks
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
        long_lesson = Path(folder, "long.toml")
        for count in 100, 1000:
            long_lesson.write_text(with_tasks(count), encoding="utf-8")
            check = process(COURSEWARE, "check", long_lesson)
            times |= race({f"check {count:,} tasks": check}, rounds=1)
    times |= race({"check the whole course": process(COURSEWARE, "check")}, rounds=1)
    for name, seconds in times.items():
        report(name, seconds, unit="s")
    ratio = times["check 1,000 variants"] / times["grade one file"]
    report("1,000 variants against one file", ratio, at_most=10)
    ratio = times["check 1,000 tasks"] / times["check 100 tasks"]
    report("1,000 tasks against 100", ratio, at_most=10)


if __name__ == "__main__":
    main()
