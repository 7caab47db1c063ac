"""A course: a folder of lessons."""

import re
from functools import cached_property
from pathlib import Path

from courseware.course.fields import ID
from courseware.course.glossary import Term, glossary_in
from courseware.course.lesson import Lesson
from courseware.course.loading import is_answer_file, lesson_from, load_lesson, read_document
from courseware.files import Fault, InputError, suggest

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the lessons inside the package; a checkout has them beside it.
BUNDLED = _PACKAGE / "lessons" if (_PACKAGE / "lessons").is_dir() else _PACKAGE.parent / "lessons"


class UnknownLesson(InputError):
    pass


def lesson_files(folder: Path) -> list[Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        message = f"This is not a course folder: {error.strerror}. Name a folder of lesson files."
        raise InputError(Fault(str(folder), None, message)) from None
    return [
        path
        for path in paths
        if path.suffix.lower() == ".toml" and path.name[0] != "." and path.name != "pyproject.toml"
    ]


def practice_file(folder: Path, lesson_id: str) -> Path:
    """Where a lesson's exercises for practice only are, if it has any."""
    return folder / "practice" / f"{lesson_id}.toml"


def no_lessons(folder: Path) -> Fault:
    return Fault(
        str(folder), None, "There are no lessons here. Start one with: courseware new NAME"
    )


class Course:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or BUNDLED

    @cached_property
    def contents(self) -> tuple[list[Lesson], list[Fault]]:
        """The lessons that load, in teaching order, and the faults of the rest."""
        lessons: dict[str, Lesson] = {}
        faults: list[Fault] = []
        for path in lesson_files(self.folder):
            try:
                document = read_document(path)
                if is_answer_file(document):
                    continue
                lesson = lesson_from(document)
            except InputError as error:
                faults += error.faults
                continue
            if twin := lessons.get(lesson.id):
                # The file named for the id wins, as it does in `lesson`.
                twin, lesson = (lesson, twin) if path.stem == lesson.id else (twin, lesson)
                message = f"{Path(twin.document.file).name} has this id too. Change one of them."
                faults.append(lesson.fault(lesson, message, "id"))
            lessons[lesson.id] = twin or lesson
        return sorted(lessons.values(), key=lambda lesson: (lesson.order, lesson.id)), faults

    @property
    def lessons(self) -> list[Lesson]:
        """Those that load. Raises InputError if none does."""
        lessons, faults = self.contents
        if not lessons:
            raise InputError(*faults or [no_lessons(self.folder)])
        return lessons

    def glossary(self) -> list[Term]:
        return glossary_in(self.folder)

    def lesson(self, lesson_id: str) -> Lesson:
        """The lesson with this id. It takes no path, so that an answer file can never name one."""
        path = self.folder / f"{lesson_id}.toml"
        if re.fullmatch(ID, lesson_id) and path.is_file():
            lesson = load_lesson(path)
            if lesson.id == lesson_id:
                return lesson
        lessons, faults = self.contents
        for lesson in lessons:
            if lesson.id == lesson_id:
                return lesson
        ids = [lesson.id for lesson in lessons]
        cure = suggest(lesson_id, ids) if ids else f"There are no lessons in {self.folder}."
        broken = (
            f" ({Path(faults[0].file).name} has faults: run courseware check.)" if faults else ""
        )
        raise UnknownLesson(Fault(lesson_id, None, f"No lesson has this id. {cure}{broken}"))

    def find(self, name: str) -> Lesson:
        """The lesson with this id, or in the file at this path."""
        if not re.fullmatch(ID, name):
            return load_lesson(Path(name))
        try:
            return self.lesson(name)
        except UnknownLesson:
            if not Path(f"{name}.toml").is_file():
                raise
        message = f"No lesson of the course has this id. For the file here, write {name}.toml."
        raise UnknownLesson(Fault(name, None, message))
