"""Measure practice: python -m tests.benchmarks.practice [PART...]

The parts are variety, learners and map. The learners are simulated: see tests/practice/learners.py.
"""

import json
import shutil
import sqlite3
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import closing
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import mean, median

from courseware.course.catalog import Course
from courseware.course.problem import Problem
from courseware.flow.events import Check, Draft
from courseware.flow.practice.exercises import exercises_of
from courseware.flow.practice.planning import seconds_for
from courseware.flow.store import PRACTISED
from courseware.workers import shared_map
from tests.benchmarks.timing import COURSEWARE, report
from tests.practice import learners
from tests.practice.learners import memories, pass_all, practising, right, sit
from tests.practice.variety import varieties
from tests.tui.terminal import Terminal

DEALS, DAYS, LEARNERS, EVENTS, ROUNDS = 400, 30, 4, 100_000, 9


@cache
def course():
    return [lesson for lesson in Course().contents[0] if exercises_of(lesson)]


def variety(_):
    found = [*varieties(course(), DEALS)]
    report(
        f"of {len(found)} tasks, those whose key changes",
        100 * mean(x.change > 0 for x in found),
        unit="%",
        at_least=90,
    )
    report(
        "a task's key differs in two deals taken blindly",
        100 * mean(x.change for x in found),
        unit="%",
    )
    practice, keys = ready(0), defaultdict(list)
    for _ in range(20):
        for (lesson, name), memory in memories(practice).items():
            if memory.scheduled:
                (item,) = sit(practice, right, "drill", lesson, name).items
                for task, key in item.exercise.keys(item.session.state.dealt).items():
                    keys[lesson, task].append(key)
    changes = [mean(a != b for a, b in pairwise(each)) for each in keys.values()]
    report(
        "a task's key differs from one review to the next",
        100 * mean(changes),
        unit="%",
        at_least=90,
    )
    worst = max((each for each in found if each.shares), key=lambda each: each.lead)
    report(f"the commonest option against chance ({worst.task})", worst.lead, at_most=1.5)


@cache
def passed():
    home = Path(tempfile.mkdtemp(dir=FOLDER))
    memories(practice := pass_all(practising(*course(), path=home / "progress.sqlite")))
    practice.store.close()
    return home


def ready(seed):
    """A learner who has just passed every lesson."""
    home = shutil.copytree(passed(), tempfile.mkdtemp(dir=FOLDER), dirs_exist_ok=True)
    return practising(*course(), path=Path(home) / "progress.sqlite", seed=1000 + seed)


def ever_mastered(name, seed):
    """How many exercises a learner masters at any time, sitting daily, and how many there are."""
    practice, mastered = ready(seed), set()
    answer = learners.guesser(Random(seed)) if name == "guesser" else learners.repeater()
    scheduled = [key for key, memory in memories(practice).items() if memory.scheduled]
    for _ in range(DAYS):
        practice.store.clock.wait()
        for key in scheduled:  # Far more than is due: every exercise, every day.
            sit(practice, answer, "drill", *key)
        mastered |= {key for key, memory in memories(practice).items() if memory.mastered}
    return len(mastered), len(scheduled)


def reviews_to_mastery(seed):
    """For each exercise, by a learner who is right 95% of the time and does what is due."""
    practice, answer = ready(seed), learners.mostly_right(Random(seed))
    reviews, needed, minutes = Counter(), {}, []
    while waiting := {
        k: m for k, m in memories(practice).items() if m.scheduled and k not in needed
    }:
        needed |= {key: reviews[key] for key, memory in waiting.items() if memory.mastered}
        if sitting := sit(practice, answer):
            reviews.update((x.exercise.lesson.id, x.exercise.name) for x in sitting.items)
            minutes.append(sum(seconds_for(x.exercise) for x in sitting.items) / 60)
        practice.store.clock.wait()
    return [*needed.values()], max(minutes)


def meets_again(case):
    """Whether the next sitting names the slip again, with the whole course waiting its turn."""
    seed, lesson, exercise, slip = case
    practice, answer = ready(seed), learners.slipping(slip)
    practice.store.clock.wait(30)
    for _ in range(20):
        first = sit(practice, answer, "drill", lesson, exercise)
        if slip in slips_in(first):
            return slip in slips_in(sit(practice, answer))


def slips_in(sitting):
    reviews = filter(None, map(sitting.review, sitting.items))
    return {id for review in reviews for _, id, *_ in review.went.slips}


