"""A class's folder: its settings, checked against its lessons and its roster."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from courseware.classroom.records import Records
from courseware.classroom.roster import Roster
from courseware.classroom.settings import SERVED_ONLY, Adjustment, Assignment, read_settings
from courseware.classroom.times import in_utc
from courseware.course.catalog import Course, UnknownLesson
from courseware.course.fields import Place
from courseware.course.lesson import Lesson
from courseware.course.loading import sorted_faults
from courseware.files import Fault, InputError, suggest

SETTINGS, RECORDS, SUBMISSIONS, HAND_MARKS = "class.toml", "records.sqlite", "submissions", "marks"
SERVED_WORK = "served.sqlite"
NO_ADJUSTMENT = Adjustment(files=[])

TaskName = tuple[str, str]  # The ids of a lesson and of a task in it.


@dataclass(frozen=True)
class Plan:
    """An assignment, with the lessons, tasks and learners that it names."""

    settings: Assignment
    lessons: dict[str, Lesson]
    dropped: set[TaskName]
    credited: set[TaskName]
    by_hand: dict[TaskName, Fraction]
    adjustments: dict[str, Adjustment]

    @property
    def id(self) -> str:
        return self.settings.id

    def adjustment(self, learner: str) -> Adjustment:
        return self.adjustments.get(learner, NO_ADJUSTMENT)

    def max_score(self, *lessons: str) -> Fraction:
        """Of these lessons, or else of all."""
        worth = (
            task.weight if task.graded else self.by_hand.get((id, task.id), Fraction(0))
            for id in lessons or self.lessons
            for task in self.lessons[id].tasks
            if (id, task.id) not in self.dropped
        )
        return sum(worth, Fraction(0))


class Classroom:
    def __init__(self, folder: Path, course: Path | None = None) -> None:
        """`course` is used if class.toml names none. Raises InputError with every fault."""
        self.folder = folder
        self.settings, self._document = read_settings(folder / SETTINGS)
        settings = self.settings
        self.course = Course(folder / settings.course if settings.course else course)
        self.records = Records(folder / RECORDS)
        self._faults: list[Fault] = []
        if not (folder / settings.roster).is_file():
            self._fault(("roster",), f"There is no file {folder / settings.roster}. Correct this.")
        if not self.course.folder.is_dir():
            self._fault(("course",), f"There is no folder {self.course.folder}. Correct this.")
        if not self._faults:
            self.roster = Roster(folder / settings.roster, settings.id_column, self.records)
            self.plans = [self._plan(at, each) for at, each in enumerate(settings.assignments)]
        if self._faults:
            raise InputError(*sorted_faults(self._faults))

    def select(self, ids: list[str]) -> list[Plan]:
        """The assignments with these ids, or all if none is given."""
        known = [plan.id for plan in self.plans]
        for id in set(ids).difference(known):
            raise InputError(Fault(id, None, f"No assignment has this id. {suggest(id, known)}"))
        return [plan for plan in self.plans if plan.id in ids or not ids]

    def served(self) -> list[Plan]:
        """The assignments that are served. Raises InputError if there are none."""
        if not (plans := [plan for plan in self.plans if plan.settings.mode == "served"]):
            message = 'No assignment is served. Under [[assignments]], add mode = "served".'
            raise InputError(Fault(str(self.folder / SETTINGS), None, message))
        return plans

    def spare_inputs(self, *outputs: Path | None) -> None:
        """Refuse to write over, or among, what the class reads."""
        names = (SETTINGS, RECORDS, SERVED_WORK, SUBMISSIONS, HAND_MARKS, self.settings.roster)
        inputs = [self.folder / name for name in names]
        for lesson in (each for plan in self.plans for each in plan.lessons.values()):
            inputs += lesson_inputs(lesson)
        for output in filter(None, outputs):
            if any(output.resolve().is_relative_to(each.resolve()) for each in inputs):
                message = "The class reads this, so it is left as it is. Choose another place."
                raise InputError(Fault(str(output), None, message))

    def _fault(self, place: Place, message: str) -> None:
        self._faults.append(self._document.fault(place, message))

    def _plan(self, at: int, assignment: Assignment) -> Plan:
        here = ("assignments", at)
        if assignment.id.lower() in (each.id.lower() for each in self.settings.assignments[:at]):
            self._fault((*here, "id"), "An earlier assignment has this id. Change one of them.")
        for name in assignment.model_fields_set.intersection(SERVED_ONLY):
            if assignment.mode != "served":
                self._fault((*here, name), 'This is for served work. Add mode = "served".')
        opens, closes, zone = assignment.opens, assignment.closes, self.settings.timezone
        if opens and closes and in_utc(closes, zone) <= in_utc(opens, zone):
            self._fault((*here, "closes"), "This is not after it opens. Correct one of the two.")
        lessons = {}
        for id in assignment.lessons:
            try:
                lessons[id] = self.course.lesson(id)
            except UnknownLesson as error:
                self._fault((*here, "lessons"), str(error))
            except InputError as error:
                self._faults += error.faults
        by_hand = self._tasks((*here, "by_hand"), assignment.by_hand, lessons, graded=False)
        return Plan(
            assignment,
            lessons,
            set(self._tasks((*here, "drop"), assignment.drop, lessons).values()),
            set(self._tasks((*here, "credit"), assignment.credit, lessons).values()),
            {task: assignment.by_hand[name] for name, task in by_hand.items()},
            dict(self._adjustments((*here, "learners"), assignment)),
        )

    def _tasks(
        self, place: Place, names: Iterable[str], lessons: dict[str, Lesson], graded: bool = True
    ) -> dict[str, TaskName]:
        """The task that each `task` or `lesson/task` stands for."""
        tasks = [(id, t.id) for id, x in lessons.items() for t in x.tasks if t.graded == graded]
        found = {}
        for name in names:
            fits = [task for task in tasks if name in (task[1], "/".join(task))]
            if len(fits) == 1:
                found[name] = fits[0]
            elif fits:
                self._fault(place, f"Several lessons have {name}. Write {'/'.join(fits[0])}.")
            elif lessons:
                kind, cure = "marked" if graded else "text", suggest(name, (id for _, id in tasks))
                self._fault(place, f"This assignment has no {kind} task {name}. {cure}")
        return found

    def _adjustments(
        self, place: Place, assignment: Assignment
    ) -> Iterator[tuple[str, Adjustment]]:
        seen: set[str] = set()
        for name, adjustment in assignment.learners.items():
            if not (ids := self.roster.find(name)):
                self._fault((*place, name), f"Nobody on the roster is {name}. Write their id.")
            elif len(ids) > 1:
                self._fault(
                    (*place, name), f"This may be {self.roster.describe(ids)}. Write an id."
                )
            elif ids <= seen:
                self._fault((*place, name), "This learner has an earlier table. Join the two.")
            else:
                seen |= ids
                yield min(ids), adjustment


def lesson_inputs(lesson: Lesson) -> list[Path]:
    """The lesson's file, and the data files that it reads."""
    data = (fixture.files(lesson.folder).values() for fixture in lesson.fixtures.values())
    return [Path(lesson.document.file), *(path for paths in data for path in paths)]
