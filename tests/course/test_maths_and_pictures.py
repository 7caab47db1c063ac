import json
import subprocess
import sys

import pytest
from PIL import Image

from courseware.authoring.checking import check_file
from courseware.course.loading import load_lesson
from courseware.course.variants import Poser
from courseware.grading.marking import mark_one
from courseware.markup.html import inline
from courseware.view.data import as_data, from_data
from courseware.view.page import Brief
from courseware.view.prose import paragraphs
from tests.illustrated import LESSON, SVG, write_lesson
from tests.samples import lesson_with, pose

PLAIN = lesson_with('kind = "number"\nkey = "a / (a + b + 6)"', values="a = 6\nb = 4\nc = -3")


def with_brief(brief):
    return PLAIN.replace('"Brief."', f"'''\nFirst.\n{brief}'''")


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (r"$\frac{a}{b} = \frac{\var{a}}{\var{b:.1f}}$", "a/b = 6/4.0"),
        (r"$x^\var{a + b}$, $\var{c}^2$, $\text{of \var{a:%}}$", "x¹⁰, (−3)², of 600%"),
        ("CO$_2$, the $k$th", "CO₂, the kth"),
        ("$5 or $10", "$5 or $10"),
        ("${a}-${b}", "$6-$4"),
        ("{a}$-{b}$", "6$-4$"),
        ("${a} each, in US$", "$6 each, in US$"),
        ("Cost ($) and price ($)", "Cost ($) and price ($)"),
        ("$5 for $x_1$", "$5 for x₁"),
        ("Rated $$ or $$$", "Rated $$ or $$$"),
        (r"\$x_1\$ and `$x_1$`", "$x_1$ and `$x_1$`"),
        ("{'$x_1$'} {'![a](b.png)'}", "$x_1$ ![a](b.png)"),
    ],
)
def test_how_text_reads(written, read):
    problem = pose(with_brief(written))
    assert problem.text(problem.lesson.brief) == f"First.\n{read}"


@pytest.mark.parametrize(
    ("written", "said"),
    [
        (r"$\fraq{a}{b}$", r"\fraq is not known"),
        (r"$\href{https://example.org}{x}$", r"\href is not known"),
        (r"$x = {a}$", r"write \var{a}"),
        (r"\frac{a}{b}", "outside any maths"),
        (r"$ \alpha $", "outside any maths"),
        ("![](dot.svg)", "has no description"),
        ("![A](gone.png)", "no such file"),
        ("![A](https://example.org/a.png)", "Nothing is fetched"),
        ("![A](../outside.png)", "folder or below"),
        ("![A](link.png)", "leads out"),
        ("![A](a.gif)", ".png, .jpg or .svg"),
        ("![A](large.png)", "at most 1 MB"),
        ("![A](wide.png)", "million pixels"),
        ("![A](cut.png)", "no whole PNG"),
    ],
)
def test_check_names_a_fault_at_its_line(tmp_path, written, said):
    (folder := tmp_path / "lesson").mkdir()
    path = write_lesson(folder, text := with_brief(written))
    picture = (folder / "figures" / "tree.png").read_bytes()
    (tmp_path / "outside.png").write_bytes(picture)
    (folder / "link.png").symlink_to(tmp_path / "outside.png")
    (folder / "large.png").write_bytes(picture + bytes(10**6))
    (folder / "cut.png").write_bytes(picture[:200])
    Image.new("1", (6000, 5000)).save(folder / "wide.png")
    (fault,) = check_file(path, 1)
    assert said in fault.message
    assert written in text.split("\n")[fault.line - 1]


@pytest.mark.parametrize(
    ("inside", "usable"),
    [
        ('<use href="#a" style="fill:url(#b)"/><text>url(x)</text>', True),
        ("<script>1</script>", False),
        ('<g onload="1"/>', False),
        ('<image href="a.png"/>', False),
        ('<a><set attributeName="href" to="b"/></a>', False),
        ("<style>@im<!-- -->port 'a.css';</style>", False),
        ('<g fill="url(a.svg#b)"/>', False),
        ("<foreignObject/>", False),
        ("<g>", False),
    ],
)
def test_an_svg_runs_and_fetches_nothing(tmp_path, inside, usable):
    path = write_lesson(tmp_path, with_brief("![A dot](dot.svg)"))
    (tmp_path / "dot.svg").write_text(SVG.format(inside))
    assert isinstance(load_lesson(path).pictures["dot.svg"], str) == usable


@pytest.mark.parametrize("latex", [r"\frac12", r"\alpha", r"\nu", r"a \neq b", r"\tan x", r"\xi"])
def test_check_names_latex_between_double_quotes(tmp_path, latex):
    (fault,) = check_file(write_lesson(tmp_path, PLAIN.replace("Brief.", f"${latex}$")), 1)
    assert (fault.line, "single quotes" in fault.message) == (5, True)


@pytest.mark.parametrize("maths", [r"\var{q1}", r"p\approx0.375", r"\frac{3}{8}", r"37.5\%"])
def test_a_key_in_maths_is_a_leak(tmp_path, maths):
    (fault,) = check_file(write_lesson(tmp_path, with_brief(f"So ${maths}$.")), 1)
    assert "the key of q1" in fault.message


def test_a_view_carries_maths_and_pictures_as_data(tmp_path):
    path = write_lesson(tmp_path)
    assert check_file(path, 20) == []
    problem = Poser(load_lesson(path)).pose(None)
    data = json.loads(json.dumps(as_data(view := Brief(problem.text(problem.lesson.brief), ()))))
    assert "p̂ = 3/8" in data["text"]
    assert from_data(Brief, data).text.pieces == view.text.pieces
    assert [each.text.strip() for each in paragraphs(view.text) if each.spans] == [
        "It costs $5 or $10, or $3-$8. The word is $y$. With a*b*c and x₁:",
        "p̂ = 3/8, H = −∑ᵢ₌₁ⁿ pᵢ log₂ pᵢ",
        "[Picture: A tree with 3 leaves]",
        "[Picture: A dot]",
    ]


def test_a_value_is_never_markdown():
    value = "**a** [b](https://example.org) `c` &lt;"
    text = with_brief("{word} {'**so**' if a > b else ''}").replace("c = -3", f'word = "{value!r}"')
    problem = pose(text)
    assert paragraphs(problem.text(problem.lesson.brief))[0].text == f"First. {value} so"


def test_a_learners_text_never_becomes_maths():
    question = pose(LESSON).questions["set"]
    assert "<msup>" in inline(question.options["$z^2$"])
    assert "<" not in inline(mark_one(question, "$q^2$ \ufffc0\ufffc <b>").feedback)


def test_the_first_lesson_is_read_with_no_maths_library():
    code = (
        "import sys; from courseware.cli import main; main(['show', 'cost-complexity']);"
        "assert not {'latex2mathml', 'PIL'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")
    assert (done.returncode, "R_α(T) = R(T) + α × leaves(T)" in done.stdout) == (0, True)
