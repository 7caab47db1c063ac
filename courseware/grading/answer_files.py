"""Read an answer file, in TOML or JSON."""

import re
from datetime import date, time
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from courseware.course.fields import Model
from courseware.course.tasks.base import Raw
from courseware.files import Fault, suggest
from courseware.files.documents import Document, decode, parse_json, parse_toml
from courseware.grading.results import Account
from courseware.grading.submissions import Submission

CLAIMS = ("gate", "score", "max_score")
SHAPE = 'An answer file has lesson = "…" and then [answers]. Start from: courseware answers LESSON'
FAULT_LIMIT = 20


class AnswerFile(Model):
    lesson: str | None = None
    learner: str | None = None
    variant: str | None = None
    deal: str | None = None
    account: Any = None  # It earns nothing, so one that makes no sense spoils nothing.
    prediction: str | None = None
    takeaway: str | None = None
    answers: dict[str, Any]  # One that makes no sense spoils its own task, and no other.


def parse(file: str, data: bytes, is_json: bool) -> Document:
    text = decode(file, data)
    return parse_json(file, text) if is_json else parse_toml(file, text, _as_typed)


def _as_typed(number: str) -> str:
    return number.replace("_", "")  # TOML's digit separator.


def is_lesson(document: Document) -> bool:
    data = document.data
    return isinstance(data, dict) and "exercises" in data and "answers" not in data


def submission_from(document: Document) -> Submission:
    file, data = document.file, document.data
    if not isinstance(data, dict):
        return Submission(file, faults=(document.fault((), f"This holds no answers. {SHAPE}"),))
    warnings: tuple[str, ...] = ()
    try:
        model = AnswerFile.model_validate(data)
    except ValidationError:  # Most files need none of this leniency, so it is tried second.
        warnings = tuple(ignored_claim(name) for name in CLAIMS if name in data)
        data = {name: _bare(value) for name, value in data.items() if name not in CLAIMS}
        try:
            model = AnswerFile.model_validate(data)
        except ValidationError as error:
            texts = {name: value.strip() for name, value in data.items() if type(value) is str}
            learner, lesson = texts.get("learner", ""), texts.get("lesson", "")
            return Submission(file, None, learner, lesson, faults=_faults(document, error.errors()))
    answers, causes = model.answers, {}
    for id, value in answers.items():
        if type(value) is not str:
            answers[id], cause = _raw(value)
            if cause:
                causes[id] = cause
    return Submission(
        file,
        None,
        (model.learner or "").strip(),
        (model.lesson or "").strip(),
        model.variant or "",
        model.prediction or "",
        model.takeaway or "",
        answers,
        deal=(model.deal or "").strip(),
        account=None if model.account is None else _account(model.account),
        causes=causes or None,
        document=document,
        warnings=warnings,
    )


def _account(table: Any) -> Account | None:
    match table:
        case {"attempts": attempts, "hints": hints, "assisted": bool(assisted)}:
            counts = [str(_bare(count)) for count in (attempts, hints)]
            if all(re.fullmatch("[0-9]{1,9}", count) for count in counts):
                return Account(int(counts[0]), int(counts[1]), assisted)
    return None


def ignored_claim(name: str) -> str:
    return f"The file's own {name} is ignored: marks come from the answers alone."


def _bare(value: Any) -> Any:
    """Text for what TOML lets stand without quotes. Anything else is left as it is."""
    if isinstance(value, bool):
        return str(value).lower()
    # Python refuses to write out a longer integer, and TOML can spell one in hexadecimal.
    return str(value) if isinstance(value, int) and value.bit_length() < 2000 else value


def _raw(value: Any) -> tuple[Raw, str]:
    """An answer as text, and the cause if it cannot be one."""
    is_list = isinstance(value, list)
    if is_list and set(map(type, value)) <= {str}:
        return tuple(value), ""
    parts = ["" if part is None else _bare(part) for part in (value if is_list else [value])]
    for part in parts:
        if isinstance(part, date | time):  # As text, 2027-11-12 would pass for arithmetic.
            return str(part), "TOML reads that as a date or a time. Put it in quotes."
        if isinstance(part, int):
            return "…", "That number is too large to read."
        if not isinstance(part, str):
            cure = 'Write one value, or one list as in ["a", "b"].'
            return "…", f"That is a table, or a list inside a list. {cure}"
    return tuple(parts) if is_list else parts[0], ""


def _faults(document: Document, errors: list[ErrorDetails]) -> tuple[Fault, ...]:
    if is_lesson(document):
        return (document.fault((), f"This is a lesson. {SHAPE}"),)
    if not document.data.keys() & AnswerFile.model_fields:
        return (document.fault((), f"This holds no answers. {SHAPE}"),)
    faults = []
    for error in errors[:FAULT_LIMIT]:
        name = str(error["loc"][0]) if error["loc"] else "A name"
        if error["type"] == "extra_forbidden":
            cure = suggest(name, AnswerFile.model_fields)
            message = f"There is no setting {name}. {cure} Answers go under [answers]."
        elif name == "answers":
            message = "The answers need a table of their own. Write [answers] above them."
        else:
            message = f"{name} must be text, in quotes."
        faults.append(document.fault((name,), message))
    return tuple(sorted(faults, key=lambda fault: fault.line or 0))
