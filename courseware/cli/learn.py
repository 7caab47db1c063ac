"""`courseware learn`: open a lesson, or resume it."""

from argparse import ArgumentParser, Namespace

from courseware.cli.common import add_lesson
from courseware.course.catalog import Course
from courseware.course.variants import variant_name
from courseware.flow.store import Store, default_path


def arguments(parser: ArgumentParser) -> None:
    add_lesson(parser)


def run(args: Namespace) -> int:
    from courseware.tui.app import BaseApp, launch
    from courseware.tui.local import lesson_screen

    course, store = Course(args.course), Store(default_path())
    lesson = course.find(args.lesson)
    store.variants(lesson.id)  # A damaged store is reported here, before the screen is taken.
    opening = args.lesson, lesson, variant_name(args.variant), course, store
    return launch(lambda: BaseApp(lambda: lesson_screen(*opening, from_map=False)))
