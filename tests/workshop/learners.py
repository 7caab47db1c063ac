"""Right and buggy programs for build-a-tree, and what the lesson makes of them."""

from functools import cache
from pathlib import Path

import tomli

from courseware.course.catalog import Course
from courseware.course.variants import Poser
from courseware.grading.marking import mark_one
from courseware.workshop.folder import Folder
from courseware.workshop.starter import file_for

HERE = Path(__file__).parent
STYLES = ["plain", "arrays", "terse", "classes"]
TASKS = ["generate", "entropy", "fit", "limits", "error", "path"]


def program(style="plain", *edits):
    text = (HERE / "programs" / f"{style}.txt").read_text("utf-8")
    for old, new in edits:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


def bugs(half):
    return tomli.loads((HERE / f"{half}.toml").read_text("utf-8"))["bugs"]


@cache
def poser():
    return Poser(Course().find("build-a-tree"))


@cache
def problem(variant=None):
    return poser().pose(variant)


def answers_of(text, folder, tasks=TASKS, variant=None):
    """What a real child process hands in."""
    forms = {id: problem(variant).questions[id].form for id in tasks}
    file_for(forms[tasks[0]], folder).write_text(text, "utf-8")
    return Folder(folder).results(forms)


def marks_of(text, folder, tasks=TASKS, variant=None):
    answers = answers_of(text, folder, tasks, variant)
    return {id: mark_one(problem(variant).questions[id], raw) for id, raw in answers.items()}


def mark_of(bug, folder, variant=None):
    text = program(bug["program"], *bug["edits"])
    return marks_of(text, folder, [bug["task"]], variant)[bug["task"]]
