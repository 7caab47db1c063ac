"""Write rationals as people read them, without passing through floats."""

from fractions import Fraction

EXACT_PLACES = 6


def scaled(value: Fraction, places: int) -> int:
    """value × 10^places to the nearest integer, halves away from zero as taught at school."""
    top, bottom = value.as_integer_ratio()
    whole: int = (2 * abs(top) * 10**places + bottom) // (2 * bottom)
    return whole if top >= 0 else -whole


def rounded(value: Fraction, places: int) -> Fraction:
    return Fraction(scaled(value, places), 10**places)


def fixed(value: Fraction, places: int) -> str:
    if not places:
        return str(scaled(value, 0))
    whole = scaled(value, places)
    digits = str(whole).zfill(places + 1 + (whole < 0))
    return f"{digits[:-places]}.{digits[-places:]}"


def exact_places(value: Fraction, most: int = EXACT_PLACES) -> int | None:
    """The decimals that write the value exactly, or None if it needs more than `most`."""
    bottom = value.denominator
    if 10**most % bottom:
        return None
    places = 0
    while 10**places % bottom:
        places += 1
    return places


def plain(value: Fraction, figures: int = 4) -> str:
    """Exact where that is short, and otherwise to a few significant figures."""
    places = exact_places(value)
    if places == 0:
        return str(value.numerator)
    if places is None:
        top, bottom = value.as_integer_ratio()
        whole = abs(top) // bottom
        zeros = len(str(bottom // abs(top))) - 1
        places = max(figures - len(str(whole)), 1) if whole else figures + zeros
    return fixed(value, places)


def equals(value: Fraction) -> str:
    """`= 0.013` or `≈ 0.005333`: a result that says whether it is exact."""
    return f"{'≈' if exact_places(value) is None else '='} {plain(value)}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
