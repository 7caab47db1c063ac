"""Nothing that a learner is handed or told holds a key, in any bundled lesson."""

import re
from html import unescape

import pytest

from courseware.authoring.leaks.numerals import distinctive, numerals
from courseware.cli import main
from courseware.course.catalog import Course
from courseware.course.tasks.number import NumberQuestion
from courseware.course.variants import Poser
from courseware.grading.writing import answer_file
from courseware.reports import FORMATS

LESSONS = {lesson.id: lesson for lesson in Course().contents[0]}
DRAWING = r"(?s)<style.*?</style>|<(?:svg|path|rect|line|poly|circle|text)[^<>]*>"  # Coordinates.
VARIANTS = ["Ada", "Grace", "Edsger"]
WITH_TABLES = {"show", "show json", "worksheet"}


@pytest.fixture
def printed(capfd):
    def printed(*arguments):
        assert main([*map(str, arguments)]) in (0, 1)
        return "".join(capfd.readouterr())

    return printed


def keys_in(text, problem):
    """The tasks whose keys are in the text, with two significant digits or more."""
    found = numerals(unescape(re.sub(DRAWING, " ", text)))
    return {
        id
        for id, question in problem.questions.items()
        if isinstance(question, NumberQuestion)
        and distinctive(question.key)
        and any(each.gives(question) for each in found)
    }


def bad_answers(problem):
    """Each answer wrong, then unreadable, then missing."""
    wrong = {}
    for id, question in problem.questions.items():
        if isinstance(question, NumberQuestion):
            wrong[id] = question.write(question.key * 1000 + 7)
        elif question.task.kind == "choice":
            wrong[id] = next((x for x in question.offers if not question.accepts(x)), "")
        elif question.task.graded:
            wrong[id] = question.write(question.key)[::-1][: None if question.blank() else 1]
    return wrong, dict.fromkeys(wrong, "?!"), {}


@pytest.mark.parametrize("id", LESSONS)
def test_no_output_holds_a_key(id, printed, tmp_path):
    """A given may equal a key by chance, but not in every variant."""
    lesson = LESSONS[id]
    poser, sheet = Poser(lesson), tmp_path / "sheet.html"
    # A lab's tasks are to read its results, which are printed for that purpose.
    measured = {task for task, names in lesson.task_sources.items() if names & lesson.slow}
    always = {}
    for variant in VARIANTS:
        problem, which = poser.pose(variant), (id, "--variant", variant)
        printed("export", *which, "--to", "worksheet", "--output", sheet)
        outputs = {
            "show": printed("show", *which),
            "show json": printed("show", *which, "--format", "json"),
            "blank": printed("answers", *which, "--blank"),
            "worksheet": sheet.read_text(encoding="utf-8"),
        }
        for number, answers in enumerate(bad_answers(problem)):
            (tmp_path / f"{'abc'[number]}.toml").write_text(answer_file(problem, answers), "utf-8")
        for name in FORMATS:
            outputs[f"grade {name}"] = printed("grade", *tmp_path.glob("*.toml"), "--format", name)
        for name, text in outputs.items():
            found = keys_in(text, problem) - (measured if name in WITH_TABLES else set())
            always[name] = always.get(name, found) & found
    assert not {name: found for name, found in always.items() if found}


def test_the_search_finds_keys_that_are_there(printed):
    text = printed("answers", "cost-complexity", "--variant", "Ada", "--key")
    assert keys_in(text, Poser(LESSONS["cost-complexity"]).pose("Ada")) >= {"price-2", "price-3"}
