"""Views and actions as plain data, ready to be written as JSON, and back again."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import cache
from math import isfinite
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from courseware.course.forms import Form
from courseware.figures import Figure
from courseware.flow.events import KINDS, Action, ReadHint, Visit, encode
from courseware.markup.rich import Piece, Rich, rich
from courseware.view.page import Link, Place, Step

Data = str | int | float | bool | list["Data"] | dict[str, "Data"] | None

ACTIONS = {name: kind for name, kind in KINDS.items() if kind in get_args(Action)}
# Parts that one view shares with the next: as the same object, or as an equal one.
SAME, EQUAL = {*get_args(Figure), *get_args(Form)}, {Step, Place, Link, Visit, ReadHint}
FRACTION = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")

_text = json.JSONEncoder().encode
PLAIN: dict[type, Callable[[Any], str]] = {
    str: _text,
    Rich: _text,
    int: str,
    bool: ("false", "true").__getitem__,
    NoneType: lambda _: "null",
    Fraction: '"{!s}"'.format,
}


class Malformed(ValueError):
    """The data is not what was asked for. The message does not quote it."""


class Writer:
    """Writes views as JSON. What its last view also had, such as a figure, is not written again.

    A record names its class under "type". A fraction is text, and so are nan and inf.
    Text is plain. Where a field's has maths or pictures, the record gives them under "pieces".
    """

    def __init__(self) -> None:
        self._written: dict[object, tuple[object, str]] = {}  # Holding a part keeps its id its own.

    def json(self, view: object) -> str:
        earlier, written = self._written, dict[object, tuple[object, str]]()

        def write(part: Any) -> str:
            kind: type = type(part)
            if plain := PLAIN.get(kind):
                return plain(part)
            if kind in SAME or kind in EQUAL:
                key = id(part) if kind in SAME else (kind, part)
                written[key] = found = written.get(key) or earlier.get(key) or (part, record(part))
                return found[1]
            if kind is not tuple:
                if hasattr(kind, "_fields") or is_dataclass(kind):
                    return record(part)
                if isinstance(part, float):
                    return str(part) if isfinite(part) else f'"{part}"'
                if isinstance(part, Mapping):
                    return "{" + ",".join(f"{_text(k)}:{write(x)}" for k, x in part.items()) + "}"
                if isinstance(part, str) or not isinstance(part, Sequence):
                    return _text(part)  # It raises TypeError for anything but plain data.
            return f"[{','.join(map(write, part))}]"

        def record(part: Any) -> str:
            kind: type = type(part)
            names, template = _layout(kind)
            values = part if issubclass(kind, tuple) else [getattr(part, name) for name in names]
            text = template % tuple([PLAIN.get(type(x), write)(x) for x in values])
            if Rich not in map(type, values):
                return text
            pairs = zip(names, values, strict=True)
            return with_fields(
                text, pieces=write({n: x.pieces for n, x in pairs if type(x) is Rich})
            )

        text, self._written = write(view), written
        return text


def with_fields(record: str, **more: str) -> str:
    """A JSON object with more fields. All are already written."""
    return "".join([record[:-1], *(f',"{name}":{text}' for name, text in more.items()), "}"])


def as_data(view: object) -> Data:
    data: Data = json.loads(Writer().json(view))
    return data


@cache
def _layout(kind: type) -> tuple[Sequence[str], str]:
    """A record's fields, and its JSON with a gap for each."""
    names = [x.name for x in fields(kind)] if is_dataclass(kind) else vars(kind)["_fields"]
    return names, with_fields(f'{{"type":"{kind.__name__}"}}', **dict.fromkeys(names, "%s"))


_field_types = cache(get_type_hints)


def from_data(kind: Any, data: Data) -> Any:
    """The value of this type that `as_data` wrote. Nothing is coerced, and only that type is built.

    Raises Malformed. A field that the type does not have is passed over.
    """
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        for part in parts:
            with suppress(Malformed):
                return from_data(part, data)
    elif origin is Literal:
        if data in parts:
            return data
    elif origin in (tuple, Sequence):
        if isinstance(data, list):
            return tuple(from_data(parts[0], item) for item in data)
    elif origin is Mapping:
        if isinstance(data, dict):
            return {key: from_data(parts[1], value) for key, value in data.items()}
    elif kind in (str, int, float, bool, NoneType):
        if type(data) is kind or (kind is float and type(data) is int):
            return data
        if kind is float and data in ("nan", "inf", "-inf"):
            return float(str(data))
    elif kind is Fraction:
        if isinstance(data, str) and FRACTION.fullmatch(data):
            return Fraction(data)
    elif isinstance(data, dict) and data.get("type") == kind.__name__:
        types = _field_types(kind)
        given = {name: from_data(types[name], data[name]) for name in types if name in data}
        if "pieces" in data:
            pieces = from_data(Mapping[str, Sequence[Piece]], data["pieces"])
            given |= {name: rich(each) for name, each in pieces.items() if types.get(name) is str}
        with suppress(TypeError):  # A field is missing.
            return kind(**given)
    raise Malformed("A value is missing, or of the wrong type.")


def action_as_data(action: Action) -> dict[str, Data]:
    kind, _ = encode(action)
    return {"kind": kind} | {name: as_data(getattr(action, name)) for name in _sent(type(action))}


def action_from_data(data: Data) -> Action:
    """Raises Malformed, also for an event that is not a learner's to send."""
    if not isinstance(data, dict) or not (kind := ACTIONS.get(str(data.get("kind")))):
        raise Malformed(f'An event is an object whose "kind" is one of: {", ".join(ACTIONS)}.')
    if data.keys() <= {"kind", *_sent(kind)}:
        with suppress(Malformed):
            action: Action = from_data(kind, data | {"type": kind.__name__})
            return action
    names = ", ".join(["kind", *_sent(kind)])
    raise Malformed(f"A field is missing, unknown or of the wrong type. This event has: {names}.")


def _sent(kind: type[Action]) -> list[str]:
    """Whether a hint is the answer is for the lesson to say."""
    return [name for name in kind._fields if (kind, name) != (ReadHint, "answer")]
