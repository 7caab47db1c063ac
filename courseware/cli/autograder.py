"""What the scripts of a Gradescope autograder run.

python -m courseware.cli.autograder SOURCE ROOT   prints results.json for ROOT/submission
python -m courseware.cli.autograder SOURCE        proves that this Python can grade
"""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from courseware.exports.autograder import NO_FILE, MustResubmit, Refusal, can_grade, graded
from courseware.reports.gradescope import message_only, render


def main(folders: Sequence[str]) -> int:
    source, *rest = (Path(folder).resolve() for folder in folders)
    if not rest:
        return 0 if can_grade(source) else 1
    try:
        if not (rest[0] / "submission").is_dir():
            raise MustResubmit(NO_FILE)
        os.chdir(rest[0] / "submission")
        report = "".join(render(graded(source, rest[0])))
    except Refusal as refusal:
        # Gradescope shows the learner a message only beside a score.
        report = message_only(str(refusal), zero=isinstance(refusal, MustResubmit))
    print(report, end="")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
