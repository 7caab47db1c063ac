"""The model of a lesson file."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, PrivateAttr, field_validator

from courseware.course.fields import (
    Expression,
    Formula,
    Id,
    Label,
    Model,
    Part,
    Prose,
    Sentence,
    Template,
    names_in,
    walk,
)
from courseware.course.fixtures import FIXTURES
from courseware.course.fixtures.base import Fixture
from courseware.course.functions import (
    Function,
    Functions,
    as_name,
    calls_in,
    formulas_in,
    is_list_step,
)
from courseware.course.scope import Definition
from courseware.course.tasks import TASKS
from courseware.course.tasks.base import Hint, Task
from courseware.course.tasks.choice import Prediction
from courseware.files import Fault
from courseware.files.documents import Document

FORMAT = 1
NEIGHBOURS = 12


class Reveal(Model):
    after: list[Id] = Field(min_length=1, description="Stays shut until these tasks are accepted.")
    title: Template = Field(description="Seen even while the reveal is shut.")
    text: Prose = Field([], description="Markdown. It may give the keys of the tasks in `after`.")
    show: list[Formula] = Field([], description="Fixtures or pictures.")
    replaces: bool = Field(False, description="Its pictures take the place of the exercise's.")


class Exercise(Model):
    title: Template | None = Field(None, description="The exercise's heading.")
    intro: Prose = Field([], description="Markdown, above the tasks.")
    show: list[Formula] = Field([], description="Fixtures or pictures. The first stays in view.")
    after: list[Id] = Field([], description="Stays shut until these earlier tasks are accepted.")
    paper: list[Formula] = Field(
        [], description="With `after`: what `show` and exports print in place of its pictures."
    )
    download: list[Formula] = Field([], description="Table fixtures to save as CSV files.")
    tasks: list[Annotated[Task, TASKS]] = Field(min_length=1, description="The questions.")
    hints: list[Hint] = Field([], description="The ladder: questions first, and then the answer.")
    reveals: list[Reveal] = Field([], description="What opens as tasks are accepted.")
    practice: bool = Field(True, description="Whether practice may bring it back.")

    @field_validator("download")
    @classmethod
    def _named(cls, fixtures: list[Expression]) -> list[Expression]:
        if any(each.node.op != "name" for each in fixtures):
            raise ValueError('This lists fixtures by their names, as in download = ["patients"].')
        return fixtures

    @property
    def all_hints(self) -> list[Hint]:
        """Its tasks' own, and then those for all of it."""
        return [*(hint for task in self.tasks for hint in task.hints), *self.hints]

    def printed(self, task: Task | None = None) -> list[Expression]:
        """The figures to print for it, or for one task. If it waits, only `paper` is safe."""
        if task:
            return [] if self.after else task.show
        return self.paper if self.after else self.show


