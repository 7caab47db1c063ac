"""Place splits on points, to make the leaves pure."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice, product
from typing import Literal

from pydantic import Field

from courseware.course.quantities.base import Slip
from courseware.course.scope import Scope
from courseware.figures import Plane, Split
from courseware.figures.boards import SplitBoard, errors
from courseware.figures.regions import all_regions, leaves, listed_plane, places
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
        board, key = self.board, self.key_plane
        fits = {
            "no-gain": board.score(plane) == self.points["gini"],
            "stopped-early": len(plane.splits) < board.most,
            "out-of-splits": board.most > 1 and not errors(key),
            "fewest-errors": errors(plane) <= errors(key),
            "one-pure-leaf": board.most == 1 and any(not leaf.errors for leaf in leaves(plane)),
        }
        return next((Slip(id, SLIPS[id]) for id in SLIPS if fits[id]), None)

    def choices(self) -> list[str]:
        """Every single split. Or else the key, with two of its splits in each of a few places.

        No place is offered more often than another, so the key cannot be told by a vote.
        """
        if self.task.most == 1:
            return list(map(self.written, self.board.moves(self.board.plane).values()))
        splits, draws = self.key_plane.splits, self.scope.problem.draws(f"{self.id} options")
        offered, movable = [[split] for split in splits], 2
        for index in reversed(range(len(splits))):
            moved = draws.shuffled(self._other_places(splits[index]))
            wrong = (x for x in moved if self._fails([*splits[:index], x, *splits[index + 1 :]]))
            if movable and (found := [*islice(wrong, movable)]):
                offered[index] += found
                movable -= 1
        planes = filter(None, map(self._placed, product(*offered)))
        return sorted(map(self.written, planes))

    def _other_places(self, split: Split) -> list[Split]:
        leaf = all_regions(self.key_plane)[split.node]
        return [Split(leaf.name, axis, at) for axis in (0, 1) for at in places(leaf, axis)]

    def _placed(self, splits: Sequence[Split]) -> Plane | None:
        """None if a split no longer crosses its leaf."""
        plane = self.board.plane._replace(splits=splits)
        try:
            all_regions(plane)
        except ValueError:
            return None
        return plane

    def _fails(self, splits: Sequence[Split]) -> bool:
        plane = self._placed(splits)
        return plane is not None and self.board.score(plane) > self.key_score
