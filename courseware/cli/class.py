"""`courseware class`: run a class for a term."""

from argparse import ArgumentParser, Namespace

from courseware.files import Fault, InputError


def arguments(parser: ArgumentParser) -> None:
    pass


def run(args: Namespace) -> int:
    raise InputError(Fault("class", None, "This command has no actions yet."))