def slip_cases():
    """Each common slip of each exercise that is scheduled."""
    for lesson in course():
        for each in (x for x in exercises_of(lesson) if x.scheduled):
            problem = Problem(each.source)
            questions = (problem.questions[task.id] for task in each.tasks)
            slips = (slip.id for x in questions for slip, _ in getattr(x, "common_slips", ()))
            yield from ((lesson.id, each.name, slip) for slip in dict.fromkeys(slips))


def simulated(_):
    passed()
    for name in ("guesser", "repeater"):
        counts = [*shared_map(partial(ever_mastered, name), range(LEARNERS), slow=True)]
        mastered, exercises = map(sum, zip(*counts, strict=True))
        label = f"simulated {name}: mastered {mastered} of {exercises} in {DAYS} days"
        report(label, 100 * mastered / exercises, unit="%", at_most=1)
    runs = [*shared_map(reviews_to_mastery, range(LEARNERS), slow=True)]
    needed = [count for counts, _ in runs for count in counts]
    report("simulated 95% learner: median reviews to mastery", median(needed), unit="", at_most=3)
    report("    exercises mastered within three", 100 * mean(x <= 3 for x in needed), unit="%")
    report("    the longest sitting, as estimated", max(most for _, most in runs), unit="min")
    cases = [(seed, *case) for seed, case in enumerate(slip_cases())]
    met = [each for each in shared_map(meets_again, cases, slow=True) if each is not None]
    report(
        f"simulated learners with one slip ({len(met)}): met again",
        100 * mean(met),
        unit="%",
        at_least=100,
    )


def lengthened(path):
    """The log, repeated on other days under other variants' names until it is long enough."""
    with closing(sqlite3.connect(path)) as connection, connection:
        rows = connection.execute("SELECT time, lesson, variant, kind, fields FROM events")
        practice = [row for row in rows if row[1].startswith(PRACTISED)]
        for copy in range(1, 1 + -(-EVENTS * 9 // 10 // len(practice))):
            for seconds, lesson, variant, kind, fields in practice:
                if kind == "reviewed":
                    data = json.loads(fields)
                    fields = json.dumps(data | {"variant": f"{data['variant']}-{copy}"})
                row = seconds - copy * learners.DAY, lesson, variant and f"{variant}-{copy}"
                connection.execute(
                    "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?)", (*row, kind, fields)
                )
        return connection.execute("SELECT count(*) FROM events").fetchone()[0]


def course_map(folder):
    """From the start of the process, in a real pseudo-terminal."""
    practice, long = ready(0), ready(0)
    homes = {
        "empty": folder / "empty",
        "short": practice.store.path.parent,
        "long": long.store.path.parent,
    }
    long.store.clock.wait(3)
    for _ in range(12):
        sit(long, learners.mostly_right(Random(0), 0.8))
    for lesson in long.lessons:  # A tenth of the log is the lessons' own.
        task = lesson.tasks[0].id
        events = [
            kind({task: str(n)})
            for n in range(EVENTS // 20 // len(long.lessons))
            for kind in (Draft, Check)
        ]
        long.store.append(lesson.id, None, *events)
    count = lengthened(long.store.path)
    ends = {
        "empty": "not yet",
        "short": f"{len(practice.lessons)} of",
        "long": f"{len(practice.lessons)} of",
    }
    times = defaultdict(list)
    for _ in range(ROUNDS + 1):
        for name, home in homes.items():
            with Terminal(COURSEWARE, COURSEWARE_HOME=str(home)) as terminal:
                times[name, "first frame"].append(
                    terminal.expect("Cost-complexity") - terminal.started
                )
                times[name, "every state"].append(
                    terminal.expect(ends[name], 120) - terminal.started
                )
    for moment in ("first frame", "every state"):
        taken = {name: median(times[name, moment][1:]) for name in homes}
        for name, seconds in taken.items():
            report(f"map, {moment}, {name} log", 1000 * seconds, unit="ms")
        for name in ("short", "empty"):
            report(
                f"map, {moment}: {count:,} events over the {name} log",
                taken["long"] / taken[name],
                at_most=1.2,
            )
    report(
        "map, every state, long log, with no summaries yet",
        times["long", "every state"][0],
        unit="s",
    )


if __name__ == "__main__":
    parts = {"variety": variety, "learners": simulated, "map": course_map}
    with tempfile.TemporaryDirectory() as FOLDER:
        for part in sys.argv[1:] or parts:
            parts[part](Path(FOLDER))
