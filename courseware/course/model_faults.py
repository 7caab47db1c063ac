"""Put pydantic's errors in an author's words."""

import re
from decimal import Decimal
from difflib import get_close_matches
from typing import get_args

from pydantic_core import ErrorDetails

from courseware.course.fields import Model, Place, Toml
from courseware.course.fixtures import FIXTURES
from courseware.course.lesson import Exercise, Lesson
from courseware.course.suggestions import EXAMPLES, FORMULA, KINDS, SETTINGS, first_suggestion
from courseware.course.tasks import TASKS
from courseware.files import Fault
from courseware.files.documents import Document

MESSAGES = {
    "string_type": "must be text, in quotes",
    "int_type": "must be a whole number, without quotes",
    "bool_type": "must be true or false, without quotes",
    "list_type": "must be a list: write [ … ], or [[double brackets]] for a section",
    "dict_type": "must be a table: write {{ name = value }}, or [single brackets] for a section",
    "model_type": "must be a table: write {{ name = value }}, or [single brackets] for a section",
    "string_pattern_mismatch": "may hold only letters, digits, - and _, up to 64 of them",
    "too_short": "needs at least {min_length} item(s)",
    "too_long": "may have at most {max_length} items",
    "string_too_short": "must not be empty",
    "literal_error": "must be {expected}",
    "greater_than_equal": "must be {ge} or more",
    "less_than_equal": "must be {le} or less",
}


def model_fault(document: Document, error: ErrorDetails) -> Fault:
    place = written_place(document.data, error["loc"])
    name = next((part for part in reversed(place) if isinstance(part, str)), "The file")
    context = error.get("ctx", {})
    match error["type"]:
        case "missing":
            setting = str(error["loc"][-1])
            cure = f"Write {EXAMPLES[setting]}." if setting in EXAMPLES else "Add it."
            message = f"{setting} is missing here. {cure}"
        case "extra_forbidden":
            message = f"There is no setting {name} here. {_suggestion(document.data, error['loc'])}"
        case "value_error":
            message = str(context["error"])
            if message.startswith("There is no kind"):
                place, kind = (*place, "kind"), error["input"]["kind"]
                if ours := KINDS.get(str(place[-3]), {}).get(kind.casefold()):
                    message = f"There is no kind {kind}. Did you mean {ours}?"
            elif re.match("That cannot be read|(?!In ).* is not allowed here", message):
                message = first_suggestion(FORMULA, str(error["input"])) or message
        case "list_type" | "dict_type" | "model_type" if name in EXAMPLES:
            message = f"{name} has the wrong shape. Write {EXAMPLES[name]}."
        case kind if kind in MESSAGES:
            message = f"{name} {MESSAGES[kind].format_map(context)}."
        case _:
            message = f"{name}: {error['msg']}."
    return document.fault(place, message)


def intended_setting(data: Toml, place: Place) -> str | None:
    """The setting that an unknown key most likely stands for."""
    name, settings = str(place[-1]).casefold()[:100], _settings_at(data, place[:-1])
    known = [word for word in (name, *SETTINGS.get(name, "").split()) if word in settings]
    if not known and len(place) > 1 and name in Lesson.model_fields:
        return None
    # A lone `hint` is a text, and would not fit the ladder that `hints` is.
    if not known and "tasks" in place and name in ("hint", *Exercise.model_fields):
        return None
    return next(iter(known or get_close_matches(name, settings, n=1)), None)


def is_stray_value(data: Toml, place: Place) -> bool:
    """Whether this is a parameter, written beside its fixture's values and not among them."""
    fixture = data["fixtures"][place[1]] if place[0] == "fixtures" and len(place) == 3 else {}
    is_number = type(fixture.get(place[-1])) in (int, Decimal)
    return fixture.get("kind") == "parameters" and (is_number or not intended_setting(data, place))


def _suggestion(data: Toml, place: Place) -> str:
    if is_stray_value(data, place):
        return f"If it is a value, move it under [fixtures.{place[1]}.values]."
    if place[0] == "fixtures" and place[-1] in ("min", "max", "low", "high", "step", "range"):
        return f"For a range, write {EXAMPLES['value']}."
    if setting := intended_setting(data, place):
        return f"Did you mean {setting}?"
    if place[-1] in ("tasks", "reveals"):
        return f"Write [[exercises.{place[-1]}]]."
    if place[0] == "exercises" and place[-1] == "hint":
        return f"For a ladder, write {EXAMPLES['hints']}."
    if len(place) > 1 and place[-1] in Exercise.model_fields and place[0] == "exercises":
        return "If it is the exercise's, move it up to just under [[exercises]]."
    if len(place) > 1 and place[-1] in Lesson.model_fields:
        return "If it is the lesson's, move it to the top of the file, above every [section]."
    return f"Use one of: {', '.join(_settings_at(data, place[:-1]))}."


def _settings_at(data: Toml, place: Place) -> list[str]:
    """The fields of the model that reads this place."""
    model: type[Model] = Lesson
    kinds = None
    for part in place:
        inner = data[part] if _holds(data, part) else data
        if isinstance(part, str) and not kinds and part in model.model_fields:
            kinds = {"fixtures": FIXTURES, "tasks": TASKS}.get(part)
            model = _model_in(model.model_fields[part].annotation) or model
        elif kinds:
            model, kinds = kinds.models[inner["kind"]], None
        data = inner
    return list(model.model_fields)


def _model_in(annotation: object) -> type[Model] | None:
    if isinstance(annotation, type) and issubclass(annotation, Model):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)


def _holds(data: Toml, part: str | int) -> bool:
    return part in data if isinstance(data, dict) else isinstance(data, list) and type(part) is int


def written_place(data: Toml, place: Place) -> Place:
    """The place, less the keys that the file leaves out by using a shorthand."""
    found: list[str | int] = []
    for part in place:
        if _holds(data, part):
            found.append(part)
            data = data[part]
    return tuple(found)
