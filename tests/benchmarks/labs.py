"""The pruning-lab study beside scikit-learn, and how soon each lab draws and answers a knob.

python -m tests.benchmarks.labs
"""

import subprocess
import sys
import time
from itertools import count

from sklearn.tree import DecisionTreeClassifier

from courseware.course.catalog import Course
from courseware.course.problem import Problem
from courseware.subject.labs import experiments
from courseware.subject.labs.plan import DataSource, ModelSpec, NamedModel, Plan
from courseware.subject.labs.samples import sampled
from tests.benchmarks.timing import race, report

ROWS = (10, 30, 100, 300, 1000, 3000, 10000)
DEPTHS = tuple(range(1, 16))
SIZES = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)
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


def study():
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
    for plan in study():
        experiments.run(plan, lambda _: None)


def refitting():
    curve, sweep, _ = map(sampled, study())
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


def main():
    times = race({"ours": ours, "scikit-learn": refitting()}, rounds=5)
    for name, taken in times.items():
        report(f"The pruning-lab study: {name}", taken, unit="s")
    report("  against refitting", times["scikit-learn"] / times["ours"], at_least=15)
    for lesson in Course().contents[0]:
        shown = {name for e in lesson.exercises for formula in e.show for name in formula.names}
        for name in (name for name in lesson.fixtures if name in lesson.slow & shown):
            label = f"{lesson.id}, {name}"
            report(f"{label}: first plot", first_plot(lesson.id, name), at_most=1, unit="s")
            if (turn := slowest_turn(lesson, name)) is not None:
                report(f"{label}: slowest knob", turn * 1000, at_most=100, unit="ms")


if __name__ == "__main__":
    main()
