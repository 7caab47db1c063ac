"""The instructor's report on the term, and each learner's feedback page."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from courseware.classroom.changes import in_words
from courseware.classroom.folder import Plan
from courseware.classroom.formats import brief, remarks
from courseware.classroom.gradebook import Column, Gradebook, Row
from courseware.classroom.policy import Mark
from courseware.classroom.roster import Learner
from courseware.course.deals import Deal
from courseware.course.variants import Poser
from courseware.files.writing import replacing
from courseware.grading.grader import Progress
from courseware.grading.marking import Marker
from courseware.grading.results import Result
from courseware.markup.pages import environment, render
from courseware.reports import wording
from courseware.reports.summary import FEWEST, summaries
from courseware.workers import shared_map

RECENT = 3  # The assignments that show who is falling behind.


class Behind(NamedTuple):
    share: Fraction
    learner: Learner
    marks: dict[str, Mark]


def as_html(book: Gradebook) -> Iterator[str]:
    pieces = environment.get_template("classroom/term.html").generate(
        book=book,
        learners=book.room.roster.learners,
        counts={x.plan.id: Counter(mark.status for mark in x.marks.values()) for x in book.columns},
        begun=[column.plan.id for column in book.columns if _has_begun(column)],
        behind=sorted(_falling_behind(book), key=lambda each: each.share),
        lessons=lambda column: summaries(list(_counted(column))),
        remarks=remarks(book),
        brief=brief,
        wording=wording,
        recent=RECENT,
        fewest=FEWEST,
    )
    return map(wording.inert_markup, pieces)


def _counted(column: Column) -> Iterator[Result]:
    for mark in column.marks.values():
        yield from (part.work.result for part in mark.parts.values() if not part.doubts)


def _has_begun(column: Column) -> bool:
    due = column.policy.due("")
    return bool(due and due < datetime.now(UTC)) or any(x.parts for x in column.marks.values())


def _falling_behind(book: Gradebook) -> Iterator[Behind]:
    """Those with under half of the recent marks. Errors and open extensions are left out."""
    recent, now = [*filter(_has_begun, book.columns)][-RECENT:], datetime.now(UTC)
    for id, learner in book.room.roster.learners.items():
        marks = {}
        for plan, policy, column in recent:
            is_open = plan.adjustment(id).due and (policy.due(id) or now) > now
            if column[id].status == "marked" or (column[id].status == "missing" and not is_open):
                marks[plan.id] = column[id]
        most = sum((mark.max_score for mark in marks.values()), Fraction(0))
        score = sum((mark.score or 0 for mark in marks.values()), Fraction(0))
        if 2 * score < most:
            yield Behind(score / most, learner, marks)


def write_feedback(book: Gradebook, folder: Path, worked: list[Plan], progress: Progress) -> None:
    """A page for each learner. It has worked answers only for the assignments in `worked`."""
    posers = {(plan.id, id): Poser(x) for plan in worked for id, x in plan.lessons.items()}

    def solutions(assignment: str, result: Result) -> dict[str, list[str]]:
        """Each task's prompt, working and answer."""
        if not (poser := posers.get((assignment, result.lesson or ""))):
            return {}
        variant, code = result.variant, result.deal
        problem = poser.pose_again(variant, Deal.read(code))[0] if code else poser.pose(variant)
        _, problem = Marker(problem).mark({task.id: task.given or "" for task in result.tasks})
        return {x.id: [x.prompt, *problem.questions[x.id].solution()] for x in result.tasks}

    def write(number: int) -> None:
        row = rows[number]
        page = render(
            "classroom/feedback.html",
            book=book,
            row=row,
            solutions=solutions,
            in_words=in_words,
            wording=wording,
        )
        with replacing(folder / f"{row.learner.file_name}.html") as stream:
            stream.write(page.encode(errors="replace"))

    folder.mkdir(parents=True, exist_ok=True)
    rows: list[Row] = list(book.rows())
    for done, _ in enumerate(shared_map(write, range(len(rows)))):
        progress(f"{done:,} feedback pages", done, len(rows))
