"""`courseware preview`: show a lesson live while it is edited."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from courseware.course.catalog import Course
from courseware.course.variants import variant_name
from courseware.files.documents import read_text


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a lesson file")
    parser.add_argument("--variant", metavar="V", help="the variant to start with")


def run(args: Namespace) -> int:
    from courseware.tui.app import BaseApp, launch
    from courseware.tui.preview import PreviewScreen

    read_text(str(args.file))  # A file that is not there is an error. Its faults are shown live.
    variant = variant_name(args.variant)
    terms = Course(Path(args.file).parent).glossary
    return launch(lambda: BaseApp(lambda: PreviewScreen(args.file, variant, args.course), terms))
