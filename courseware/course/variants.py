"""Draw a variant's numbers, again and again until its problems are well posed."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial
from typing import NamedTuple

from courseware.arithmetic.steps import Steps
from courseware.course.deals import Deal, Dealer
from courseware.course.fields import Expression, Paragraph, Part, Place, walk
from courseware.course.lesson import Lesson
from courseware.course.problem import Problem
from courseware.course.scope import PartError
from courseware.course.slips import quantity_slips
from courseware.course.tasks.number import NumberTask, crowded
from courseware.files import InputError

DRAW_LIMIT, RARE_DRAW_LIMIT = 500, 8
SAMPLE = 32  # The draws that show which rare slips usually pass.
PRACTICE = "practice-"  # Begins the variants that are made for going again, which name nobody.


class Flaw(NamedTuple):
    part: Part
    message: str
    names: frozenset[str]  # The names whose values bring it about.


# Something to compute in a problem, and the names that it rests on.
Computation = tuple[Callable[[Problem], object], frozenset[str]]
# The flaws of each task, which stand until one of its own names is drawn again.
Known = dict[str, list[str]]


def variant_name(text: str | None) -> str | None:
    """The same name, however its accents and spaces were typed. A blank is no variant."""
    return " ".join(unicodedata.normalize("NFC", text or "").split()) or None


class Poser:
    """Poses one lesson in any variant."""

    def __init__(self, lesson: Lesson, *, shun_rare_slips: bool = False) -> None:
        """Shunning rare slips gives other numbers, so it is only for variants that are served."""
        self.lesson, self._shuns_rare_slips = lesson, shun_rare_slips
        self.authored = Problem(lesson)
        self._rules = [
            (rule, lesson.sources_of(rule))
            for fixture in lesson.fixtures.values()
            for rule in fixture.require
        ]

    @cached_property
    def dealer(self) -> Dealer:
        return Dealer(self.lesson)

    def pose(self, variant: str | None) -> Problem:
        """The variant as it is dealt today."""
        if (variant := variant_name(variant)) is None:
            return self.authored
        problem = self._sound(Problem(self.lesson, variant), self.lesson.varying)
        return self._past_rare_slips(problem) if self._shuns_rare_slips else problem

    def _past_rare_slips(self, problem: Problem) -> Problem:
        """The problem, drawn again where a rare slip would pass, until none does or tries end."""
        with suppress(InputError):  # There may be no other sound numbers.
            sources, inherent = self._avoidable
            for _ in range(RARE_DRAW_LIMIT):
                if not (passing := _passing_rare_slips(problem, sources) - inherent):
                    break
                blamed = {name for id, _ in passing for name in sources[id]}
                redraws = {name: problem.redraws.get(name, 0) + 1 for name in blamed}
                problem = self._sound(problem.redrawn(redraws), self.lesson.varying)
        return problem

    @cached_property
    def _avoidable(self) -> tuple[dict[str, frozenset[str]], set[tuple[str, str]]]:
        """The number tasks that a new draw can rid of rare slips, each with its varying names.

        With them, the slips that pass as the lesson is written or in most draws: not by luck.
        """
        lesson = self.lesson
        every = {x.id: lesson.task_sources[x.id] for x in lesson.tasks if isinstance(x, NumberTask)}
        sources = {id: x & lesson.varying for id, x in every.items() if not x & lesson.untested}
        draws = (self._sound(Problem(lesson, str(n)), lesson.varying) for n in range(SAMPLE))
        sample = [_passing_rare_slips(each, sources) for each in draws]
        counts = Counter(slip for passing in sample for slip in passing)
        inherent = {slip for slip, count in counts.items() if 2 * count > SAMPLE}
        inherent |= _passing_rare_slips(self.authored, sources)
        spoiled, hopeless = [{id for id, _ in passing - inherent} for passing in sample], set()
        for ids in ({task.id for task in exercise.tasks} for exercise in lesson.exercises):
            if sum(ids.isdisjoint(each) for each in spoiled) < SAMPLE / 4:
                hopeless |= ids  # Its sound draws are too seldom clean to be worth the wait.
        return {id: x for id, x in sources.items() if x and id not in hopeless}, inherent

    def pose_again(self, variant: str | None, deal: Deal) -> tuple[Problem, list[str]]:
        """The variant as it was dealt, and the tasks whose numbers can no longer be made."""
        if (variant := variant_name(variant)) is None:
            return self.authored, self.dealer.changed(self.authored, deal)
        problem, held = self.dealer.remake(Problem(self.lesson, variant), deal)
        if deal.options == self.dealer.options and all(map(held.issuperset, self.dealer.groups)):
            return problem, []
        with suppress(InputError):  # No new numbers may suit those that are held.
            problem = self._sound(problem, self.lesson.varying - held)
        return problem, self.dealer.changed(problem, deal)

    def _sound(self, problem: Problem, free: frozenset[str]) -> Problem:
        """The problem, with the free names drawn again until they cause no flaw."""
        job, known = Steps(), Known()
        for _ in range(DRAW_LIMIT):
            problem.job = job
            flaws = self._mendable(problem, free, known)
            problem.job = None
            if not flaws:
                return problem
            blamed = free & frozenset().union(*(flaw.names for flaw in flaws))
            problem = problem.redrawn({name: problem.redraws.get(name, 0) + 1 for name in blamed})
            sources = self.lesson.task_sources
            known = {id: found for id, found in known.items() if blamed.isdisjoint(sources[id])}
        raise problem.scope.error(
            flaws[0].part,
            f"No sound numbers were found in {DRAW_LIMIT} draws. Widen the ranges that vary. "
            f"In the last draw: {flaws[0].message}",
        )

    def _mendable(self, problem: Problem, free: frozenset[str], known: Known) -> list[Flaw]:
        """The flaws that a new draw could mend. Others are the author's, for `check` to report."""
        try:
            flaws = [flaw for flaw in self.flaws(problem, known) if flaw.names & free]
        except PartError as error:
            tests = [*self._tests, *self._values] if error.undefined else []
            if not (flaws := [*self._undefined(problem, tests, free)]):
                raise
        # Other flaws go first and alone: which names are drawn again decides a variant's numbers.
        return flaws or [*self._undefined(problem, self._values, free)]

    def _undefined(
        self, problem: Problem, computations: list[Computation], free: frozenset[str]
    ) -> Iterator[Flaw]:
        """A flaw for each of these that has no value with these numbers."""
        untested = self.lesson.untested
        for compute, names in computations:
            try:
                if not free.isdisjoint(names) and names.isdisjoint(untested):
                    compute(problem)
            except PartError as error:
                if error.undefined and error.part:
                    cause = error.faults[0].message.partition(" (In variant")[0]
                    yield Flaw(error.part, cause, names)

    @cached_property
    def _tests(self) -> list[Computation]:
        """What `flaws` computes, piece by piece."""

        def flaws_of(id: str, problem: Problem) -> list[str]:
            return [*problem.questions[id].flaws(self.authored.questions[id])]

        return [
            *((partial(_compute, rule, None), names) for rule, names in self._rules),
            *((partial(flaws_of, id), names) for id, names in self.lesson.task_sources.items()),
        ]

    @cached_property
    def _values(self) -> list[Computation]:
        """The keys and texts that must have a value in every variant."""
        lesson = self.lesson
        found: list[Computation] = [
            (partial(_key, task.id), lesson.task_sources[task.id])
            for task in lesson.tasks
            if task.graded
        ]
        # In other lessons, work may have been marked on numbers that leave only a text undefined.
        if lesson.has_functions_or_list_steps:
            guards: dict[Place, Expression | None] = {}
            for place, part, local in walk(lesson):
                if isinstance(part, Paragraph):
                    guards[*place, "text"] = part.when
                elif isinstance(part, Expression) and place[0] not in ("fixtures", "functions"):
                    both = part, guards.get(place)
                    if not any(each and each.names & local for each in both):
                        found.append((partial(_compute, *both), lesson.sources_of(*both)))
        return found

    def flaws(self, problem: Problem, known: Known | None = None) -> Iterator[Flaw]:
        """What makes these numbers unfit to set. Experiments are taken as they come."""
        known = {} if known is None else known
        broken: frozenset[str] = frozenset()
        for rule, names in self._rules:
            if not names & (self.lesson.untested | broken) and not problem.scope.holds(rule):
                broken |= names  # A rule may guard a division, so nothing built on it is tried.
                yield Flaw(rule, "This rule does not hold. Change it, or the numbers.", names)
        skipped = self.lesson.untested | broken
        for exercise in self.lesson.exercises:
            posed = [
                (problem.questions[task.id], self.authored.questions[task.id], names)
                for task in exercise.tasks
                if not (names := self.lesson.task_sources[task.id]) & skipped
            ]
            for question, authored, names in posed:
                if question.id not in known:
                    known[question.id] = [*question.flaws(authored)]
                yield from (Flaw(question.task, flaw, names) for flaw in known[question.id])
            for first, second in crowded([question for question, _, _ in posed]):
                (one, authored, names), (other, twin, more) = posed[first], posed[second]
                if not (crowded([authored, twin]) and one.key == other.key):
                    message = (
                        f"The keys of {one.id} and {other.id} are so close that one answer "
                        "could pass for both. Move them apart, or narrow the tolerance."
                    )
                    yield Flaw(other.task, message, names | more)


def _passing_rare_slips(problem: Problem, ids: Iterable[str]) -> set[tuple[str, str]]:
    """Each of these tasks with each rare slip that it accepts. Harmless rounding is no slip."""
    return {
        (id, slip.id)
        for id in ids
        if (key := (question := problem.questions[id]).task.key)
        for slip, value in quantity_slips(key.node, question.scope, rare=True)
        if isinstance(value, Fraction) and slip.id != "early-rounding" and question.accepts(value)
    }


def _compute(formula: Expression, when: Expression | None, problem: Problem) -> None:
    if not when or problem.scope.holds(when):
        problem.scope.value_of(formula)


def _key(id: str, problem: Problem) -> object:
    return problem.questions[id].key
