"""Served work, replayed into results for the gradebook."""

from collections.abc import Iterator
from datetime import UTC, datetime
from fractions import Fraction
from itertools import count, groupby

from courseware.arithmetic.display import counted
from courseware.classroom.editions import Editions
from courseware.classroom.folder import SERVED_WORK, Classroom, Plan
from courseware.classroom.links import Secret
from courseware.classroom.policy import Policy, Work
from courseware.classroom.times import When
from courseware.course.values import listed
from courseware.files import InputError
from courseware.flow.events import Event
from courseware.flow.session import last_deal, resumed
from courseware.flow.state import Rules, State
from courseware.flow.store import Store
from courseware.grading.grader import Progress
from courseware.grading.results import Result, TaskResult
from courseware.grading.scoring import Scorer, error_result
from courseware.grading.submissions import Submission
from courseware.workers import shared_map

History = list[tuple[float, Event]]  # Each event, with its time.


def served_work(room: Classroom, plan: Plan, progress: Progress) -> Iterator[tuple[str, Work]]:
    """With its learner's id, the work on each set of numbers on which anything was answered."""
    secret, store = Secret(room), Store(room.folder / SERVED_WORK, served=True)
    policy = Policy(plan, room.settings.timezone, {})
    sets = []
    for lesson in plan.lessons.values():
        editions = Editions.of(lesson, room.records)
        for id in room.roster.learners:
            for number in count(1):
                variant = secret.variant(id, number)
                if not (history := store.history(lesson.id, variant)):
                    break
                sets.append((id, Submission(f"set {number}", variant=variant), editions, history))
    store.close()
    marked = shared_map(lambda at: _work(policy, *sets[at]), range(len(sets)))
    for done, ((id, *_), work) in enumerate(zip(sets, marked, strict=True)):
        progress(f"{plan.id}: {done:,} of {len(sets):,}", done, len(sets))
        if work:
            yield id, work


def _work(
    policy: Policy, learner: str, blank: Submission, editions: Editions, history: History
) -> Work | None:
    """The work as it stood on the day that earns most, so that going on late never costs marks."""
    settings, due, closes = policy.plan.settings, policy.due(learner), policy.closes(learner)

    def when(time: float) -> When:
        return When((datetime.fromtimestamp(time, UTC),))

    def days_late(entry: tuple[float, Event]) -> int:
        return min(when(entry[0]).days_late(due)) if due else 0

    deal = last_deal(event for _, event in history)
    counting = (entry for entry in history if not closes or entry[0] < closes.timestamp())
    days: list[tuple[tuple[Fraction, int], Work]] = []
    try:
        poser = editions.poser(blank.variant, deal)
        problem = resumed(poser, blank.variant, deal)
        state, answered = State(problem, (), Rules(costs=settings.costs), poser.dealer), 0.0
        for late, entries in groupby(counting, days_late):
            for time, event in entries:
                before = state.account.attempts, dict(state.answers)
                state.apply(event)
                if state.answers and before != (state.account.attempts, state.answers):
                    answered = time
            if answered:
                result = _result(state, blank)
                kept = (result.score or 0) * max(1 - late * settings.late_penalty, Fraction(0))
                days.append(((kept, len(result.texts)), Work(result, when(answered))))
        if state.outdated:
            tasks = listed(sorted(state.outdated))
            message = f"The numbers dealt for {tasks} can no longer be made. Restore their data."
            raise InputError(blank.fault(message))
    except InputError as error:
        result = error_result(blank, policy.plan.lessons[editions.id], None, error.faults)
        return Work(result._replace(in_doubt=True), when(history[-1][0]))
    return max(days, key=lambda day: day[0])[1] if days else None


def _result(state: State, blank: Submission) -> Result:
    deal, records = state.saved_deal, state.records
    texts = {id: raw for id, raw in state.handed_in.items() if id not in state.marks}
    submission = Submission(
        blank.file,
        prediction=state.prediction or "",
        takeaway=state.kept_takeaway or "",
        answers=texts | {id: record.latest for id, record in records.items()},
        deal=str(deal),
        account=state.account,
    )
    _, result = Scorer(state.dealt).result(submission)
    untried = [id for id in state.exercise_of if id not in records]
    added_since = (deal and deal.left_out(state.exercise_of, untried)) or ()
    tasks = tuple(_charged(state, task) for task in result.tasks if task.id not in added_since)
    return result._replace(
        tasks=tasks,
        gate="not-met" if any(task.blocks for task in tasks) else "met",
        score=sum((task.score for task in tasks), Fraction(0)),
        max_score=sum((task.max_score for task in tasks), Fraction(0)),
    )


def _charged(state: State, task: TaskResult) -> TaskResult:
    """The task's result, less what its runs cost."""
    if not (record := state.records.get(task.id)) or not record.accepted:
        return task._replace(score=Fraction(0))
    causes = [counted(len(record.wrong), "wrong run")] if record.wrong else []
    causes += ["reading the answer"] if record.saw_answer else []
    feedback = f"Accepted after {listed(causes)}." if causes else "Accepted."
    return task._replace(status="correct", score=state.worth(task.id), feedback=feedback)
