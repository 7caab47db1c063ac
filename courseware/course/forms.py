"""The ways in which a task is answered. A form holds no key.

Front ends and exports `match` on these and end with `assert_never`, so that mypy lists every
place that a new form needs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from courseware.arithmetic.display import exact_places, fixed, plain
from courseware.course.values import listed
from courseware.figures.boards import Board


class Option(NamedTuple):
    id: str  # What an answer names.
    text: str


@dataclass(frozen=True)
class NumberForm:
    unit: str
    tolerance: Fraction
    relative: bool = False  # The tolerance is a share of the key, so its width is kept secret.

    @property
    def margin(self) -> str:
        """Such as "0.05" or "1%"."""
        return f"{plain(100 * self.tolerance)}%" if self.relative else plain(self.tolerance)

    @property
    def precision(self) -> str:
        """Such as "in km/h, within 0.05"."""
        within = f"within {self.margin}{' of the answer' if self.relative else ''}"
        close = within if self.tolerance else "exact"
        return f"in {self.unit}, {close}" if self.unit else close

    @property
    def instructions(self) -> str:
        return f"A number or arithmetic, {self.precision}."

    def echo(self, value: Fraction) -> str:
        """A number as it was read, with its unit."""
        places = exact_places(value, 12)
        text = f"≈ {plain(value, 6)}" if places is None else fixed(value, places)
        return f"{text} {self.unit}".strip()


@dataclass(frozen=True)
class WordForm:
    @property
    def instructions(self) -> str:
        return "A word or short phrase. Case and spacing do not matter."


@dataclass(frozen=True)
class PickForm:
    options: tuple[Option, ...]
    several: bool = False

    @property
    def instructions(self) -> str:
        start = "A list of all that apply, from" if self.several else "One of"
        return f"{start} {_ids(self.options, 'or')}."


@dataclass(frozen=True)
class GridForm:
    """One option for each column."""

    options: tuple[Option, ...]
    columns: tuple[str, ...]  # The headings.
    each: str  # What the lesson calls the item that a column is about,
    items: tuple[str, ...]  # and those items.

    @property
    def instructions(self) -> str:
        return f"A list with {_ids(self.options, 'or')} for each of: {'; '.join(self.columns)}."


@dataclass(frozen=True)
class OrderForm:
    options: tuple[Option, ...]

    @property
    def instructions(self) -> str:
        return f"A list, in order, of {_ids(self.options, 'and')}."


@dataclass(frozen=True)
class TextForm:
    @property
    def instructions(self) -> str:
        return "Your own words. They are kept, and not marked."


@dataclass(frozen=True)
class BoardForm:
    """A picture to change by hand. The board reads and writes its states as text."""

    board: Board

    @property
    def instructions(self) -> str:
        return self.board.instructions


class Stub(NamedTuple):
    """A function, as the starter file has it."""

    name: str
    parameters: Sequence[str]  # Such as "x" or "size=1".
    about: str

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"


class Curve(NamedTuple):
    """A line that the learner's code adds to a plot: at each x, the median result of its calls."""

    x: Sequence[int]  # For each call.
    calls: str


@dataclass(frozen=True)
class CodeForm:
    """A function to write. `course.calls` reads the calls, and `course.runs` writes the answer."""

    lesson: str
    stub: Stub
    starter: tuple[Stub, ...]  # All the lesson's functions.
    calls: str
    stamp: str
    curve: Curve | None = None

    @property
    def instructions(self) -> str:
        return (
            f"Python code. Run `courseware code {self.lesson}`, with --variant if you have one. It "
            "writes a starter file, and saves the results for `courseware answers` to hand in."
        )

    @property
    def as_essay(self) -> str:
        """For a system that runs no code."""
        return f"Paste your Python function {self.stub.signature}."


Form = NumberForm | WordForm | PickForm | GridForm | OrderForm | TextForm | BoardForm | CodeForm


def _ids(options: tuple[Option, ...], conjunction: str) -> str:
    return listed((option.id for option in options), conjunction)