class Lesson(Model):
    format: Literal[1] = Field(description="The version of the lesson format.")
    id: Id = Field(description="What commands and answer files call this lesson.")
    title: Label = Field(min_length=1, description="Its name on the course map.")
    summary: Label = Field("", description="One line for the course map.")
    order: int = Field(1000, description="The course lists lower numbers first.")
    needs: list[Id] = Field([], description="The lessons that this one assumes.")
    optional: bool = Field(
        False, description="Mark it on the course map as one that may be skipped."
    )
    practice: bool = Field(True, description="Whether practice may bring back any of it.")
    brief: Prose = Field(description="Markdown, with {formula} placeholders.")
    show: list[Formula] = Field([], description="Fixtures or pictures beside the brief.")
    verdict: Prose = Field([], description="Markdown: what the outcome means.")
    verdict_show: list[Formula] = Field([], description="Fixtures or pictures beside the verdict.")
    carry: Prose = Field([], description="A takeaway for the learner to keep or rewrite.")
    fixtures: dict[str, Annotated[Fixture, FIXTURES]] = Field(
        {}, description="The numbers that keys are computed from."
    )
    functions: Functions = Field(
        {}, description='Your own functions, as in "half(x)" = "x / 2". None may call itself.'
    )
    prediction: Prediction | None = Field(
        None, description="A choice made before the work, and never scored."
    )
    exercises: list[Exercise] = Field(
        min_length=1, description="The work: tasks, with fixtures and hints."
    )

    _document: Document = PrivateAttr()

    def model_post_init(self, context: Document) -> None:
        """A lesson is validated with its document as the context."""
        self._document = context
        for formula in formulas_in(self) if self.functions else ():
            formula.names |= {as_name(x) for x in calls_in(formula) if x in self.function_named}

    @property
    def document(self) -> Document:
        return self._document

    @property
    def folder(self) -> Path:
        return Path(self.document.file).parent

    @cached_property
    def pictures(self) -> dict[str, str | ValueError]:
        """By the name that is written: each picture as a data: address, or why it is unusable."""
        parts = walk(self) if "![" in self.document.text else ()
        spans = (span for _, x, _ in parts if isinstance(x, Sentence) for span, _ in x.spans)
        names = dict.fromkeys(span.address for span in spans if span.sort == "picture")
        return {name: self._picture(name) for name in names}

    def _picture(self, name: str) -> str | ValueError:
        from courseware.course.pictures import PictureError, read_picture

        try:
            return read_picture(self.folder, name)
        except PictureError as error:
            return error

    def fault(self, part: Part | None, message: str, *inside: str | int) -> Fault:
        """A fault at the line of any model, sentence or formula in this lesson."""
        place = next((place for place, each, _ in walk(self) if each is part), ())
        return self.document.fault((*place, *inside), message)

    def label(self, name: str) -> str | None:
        """What the learner sees a named value called, if a fixture says."""
        return next(filter(None, (each.label(name) for each in self.fixtures.values())), None)

    @cached_property
    def tasks(self) -> list[Task]:
        return [task for exercise in self.exercises for task in exercise.tasks]

    @cached_property
    def function_named(self) -> dict[str, Function]:
        return {function.name: function for function in self.functions.values()}

    @cached_property
    def has_functions_or_list_steps(self) -> bool:
        """Whether it has any of these, which no lesson written for the first release has."""
        nodes = (node for formula in formulas_in(self) for node in formula.node.walk())
        return bool(self.functions) or any(map(is_list_step, nodes))

    @cached_property
    def calls(self) -> dict[str, set[str]]:
        """Each name, with the quantities and functions that its own definition calls."""
        parts = {id(each.part): each.part for each in self.definitions.values()}
        calls = {key: calls_in(*formulas_in(part)) for key, part in parts.items()}
        return {name: calls[id(each.part)] for name, each in self.definitions.items()}

    @cached_property
    def offered(self) -> list[tuple[str, Definition]]:
        """Every name that a fixture defines, even one that another defines too."""
        fixtures = [each.definitions(name) for name, each in self.fixtures.items()]
        return [pair for names in fixtures for pair in names.items()]

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        """The names that formulas may use. One that two fixtures offer belongs to neither."""
        counts = Counter(name for name, _ in self.offered)
        names = {name: definition for name, definition in self.offered if counts[name] == 1}
        tasks = {task.name: task.definition() for task in self.tasks if task.name not in counts}
        functions = {
            as_name(name): Definition(each, names_in(each), lambda _: "a function", given=False)
            for name, each in self.function_named.items()
        }
        return tasks | names | functions

    @cached_property
    def upstream(self) -> dict[str, frozenset[str]]:
        """Each name, with all that its value depends on. A circle raises CycleError."""
        known = frozenset(self.definitions)
        graph = {name: each.needs & known for name, each in self.definitions.items()}
        found: dict[str, frozenset[str]] = {}
        for name in TopologicalSorter(graph).static_order():
            found[name] = frozenset([name]).union(*(found[need] for need in graph[name]))
        return found

    def sources(self, names: Iterable[str]) -> frozenset[str]:
        """These names, with all that their values depend on."""
        return frozenset().union(*(self.upstream.get(name, ()) for name in names))

    def sources_of(self, *parts: object) -> frozenset[str]:
        return self.sources(names_in(*parts))

    @cached_property
    def task_numbers(self) -> dict[str, str]:
        """What screens call each task, by its id: 2.3 is the third of the second exercise."""
        return {
            task.id: f"{exercise}.{place}"
            for exercise, each in enumerate(self.exercises, 1)
            for place, task in enumerate(each.tasks, 1)
        }

    @cached_property
    def task_sources(self) -> dict[str, frozenset[str]]:
        return {task.id: self.sources_of(task) for task in self.tasks}

    @cached_property
    def varying(self) -> frozenset[str]:
        """The names that a variant draws afresh."""
        return frozenset(name for name, each in self.definitions.items() if each.varies)

    @cached_property
    def neighbours(self) -> dict[str, list[Task]]:
        """For each task, those of its exercise that stand near enough to be mixed up with it."""
        return {
            task.id: exercise.tasks[max(place - NEIGHBOURS, 0) : place + NEIGHBOURS + 1]
            for exercise in self.exercises
            for place, task in enumerate(exercise.tasks)
        }

    @property
    def opening_figures(self) -> list[Expression]:
        """Those of the brief and the prediction."""
        return [*self.show, *(self.prediction.show if self.prediction else ())]

    def keys_in_working(self, task: Task) -> list[str]:
        """The ids of the other tasks whose keys this one's working would show."""
        formulas = formulas_in(task.working or task.key_parts())
        nodes = {node for formula in formulas for node in formula.node.walk()}
        names = {node.value for node in nodes if node.op == "name"}
        return [
            other.id
            for other in self.tasks
            if other is not task and other.graded
            if other.name in names or (other.key and other.key.names and other.key.node in nodes)
        ]

    def names_on_show(self, figures: list[Expression]) -> frozenset[str]:
        """The names that these figures draw, with those of the rows and values seen in them."""
        names = names_in(figures)
        fixtures = filter(self.fixtures.__contains__, names)
        return names.union(*(self.fixtures[name].names_on_show(name) for name in fixtures))

    @cached_property
    def slow(self) -> frozenset[str]:
        """The names of experiments."""
        return frozenset(name for name, each in self.definitions.items() if each.slow)

    @property
    def drawn(self) -> frozenset[str]:
        """The names whose values differ from variant to variant."""
        return self.varying | self.slow

    @property
    def untested(self) -> frozenset[str]:
        """The names that are never computed just to choose a variant's numbers."""
        return self.slow

    @cached_property
    def mentioned(self) -> dict[str, Task]:
        """The tasks whose answers other formulas use, by the name that they use."""
        used = names_in(self) - {name for name, _ in self.offered}
        return {task.name: task for task in self.tasks if task.name in used}
