"""`courseware learn`: open a lesson or resume it, here or on a server."""

from argparse import ArgumentParser, Namespace

from courseware.cli.common import add_folder, add_lesson
from courseware.course.catalog import Course
from courseware.course.variants import variant_name
from courseware.files import Fault, InputError
from courseware.flow.store import Store, default_path


def arguments(parser: ArgumentParser) -> None:
    add_lesson(parser)
    add_folder(parser)
    parser.epilog = "In place of LESSON, a personal link opens a served course."


def run(args: Namespace) -> int:
    from courseware.tui.app import BaseApp, launch
    from courseware.tui.local import lesson_screen

    if "://" in args.lesson:
        return _served(args)
    course, store = Course(args.course), Store(default_path())
    lesson = course.find(args.lesson)
    store.variants(lesson.id)  # A damaged store is reported here, before the screen is taken.
    opening = args.lesson, lesson, variant_name(args.variant), course, store
    terms = Course(lesson.folder).glossary
    return launch(lambda: BaseApp(lambda: lesson_screen(*opening, from_map=False), terms, args.dir))


def _served(args: Namespace) -> int:
    from courseware.tui.app import launch
    from courseware.tui.served import ServedApp, ServedMap
    from courseware.view.remote import Server

    if args.variant:
        raise InputError(Fault("--variant", None, "The server deals your numbers. Leave this out."))
    server = Server(args.lesson)
    _, entries, terms = server.contents()  # A bad link is reported before the screen is taken.
    no_terminal = "courseware: this needs a terminal. Without one, open the link in a browser."
    return launch(
        lambda: ServedApp(lambda: ServedMap(server, entries), lambda: terms, args.dir), no_terminal
    )
