"""Read a lesson file, or raise every fault that can be seen in it."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path

from pydantic import ValidationError

from courseware.course.fields import Place
from courseware.course.lesson import FORMAT, Lesson
from courseware.course.references import reference_faults
from courseware.course.spans import spans
from courseware.files import Fault, InputError
from courseware.files.documents import Document, parse_toml, read_text

# What "\frac", "\beta", "\rho" and "\times" become between double quotes.
CONTROL = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f]|\t(?=imes|heta|au\b|ext|ilde|frac|o\b)")
DEPTH_LIMIT = 20


def load_lesson(path: Path) -> Lesson:
    return lesson_from(read_document(path))


def read_document(path: Path) -> Document:
    return parse_lesson(str(path), read_text(str(path)))


def parse_lesson(file: str, text: str) -> Document:
    try:
        return parse_toml(file, text, Decimal)
    except InputError as error:
        from courseware.course.toml_faults import toml_fault

        raise InputError(toml_fault(error.faults[0], text)) from None


def lesson_from(document: Document) -> Lesson:
    faults = source_faults(document)
    try:
        lesson = Lesson.model_validate(document.data, context=document)
    except ValidationError as error:
        from courseware.course.model_faults import model_fault

        faults += [model_fault(document, each) for each in error.errors()]
    else:
        faults += [fault for _, fault in reference_faults(lesson)]
        if not faults:
            return lesson
    raise InputError(*sorted_faults(faults))


def sorted_faults(faults: Iterable[Fault]) -> list[Fault]:
    return sorted(set(faults), key=lambda fault: (fault.line or 0, fault.message))


def is_answer_file(document: Document) -> bool:
    return "answers" in document.data and "exercises" not in document.data


def source_faults(document: Document) -> list[Fault]:
    """The faults in the file's text. Raises if it is no lesson that this version can read."""
    version = document.data.get("format")
    if type(version) is int and version > FORMAT:
        message = f"This lesson has format {version}, newer than {FORMAT}. Upgrade courseware."
        raise InputError(document.fault(("format",), message))
    if is_answer_file(document):
        message = "This is an answer file, not a lesson. To mark it, run courseware grade."
        raise InputError(Fault(document.file, None, message))
    return list(_text_faults(document, document.data, ()))


def _lost_command(document: Document, text: str) -> re.Match[str] | None:
    r"""The line break or tab in maths that was typed as the start of \nu or \tan."""
    if "$" not in text:
        return None
    for found in re.finditer(r"\n(?:u|eq?|eg|abla|ot|otin|mid|i)(?![a-z])|\t[a-z]+", text):
        command = ascii(found[0])[1:-1]
        if command in document.text:
            mended = spans(text.replace(found[0], command))
            if any(span.is_maths and command in span.text for span in mended):
                return found
    return None


def _text_faults(document: Document, data: object, place: Place) -> Iterator[Fault]:
    if isinstance(data, str) and (found := CONTROL.search(data) or _lost_command(document, data)):
        escape = {"\f": "\\f", "\b": "\\b"}.get(found[0], ascii(found[0][0])[1:-1])
        yield document.fault(
            place,
            f"This text holds the control character {escape}, as a backslash between double "
            "quotes gives. Use a literal string, in 'single quotes', which keeps LaTeX whole.",
        )
    elif isinstance(data, list | dict):
        if len(place) > DEPTH_LIMIT:
            raise InputError(document.fault(place, "This is nested too deeply. Flatten it."))
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _text_faults(document, key, (*place, key))
            yield from _text_faults(document, item, (*place, key))
