"""How many plausible slips get a name, and how many arbitrary numbers do.

Run as `python -m tests.benchmarks.diagnosis [--misses] [VARIANT ...]`. It sees only what a
learner sees: `courseware show` and `courseware grade`. The slips in diagnosis_slips.toml are
model-written. Tune on the development half, which `--misses` lists; the held-out half is only
ever totalled.

A name is *steady* when the same slip, typed in full, gets it in most problems. That stands in
for a truthful name, since a coincidence does not survive a change of numbers. An arbitrary
number that is also *a listed slip* cannot go unnamed unless that slip does too.
"""

import argparse
import csv
import json
import random
import re
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter, defaultdict
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks.diagnosis_problems import READERS

SLIPS = tomllib.loads(Path(__file__).with_name("diagnosis_slips.toml").read_text("utf-8"))
WHOLE = {"gap", "best-gap", "root-errors", "fold-rows"}
DRAWS = 40
TYPINGS = ("4 decimals", "3 decimals", "3 figures", "2 figures")
IN_FULL = "9 figures"


class Try(NamedTuple):
    group: str
    typing: str
    text: str
    slip: tuple = ()


class Marked(NamedTuple):
    attempt: Try
    name: str | None
    firm: bool  # Named with no "perhaps".
    listed: bool  # Some slip in the list, typed the same way, is this very number.


def courseware(*words):
    command = [Path(sys.executable).with_name("courseware"), *words, "--format", "json"]
    return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)


def typed(value, typing):
    count, kind = typing.split()
    number = Decimal(f"{value:.12f}")
    last = -int(count) if kind == "decimals" else number.adjusted() - int(count) + 1
    return f"{number.quantize(Decimal(1).scaleb(last), ROUND_HALF_UP):f}"


def halves(family):
    names = sorted(SLIPS[family])
    random.Random(f"halves {family}").shuffle(names)
    return {name: ("development", "held-out")[i % 2] for i, name in enumerate(names)}


def slipped(family, numbers):
    for name, half in halves(family).items():
        try:
            value = eval(SLIPS[family][name], {}, numbers)
        except ZeroDivisionError:
            continue
        for typing in (*TYPINGS, IN_FULL):
            # Nobody pads 0.05 to 0.0500.
            text = re.sub(r"\.0*$|(\.\d*?[1-9])0+$", r"\1", typed(value, typing))
            yield Try(half, typing, text, (family, name))


def arbitrary(key, whole, rng):
    top = max(3 * round(key), 30)
    for _ in range(DRAWS):
        if whole:
            yield Try("uniform, 0 to 3 x key or 30", "0 decimals", str(rng.randint(0, top)))
            continue
        for typing in ("3 decimals", "4 decimals"):
            yield Try("uniform, 0 to 1", typing, typed(rng.random(), typing))
            near = rng.uniform(0, min(1, 5 * key or 0.1))
            yield Try("uniform, 0 to 5 x key", typing, typed(near, typing))
        for typing in ("2 figures", "3 figures"):
            for span in (3, 10):
                value = (key or 0.02) * span ** rng.uniform(-1, 1)
                yield Try(f"log-uniform, within {span}-fold", typing, typed(value, typing))


def graded(lesson, variant):
    """Each wrong try at a lesson's number tasks, with the name that it got."""
    shown = courseware("show", lesson, *(["--variant", variant] if variant else []))
    rng = random.Random(f"{lesson} {variant}")
    tries = {
        task: [*slipped(family, numbers), *arbitrary(key, family in WHOLE, rng)]
        for task, family, key, numbers in READERS[lesson](shown)
    }
    listed = defaultdict(set)
    for task, each in tries.items():
        for attempt in each:
            if attempt.slip:
                listed[task, attempt.typing].add(Decimal(attempt.text))
        listed[task, "0 decimals"] = listed[task, IN_FULL]
    with tempfile.TemporaryDirectory() as folder:
        sheet = Path(folder, "class.csv")
        with sheet.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(["learner", "lesson", "variant", *tries])
            for i in range(max(map(len, tries.values()))):
                answers = [each[i].text if i < len(each) else "" for each in tries.values()]
                writer.writerow([f"learner {i}", lesson, variant, *answers])
        results = courseware("grade", sheet)["results"]
    for i, result in enumerate(results):
        for task in result["tasks"]:
            # Following through comes from the row's other answers, which are unrelated tries.
            if task["status"] == "wrong" and task["slip"] != "follows-through":
                attempt = tries[task["id"]][i]
                hedged = task["feedback"].startswith("Perhaps") or task["slip"] == "transposed"
                is_slip = Decimal(attempt.text) in listed[task["id"], attempt.typing]
                yield Marked(attempt, task["slip"], bool(task["slip"]) and not hedged, is_slip)


def share(hits):
    return f"{sum(map(bool, hits)) / len(hits):6.1%}"


def report_slips(marks, misses):
    in_full = defaultdict(Counter)
    for attempt, name in marks:
        if attempt.typing == IN_FULL:
            in_full[attempt.slip][name] += 1
    marks = [(attempt, name) for attempt, name in marks if attempt.typing != IN_FULL]
    steady = {
        (slip, name)
        for slip, names in in_full.items()
        for name, count in names.items()
        if name and 2 * count > names.total()
    }
    for half in ("development", "held-out"):
        for typing in (*TYPINGS, "any"):
            some = [
                (a.slip, n) for a, n in marks if a.group == half and typing in (a.typing, "any")
            ]
            named, true = [bool(name) for _, name in some], [mark in steady for mark in some]
            print(
                f"{half:30}{typing:12} named {share(named)} steadily {share(true)} of {len(some)}"
            )
    if misses:
        names = defaultdict(Counter)
        for attempt, name in marks:
            if attempt.group == "development":
                names[attempt.slip][name] += 1
        for slip, counts in sorted(names.items()):
            print(*slip, dict(counts.most_common()))


def report_arbitrary(marks):
    kinds = defaultdict(list)
    for mark in marks:
        kinds[mark.attempt.group, mark.attempt.typing].append(mark)
    for (group, typing), some in sorted(kinds.items()):
        _, names, firm, listed = zip(*some, strict=True)
        print(
            f"{group:30}{typing:12} named {share(names)} firmly {share(firm)}",
            f"a listed slip {share(listed)} of {len(some)}",
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", default=["", *"abcde"])
    parser.add_argument("--misses", action="store_true", help="list the development half")
    args = parser.parse_args()
    marks = [mark for lesson in READERS for v in args.variants for mark in graded(lesson, v)]
    report_slips([mark[:2] for mark in marks if mark.attempt.slip], args.misses)
    report_arbitrary([mark for mark in marks if not mark.attempt.slip])


if __name__ == "__main__":
    main()
