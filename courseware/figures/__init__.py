"""What a table or picture holds, apart from how it is drawn.

The terminal, plain text and SVG all draw these. Every figure has a `.table` of its numbers.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple


class Table(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    @property
    def table(self) -> "Table":
        return self


class Axis(NamedTuple):
    label: str
    log: bool = False
    names: Sequence[str] = ()  # For categories: the name at 0, at 1, and so on.


class Series(NamedTuple):
    name: str
    x: Sequence[float]
    y: Sequence[float]
    style: Literal["line", "step", "points", "bars"] = "line"
    low: Sequence[float] = ()  # With `high`, the spread around each y.
    high: Sequence[float] = ()
    colour: int | None = None  # Unless it is given, it goes by the series' place in its plot.


# The colours that mean the same in every plot.
TRAINING_COLOUR, HELD_OUT_COLOUR, TRUE_COLOUR, CV_COLOUR = 0, 1, 2, 4
OTHER_COLOURS = (3, 5, 2, 4, 0, 1)  # For models, and whatever else is none of those.
CLASS_COLOURS = (2, 3, 5, 4, 0, 1)  # Those of training and held-out rows come last.


def other_colour(index: int) -> int:
    return OTHER_COLOURS[index % len(OTHER_COLOURS)]


class Marker(NamedTuple):
    """A labelled vertical line."""

    label: str
    x: float


class Plot(NamedTuple):
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    table: Table
    markers: Sequence[Marker] = ()
    note: str = ""


class Bar(NamedTuple):
    name: str
    parts: Sequence[float]  # Laid end to end.
    label: str = ""


class Bars(NamedTuple):
    """Horizontal bars in named groups."""

    title: str
    parts: Sequence[str]
    groups: Mapping[str, Sequence[Bar]]
    table: Table
    note: str = ""
    one_scale: bool = False  # The groups measure the same thing, so they can be compared.
    colours: Mapping[str, int] = {}  # Of any part, or group, whose colour has a meaning.


class Node(NamedTuple):
    label: str
    detail: str = ""
    children: Sequence["Node"] = ()
    edge: str = ""  # Written on the branch that leads here.
    cut: bool = False  # A leaf that was a branch before pruning.


class Drawing(NamedTuple):
    """A tree."""

    title: str
    root: Node
    table: Table
    note: str = ""


class Stair(NamedTuple):
    alpha: Fraction  # Kept from this price up to the next stair's.
    leaves: int
    name: str
    detail: str = ""


class Staircase(NamedTuple):
    """Leaves kept against price. On a screen the price can be moved."""

    title: str
    stairs: Sequence[Stair]
    table: Table
    note: str = ""


class Dot(NamedTuple):
    x: int  # From 1.
    y: int
    label: int  # Its class: 0 or 1.


class Split(NamedTuple):
    node: str  # The leaf that it divides.
    axis: int  # 0 asks about x, and 1 about y.
    at: Fraction  # Half way between whole numbers. Points below it answer yes.


class Plane(NamedTuple):
    """Points of two classes, no two in one place, under a tree. See `figures.regions`."""

    title: str
    axes: Sequence[str]
    classes: Sequence[str]
    width: int
    height: int
    points: Sequence[Dot]
    table: Table
    held_out: Sequence[Dot] = ()
    splits: Sequence[Split] = ()
    cuts: Sequence[str] = ()  # Nodes that split, and have been made leaves again.
    note: str = ""


class Patch(NamedTuple):
    """The places above `low` and up to `high`, as (x, y). Either may be infinite."""

    low: tuple[float, float]
    high: tuple[float, float]
    label: int  # The class that is predicted there.


class Scatter(NamedTuple):
    """Measured rows on two features, over patches that cover the plane."""

    title: str
    x: Axis
    y: Axis
    classes: Sequence[str]
    points: Sequence[tuple[float, float]]
    labels: Sequence[int]  # The class of each point.
    patches: Sequence[Patch]
    within: Sequence[int]  # The patch that holds each point.
    table: Table
    note: str = ""


class ScoreLine(NamedTuple):
    name: str
    error: Fraction
    leaves: int


class ScoreLines(NamedTuple):
    """Error + α × leaves against α, for each subtree. The stairs say which is least."""

    title: str
    stairs: Sequence[Stair]
    lines: Sequence[ScoreLine]
    table: Table
    note: str = ""


class Frames(NamedTuple):
    """A picture for each stair. The price says which is on show."""

    title: str
    stairs: Sequence[Stair]
    frames: Sequence[Drawing | Plane]
    table: Table
    note: str = ""


Priced = Staircase | ScoreLines | Frames  # On one screen, these all follow the same α.
Figure = Table | Plot | Bars | Drawing | Plane | Scatter | Priced


class Knob(NamedTuple):
    name: str
    label: str
    values: Sequence[str]
    start: str


# Told the share of the work that is done. It cancels the work by raising.
Progress = Callable[[float], None]


class Live(NamedTuple):
    """An experiment: figures that take time to compute and that change with its knobs."""

    title: str
    knobs: Sequence[Knob]
    run: Callable[[Mapping[str, str], Progress], Sequence[Figure]]
    note: str = ""
