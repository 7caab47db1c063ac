"""A Gradescope autograder: this package, the lesson, and the variants that may be answered."""

import json
from fractions import Fraction
from importlib.metadata import requires
from pathlib import Path, PurePath

from courseware.exports.archive import zipped
from courseware.exports.asks import decimal
from courseware.exports.autograder import LESSON, PINS
from courseware.exports.job import Job
from courseware.grading.writing import key_answers

PACKAGE = Path(__file__).parent.parent


def export(job: Job) -> bytes:
    _note(job)
    lesson = job.lesson
    # A fault in the lesson should show now, not to a learner. Labs are too slow to try in full.
    list(Job(lesson, job.variants[: 1 if lesson.slow else None]).each(key_answers))
    needs = (need for need in requires("courseware") or () if "extra ==" not in need)
    scripts = PACKAGE / "exports" / "scripts"
    files: dict[str, str | bytes] = {
        # Read as text, so that a checkout with Windows line ends still makes scripts that run.
        **{name: (scripts / name).read_text("utf-8") for name in ("setup.sh", "run_autograder")},
        "requirements.txt": "".join(f"{need}\n" for need in needs),
        PINS: json.dumps({"variants": job.variants, "roster": job.roster}, indent=1),
        LESSON: lesson.document.text,
    }
    for name, path in job.data_files().items():
        files[PurePath(PurePath(LESSON).parent, name).as_posix()] = path.read_bytes()
    for path in sorted(PACKAGE.rglob("*")):
        inside = path.relative_to(PACKAGE)
        if path.is_file() and not {"__pycache__", "lessons"} & set(inside.parts):
            files[f"courseware/{inside.as_posix()}"] = path.read_bytes()
    return zipped(files)


def _note(job: Job) -> None:
    graded = [task for task in job.lesson.tasks if task.graded]
    job.note(
        "The autograder only marks answer files. Learners get the problems, hints and verdict "
        "from the terminal or a worksheet. "
        f"Set the assignment's points to {decimal(sum((t.weight for t in graded), Fraction(0)))}."
    )
    job.note(
        "Kept in the submission, and not marked.",
        (task.id for task in job.lesson.tasks if not task.graded),
    )
    if job.roster:
        job.note("A learner is found on the roster by the email, SID or name that Gradescope has.")
    elif len(job.variants) > 1:
        job.note("An answer file may name any of the variants. --roster pins one to each learner.")
