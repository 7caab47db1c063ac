"""Find the line of each key and list item in TOML or JSON text that is known to parse."""

import json
import re
from collections import Counter, deque
from contextlib import suppress

Place = tuple[str | int, ...]

DEPTH = 16  # Deeper places share their holder's line, or memory would grow as depth × size.

TOKEN = re.compile(
    r'''\#[^\n]*
    | """(?:[^"\\]|\\.|"(?!""))*+"{3,5} | \'\'\'.*?\'{3,5}
    | "(?:[^"\\]|\\.)*+" | '[^']*'
    | [][{}=:,] | [^][{}=:,\#"'\s]+''',
    re.VERBOSE | re.DOTALL,
)


def _key_parts(word: str) -> list[str]:
    if word[0] not in "\"'":
        return [part for part in word.split(".") if part]
    if word[0] == '"' and "\\" in word:
        with suppress(ValueError):  # TOML has a few escapes that JSON lacks.
            return [json.loads(word)]
    return [word[1:-1]]


def locate(text: str) -> dict[Place, int]:
    tokens: deque[tuple[str, int]] = deque()
    line, read = 1, 0
    for match in TOKEN.finditer(text):
        line += text.count("\n", read, match.start())
        read = match.start()
        if text[read] != "#":
            tokens.append((match[0], line))
    lines: dict[Place, int] = {}

    def take(*wanted: str) -> bool:
        return tokens[0][0] in wanted and bool(tokens.popleft())

    def key(place: Place, arrays: Counter[Place]) -> Place:
        while not take("=", ":", "]"):
            word, line = tokens.popleft()
            for part in _key_parts(word):
                place += (arrays[place] - 1, part) if place in arrays else (part,)
                place = place[:DEPTH]
                lines.setdefault(place, line)
        return place

    def value(place: Place) -> None:
        word, line = tokens.popleft()
        lines.setdefault(place, line)
        index = 0
        if word in "[{":
            while not take("]", "}"):
                value((*place, index)[:DEPTH] if word == "[" else key(place, Counter()))
                index += 1
                take(",")
        else:  # A date is several tokens.
            while tokens and tokens[0][1] == line and tokens[0][0] not in ",]}":
                tokens.popleft()

    table: Place = ()
    arrays: Counter[Place] = Counter()
    with suppress(RecursionError):  # The lines found so far are still right.
        while tokens:
            word, line = tokens[0]
            if word == "{":
                value(())
            elif take("["):
                is_array = take("[")
                table = key((), arrays)
                if is_array and take("]"):
                    arrays[table] += 1
                    table = (*table, arrays[table] - 1)
                lines.setdefault(table, line)
            else:
                value(key(table, Counter()))
    return lines
