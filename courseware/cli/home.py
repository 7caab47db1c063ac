"""Bare `courseware`: the course map."""

from argparse import Namespace

from courseware.course.catalog import Course
from courseware.files import Fault, InputError
from courseware.flow.store import Store, default_path
from courseware.tui.app import BaseApp, launch
from courseware.tui.map import MapScreen


def run(args: Namespace) -> int:
    course = Course(args.course)
    lessons, faults = course.contents
    if not lessons:
        message = "There are no lessons here. Start one with: courseware new NAME"
        raise InputError(*faults or [Fault(str(course.folder), None, message)])
    store = Store(default_path())
    store.variants(lessons[0].id)  # A damaged store is reported here, before the screen is taken.
    return launch(lambda: BaseApp(lambda: MapScreen(course, store)))
