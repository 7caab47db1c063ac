import subprocess
import sys
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jinja2 import UndefinedError
from markupsafe import Markup

from courseware.markup.pages import environment
from courseware.markup.xml import FORBIDDEN, element, tags


def test_text_is_escaped_and_markup_is_not():
    inner = element("b", class_="x", font_size=1.5, left_out=None)
    assert element("a", "1 < 2", inner) == '<a>1 &lt; 2<b class="x" font-size="1.5"/></a>'
    assert fromstring(element("a", str(inner))).text == inner
    assert element("td", "") == "<td></td>"
    assert tags("a", name='"') == ('<a name="&quot;">', "</a>")


def test_what_xml_cannot_hold_is_dropped():
    assert element("a", "x\0\x1b\ud800\uffff\ny", b="\x0bz") == '<a b="z">x\ny</a>'


@settings(derandomize=True, max_examples=200)
@given(st.text(st.characters(exclude_characters="\r") | st.sampled_from("<>&\"']\n\t\0")))
def test_any_text_is_read_back(text):
    read = fromstring(element("a", text, b=text))
    assert (read.text or "") == read.get("b") == FORBIDDEN.sub("", text)


def test_a_template_shows_text_as_text():
    template = environment.from_string("{{ text }} {{ markup }} {{ error }}")
    page = template.render(text="<b>\x1b\u202e", markup=Markup("<i>\n"), error=OSError("\0"))
    assert page == "&lt;b&gt;\\x1b\\u202e <i>\n \\x00"


def test_an_undefined_name_is_an_error():
    with pytest.raises(UndefinedError):
        environment.from_string("{{ missing }}").render()


def test_the_shell_has_a_policy_and_the_base_style():
    page = environment.from_string(
        '{% extends "markup/page.html" %}{% block title %}{{ name }}{% endblock %}'
        "{% block body %}<p>Hello</p>{% endblock %}"
    ).render(name="</title>")
    assert page.startswith("<!doctype html>\n")
    assert page.endswith("<p>Hello</p>\n</body></html>\n")
    assert "default-src 'none'" in page
    assert "--ink:" in page
    assert "<title>&lt;/title&gt;</title>" in page


def test_xml_and_figures_do_not_import_jinja():
    code = "import sys, courseware.figures.html; sys.exit('jinja2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
