"""Find what tasks must restate to stand alone, as they do in a quiz or in practice."""

from collections.abc import Iterator, Sequence

from courseware.course.fields import names_in
from courseware.course.lesson import Lesson

# By the number of each section that is recalled, the places of the tasks to restate from it.
# The opening is section 0.
Recalled = dict[int, list[int]]
INTRO = -1  # The place of a section's own words and figures, before its first task.


class Background:
    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self._found: dict[tuple[int, ...], Recalled] = {}
        self._tasks: dict[str, tuple[int, int]] = {}  # The section and place of each, by name.
        opening = lesson.names_on_show(lesson.opening_figures)
        # For each section, the first place at which its words or figures use each name.
        self._stated = [dict.fromkeys(opening | names_in(lesson.brief), INTRO)]
        for number, exercise in enumerate(lesson.exercises, 1):
            common = lesson.names_on_show([*exercise.printed(), *exercise.download])
            common |= names_in(exercise.intro)
            self._stated.append(dict.fromkeys(common, INTRO))
            for place, task in enumerate(exercise.tasks):
                self._tasks[task.name] = number, place
                for name in lesson.names_on_show(exercise.printed(task)) | names_in(task.prompt):
                    self._stated[number].setdefault(name, place)

    def of(self, number: int, places: Sequence[int]) -> Recalled:
        """What a question builds on, if it asks the tasks at these places in this section."""
        if not number:
            return {}
        if (number, *places) not in self._found:
            recalled = self._found[number, *places] = {}
            asked = {(number, place) for place in (INTRO, *places)}
            for section, place in sorted({*self._sources(number, places)} - asked):
                if (section, place) < (number, places[-1]):
                    recalled.setdefault(section, []).extend([] if place == INTRO else [place])
        return self._found[number, *places]

    def _sources(self, number: int, places: Sequence[int]) -> Iterator[tuple[int, int]]:
        """The section and place of each task and each given that these tasks' keys rest on."""
        lesson, exercise = self.lesson, self.lesson.exercises[number - 1]
        tasks = [exercise.tasks[place] for place in places]
        figures = [figure for task in (None, *tasks) for figure in exercise.printed(task)]
        pictured = lesson.names_on_show([*figures, *exercise.download])
        if number == 1 and not lesson.prediction:  # No question before this one holds the brief.
            yield 0, INTRO
        worded = names_in([task.prompt for task in tasks])
        wanted = [*names_in([task.key_parts() for task in tasks])]
        wanted += [id.replace("-", "_") for id in exercise.after]
        if places[0] and not tasks[0].graded:  # With no key to tell, it is about the task before.
            wanted.append(exercise.tasks[places[0] - 1].name)
        done: set[str] = set()
        while wanted:
            if (name := wanted.pop()) in done or name not in lesson.definitions:
                continue
            done.add(name)
            if name in self._tasks:
                yield self._tasks[name]
            elif name in pictured:
                continue
            elif name not in worded:
                yield self._where_stated(name, number, places[-1])
            wanted += lesson.definitions[name].needs

    def _where_stated(self, name: str, number: int, place: int) -> tuple[int, int]:
        """The nearest section that uses the name by this place, and where in it."""
        for section in range(number, -1, -1):
            first = self._stated[section].get(name)
            if first is not None and (section, first) <= (number, place):
                return section, first
        return number, INTRO  # It is stated nowhere, and a question has its own intro anyway.
