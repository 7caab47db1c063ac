"""The lesson and variants to export, with notes on what the target cannot express."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from courseware.course.lesson import Exercise, Lesson
from courseware.course.pictures import picture_path
from courseware.course.problem import Problem
from courseware.course.text_faults import text_faults
from courseware.course.values import listed
from courseware.course.variants import Poser
from courseware.files import InputError
from courseware.view.handout import Handout, handout
from courseware.workers import shared_map

T = TypeVar("T")


class Batch:
    def __init__(
        self,
        lesson: Lesson,
        variants: Sequence[str | None] = (None,),
        roster: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        if faults := list(text_faults(lesson)):
            raise InputError(*faults)
        self.lesson, self.variants = lesson, variants
        self.roster = roster or {}  # Each learner's variant, and all that they are known by.
        self._poser = Poser(lesson)
        self._notes: dict[str, dict[str, None]] = {}

    def map(self, write: Callable[[Problem], T]) -> Iterator[T]:
        """`write` of each variant, in order. It may run in a worker, so it changes only notes."""

        def work(variant: str | None) -> tuple[T, dict[str, dict[str, None]]]:
            return write(self._poser.pose(variant)), self._notes

        for written, notes in shared_map(work, self.variants):
            for message, parts in notes.items():
                self._notes.setdefault(message, {}).update(parts)
            yield written

    def handout(self, problem: Problem) -> Handout:
        return handout(problem, self._poser.dealer)

    def note(self, message: str, about: Iterable[str] | None = None) -> None:
        """Say this once, of the lesson or of the parts named. An empty `about` says nothing."""
        parts = dict.fromkeys(about or ())
        if parts or about is None:
            self._notes.setdefault(message, {}).update(parts)

    def note_exercises(self, message: str, applies: Callable[[Exercise], object]) -> None:
        numbers = [str(n) for n, each in enumerate(self.lesson.exercises, 1) if applies(each)]
        if numbers:
            self.note(message, [f"exercise{'s' if numbers[1:] else ''} {listed(numbers)}"])

    @property
    def notes(self) -> list[str]:
        return [f"{', '.join(ids)}: {text}" if ids else text for text, ids in self._notes.items()]

    def data_files(self) -> dict[str, Path]:
        """The files beside the lesson that it reads, by the names that it gives them."""
        folder = self.lesson.folder
        found = (fixture.files(folder) for fixture in self.lesson.fixtures.values())
        paths = (picture_path(folder, name) for name in self.lesson.pictures)
        pictures = {str(path.relative_to(folder)): path for path in paths}
        return pictures | {name: path for files in found for name, path in files.items()}
