"""Match a class sheet's columns to a lesson's tasks."""

import re
from collections.abc import Callable, Collection, Iterator
from difflib import get_close_matches
from functools import cached_property

from courseware.course.fields import Sentence
from courseware.course.lesson import Lesson
from courseware.course.problem import Problem
from courseware.course.tasks.base import Raw, Task
from courseware.course.tasks.grid import GridQuestion, GridTask
from courseware.course.tasks.options import OPTION_LIMIT, OptionTask
from courseware.files.sheets import column_key
from courseware.grading.headings import likeness, prompt_words, span_of, undecorated, words

Meaning = tuple[str, int]  # A task's id, and its part from 1, or 0 for the whole.

PREDICTION = ("the prediction", 0)
HEADING_LIMIT = 2000
SAME, SIMILAR, MARGIN = 0.85, 0.6, 0.05  # Of likeness: to match, to suspect, and to lead by.
# What forms and course systems add to the answers.
BOOKKEEPING = re.compile(
    r"(?i)(points|feedback) - .*|.*\[(score|feedback)\]"
    r"|right answer \d+|grade/.*|q\. \d+ /.*|(total |quiz |max_?)?(score|points|feedback)"
    r"|(start|end|completion|recorded|last modified|grade posted)? ?(time|date)( ?stamp| taken)?"
    r"|started( on)?|completed|submitted|finished|state|status|progress|attempt|gate"
    r"|duration( \(in seconds\))?"
    r"|n (in)?correct|(section|group|class|cohort|team)s?([ _](sis_)?id)?|institution|department"
    r"|ip ?address|response ?(id|type)|location ?l\w+|distribution ?channel|user ?language"
    r"|comments?|notes?|last access|availability|end-of-line indicator|(first|last) ?name",
    re.DOTALL,
)
OFTEN_EMPTY = re.compile("(?i)comments?|notes?|feedback|takeaway")


def expected_names(lessons: list[Lesson]) -> list[str]:
    """Names of tasks, which mark the header row."""
    tasks = [task for lesson in lessons for task in lesson.tasks]
    prompts = (part for task in tasks for each in task.prompts for part in each.wording if part)
    return [*(name for task in tasks for name in (task.id, f"{task.id}.1")), *prompts]


