"""Find the maths and pictures in a lesson's text, before any placeholder in it is filled."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

# re compiles these on first use, which a lesson without $ or ![ never pays for.
CODE = r"(?<!`)(?P<ticks>`++)(?s:.*?)(?<!`)(?P=ticks)(?!`)|(?ms:^~~~.*?^~~~)"
FOUND = rf"""(?x)
    {CODE} | https?://[^\s)>]+ | \\\\ | \{{\{{ | \{{[^{{}}]*\}}  # None of these is searched.
  | (?P<dollar> \\\$ )
  | (?<!\w) !\[ (?P<picture> (?:[^\[\]] | \[[^\[\]]*\])*+ ) \]
    \( (?P<address> (?:[^()\n] | \([^()\n]*\))*+ ) \)
  | (?<!\$) \$\$ (?P<display> (?:[^\\$] | \\[\s\S])++ ) \$\$ (?!\$)
  # Inline maths hugs its dollars. One that stands by an amount, as in $5 or 5$, is money.
  | (?<!\$) (?: (?<![^\W_]|\}}) | (?=\$[\\^_]) ) \$ (?![\s),;])
    (?P<inline> (?:[^\\$\n] | \\[\s\S] | \n(?!\s*\n))++ ) (?<![\s(/]) \$ (?![\d{{])
"""
# What follows a dollar sign that is no maths: $5 in US$, ${price}$, rated $$ or $$, $5-$ten.
MONEY = (
    r"[\d.][^\\^_=]* [A-Za-z]{2}[^\\^_=]*|\{(?!\})[^\\]*| [A-Za-z ,.]{2,} "
    r"|[^\\^_]+[-–+]"
)


class Span(NamedTuple):
    sort: Literal["words", "inline", "display", "picture"]
    text: str  # The words, the LaTeX or the description.
    address: str = ""

    @property
    def is_maths(self) -> bool:
        return self.sort in ("inline", "display")


def spans(text: str) -> Iterator[Span]:
    """The whole text, in order."""
    start, at, may_hold_any = 0, 0, "$" in text or "![" in text
    while may_hold_any and (found := re.compile(FOUND).search(text, at)):
        latex, at = found["inline"] or found["display"], found.end()
        if latex and (latex.isspace() or re.fullmatch(MONEY, latex)):
            at = found.start() + 1
            continue
        if latex:
            if text[text.rfind("\n", 0, found.start()) + 1] == ">":
                latex = latex.replace("\n>", "\n")  # It runs over several lines of a quotation.
            span = Span("inline" if found["inline"] else "display", " ".join(latex.split()))
        elif found["address"] is not None:
            address = re.sub(r' "[^"]*"$', "", found["address"].strip()).strip("<> ")
            span = Span("picture", " ".join(found["picture"].split()), address)
        elif found["dollar"]:
            span = Span("words", "$")
        else:
            continue
        yield from (Span("words", text[start : found.start()]), span)
        start = at
    yield Span("words", text[start:])
