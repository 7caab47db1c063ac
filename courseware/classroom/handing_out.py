"""Write each learner's worksheet and blank answer file, and record what they were dealt."""

from contextlib import suppress
from pathlib import Path

from courseware.classroom.folder import SUBMISSIONS, Classroom, Plan
from courseware.course.deals import Deal
from courseware.course.lesson import Lesson
from courseware.course.variants import Poser
from courseware.exports.worksheet import worksheet
from courseware.files import InputError
from courseware.files.documents import read_bytes
from courseware.files.writing import replacing
from courseware.grading.answer_files import parse, submission_from
from courseware.grading.grader import Progress
from courseware.grading.marking import is_blank
from courseware.grading.reading import Note
from courseware.grading.writing import answer_file
from courseware.view.handout import handout
from courseware.workers import shared_map


def hand_out(
    room: Classroom, plan: Plan, output: Path, *, redeal: bool, note: Note, progress: Progress
) -> None:
    """A learner who has had a lesson gets the same numbers again, unless `redeal`."""
    room.spare_inputs(output / plan.id)
    (room.folder / SUBMISSIONS / plan.id).mkdir(parents=True, exist_ok=True)
    with room.records.changing("handed-out") as record:
        record[plan.id] = True
    for lesson in plan.lessons.values():
        deals = _deal(room, lesson, redeal, note, progress)
        _write(room, lesson, deals, output / plan.id, note, progress)


def _deal(
    room: Classroom, lesson: Lesson, redeal: bool, note: Note, progress: Progress
) -> dict[str, str]:
    """Each learner's deal. All are recorded before any is written out."""
    poser, ids, deals = Poser(lesson), list(room.roster.learners), {}
    before = {} if redeal else room.records.read(f"deals/{lesson.id}")

    def deal(id: str) -> str:
        if id not in before:
            return str(poser.dealer.deal(poser.pose(id)))
        return str(poser.dealer.deal(poser.pose_again(id, Deal.read(before[id][-1]))[0]))

    for done, (id, code) in enumerate(zip(ids, shared_map(deal, ids), strict=True)):
        progress(f"{lesson.id}: {done:,} dealt", done, len(ids))
        deals[id] = code
    with room.records.changing(f"deals/{lesson.id}") as record:
        for id, code in deals.items():
            record[id] = [
                *(each for each in record.get(id, ()) if each != code and not redeal),
                code,
            ]
    if any(code != before[id][-1] for id, code in deals.items() if id in before):
        note(
            f"{lesson.id} has changed since it was handed out, so both deals are kept. "
            "If nobody saw the earlier sheets, run this again with --redeal."
        )
    return deals


def _write(
    room: Classroom, lesson: Lesson, deals: dict[str, str], top: Path, note: Note, tell: Progress
) -> None:
    poser = Poser(lesson)

    def write(id: str) -> Path | None:
        learner, (problem, _) = room.roster.learners[id], poser.pose_again(id, Deal.read(deals[id]))
        (folder := top / learner.file_name).mkdir(parents=True, exist_ok=True)
        with replacing(folder / f"{lesson.id}.html") as stream:
            stream.write(worksheet(handout(problem, poser.dealer), learner.name))
        if _holds_work(path := folder / f"{lesson.id}.toml"):
            return path
        with replacing(path) as stream:
            stream.write(answer_file(problem, {}, deal=Deal.read(deals[id])).encode())
        return None

    for done, kept in enumerate(shared_map(write, list(deals))):
        tell(f"{lesson.id}: {done:,} written", done, len(deals))
        if kept:
            note(f"{kept} has been written in, so it is left as it is.")


def _holds_work(path: Path) -> bool:
    with suppress(InputError):
        work = submission_from(parse(str(path), read_bytes(str(path)), is_json=False))
        typed = (*work.answers.values(), work.prediction, work.takeaway)
        return bool(work.faults) or not all(map(is_blank, typed))
    return path.exists()
