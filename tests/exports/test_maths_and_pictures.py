import html
import re
from base64 import b64decode
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup

from courseware.cli import main
from tests.illustrated import LESSON, write_lesson


@pytest.fixture
def export(tmp_path):
    def run(target, text=LESSON):
        output, lesson = tmp_path / "output", write_lesson(tmp_path, text)
        options = ["--to", "worksheet", "--key", str(key := tmp_path / "key")]
        options = options if target == "key" else ["--to", target]
        if main(["export", str(lesson), "--output", str(output), *options]) == 0:
            return key if target == "key" else output

    return run


@pytest.mark.parametrize(("target", "fractions", "pictures"), [("worksheet", 2, 3), ("key", 2, 2)])
def test_a_page_has_mathml_and_its_pictures(export, target, fractions, pictures):
    page = BeautifulSoup(export(target).read_text("utf-8"), "html.parser")
    assert (len(page("mfrac")), len(page("img"))) == (fractions, pictures)
    assert all(img["alt"] and img["src"].startswith("data:image/") for img in page("img"))
    assert page.select("h2 mover")
    assert "\\" not in page.body.text


def test_moodle_has_its_delimiters_and_files(export, tmp_path):
    body = fromstring(export("moodle").read_bytes()).find("question[@type='cloze']/questiontext")
    text = body.findtext("text")
    gaps = re.findall(r"\{\d+:(\w+):([^{}]*)\}", text)
    assert text.count("{") == text.count("}") == len(gaps) == 5
    assert r"\(\frac{k}{n}\)" in html.unescape(text)
    assert r"$$\hat{p} = \frac{{3}}{{8}}" in html.unescape(text)
    # Moodle decodes a gap once. Its filter must find the delimiters in what is left.
    options = html.unescape(gaps[1][1]).replace("\\#", "#")
    assert options.startswith(r"=\(\&#123;x_&#123;1&#125;\&#125;\)~%0%\(z^2\)")
    assert "u²" in gaps[2][1]
    files = {file.get("name"): b64decode(file.text) for file in body.findall("file")}
    assert set(re.findall(r'@@PLUGINFILE@@/([^"]+)', text)) == set(files)
    assert (tmp_path / "figures" / "tree.png").read_bytes() in files.values()


def test_canvas_has_its_delimiters_and_files(export):
    with ZipFile(export("canvas")) as package:
        names = package.namelist()
        quiz = fromstring(package.read(next(x for x in names if re.fullmatch(r"(\w+)/\1.xml", x))))
    text = "\n".join(quiz.itertext())
    for maths in (r"\(\frac{k}{n}\)", r"\(\{x_{1}\}\)", r"\(\sqrt[3]{q}\)", "u²"):
        assert maths in text
    linked = set(re.findall(r'src="%24IMS-CC-FILEBASE%24/([^"]+)"', text))
    assert (len(linked), linked <= set(names), "data:" in text) == (2, True, False)


def test_an_autograder_holds_the_pictures(export):
    with ZipFile(export("gradescope")) as package:
        assert {"lesson/figures/tree.png", "lesson/dot.svg"} <= set(package.namelist())


@pytest.mark.parametrize("change", [("dot.svg", "gone.svg"), (r"\quad", r"\href{a}{b}")])
def test_a_fault_stops_an_export(export, change):
    assert export("moodle", LESSON.replace(*change)) is None
