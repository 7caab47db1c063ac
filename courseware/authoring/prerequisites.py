"""Check a lesson's id and prerequisites against the lessons around it."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from courseware.course.catalog import lesson_files
from courseware.course.lesson import Lesson
from courseware.course.loading import is_answer_file
from courseware.files import Fault, InputError, suggest
from courseware.files.documents import parse_toml, read_text


class Listing(NamedTuple):
    path: Path
    id: str
    needs: list[str]


def lessons_in(folder: Path) -> list[Listing]:
    """The lessons in a folder. One with faults of its own can still be a prerequisite."""
    return [*filter(None, map(listing, lesson_files(folder)))]


def listing(path: Path) -> Listing | None:
    """None for an answer file."""
    try:
        head = _id_and_needs(read_text(str(path)))
    except InputError:
        head = None, []
    return head and Listing(path, head[0] or path.stem, head[1])


@lru_cache(1024)  # A folder is read again for each of its lessons, and on each save in a preview.
def _id_and_needs(text: str) -> tuple[str | None, list[str]] | None:
    """A lesson's id and prerequisites, or None for an answer file."""
    if is_answer_file(document := parse_toml("", text, str)):
        return None
    id, needs = document.data.get("id"), document.data.get("needs")
    named = [need for need in needs if isinstance(need, str)] if isinstance(needs, list) else []
    return id if isinstance(id, str) else None, named


def course_faults(lesson: Lesson, beside: list[Listing], course: list[Listing]) -> Iterator[Fault]:
    path = Path(lesson.document.file)
    for other in beside:
        if other.id == lesson.id and other.path.name != path.name:
            message = f"{other.path.name} has the id {lesson.id} too. Change one of them."
            yield lesson.fault(lesson, message, "id")
    graph = {each.id: each.needs for each in [*course, *beside]} | {lesson.id: lesson.needs}
    for index, need in enumerate(lesson.needs):
        if need not in graph:
            message = f"No lesson has the id {need}. {suggest(need, graph.keys() - {lesson.id})}"
            yield lesson.fault(lesson, message, "needs", index)
        elif route := _route(graph, need, lesson.id):
            circle = " → ".join([lesson.id, *route])
            message = f"These lessons need each other in a circle: {circle}. Remove one link."
            yield lesson.fault(lesson, message, "needs", index)


def _route(graph: dict[str, list[str]], start: str, end: str) -> list[str] | None:
    """The shortest chain of prerequisites from one lesson to another, if there is one."""
    routes, queue = {start: [start]}, [start]
    for id in queue:
        for need in graph.get(id, ()):
            if need not in routes:
                routes[need] = [*routes[id], need]
                queue.append(need)
    return routes.get(end)
