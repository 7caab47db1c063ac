"""Open a lesson on this machine's own progress."""

from courseware.course.catalog import BUNDLED, Course
from courseware.course.lesson import Lesson
from courseware.flow.store import Store
from courseware.tui.lesson.screen import LessonScreen
from courseware.view.course_map import unmet_prerequisites
from courseware.view.source import LocalSource


def lesson_screen(
    name: str, lesson: Lesson, variant: str | None, course: Course, store: Store, *, from_map: bool
) -> LessonScreen:
    """`name` is the id or the path by which a command line finds the lesson."""
    address = [name] if course.folder == BUNDLED else [name, f"--course={course.folder}"]
    remark = store.remark()  # Before anything is saved.
    return LessonScreen(
        lesson.title,
        LocalSource(lesson, variant, store, address),
        lambda: [remark, unmet_prerequisites(lesson, course, store)],
        lab=bool(lesson.slow),
        back_to="map" if from_map else "",
    )
