"""Make a question answerable alone: a quiz may draw its neighbours from other variants."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from courseware.course.fields import names_in
from courseware.course.fixtures.parameters import Parameters
from courseware.course.handout import on_paper
from courseware.course.lesson import Lesson
from courseware.course.tasks.base import Task
from courseware.exports.asks import Ask
from courseware.exports.markup import Exhibit, paragraphs
from courseware.exports.paper import Paper, Part, unseen
from courseware.figures.svg.shapes import escaped

RESTATED = "What came before, with this question's own numbers. It is not marked here:"
ASIDE = '<blockquote style="border-left:3px solid #bbb;padding-left:1em">'


class Stems:
    """Writes all that stands before a question's own prompts."""

    def __init__(self, lesson: Lesson) -> None:
        self.leans = [{}, *(_leans(lesson, n) for n in range(1, len(lesson.exercises) + 1))]

    def write(
        self,
        paper: Paper,
        number: int,
        show: Callable[[Exhibit], str],
        seen: set[Exhibit],
        earlier: Sequence[Ask] = (),
    ) -> str:
        """`earlier` are the tasks of the same exercise that are asked in other questions."""

        def figures(exhibits: Iterable[Exhibit]) -> str:
            return "".join(map(show, unseen(exhibits, seen)))

        def restated(asks: Iterable[Ask]) -> str:
            return "".join(figures(ask.exhibits) + paragraphs(ask.prompt) for ask in asks)

        def aside(html: str) -> str:
            return html and f"{ASIDE}<p><em>{RESTATED}</em></p>{html}</blockquote>"

        def recall(part: Part, ids: set[str]) -> str:
            asks = [ask for ask in part.asks if ask.id in ids]
            return part.intro + figures(part.exhibits) + restated(asks)

        part = paper.parts[number]
        title = part.title if number else paper.problem.lesson.title
        before = "".join(recall(paper.parts[n], ids) for n, ids in self.leans[number].items())
        own = part.intro + figures(part.exhibits)
        return f"<h4>{escaped(title)}</h4>{aside(before)}{own}{aside(restated(earlier))}"


def _leans(lesson: Lesson, number: int) -> dict[int, set[str]]:
    """The earlier parts that give what an exercise needs, each with the tasks that it builds on."""
    exercise = lesson.exercises[number - 1]
    stated = _stated(lesson)
    homes = {task.name: (n, task) for n, e in enumerate(lesson.exercises, 1) for task in e.tasks}
    in_view = _pictured(lesson, on_paper(exercise), [] if exercise.after else exercise.tasks)
    wanted = [*names_in(*(task.key_parts() for task in exercise.tasks))]
    wanted += [task.name for task in lesson.tasks if task.id in exercise.after]
    leans: dict[int, set[str]] = {}
    done: set[str] = set()
    while wanted:
        if (name := wanted.pop()) in done or name not in lesson.definitions:
            continue
        done.add(name)
        if name in homes and homes[name][0] < number:
            home, task = homes[name]
            leans.setdefault(home, set()).add(task.id)
        elif name in in_view:
            continue
        elif name not in stated[number][0]:
            for home in reversed(range(number)):
                names, by_task = stated[home]
                if name in names:
                    ids = {id for id, used in by_task.items() if name in used}
                    leans.setdefault(home, set()).update(ids)
                    break
        wanted += lesson.definitions[name].needs
    return dict(sorted(leans.items()))


def _stated(lesson: Lesson) -> list[tuple[set[str], dict[str, set[str]]]]:
    """For each part, the names that its words and figures use, and those of each of its tasks."""
    found: list[tuple[set[str], dict[str, set[str]]]] = []
    opening = _pictured(lesson, lesson.show, [lesson.prediction]) | names_in(lesson.brief)
    found.append((opening, {}))
    for exercise in lesson.exercises:
        common = _pictured(lesson, on_paper(exercise)) | names_in(exercise.intro)
        own = {
            task.id: (_pictured(lesson, [], [task]) | names_in(task.prompt)) - common
            for task in exercise.tasks
        }
        found.append((common.union(*own.values()), own))
    return found


def _pictured(lesson: Lesson, show: Sequence[Any], tasks: Sequence[Task] = ()) -> set[str]:
    """The names that these figures draw, with those of the rows and values on show in them."""
    names = set(names_in(show, *(task.show for task in tasks)))
    for name in names & lesson.fixtures.keys():
        fixture = lesson.fixtures[name]
        labelled = fixture.labels if isinstance(fixture, Parameters) else {}
        names.update(labelled or fixture.definitions(name))
    return names
