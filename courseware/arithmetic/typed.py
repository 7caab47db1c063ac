"""Read a number as a person types it. Nothing is read as other than what they would see."""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from courseware.arithmetic.formulas import DECIMAL, SIGNS, evaluate, number, parse
from courseware.arithmetic.operations import FUNCTIONS, FormulaError, literal

LENGTH_LIMIT = 200
PERCENT_UNITS = {"%", "percent", "per cent", "points", "percentage points"}

PLAIN = re.compile(r"[+-]?\d*\.?(\d*)", re.ASCII)
LABEL = r"^(?:[^\W\d][\w .'(),→-]*?)?\s*[=≈~]\s*"
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
TOKEN = r"(?i)(?:\d[\d.,]*|[.,]\d[\d.,]*)(?:e[+-]?\d+)?|log(?:2|10)\b|[^\W\d]+|\*\*|\S"
OPERATORS = {"+", "-", "*", "/", "**", "(", ")", "%", *FUNCTIONS}
SPELLINGS = {**SIGNS, "x": "*", "[": "(", "]": ")", "√": "sqrt"}
SIGNS_BUT_DOTS = str.maketrans({**SIGNS, **dict.fromkeys("·⋅∙‧", "·")})

# Between two whole numbers, but not in a chain of products or before a power of ten.
RAISED_DOT = re.compile(r"(?<![\d.,·])(\d+)·(?!10(?:\*\*|\^|-\d))(\d+)(?![\d.,]|·(?!10\D))")
ONE_NUMBER = re.compile(r"\s*[+-]?\d+·\d+(\s*%|[eE][+-]?\d+|\s*[*xX·]\s*10[-*^]\S+)?\s*")
TIMES_TEN = r"\s*[*xX·]\s*10 ?"
FLAT_POWER = re.compile(
    rf"(?:^\d[.,]\d+{TIMES_TEN}(?=- \d+$)|[*xX·]\s*10 ?(?=[-+]\d))([-+]) ?(\d\d?)(?![\d.,])"
)
TIMES_100 = re.compile(r"(?<![\d./])100\*(?!\*)|(?<!\*)\*100(?![\d.%])")
POWER = r"(?:\^\({0}\)|(?:\*\*|\^)?{0})"  # Of a unit, typed as m², m^2 or m2.
OTHER_UNIT = re.compile(
    r"(?:(?<=[\d)])|(?<=[\d)] ))(?:[^\W\d]|[°$€£¥])[^\d()=]*"
    rf"(?:(?<=[ms]){POWER.format('[23]')})?$|^[$€£¥](?= ?\d)"
)
COMPLEMENT = re.compile(r"(^|\()1(\.0*)?-")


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
    tokens, in_points = _tokens(text, unit), unit.casefold() in PERCENT_UNITS
    if in_points and "%" in tokens:
        value = _in_points(tokens)
    elif tokens.count("%") == 1 and tokens[-3::2] == ["/", "%"]:
        raise Unreadable("The % could belong to the divisor or to the result. Add brackets.")
    else:
        value = _value(tokens)
    single = re.fullmatch(r"[+-]?\d*\.?(\d*)(?:[eE]([+-]?\d+))?(%?)", "".join(tokens))
    if not single:
        return Reading(value, None)
    shift = 2 if single[3] and not in_points else 0
    return Reading(value, len(single[1]) - int(single[2] or 0) + shift)


def _value(tokens: list[str], percent: Fraction = Fraction(1, 100)) -> Fraction:
    try:
        return number(evaluate(parse(_source(tokens, percent)), _Functions()))
    except FormulaError as error:
        raise Unreadable(str(error)) from None


def _in_points(tokens: list[str]) -> Fraction:
    """The percentage that arithmetic with % signs stands for, where the answer is in points.

    A person may write % as a unit, as in 100 − 72%, or as a hundredth, as in 1 − 72%.
    """
    as_unit, text = _value(tokens, percent=Fraction(1)), "".join(tokens)
    only_at_end = "%" not in tokens[:-1]
    if only_at_end and (len(tokens) == 2 or tokens[-3] in ("/", "**")):
        return as_unit
    share = _value(tokens)
    if TIMES_100.search(text) and (not only_at_end or abs(share) <= 100 < abs(as_unit)):
        return share  # The learner has turned it into points already.
    # No bare number is added to a percentage if the two readings differ by a power of 100.
    if any(share * 100**power == as_unit for power in range(5)) or COMPLEMENT.search(text):
        # 50% × 56 is more likely half of 56 points than 2800.
        if abs(share) <= 10 or "*" not in tokens or text.endswith((")%", "*100%")):
            return 100 * share
    elif abs(share) > 2:  # As a share it would be over 200%, so the bare numbers are points.
        return as_unit
    raise Unreadable(
        "With % on only some of the numbers, this can be read in two ways. "
        "Write it in points with no % sign, as in 100 - 72."
    )


