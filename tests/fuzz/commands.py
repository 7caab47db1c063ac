"""Targets that go through a whole command: it may refuse, and may not raise."""

import shutil

from tests.classroom.term import ADA, BO, ROSTER, canvas, form, run, work, zipped
from tests.explore.test_printouts import TABLE, TREE
from tests.explore.test_rpart import FIT
from tests.fuzz.mutation import mutate

DATA = "age,shop,spend,kind\n" + "".join(
    f"{'' if n == 7 else 20 + n},{'ABC'[n % 3]},{n * n % 17}.5,{'yes' if n % 5 < 2 else 'no'}\n"
    for n in range(30)
)
PRINTOUTS = [FIT, TABLE, TREE]
SETTINGS = """\
format = 1
title = "ML"
roster = "roster.csv"
timezone = "Europe/London"
[[assignments]]
id = "week-1"
lessons = ["cost-complexity"]
due = 2027-02-01T17:00:00
late_penalty = 0.1
drop = ["price-1"]
[assignments.learners.0012000]
due = 2027-02-03T17:00:00Z
files = ["byron*"]
"""


def _bytes(text):
    return text.encode(errors="surrogatepass") if isinstance(text, str) else text


def _exploring(folder, text, *options):
    def explore():
        (path := folder / "explored.txt").write_bytes(_bytes(text))
        assert run("explore", path, "--format", "json", *options).status in (0, 2)

    return (text, options), explore


def printouts(rng, folder):
    return _exploring(folder, mutate(rng, rng.choice(PRINTOUTS)))


def tables(rng, folder):
    return _exploring(folder, mutate(rng, DATA), "--target", rng.choice(["kind", "spend"]))


def classes(rng, folder):
    files = {
        "class.toml": SETTINGS,
        "roster.csv": ROSTER,
        "submissions/week-1/form.csv": form(("2/13/2027 10:00:00", BO, BO, "price-2")),
    }
    name, member = rng.choice([*files, "zip"]), canvas(ADA, late=True)
    if name == "zip":
        member = case = _bytes(mutate(rng, member)).decode(errors="replace")[:200]
    else:
        files[name] = case = mutate(rng, files[name])
    files["submissions/week-1/all.zip"] = zipped({f"week/{member}": work(ADA)})
    format = rng.choice(["text", "json", "csv", "canvas", "moodle", "html"])

    def grade():
        shutil.rmtree(room := folder / "class", ignore_errors=True)
        (room / "submissions/week-1").mkdir(parents=True)
        for each, content in files.items():
            (room / each).write_bytes(_bytes(content))
        assert run("class", "grade", room, "--format", format).status in (0, 1, 2)

    return (name, case, format), grade
