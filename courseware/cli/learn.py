"""`courseware learn`: open a lesson, or resume it."""

from argparse import ArgumentParser, Namespace
from functools import partial

from courseware.cli.common import add_lesson
from courseware.course.catalog import Course
from courseware.course.variants import variant_name
from courseware.flow.store import Store, default_path
from courseware.view.course_map import unmet_prerequisites


def arguments(parser: ArgumentParser) -> None:
    add_lesson(parser)


def run(args: Namespace) -> int:
    from courseware.tui.app import BaseApp, launch
    from courseware.tui.lesson.desk import Desk
    from courseware.tui.lesson.screen import LessonScreen

    course, store = Course(args.course), Store(default_path())
    lesson = course.find(args.lesson)
    store.variants(lesson.id)  # A damaged store is reported here, before the screen is taken.
    address = [args.lesson, *([f"--course={args.course}"] if args.course else [])]
    desk = Desk(lesson, variant_name(args.variant), store, address)
    return launch(
        lambda: BaseApp(
            lambda: LessonScreen(desk, partial(unmet_prerequisites, lesson, course, store))
        )
    )
