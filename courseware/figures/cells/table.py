"""A table in terminal cells. Text wraps, and columns that do not fit continue below."""

from itertools import zip_longest

from courseware.figures import Table
from courseware.figures.cells.canvas import Line, Role, Span
from courseware.figures.letters import all_numbers, one_line, pad, width_of, wrap

GAP = "  "
Column = list[str]  # Its heading first.


def draw_table(table: Table, width: int) -> list[Line]:
    cells = zip_longest(table.columns, *table.rows, fillvalue="")
    columns = [list(map(one_line, column)) for column in cells]
    wanted = [max(map(width_of, column)) for column in columns]
    if _span(wanted) <= width:
        return _block(columns, wanted)
    least = [min(_longest_word(column), max(width // 2 - 1, 1)) for column in columns]
    blocks = [[0]]
    for index in range(1, len(columns)):
        if len(blocks[-1]) > 1 and _span([least[i] for i in (*blocks[-1], index)]) > width:
            blocks.append([0])  # The first column names the rows, so each block repeats it.
        blocks[-1].append(index)
    lines: list[Line] = []
    for block in blocks:
        sizes = _grow([least[i] for i in block], [wanted[i] for i in block], width)
        lines += [[], *_block([columns[i] for i in block], sizes)]
    return lines[1:]


def is_rule(line: Line) -> bool:
    """Whether this is the line under a table's headings."""
    return any(span.role == "dim" for span in line)


def _span(sizes: list[int]) -> int:
    return sum(sizes) + len(GAP) * max(len(sizes) - 1, 0)


def _longest_word(column: Column) -> int:
    body = column[1:] if all_numbers(column[1:]) else " ".join(column[1:]).split()
    return max(map(width_of, [*column[0].split(), *body]), default=0)


def _grow(sizes: list[int], wanted: list[int], width: int) -> list[int]:
    """Share out the spare cells, to the narrowest column that wants one first."""
    for _ in range(width - _span(sizes)):
        if short := [index for index, size in enumerate(sizes) if size < wanted[index]]:
            sizes[min(short, key=sizes.__getitem__)] += 1
    return sizes


def _block(columns: list[Column], sizes: list[int]) -> list[Line]:
    if not columns:
        return []
    rights = [all_numbers(column[1:]) for column in columns]

    def row_lines(row: tuple[str, ...], role: Role) -> list[Line]:
        wrapped = zip_longest(*map(wrap, row, sizes), fillvalue="")
        return [
            [Span(GAP.join(map(padded, part, sizes, rights)).rstrip(), role)] for part in wrapped
        ]

    def padded(text: str, size: int, right: bool) -> str:
        return pad(text, size, right=right)

    heading, *rows = zip(*columns, strict=True)
    lines = [*row_lines(heading, "strong"), [Span("─" * _span(sizes), "dim")]]
    for row in rows:
        lines += row_lines(row, "plain")
    return lines
