"""A class to run, its learners' work, and the command run in this process."""

import csv
import io
import json
import shutil
import zipfile
from contextlib import redirect_stderr, redirect_stdout
from functools import cache

from courseware.cli import main
from courseware.course.catalog import BUNDLED, Course
from courseware.course.variants import Poser
from courseware.grading.writing import answer_file, key_answers
from tests.grading.handing_in import Ran, save

LESSON = "cost-complexity"
ADA, BO, CY, DI = IDS = "0012000", "0012001", "0012002", "0012003"
ROSTER = """\
Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (77)
    Points Possible,,,,,4
"Byron, Ada",501,0012000,ada@example.edu,A,
"Núñez, Bo",502,0012001,bo@example.edu,A,
"Chen, Wei",503,0012002,cy@example.edu,A,
"Chen, Wei",504,0012003,di@example.edu,B,2.5
"Student, Test",999,,abc,A,
"""
CANVAS = {ADA: "byronada_{}501", BO: "núñezbo_{}502", CY: "chenwei_{}503", DI: "chenwei_{}504"}
DUE = "due = 2027-02-01T17:00:00Z\nlate_penalty = 0.1\n"


@cache
def posed(variant, lesson=LESSON):
    return Poser(Course().lesson(lesson)).pose(variant)


def work(variant, wrong=(), lesson=LESSON, bare=False):
    """An answer file. A bare one has no variant and no deal."""
    problem = posed(variant, lesson)
    text = answer_file(problem, key_answers(problem) | dict.fromkeys(wrong, "0.9"))
    lines = text.splitlines(keepends=True)
    return "".join(x for x in lines if not (bare and x.startswith(("variant =", "deal ="))))


def form(*rows):
    """Each row is a timestamp, who it says it is, whose numbers it answers, and its wrong tasks."""
    out = io.StringIO()
    csv.writer(out).writerow(["Timestamp", "Student ID", "price-1", "price-2", "price-3", "grid"])
    for stamp, who, variant, *wrong in rows:
        answers = key_answers(posed(variant)) | dict.fromkeys(wrong, "0.9")
        cells = [raw if isinstance(raw, str) else ", ".join(raw) for raw in answers.values()]
        csv.writer(out).writerow([stamp, who, *cells])
    return out.getvalue()


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def canvas(id, upload=9001, late=False, name="answers.toml"):
    return f"{CANVAS[id].format('LATE_' if late else '')}_{upload}_{name}"


def run(*arguments):
    out, err = io.TextIOWrapper(io.BytesIO(), encoding="utf-8"), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        status = main(list(map(str, arguments)))
    out.flush()
    return Ran(status, out.buffer.getvalue().decode(), err.getvalue())


class Term:
    def __init__(self, folder):
        self.folder = folder
        self.lessons = shutil.copytree(BUNDLED, folder / "lessons")
        save(folder / "roster.csv", ROSTER)
        self.set()

    def set(self, policy="", top='timezone = "UTC"', lessons=(LESSON,)):
        save(
            self.folder / "class.toml",
            f'format = 1\ntitle = "ML"\nroster = "roster.csv"\ncourse = "lessons"\n{top}\n'
            f'[[assignments]]\nid = "week-1"\nlessons = {json.dumps(lessons)}\n{policy}',
        )

    def hand_in(self, name, content):
        content = zipped(content) if isinstance(content, dict) else content
        return save(self.folder / "submissions" / "week-1" / name, content)

    def correct(self, old, new, lesson=LESSON):
        text = (path := self.lessons / f"{lesson}.toml").read_text(encoding="utf-8")
        assert old in text
        save(path, text.replace(old, new))

    def run(self, action, *options):
        return run("class", action, self.folder, *options)

    def grade(self):
        """Each learner's score or else their status. The rest is left in `book` and `cells`."""
        self.ran = self.run("grade", "--format", "json")
        assert self.ran.out, self.ran.err
        self.book = json.loads(self.ran.out)
        self.cells = {x["id"]: x["assignments"]["week-1"] for x in self.book["learners"]}
        return [x["status"] if x["score"] is None else x["score"] for x in self.cells.values()]

    def table(self, format, *options):
        out = self.run("grade", "--format", format, *options).out
        return list(csv.DictReader(io.StringIO(out.removeprefix("\ufeff"))))
