"""Answer files to grade, and the command run in this process."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import courseware
from courseware.cli import main
from tests.samples import RIGHT

LESSON = "cost-complexity"


def answer_text(answers=None, **about):
    """The right answers, but for those given. These are TOML; the rest is quoted."""
    top = {"lesson": LESSON} | about
    given = {id: json.dumps(raw) for id, raw in RIGHT.items()} | (answers or {})
    lines = [f"{name} = {json.dumps(value)}" for name, value in top.items() if value is not None]
    lines += ["[answers]", *(f"{id} = {raw}" for id, raw in given.items() if raw is not None)]
    return "\n".join(lines) + "\n"


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def graded(path, content, **options):
    (result,) = courseware.grade(save(path, content), **options)
    return result


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def command(*arguments):
    out, err = io.TextIOWrapper(io.BytesIO(), encoding="utf-8"), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        status = main(["grade", *map(str, arguments)])
    out.flush()
    return Ran(status, out.buffer.getvalue().decode(), err.getvalue())
