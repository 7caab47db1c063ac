"""Arithmetic on rationals that refuses, at once, whatever would take too long."""

from collections.abc import Callable, Iterable
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache

from courseware.arithmetic.display import rounded

EXPONENT_LIMIT = 100
BIT_LIMIT = 8192
MAGNITUDE_BITS = 700
# Irrational results go through Decimal, which gives the same digits on every machine.
PRECISE = Context(prec=30)
LN_2 = Fraction(PRECISE.ln(2))


class FormulaError(Exception):
    """A formula cannot be read or has no value. The message gives the cause and the cure."""


class Undefined(FormulaError):
    """A formula has no value for these numbers, and may have one for others."""


def literal(text: str) -> Fraction:
    """The exact value of a decimal such as `1.3e-2`."""
    exponent = text.lower().partition("e")[2]
    if len(text) > 400 or abs(int(exponent or 0)) > EXPONENT_LIMIT:
        raise FormulaError(f"That is too large or too small: exponents stop at ±{EXPONENT_LIMIT}.")
    return bounded(Fraction(*Decimal(text).as_integer_ratio()))


def bounded(value: Fraction) -> Fraction:
    numerator, denominator = value.as_integer_ratio()
    top, bottom = numerator.bit_length(), denominator.bit_length()
    if top + bottom > BIT_LIMIT or abs(top - bottom) > MAGNITUDE_BITS:
        raise FormulaError("The result has too many digits. Use smaller numbers.")
    return value


def within(first: Fraction, second: Fraction, tolerance: Fraction) -> bool:
    """|first − second| ≤ tolerance, exactly. Cross-multiplying spares reducing a fraction."""
    (a, b), (c, d) = first.as_integer_ratio(), second.as_integer_ratio()
    top, bottom = tolerance.as_integer_ratio()
    return abs(a * d - c * b) * bottom <= top * b * d


def decimal(value: Fraction) -> Decimal:
    return PRECISE.divide(value.numerator, value.denominator)


def total(values: Iterable[Fraction]) -> Fraction:
    """The sum. It is exact, unless many unlike denominators would make it too long to compute."""
    found = Fraction(0)
    for value in values:
        found += value
        if found.denominator.bit_length() > BIT_LIMIT // 2:
            found = Fraction(decimal(found))
    return found


# Checking a lesson is mostly these four, and Fraction's own operators are slower.
def add(left: Fraction, right: Fraction) -> Fraction:
    (a, b), (c, d) = left.as_integer_ratio(), right.as_integer_ratio()
    return Fraction(a * d + c * b, b * d)


def subtract(left: Fraction, right: Fraction) -> Fraction:
    (a, b), (c, d) = left.as_integer_ratio(), right.as_integer_ratio()
    return Fraction(a * d - c * b, b * d)


def multiply(left: Fraction, right: Fraction) -> Fraction:
    (a, b), (c, d) = left.as_integer_ratio(), right.as_integer_ratio()
    return Fraction(a * c, b * d)


def divide(top: Fraction, bottom: Fraction) -> Fraction:
    (a, b), (c, d) = top.as_integer_ratio(), bottom.as_integer_ratio()
    if not c:
        raise Undefined("That divides by zero.")
    return Fraction(a * d, b * c)


def power(base: Fraction, exponent: Fraction) -> Fraction:
    if abs(exponent) > EXPONENT_LIMIT:
        raise FormulaError(f"That power is too large: exponents stop at ±{EXPONENT_LIMIT}.")
    if exponent < 0:
        return divide(Fraction(1), power(base, -exponent))
    if exponent.denominator == 1:
        return base**exponent.numerator
    if base < 0:
        raise Undefined("That takes a root of a negative number.")
    return Fraction(PRECISE.power(decimal(base), decimal(exponent)))


def square_root(value: Fraction) -> Fraction:
    if value < 0:
        raise Undefined("That takes a root of a negative number.")
    return Fraction(PRECISE.sqrt(decimal(value)))


def exp(value: Fraction) -> Fraction:
    if abs(value) > EXPONENT_LIMIT:
        raise FormulaError(f"That power is too large: exponents stop at ±{EXPONENT_LIMIT}.")
    return Fraction(PRECISE.exp(decimal(value)))


def ln(value: Fraction) -> Fraction:
    return Fraction(PRECISE.ln(_above_zero(value)))


def log10(value: Fraction) -> Fraction:
    return Fraction(PRECISE.log10(_above_zero(value)))


@lru_cache(4096)  # The search for slips takes the same logarithms many times.
def log2(value: Fraction) -> Fraction:
    return rounded(ln(value) / LN_2, 25)  # Rounded, so that log2(8) is exactly 3.


def _above_zero(value: Fraction) -> Decimal:
    if value <= 0:
        raise Undefined("A logarithm needs a number above 0.")
    return decimal(value)


FUNCTIONS: dict[str, Callable[[Fraction], Fraction]] = {
    "sqrt": square_root,
    "abs": abs,
    "exp": exp,
    "ln": ln,
    "log2": log2,
    "log10": log10,
}
ARITHMETIC: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": add,
    "−": subtract,
    "×": multiply,
    "÷": divide,
    "^": power,
}
