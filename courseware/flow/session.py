"""A lesson in progress: the state, kept in step with the store."""

from courseware.course.problem import Problem
from courseware.flow.events import Event
from courseware.flow.state import State
from courseware.flow.store import Store


class Refused(Exception):
    """The rules do not allow this now. The message says why."""


class Session:
    def __init__(self, problem: Problem, store: Store, rules: type[State] = State) -> None:
        self.store = store
        self.state = rules(problem)
        self._key = problem.lesson.id, problem.variant
        self._last = 0
        self.refresh()

    def refresh(self) -> bool:
        """Take in what another terminal has saved. True if there was anything."""
        events = self.store.events(*self._key, after=self._last)
        for self._last, event in events:
            self.state.apply(event)
        return bool(events)

    def send(self, event: Event) -> None:
        """Raises Refused or StoreError. The state changes only after the event is on disk."""
        with self.store.writing():
            self.refresh()
            if reason := self.state.refusal(event):
                raise Refused(reason)
            self.store.append(*self._key, event)
        self.refresh()
