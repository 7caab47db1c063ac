"""A sitting in progress: a few exercises, each a session of its own under the rules of practice."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, Self

from courseware.course.lesson import Lesson
from courseware.course.variants import Poser
from courseware.flow.events import Action, Began, Check, Ended
from courseware.flow.practice.exercises import PracticeExercise, exercises_of
from courseware.flow.practice.memory import day_of
from courseware.flow.practice.reviews import Replay, Review
from courseware.flow.session import Refused, Session
from courseware.flow.state import Rules, State
from courseware.flow.store import PRACTISED, Store
from courseware.grading.marking import is_blank


class Item(NamedTuple):
    exercise: PracticeExercise
    session: Session
    poser: Poser
    twin: str  # The variant of its worked twin, if it can have one.
    is_aimed: bool  # At a slip.


class Sitting:
    def __init__(self, lessons: Sequence[Lesson], store: Store, id: int, began: Began) -> None:
        self.store, self.id, self.is_test = store, id, began.kind == "test"
        by_id = {lesson.id: lesson for lesson in lessons}
        exercises = cache(lambda id: {each.name: each for each in exercises_of(by_id[id])})
        self.items: list[Item] = []
        for lesson, name, variant, twin, aim in began.items:
            if lesson in by_id and (found := exercises(lesson).get(name)):  # It may be gone.
                rules = Rules(exercise=found.number, is_test=self.is_test, may_go_again=False)
                poser = Poser(found.source)
                session = Session(found.source, variant, store, rules, poser)
                self.items.append(Item(found, session, poser, twin, bool(aim)))

    @classmethod
    def begin(cls, lessons: Sequence[Lesson], store: Store, began: Began) -> Self:
        with store.writing():
            store.append(PRACTISED, None, began)
            id = store.last(PRACTISED, None)
        return cls(lessons, store, id, began)

    @classmethod
    def find(cls, lessons: Sequence[Lesson], store: Store, id: int) -> Self | None:
        for found, event in store.events(PRACTISED, None, id - 1)[:1]:
            if found == id and isinstance(event, Began):
                return sitting if (sitting := cls(lessons, store, id, event)).items else None
        return None

    @classmethod
    def left(cls, lessons: Sequence[Lesson], store: Store) -> Self | None:
        """The one to resume. A test waits, and others give way to what is due the next day."""
        id, time = store.latest(PRACTISED, None)
        if store.last(PRACTISED, str(id)) or not (sitting := cls.find(lessons, store, id)):
            return None
        tallies = (item.session.state.tally(item.exercise.number) for item in sitting.items)
        is_live = day_of(time) == day_of(store.clock()) and any(a < b for a, b in tallies)
        return sitting if sitting.is_test or is_live else None

    @property
    def has_ended(self) -> bool:
        return self.store.last(PRACTISED, str(self.id)) > 0

    def send(self, item: Item, action: Action) -> None:
        """Raises Refused. How the exercise has gone is saved at once, so leaving undoes nothing."""
        if self.is_test and self.has_ended:
            raise Refused("This test has been handed in.")
        item.session.refresh()
        before = self.review(item)
        item.session.send(action)
        if (review := self.review(item)) and not (before and before.went == review.went):
            self._record(item, review)

    def end(self) -> None:
        """A test's answers are marked now."""
        if self.has_ended:
            return
        for item in self.items if self.is_test else ():
            exercise, state = item.exercise, item.session.state
            rules = state.rules._replace(is_test=False)
            marking = Session(exercise.source, state.dealt.variant, self.store, rules, item.poser)
            marking.send(
                Check({id: x for id, x in marking.state.drafts.items() if not is_blank(x)})
            )
            if review := self.review(item, is_over=True):
                self._record(item, review)
        self.store.append(PRACTISED, str(self.id), Ended())

    def review(self, item: Item, *, is_over: bool = False) -> Review | None:
        state = item.session.state
        fresh = State(state.dealt, (), state.rules, item.poser.dealer)
        return Replay(fresh, item.session.history).review(item.exercise, is_over=is_over)

    def _record(self, item: Item, review: Review) -> None:
        self.store.append(PRACTISED + item.exercise.lesson.id, None, review.went)
