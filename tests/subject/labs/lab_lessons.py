"""Lessons of one lab, for tests to work on."""

from tests.samples import lesson_with, pose

SWEEP = """
experiment = "sweep"
data = "chain"
noise = 0.2
train = 300
held_out = 500
values = [0, 2, 4, "none"]
"""


def lesson_of(*labs):
    """Its labs are lab, lab2 and so on."""
    fixtures = "\n".join(
        f'[fixtures.lab{number if number > 1 else ""}]\nkind = "lab"\ntitle = "Lab"\n{lab}'
        for number, lab in enumerate(labs, 1)
    )
    return lesson_with('kind = "number"\nkey = "count(lab)"', fixtures=fixtures)


def run_of(lab, variant=None):
    return pose(lesson_of(lab), variant).value("lab")


def figures_of(run, **settings):
    return run.draw().run(settings, lambda _: None)
