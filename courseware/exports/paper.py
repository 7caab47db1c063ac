"""One variant of a lesson, described for any target."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from courseware.course.handout import sections, still_figures
from courseware.course.lesson import Exercise, Lesson
from courseware.course.problem import Problem
from courseware.exports.asks import Ask
from courseware.exports.markup import Exhibit, exhibit, prose
from courseware.figures import Figure

OPENING = "Predict first"


class Part(NamedTuple):
    """An exercise; or the opening, which is the brief and the prediction."""

    title: str
    intro: str  # HTML
    exhibits: Sequence[Exhibit]
    asks: Sequence[Ask]
    exercise: Exercise | None = None


class Paper(NamedTuple):
    problem: Problem
    parts: Sequence[Part]  # The opening is first, so an exercise's number is its index.

    @property
    def label(self) -> str:
        return "as written" if self.problem.variant is None else f"variant {self.problem.variant}"


def describe(problem: Problem) -> Paper:
    drawn: list[tuple[Figure, Exhibit]] = []

    def draw(figures: Iterable[Figure]) -> list[Exhibit]:
        """Exercises share figures, which cannot be hashed."""
        figures = list(figures)
        for figure in figures:
            if all(figure != other for other, _ in drawn):
                drawn.append((figure, exhibit(figure)))
        return [next(shown for other, shown in drawn if other == figure) for figure in figures]

    lesson = problem.lesson
    opening = Part(
        OPENING,
        prose(problem.text(lesson.brief)),
        draw(still_figures(problem, [*lesson.show, *lesson.prediction.show])),
        [Ask(problem.prediction)],
    )
    exercises = (
        Part(
            section.title,
            prose(section.intro),
            draw(section.figures),
            [Ask(item.question, draw(item.figures)) for item in section.items],
            section.exercise,
        )
        for section in sections(problem)
    )
    return Paper(problem, [opening, *exercises])


def common_title(lesson: Lesson, number: int) -> str:
    """A part's title for all variants at once, so without any numbers that it has."""
    if not number:
        return OPENING
    title = lesson.exercises[number - 1].title
    return "".join(x if isinstance(x, str) else "…" for x in title.parts) if title else "Exercise"


def unseen(exhibits: Iterable[Exhibit], seen: set[Exhibit]) -> list[Exhibit]:
    """Those that a page does not hold yet. They are added to `seen`."""
    fresh = [shown for shown in dict.fromkeys(exhibits) if shown not in seen]
    seen.update(fresh)
    return fresh
