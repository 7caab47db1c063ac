"""Arguments that several commands share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from courseware.course.catalog import Course
from courseware.course.problem import Problem
from courseware.course.variants import Poser


def add_lesson(parser: ArgumentParser) -> None:
    parser.add_argument("lesson", metavar="LESSON", help="an id, or the path of a lesson file")
    parser.add_argument("--variant", metavar="V", help="any text, such as your name: new numbers")


def add_folder(parser: ArgumentParser) -> None:
    about = "the folder for your code and data files (default: this one)"
    parser.add_argument("--dir", type=Path, default=Path(), metavar="DIR", help=about)


def add_format(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=["text", "json"], default="text")


def posed(args: Namespace) -> Problem:
    return Poser(Course(args.course).find(args.lesson)).pose(args.variant)
