"""Match a class sheet's columns to a lesson's tasks."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cached_property

from courseware.course.fields import Sentence
from courseware.course.lesson import Lesson
from courseware.course.problem import Problem
from courseware.course.tasks.base import Task
from courseware.course.tasks.options import OPTION_LIMIT, OptionTask
from courseware.course.variants import Poser
from courseware.files import Fault
from courseware.files.sheets import Sheet, column_key

# The columns that are not answers, each with the names that forms give it, best first.
ABOUT = {
    "learner": (
        *("learner", "learner id", "student id", "student number", "student", "name"),
        *("your name", "full name", "student name", "username", "email", "email address"),
        *("sid", "id number", "sis user id"),  # As Gradescope, Moodle and Canvas have it.
    ),
    "lesson": ("lesson",),
    "variant": ("variant",),
    "prediction": ("prediction",),
    "takeaway": ("takeaway",),
}
HEADING_LIMIT = 2000


def expected_names(lessons: list[Lesson]) -> list[str]:
    """Names that mark the header row."""
    tasks = [task for lesson in lessons for task in lesson.tasks]
    prompts = (part for task in tasks for part in task.prompt.parts if isinstance(part, str))
    ids = (name for task in tasks for name in (task.id, f"{task.id}.1"))
    return [*(name for names in ABOUT.values() for name in names), *ids, *prompts]


def about_columns(header: list[str]) -> dict[str, int]:
    places = {column_key(name): place for place, name in enumerate(header)}
    return {
        field: places[key]
        for field, names in ABOUT.items()
        for key in map(column_key, reversed(names))
        if key in places
    }


class Columns:
    """A column is headed by a task's id, its prompt or both, and then perhaps by a part."""

    def __init__(self, sheet: Sheet, lesson: Lesson, variant: str | None = None) -> None:
        self.sheet, self.lesson, self.variant = sheet, lesson, variant
        self.by_heading = False  # Whether a grid's headings were needed, which a variant changes.
        self.whole: dict[str, int] = {}
        self.parts: dict[str, list[int | None]] = {}
        self.prediction: int | None = None
        self.unused: list[str] = []
        messages = list(self._match())
        found = self.whole.keys() | self.parts.keys()
        self.absent = [task.id for task in lesson.tasks if task.graded and task.id not in found]
        self.numbers = [t.id for t in lesson.tasks if t.kind == "number" and t.id in self.whole]
        messages += self._misspelt()
        if not found and not messages:
            messages = [f"No column is a task of {lesson.id}. Name them {', '.join(self.absent)}."]
        self.faults = tuple(Fault(sheet.file, sheet.header_line, each) for each in messages)

    def remarks(self) -> Iterator[str]:
        if self.absent and not self.faults:
            unused = f" Not used: {', '.join(self.unused[:20])}." if self.unused else ""
            yield f"There is no column for {', '.join(self.absent)}: marked missing.{unused}"
        if "learner" not in about_columns(self.sheet.header):
            yield "There is no learner column, so rows go by their numbers."

    def _match(self) -> Iterator[str]:
        about = about_columns(self.sheet.header).values()
        taken: dict[tuple[str, int], str] = {}
        for place, name in enumerate(self.sheet.header):
            found = self._meanings(name[:HEADING_LIMIT])
            if len(found) > 1:
                yield f"The column {name} could be {found[0][0]} or {found[1][0]}. Use the id."
            elif not found:
                if _reads_as(column_key(name), self.lesson.prediction.prompt):
                    self.prediction = place
                elif name and place not in about:
                    self.unused.append(name)
            elif taken.setdefault(found[0], name) != name:
                yield f"The columns {taken[found[0]]} and {name} mean the same. Remove one."
            else:
                self._assign(*found[0], place)

    def _assign(self, id: str, part: int, place: int) -> None:
        if part:
            places = self.parts.setdefault(id, [])
            places += [None] * (part - len(places))
            places[part - 1] = place
        else:
            self.whole[id] = place

    def _meanings(self, name: str) -> list[tuple[str, int]]:
        """The tasks that a heading may mean, each with its part from 1, or 0 for the whole."""
        tasks, key = self.lesson.tasks, column_key(name)
        labelled = re.match(r"\[([\w.-]+)\]|([\w.-]+):", name)
        label = column_key(labelled[1] or labelled[2]) if labelled else key
        return (
            [(task.id, 0) for task in tasks if task.id == name]
            or [(task.id, 0) for task in tasks if column_key(task.id) in (key, label)]
            or [(task.id, 0) for task in tasks if _reads_as(key, task.prompt)]
            or [(task.id, part) for task in tasks if (part := self._part(task, key, label))]
        )

    def _part(self, task: Task, key: str, label: str) -> int:
        if not isinstance(task, OptionTask):
            return 0
        id = column_key(task.id)
        if numbered := re.fullmatch(rf"{re.escape(id)}[.\[]?([0-9]{{1,3}})\]?", label):
            return int(numbered[1]) if int(numbered[1]) <= OPTION_LIMIT else 0
        # A form's grid question has a column for each of its rows: "prompt [row]".
        stem, bracket, row = key.removesuffix("]").rpartition("[")
        if not bracket or not (stem == id or _reads_as(stem, task.prompt)):
            return 0
        self.by_heading = True
        described = self._problem.questions[task.id].describe()
        rows = list(map(column_key, described.get("columns", ())))
        return rows.index(row) + 1 if row in rows else 0

    @cached_property
    def _problem(self) -> Problem:
        return Poser(self.lesson).pose(self.variant)

    def _misspelt(self) -> Iterator[str]:
        """A slip in a heading would otherwise cost the whole class that task's marks."""
        wanted = {column_key(id): id for id in self.absent}
        for id, places in self.parts.items():
            gaps = (n for n, place in enumerate([*places, None], start=1) if place is None)
            wanted |= {column_key(f"{id}.{n}"): f"{id}.{n}" for n in gaps}
        for name in self.unused if wanted else ():
            if near := get_close_matches(column_key(name)[:100], wanted, n=1, cutoff=0.75):
                yield f"{self.lesson.id} has no task {name}. Did you mean {wanted[near[0]]}?"


def _reads_as(key: str, prompt: Sentence) -> bool:
    """Whether a heading is this prompt. Anything may stand where the prompt has a placeholder."""
    pieces = [column_key(part) if isinstance(part, str) else "\0" for part in prompt.parts]
    first, *rest = "".join(pieces).split("\0")
    if not rest or not any([first, *rest]):
        return bool(key) and key == first
    *middle, last = rest
    at = len(first)
    for piece in middle:
        if (at := key.find(piece, at)) < 0:
            return False
        at += len(piece)
    return key.startswith(first) and key[at:].endswith(last)
