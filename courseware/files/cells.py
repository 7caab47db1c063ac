"""The rows of a sheet, and what a cell's text alone does not tell."""

from collections.abc import Iterable

Row = tuple[int, list[str]]  # Its line in the file, and its trimmed cells.


class Uncalculated(str):
    """A formula whose result the workbook does not hold. As text it is empty."""


class Unformatted(str):
    """A number whose format cannot be read, so that 0.28 may have been shown as 28%."""


class BrokenRow(list[str]):
    """The cells of a line that cannot be trusted, as when its quotes do not pair up."""

    def __init__(self, cells: Iterable[str], message: str) -> None:
        super().__init__(cells)
        self.message = message
