import csv
import io
from xml.etree.ElementTree import fromstring

import pytest

from courseware.figures import Table
from courseware.figures.html import as_html
from courseware.figures.svg import as_svg
from courseware.figures.text import as_csv, as_text, guard_cell
from tests.figures import samples


def test_text_has_the_title_the_figure_and_the_note():
    lines = as_text(samples.TABLE).splitlines()
    assert [lines[0], lines[-1]] == ["Nested subtrees", "Illustrative numbers."]
    assert lines[3].split() == ["T0", "8", "0.150"]


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-1+2", "@SUM(A1)", "\t=1", " =1", "-inf"])
def test_formulas_become_text(cell):
    assert guard_cell(cell) == f"'{cell}"


@pytest.mark.parametrize("cell", ["-0.5", "+3", "-1e-3", "-2%", "Ada", "", "a=b"])
def test_numbers_and_words_are_left_alone(cell):
    assert guard_cell(cell) == cell


def test_csv_reads_back():
    written = as_csv(Table("", ["=a", "b"], [['x,"y"\nz', "-1"]]))
    assert list(csv.reader(io.StringIO(written))) == [["'=a", "b"], ['x,"y"\nz', "-1"]]


def test_histogram_bars_are_in_proportion():
    heights = [
        float(r.get("height"))
        for r in fromstring(as_svg(samples.HISTOGRAM)).iterfind(".//{*}g/{*}rect")
    ]
    assert [height / heights[0] for height in heights] == pytest.approx([1, 0, 9, 23, 14], rel=0.01)


def test_svg_series_differ_without_colour():
    lines = fromstring(as_svg(samples.SWEEP)).iterfind(".//{*}polyline[@stroke-width='2']")
    assert len({line.get("stroke-dasharray") for line in lines}) == 2


def test_html_holds_a_table_or_a_picture_between_caption_and_note():
    table, plot = (fromstring(as_html(figure)) for figure in (samples.TABLE, samples.LEARNING))
    assert [part.tag for part in table] == ["figcaption", "table", "p"]
    assert [cell.text for cell in table.iter("td")][:3] == ["T0", "8", "0.150"]
    assert plot[1].tag.endswith("svg")
    assert {"pruned", "training rows (log scale)", "1000"} <= set(plot[1].itertext())
