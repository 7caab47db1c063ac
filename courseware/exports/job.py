"""What is to be exported, and what could not be carried over."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from courseware.course.lesson import Exercise, Lesson
from courseware.course.problem import Problem
from courseware.course.values import listed
from courseware.course.variants import Poser
from courseware.workers import shared_map

T = TypeVar("T")


class Job:
    def __init__(
        self,
        lesson: Lesson,
        variants: Sequence[str | None] = (None,),
        roster: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.lesson, self.variants = lesson, variants
        self.roster = roster or {}  # Each learner's variant, and all that they are known by.
        self._notes: dict[str, dict[str, None]] = {}

    def each(self, write: Callable[[Problem], T]) -> Iterator[T]:
        """What is written of each variant, in order. Writing may take notes, and do no more."""
        poser = Poser(self.lesson)

        def work(variant: str | None) -> tuple[T, dict[str, dict[str, None]]]:
            return write(poser.pose(variant)), self._notes

        for written, notes in shared_map(work, self.variants):
            for message, parts in notes.items():
                self._notes.setdefault(message, {}).update(parts)
            yield written

    def note(self, message: str, about: Iterable[str] | None = None) -> None:
        """Say this once, of the lesson or of all the parts named. Of no parts, say nothing."""
        parts = dict.fromkeys(about or ())
        if parts or about is None:
            self._notes.setdefault(message, {}).update(parts)

    def exercises(self, test: Callable[[Exercise], object]) -> list[str]:
        """Those that pass the test, as a note names them."""
        numbers = [str(n) for n, each in enumerate(self.lesson.exercises, 1) if test(each)]
        return numbers and [f"exercise{'s' if numbers[1:] else ''} {listed(numbers)}"]

    @property
    def notes(self) -> list[str]:
        return [f"{', '.join(ids)}: {text}" if ids else text for text, ids in self._notes.items()]

    def data_files(self) -> dict[str, Path]:
        """The files beside the lesson that its fixtures read, by the names that it gives them."""
        folder = Path(self.lesson.document.file).parent
        names = (getattr(fixture, "data", "") for fixture in self.lesson.fixtures.values())
        return {name: folder / name for name in names if (folder / name).is_file()}
