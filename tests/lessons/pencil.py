"""The three pencil lessons, each posed once for all their tests."""

from functools import cache

from courseware.course.catalog import Course
from courseware.course.variants import Poser

FIT, LINKS, CP = LESSONS = "fit-diagnosis", "weakest-link", "cp-tables"


@cache
def poser(lesson):
    return Poser(Course().lesson(lesson))


@cache
def variants(lesson):
    return [poser(lesson).pose(str(number)) for number in range(60)]
