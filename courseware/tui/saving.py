"""Save a figure to hand in."""

import re
from itertools import count
from pathlib import Path

from courseware.figures import Figure
from courseware.figures.svg import as_svg
from courseware.figures.text import as_csv
from courseware.files.writing import replacing


def save_figure(figure: Figure, folder: Path) -> tuple[Path, Path]:
    """Write the picture as SVG and its numbers as CSV, under a name that is not taken."""
    stem = "-".join(re.findall(r"[^\W_]+", figure.title.lower()))[:60] or "figure"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    pairs = ((folder / f"{name}.svg", folder / f"{name}.csv") for name in names)
    svg, csv = next(pair for pair in pairs if not any(p.exists() or p.is_symlink() for p in pair))
    with replacing(svg) as picture, replacing(csv) as numbers:
        picture.write(as_svg(figure).encode())
        numbers.write(as_csv(figure.table).encode("utf-8-sig"))
    return svg, csv
