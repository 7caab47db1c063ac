"""Views and actions as plain data, ready to be written as JSON, and back again."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import cache
from math import isfinite
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from courseware.flow.events import KINDS, Action, ReadHint, encode
from courseware.markup.rich import Piece, Rich, rich

Data = str | int | float | bool | list["Data"] | dict[str, "Data"] | None

ACTIONS = {name: kind for name, kind in KINDS.items() if kind in get_args(Action)}
AS_THEY_ARE = {str, int, bool, NoneType}
FRACTION = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")


class Malformed(ValueError):
    """The data is not what was asked for. The message does not quote it."""


def as_data(view: object) -> Data:
    """A record names its class under "type". A fraction is text, and so are nan and inf.

    Text is plain. Where a field's has maths or pictures, the record gives them under "pieces".
    """
    # By identity, as a figure stands beside each of its tasks. Holding it keeps its id its own.
    written: dict[int, tuple[object, Data]] = {}

    def write(part: Any) -> Data:
        kind: type = type(part)
        if kind is tuple:
            return [x if type(x) in AS_THEY_ARE else write(x) for x in part]
        if (names := _field_names(kind)) is not None:
            if id(part) not in written:
                written[id(part)] = part, record(part, names)
            return written[id(part)][1]
        if isinstance(part, Fraction | Rich) or (isinstance(part, float) and not isfinite(part)):
            return str(part)
        if part is None or isinstance(part, str | int | float):
            return part
        if isinstance(part, Mapping):
            return {key: write(value) for key, value in part.items()}
        if isinstance(part, Sequence):
            return [write(item) for item in part]
        raise TypeError(f"A view holds only plain data, and this is a {kind.__name__}.")

    def record(part: object, names: Sequence[str]) -> Data:
        data: dict[str, Data] = {"type": type(part).__name__}
        pieces = {}
        for name in names:
            value = getattr(part, name)
            data[name] = value if type(value) in AS_THEY_ARE else write(value)
            if type(value) is Rich:
                pieces[name] = write(value.pieces)
        return data | {"pieces": pieces} if pieces else data

    return write(view)


@cache
def _field_names(kind: type) -> Sequence[str] | None:
    return [x.name for x in fields(kind)] if is_dataclass(kind) else getattr(kind, "_fields", None)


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
