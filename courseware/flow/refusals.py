"""What a learner may do now. A front end is not trusted to ask only for that."""

import re
from collections.abc import Iterable, Mapping
from typing import assert_never

from courseware.course.tasks.base import Raw
from courseware.flow.events import (
    Action,
    Carry,
    Check,
    Draft,
    Predict,
    ReadHint,
    Restart,
    Visit,
)
from courseware.flow.state import TAKEAWAY, State

# Characters in one answer, and in all of them, so that the answer file stays under its limit.
ANSWER_LIMIT, TOTAL_LIMIT = 20_000, 120_000
UNDECODED = re.compile("[\ud800-\udfff]")  # What Python makes of bytes that are not UTF-8.


def why_refused(state: State, action: Action) -> str | None:
    if state.rules.is_closed and not isinstance(action, Visit):
        return "This assignment has closed, so your work can be read and not changed."
    if state.rules.in_practice and (reason := _not_in_practice(state, action)):
        return reason
    match action:
        case Visit(stage, task):
            if stage not in state.stages:
                return "There is no such stage."
            return _unknown(state, filter(None, [task])) or state.why_shut(stage)
        case Predict(option):
            if not (question := state.problem.prediction):
                return "This lesson asks for no prediction."
            if state.prediction is not None:
                return "Your prediction is made, and cannot be changed."
            return None if option in question.options else "Choose one of the options."
        case Draft(answers):
            return _unknown(state, answers.keys() - {TAKEAWAY}) or _unfit(state, answers)
        case Check(answers):
            return _shut(state, answers.keys()) or _unfit(state, answers)
        case ReadHint(task, rung, _):
            if reason := _shut(state, [task]):
                return reason
            rungs = state.rungs_for(task)
            return rungs[rung].why_shut if 0 <= rung < len(rungs) else "There is no such hint."
        case Carry(text):
            return state.why_shut("carry") or _unfit(state, {TAKEAWAY: text})
        case Restart():
            return None
    assert_never(action)


def _not_in_practice(state: State, action: Action) -> str | None:
    match action:
        case Predict() | Carry() | Restart():
            return "That belongs to a lesson, and this is practice."
        case Check() | ReadHint() if state.rules.is_test:
            return "A test has no hints, and is marked when you hand it in."
        case Check(answers) | Draft(answers):
            tasks = list(answers)
        case ReadHint(task):
            tasks = [task]
        case _:
            return None
    is_asked = all(state.exercise_of.get(id) == state.rules.exercise for id in tasks)
    return None if is_asked else "There is no such task."


def _unknown(state: State, tasks: Iterable[str]) -> str | None:
    return "There is no such task." if any(id not in state.exercise_of for id in tasks) else None


def _shut(state: State, tasks: Iterable[str]) -> str | None:
    tasks = list(tasks)
    waits = (state.why_waiting(state.lesson.exercises[state.exercise_of[id]]) for id in tasks)
    return _unknown(state, tasks) or state.why_shut("work") or next(filter(None, waits), None)


def _unfit(state: State, answers: Mapping[str, Raw]) -> str | None:
    texts = {id: "".join(raw) for id, raw in {**state.drafts, **answers}.items()}
    if any(UNDECODED.search(texts[id]) for id in answers):
        return "That holds a byte that is not UTF-8 text. Remove it, and set the terminal to UTF-8."
    if any(len(texts[id]) > ANSWER_LIMIT for id in answers):
        return f"That is too long to keep: an answer has at most {ANSWER_LIMIT:,} characters."
    if sum(map(len, texts.values())) > max(TOTAL_LIMIT, sum(map(len, state.drafts.values()))):
        return (
            f"That is too long to keep: a lesson's answers have {TOTAL_LIMIT:,} characters in all."
        )
    return None
