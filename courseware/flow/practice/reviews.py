"""Read off a learner's events how each exercise went. Nobody is asked to rate themselves."""

from collections.abc import Iterable
from math import isinf, prod
from typing import Any, NamedTuple

from courseware.course.forms import GridForm, NumberForm, PickForm
from courseware.course.problem import Problem
from courseware.course.tasks.base import Question
from courseware.flow.credit import Record
from courseware.flow.events import Check, Event, ReadHint, ReadTaskHint, Reviewed, Visit
from courseware.flow.practice.exercises import PracticeExercise, hashed_keys
from courseware.flow.state import State
from courseware.grading.marking import FOLLOWS

TWIN = Visit("brief")  # In practice, this is a look at the worked twin.
UNCOUNTED_ODDS, MOST_ODDS = 10, 100  # Of a board or a word, and of any set of options.


class Review(NamedTuple):
    time: float
    went: Reviewed


class Replay:
    """Runs events through a new state, and notes what came before each task was first accepted."""

    def __init__(self, state: State, history: Iterable[tuple[float, Event]]) -> None:
        self.state = state
        self.passed_at: float | None = None
        self._times: dict[str, float] = {}
        self._helped: set[str] = set()
        self._slips: dict[tuple[str, str], tuple[str, ...]] = {}
        for time, event in history:
            touched = [id for id in self._touched(event) if not self.has_accepted(id)]
            state.apply(event)
            self._times.update(dict.fromkeys(touched, time))
            if not isinstance(event, Check):
                self._helped.update(touched)
            for id in touched if isinstance(event, Check) else ():
                if (mark := state.marks.get(id)) and mark.slip and mark.slip != FOLLOWS:
                    name = _slip_name(state.problem.questions[id], mark.slip)
                    self._slips[id, mark.slip] = id, mark.slip, name, str(mark.feedback)
            if self.passed_at is None and state.best in ("assisted", "passed"):
                self.passed_at = time

    def _touched(self, event: Event) -> Iterable[str]:
        exercise_of, alone = self.state.exercise_of, self.state.rules.exercise
        match event:
            case Check(answers):
                return answers.keys() & exercise_of.keys()
            case ReadTaskHint(task):
                return [task]
            case ReadHint(task):
                return [id for id, n in exercise_of.items() if n == exercise_of.get(task, n)]
            case Visit() if alone is not None and event == TWIN:
                return [id for id, n in exercise_of.items() if n == alone]
        return []

    def has_accepted(self, task: str) -> bool:
        """At any time, also before starting over."""
        return task in self.state.records and self.state.records[task].accepted

    def review(self, exercise: PracticeExercise, *, is_over: bool = False) -> Review | None:
        """None while all that has happened is right so far, unless no more can be done."""
        state, problem = self.state, self.state.dealt
        ids = [task.id for task in exercise.tasks if task.id in state.marks]
        records = {id: state.records.get(id) or Record() for id in ids}
        wrong = {id: len(record.wrong) for id, record in records.items() if record.wrong}
        result: Any
        if any(record.saw_answer for record in records.values()):
            result = "shown"
        elif not all(record.accepted for record in records.values()):
            result = "missed" if wrong or is_over else None
        elif any(n >= min(2, problem.questions[id].wrong_answers) for id, n in wrong.items()):
            result = "struggled"
        else:
            result = "mended" if wrong else "hinted" if self._helped & {*ids} else "clean"
        if not ids or not result:
            return None
        changing = [id for id in ids if state.lesson.task_sources[id] & state.lesson.drawn]
        own = {*ids} if state.rules.in_practice else {*ids} - exercise.covered
        went = Reviewed(
            exercise.name,
            problem.variant or "",
            result,
            hashed_keys(problem, ids),
            _odds_of(problem, changing) if result == "clean" else 1,
            [id for id in ids if records[id].accepted and id not in {*wrong, *self._helped}],
            [[*slip] for (id, _), slip in self._slips.items() if id in own],
        )
        return Review(max(self._times.get(id, 0) for id in ids), went)


def _odds_of(problem: Problem, ids: list[str]) -> int:
    """Roughly how many blind guesses it takes for one to get all these tasks right."""
    return prod(_odds(problem.questions[id]) for id in ids)


def _odds(question: Question[Any]) -> int:
    if isinstance(question.form, NumberForm):
        return question.odds(question.key)
    if isinf(wrong := question.wrong_answers):
        return UNCOUNTED_ODDS
    return min(1 + int(wrong) // len(question.right), MOST_ODDS)


def _slip_name(question: Question[Any], slip: str) -> str:
    """A wrong option's slip has the option's id, which may be no word."""
    form = question.form
    if isinstance(form, PickForm | GridForm) and (text := dict(form.options).get(slip)):
        return f"Wrongly choosing “{text}”"
    return slip.replace("-", " ").replace("_", " ").capitalize()
