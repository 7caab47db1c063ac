"""Tell a row that is wrong from one whose answers stand in other cells than those marked."""

from collections.abc import Mapping
from itertools import accumulate

from courseware.course.problem import Problem
from courseware.course.tasks.base import Raw
from courseware.grading.marking import Mark, mark_one

MERIT = {"correct": 3, "wrong": 1, "unreadable": 0, "missing": 0}


def reads_better(answers: Mapping[str, Raw], problem: Problem, marks: Mapping[str, Mark]) -> bool:
    """Whether these answers, from any one of them on, gain a right answer or two readable ones."""
    ids = [id for id in answers if id in marks]
    if all(marks[id].status == "correct" for id in ids):
        return False
    gains = [
        MERIT[mark_one(problem.questions[id], answers[id]).status] - MERIT[marks[id].status]
        for id in ids
    ]
    # Half a name in the first box also changes the variant, so then no answer need be right.
    is_name = len(ids) > 1 and marks[ids[0]].status == "unreadable" and sum(gains) > 0
    return is_name or max(accumulate(reversed(gains))) > 1
