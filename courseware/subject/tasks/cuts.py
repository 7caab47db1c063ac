"""Cut and restore the branches of a tree, to lower its score at one price."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Literal, Self

from pydantic import Field

from courseware.arithmetic.operations import FormulaError
from courseware.course.fields import Expression, Formula
from courseware.course.quantities.base import Slip
from courseware.course.scope import Scope
from courseware.course.values import Value
from courseware.figures import Plane
from courseware.figures.boards import CutBoard
from courseware.figures.regions import all_regions, leaves, with_tree
from courseware.subject.quantities.points import regions, tree_of
from courseware.subject.quantities.whole_tree import pruned_at
from courseware.subject.tasks.board import BoardQuestion, BoardTask

MOST_LEAVES, WRONG_CHOICES = 16, 7
RIGHT_CHOICES = 3
TOO_MUCH = Slip(
    "cut-too-much",
    "A branch that you cut saves more than it costs. Which would you restore?",
)
TOO_LITTLE = Slip(
    "cut-too-little", "A split still costs more than it saves. Which cut lowers the score?"
)
BOTTOM_ONLY = Slip("bottom-only", "The score can still fall. Have you tried a cut at every node?")


class CutsTask(BoardTask):
    kind: Literal["cuts"]
    price: Formula = Field(description="A formula for α, the price of each leaf.")

    def key_parts(self) -> list[Expression | None]:
        return [*super().key_parts(), self.price]

    def pose(self, scope: Scope) -> "CutsQuestion":
        return CutsQuestion(self, scope)


def _price(value: Value) -> Fraction:
    if not isinstance(value, Fraction) or value < 0:
        raise FormulaError("A price must be a number, 0 or more.")
    return value


class CutsQuestion(BoardQuestion[CutBoard]):
    task: CutsTask

    @cached_property
    def board(self) -> CutBoard:
        key = self.plane_by(self.task.key)
        return CutBoard(with_tree(key, key.splits), self.scope.evaluate(self.task.price, _price))

    def written(self, plane: Plane) -> str:
        """Without any cut that lies inside a branch that is gone."""
        cuts = sorted(leaf.name for leaf in leaves(plane) if leaf.split)
        return self.board.write(plane._replace(cuts=cuts))

    def slip_in(self, plane: Plane) -> Slip:
        board, size, score = self.board, len(leaves(plane)), self.board.score(plane)
        better = [x for x in board.moves(plane).values() if board.score(x) < score]
        if not (losses := [size - len(leaves(x)) for x in better if len(leaves(x)) < size]):
            return TOO_MUCH
        return TOO_LITTLE if 1 in losses else BOTTOM_ONLY

    def choices(self) -> list[str]:
        """The best ways to prune the tree, among those that come nearest to them."""
        whole = self.board.plane
        nodes = all_regions(whole)

        def prunings(name: str) -> list[list[str]]:
            if not (children := nodes[name].children):
                return [[]]
            return [[name], *(yes + no for yes, no in product(*map(prunings, children)))]

        trees = (whole._replace(cuts=sorted(cuts)) for cuts in prunings("A"))
        ranked = sorted((self.board.score(tree), self.board.write(tree)) for tree in trees)
        right = dict.fromkeys([self.key, *(x for score, x in ranked if score <= self.key_score)])
        wrong = [x for score, x in ranked if score > self.key_score]
        return sorted([*right][:RIGHT_CHOICES] + wrong[:WRONG_CHOICES])

    def flaws(self, authored: Self) -> Iterator[str]:
        yield from super().flaws(authored)
        board = self.board
        if len(board.plane.splits) >= MOST_LEAVES:
            yield f"A tree to cut by hand has at most {MOST_LEAVES} leaves. Grow a smaller one."
        best = regions(self.points, pruned_at(tree_of(board.plane), board.price))
        if board.score(best) < self.key_score:
            yield "Another tree scores less than the key. Use pruned_at, with this task's price."