class Columns:
    """A column is headed by a task's id, its prompt or both, and then perhaps by a part."""

    def __init__(
        self, header: list[str], about: Collection[int], lesson: Lesson, pose: Callable[[], Problem]
    ) -> None:
        """`about` is the places known to hold something else. `pose` gives a grid's headings."""
        self.header = [name[:HEADING_LIMIT] for name in header]
        self.lesson, self._pose = lesson, pose
        self.by_heading = False  # Whether a grid's headings were needed, which a variant changes.
        self.whole: dict[str, int] = {}
        self.parts: dict[str, list[int | None]] = {}
        self.prediction: int | None = None
        self.unused: list[int] = []  # The places of columns that might hold answers.
        self.faults: list[str] = []
        self.remarks: list[str] = []
        self._taken: dict[Meaning, int] = {}
        self._prompts = {task.id: [*map(prompt_words, task.prompts)] for task in lesson.tasks}

        left = self._match(range(len(header)), self._as_written)
        left = [at for at in left if at not in about and not _is_bookkeeping(header, at)]
        self.unused = self._match(self._match(left, self._as_decorated), self._as_edited)
        tasks = {task.id: task for task in lesson.tasks}
        self.task_at = dict(sorted((at, tasks[id]) for (id, _), at in self._taken.items()))
        self.absent = [task for task in lesson.tasks if task.has_marks and not self._has(task.id)]
        # A heading that only quotes a prompt may ask for its working, and not for its answer.
        self.quoting = [
            id
            for id, at in self.whole.items()
            if at in left and tasks[id].graded and not self._as_written(undecorated(header[at]))
        ]
        # Where an unquoted comma pushes the last answer, if that column is often left empty.
        after = max(self.task_at, default=0) + 1
        is_spare = after in self.unused or OFTEN_EMPTY.fullmatch("".join(header[after : after + 1]))
        self.spare = after if is_spare and self.task_at else None
        self.misspelt = list(self._misspelt())
        self.faults += [
            f"The column {header[at]} is no part of {id} in this variant. Use {id}.1 onward."
            for id, at in self.whole.items()
            if id in self.parts and not self._is_exact((id, 0))
        ]
        ids = ", ".join(task.id for task in self.absent)
        if not self._taken and not self.faults:
            self.faults += self.misspelt or [
                f"No column is a task of {lesson.id}. Name them {ids}."
            ]
        if self.absent and not self.faults and not self.misspelt:
            names = ", ".join(header[at] for at in self.unused[:20] if header[at])
            unused = f" Not used: {names}." if names else ""
            self.remarks.append(f"There is no column for {ids}: marked missing.{unused}")

    def answers_in(self, cells: list[str]) -> dict[str, Raw]:
        answers: dict[str, Raw] = {id: cells[at] for id, at in self.whole.items()}
        for id in self.parts:
            answers[id] = answers.get(id) or self.parts_in(cells, id)
        return answers

    def parts_in(self, cells: list[str], id: str) -> tuple[str, ...]:
        return tuple(["" if at is None else cells[at] for at in self.parts[id]])

    @cached_property
    def lacking(self) -> list[Task]:
        """The tasks that have no column, or none for one of their parts."""
        return self.absent + [
            task
            for task in self.lesson.tasks
            if (places := self.parts.get(task.id)) and task.id not in self.whole
            if None in places or len(places) < self._width(task)
        ]

    def _width(self, task: Task) -> int:
        """The parts that a task must have, which no variant is expected to change."""
        if not task.has_places:
            return 0
        question = self._pose().questions[task.id]
        return len(question.write(question.key))

    def _has(self, id: str) -> bool:
        return id in self.whole or id in self.parts

    def _match(
        self, places: Collection[int], meanings: Callable[[str], list[Meaning]]
    ) -> list[int]:
        """Give each column the one meaning that its heading has. Return those that have none."""
        left = []
        for place in places:
            name = self.header[place]
            found = meanings(name) if name else []
            if not found:
                left.append(place)
            elif len(found) > 1:
                (one, _), (other, _), *_ = found
                self.faults.append(f"The column {name} could be {one} or {other}. Use the id.")
            elif found == [PREDICTION]:
                self.prediction = place
            elif (first := self._taken.setdefault(found[0], place)) != place:
                both = f"{self.header[first]} and {name}"
                self.faults.append(f"The columns {both} mean the same. Remove one.")
            else:
                self._assign(*found[0], place)
        return left

    def _assign(self, id: str, part: int, place: int) -> None:
        if part:
            places = self.parts.setdefault(id, [])
            places += [None] * (part - len(places))
            places[part - 1] = place
        else:
            self.whole[id] = place

    def _as_written(self, name: str) -> list[Meaning]:
        tasks, key = self.lesson.tasks, column_key(name)
        if name.endswith(("[Score]", "[Feedback]")):  # Google's quizzes add these to each heading.
            return []
        labelled = re.match(r"\[([\w.-]+)\]|([\w.-]+):", name)
        label = column_key(labelled[1] or labelled[2]) if labelled else key
        prediction = self.lesson.prediction
        return (
            [(task.id, 0) for task in tasks if task.id == name]
            or [(task.id, 0) for task in tasks if column_key(task.id) in (key, label)]
            or [(task.id, 0) for task in tasks if _asks(key, task)]
            or [(task.id, part) for task in tasks if (part := self._part(task, key, label))]
            or ([PREDICTION] if prediction and _asks(key, prediction) else [])
        )

    def _part(self, task: Task, key: str, label: str) -> int:
        if not (task.has_places or isinstance(task, OptionTask)):
            return 0
        id = column_key(task.id)
        if numbered := re.fullmatch(rf"{re.escape(id)}[.\[]?([0-9]{{1,3}})\]?", label):
            return int(numbered[1]) if int(numbered[1]) <= OPTION_LIMIT else 0
        # A form's grid question has a column for each of its rows: "prompt [row]".
        stem, bracket, row = key.removesuffix("]").rpartition("[")
        if not bracket or not (stem == id or _asks(stem, task)):
            return 0
        rows = list(map(column_key, self._grid_headings(task)))
        return rows.index(row) + 1 if row in rows else 0

    def _grid_headings(self, task: Task) -> list[str]:
        if not isinstance(task, GridTask):
            return []
        self.by_heading = True
        question = self._pose().questions[task.id]
        return question.columns if isinstance(question, GridQuestion) else []

    def _as_decorated(self, name: str) -> list[Meaning]:
        """The tasks whose id or prompt a heading holds, with a number or a remark around it."""
        plain = undecorated(name)
        found = self._as_written(plain) or self._holding_prompts(plain)
        # Where a task has a column headed just so, another that quotes it asks something else.
        return [each for each in found if not self._is_exact(each)]

    def _is_exact(self, meaning: Meaning) -> bool:
        place = self._taken.get(meaning)
        return place is not None and meaning in self._as_written(self.header[place])

    def _holding_prompts(self, name: str) -> list[Meaning]:
        heading = words(name)
        spans = {
            id: span
            for id, texts in self._prompts.items()
            for text in texts
            if (span := span_of(text, heading))
        }
        found = []
        for task in (task for task in self.lesson.tasks if task.id in spans):
            start, end = span = spans[task.id]
            if any(a <= start and end <= b and (a, b) != span for a, b in spans.values()):
                continue  # It is only a part of a longer prompt.
            rows = list(map(words, self._grid_headings(task))) if heading[end:] else []
            if rows.count(heading[end:]) == 1:
                found.append((task.id, rows.index(heading[end:]) + 1))
            elif not (isinstance(task, OptionTask) and re.search(r"\]$|[?.:] - ", name)):
                found.append((task.id, 0))
        return found

    def _as_edited(self, name: str) -> list[Meaning]:
        """The task with no column yet whose prompt a heading is much the most like."""
        if all(map(self._has, self._prompts)) or name.endswith("]"):
            return []
        (best, id), (second, _), *_ = [*self._ranked(name), (0, "")]
        if best < SAME or best - second < MARGIN or self._is_exact((id, 0)):
            return []
        self.remarks.append(f"The column {name} is taken for {id}, whose prompt is much the same.")
        return [(id, 0)]

    def _ranked(self, name: str) -> list[tuple[float, str]]:
        heading = words(undecorated(name))[:500]
        scores = (
            (max(likeness(text, heading) for text in texts), id)
            for id, texts in self._prompts.items()
        )
        return sorted(scores, reverse=True)

    def _misspelt(self) -> Iterator[str]:
        """A slip in a heading would otherwise cost the whole class that task's marks."""
        wanted = {column_key(task.id): task.id for task in self.absent}
        for id, places in self.parts.items():
            gaps = (n for n, place in enumerate([*places, None], start=1) if place is None)
            wanted |= {column_key(f"{id}.{n}"): f"{id}.{n}" for n in gaps}
        for name in (self.header[at] for at in self.unused if wanted):
            if near := get_close_matches(column_key(name)[:100], wanted, n=1, cutoff=0.75):
                yield f"{self.lesson.id} has no task {name}. Did you mean {wanted[near[0]]}?"
            elif self.absent:
                score, id = self._ranked(name)[0]
                if score >= SIMILAR and not self._has(id) and column_key(id) in wanted:
                    yield f"The column {name} is like the prompt of {id}. If so, head it {id}."


def _is_bookkeeping(header: list[str], place: int) -> bool:
    # Canvas follows each "7701: question" with a column headed by the points that it is worth.
    is_points = re.fullmatch(r"[\d.]+", header[place]) and re.match(r"\d+: ", header[place - 1])
    return bool(is_points or BOOKKEEPING.fullmatch(header[place]))


def _asks(key: str, task: Task) -> bool:
    return any(_reads_as(key, prompt) for prompt in task.prompts)


def _reads_as(key: str, prompt: Sentence) -> bool:
    """Whether a heading is this prompt. Anything may stand where the prompt has a placeholder."""
    first, *rest = map(column_key, prompt.wording)
    if not rest or not any([first, *rest]):
        return bool(key) and key == first
    *middle, last = rest
    at = len(first)
    for piece in middle:
        if (at := key.find(piece, at)) < 0:
            return False
        at += len(piece)
    return key.startswith(first) and key[at:].endswith(last)
