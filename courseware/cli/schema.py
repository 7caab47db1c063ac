"""`courseware schema`: print the JSON Schema of a lesson file."""

from argparse import ArgumentParser, Namespace

from courseware.authoring.schema import lesson_schema
from courseware.cli import PASSED


def arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(args: Namespace) -> int:
    print(lesson_schema(), end="")
    return PASSED
