"""Say whose marks changed since the last grading, and why."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from courseware.classroom.policy import Line, Mark
from courseware.classroom.records import Record
from courseware.files.fingerprints import fingerprint
from courseware.reports.wording import marks


class Change(NamedTuple):
    learner: str
    assignment: str
    before: str
    after: str
    why: str


def in_words(mark: Mark) -> str:
    return mark.status if mark.score is None else f"{marks(mark.score)} of {marks(mark.max_score)}"


def snapshot(mark: Mark, editions: Mapping[str, str]) -> Record:
    """What is recorded of a mark, so that a later one can be explained."""
    lessons = {}
    for id, part in mark.parts.items():
        result = part.work.result
        typed = [task.given for task in result.tasks if task.given]
        lessons[id] = {
            "edition": editions[id],
            "work": fingerprint([typed, result.texts]) if result.tasks else None,
            "days_late": part.days_late,
            "tasks": {x.task: _scored(x) for x in part.lines},
        }
    is_explained = mark.is_set_by_hand or mark.status in ("error", "excused")
    note = " ".join(mark.notes[:1]) or mark.status if is_explained else ""
    return {"mark": in_words(mark), "note": note, "lessons": lessons}


def changes(assignment: str, before: Record, after: Record) -> Iterator[Change]:
    """Work that has only now come in is no change."""
    for learner, new in after.items():
        old = before.get(learner) or new
        if old["mark"] != new["mark"] and (old["mark"] != "missing" or not new["lessons"]):
            why = new["note"] or " ".join(_reasons(old, new)) or "The policy in class.toml changed."
            yield Change(learner, assignment, old["mark"], new["mark"], why)


def _reasons(old: Record, new: Record) -> Iterator[str]:
    if old["note"]:
        yield f"This no longer holds: {old['note']}"
        return
    for id in {**old["lessons"], **new["lessons"]}:
        was, now = old["lessons"].get(id), new["lessons"].get(id)
        if not (was and now):
            yield f"Work on {id} {'has come in' if now else 'is no longer there'}."
            continue
        moved = [
            f"{task} from {was['tasks'].get(task, 'none')} to {now['tasks'].get(task, 'none')}"
            for task in {**was["tasks"], **now["tasks"]}
            if was["tasks"].get(task) != now["tasks"].get(task)
        ]
        if moved and was["edition"] != now["edition"]:
            yield f"The lesson {id} was changed: {', '.join(moved)}."
        elif moved:
            cause = "Other work counts" if was["work"] != now["work"] else "Marked anew"
            yield f"{cause} in {id}: {', '.join(moved)}."
        if was["days_late"] != now["days_late"]:
            yield f"Days late went from {was['days_late']} to {now['days_late']}."


def _scored(line: Line) -> str:
    return marks(line.score) + (f" ({line.remark.rstrip('.')})" if line.remark else "")
