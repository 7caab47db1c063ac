"""Make calls of a learner's file in a child process, and gather what came of them."""

import ast
import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from threading import Timer
from time import monotonic
from typing import Any

from courseware.course.calls import RESULTS_LIMIT, as_json
from courseware.course.runs import Run, Stop
from courseware.files import Fault, InputError
from courseware.files.documents import SIZE_LIMIT, read_bytes
from courseware.workshop.source import Source

SECONDS, TASK_SECONDS, LOAD_SECONDS = 3, 20, 5  # For a call, all of a task's, and the loading.
GRACE = 5  # Seconds more, after which a child that has not ended itself is ended.
RESULTS_ROOM, PRINTED_ROOM = RESULTS_LIMIT - 5000, 2000  # The rest is for a stop and remarks.
# One thread, since each of numpy's would take a share of the memory limit.
ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"}
# The child is this very copy of the package, wherever it lies and whatever the folder holds.
START = (
    f"import sys; sys.path.insert(0, {str(Path(__file__).absolute().parents[2])!a}); "
    f"import courseware; del sys.path[0]; from {__package__}.child import main; main()"
)
TOO_LARGE = Stop("result-too-large", "returned something far too large to hand in.")


class Cancelled(Exception):
    pass


@dataclass
class Outcome:
    """What came of one task's calls."""

    results: list[Any] = field(default_factory=list)
    stop: Stop | None = None
    printed: dict[str, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    def take(self, report: dict[str, Any]) -> None:
        if report.get("printed"):
            self.printed[str(len(self.results))] = report["printed"]
        if "result" in report:
            self.results.append(report["result"])
        if "stop" in report:
            self.stop = Stop(*report["stop"])
        if "remark" in report:
            self.remarks.append(report["remark"])

    def written(self, stamp: str) -> str:
        """As it is handed in, within the limit."""
        results = self.results[: _fitting(self.results, RESULTS_ROOM)]
        stop = self.stop if len(results) == len(self.results) else TOO_LARGE
        # The call that was stopped comes first, since it is the one that is shown.
        printed = sorted(self.printed.items(), key=lambda pair: pair[0] != str(len(results)))
        printed = printed[: _fitting(printed, PRINTED_ROOM)]
        remarks = self.remarks[: _fitting(self.remarks, 1000)]
        return Run(stamp, results, stop, dict(printed), remarks).write()


def _fitting(items: Sequence[object], room: int) -> int:
    """How many of the first items can be written in so many characters."""
    for count, item in enumerate(items):
        if (room := room - len(as_json(item)) - 1) < 0:
            return count
    return len(items)


class Runner:
    """One use of a file. Another thread may cancel it."""

    def __init__(self, file: Path, functions: Sequence[str], seconds: float = 0) -> None:
        self.file, self.functions, self.seconds = file, functions, seconds or SECONDS
        self._child: subprocess.Popen[bytes] | None = None
        self._cancelled = False

    def cancel(self) -> None:
        self._cancelled = True
        if self._child and self._child.returncode is None:
            _end(self._child)

    def run(self, tasks: Sequence[str]) -> list[Outcome]:
        """An outcome for each list of calls. Raises InputError or Cancelled."""
        if len(read_bytes(str(self.file))) > SIZE_LIMIT:
            raise InputError(Fault(str(self.file), None, "This is over 1 MB. Is it your code?"))
        outcomes: list[Outcome] = []
        while len(outcomes) < len(tasks):  # A task may end the child, and the rest get another.
            outcomes += self._outcomes(tasks[len(outcomes) :])
        return outcomes

    def _outcomes(self, tasks: Sequence[str]) -> Iterator[Outcome]:
        began = monotonic()
        lines = self._reports(tasks).splitlines()
        outcome, loading, left = Outcome(), None, len(tasks)
        while lines and lines[0].startswith("{") and lines[0].endswith("}"):
            outcome.take(report := json.loads(lines.pop(0)))
            loading = report.get("loaded", loading)
            if "done" in report:
                outcome.remarks += [loading] if loading else []
                yield outcome
                outcome, left = Outcome(), left - 1
        if not left or (left < len(tasks) and not lines and outcome == Outcome()):
            return  # It ended between two tasks.
        stop = outcome.stop or self._last_words("\n".join(lines), monotonic() - began, loading)
        if loading is None:
            text = stop.text if outcome.stop else f"Before any call, your file {stop.text}"
            yield from (Outcome(stop=Stop("unloadable", text)) for _ in tasks)
        else:
            outcome.stop = stop
            yield outcome

    def _reports(self, tasks: Sequence[str]) -> str:
        order = {"file": str(self.file), "functions": self.functions, "tasks": tasks}
        limits = {
            "seconds": self.seconds,
            "task_seconds": TASK_SECONDS,
            "load_seconds": LOAD_SECONDS,
        }
        # A file, since a process that the learner's code starts could hold a pipe open.
        with TemporaryFile() as reports:
            self._child = child = subprocess.Popen(
                [sys.executable, "-P", "-c", START],
                stdin=subprocess.PIPE,
                stdout=reports,
                stderr=reports,
                cwd=self.file.parent,
                env=os.environ | ENVIRONMENT,
                start_new_session=True,  # So it cannot reach the terminal.
            )
            deadline = Timer(
                LOAD_SECONDS + (TASK_SECONDS + self.seconds) * len(tasks) + GRACE, _end, [child]
            )
            deadline.start()
            try:
                if self._cancelled:
                    _end(child)
                child.communicate(as_json(order | limits).encode())
            finally:
                deadline.cancel()
                _end(child)
                child.wait()
            if self._cancelled:
                raise Cancelled
            reports.seek(0)
            return reports.read().decode(errors="replace")

    def _last_words(self, dump: str, seconds: float, loading: str | None) -> Stop:
        """Why the child ended in the middle of something, from Python's dump of its stack."""
        source = Source(str(self.file))
        lines = [*map(int, re.findall(rf'File "{re.escape(source.name)}", line (\d+)', dump))]
        where = f", {source.quote(lines[0])}" if lines else ""
        limit = LOAD_SECONDS if loading is None else self.seconds
        if "Fatal Python error" in dump:
            return Stop("crash", f"crashed Python itself{where}.")
        if not dump.startswith("Timeout") and seconds < limit:
            return Stop("exits", "ended the program. To leave a function, use return.")
        cure = "Does every loop come to an end?"
        if loop := _while_around(source, lines):
            where = where if loop != lines[0] else ""
            cure = f"It may be stuck in the loop {source.quote(loop)}."
        return Stop("too-slow", f"was still running after {limit:g} seconds{where}. {cure}")


def _end(child: subprocess.Popen[bytes]) -> None:
    """End the child, and any process that it has started."""
    with suppress(OSError):
        if sys.platform == "win32":
            child.kill()
        else:
            os.killpg(child.pid, signal.SIGKILL)


def _while_around(source: Source, lines: list[int]) -> int | None:
    """The innermost `while` that holds one of these lines."""
    with suppress(SyntaxError, ValueError):
        loops = [node for node in ast.walk(ast.parse(source.text)) if isinstance(node, ast.While)]
        for line in lines:
            if around := [x.lineno for x in loops if x.lineno <= line <= (x.end_lineno or 0)]:
                return max(around)
    return None
