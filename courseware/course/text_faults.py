"""The maths that cannot be drawn, and the pictures that cannot be used."""

import re
from collections.abc import Iterator
from contextlib import suppress

from courseware.course.fields import Sentence, walk
from courseware.course.lesson import Lesson
from courseware.course.spans import CODE, Span
from courseware.files import Fault
from courseware.markup.latex import LatexError, as_unicode
from courseware.markup.rich import Maths, pieces_of

OUTSIDE = (
    "{} is LaTeX, outside any maths. Put the maths between $ signs, with no space just inside "
    "them. There, a value is written \\var{{name}}."
)


def text_faults(lesson: Lesson) -> Iterator[Fault]:
    document = lesson.document
    if not re.search(r"\$|!\[|\\[A-Za-z]{2}", document.text):
        return
    lines = document.text.split("\n")
    for place, part, _ in walk(lesson):
        if isinstance(part, Sentence):
            for written, message in _faults(lesson, part):
                fault = document.fault(place, message)
                # A text of many lines is placed at its first, so look on from there.
                later = range(fault.line, len(lines) + 1) if fault.line else ()
                line = next((n for n in later if written in lines[n - 1]), fault.line)
                yield fault._replace(line=line)


def _faults(lesson: Lesson, sentence: Sentence) -> Iterator[tuple[str, str]]:
    """Pairs of something that is written in the sentence, and what is wrong with it."""
    pieces = pieces_of(sentence.filled(lambda *_: "1"))
    words = re.sub(CODE, "", " ".join(piece for piece in pieces if isinstance(piece, str)))
    command = next(filter(_is_latex, re.findall(r"(?<![\w:\\])\\[A-Za-z]+", words)), None)
    if command and "…" not in sentence.parts:  # A placeholder that is set aside has said this.
        yield command, OUTSIDE.format(command)
    written = [span for span, _ in sentence.spans if span.is_maths]
    for span, maths in zip(written, (x for x in pieces if isinstance(x, Maths)), strict=True):
        if cause := _maths_fault(lesson, span, maths):
            shown = span.text if len(span.text) < 60 else f"{span.text[:60]}…"
            yield span.text, f"${shown}$ cannot be drawn. {cause}"
    for span, _ in sentence.spans:
        if span.sort == "picture":
            about = f"The picture {span.address[:100]}"
            if not span.text:
                cure = "Say what it shows, for those who cannot see it: ![A tree with five leaves]."
                yield span.address, f"{about} has no description. {cure}"
            if isinstance(error := lesson.pictures[span.address], Exception):
                yield span.address, f"{about} cannot be used. {error}"


def _is_latex(command: str) -> bool:
    for trial in (command + "{x}{x}", command + "("):
        with suppress(LatexError):
            return bool(as_unicode(trial))
    return command in (r"\var", r"\begin")


def _maths_fault(lesson: Lesson, span: Span, maths: Maths) -> str | None:
    from courseware.markup.mathml import as_mathml

    for name, style in re.findall(r"(?<![\w}\]^ \\]) ?\{(\w+)(:[^{}]+)?\}", span.text):
        if name in lesson.definitions:
            return f"Braces in maths are LaTeX's own. For the value, write \\var{{{name}{style}}}."
    try:
        as_mathml(*maths)
    except LatexError as error:
        return str(error)
    return None
