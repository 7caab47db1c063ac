"""A class as the server's learners. It keeps the lessons and settings that it started with."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from fractions import Fraction
from itertools import count
from typing import NamedTuple, Self, TypeVar

from courseware import figures
from courseware.arithmetic.display import plain
from courseware.classroom.editions import Editions
from courseware.classroom.folder import SERVED_WORK, Classroom, lesson_inputs
from courseware.classroom.links import INSTRUCTOR, Secret, update_links
from courseware.classroom.policy import Policy
from courseware.classroom.records import Record
from courseware.course.lesson import Lesson
from courseware.files import Fault, InputError
from courseware.flow.events import Action
from courseware.flow.progress import Progress
from courseware.flow.state import Rules
from courseware.view.page import Page, Place
from courseware.view.practice import Practice
from courseware.web import seats
from courseware.web.overview import Overview, summaries
from courseware.web.processes import Process
from courseware.web.seats import Seat

T = TypeVar("T")


class ServedClass:
    practice: Practice | None = None  # It would show the keys of work that is marked.

    def __init__(self, room: Classroom) -> None:
        self.room, self.title, self.zone = room, room.settings.title, room.settings.timezone
        self.policies = [Policy(x, self.zone, {}) for x in room.served()]
        self.lessons = {id: x for each in self.policies for id, x in each.plan.lessons.items()}
        self.secret, self.path = Secret(room), room.folder.resolve() / SERVED_WORK
        self.store = seats.store_at(self.path)
        with self.store.writing():  # A store that cannot be used is reported at once.
            pass
        self.editions = {
            id: Editions.of(lesson, room.records, serving=True)
            for id, lesson in self.lessons.items()
        }
        self.data_times = {
            id: {path: path.stat().st_mtime_ns for path in lesson_inputs(lesson)[1:]}
            for id, lesson in self.lessons.items()
        }
        # A lab's checks never wait for an experiment on show, and neither waits for the overview.
        cores = range(min(max((os.cpu_count() or 1) - 1, 1), 4))
        self.labs, self.experiments = [Process(0) for _ in cores], [Process(10) for _ in cores]
        self._overviews = Process(10)
        self._links: Record = {}
        self._read_at, self._owners = 0, dict[str, str]()
        update_links(room)

    def find(self, token: str) -> "Member | None":
        """`class links` takes effect at once."""
        if (changed_at := self.room.records.path.stat().st_mtime_ns) != self._read_at:
            if (links := self.room.records.read("links")) != self._links:
                self._owners = {each: id for id, each in self.secret.tokens(links).items()}
            self._links, self._read_at = links, changed_at
        return Member(self, self._owners[token]) if token in self._owners else None

    def seat(self, lesson: Lesson, learner: str, number: int) -> Seat:
        variant = self.secret.variant(learner, number)
        return Seat(self.path, self.editions[lesson.id], variant, bool(lesson.slow))

    def latest_set(self, lesson: Lesson, learner: str) -> int:
        """The number of the last set of numbers that they have been dealt, or else 1."""
        following = (self.secret.variant(learner, number) for number in count(2))
        return next(n for n, x in enumerate(following, 1) if not self.store.last(lesson.id, x))

    def overviews(self) -> Iterator[Overview]:
        names = {id: name for id, name in self._links["names"].items() if id != INSTRUCTOR}
        for policy in self.policies:
            plan = policy.plan
            for id, lesson in plan.lessons.items():
                own = [self.seat(lesson, each, self.latest_set(lesson, each)) for each in names]
                stamped = [(seat, self.store.last(id, seat.variant)) for seat in own]
                found = self._overviews.call(summaries, stamped, Rules(costs=plan.settings.costs))
                learners = list(zip(names.values(), found, strict=True))
                most = sum((task.weight for task in lesson.tasks if task.graded), Fraction(0))
                yield Overview(f"{plan.id}: {lesson.title}", most, learners)


class Member(NamedTuple):
    """A learner, or the instructor, who has no lessons."""

    served: ServedClass
    id: str

    def lessons(self) -> Mapping[str, Lesson]:
        opened = (each for each in self.served.policies if each.has_opened())
        lessons = {id: lesson for each in opened for id, lesson in each.plan.lessons.items()}
        return {} if self.id == INSTRUCTOR else lessons

    def overviews(self) -> list[Overview] | None:
        return list(self.served.overviews()) if self.id == INSTRUCTOR else None

    def progress(self, lesson: Lesson) -> Progress:
        source = self.source(lesson)
        if self.served.store.last(lesson.id, source.seat.variant):
            return source.call(seats.progress)
        return Progress(marks=f"This counts for marks. {source.rules().terms}".strip())

    def source(self, lesson: Lesson) -> "ClassSource":
        return ClassSource(self.served, self.id, lesson, self.served.latest_set(lesson, self.id))


class ClassSource:
    """A pencil lesson is worked in this process, and a lab in another."""

    def __init__(self, served: ServedClass, learner: str, lesson: Lesson, number: int) -> None:
        self.served, self.learner, self.lesson, self.number = served, learner, lesson, number
        self.seat = served.seat(lesson, learner, number)
        self._place: Place | None = None  # The last on show.

    def view(self, place: Place | None = None) -> Page:
        page = self.call(seats.view, place)
        self._place = page.place
        return page

    def send(self, action: Action) -> None:
        self.call(seats.send, action)

    def run(
        self, experiment: str, settings: Mapping[str, str], progress: figures.Progress
    ) -> Sequence[figures.Figure]:
        progress(0)  # It raises if nobody is waiting any more.
        asked = self.seat, self.rules(), self._place, experiment, settings
        return self._own(self.served.experiments).call(seats.run, *asked)

    def on_new_numbers(self) -> Self:
        return type(self)(self.served, self.learner, self.lesson, self.number + 1)

    def call(self, job: Callable[..., T], *arguments: object) -> T:
        for path, time in self.served.data_times[self.lesson.id].items():
            if path.stat().st_mtime_ns != time:
                message = "This has changed, so its lesson is held. Restore it, and restart."
                raise InputError(Fault(str(path), None, message))
        if self.seat.is_lab:
            return self._own(self.served.labs).call(job, self.seat, self.rules(), *arguments)
        return job(self.seat, self.rules(), *arguments)

    def _own(self, processes: list[Process]) -> Process:
        """Always the same one, which has this work open."""
        return processes[hash(self.learner) % len(processes)]

    def rules(self) -> Rules:
        """As they are now. Of several assignments with this lesson, the first that is open."""
        now, learner = datetime.now(UTC), self.learner
        setting = (x for x in self.served.policies if self.lesson.id in x.plan.lessons)
        policy = min(setting, key=lambda x: (not x.has_opened(), (x.closes(learner) or now) < now))
        settings, due, closes = policy.plan.settings, policy.due(learner), policy.closes(learner)
        is_closed, sets = bool(closes and closes <= now), settings.new_numbers + 1
        terms = [f"Due {self._local(due)}."] if due else []
        if due and settings.late_penalty:
            terms.append(f"Each day late costs {plain(100 * settings.late_penalty)}%.")
        if closes:
            terms.append(f"{'Closed' if is_closed else 'Closes'} {self._local(closes)}.")
        if sets > 1:
            terms.append(f"Numbers: set {self.number} of {sets}. Your {settings.keep} set counts.")
        return Rules(
            costs=settings.costs,
            terms=" ".join(terms),
            is_closed=is_closed,
            may_go_again=self.number < sets and not is_closed,
        )

    def _local(self, time: datetime) -> str:
        return time.astimezone(self.served.zone).strftime("%a %d %b %Y, %H:%M %Z")
