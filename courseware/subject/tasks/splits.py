"""Place splits on points, to make the leaves pure."""

from functools import cached_property
from typing import Literal

from pydantic import Field

from courseware.course.quantities.base import Slip
from courseware.course.scope import Scope
from courseware.figures import Plane
from courseware.figures.boards import SplitBoard, errors
from courseware.figures.regions import leaves
from courseware.subject.quantities.points import listed_plane
from courseware.subject.tasks.board import BoardQuestion, BoardTask

SLIPS = {
    "no-gain": "The leaves are as mixed as the whole. Where do the two classes lie apart?",
    "stopped-early": "A leaf still holds both classes, and you have splits left. Which leaf?",
    "out-of-splits": "No split is left, and a leaf is still mixed. Which splits did least? Undo.",
    "fewest-errors": "It makes few errors, but Gini counts how mixed each leaf is. Can it fall?",
    "one-pure-leaf": "One leaf is pure, but each counts by its size. How mixed is the other?",
}


class SplitsTask(BoardTask):
    kind: Literal["splits"]
    most: int = Field(1, ge=1, le=30, description="How many splits may be placed.")

    def pose(self, scope: Scope) -> "SplitsQuestion":
        return SplitsQuestion(self, scope)


class SplitsQuestion(BoardQuestion[SplitBoard]):
    task: SplitsTask
    wrong = "The Gini can go lower. What happens to it with a line elsewhere, or turned?"

    @cached_property
    def board(self) -> SplitBoard:
        return SplitBoard(listed_plane(self.points.plane._replace(held_out=())), self.task.most)

    def written(self, plane: Plane) -> str:
        if plane.cuts or len(plane.splits) > self.task.most:
            cure = f"Give a tree with no cuts and at most {self.task.most} splits, or raise `most`."
            raise self.scope.error(self.formula, f"No learner could place this tree. {cure}")
        return self.board.write(plane)

    def slip_in(self, plane: Plane) -> Slip | None:
        board, key = self.board, self.board.read(self.key)
        fits = {
            "no-gain": board.score(plane) == board.score(board.plane),
            "stopped-early": len(plane.splits) < board.most,
            "out-of-splits": board.most > 1 and not errors(key),
            "fewest-errors": errors(plane) <= errors(key),
            "one-pure-leaf": board.most == 1 and any(not leaf.errors for leaf in leaves(plane)),
        }
        return next((Slip(id, SLIPS[id]) for id in SLIPS if fits[id]), None)

    def choices(self) -> list[str]:
        """The key, with its last split in each place that crosses the same leaf."""
        key = self.board.read(self.key)
        moves = self.board.moves(self.board.undo(key))
        return [self.written(x) for split, x in moves.items() if split.node == key.splits[-1].node]
