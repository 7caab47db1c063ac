"""Each target makes one case, and gives a description of it and the function that runs it."""

import io
import json
import re
import zipfile
from contextlib import suppress
from fractions import Fraction
from functools import cache
from xml.etree.ElementTree import fromstring

import openpyxl

from courseware.arithmetic.typed import Unreadable, read_number
from courseware.course.catalog import BUNDLED
from courseware.course.quantities import QUANTITIES
from courseware.files import InputError
from courseware.files.documents import decode
from courseware.grading.finding import find
from courseware.grading.grader import grade_all
from courseware.grading.marking import Marker, mark_one
from courseware.grading.pins import Pins
from courseware.grading.writing import key_answers
from courseware.reports import FORMATS, render
from courseware.view.tasks import Task
from tests.fuzz.commands import classes, printouts, tables
from tests.fuzz.events import events
from tests.fuzz.mutation import mutate
from tests.fuzz.results import results
from tests.grading.handing_in import LESSON, answer_text
from tests.samples import RIGHT, lesson_with, load, pose

NUMBERS = [
    "0.013",
    "1.3%",
    "(0.192 − 0.166) ÷ 2",
    "α = 1.3e-2",
    "√2 × 3²",
    "1½",
    "2^(1/3)",
    "28 points",
]
SHEET = "learner,variant,prediction,price-1,price-2,price-3,grid.1,grid.2,grid.3,grid.4\n" + (
    '007,,4,.005,"0,013",5.4%,T0,T1,T2,T3\nAda,a,2,1,1/2,,T0,T1,T1,T3\n'
)
FILES = {
    "toml": answer_text({"price-2": "0.013"}, learner="Ada", prediction=4, takeaway="So."),
    "json": json.dumps({"lesson": LESSON, "variant": 1, "answers": RIGHT}, indent=1),
    "csv": SHEET,
}
QUOTED = re.compile(r"""(?<== ")[^"\n]+(?=")|(?<=\{)[^{}\n]+(?=\})|(?<== )[\d.]+""")
main_problem, pins = cache(pose), cache(lambda: Pins(lesson=LESSON))


def numbers(rng, _):
    text = rng.choice(NUMBERS)
    for _ in range(rng.randint(1, 3)):
        text = mutate(rng, text)

    def run():
        with suppress(Unreadable):
            assert type(read_number(text, "points").value) is Fraction
        for id in ("price-2", "grid"):
            question = main_problem().questions[id]
            if (mark := mark_one(question, text)).answer is not None:
                question.echo(mark.answer)

    return text, run


@cache
def pencil_lessons():
    texts = (path.read_text(encoding="utf-8") for path in sorted(BUNDLED.glob("*.toml")))
    return [text for text in texts if not load(text).slow]


def work_through(text, variant):
    """All that a learner can make a lesson compute."""
    with suppress(InputError):
        problem = pose(decode("lesson.toml", text.encode(errors="surrogatepass")), variant)
        lesson, marker = problem.lesson, Marker(problem)
        marker.mark(key_answers(problem))
        marker.mark(dict.fromkeys(problem.questions, "0.5"))
        for question in [*problem.questions.values(), problem.prediction]:
            Task.of(question)
            question.solution()
        for prose in (lesson.brief, lesson.verdict, lesson.carry):
            problem.text(prose)
        problem.figures([*lesson.show, *lesson.verdict_show])


def lessons(rng, _):
    text = rng.choice(pencil_lessons())
    spot = rng.choice([*QUOTED.finditer(text)])
    start, end = spot.span() if rng.random() < 0.9 else (spot.start() - 20, spot.end() + 20)
    new, variant = mutate(rng, text[start:end], list(QUANTITIES)), rng.choice([None, "a"])
    changed = text[:start] + new + text[end:]
    return (text[start:end], new, variant), lambda: work_through(changed, variant)


def formula(rng, depth):
    atoms = ["a", "b", "0", "1", "-1", "0.5", "100", "1e100", "1e-100", "'leaves'", "t", "T0", "T1"]
    if not depth or rng.random() < 0.3:
        return rng.choice([*atoms, "[]", "true", "t.error", "[1, 2]"])
    x, y, z = (formula(rng, depth - 1) for _ in range(3))
    quantity = rng.choice(list(QUANTITIES.values()))
    arguments = [formula(rng, depth - 1) for _ in quantity.parameters]
    call, sign = f"{quantity.name}({', '.join(arguments)})", rng.choice([*"+-*/^<", "==", "in"])
    return rng.choice(
        [
            call,
            call,
            call,
            f"({x} {sign} {y})",
            f"[{x}, {y}]",
            f"{x}[{y}]",
            f"({x} if {y} else {z})",
        ]
    )


def formulas(rng, _):
    rows = '[{name = "T0", leaves = 4, error = 0.1}, {name = "T1", leaves = 1, error = 0.3}]'
    table = f'[fixtures.t]\nkind = "subtrees"\norigin = "illustrative"\nrows = {rows}'
    key = formula(rng, rng.randint(1, 3))
    task = rng.choice(['kind = "number"\nkey = "%s"', 'kind = "text"\nworking = "{%s}"']) % key
    text = lesson_with(task, 'kind = "number"\nkey = 77', fixtures=table)
    return task, lambda: work_through(text, None)


def graded(path, data):
    """Grading never raises, and every report stays well formed."""
    path.write_bytes(data)
    results = grade_all(find([path]), pins(), lines=True)
    reports = {format: "".join(render(format, results)) for format in FORMATS}
    assert len(json.loads(reports["json"])["results"]) == len(results)
    is_marked = all(result.gate != "error" for result in results)
    assert bool(json.loads(reports["gradescope"]).get("tests")) == is_marked
    assert len(fromstring(reports["junit"].encode())) == len(results)


def files(rng, folder):
    suffix = rng.choice(list(FILES))
    encoding = rng.choice(["utf-8"] * 8 + ["utf-8-sig", "utf-16"])
    data = mutate(rng, FILES[suffix]).encode(encoding, "surrogatepass")
    path = folder / rng.choice([f"a.{suffix}"] * 4 + ["unnamed"])
    return (path.name, data), lambda: graded(path, data)


@cache
def workbook_parts():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["learner", "price-1", "price-2", "grid"])
    book.active.append([7, 0.005, 0.013, "T0 T1 T2 T3"])
    book.active["C2"].number_format = "0.00%"
    book.save(stream)
    archive = zipfile.ZipFile(stream)
    return {name: archive.read(name).decode() for name in archive.namelist() if "theme" not in name}


def workbooks(rng, folder):
    parts, stream = workbook_parts(), io.BytesIO()
    damaged = rng.choice([*parts, *["xl/worksheets/sheet1.xml"] * 6])
    changed = mutate(rng, parts[damaged], ["XFD1048576", "A0", "4294967296", "1e308", "d", "e"])
    with zipfile.ZipFile(stream, "w") as archive:
        for name, text in (parts | {damaged: changed}).items():
            archive.writestr(name, text.encode(errors="surrogatepass"))
    data = bytearray(stream.getvalue())
    if rng.random() < 0.2:
        data[rng.randrange(len(data))] = rng.randrange(256)
    return (damaged, changed[-590:]), lambda: graded(folder / "a.xlsx", data)


READERS = numbers, formulas, lessons, files, workbooks, tables, printouts, classes, results
TARGETS = {target.__name__: target for target in (*READERS, events)}
