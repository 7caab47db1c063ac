"""A Gradescope autograder: this package, the lesson, and the variants that may be answered."""

import json
from fractions import Fraction
from importlib.metadata import requires
from pathlib import Path, PurePath

from courseware.exports.archive import zipped
from courseware.exports.autograder import LESSON, PINS
from courseware.exports.batch import Batch
from courseware.exports.fragments import decimal
from courseware.grading.writing import key_answers

PACKAGE = Path(__file__).parent.parent


def export(batch: Batch) -> bytes:
    _note(batch)
    lesson = batch.lesson
    # A fault in the lesson should show now, not to a learner. Labs are too slow to try in full.
    list(Batch(lesson, batch.variants[: 1 if lesson.slow else None]).map(key_answers))
    needs = (need for need in requires("courseware") or () if "extra ==" not in need)
    scripts = PACKAGE / "exports" / "scripts"
    files: dict[str, str | bytes] = {
        # Read as text, so that a checkout with Windows line ends still makes scripts that run.
        **{name: (scripts / name).read_text("utf-8") for name in ("setup.sh", "run_autograder")},
        "requirements.txt": "".join(f"{need}\n" for need in needs),
        PINS: json.dumps({"variants": batch.variants, "roster": batch.roster}, indent=1),
        LESSON: lesson.document.text,
    }
    for name, path in batch.data_files().items():
        files[PurePath(PurePath(LESSON).parent, name).as_posix()] = path.read_bytes()
    for path in sorted(PACKAGE.rglob("*")):
        inside = path.relative_to(PACKAGE)
        if path.is_file() and not {"__pycache__", "lessons"} & set(inside.parts):
            files[f"courseware/{inside.as_posix()}"] = path.read_bytes()
    return zipped(files)


def _note(batch: Batch) -> None:
    graded = [task for task in batch.lesson.tasks if task.graded]
    batch.note(
        "The autograder only marks answer files. Learners get the problems, hints and verdict "
        "from the terminal or a worksheet. "
        f"Set the assignment's points to {decimal(sum((t.weight for t in graded), Fraction(0)))}."
    )
    batch.note(
        "Kept in the submission, and not marked.",
        (task.id for task in batch.lesson.tasks if not task.graded),
    )
    if batch.roster:
        batch.note(
            "A learner is found on the roster by the email, SID or name that Gradescope has."
        )
    elif len(batch.variants) > 1:
        batch.note(
            "An answer file may name any of the variants. --roster pins one to each learner."
        )
