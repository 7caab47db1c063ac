"""The axes of a staircase, and the round prices that move along it."""

from bisect import bisect_left, bisect_right
from fractions import Fraction
from math import ceil, floor, log10
from operator import attrgetter

from courseware.arithmetic.display import plain
from courseware.figures import Priced, ScoreLines, Stair
from courseware.figures.layout import leaves_text
from courseware.figures.scales import Scale, fit, short

FEW = 6  # Up to this many stairs, the ticks are their own prices and sizes.
SCORE_MARGIN = 8  # Columns for the labels of scores.
ALPHA = attrgetter("alpha")


def stair_at(figure: Priced, alpha: Fraction) -> Stair:
    """The stair kept at this price. At a tie it is the smaller tree."""
    return figure.stairs[index_at(figure, alpha)]


def index_at(figure: Priced, alpha: Fraction) -> int:
    return max(bisect_right(figure.stairs, alpha, key=ALPHA) - 1, 0)


def reading(figure: Priced, alpha: Fraction) -> str:
    """What this price keeps, in words."""
    stair = stair_at(figure, alpha)
    kept = dict.fromkeys(filter(None, [stair.name, leaves_text(stair.leaves), stair.detail]))
    return ", ".join(kept)


def price_scale(figure: Priced, length: int, gap: int) -> Scale:
    """From 0 to past the last stair; logarithmic if the first stairs would be crushed."""
    stairs = figure.stairs
    first = next((float(stair.alpha) for stair in stairs if stair.alpha > 0), 1.0)
    last = max(float(stairs[-1].alpha), first) if stairs else first
    straight = isinstance(figure, ScoreLines) and len(stairs) <= 2 * FEW
    if last > 6 * first and not straight:
        scale = fit([0, first / 1.2, last * (last / first) ** 0.2], length, gap, log=True)
    else:
        scale = fit([0, last * 1.25], length, gap)
    if len(stairs) > FEW:
        return scale
    prices = [(float(stair.alpha), plain(stair.alpha, 2)) for stair in stairs]
    return scale._replace(ticks=prices)


def leaves_scale(figure: Priced, length: int, gap: int) -> Scale:
    sizes = [stair.leaves for stair in figure.stairs] or [1]
    low, high = min(sizes), max(sizes)
    if len(sizes) > FEW or low == high:
        return fit([0 if low == high else low, high], length, gap, log=high > 30 * low)
    ticks = [(size, short(size)) for size in sizes]
    return Scale(low, high, max(length, 1), ticks, log=high > 30 * low > 0)


def columns(figure: Priced, width: int) -> tuple[int, Scale]:
    """In a terminal of this width: the column of price 0, and the scale from there on."""
    left = len(str(max((stair.leaves for stair in figure.stairs), default=1))) + 2
    if isinstance(figure, ScoreLines):
        left = SCORE_MARGIN
    return left, price_scale(figure, width - left - 1, gap=9)


def price_at(figure: Priced, column: int, width: int) -> Fraction:
    """The roundest price in a column of the drawn staircase, as for a mouse click."""
    left, scale = columns(figure, width)
    return _price(scale, column - left)


def nudge(figure: Priced, alpha: Fraction, steps: int, width: int) -> Fraction:
    """Move to a round price a column away, or less far if that would skip a stair."""
    stairs = figure.stairs
    _, scale = columns(figure, width)
    for _ in range(abs(steps)):
        place = round(scale.place(float(alpha)))
        if steps > 0:
            alpha, before = max(_price(scale, place + 1), alpha), alpha
            near = bisect_right(stairs, before, key=ALPHA)
            if place == scale.length and near < len(stairs):
                alpha = max(alpha, stairs[near].alpha)
            if near + 1 < len(stairs) and alpha >= stairs[near + 1].alpha:
                alpha = roundest(stairs[near].alpha, stairs[near + 1].alpha)
        else:
            start = stair_at(figure, alpha).alpha if stairs else alpha
            near = bisect_left(stairs, start, key=ALPHA) - 1
            alpha = _price(scale, place - 1)
            if near >= 0 and alpha < stairs[near].alpha:
                alpha = roundest(stairs[near].alpha, start)
    return alpha


def _price(scale: Scale, place: int) -> Fraction:
    place = min(place, scale.length)
    if place <= 0:
        return Fraction(0)
    return roundest(Fraction(scale.value(place - 0.49)), Fraction(scale.value(place + 0.49)))


def roundest(low: Fraction, high: Fraction) -> Fraction:
    """The decimal of fewest digits from `low` up to, but not including, `high`."""
    if high <= low:
        return low
    unit = Fraction(10) ** floor(log10(high) + 1)
    while True:
        for step in (unit, unit / 2):
            if (price := ceil(low / step) * step) < high:
                return price
        unit /= 10
