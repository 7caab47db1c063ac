"""Lessons for tests to work on."""

from decimal import Decimal

from courseware.course.catalog import BUNDLED
from courseware.course.loading import lesson_from
from courseware.course.variants import Poser
from courseware.files.documents import parse_toml

MAIN = (BUNDLED / "cost-complexity.toml").read_text(encoding="utf-8")
RIGHT = {
    "price-1": "0.0053",
    "price-2": "0.013",
    "price-3": "0.054",
    "grid": ("T0", "T1", "T2", "T3"),
}

FRAME = """
format = 1
id = "sample"
title = "Sample"
brief = "Brief."
prediction = { prompt = "Which?", options = ["this", "that"], key = "'this'" }
"""


def load(text):
    return lesson_from(parse_toml("lesson.toml", text, Decimal))


def pose(text=MAIN, variant=None):
    return Poser(load(text)).pose(variant)


def lesson_with(*tasks, values="a = 6\nb = 4", fixtures=""):
    """A lesson of one exercise. Its tasks are q1, q2 and so on."""
    parts = [
        f'[[exercises.tasks]]\nid = "q{number}"\nprompt = "?"\n{task}'
        for number, task in enumerate(tasks, 1)
    ]
    given = f'[fixtures.given]\nkind = "parameters"\n[fixtures.given.values]\n{values}'
    return "\n".join([FRAME, given, fixtures, "[[exercises]]", *parts])
