"""What a class did with each lesson: the figures behind the text, GitHub and HTML reports."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import floor, lcm, log10, sqrt
from typing import NamedTuple

from courseware.grading.marking import FOLLOWS
from courseware.grading.results import Prediction, Result, TaskResult
from courseware.reports.wording import SIGNS, score_of

COLUMNS = 12
FEWEST = 5  # Below this many submissions, a correlation says nothing.


class Finding(NamedTuple):
    """A slip, or a wrong answer that none explains."""

    tasks: str
    name: str
    learners: int
    meaning: str = ""


class Option(NamedTuple):
    """An option of the prediction, how many chose it, and for how many of them it held."""

    id: str
    text: str
    learners: int
    held: int


class TaskSummary(NamedTuple):
    id: str
    prompt: str
    required: bool
    statuses: dict[str, int]  # How many had each, in the order of SIGNS.
    discrimination: float | None

    @property
    def facility(self) -> float:
        """The share who had it right: the lower, the more difficult."""
        return self.statuses["correct"] / sum(self.statuses.values())


class LessonSummary:
    """The graded submissions to one lesson. There is at least one."""

    def __init__(self, results: list[Result]) -> None:
        self.results, self.size = results, len(results)
        self.id, self.title = results[0].lesson or "", results[0].title
        self.max_score = max(result.max_score for result in results)  # Some may lack a new task.
        self.met = sum(result.gate == "met" for result in results)
        self._columns: list[Sequence[TaskResult]] = list(
            zip(*(result.tasks for result in results), strict=True)
        )

    @cached_property
    def scores(self) -> dict[Fraction, int]:
        """How many had each score, lowest first."""
        counts = Counter(score_of(result).as_integer_ratio() for result in self.results)
        return dict(sorted((Fraction(*ratio), count) for ratio, count in counts.items()))

    @property
    def histogram(self) -> list[tuple[Fraction, int]]:
        """Each column's lowest score and its count. Columns are a round number of marks wide."""
        full = self.max_score
        if not full:
            return [(full, self.size)]
        steps = lcm(*((score / full).denominator for score in self.scores), len(self._columns))
        width = full / steps
        if steps > COLUMNS:
            power = Fraction(10) ** floor(log10(full / COLUMNS))
            width = next(n * power for n in (1, 2, 5, 10) if n * power * COLUMNS >= full)
        counts: Counter[int] = Counter()
        for score, count in self.scores.items():
            counts[score // width] += count
        return [(width * step, counts[step]) for step in range(full // width + 1)]

    @cached_property
    def variants(self) -> int:
        return len({result.variant for result in self.results})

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
                any(task.required for task in column),
                dict.fromkeys(SIGNS, 0) | Counter([task.status for task in column]),
                self._discrimination(place),
            )
            for place, column in enumerate(self._columns)
        ]

    @cached_property
    def _patterns(self) -> list[tuple[list[int], int]]:
        """Rows of task scores, scaled to whole numbers, and how many had each."""
        # Equal scores are mostly one object, and its id is far quicker to hash than its value.
        columns = [[task.score for task in column] for column in self._columns]
        rows = Counter(zip(*(map(id, column) for column in columns), strict=True))
        scores = dict(pair for each in columns for pair in zip(map(id, each), each, strict=True))
        scale = lcm(*{score.denominator for score in scores.values()})
        whole = {key: int(score * scale) for key, score in scores.items()}
        return [([whole[key] for key in row], count) for row, count in rows.items()]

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
    def slips(self) -> list[Finding]:
        """Commonest first. One slip in several tasks is one finding, and a learner counts once."""
        made: dict[tuple[str, str], tuple[set[int], list[str]]] = {}
        for column in self._columns:
            cases: dict[str, dict[int, str]] = {}
            for learner, task in enumerate(column):
                if task.slip:
                    cases.setdefault(task.slip, {})[learner] = task.feedback
            for slip, feedback in cases.items():
                # Variants may word it differently, and two tasks may give one id two meanings.
                meaning = Counter(feedback.values()).most_common(1)[0][0]
                learners, tasks = made.setdefault((slip, meaning), (set(), []))
                learners.update(feedback)
                tasks.append(column[0].id)
        slips = [
            Finding(", ".join(tasks), slip, len(learners), meaning)
            for (slip, meaning), (learners, tasks) in made.items()
        ]
        return sorted(slips, key=lambda slip: -slip.learners)

    @property
    def commonest_slip(self) -> Finding | None:
        """Following on from an earlier wrong answer does not count: it is nothing to teach."""
        return next((slip for slip in self.slips if slip.name != FOLLOWS), None)

    @cached_property
    def predictions(self) -> list[Prediction]:
        """Those that are one of the options."""
        made = (result.prediction for result in self.results)
        return [each for each in made if each and each.held is not None]

    @cached_property
    def options(self) -> list[Option]:
        """Most chosen first."""
        texts = {each.given: each.text for each in reversed(self.predictions)}
        chosen = Counter([each.given for each in self.predictions])
        held = Counter([each.given for each in self.predictions if each.held])
        return [Option(id, texts[id], count, held[id]) for id, count in chosen.most_common()]

    @property
    def outcomes(self) -> Counter[str]:
        return Counter([each.outcome for each in self.predictions])

    @cached_property
    def unexplained(self) -> list[Finding]:
        """The wrong answers that no slip explains and that more than one learner gave."""
        tasks = (task for column in self._columns for task in column)
        counts = Counter([(task.id, task.read) for task in tasks if task.read and not task.slip])
        return [Finding(*key, count) for key, count in counts.most_common() if count > 1]


def summaries(results: Sequence[Result]) -> list[LessonSummary]:
    lessons: dict[str | None, list[Result]] = {}
    for result in results:
        if result.gate != "error":
            lessons.setdefault(result.lesson, []).append(result)
    return list(map(LessonSummary, lessons.values()))
