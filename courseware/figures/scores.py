"""The lines R + α × leaves, placed on their axes."""

from fractions import Fraction
from typing import NamedTuple

from courseware.figures import ScoreLine, ScoreLines
from courseware.figures.scales import Point, Scale, fit
from courseware.figures.stairs import index_at

MOST = 8  # Lines. Of more, only those nearest to the one that is kept are drawn.
SCORE = "R + α × leaves"


class Traces(NamedTuple):
    lines: list[tuple[ScoreLine, list[Point]]]  # Each ends where it leaves the picture.
    envelope: list[Point]


def score(line: ScoreLine, alpha: Fraction) -> Fraction:
    return line.error + alpha * line.leaves


def least_score(figure: ScoreLines, alpha: Fraction) -> Fraction:
    return min((score(line, alpha) for line in figure.lines), default=Fraction(0))


def score_scale(figure: ScoreLines, x: Scale, length: int, gap: int) -> Scale:
    """From the least error to a little above the envelope's end."""
    low, high = (float(least_score(figure, Fraction(price))) for price in (0, x.high))
    return fit([low, high + (high - low) / 8], length, gap)


def lines_on_show(figure: ScoreLines, alpha: Fraction | None) -> list[ScoreLine]:
    start = index_at(figure, alpha or Fraction(0)) - MOST // 2
    return [*figure.lines[max(min(start, len(figure.lines) - MOST), 0) :][:MOST]]


def traces(figure: ScoreLines, alpha: Fraction | None, x: Scale, y: Scale, samples: int) -> Traces:
    """Sampled evenly along the axis, since on a log scale the lines curve."""
    places = [x.length * step / samples for step in range(samples + 1)]
    prices = [0, *map(x.value, places[1:])]

    def trace(scores: list[float]) -> list[Point]:
        pairs = zip(places, scores, strict=True)
        return [(across, y.place(each)) for across, each in pairs if each <= y.high]

    terms = [(float(line.error), line.leaves) for line in figure.lines]
    least = [min((error + price * size for error, size in terms), default=0) for price in prices]
    return Traces(
        [
            (line, trace([float(line.error) + price * line.leaves for price in prices]))
            for line in lines_on_show(figure, alpha)
        ],
        trace(least),
    )
