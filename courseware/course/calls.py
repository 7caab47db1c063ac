"""Calls of a learner's functions, and what comes back, as JSON data.

A call holds numbers, lists and tuples, and never text, so whoever writes one cannot make code of
it. The child process imports this, so it uses only the quick parts of the standard library.
"""

import json
import re
import sys
from binascii import a2b_base64, b2a_base64
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from math import isfinite
from typing import Any, NamedTuple

RESULTS_LIMIT = 20_000  # The characters of one task's results.
DEPTH_LIMIT, ITEM_LIMIT = 40, 200_000  # Of one value.
CHANGES = "changes its argument"  # The child remarks so, and a judge looks for the words.
PACKED = 48  # So many 0s and 1s take less room as bits.
TO_DIGITS, FROM_DIGITS = bytes.maketrans(b"\0\1", b"01"), bytes.maketrans(b"01", b"\0\1")


class TooLarge(ValueError):
    pass


class Seeded(NamedTuple):
    """Stands for `random.Random(seed)`."""

    seed: int


class Call(NamedTuple):
    """An argument that is a call stands for its result, or with `spread` for its items."""

    function: str
    arguments: Sequence[Any]
    keywords: Sequence[tuple[str, Any]] = ()
    spread: bool = False


def as_json(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))


def write_calls(calls: Sequence[Call]) -> str:
    return as_json([*map(_argument_data, calls)])


def _argument_data(value: Any) -> object:
    if type(value) is Call:
        function, arguments, keywords, spread = value
        named = {name: _argument_data(each) for name, each in keywords}
        return {"call": [function, [*map(_argument_data, arguments)], named, spread]}
    if type(value) is Seeded:
        return {"random": value.seed}
    return {"tuple": [*map(_argument_data, value)]} if type(value) is tuple else value


def read_calls(text: str) -> list[Call]:
    """Raises ValueError."""
    try:
        return [_call(each) for each in json.loads(text)]
    except (RecursionError, TypeError):
        raise ValueError("These are not calls.") from None


def _call(data: object) -> Call:
    match data:
        case {"call": [str(function), list(arguments), dict(named), bool(spread)]}:
            keywords = [(name, _plain(each)) for name, each in named.items()]
            return Call(function, [*map(_argument, arguments)], keywords, spread)
    raise ValueError("This is no call.")


def _argument(data: object) -> Any:
    match data:
        case {"call": _}:
            return _call(data)
        case {"random": int(seed)}:
            return Seeded(seed)
    return _plain(data)


def _plain(data: object) -> Any:
    match data:
        case int() | float() | None:
            return data
        case list():
            return [each if type(each) is int else _plain(each) for each in data]
        case {"tuple": list(parts)}:
            return tuple(_plain(parts))
    raise ValueError("An argument holds only numbers, lists and tuples.")


def result_data(value: object) -> object:
    """What a function returned. True is 1, an array is a list, and anything else is described.

    Raises TooLarge.
    """
    left = ITEM_LIMIT

    def data(part: Any, depth: int) -> object:
        nonlocal left
        if type(part) not in (list, tuple):
            if hasattr(part, "tolist") and not isinstance(part, type):
                part = part.tolist()
            if isinstance(part, str | bytes) or not isinstance(part, Sequence | Iterator):
                return _scalar(part)
        parts = list(islice(part, left + 1))
        if (left := left - len(parts)) < 0 or depth > DEPTH_LIMIT:
            raise TooLarge
        if {*map(type, parts)} != {int} or not _are_bits(parts):
            parts = [data(each, depth + 1) for each in parts]
        if depth < 2 and (packed := _packed(parts)):
            return packed
        return {"tuple": parts} if isinstance(part, tuple) else parts

    return data(value, 0)


def _scalar(value: Any) -> object:
    if value is None:
        return None
    if isinstance(value, int):
        return int(value) if value.bit_length() < 1000 else "a number of over 300 digits"
    if hasattr(value, "as_integer_ratio"):
        return number if isfinite(number := float(value)) else str(number)
    text = re.sub(r" at 0x\w+", "", " ".join(repr(value)[:400].split()))
    return text if len(text) <= 120 else text[:119] + "…"


def _are_bits(cells: list[Any]) -> bool:
    return cells.count(0) + cells.count(1) == len(cells)


def _packed(parts: list[Any]) -> object:
    """A long list or table of 0s and 1s as bits, or else None."""
    rows: list[Any] = [each.get("tuple") if type(each) is dict else each for each in parts]
    is_table = all(type(row) is list and len(row) == len(rows[0]) for row in rows)
    cells = list(chain.from_iterable(rows)) if is_table else parts
    if len(cells) < PACKED or not _are_bits(cells):
        return None
    number = int(bytes(map(int, cells)).translate(TO_DIGITS), 2)
    bits = b2a_base64(number.to_bytes((len(cells) + 7) // 8), newline=False).decode()
    return {"bits": bits, "shape": [len(rows), len(rows[0])] if is_table else [len(cells)]}


def read_result(data: object, depth: int = 0) -> Any:
    """A number, None, a list or tuple, or text that describes something else. Raises ValueError."""
    if depth > DEPTH_LIMIT + 1:
        raise TooLarge
    match data:
        case int() | float() if abs(data) <= sys.float_info.max:
            return data + 0  # True is 1.
        case str():
            return data if data.isprintable() else ascii(data)[1:-1]
        case None:
            return None
        case list():
            return [read_result(each, depth + 1) for each in data]
        case {"tuple": list(parts)}:
            return tuple(read_result(parts, depth))
        case {"bits": str(bits), "shape": [int(count)]}:
            return list(_unpacked(bits, count))
        case {"bits": str(bits), "shape": [int(count), int(width)]} if width > 0:
            cells = _unpacked(bits, count * width)
            return [list(cells[start : start + width]) for start in range(0, len(cells), width)]
    raise ValueError("This is no result.")


def _unpacked(bits: str, count: int) -> bytes:
    octets = a2b_base64(bits, strict_mode=True)
    if count < 1 or len(octets) != (count + 7) // 8:
        raise ValueError("These bits do not fill their shape.")
    return f"{int.from_bytes(octets):0{count}b}".encode().translate(FROM_DIGITS)[-count:]


def shown(value: Any, room: int = 300) -> str:
    """A call or a result as Python would write it, cut short if it needs more room."""
    text = ""
    for piece in _pieces(value):
        if len(text := text + piece) > room:
            return text[:room].rstrip(", ") + " …"
    return text


def _pieces(value: Any) -> Iterator[str]:
    if type(value) is Seeded:
        yield f"random.Random({value.seed})"
    elif type(value) is Call:
        yield f"{'*' if value.spread else ''}{value.function}("
        named = [*(("", each) for each in value.arguments), *value.keywords]
        for place, (name, each) in enumerate(named):
            yield f"{', ' if place else ''}{name}{'=' if name else ''}"
            yield shown(each, 420)
        yield ")"
    elif isinstance(value, list | tuple):
        yield "[" if isinstance(value, list) else "("
        for place, each in enumerate(value):
            yield ", " if place else ""
            yield from _pieces(each)
        yield "]" if isinstance(value, list) else ",)" if len(value) == 1 else ")"
    else:
        yield repr(float(f"{value:.7g}") + 0.0) if type(value) is float else str(value)
