"""Damage text a little at a time, with the pieces that have broken parsers before."""

import re

PIECES = [
    *"0123456789.,eE+-*/^%()[]{}=:;#'\"\\_ \n\r\t\0~<>|!&",
    *"²⁻½√×÷−≈α∞٣１①\u200b\ufeff\u202e\u0301\ud800😀",
    *(
        "**",
        "//",
        "sqrt",
        "nan",
        "inf",
        "true",
        "null",
        "None",
        "0x1f",
        "1j",
        "1_0",
        "...",
        "0",
        "-1",
    ),
    *(
        "1e100",
        "1e-100",
        "9**9",
        "^100",
        "^0.5",
        "^-100",
        "9" * 60,
        "9" * 5000,
        "(" * 90,
        "[" * 400,
    ),
    *(
        " if ",
        " else ",
        " in ",
        " not ",
        " and ",
        "lambda:",
        "[]",
        "[0]",
        "[-1]",
        ".name",
        "''",
        '"""',
    ),
    *("2027-11-12", "07:32:00", "{}", "[[a]]", "\\ud800", "\\u0000", "-" * 150, ":.99f", ":%"),
]
WORD = re.compile(r"\w+(?:\.\d+)?|.", re.DOTALL)


def mutate(rng, text, words=()):
    """A few words of the text are replaced, added, dropped or repeated."""
    parts = WORD.findall(text) or [""]
    for _ in range(rng.choice([1, 1, 1, 2, 3, 6])):
        at = rng.randrange(len(parts))
        new = rng.choice(rng.choice([PIECES, parts, words or PIECES]))
        span = "".join(parts[at : at + rng.randint(1, 8)])
        parts[at] = rng.choice([new, new, new + parts[at], "", span * rng.choice([2, 2, 30])])
    return "".join(parts)
