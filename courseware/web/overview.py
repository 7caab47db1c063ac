"""What the instructor's page says: who is stuck where, and on which slip."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from courseware.files import InputError
from courseware.flow.state import Rules
from courseware.web.seats import Seat, replayed

NO_SLIP = "No known slip"


class Summary(NamedTuple):
    """How one learner stands in one lesson."""

    where: str = "Not opened"
    earned: Fraction | None = None
    is_done: bool = False
    stuck: tuple[tuple[str, str, int], ...] = ()  # Each open task, its slip and its wrong runs.


class Overview(NamedTuple):
    title: str
    most: Fraction
    learners: list[tuple[str, Summary]]  # By name.

    @property
    def snags(self) -> list[tuple[tuple[str, str], list[tuple[str, int]]]]:
        """For each task and slip, the commonest first: who is there, after how many wrong runs."""
        found = defaultdict(list)
        for name, summary in self.learners:
            for task, slip, runs in summary.stuck:
                found[task, slip].append((name, runs))
        return sorted(found.items(), key=lambda snag: -len(snag[1]))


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
        (id, record.slip or NO_SLIP, len(record.wrong))
        for id, record in state.records.items()
        if record.wrong and not record.accepted
    )
    is_done = state.best in ("assisted", "passed")
    where = f"Exercise {state.exercise + 1}" if state.stage == "work" else state.stage.capitalize()
    return Summary(state.best.capitalize() if is_done else where, state.earned, is_done, stuck)
