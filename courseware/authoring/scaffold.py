"""Write a new lesson, with the schema that editors complete it from."""

import re
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from string import Template

from courseware.authoring.schema import lesson_schema
from courseware.course.fields import ID
from courseware.files import Fault, InputError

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
        _create(path, f"#:schema ./{SCHEMA_FILE}\n{text}")
        with suppress(FileExistsError):
            _create(path.with_name(SCHEMA_FILE), lesson_schema())
    except OSError as error:
        message = f"This cannot be written: {error.strerror}. Choose another name or folder."
        raise InputError(Fault(str(path), None, message)) from None


def _create(path: Path, text: str) -> None:
    with path.open("x", encoding="utf-8") as stream:
        stream.write(text)
