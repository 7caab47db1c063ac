"""The labs: a study beside scikit-learn, first plots and knobs, and grading a class.

python -m tests.benchmarks.labs [study] [plots] [grading] [LESSON...]

`grading` is compared with another checkout of courseware, if RELEASE is its folder.
"""

import os
import re
import subprocess
import sys
import time
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from sklearn.tree import DecisionTreeClassifier

from courseware.course.catalog import Course
from courseware.course.problem import Problem
from courseware.course.variants import Poser
from courseware.grading.writing import answer_file, key_answers
from courseware.subject.labs import experiments
from courseware.subject.labs.plan import DataSource, ModelSpec, NamedModel, Plan
from courseware.subject.labs.samples import sampled
from courseware.workers import shared_map
from tests.benchmarks.timing import process, race, report

ROWS = (10, 30, 100, 300, 1000, 3000, 10000)
DEPTHS = tuple(range(1, 16))
SIZES = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)
LEARNERS = int(os.environ.get("LEARNERS", 100))
SEEDS = count()  # A new one each time, so that nothing is cached.

# In a new process, so that importing numpy and loading the data are counted.
FIRST_PLOT = """
import sys, time
from courseware.course.catalog import Course
from courseware.course.problem import Problem
live = Problem(Course().lesson(sys.argv[1]), "Ada").value(sys.argv[2]).draw()
start = time.perf_counter()
live.run({}, lambda _: None)
print(time.perf_counter() - start)
"""


def plans():
    data, id3 = DataSource("chain", next(SEEDS), 2000), ModelSpec(criterion="entropy")
    specs = {"full": id3, "deep": id3._replace(depth=10), "small": id3._replace(size=3)}
    models = tuple(NamedModel(name, name, spec) for name, spec in specs.items())
    sweep = Plan("sweep", "", data, models[:1], 8000)
    return [
        Plan("learning-curve", "", data, models, 0, 15, over="train", values=ROWS),
        sweep._replace(over="depth", values=DEPTHS),
        sweep._replace(over="size", values=SIZES),
    ]


def ours():
    """Unlike the rival, this also draws its rows and computes every exact true error."""
    for plan in plans():
        experiments.run(plan, lambda _: None)


def refitting():
    curve, sweep, _ = map(sampled, plans())
    three = [{}, {"max_depth": 10}, {"min_samples_split": 4}]
    limits = [{"max_depth": d} for d in DEPTHS] + [{"min_samples_split": s + 1} for s in SIZES]
    jobs = [
        (samples.rows(sample.train), samples.rows(sample.held_out), settings)
        for samples, settings in ((curve, three), (sweep, limits))
        for sample in samples.each
    ]

    def run():
        for train, held_out, settings in jobs:
            for options in settings:
                tree = DecisionTreeClassifier(criterion="entropy", **options).fit(*train)
                # The sweeps plot both errors, and the learning curve only one.
                for X, y in (held_out, train) if settings is limits else (held_out,):
                    (tree.predict(X) != y).mean()

    return run


def first_plot(lesson, name):
    command = [sys.executable, "-c", FIRST_PLOT, lesson, name]
    return min(float(subprocess.check_output(command)) for _ in range(3))


def slowest_turn(lesson, name):
    """Each position of each knob, on its first visit. The best of three variants."""
    times = {}
    for variant in "abc":
        live = Problem(lesson, variant).value(name).draw()
        live.run({}, lambda _: None)
        for knob in live.knobs:
            for value in knob.values:
                start = time.perf_counter()
                live.run({knob.name: value}, lambda _: None)
                times.setdefault((knob.name, value), []).append(time.perf_counter() - start)
    return max(map(min, times.values()), default=None)


def study(_):
    times = race({"ours": ours, "scikit-learn": refitting()}, rounds=5)
    for name, taken in times.items():
        report(f"The pruning-lab study: {name}", taken, unit="s")
    report("  against refitting", times["scikit-learn"] / times["ours"], at_least=15)


def plots(lessons):
    for lesson in lessons:
        shown = {name for e in lesson.exercises for formula in e.show for name in formula.names}
        for name in (name for name in lesson.fixtures if name in lesson.slow & shown):
            label = f"{lesson.id}, {name}"
            report(f"{label}: first plot", first_plot(lesson.id, name), at_most=1, unit="s")
            if (turn := slowest_turn(lesson, name)) is not None:
                report(f"{label}: slowest knob", turn * 1000, at_most=100, unit="ms")


def write_class(folder, lesson):
    """Each learner's right answers, on their own numbers."""
    poser = Poser(lesson)

    def text(variant):
        problem = poser.pose(variant)
        return answer_file(problem, key_answers(problem), deal=poser.dealer.deal(problem))

    folder.mkdir()
    learners = [f"learner-{number}" for number in range(LEARNERS)]
    for learner, written in zip(learners, shared_map(text, learners), strict=True):
        (folder / f"{learner}.toml").write_text(written, encoding="utf-8")
    return folder


def for_release(files, folder, lesson, release):
    """The same files with only the lines that the release's own answer file has."""
    command = [sys.executable, "-m", "courseware", "answers", lesson.id, "--variant", "any"]
    blank = subprocess.check_output(command, cwd=release, text=True, stderr=subprocess.DEVNULL)
    known = (*re.findall(r"(?m)^[\w-]+ = ", blank), "[answers]")
    folder.mkdir()
    for file in files.iterdir():
        lines = file.read_text(encoding="utf-8").splitlines(keepends=True)
        (folder / file.name).write_text("".join(x for x in lines if x.startswith(known)), "utf-8")
    return folder


def graded(files, checkout):
    """The seconds, on the clock and of all processors, in which every learner passes."""
    start, before = time.perf_counter(), os.times()
    process(sys.executable, "-m", "courseware", "grade", files, cwd=checkout)()
    return time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])


def grading(lessons):
    release = os.environ.get("RELEASE")
    for lesson in lessons:
        with TemporaryDirectory() as scratch:
            files = write_class(Path(scratch, "now"), lesson)
            clock, work = graded(files, None)
            report(f"{lesson.id}, {LEARNERS} learners ({work:.1f} s CPU)", clock, unit="s")
            if release and Path(release, "lessons", f"{lesson.id}.toml").exists():
                same = for_release(files, Path(scratch, "old"), lesson, release)
                (old, _), (now, _) = graded(same, release), graded(same, None)
                label = f"  the release's tasks alone ({now:.1f} s), times as fast as it"
                report(label, old / now, at_least=2)


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    parts = {part.__name__: part for part in (study, plots, grading)}
    named = [Course().lesson(name) for name in sys.argv[1:] if name not in parts]
    labs = [x for x in Course().contents[0] if any(f.kind == "lab" for f in x.fixtures.values())]
    for name in [name for name in sys.argv[1:] if name in parts] or parts:
        parts[name](named or labs)
