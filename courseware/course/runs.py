"""One task's results, as they are handed in: one line of JSON."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, Self, get_args

from courseware.arithmetic.typed import Unreadable
from courseware.course.calls import RESULTS_LIMIT, as_json, read_result
from courseware.files.writing import printable

Why = Literal[
    "unwritten",  # The function is absent, or still as the starter file has it.
    "unloadable",  # The file failed before any call.
    "crash",
    "endless-recursion",
    "too-slow",
    "too-much-memory",
    "too-much-output",
    "result-too-large",
    "asks-for-input",
    "exits",
]
SENTENCE_LIMIT = 600
NO_RESULTS = "These are not a program's results. `courseware code` runs your file and saves them."


class Stop(NamedTuple):
    """Why the call after the last result gave none."""

    why: Why
    text: str


class Run(NamedTuple):
    stamp: str  # Of the calls that were made.
    results: Sequence[Any]
    stop: Stop | None = None
    printed: Mapping[str, str] = {}  # By the number of the call.
    remarks: Sequence[str] = ()  # On habits that may explain a wrong result.

    def write(self) -> str:
        """Its results must be as `result_data` gives them."""
        return as_json({name: value for name, value in self._asdict().items() if value})

    @classmethod
    def read(cls, text: str) -> Self:
        """Raises Unreadable."""
        if len(text) > RESULTS_LIMIT:
            raise Unreadable(f"A program's results have at most {RESULTS_LIMIT:,} characters.")
        try:
            match {"results": [], "stop": None, "printed": {}, "remarks": []} | json.loads(text):
                case {
                    "stamp": str(stamp),
                    "results": list(results),
                    "stop": None | [str(), str()] as stop,
                    "printed": dict(printed),
                    "remarks": list(remarks),
                } if not stop or stop[0] in get_args(Why):
                    return cls(
                        stamp,
                        [read_result(each) for each in results],
                        Stop(stop[0], _sentence(stop[1])) if stop else None,
                        {number: _sentence(each) for number, each in printed.items()},
                        [_sentence(each) for each in remarks[:2]],
                    )
        except (ValueError, TypeError, RecursionError):
            pass
        raise Unreadable(NO_RESULTS)


def _sentence(text: object) -> str:
    return printable(str(text)[:SENTENCE_LIMIT])
