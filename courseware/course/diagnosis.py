"""Match a wrong number against slips, at the precision that it was typed with."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import trunc
from operator import itemgetter

from courseware.arithmetic.display import exact_places, scaled
from courseware.arithmetic.operations import within
from courseware.arithmetic.typed import Reading
from courseware.course.quantities.base import Slip, long_shots, quotients
from courseware.markup.rich import restored, with_stand_ins

Candidates = Iterable[tuple[Slip, Fraction]]

SIGN = Slip("sign", "The sign is reversed. Which value should be taken from which?")
PERCENT = Slip(
    "percentage-points", "That is on the scale of percentages. Is a percentage asked for here?"
)
PROPORTION = Slip("scale", "That is on the scale of a proportion. Which unit is asked for?")
SCALE = Slip("scale", "The decimal point has moved. Roughly how large should the result be?")
INVERTED = Slip("inverted", "That is upside down. What should be divided by what?")
COMPLEMENT = Slip("complement", "That is the rest of the whole. Which part is asked for?", True)
FACTOR = Slip("factor-of-two", "That is out by a simple factor. What was counted twice?")
TRANSPOSED = Slip(
    "transposed", "Two digits seem to have changed places. Did you copy it right?", True
)
OTHER_BOX = Slip("other-box", "That answers a different question. What does this one ask for?")
COARSE = Slip("early-rounding", "That is rounded too far. What do you get with more decimals?")
TELLING = {PERCENT, PROPORTION, SCALE, INVERTED}  # These lead from any size of guess to the key.

PLACES = 15  # Roots and logarithms differ in their last digits.
EXACT = Fraction(1, 10**PLACES)
# The larger the digits typed, read as a whole number, the less likely a match is to be chance.
SOME_DIGITS = 10  # Enough to show a common slip, rounded.
MORE_DIGITS = 30  # Enough for a rare slip rounded, or a common one cut short.
SURE_DIGITS = 100  # Enough for a long shot, and to name a rare slip without a "perhaps".
_SECOND = itemgetter(1)


def general_slips(key: Fraction, in_percent: bool) -> list[tuple[Slip, Fraction]]:
    """The slips that any number can suffer.

    Naming one tells how to turn the answer into the key, so none is named for a one-digit guess.
    """
    whole = 100 if in_percent else 1
    rescaled = [
        (SCALE if in_percent else PERCENT, key * 100),
        (PROPORTION if in_percent else SCALE, key / 100),
        *((SCALE, key * Fraction(10) ** power) for power in (1, -1, 3, -3)),
        *quotients([(INVERTED, 1, key)]),
    ]
    slips = [
        (SIGN, -key),
        *((slip, value) for slip, value in rescaled if not _has_one_figure(value)),
        *([(COMPLEMENT, whole - key)] if 0 < key < whole else []),
        *long_shots([(INVERTED, 1, 100 * key), (FACTOR, key * 2, 1), (FACTOR, key, 2)]),
    ]
    return [(slip, value) for slip, value in slips if not is_digit(value)]


def is_digit(value: Fraction) -> bool:
    return value.denominator == 1 and abs(value.numerator) < 10


def _has_one_figure(value: Fraction) -> bool:
    """Whether it is one digit with only zeros around it, as 0.004 and 400 are."""
    places = exact_places(value, PLACES)
    return places is not None and len(str(abs(scaled(value, places))).strip("0")) == 1


def doubled(slips: Candidates) -> Iterator[tuple[Slip, Fraction]]:
    """Each slip with a second on top: its sign reversed, in percent, or upside down."""
    for slip, value in slips:
        if value and not slip.rare:
            yield from long_shots([(slip, -value, 1), (slip, value * 100, 1), (slip, 1, value)])


class SlipIndex:
    """A task's slips, so that an answer is compared only with the few that it could match."""

    def __init__(self, candidates: Candidates) -> None:
        self._candidates = list(candidates)
        self._order = sorted(enumerate(in_exact_units(x) for _, x in self._candidates), key=_SECOND)

    def near(self, reading: Reading) -> Candidates:
        """The slips within one last digit of the answer, and perhaps others, likeliest first."""
        typed, places = reading
        at, reach = (
            in_exact_units(typed),
            2 + (0 if places is None else 10 ** max(PLACES - places, 0)),
        )
        start = bisect_left(self._order, at - reach, key=_SECOND)
        near = self._order[start : bisect_right(self._order, at + reach, key=_SECOND)]
        return [self._candidates[index] for index, _ in sorted(near)]


def in_exact_units(value: Fraction) -> int:
    """The value in units of EXACT, rounded down."""
    top, bottom = value.as_integer_ratio()
    whole: int = top * 10**PLACES // bottom
    return whole


def diagnose(reading: Reading, key: Fraction, candidates: Candidates) -> Slip | None:
    """The slip behind an answer. An exact match beats a rounded one, then the earliest wins."""
    typed, places = reading
    rounded = None
    unit = Fraction(10) ** -(places or 0)
    digits = abs(int(typed / unit)) if places is not None else 0
    if (
        digits
        and key.denominator > 1
        and (within(typed, key, unit / 2) or _cut(key, unit) == typed)
    ):
        rounded = COARSE
    weak = places is not None and digits < SURE_DIGITS and _plausible(typed, key)
    for slip, value in candidates:
        if (slip.long_shot and weak) or (slip in TELLING and _has_one_figure(typed)):
            continue
        if within(typed, value, EXACT):
            if not (slip.rare and rounded is COARSE):
                return _worded(slip, weak)
        elif not rounded and digits and within(typed, value, unit):
            rounded = slip if _shows(value, typed, unit, digits, slip.rare) else None
    if rounded:
        return _worded(rounded, weak)
    return TRANSPOSED if _transposed(digits, key / unit) else None


def _plausible(typed: Fraction, key: Fraction) -> bool:
    """Whether a guess or a miscount could land here: the key's sign, and within tenfold of it."""
    return not key or 1 <= 10 * typed / key <= 100


def _worded(slip: Slip, weak: bool) -> Slip:
    if not (slip.rare and weak):
        return slip
    said = with_stand_ins(slip.feedback)
    return slip._replace(feedback=restored(f"Perhaps {said[0].lower()}{said[1:]}", slip.feedback))


def _cut(value: Fraction, unit: Fraction) -> Fraction:
    return trunc(value / unit) * unit


def _shows(value: Fraction, typed: Fraction, unit: Fraction, digits: int, rare: bool) -> bool:
    """Whether typed is value, rounded or cut short. Few digits are weak evidence."""
    if digits < MORE_DIGITS:
        reach = unit / 2 if digits >= SOME_DIGITS else min(unit / 2, abs(value) / 12)
        return not rare and within(typed, value, reach)
    return within(typed, value, unit / 2) or (not rare and _cut(value, unit) == typed)


def _transposed(digits: int, key: Fraction) -> bool:
    typed, right = str(digits), str(abs(round(key)))
    swaps = (right[:i] + right[i + 1] + right[i] + right[i + 2 :] for i in range(len(right) - 1))
    return typed != right and typed in swaps
