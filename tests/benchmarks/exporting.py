"""Export 200 variants of each pencil lesson to each target, beside grading one answer file."""

import compileall
import subprocess
import tempfile
from pathlib import Path

import courseware
from courseware.course.catalog import Course
from courseware.exports import TARGETS
from tests.benchmarks.timing import COURSEWARE, process, race, report

VARIANTS = 200


def main():
    compileall.compile_dir(Path(courseware.__file__).parent, quiet=1)
    lessons, _ = Course().contents
    with tempfile.TemporaryDirectory() as folder:
        answers, out = Path(folder, "answers.toml"), Path(folder, "out")
        for id in (lesson.id for lesson in lessons if not lesson.slow):
            answers.write_bytes(subprocess.check_output([COURSEWARE, "answers", id, "--key"]))
            export = (COURSEWARE, "export", id, "--variants", VARIANTS, "--output", out)
            rivals = {target: process(*export, "--to", target) for target in TARGETS}
            times = race({"grade": process(COURSEWARE, "grade", answers), **rivals}, rounds=3)
            report(f"{id}: grade one file", times["grade"], unit="s")
            for target in TARGETS:
                label = f"{id}: {VARIANTS} variants to {target}, in {times[target]:.2f} s"
                report(label, times[target] / times["grade"], at_most=10)


if __name__ == "__main__":
    main()
