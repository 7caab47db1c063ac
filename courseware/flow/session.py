"""A lesson in progress: the state, kept in step with the store."""

from contextlib import suppress

from courseware.course.deals import Deal
from courseware.course.lesson import Lesson
from courseware.course.problem import Problem
from courseware.course.variants import Poser, variant_name
from courseware.files import InputError
from courseware.flow.events import Action, Check, Dealt, Event, Passed, ReadHint, ReadTaskHint
from courseware.flow.refusals import why_refused
from courseware.flow.state import Rules, State
from courseware.flow.store import Store


class Refused(Exception):
    """The rules do not allow this now. The message says why."""


class Session:
    def __init__(
        self, lesson: Lesson, variant: str | None, store: Store, rules: Rules | None = None
    ) -> None:
        self.store = store
        self._key = lesson.id, variant_name(variant)
        saved = store.events(*self._key)
        deals = [event.deal for _, event in saved if isinstance(event, Dealt)]
        poser = Poser(lesson)
        problem = _resumed(poser, variant, Deal.read(deals[-1])) if deals else poser.pose(variant)
        self.state = State(problem, (event for _, event in saved), rules)
        self._last = saved[-1][0] if saved else 0

    def refresh(self) -> bool:
        """Take in what another terminal has saved. True if there was anything."""
        events = self.store.events(*self._key, after=self._last)
        for self._last, event in events:
            self.state.apply(event)
        return bool(events)

    def send(self, action: Action) -> None:
        """Raises Refused or StoreError. The state changes only after the action is on disk."""
        state = self.state
        with self.store.writing():
            self.refresh()
            if reason := why_refused(state, action):
                raise Refused(reason)
            # Work keeps the deal that it was done on until an answer is checked on another.
            if not state.saved_deal or (
                isinstance(action, Check) and state.saved_deal != state.deal
            ):
                self._append(Dealt(str(state.deal)))
            self._append(_as_stored(state, action) if isinstance(action, ReadHint) else action)
        was_met = not state.unmet
        self.refresh()
        if not was_met and not state.unmet:
            self._append(Passed(state.standing == "assisted"))
            self.refresh()

    def _append(self, event: Event) -> None:
        self.store.append(*self._key, event)


def _as_stored(state: State, sent: ReadHint) -> Event:
    """Which rung of which ladder was read, so that editing the hints changes no record."""
    answer = state.rungs_for(sent.task)[sent.rung].answer
    if sent.rung < (own := len(state.rungs(sent.task))):
        return ReadTaskHint(sent.task, sent.rung, answer)
    return ReadHint(sent.task, sent.rung - own, answer)


def _resumed(poser: Poser, variant: str | None, deal: Deal) -> Problem:
    """On the numbers that were dealt, unless a task that is new has no key on them."""
    problem, _ = poser.pose_again(variant, deal)
    lesson = poser.lesson
    with suppress(InputError):
        for id, question in problem.questions.items():
            if not lesson.task_sources[id] & lesson.slow:
                question.write(question.key)
        return problem
    return poser.pose(variant)
