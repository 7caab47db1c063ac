"""Write a new lesson, with the schema that editors complete it from."""

import re
from errno import EEXIST
from importlib.resources import files
from os.path import lexists
from pathlib import Path
from string import Template

from courseware.authoring.schema import lesson_schema
from courseware.course.fields import ID
from courseware.files import Fault, InputError
from courseware.files.writing import replacing

SCHEMA_FILE = "lesson.schema.json"


def lesson_path(name: str) -> Path:
    """Where NAME is written. The stem of the path is the lesson's id."""
    path = Path(name if name.lower().endswith(".toml") else f"{name}.toml")
    if not re.fullmatch(ID, path.stem):
        better = "-".join(re.findall("[a-z0-9]+", path.stem.lower()))[:64] or "my-lesson"
        message = f"A lesson's name holds only letters, digits, - and _. Try {better}."
        raise InputError(Fault(name, None, message))
    return path


def starter(lesson_id: str) -> str:
    template = files(__package__).joinpath("template.toml").read_text(encoding="utf-8")
    title = re.sub("[-_]+", " ", lesson_id).strip().capitalize()
    return Template(template).substitute(id=lesson_id, title=title)


def write_lesson(path: Path, text: str) -> None:
    """Never overwrites the lesson, or a schema that is already beside it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if lexists(path):
            raise FileExistsError(EEXIST, "File exists")
    except OSError as error:
        message = f"This cannot be written: {error.strerror}. Choose another name or folder."
        raise InputError(Fault(str(path), None, message)) from None
    with replacing(path) as lesson:  # It appears last, so a failure never blocks the next try.
        lesson.write(f"#:schema ./{SCHEMA_FILE}\n{text}".encode())
        lesson.flush()
        if not lexists(beside := path.with_name(SCHEMA_FILE)):
            with replacing(beside) as schema:
                schema.write(lesson_schema().encode())
