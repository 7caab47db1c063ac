"""A sitting of practice as a source, so that the lesson's own screens draw it.

Its exercises are the places of the work. They come from several lessons, so each task's id has its
exercise's place in front.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal, Self

from courseware.arithmetic.typed import Unreadable
from courseware.course.tasks.base import Incomplete, Raw
from courseware.figures import Figure, Progress
from courseware.flow.events import Action, Check, Draft, ReadHint, Stage, Visit
from courseware.flow.practice.reviews import TWIN
from courseware.flow.practice.sitting import Item, Sitting
from courseware.flow.session import Refused
from courseware.flow.state import State
from courseware.grading.marking import is_blank
from courseware.view.drawings import Drawings
from courseware.view.page import (
    Body,
    Hint,
    Link,
    Page,
    Place,
    Reveal,
    Step,
    Tally,
    WorkedTask,
)
from courseware.view.sitting_end import before_handing_in, summary
from courseware.view.work import work
from courseware.view.worked import recollections, worked

END = Visit("verdict")
KEPT = "Kept. You can change it until you hand the test in."
EXAMPLE = "A worked example on other numbers"
HELP_COSTS = "With help, this does not count towards mastery."
ANSWER_COSTS = "The exercise then comes back in your next sitting."


class SittingSource:
    def __init__(self, sitting: Sitting) -> None:
        self.sitting, self.items = sitting, sitting.items
        self._drawings = Drawings()
        self._twins = {n: x.poser.pose(x.twin) for n, x in enumerate(self.items) if x.twin}

    def view(self, place: Place | None = None) -> Page:
        sitting = self.sitting
        for item in self.items:
            item.session.refresh()
        is_marked = sitting.is_test and sitting.has_ended
        is_hidden = sitting.is_test and not is_marked
        tallies = tuple(_tally(item, is_hidden) for item in self.items)
        exercises = [Place("work", number) for number in range(len(tallies))]
        undone = [
            x for x, tally in zip(exercises, tallies, strict=True) if tally.accepted < tally.tasks
        ]
        end = Place("gate" if is_hidden else "verdict")
        place = self._nearest(place or (end if is_marked else [*undone, end][0]), end)
        ending = "Hand in" if is_hidden else "Results" if is_marked else "Summary"
        steps = [
            Step("work", is_marked or not undone, None, [*undone, *exercises][0], "Exercises"),
            Step(end.stage, False, None, end, ending),
        ]
        route = [end, *exercises] if is_marked else [*exercises, end]
        if place.stage == "brief":
            steps.insert(0, Step("brief", False, None, place, "Example"))
            route = [place, exercises[place.exercise]]
        at = route.index(place)
        previous, following = [None, *route][at], [*route, None][at + 1]
        name = "Test" if sitting.is_test else "Practice"
        lesson = self.items[place.exercise].exercise.lesson
        return Page(
            lesson=str(sitting.id),
            title=name if place == end else f"{name}: {lesson.title}",
            variant=None,
            standing="started",
            place=place,
            visit=END if place.stage == "verdict" else Visit(place.stage, str(place.exercise)),
            steps=tuple(steps),
            tallies=tallies,
            previous=previous,
            next=following,
            onward=_onward(place, following),
            can_go_again=False,
            body=self._body(place, tallies, is_marked),
            practice="test" if is_hidden else "sitting",
            handing_in=END if place.stage == "gate" else None,
        )

    def _nearest(self, place: Place, end: Place) -> Place:
        if place.stage in ("verdict", "gate", "carry"):
            return end
        number = max(min(place.exercise, len(self.items) - 1), 0)
        is_twin = place.stage == "brief" and self._offers_twin(number)
        return Place("brief" if is_twin else "work", number)

    def _offers_twin(self, number: int) -> bool:
        """After a slip, whether in an earlier sitting or just now."""
        item = self.items[number]
        has_slipped = any(record.wrong for record in item.session.state.records.values())
        return number in self._twins and not self.sitting.is_test and (item.is_aimed or has_slipped)

    def _body(self, place: Place, tallies: Sequence[Tally], is_marked: bool) -> Body:
        number = place.exercise
        exercise, state = self.items[number].exercise, self.items[number].session.state
        if place.stage == "gate":
            return before_handing_in(self.sitting, tallies)
        if place.stage == "verdict":
            return summary(self.sitting, tallies)
        problem = self._twins[number] if place.stage == "brief" else state.problem
        figures = partial(self._drawings.of, problem)
        if place.stage == "brief" or is_marked:
            return worked(exercise, problem, figures, state if is_marked else None)
        body = work(state, exercise.number, figures)
        items: list[WorkedTask | Reveal] = [*recollections(problem, exercise.recalled, figures)]
        for item in body.items:
            if isinstance(item, WorkedTask) and item.weight is not None:
                shown = _unmarked(item, state) if self.sitting.is_test else item
                items.append(replace(shown, id=f"{number}-{item.id}"))
            elif isinstance(item, Reveal) and not item.why_shut and not self.sitting.is_test:
                items.append(item)
        body = replace(body, items=tuple(items))
        if self.sitting.is_test:
            return replace(body, hints=(), hints_in_view=False, hint_waiting=False)
        if is_open := body.hints_in_view:
            twin = Link(EXAMPLE, Place("brief", number))
            body = replace(body, example=twin if self._offers_twin(number) else None)
        return replace(body, hints=tuple(_hint(hint, number, is_open) for hint in body.hints))

    def send(self, action: Action) -> None:
        sitting = self.sitting
        match action:
            case Visit("verdict"):
                sitting.end()
            case Visit("brief", number) if number.isdecimal() and self._offers_twin(int(number)):
                sitting.send(self.items[int(number)], TWIN)
            case Visit():
                pass  # A sitting is resumed at the first exercise that is not done.
            case ReadHint(task):
                item, id = self._find(task)
                sitting.send(item, action._replace(task=id))
            case Check(answers) | Draft(answers):
                kind = Draft if sitting.is_test else type(action)
                for item in self.items:
                    found = ((self._find(id), raw) for id, raw in answers.items())
                    if own := {id: raw for (each, id), raw in found if each is item}:
                        sitting.send(item, kind(own))
            case _:
                sitting.send(self.items[0], action)  # Which says why not.

    def _find(self, task: str) -> tuple[Item, str]:
        number, _, id = task.partition("-")
        if number not in map(str, range(len(self.items))):
            raise Refused("There is no such task.")
        return self.items[int(number)], id

    def run(
        self, experiment: str, settings: Mapping[str, str], progress: Progress
    ) -> Sequence[Figure]:
        return self._drawings.run(experiment, settings, progress)

    def on_new_numbers(self) -> Self:
        raise Refused("For new numbers, begin another sitting.")


def _onward(now: Place, following: Place | None) -> Link | None:
    if now.stage == "gate":
        return Link("Hand in, and see the results", Place("verdict"))
    if not following:
        return None
    labels: dict[Stage, str] = {"brief": "Your turn", "verdict": "Go through your answers"}
    label = "Next exercise" if following.stage == "work" else "Finish"
    return Link(labels.get(now.stage, label), following)


def _tally(item: Item, is_hidden: bool) -> Tally:
    state, number = item.session.state, item.exercise.number
    if is_hidden:
        ids = [task.id for task in item.exercise.tasks]
        kept = sum(_reading(state, id, state.drafts.get(id, ""))[0] == "kept" for id in ids)
        return Tally(kept, len(ids), 0, False)
    return Tally(*state.tally(number), state.runs[number], False)


def _reading(
    state: State, task: str, raw: Raw
) -> tuple[Literal["open", "unreadable", "kept"], str]:
    """What can be said of an answer without its key."""
    if is_blank(raw):
        return "open", ""
    try:
        state.dealt.questions[task].read(raw)
    except (Unreadable, Incomplete) as error:
        return "unreadable", str(error)
    return "kept", KEPT


def _unmarked(task: WorkedTask, state: State) -> WorkedTask:
    status, feedback = _reading(state, task.id, task.typed)
    task = replace(task, feedback=feedback, remark="", accepted="", history="")
    return replace(task, weight=None, status=status, checked=task.typed)


def _hint(hint: Hint, number: int, costs: bool) -> Hint:
    return replace(
        hint,
        event=hint.event._replace(task=f"{number}-{hint.event.task}"),
        task=hint.task and f"{number}-{hint.task}",
        warning="" if not costs else ANSWER_COSTS if hint.answer else HELP_COSTS,
    )
