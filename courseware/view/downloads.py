"""A learner's own data, and the programs that a lesson prints for it, as files to save."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import count
from os.path import lexists
from pathlib import Path
from typing import NamedTuple

from courseware.arithmetic.operations import FormulaError
from courseware.course.fields import Expression
from courseware.course.lesson import Exercise
from courseware.course.markdown import parser
from courseware.course.problem import Problem
from courseware.course.values import Rows, Value
from courseware.figures import Live, Table
from courseware.figures.text import as_csv
from courseware.files.writing import replacing

# With a hyphen in its name, no program is imported or run merely for lying in a folder.
SAFE_NAME = re.compile(r"\w[\w-]*\.csv|\w[\w-]*-\w+\.(py|R)")
NAMED_CODE = re.compile(r"\w+ +(\w+\.(?:py|R))")


class Download(NamedTuple):
    name: str  # A file's name, with no folder.
    text: str  # CSV, or a program.
    table: Table | None = None  # The same cells, for paper.

    @property
    def content(self) -> bytes:
        # Excel misreads accents without the byte-order mark, and R cannot run a program with it.
        return self.text.encode("utf-8-sig" if self.table else "utf-8")

    @property
    def media_type(self) -> str:
        return "text/csv" if self.table else "application/octet-stream"

    @property
    def label(self) -> str:
        return "Your data" if self.table else "Program"


def downloads(problem: Problem, exercise: Exercise) -> tuple[Download, ...]:
    """Its tables, and then each block of code in its intro that has a file's name."""
    programs = _programs(problem.lesson.id, problem.text(exercise.intro))
    return *(download(problem, each) for each in exercise.download), *programs


@lru_cache(64)
def _programs(lesson: str, intro: str) -> tuple[Download, ...]:
    blocks = parser().parse(intro) if "```" in intro or "~~~" in intro else ()
    named = ((NAMED_CODE.fullmatch(block.info.strip()), block.content) for block in blocks)
    return tuple(Download(f"{lesson}-{name[1]}", code) for name, code in named if name)


def download(problem: Problem, fixture: Expression) -> Download:
    """The file holds what the fixture's table would show, and so no hidden column."""
    table = problem.scope.evaluate(fixture, _table)
    return Download(f"{problem.lesson.id}-{fixture.node.value}.csv", as_csv(table), table)


def save(files: Iterable[Download], folder: Path) -> list[Path]:
    """Write each file. A program reads the data that was saved with it, whatever its name."""
    saved: dict[str, Path] = {}
    for file in files:
        text = file.text
        for name, path in () if file.table else saved.items():
            text = text.replace(name, path.name)
        saved[file.name] = _write(file._replace(text=text), folder)
    return [*saved.values()]


def _write(file: Download, folder: Path) -> Path:
    """Write it under a name that is not taken, since the learner may have worked in the last."""
    first = folder / file.name
    paths = (first.with_stem(f"{first.stem}-{n}") if n > 1 else first for n in count(1))
    path = next(each for each in paths if not lexists(each))
    with suppress(OSError):  # `replacing` names the cause.
        folder.mkdir(parents=True, exist_ok=True)
    with replacing(path) as stream:
        stream.write(file.content)
    return path


def _table(value: Value) -> Table:
    if isinstance(value, Rows) and value.draw and not isinstance(figure := value.draw(), Live):
        return figure.table
    raise FormulaError('Only a table can be downloaded. Name a fixture of kind = "scores".')
