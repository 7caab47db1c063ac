"""What a learner's reviews of one exercise come to: when it is due, and whether it is mastered.

A day is a local date's ordinal.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime, time
from typing import NamedTuple

from courseware.course.variants import PRACTICE
from courseware.flow.events import Reviewed
from courseware.flow.practice.reviews import Review

MASTERY_DAYS = 2
MASTERY_ODDS = 1000  # Against guessing all the way there. Few options take more days.
PROVING_GAP = 14  # The most days between clean reviews that have not yet come to mastery.
RATINGS = {"clean": 3, "hinted": 2, "mended": 2}  # FSRS's Good and Hard. All else is Again.
AGAIN = 1


class KnownSlip(NamedTuple):
    task: str
    id: str
    name: str
    feedback: str
    times: int
    last: int  # The day.
    clear: Sequence[int] = ()  # The later days on which its task was right at once, and unaided.

    @property
    def gone(self) -> bool:
        return len(self.clear) >= MASTERY_DAYS


class Memory(NamedTuple):
    exercise: str
    title: str
    scheduled: bool
    due: int
    clean_days: int  # Since it last went wrong.
    mastered: bool
    keys: Mapping[str, str]  # Hashes of those of the last review.
    is_slipping: bool  # The last review had a slip.
    slips: Sequence[KnownSlip]

    @property
    def returns(self) -> bool:
        """Whether it comes back unasked. Any exercise does while it has a slip."""
        return self.scheduled or bool(self.aims)

    def is_due(self, today: int) -> bool:
        return self.returns and self.due <= today

    @property
    def aims(self) -> list[KnownSlip]:
        """The slips that have not gone, the latest first."""
        return sorted((x for x in self.slips if not x.gone), key=lambda slip: -slip.last)


def day_of(seconds: float) -> int:
    return date.fromtimestamp(seconds).toordinal()


def memory_of(
    exercise: str, title: str, scheduled: bool, reviews: Iterable[Review], opened: int
) -> Memory:
    """With no reviews, it is due on the day after it `opened`."""
    days = [(day_of(time), went) for time, went in sorted(reviews, key=lambda each: each.time)]
    clean_days, odds = 0, 1
    slips: dict[tuple[str, str], KnownSlip] = {}
    for place, (day, went) in enumerate(days):
        # Only a day's first try counts, or one could go on until luck came. Learning it does not.
        is_first = day > days[place - 1][0] if place else went.variant.startswith(PRACTICE)
        if went.result != "clean":
            clean_days, odds = 0, 1
        elif is_first and (not place or went.keys != days[place - 1][1].keys):
            clean_days, odds = clean_days + 1, min(odds * went.odds, MASTERY_ODDS)
        for key, slip in slips.items() if is_first else ():
            if slip.task in went.unaided and not slip.gone:
                slips[key] = slip._replace(clear=[*slip.clear, day])
        for task, id, name, feedback in went.slips:
            times = slips[task, id].times if (task, id) in slips else 0
            slips[task, id] = KnownSlip(task, id, name, feedback, times + 1, day)
    mastered = clean_days >= MASTERY_DAYS and odds >= MASTERY_ODDS
    due = _due(days) if days else opened + 1
    return Memory(
        exercise,
        title,
        scheduled,
        min(due, days[-1][0] + PROVING_GAP) if odds > 1 and not mastered else due,
        clean_days,
        mastered,
        days[-1][1].keys if days else {},
        bool(days and days[-1][1].slips),
        [*slips.values()],
    )


def _due(days: Sequence[tuple[int, Reviewed]]) -> int:
    """By FSRS, in whole days. What was forgotten, or had a slip, comes in the next sitting."""
    last_day, last = days[-1]
    if last.slips or last.result not in RATINGS:
        return last_day
    from fsrs import Card, Rating, Scheduler

    scheduler = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
    card = Card(card_id=0)
    for day, went in days:
        moment = datetime.combine(date.fromordinal(day), time(), UTC)
        card, _ = scheduler.review_card(card, Rating(RATINGS.get(went.result, AGAIN)), moment)
    return card.due.toordinal()
