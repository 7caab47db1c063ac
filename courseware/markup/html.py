"""An author's text as HTML, with its maths and pictures."""

import re
from collections.abc import Callable
from contextlib import suppress

from markupsafe import Markup

from courseware.files.writing import printable
from courseware.markup.latex import LatexError
from courseware.markup.rich import STAND_IN, Maths, Picture, Rich, with_stand_ins
from courseware.markup.xml import element

DrawMaths = Callable[[Maths], Markup]


def mathml(maths: Maths) -> Markup:
    from courseware.markup.mathml import as_mathml  # Slow to import.

    return as_mathml(*maths)


def inline(text: str, draw: DrawMaths = mathml) -> Markup:
    """Text that is not Markdown, on one line."""
    line = printable(" ".join(with_stand_ins(text).split()))
    return with_pieces(Markup.escape(line), text, draw)


def with_pieces(html: str, text: str, draw: DrawMaths = mathml) -> Markup:
    """HTML that was made from `with_stand_ins(text)`, with the pieces drawn in their places."""
    if not isinstance(text, Rich):
        return Markup(html)

    def drawn(found: re.Match[str]) -> str:
        if not found[1]:  # A tag, in whose attributes nothing can be drawn.
            return re.sub(STAND_IN, lambda x: Markup.escape(str(text.pieces[int(x[1])])), found[0])
        piece = text.pieces[int(found[1])]
        if isinstance(piece, Picture) and piece.address:
            return element("img", src=piece.address, alt=printable(piece.description))
        if isinstance(piece, Maths):
            with suppress(LatexError):
                return draw(piece)
        return Markup.escape(printable(str(piece)))

    return Markup(re.sub(f"<[^>]*>|{STAND_IN}", drawn, str(html)))