def _with_decimal_points(text: str) -> str:
    """The text with each raised dot that is a decimal point, as in 0·03, made a full stop."""
    pairs = RAISED_DOT.findall(text)
    if not pairs:
        return text
    if ONE_NUMBER.fullmatch(text) or any("0" in (whole[0], part[0]) for whole, part in pairs):
        return RAISED_DOT.sub(r"\1.\2", text)
    if re.search(r"[.,]\d", text):  # This learner writes decimals another way.
        return text
    whole, part = pairs[0]
    raise Unreadable(
        f"{whole}·{part} could be {whole}.{part} or {whole} * {part}. Type the one you mean."
    )


def _with_powers_of_ten(text: str) -> str:
    """The text with the ^ that 1.3 × 10⁻² loses when it is copied as 1.3 × 10-2."""
    if found := re.fullmatch(rf"([+-]?\d[.,]\d+{TIMES_TEN})(-\d\d?)", text):
        return f"{found[1]}^{found[2]}"
    if found := FLAT_POWER.search(text):
        sign, digits = found[1], found[2]
        raise Unreadable(
            f"10{sign}{digits} could be a power of ten or a sum. "
            f"Type 10^{sign}{digits}, or put the product in brackets."
        )
    return text


def _tokens(text: str, unit: str) -> list[str]:
    text = re.sub(LABEL, "", text.translate(SIGNS_BUT_DOTS))
    text = text.replace("₁₀", "10").replace("g₂", "g2") if "log" in text else text
    # Powers and vulgar fractions first: NFKC alone would turn 2² into 22 and 1½ into 11/2.
    text = re.sub(f"[{RAISED}]+", r"^(\g<0>)", text)
    text = re.sub("[¼-¾⅐-⅞]", r"(\g<0>)", text)
    if odd := next((c for c in text if c.isdigit() and not c.isdecimal() and c not in RAISED), ""):
        raise Unreadable(f"{odd} is not a plain digit. Type it with the keys 0 to 9.")
    text = unicodedata.normalize("NFKC", text).translate(dict.fromkeys([0x200B, 0xFEFF, 0x2060]))
    if unit:
        names = {unit}
        if unit.casefold() in PERCENT_UNITS:
            text = re.sub(r"(?i)per ?cent\b|%+", "%", text)
            names = {"points", "percentage points"}
        flat = (re.escape(unicodedata.normalize("NFKC", name).replace("^", "")) for name in names)
        pattern = re.sub(r"\d", lambda digit: POWER.format(digit[0]), "|".join(flat))
        text = re.sub(rf"(?i)(?<=[\d)%])\s*(?:{pattern})$", "", text)
        if all(unicodedata.category(c) == "Sc" for c in unit):  # Money's unit may come first.
            text = text.replace(unit, " ")
    if other := OTHER_UNIT.search(text):
        own = f"this task's unit is {unit}" if unit else "this task has no unit"
        raise Unreadable(f"{other[0]} looks like a unit, but {own}. Type the number alone.")
    text = _with_powers_of_ten(_with_decimal_points(text))
    return [_token(token) for token in re.findall(TOKEN, text)]


def _token(token: str) -> str:
    if (sign := SPELLINGS.get(token.lower(), token.lower())) in OPERATORS:
        return sign
    if sign == "log":
        raise Unreadable("log could be to any base. Type log2, log10 or ln, as in log2(8).")
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", token):
        as_decimal = token.replace(",", ".").rstrip("0").rstrip(".")
        raise Unreadable(
            f"{token} could be {as_decimal} or {token.replace(',', '')}. Type the one you mean."
        )
    if re.fullmatch(DECIMAL, digits := token.replace(",", ".")) and token[-1] != ",":
        return "".join(str(unicodedata.decimal(c, c)) for c in digits)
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
        if group and group[-1] in FUNCTIONS:
            if group[-1] != "sqrt" and token[0] != "(":  # ln 9/14 could be read in two ways.
                raise _needs_brackets(group[-1])
            token = f"{group.pop()}({token})"
        group.append(re.sub(r"^0+(?=\d)", "", token))
    return " ( ".join(" ".join(group) for group in groups)


def _needs_brackets(function: str) -> FormulaError:
    return FormulaError(f"{function} needs one number in brackets after it, as in {function}(2).")


class _Functions:
    """All that a learner's arithmetic can name."""

    def value(self, name: str) -> Fraction:
        raise _needs_brackets(name)

    def call(self, name: str, args: list[object]) -> Fraction:
        if len(args) != 1:
            raise _needs_brackets(name)
        return FUNCTIONS[name](number(args[0]))
