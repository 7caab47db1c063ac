"""Make the result records of one problem's submissions."""

from fractions import Fraction
from typing import Any

from courseware.course.lesson import Lesson
from courseware.course.problem import Problem
from courseware.course.tasks.base import Question, Raw
from courseware.files import Fault
from courseware.grading.marking import MEMORY, Mark, Marker, is_blank, mark_one, unmet
from courseware.grading.results import Gate, Prediction, Result, TaskResult
from courseware.grading.submissions import Submission


class Scorer:
    """A class repeats its answers, so equal parts of records are made once and shared."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.marker = problem, Marker(problem)
        self.max_score = sum((task.weight for task in self.marker.tasks), Fraction(0))
        self._unmarked = [task.id for task in problem.lesson.tasks if not task.graded]
        self._tasks: dict[tuple[Any, ...], tuple[TaskResult, int, Mark]] = {}
        # Each credit that has been met gets a number. Only an accepted answer has a credit of 1.
        self._shares: dict[tuple[int, int], int] = {}
        self._totals: dict[tuple[int, ...], tuple[Gate, Fraction]] = {}
        self._predictions: dict[tuple[Problem, str], Prediction | None] = {}

    def result(self, submission: Submission) -> tuple[dict[str, Mark], Result]:
        """Raises InputError for a fault in the lesson."""
        answers, causes = submission.answers, submission.causes
        if submission.lost:
            causes = {**(causes or {}), **submission.lost}
        readable = (
            {id: raw for id, raw in answers.items() if id not in causes} if causes else answers
        )
        marks, problem = self.marker.mark(readable)
        if causes:
            marks |= {id: Mark("unreadable", why) for id, why in causes.items() if id in marks}
        if len(self._tasks) > MEMORY:
            self._tasks.clear()
        tasks, shares = [], []
        for task_id, mark in marks.items():
            # Hashing a mark's fractions is slow. The entry keeps it alive, so its id is safe.
            case = (problem.questions[task_id], answers.get(task_id, ""), id(mark))
            if (entry := self._tasks.get(case)) is None:
                share = self._shares.setdefault(mark.credit.as_integer_ratio(), len(self._shares))
                entry = self._tasks[case] = _task_result(case[0], case[1], mark), share, mark
            tasks.append(entry[0])
            shares.append(entry[1])
        if (total := self._totals.get(pattern := tuple(shares))) is None:
            gate: Gate = "not-met" if unmet(problem, marks) else "met"
            total = self._totals[pattern] = gate, sum((task.score for task in tasks), Fraction(0))
        prediction, warnings = None, submission.warnings
        if submission.prediction:
            prediction = self._prediction(problem, submission.prediction)
            if prediction and prediction.held is None:
                warnings += ("The prediction is not one of the options. It is never scored.",)
        return marks, Result(
            submission.file,
            submission.line,
            submission.learner or None,
            problem.lesson.id,
            problem.variant,
            problem.lesson.title,
            *total,
            self.max_score,
            tuple(tasks),
            self._texts(answers) if self._unmarked else (),
            prediction,
            submission.takeaway or None,
            (),
            warnings,
            submission.lines,
            deal=submission.deal or None,
            account=submission.account,
        )

    def _texts(self, answers: dict[str, Raw]) -> tuple[tuple[str, str], ...]:
        given = (id for id in self._unmarked if not is_blank(answers.get(id, "")))
        return tuple((id, self.problem.questions[id].read(answers[id])) for id in given)

    def _prediction(self, problem: Problem, typed: str) -> Prediction | None:
        if not (question := problem.prediction):
            return None
        if (problem, typed) not in self._predictions:
            mark = mark_one(question, typed)
            held = None if mark.answer is None else mark.status == "correct"
            given = mark.answer or typed
            text, outcome = question.options.get(given, given), question.echo(question.key)
            made = Prediction(given, text, question.prompt, held, outcome)
            self._predictions[problem, typed] = None if is_blank(typed) else made
        return self._predictions[problem, typed]


def error_result(
    submission: Submission, lesson: Lesson | None, variant: str | None, faults: tuple[Fault, ...]
) -> Result:
    tasks = lesson.tasks if lesson else []
    return Result(
        submission.file,
        submission.line,
        submission.learner or None,
        lesson.id if lesson else submission.lesson or None,
        variant,
        lesson.title if lesson else "",
        "error",
        None,
        sum((task.weight for task in tasks if task.graded), Fraction(0)),
        errors=faults,
        deal=submission.deal or None,
    )


def _task_result(question: Question[Any], raw: Raw, mark: Mark) -> TaskResult:
    task = question.task
    return TaskResult(
        task.id,
        mark.status,
        None if is_blank(raw) else raw,
        mark.slip,
        mark.feedback.replace("\n", " ") if question.stand_in else mark.feedback,
        task.weight if mark.status == "correct" else mark.credit and task.weight * mark.credit,
        task.weight,
        task.required,
        question.echo(mark.answer) if mark.status == "wrong" else None,
        question.prompt,
        question.stand_in,
    )
