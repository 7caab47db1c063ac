"""What the instructor's page says: who is stuck where, and on which slip."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from courseware.files import InputError
from courseware.flow.state import Rules
from courseware.web.seats import Seat, replayed


class Snag(NamedTuple):
    """A task that has resisted one learner. The words are those that they saw."""

    task: str
    number: str
    prompt: str
    slip: str
    feedback: str
    wrong_runs: int


class Summary(NamedTuple):
    """How one learner stands in one lesson."""

    where: str = "Not opened"
    earned: Fraction | None = None
    is_done: bool = False
    stuck: tuple[Snag, ...] = ()


class Overview(NamedTuple):
    title: str
    most: Fraction
    learners: list[tuple[str, Summary]]  # By name.

    @property
    def snags(self) -> list[list[tuple[str, Snag]]]:
        """For each task and slip, the commonest first: who is there."""
        found = defaultdict(list)
        for name, summary in self.learners:
            for snag in summary.stuck:
                found[snag.task, snag.slip].append((name, snag))
        return sorted(found.values(), key=len, reverse=True)


def summaries(seats: Sequence[tuple[Seat, int]], rules: Rules) -> list[Summary]:
    """Each seat comes with the id of its last event, so that only new work is replayed."""
    return [_summary(seat, last, rules) if last else Summary() for seat, last in seats]


@lru_cache(50_000)
def _summary(seat: Seat, _last: int, rules: Rules) -> Summary:
    try:
        state = replayed(seat, rules)
    except InputError:
        return Summary("The lesson has a fault on their numbers")
    stuck = tuple(
        Snag(
            id,
            state.lesson.task_numbers[id],
            state.problem.questions[id].prompt,
            record.slip or "",
            state.marks[id].feedback if record.slip and record.slip == state.marks[id].slip else "",
            len(record.wrong),
        )
        for id, record in state.records.items()
        if record.wrong and not record.accepted
    )
    is_done = state.best in ("assisted", "passed")
    where = f"Exercise {state.exercise + 1}" if state.stage == "work" else state.stage.capitalize()
    return Summary(state.best.capitalize() if is_done else where, state.earned, is_done, stuck)
