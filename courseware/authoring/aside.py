"""Set a faulty part of a lesson aside, so that nothing which depends on it is reported again."""

from collections.abc import Iterable
from typing import Any, NoReturn

from courseware.arithmetic.formulas import Node
from courseware.course.fields import Expression, Sentence, walk
from courseware.course.fixtures.base import Fixture
from courseware.course.lesson import Hint, Lesson
from courseware.course.scope import Definition, Scope
from courseware.course.tasks.base import Task

NOTHING = "set aside"  # No formula that an author writes can hold this name.


class Reported(Exception):
    """This depends on a part whose fault has been reported."""


class Gap(Fixture):
    """Stands where a faulty fixture stood. Its names exist, and have no values."""

    names: list[str]

    def definitions(self, name: str) -> dict[str, Definition]:
        # Like experiments, they play no part in choosing a variant's numbers.
        return dict.fromkeys([name, *self.names], Definition(self, frozenset(), _fail, slow=True))


def _fail(_: Scope) -> NoReturn:
    raise Reported


def set_aside(lesson: Lesson, parts: Iterable[Any]) -> None:
    """Change the lesson in place. Problems posed before this must be posed again."""
    lesson.fixtures.setdefault("set_aside_", Gap(names=[NOTHING]))
    for part in parts:
        for name, fixture in lesson.fixtures.items():
            if fixture is part:
                lesson.fixtures[name] = Gap(names=list(fixture.definitions(name)))
        if isinstance(part, Task):
            part.key = Expression.literal("")
        if isinstance(part, Hint):
            part.question = []  # It then has no place on the ladder.
        for _, each, _ in walk(part):
            if isinstance(each, Expression):
                each.node, each.names = Node("name", value=NOTHING), frozenset([NOTHING])
    for _, each, _ in list(walk(lesson)):
        if isinstance(each, Sentence):  # A task with a faulty prompt still has a key to check.
            each.parts = ["…" if _is_aside(piece) else piece for piece in each.parts]
    forget(lesson)


def _is_aside(piece: str | tuple[Expression, str]) -> bool:
    return isinstance(piece, tuple) and NOTHING in piece[0].names


def forget(model: Lesson | Task) -> None:
    """Drop the cached properties of a model that has changed."""
    for name in vars(model).keys() - type(model).model_fields:
        del vars(model)[name]


def gaps(lesson: Lesson) -> frozenset[str]:
    return frozenset(name for name, each in lesson.offered if isinstance(each.part, Gap))
