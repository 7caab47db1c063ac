"""Who is served: whose a token is, which lessons they may see, and where their work is kept."""

import os
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol, Self

from courseware.course.catalog import BUNDLED, Course
from courseware.course.lesson import Lesson
from courseware.flow.practice.learning import learning_in
from courseware.flow.progress import Progress
from courseware.flow.store import Store
from courseware.view.practice import Practice
from courseware.view.source import LocalSource, Source
from courseware.web.overview import Overview


class Learner(Protocol):
    @property
    def id(self) -> str: ...

    def lessons(self) -> Mapping[str, Lesson]:
        """Those that they may see now, by id and in order. It must be quick."""

    def progress(self, lesson: Lesson) -> Progress: ...

    def source(self, lesson: Lesson) -> Source:
        """On the numbers that they last worked on."""

    def overviews(self) -> list[Overview] | None:
        """How the class stands, for its instructor only. It may be slow."""


class Learners(Protocol):
    title: str
    store: Store
    practice: Practice | None

    def find(self, token: str) -> Learner | None:
        """Asked at every request, on the event loop, so it must be quick."""


class OnePerson:
    """The whole course, on this machine's own progress. They are their own list of learners."""

    id, title = "", "Course map"
    practice: Practice | None

    def __init__(self, course: Course, store: Store, token: str) -> None:
        lessons = course.lessons
        store.variants(lessons[0].id)  # A damaged store is reported before anything is served.
        self._lessons = {lesson.id: lesson for lesson in lessons}
        self.practice = Practice(lessons, store)
        self.store, self._token = store, token.encode()
        self._options: Sequence[str] = (
            [] if course.folder == BUNDLED else [f"--course={course.folder}"]
        )

    def find(self, token: str) -> Self | None:
        return self if secrets.compare_digest(token.encode(errors="replace"), self._token) else None

    def lessons(self) -> Mapping[str, Lesson]:
        return self._lessons

    def progress(self, lesson: Lesson) -> Progress:
        return learning_in(lesson, self.store).progress

    def source(self, lesson: Lesson) -> Source:
        variant = next(iter(self.store.variants(lesson.id)), None)
        return LocalSource(lesson, variant, self.store, [lesson.id, *self._options])

    def overviews(self) -> None:
        return None


def own_token(path: Path) -> str:
    """The token in this file, made on first need, so that open tabs outlive a restart."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+", encoding="latin-1") as file:
        if not (token := file.read().strip()):
            file.write(token := secrets.token_urlsafe(32))
    return token
