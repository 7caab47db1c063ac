"""Bare `courseware`: the course map."""

from argparse import Namespace

from courseware.course.catalog import Course
from courseware.flow.store import Store, default_path
from courseware.tui.app import BaseApp, launch
from courseware.tui.map import MapScreen


def run(args: Namespace) -> int:
    course, store = Course(args.course), Store(default_path())
    return launch(lambda: BaseApp(lambda: MapScreen(course, store), course.glossary))
