"""A learner's own data, as files to save."""

from contextlib import suppress
from itertools import count
from os.path import lexists
from pathlib import Path
from typing import NamedTuple

from courseware.arithmetic.operations import FormulaError
from courseware.course.fields import Expression
from courseware.course.problem import Problem
from courseware.course.values import Rows, Value
from courseware.figures import Live, Table
from courseware.figures.text import as_csv
from courseware.files.writing import replacing


class Download(NamedTuple):
    name: str  # A file's name, with no folder.
    text: str  # CSV.
    table: Table  # The same cells, for paper.

    @property
    def content(self) -> bytes:
        return self.text.encode("utf-8-sig")  # Without the mark, Excel misreads accents.


def download(problem: Problem, fixture: Expression) -> Download:
    """The file holds what the fixture's table would show, and so no hidden column."""
    table = problem.scope.evaluate(fixture, _table)
    return Download(f"{problem.lesson.id}-{fixture.node.value}.csv", as_csv(table), table)


def save(file: Download, folder: Path) -> Path:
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
