"""Which exercises a lesson gives to practice."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from courseware.course.background import Background, Recalled
from courseware.course.catalog import practice_file
from courseware.course.lesson import Lesson
from courseware.course.loading import lesson_from, parse_lesson
from courseware.course.problem import Problem
from courseware.course.tasks.base import Task
from courseware.files.documents import read_text
from courseware.files.fingerprints import fingerprint


@dataclass(frozen=True, eq=False)
class PracticeExercise:
    lesson: Lesson  # The one that it practises.
    source: Lesson  # The file that it stands in: the lesson, or its practice file.
    number: int  # Its place there, from 0.
    scheduled: bool = False  # Otherwise it is drilled only on request.
    covered: frozenset[str] = frozenset()  # Its tasks that the practice file has taken over.

    @cached_property
    def tasks(self) -> list[Task]:
        return [task for task in self.source.exercises[self.number].tasks if task.graded]

    @property
    def name(self) -> str:
        """The id of its first own task, which outlasts a rearrangement."""
        return next(task.id for task in self.tasks if task.id not in self.covered)

    @property
    def title(self) -> str:
        title = Problem(self.source).exercise_title(self.number)
        return f"{title} (as in the lesson)" if self.covered else str(title)

    @cached_property
    def inherited(self) -> list[str]:
        """The ids of its tasks that the lesson has too. Work on them counts as a review."""
        return [task.id for task in self.tasks if task.id in self.lesson.task_numbers]

    @cached_property
    def changing(self) -> list[Task]:
        """The tasks whose keys rest on something that is drawn."""
        source = self.source
        return [task for task in self.tasks if source.sources_of(task.key_parts()) & source.drawn]

    @cached_property
    def is_lab(self) -> bool:
        exercise = self.source.exercises[self.number]
        return bool(self.source.sources_of(exercise.tasks, exercise.show) & self.source.slow)

    @cached_property
    def recalled(self) -> Recalled:
        """What it builds on in the brief and in other exercises."""
        tasks = self.source.exercises[self.number].tasks
        places = [n for n, task in enumerate(tasks) if task.graded and not task.stands_alone]
        found = Background(self.source).of(self.number + 1, places) if places else {}
        return {section: x for section, x in found.items() if section != self.number + 1}

    def keys(self, problem: Problem) -> dict[str, str]:
        return hashed_keys(problem, [task.id for task in self.tasks])


def hashed_keys(problem: Problem, ids: list[str]) -> dict[str, str]:
    """A hash of each task's key, which tells whether two deals ask the same."""
    keys = ((id, problem.questions[id].key) for id in ids)
    spelled = ((id, sorted(key) if isinstance(key, frozenset) else key) for id, key in keys)
    return {id: fingerprint(key)[:6] for id, key in spelled}


def exercises_of(lesson: Lesson) -> list[PracticeExercise]:
    """The lesson's own and its practice file's, in the lesson's order."""
    path = practice_file(lesson.folder, lesson.id)
    found = _offered(lesson, _loaded(str(path), read_text(str(path)))) if path.is_file() else []
    taken = frozenset(id for each in found for id in each.inherited)
    for each in _offered(lesson, lesson) if lesson.practice else ():
        if not taken.issuperset(each.inherited):
            found.append(replace(each, covered=taken.intersection(each.inherited)))
    places = {task.id: n for n, each in enumerate(lesson.exercises) for task in each.tasks}
    found.sort(key=lambda each: min(map(places.__getitem__, each.inherited), default=len(places)))
    # An experiment is slow, and a fixed key is soon learnt by heart: each is a last resort.
    whole = [each for each in found if not each.covered]
    changing = [each for each in whole if each.changing]
    scheduled = [each for each in changing if not each.is_lab] or changing or whole
    return [replace(each, scheduled=each in scheduled) for each in found]


@lru_cache(64)
def _loaded(file: str, text: str) -> Lesson:
    return lesson_from(parse_lesson(file, text))


def _offered(lesson: Lesson, source: Lesson) -> list[PracticeExercise]:
    found = (
        PracticeExercise(lesson, source, n) for n, x in enumerate(source.exercises) if x.practice
    )
    return [x for x in found if x.tasks and all(task.is_practised for task in x.tasks)]
