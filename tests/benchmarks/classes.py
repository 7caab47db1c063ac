"""Time `class grade` beside `grade`: python -m tests.benchmarks.classes [SIZE [LAB_SIZE]]"""

import os
import random
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from courseware.course.catalog import Course
from courseware.course.variants import Poser
from courseware.grading.writing import answer_file, key_answers
from courseware.workers import shared_map
from tests.benchmarks.timing import process, report
from tests.classroom.term import zipped
from tests.grading.handing_in import save


def write_class(folder, size, lessons):
    """A Canvas download for each lesson. A third of the learners get one number wrong."""
    rows = [f'"Name{n}, Given",{5000 + n},{n:07},s{n}@example.edu,A' for n in range(size)]
    save(folder / "roster.csv", "\n".join(["Student,ID,SIS User ID,SIS Login ID,Section", *rows]))
    settings = 'format = 1\ntitle = "Benchmark"\nroster = "roster.csv"\n'
    for week, lesson in enumerate(lessons, 1):
        settings += f'[[assignments]]\nid = "week-{week}"\nlessons = ["{lesson.id}"]\n'
        poser, numbers = Poser(lesson), [x.id for x in lesson.tasks if x.kind == "number"]

        def file(n, poser=poser, numbers=numbers):
            draws, problem = random.Random(n), poser.pose(f"{n:07}")
            answers = key_answers(problem)
            if numbers and n % 3 == 0:
                answers[draws.choice(numbers)] = f"{draws.uniform(0, 0.1):.3f}"
            text = answer_file(problem, answers, deal=poser.dealer.deal(problem))
            return f"name{n}given_{5000 + n}_{9000 + n}_answers.toml", text

        files = dict(shared_map(file, range(size)))
        save(folder / "submissions" / f"week-{week}" / "submissions.zip", zipped(files))
    return save(folder / "class.toml", settings).parent


def measure(label, *arguments):
    """The processor seconds that a command and its workers take, and the peak memory of any."""
    start, before = time.perf_counter(), os.times()
    memory = process(
        sys.executable, "-m", "courseware", *arguments, "--format", "csv", allow=(0, 1, 2)
    )()
    seconds = sum(os.times()[2:4]) - sum(before[2:4])
    print(f"{label}: {time.perf_counter() - start:.1f} s, {seconds:.1f} s CPU, {memory:.0f} MB")
    return seconds, memory


def main(size=2000, lab_size=20):
    lessons, _ = Course().contents
    pencil = [lesson for lesson in lessons if not lesson.slow]
    with TemporaryDirectory() as top:
        folder = write_class(Path(top, "term"), size, (pencil * 8)[:8])
        plain, _ = measure("grade", "grade", folder / "submissions")
        seconds, memory = measure("class grade", "class", "grade", folder)
        report(f"{size:,} learners, 8 assignments, over grade", seconds / plain, at_most=2)
        report("Peak memory", memory, at_most=300, unit="MB")
        lab = write_class(Path(top, "lab"), lab_size, [Course().lesson("instability")])
        folder = write_class(Path(top, "pencil"), lab_size, pencil[:1])
        measure("A lab, first", "class", "grade", lab)
        again, _ = measure("A lab, again", "class", "grade", lab)
        seconds, _ = measure("A pencil lesson", "class", "grade", folder)
        report("A lab's second grading, over a pencil lesson's", again / seconds, at_most=3)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
