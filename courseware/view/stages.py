"""Build the view of a place in a lesson from the learner's state."""

from typing import assert_never

from courseware.flow.events import Stage, Visit
from courseware.flow.state import TAKEAWAY, State
from courseware.view.page import (
    Body,
    Brief,
    Carry,
    Commit,
    Gate,
    GateRow,
    Link,
    Page,
    Place,
    Requirement,
    Step,
    Tally,
    Verdict,
)
from courseware.view.prose import paragraphs
from courseware.view.tasks import Task
from courseware.view.work import Figures, work

ONWARD: dict[Stage, str] = {
    "commit": "Make a prediction",
    "work": "Start the work",
    "verdict": "See the verdict",
    "gate": "Go to the gate",
    "carry": "Write a takeaway",
}
AGREED = "It went as you predicted."
DISAGREED = "It went another way. That costs nothing, and is worth a look."
ACCEPTED = "Your work is accepted."
ASSISTED = "This pass is assisted: you read an answer."
CARRY = "What will you carry away? Keep these words, or write your own."


def page(state: State, place: Place, figures: Figures, arguments: str = "") -> Page:
    """The view of this place or, if that is shut, of the nearest open one before it."""
    lesson = state.lesson
    arguments = "" if state.rules.costs else arguments  # Where marks count, the variant is secret.
    hand_in = arguments and f"courseware answers {arguments} --output {lesson.id}-answers.toml"
    wanted = place.stage if place.stage in state.stages else "brief"
    stage = next(each for each in (wanted, "work", "commit") if not state.why_shut(each))
    last = len(lesson.exercises) - 1
    place = Place(stage, max(min(place.exercise, last), 0) if stage == "work" else 0)
    tallies = tuple(
        Tally(*state.tally(number), state.runs[number], bool(state.why_waiting(exercise)))
        for number, exercise in enumerate(lesson.exercises)
    )
    undone = next((n for n, each in enumerate(tallies) if each.accepted < each.tasks), 0)
    done = _done(state, stage)
    steps = tuple(
        Step(each, done[each], state.why_shut(each), Place(each, undone if each == "work" else 0))
        for each in state.stages
    )
    places = [
        Place(step.stage, number)
        for step in steps
        for number in range(len(tallies) if step.stage == "work" else 1)
        if not step.why_shut
    ]
    at = places.index(place)
    following = places[at + 1] if at + 1 < len(places) else None
    return Page(
        lesson.id,
        lesson.title,
        state.label,
        state.standing,
        place,
        Visit(stage, lesson.exercises[place.exercise].tasks[0].id if stage == "work" else ""),
        steps,
        tallies,
        places[at - 1] if at else None,
        following,
        _onward(stage, following, undone),
        stage in ("gate", "carry") and not state.why_shut("carry") and state.rules.may_go_again,
        _body(state, place, figures, hand_in),
        state.marks_so_far,
        state.rules.is_closed,
        in_a_terminal=arguments and f"courseware learn {arguments}",
    )


def _done(state: State, now: Stage) -> dict[Stage, bool]:
    predicted, met, kept = state.prediction is not None, not state.unmet, state.takeaway is not None
    return {
        "brief": predicted or now != "brief",
        "commit": predicted,
        "work": met,
        "verdict": met and (kept or now in ("gate", "carry")),
        "gate": met,
        "carry": kept,
    }


def _onward(now: Stage, following: Place | None, undone: int) -> Link | None:
    if not following:
        return Link("Back to the work", Place("work", undone)) if now == "gate" else None
    same = following.stage == now
    return Link("Next exercise" if same else ONWARD[following.stage], following)


def _body(state: State, place: Place, figures: Figures, hand_in: str) -> Body:
    lesson, problem = state.lesson, state.problem
    assisted = ASSISTED if state.standing == "assisted" else ""
    if assisted and state.rules.may_go_again:
        assisted += " Pass on new numbers to make it your own."
    match stage := place.stage:
        case "brief":
            return Brief(problem.text(lesson.brief), figures(lesson.show))
        case "commit":
            question, made = problem.prediction, state.prediction
            assert question
            predicted = made and question.options.get(made, made)
            return Commit(Task.of(question), figures(question.task.show), predicted)
        case "work":
            return work(state, place.exercise, figures)
        case "verdict":
            shown = figures(lesson.verdict_show)
            if not problem.prediction:
                return Verdict(ACCEPTED, True, "", "", "", problem.text(lesson.verdict), shown)
            assert state.verdict
            predicted, outcome, agreed, text = state.verdict
            headline, prompt = AGREED if agreed else DISAGREED, problem.prediction.prompt
            return Verdict(headline, agreed, prompt, predicted, outcome, text, shown)
        case "gate":
            return Gate(tuple(state.unmet), assisted, _gate_rows(state), hand_in)
        case "carry":
            suggested = "\n".join(each.text for each in paragraphs(problem.text(lesson.carry)))
            typed = str(state.drafts.get(TAKEAWAY, suggested))
            return Carry(CARRY, typed, state.takeaway, assisted, hand_in)
    assert_never(stage)


def _gate_rows(state: State) -> tuple[GateRow, ...]:
    rows, numbers = [], state.lesson.task_numbers
    for number, exercise in enumerate(state.lesson.exercises):
        graded = (task for task in exercise.tasks if task.graded)
        if tasks := tuple(
            Requirement(numbers[t.id], state.accepted(t.id), t.required) for t in graded
        ):
            rows.append(GateRow(number, state.problem.exercise_title(number), tasks))
    return tuple(rows)
