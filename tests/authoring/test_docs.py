"""The manual's examples run, and its reference leaves nothing out."""

import json
import re
import shlex
from pathlib import Path

import pytest

from courseware.authoring.checking import check_file
from courseware.authoring.schema import lesson_schema
from courseware.cli import main
from courseware.course.fields import Sentence
from courseware.course.fixtures import FIXTURES
from courseware.course.loading import load_lesson
from courseware.course.problem import Problem
from courseware.course.quantities import QUANTITIES
from courseware.course.tasks import TASKS
from tests.authoring.lessons import edited

DOCS = Path(__file__).parents[2] / "docs"
TUTORIAL, REFERENCE, FORMULAS, LABS = (
    (DOCS / f"{name}.md").read_text("utf-8")
    for name in ("authoring", "lesson-format", "formulas", "labs")
)


def blocks(page, language=r"\w+"):
    return re.findall(rf"```({language})\n(.*?)```", page, re.DOTALL)


def lesson_in(page):
    return "\n".join(text for _, text in blocks(page, "toml"))


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("page", "file"), [(TUTORIAL, "sale"), (REFERENCE, "tour")], ids=["tutorial", "reference"]
)
def test_a_reader_who_follows_the_page_sees_what_it_says(page, file, capsys):
    path, written = Path(f"{file}.toml"), ""
    for language, text in blocks(page, "toml|console"):
        if language == "toml":
            written += f"{text}\n"
            path.write_text(written, encoding="utf-8")
            continue
        for command, output in re.findall(r"\$ courseware (.*)\n([^$]*)", text):
            status, printed = main(shlex.split(command)), capsys.readouterr().out
            assert status == 0, printed
            assert printed == output or not output
    assert check_file(path) == []


def test_the_tutorials_mistakes_give_its_messages():
    changes = [
        ("tolerance = 0.1", "tolerence = 0.1"),
        ("(1 - (first + second)", "(1 - (frist + second)"),
        ("discount alone?", "discount alone? {paid}"),
    ]
    path = Path("sale.toml")
    path.write_text("#:schema\n" + edited(lesson_in(TUTORIAL), *changes), encoding="utf-8")
    assert list(map(str, check_file(path))) == blocks(TUTORIAL, "text")[0][1].splitlines()


def test_the_formulas_and_placeholders_give_what_is_listed():
    path = Path("tour.toml")
    path.write_text(lesson_in(REFERENCE + FORMULAS), encoding="utf-8")
    problem = Problem(load_lesson(path))
    part = REFERENCE[REFERENCE.index("## Formulas") : REFERENCE.index("### Maths")]
    part += FORMULAS[: FORMULAS.index("## Quantities")]
    examples = re.findall(r"(?m)^\| `\{?(.+?)\}?` \| (.+?) \|", part)
    assert len(examples) > 20
    for formula, result in examples:
        assert problem.text(Sentence(f"{{{formula}}}")) == result


def test_the_maths_reads_as_listed():
    Path("tour.toml").write_text(lesson_in(REFERENCE + FORMULAS), encoding="utf-8")
    problem = Problem(load_lesson(Path("tour.toml")))
    examples = re.findall(r"(?m)^\| `(\$.+?)` \| (.+?) \|", REFERENCE)
    assert len(examples) == 3
    for maths, result in examples:
        assert problem.text(Sentence(maths)) == result


def test_the_quantities_listed_are_those_there_are():
    part = FORMULAS[FORMULAS.index("## Quantities") :]
    assert set(re.findall(r"(?m)^\| `(.+?)` \|", part)) == {
        q.signature for q in QUANTITIES.values()
    }


def test_every_kind_has_a_section():
    assert set(re.findall(r"(?m)^### `(.+)`$", REFERENCE)) == {*FIXTURES.models, *TASKS.models}


def test_every_setting_is_named():
    settings = set()

    def collect(table):
        settings.update(table.get("properties", ()))
        return table

    json.loads(lesson_schema(), object_hook=collect)
    named = set(re.findall(r"`(\w+)[` ]|[{,] (\w+) =", REFERENCE + LABS))
    assert settings - {word for pair in named for word in pair} == set()


@pytest.mark.parametrize(
    "page", [TUTORIAL, REFERENCE, FORMULAS], ids=["tutorial", "reference", "formulas"]
)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w-]+\.md)?(?:#([\w-]+))?\)", page):
        target = (DOCS / file).read_text("utf-8") if file else page
        headings = re.findall(r"(?m)^#+ (.+)", target)
        assert not anchor or anchor in {
            re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
        }
