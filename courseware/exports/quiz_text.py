"""An author's text as HTML for a quiz, where MathJax draws the maths."""

import re
from functools import lru_cache

from markupsafe import Markup, escape

from courseware.exports import fragments
from courseware.figures.letters import one_line
from courseware.markup.html import inline
from courseware.markup.latex import as_unicode
from courseware.markup.rich import Maths, Rich
from courseware.markup.xml import element, tags

# Quiz systems drop style sheets, and keep attributes.
RULED, _ = tags("table", border=1, cellpadding=4, style="border-collapse:collapse;text-align:right")
# Maths is written with these entities, which no escaped text holds, until the rest is made inert.
GUARDED = {"\\": "&bsol;", "$": "&dollar;", "[": "&lsqb;"}


def _delimited(maths: Maths) -> Markup:
    as_unicode(maths.latex)  # MathJax would obey commands that this refuses.
    latex = f"$${maths.latex}$$" if maths.display else rf"\({maths.latex}\)"
    text = str(escape(latex)).replace("&#39;", "'")
    return Markup(text.translate(str.maketrans(GUARDED)))


def prose(markdown: str) -> Markup:
    return fragments.prose(markdown, _delimited)


def line(text: str) -> str:
    """A child for `element`: Markup if it has maths or pictures, and otherwise text."""
    return inline(text, _delimited) if isinstance(text, Rich) else one_line(text)


@lru_cache(256, typed=True)
def paragraphs(*lines: str) -> Markup:
    """Text that is not Markdown, a paragraph a line."""
    return fragments.joined(element("p", line(each)) for each in lines if each)


@lru_cache(256, typed=True)
def in_bold(prompt: str) -> Markup:
    return element("p", element("strong", line(prompt)))


def for_quiz(html: Markup) -> str:
    """The finished HTML of a question, an option or feedback."""
    return with_maths(without_maths(html))


def without_maths(html: Markup) -> str:
    """With ruled tables, and an invisible joiner inside each pair that would start MathJax."""
    # Cells inherit the commonest alignment, which halves the length of a table of numbers.
    text = str(html).replace("<table>", RULED).replace('<td style="text-align:right">', "<td>")
    text = text.replace('<img src="data:', '<img style="max-width:100%" src="data:')
    if "\\" not in text and "$" not in text:  # Far quicker than the search.
        return text
    return re.sub(r"\\(?=[(\[]|begin|&bsol;)|\$(?=\$|&dollar;)", "\\g<0>\u2060", text)


def with_maths(html: str) -> str:
    for sign, entity in GUARDED.items():
        html = html.replace(entity, sign)
    return html
