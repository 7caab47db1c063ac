"""Read a number as a person types it. Nothing is read as other than what they would see."""

import re
import unicodedata
from fractions import Fraction
from typing import Any, NamedTuple

from courseware.arithmetic.formulas import DECIMAL, SIGNS, evaluate, parse
from courseware.arithmetic.operations import FormulaError, literal, square_root

LENGTH_LIMIT = 200
PERCENT_UNITS = {"%", "percent", "per cent", "points", "percentage points"}

PLAIN = re.compile(r"[+-]?\d*\.?(\d*)", re.ASCII)
LABEL = r"^(?:[^\W\d][\w .'(),→-]*?)?\s*[=≈~]\s*"
BARE = re.compile(r"\d(?![\d.,]|\s*%)")  # The end of a number that has no % sign.
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
TOKEN = r"(?:\d[\d.,]*|[.,]\d[\d.,]*)(?:[eE][+-]?\d+)?|[^\W\d]+|\*\*|\S"
OPERATORS = {"+", "-", "*", "/", "**", "(", ")", "sqrt"}
SPELLINGS = {**SIGNS, "x": "*", "X": "*", "[": "(", "]": ")", "√": "sqrt"}


class Unreadable(Exception):
    """An answer that cannot be understood, and so is neither right nor wrong."""


class Reading(NamedTuple):
    value: Fraction
    places: int | None  # The decimals typed, or None where arithmetic gave the value.


def read_number(text: str, unit: str = "") -> Reading:
    if len(text) > LENGTH_LIMIT:
        raise Unreadable(f"That is too long: a number has at most {LENGTH_LIMIT} characters.")
    text = text.strip()
    if (plain := PLAIN.fullmatch(text)) and text.strip("+-."):
        return Reading(literal(text), len(plain[1]))
    percent = Fraction(1) if unit.casefold() in PERCENT_UNITS else Fraction(1, 100)
    if percent == 1 and text.count("%") > 1 and text[-1] in "%)" and not BARE.search(text):
        return Reading(100 * read_number(text).value, None)  # 50% × 56% is 28%, and not 2800%.
    tokens = _tokens(text, unit)
    try:
        value = evaluate(parse(_source(tokens, percent)), _Roots())
    except FormulaError as error:
        raise Unreadable(str(error)) from None
    single = re.fullmatch(r"[+-]?\d*\.?(\d*)(?:[eE]([+-]?\d+))?(%?)", "".join(tokens))
    if not single:
        return Reading(value, None)
    shift = 2 if single[3] and percent != 1 else 0
    return Reading(value, len(single[1]) - int(single[2] or 0) + shift)


def _tokens(text: str, unit: str) -> list[str]:
    text = re.sub(LABEL, "", text.translate(str.maketrans(SIGNS)))
    # Powers and vulgar fractions first: NFKC alone would turn 2² into 22 and 1½ into 11/2.
    text = re.sub(f"[{RAISED}]+", r"^(\g<0>)", text)
    text = re.sub("[¼-¾⅐-⅞]", r"(\g<0>)", text)
    if odd := next((c for c in text if c.isdigit() and not c.isdecimal() and c not in RAISED), ""):
        raise Unreadable(f"{odd} is not a plain digit. Type it with the keys 0 to 9.")
    text = unicodedata.normalize("NFKC", text).translate(dict.fromkeys([0x200B, 0xFEFF, 0x2060]))
    if unit:
        names = PERCENT_UNITS if unit.casefold() in PERCENT_UNITS else {unit}
        pattern = "|".join(re.escape(unicodedata.normalize("NFKC", name)) for name in names)
        text = re.sub(rf"(?i)(?<=[\d)])\s*(?:{pattern})$", "", text)
        if all(unicodedata.category(c) == "Sc" for c in unit):  # Money's unit may come first.
            text = text.replace(unit, " ")
    return [_token(token) for token in re.findall(TOKEN, text)]


def _token(token: str) -> str:
    token = SPELLINGS.get(token, token)
    if token in OPERATORS or token == "%":
        return token
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", token):
        as_decimal = token.replace(",", ".").rstrip("0").rstrip(".")
        raise Unreadable(
            f"{token} could be {as_decimal} or {token.replace(',', '')}. Type the one you mean."
        )
    if re.fullmatch(DECIMAL, number := token.replace(",", ".")) and token[-1] != ",":
        return "".join(str(unicodedata.decimal(c, c)) for c in number)
    if token.casefold() in ("nan", "inf", "infinity", "true", "false", "∞"):
        raise Unreadable(f"{token} is not a finite number. Type digits, as in 2.5 or 5/2.")
    if token[0].isalpha():
        raise Unreadable(f"{token} is a word or a name. Use only numbers, + - * / ^ and brackets.")
    if token in "=≈":
        raise Unreadable("Type either the arithmetic or its result, without the equals sign.")
    if any(map(str.isdecimal, token)):
        raise Unreadable(f"{token} is not one number. Use one decimal point and no separators.")
    raise Unreadable(f"{token} has no meaning here. Use only numbers, + - * / ^ and brackets.")


def _source(tokens: list[str], percent: Fraction) -> str:
    """The tokens as a formula, with each % and bare √ bound to its own operand."""
    if not tokens:
        raise Unreadable("There is no number here.")
    if percent != 1 and tokens.count("%") == 1 and tokens[-3::2] == ["/", "%"]:
        raise Unreadable("The % could belong to the divisor or to the result. Add brackets.")
    groups: list[list[str]] = [[]]
    for token in tokens:
        if token == "(":
            groups.append([])
            continue
        if token == ")" and len(groups) > 1:
            token = f"({' '.join(groups.pop())})"
        elif token == "%" and groups[-1]:
            token = f"({groups[-1].pop()} * {percent})"
        group = groups[-1]
        if group[-1:] == ["sqrt"]:
            token = f"{group.pop()}({token})"
        group.append(re.sub(r"^0+(?=\d)", "", token))
    return " ( ".join(" ".join(group) for group in groups)


class _Roots:
    """All that a learner's arithmetic can name."""

    def value(self, name: str) -> Any:
        raise FormulaError("A square root needs a number after it, as in sqrt(2).")

    def call(self, name: str, args: list[Any]) -> Any:
        if len(args) != 1 or not isinstance(args[0], Fraction):
            return self.value(name)
        return square_root(args[0])
