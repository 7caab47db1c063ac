"""Mark answers. The terminal, CI, the author's checks and the exports all come through here."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, NamedTuple

from courseware.arithmetic.typed import Unreadable
from courseware.course.fields import names_in
from courseware.course.problem import Problem
from courseware.course.tasks.base import Incomplete, Question, Raw
from courseware.course.tasks.grid import GridQuestion
from courseware.course.tasks.several import SeveralQuestion
from courseware.course.values import listed
from courseware.files import InputError

Status = Literal["correct", "wrong", "unreadable", "missing"]

FOLLOWS = "follows-through"
MEMORY, FOLLOWERS = 20_000, 4000  # The marks and the questions that a Marker keeps.


class Mark(NamedTuple):
    status: Status
    feedback: str
    slip: str | None = None
    credit: Fraction = Fraction(0)  # The share of the task's weight.
    answer: Any = None  # What was read, if anything could be.
    follows: tuple[str, ...] = ()  # The wrong answers that it follows from, by their tasks.


MISSING = Mark("missing", "No answer was given.")


def is_blank(raw: Raw) -> bool:
    return not (raw if isinstance(raw, str) else "".join(raw)).strip()


def mark_one(question: Question[Any], raw: Raw) -> Mark:
    """One answer on its own."""
    if is_blank(raw):
        return MISSING
    mark = _as_a_whole(question, raw)
    if mark.status != "correct" and question.gives_part_credit:
        return mark._replace(credit=question.share_right(raw))
    return mark


def _as_a_whole(question: Question[Any], raw: Raw) -> Mark:
    try:
        answer = question.read(raw)
    except Unreadable as error:
        return Mark("unreadable", str(error))
    except Incomplete as error:
        return Mark("missing", str(error))
    if question.accepts(answer):
        return Mark("correct", "Accepted.", credit=Fraction(1), answer=answer)
    # A slip that was added after these numbers were dealt may have no value on them.
    with suppress(InputError):
        if slip := question.diagnose(answer, raw):
            return Mark("wrong", slip.feedback, slip.id, answer=answer)
    return Mark("wrong", question.feedback(answer), answer=answer)


def suits_other_options(question: Question[Any], raw: Raw) -> bool:
    """Whether an answer is what a right one becomes when options or columns come, go or move."""
    mark = mark_one(question, raw)
    if mark.status != "wrong":
        return mark.status != "correct" and not is_blank(raw)
    is_list = isinstance(question, GridQuestion | SeveralQuestion)
    return is_list and Counter(mark.answer) <= Counter(question.key)


class Marker:
    """Marks whole sets of answers to one problem, remembering those that it has seen."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.tasks = [task for task in problem.lesson.tasks if task.graded]
        self._seen: dict[tuple[Any, ...], Mark] = {}
        self._followers: dict[tuple[Any, ...], Question[Any]] = {}
        self._mentioned = {task.id for task in problem.lesson.mentioned.values()}

    def mark(self, answers: Mapping[str, Raw]) -> tuple[dict[str, Mark], Problem]:
        """A mark for each graded task, and the problem as the learner's own choices leave it."""
        problem, seen = self.problem, self._seen
        if len(seen) > MEMORY:
            seen.clear()
        marks: dict[str, Mark] = {}
        for task in self.tasks:
            id = task.id
            question, raw = problem.questions[id], answers.get(id, "")
            if (mark := seen.get((question, raw))) is None:
                mark = seen[question, raw] = mark_one(question, raw)
            if mark.status == "wrong" and self._leads[id]:
                mark = self._follow(problem, question, mark, marks, answers)
            elif (
                mark.status == "correct"
                and id in self._mentioned
                and question.branches(mark.answer)
            ):
                problem = problem.choosing(id, mark.answer)
            marks[id] = mark
        return marks, problem

    @cached_property
    def _leads(self) -> dict[str, list[str]]:
        """For each task, the tasks whose answers its own can follow from."""
        mentioned = self.problem.lesson.mentioned
        used = {task.id: names_in(task.follows or task.key_parts()) for task in self.tasks}
        return {
            id: [t.id for n, t in mentioned.items() if n in names] for id, names in used.items()
        }

    def _follow(
        self,
        problem: Problem,
        question: Question[Any],
        mark: Mark,
        marks: Mapping[str, Mark],
        answers: Mapping[str, Raw],
    ) -> Mark:
        leads = self._leads[question.id]
        statuses = {marks.get(id, MISSING).status for id in leads}
        if "wrong" not in statuses or not statuses <= {"wrong", "correct"}:
            return mark
        case = (question, answers[question.id], *(answers[id] for id in leads))
        if case not in self._seen:
            earlier = {id: marks[id] for id in leads}
            self._seen[case] = _followed(self._on_own(problem, question, earlier), mark, earlier)
        return self._seen[case]

    def _on_own(
        self, problem: Problem, question: Question[Any], earlier: Mapping[str, Mark]
    ) -> Question[Any]:
        """The question on a learner's own earlier answers, however those were spelled."""
        case = (question, *(mark.answer for mark in earlier.values()))
        if (found := self._followers.get(case)) is None:
            if len(self._followers) > FOLLOWERS:
                self._followers.clear()
            leads = ((problem.questions[id], mark) for id, mark in earlier.items())
            own = {lead.task.name: lead.meaning(mark.answer) for lead, mark in leads}
            found = self._followers[case] = question.under(question.task.follows, own)
        return found


def _followed(question: Question[Any], mark: Mark, earlier: Mapping[str, Mark]) -> Mark:
    wrong = [id for id, lead in earlier.items() if lead.status == "wrong"]
    if _is_filler(mark.answer, [earlier[id].answer for id in wrong]):
        return mark
    try:
        if not question.accepts(mark.answer):
            return mark
    except InputError:  # The learner's own value may leave the formula with no result.
        return mark
    feedback = follows_from(listed(wrong), len(wrong))
    credit = max(question.task.follow_credit, mark.credit)
    return Mark("wrong", feedback, FOLLOWS, credit, mark.answer, tuple(wrong))


def follows_from(tasks: str, count: int) -> str:
    cause = f"answer to {tasks}, which is wrong. Mend that"
    if count > 1:
        cause = f"answers to {tasks}, which are wrong. Mend those"
    return f"This follows rightly from your {cause} first."


def _is_filler(answer: object, earlier: list[object]) -> bool:
    """Whether it follows with no working: from one number in box after box, or as 0 from 0."""
    first = earlier[0]
    repeated = isinstance(first, Fraction) and all(each == first for each in earlier)
    return (repeated and (len(earlier) > 1 or answer == first)) or (answer == 0 and 0 in earlier)


def unmet(problem: Problem, marks: Mapping[str, Mark]) -> list[str]:
    """The tasks that keep the gate shut."""
    questions = problem.questions
    return [id for id, m in marks.items() if m.status != "correct" and questions[id].task.required]
