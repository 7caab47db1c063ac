"""What the two hands-on tasks share: the answer is a tree, and any as good as the key passes."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, lru_cache
from math import inf
from typing import ClassVar, Generic, TypeVar

from pydantic import Field

from courseware.arithmetic.operations import FormulaError
from courseware.course.fields import Expression, Formula
from courseware.course.forms import BoardForm
from courseware.course.quantities.base import Slip
from courseware.course.tasks.base import Incomplete, Question, Raw, Task, parts_of
from courseware.course.values import Value
from courseware.figures import Plane
from courseware.figures.boards import CutBoard, SplitBoard
from courseware.subject.quantities.points import Points, regions, tree_of
from courseware.subject.quantities.whole_tree import Tree

B = TypeVar("B", SplitBoard, CutBoard)


class BoardTask(Task):
    stands_alone: ClassVar[bool] = True
    seconds: ClassVar[int] = 90

    key: Formula = Field(description="A formula for a right tree. Any that is as good passes.")
    points: Formula = Field(description="The points that the tree divides.")

    def key_parts(self) -> list[Expression | None]:
        return [self.key, self.points]


def _points(value: Value) -> Points:
    if not isinstance(value, Points):
        raise FormulaError("This must give points. Name a fixture of the kind points.")
    return value


class BoardQuestion(Question[str], Generic[B]):
    """An answer is held as it is written."""

    task: BoardTask
    wrong_answers = inf

    @property
    def board(self) -> B:
        raise NotImplementedError

    @property
    def form(self) -> BoardForm:
        return BoardForm(self.board)

    @cached_property
    def points(self) -> Points:
        return self.scope.evaluate(self.task.points, _points)

    def plane_by(self, formula: Expression) -> Plane:
        """The training points under the tree that a formula gives."""

        def plane(tree: Value) -> Plane:
            if not isinstance(tree, Tree) or not tree.splits:
                raise FormulaError("This must give a tree with a split, grown on the points.")
            return regions(self.points, tree)

        return self.scope.evaluate(formula, plane)

    @cached_property
    def key(self) -> str:
        return self.written(self.plane_by(self.formula or self.task.key))

    def written(self, plane: Plane) -> str:
        return self.board.write(plane)

    def read(self, raw: Raw) -> str:
        text = "; ".join(parts_of(raw))
        if not any(map(str.isalnum, text)):
            raise Incomplete("No answer was given.")
        return self.written(self.board.read(text))

    @cached_property
    def plane_of(self) -> Callable[[str], Plane]:
        """Marking and diagnosis read the same answer."""
        return lru_cache(32)(self.board.read)

    @cached_property
    def key_plane(self) -> Plane:
        return self.board.read(self.key)

    @cached_property
    def key_score(self) -> Fraction:
        return self.board.score(self.key_plane)

    def accepts(self, answer: str) -> bool:
        if self.formula not in (self.task.key, self.task.follows):  # A slip is one tree.
            return answer == self.key
        return self.board.score(self.plane_of(answer)) <= self.key_score

    def branches(self, answer: str) -> bool:
        return answer != self.key

    def meaning(self, answer: str) -> Tree:
        return tree_of(self.board.read(answer))

    def diagnose(self, answer: str, raw: Raw) -> Slip | None:
        return super().diagnose(answer, raw) or self.slip_in(self.plane_of(answer))

    def slip_in(self, plane: Plane) -> Slip | None:
        raise NotImplementedError
