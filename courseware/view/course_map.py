"""Where a learner stands in a whole course."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from courseware.course.catalog import Course
from courseware.course.lesson import Lesson
from courseware.course.values import listed
from courseware.files import InputError
from courseware.flow.progress import Progress, progress_in
from courseware.flow.store import Store


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    summary: str
    needs: tuple[str, ...]
    optional: bool
    lab: bool
    tasks: int  # Those that are graded.
    progress: Progress
    open: bool  # Whether all that it assumes is passed. It can be opened either way.
    reason: str
    outlook: str  # What it leads to, if there is anything to say.
    next: bool = False


def course_map(lessons: Sequence[Lesson], progress: Mapping[str, Progress]) -> list[Entry]:
    """A lesson with no progress given counts as not started."""
    entries = [_entry(lesson, lessons, progress) for lesson in lessons]
    # Finish what was begun; then the main line; then the optional lessons.
    begun = [each for each in entries if each.progress.standing == "started"]
    ready = [each for each in entries if each.open and not each.progress.done]
    best = min(begun or ready, key=lambda each: each.optional, default=None)
    return [replace(entry, next=entry is best) for entry in entries]


def unmet_prerequisites(lesson: Lesson, course: Course, store: Store) -> str:
    """A line on the lessons that this one assumes and that are not passed. It may be slow."""
    earlier, progress = [], {}
    for id in lesson.needs:
        with suppress(InputError):  # A fault in another lesson is no reason to hold this one up.
            earlier.append(course.lesson(id))
            progress[id] = progress_in(earlier[-1], store)
    entry = _entry(lesson, earlier, progress)
    return "" if entry.open else entry.reason


def _entry(lesson: Lesson, lessons: Sequence[Lesson], progress: Mapping[str, Progress]) -> Entry:
    titles = {each.id: _in_sentence(each.title) for each in lessons}
    needs = [id for id in lesson.needs if id in titles]
    if missing := [titles[id] for id in needs if not progress.get(id, Progress()).done]:
        reason = f"Assumes {listed(missing)}, which you have not passed yet."
    elif needs:
        reason = f"Open, because you passed {listed(titles[id] for id in needs)}."
    else:
        reason = "Open: it assumes no other lesson."
    if later := [titles[each.id] for each in lessons if lesson.id in each.needs]:
        outlook = f"It leads to {listed(later)}."
    else:
        outlook = "It is optional, and holds nothing up." if lesson.optional else ""
    return Entry(
        lesson.id,
        lesson.title,
        lesson.summary,
        tuple(lesson.needs),
        lesson.optional,
        bool(lesson.slow),
        sum(task.graded for task in lesson.tasks),
        progress.get(lesson.id, Progress()),
        not missing,
        reason,
        outlook,
    )


def _in_sentence(title: str) -> str:
    """A title with punctuation of its own is quoted."""
    return f"“{title}”" if {*title} & {*"?!.,:"} else title
