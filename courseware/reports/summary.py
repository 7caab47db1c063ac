"""What a class did with each lesson: the figures behind the text, GitHub and HTML reports."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import lcm, sqrt
from typing import NamedTuple

from courseware.grading.results import Result, TaskResult

FEWEST = 5  # Below this many submissions, a correlation says nothing.


class Finding(NamedTuple):
    """A slip, or a wrong answer that none explains."""

    task: str
    name: str
    learners: int
    meaning: str = ""
    example: str = ""


class TaskSummary(NamedTuple):
    id: str
    prompt: str
    required: bool
    statuses: Counter[str]
    discrimination: float | None

    @property
    def facility(self) -> float:
        """The share who had it right: the lower, the more difficult."""
        return self.statuses["correct"] / self.statuses.total()


class LessonSummary:
    """The graded submissions to one lesson. There is at least one."""

    def __init__(self, results: list[Result]) -> None:
        self.results, self.size = results, len(results)
        self.id, self.title = results[0].lesson or "", results[0].title
        self.max_score = results[0].max_score
        self.met = sum(result.gate == "met" for result in results)
        self._columns: list[Sequence[TaskResult]] = list(
            zip(*(result.tasks for result in results), strict=True)
        )

    @cached_property
    def scores(self) -> dict[Fraction, int]:
        """How many had each score, lowest first."""
        counts = Counter(result.score.as_integer_ratio() for result in self.results)
        return dict(sorted((Fraction(*ratio), count) for ratio, count in counts.items()))

    @property
    def mean(self) -> Fraction:
        return sum((score * n for score, n in self.scores.items()), Fraction(0)) / self.size

    @property
    def median(self) -> Fraction:
        ordered = list(Counter(self.scores).elements())
        return (ordered[(self.size - 1) // 2] + ordered[self.size // 2]) / 2

    @cached_property
    def tasks(self) -> list[TaskSummary]:
        return [
            TaskSummary(
                column[0].id,
                column[0].prompt,
                column[0].required,
                Counter([task.status for task in column]),
                self._discrimination(place),
            )
            for place, column in enumerate(self._columns)
        ]

    @cached_property
    def _patterns(self) -> list[tuple[list[int], int]]:
        """Each distinct row of task scores, scaled to whole numbers, and how many had it."""
        sample: dict[tuple[int, ...], Result] = {}
        counts: Counter[tuple[int, ...]] = Counter()
        for result in self.results:
            row = tuple([task.score.as_integer_ratio()[0] for task in result.tasks])
            row += tuple([task.status == "correct" for task in result.tasks])
            sample[row] = result
            counts[row] += 1
        rows = {row: [task.score for task in result.tasks] for row, result in sample.items()}
        scale = lcm(*{score.denominator for scores in rows.values() for score in scores})
        return [
            ([each.numerator * scale // each.denominator for each in scores], counts[row])
            for row, scores in rows.items()
        ]

    def _discrimination(self, place: int) -> float | None:
        """Pearson's correlation of a task's score with the total of the other tasks."""
        x = y = xx = yy = xy = 0
        for scores, count in self._patterns:
            own, rest = scores[place], sum(scores) - scores[place]
            x, y, xy = x + count * own, y + count * rest, xy + count * own * rest
            xx, yy = xx + count * own * own, yy + count * rest * rest
        spread = (self.size * xx - x * x) * (self.size * yy - y * y)
        if self.size < FEWEST or not spread:
            return None
        together = self.size * xy - x * y
        return sqrt(together * together / spread) * (-1 if together < 0 else 1)

    @cached_property
    def _wrong(self) -> list[TaskResult]:
        return [task for column in self._columns for task in column if task.status == "wrong"]

    @cached_property
    def slips(self) -> list[Finding]:
        """Commonest first, each with its commonest wording and answer."""
        found: dict[tuple[str, str], Counter[tuple[str, str]]] = {}
        cases = Counter([(t.id, t.slip, t.feedback, t.read or "") for t in self._wrong if t.slip])
        for (id, slip, feedback, read), count in cases.items():
            found.setdefault((id, slip), Counter())[feedback, read] = count
        slips = [Finding(*key, n.total(), *n.most_common(1)[0][0]) for key, n in found.items()]
        return sorted(slips, key=lambda slip: -slip.learners)

    @cached_property
    def unexplained(self) -> list[Finding]:
        """The wrong answers that no slip explains and that more than one learner gave."""
        counts = Counter([(task.id, task.read or "") for task in self._wrong if not task.slip])
        return [Finding(*key, count) for key, count in counts.most_common() if count > 1]


def summaries(results: Sequence[Result]) -> list[LessonSummary]:
    lessons: dict[str | None, list[Result]] = {}
    for result in results:
        if result.gate != "error":
            lessons.setdefault(result.lesson, []).append(result)
    return list(map(LessonSummary, lessons.values()))
