"""A lesson in progress: the state, kept in step with the store."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from courseware.course.deals import Deal
from courseware.course.lesson import Lesson
from courseware.course.problem import Problem
from courseware.course.variants import Poser, variant_name
from courseware.files import InputError
from courseware.flow.events import Action, Check, Dealt, Event, Passed, ReadHint, ReadTaskHint
from courseware.flow.refusals import why_refused
from courseware.flow.state import Rules, State
from courseware.flow.store import PRACTISED, Store


class Refused(Exception):
    """The rules do not allow this now. The message says why."""


class Session:
    def __init__(
        self,
        lesson: Lesson,
        variant: str | None,
        store: Store,
        rules: Rules | None = None,
        poser: Poser | None = None,
    ) -> None:
        self.store = store
        apart = PRACTISED if rules and rules.in_practice else ""
        self._key = apart + lesson.id, variant_name(variant)
        saved = store.events(*self._key)
        events, poser = [event for _, event in saved], poser or Poser(lesson)
        self.state = State(resumed(poser, variant, last_deal(events)), events, rules, poser.dealer)
        self.last = saved[-1][0] if saved else 0  # The id of the last event taken in.

    @property
    def history(self) -> list[tuple[float, Event]]:
        return self.store.history(*self._key)

    def refresh(self) -> bool:
        """Take in what another terminal has saved. True if there was anything."""
        events = self.store.events(*self._key, after=self.last)
        for self.last, event in events:
            self.state.apply(event)
        return bool(events)

    def send(self, action: Action) -> None:
        """Raises Refused or StoreError. The state changes only after the action is on disk."""
        state = self.state
        self.refresh()
        # Marking may be slow, so no lock is held: if another writer came between, decide again.
        while not self.store.append(*self._key, *self._events_for(action), after=self.last):
            self.refresh()
        was_met = not state.unmet
        self.refresh()
        if not was_met and not state.unmet:
            self.store.append(*self._key, Passed(state.standing == "assisted"))
            self.refresh()

    def _events_for(self, action: Action) -> Iterator[Event]:
        state = self.state
        if reason := why_refused(state, action):
            raise Refused(reason)
        # Work keeps the deal that it was done on until an answer is checked on another.
        if not state.saved_deal or (isinstance(action, Check) and state.saved_deal != state.deal):
            yield Dealt(str(state.deal))
        yield _as_stored(state, action) if isinstance(action, ReadHint) else action


def _as_stored(state: State, sent: ReadHint) -> Event:
    """Which rung of which ladder was read, so that editing the hints changes no record."""
    answer = state.rungs_for(sent.task)[sent.rung].answer
    if sent.rung < (own := len(state.rungs(sent.task))):
        return ReadTaskHint(sent.task, sent.rung, answer)
    return ReadHint(sent.task, sent.rung - own, answer)


def last_deal(events: Iterable[Event]) -> Deal | None:
    codes = [event.deal for event in events if isinstance(event, Dealt)]
    return Deal.read(codes[-1]) if codes else None


def resumed(poser: Poser, variant: str | None, deal: Deal | None) -> Problem:
    """On the numbers that were dealt, unless a task that is new has no key on them."""
    if not deal:
        return poser.pose(variant)
    problem, _ = poser.pose_again(variant, deal)
    lesson = poser.lesson
    with suppress(InputError):
        for id, question in problem.questions.items():
            if not lesson.task_sources[id] & lesson.slow:
                question.write(question.key)
        return problem
    return poser.pose(variant)
