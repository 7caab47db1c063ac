"""LaTeX as one line of Unicode, with the brackets that a flat line needs.

This also decides what LaTeX a lesson may hold. A command that is neither listed here nor a
symbol is refused, so no page or quiz is given one that links, styles or defines.
"""

import re
import unicodedata
from collections import deque
from functools import lru_cache
from typing import Literal, NamedTuple

LENGTH_LIMIT = 5000
# Patterns are left for re to compile on first use, since every command imports this.
WORDS = r"\\(?:text(?:bf|it|rm|sf|tt)?|mbox|operatorname\*?)\s*\{"
TOKEN = rf"(?s)(?:{WORDS}|\\begin\{{|\\end\{{)[^{{}}]*\}}|\\[A-Za-z]+|\\.|."
FUNCTION = (
    r"\\((arc)?(sin|cos|tan)|sinh|cosh|tanh|sec|csc|cot|exp|ln|lg|log|(arg)?(min|max)|arg"
    r"|lim|sup|inf|det|dim|deg|gcd|ker|Pr|bmod)"
)
FONT = r"\\(math(rm|it|sf|tt|bf|bb|cal|scr|frak)|boldsymbol)"
SIZE = r"\\(left|middle|right|[Bb]igg?[lr]?)"
ACCENTS = {
    **dict.fromkeys([r"\hat", r"\widehat"], "\u0302"),
    **dict.fromkeys([r"\tilde", r"\widetilde"], "\u0303"),
    **dict.fromkeys([r"\bar", r"\overline"], "\u0304"),
    **{r"\dot": "\u0307", r"\ddot": "\u0308", r"\vec": "\u20d7", r"\underline": "\u0332"},
}
SIGNS = {
    **dict.fromkeys([r"\,", r"\:", r"\;", "\\ ", "~", r"\quad", r"\qquad"], " "),
    **dict.fromkeys([r"\!", r"\limits", r"\displaystyle", r"\textstyle"], ""),
    **{f"\\{sign}": sign for sign in "{}%$&#_"},
    **{"-": "−", "'": "′", r"\|": "‖"},
}
# For each environment: what opens it, what parts its cells, and what closes it.
ENVIRONMENTS = {
    **dict.fromkeys(["matrix", "bmatrix"], ("[", ", ", "]")),
    **dict.fromkeys(["aligned", "align*"], ("", "", "")),
    **{"pmatrix": ("(", ", ", ")"), "vmatrix": ("|", ", ", "|"), "cases": ("{", ", ", "}")},
}
STRAYS = {
    "}": r"A } has no partner. For a brace that shows, write \}.",
    "%": r"A % starts a comment in LaTeX. Write \%.",
    **{sign: rf"A plain {sign} is written \{sign}." for sign in "#$"},
    **dict.fromkeys(["&", r"\\"], r"& and \\ need an environment, such as \begin{aligned}."),
}
SCRIPTS = {
    "^": str.maketrans(
        "0123456789+−=()abcdefghijklmnoprstuvwxyzT⊤∘′",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀᵀ°′",
    ),
    "_": str.maketrans("0123456789+−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"),
}
RELATIONS = frozenset("=≠≈≡<>≤≥∼∝∈∉⊂⊆→←⇒⟹⇔⟺∣")
BREAKS = RELATIONS | frozenset("+−±,;") | {""}  # A fraction between these needs no brackets.


class LatexError(ValueError):
    """Says what cannot be drawn, and the cure."""


class Item(NamedTuple):
    text: str
    # An "open" item, such as √x or x_α, would seem to take in a letter that follows it.
    sort: Literal["plain", "fraction", "name", "open"] = "plain"


@lru_cache(1024)
def as_unicode(latex: str) -> str:
    """Raises LatexError."""
    if len(latex) > LENGTH_LIMIT:
        raise LatexError(f"Maths has at most {LENGTH_LIMIT:,} characters. Split it.")
    try:
        return _line(_items(deque(re.findall(TOKEN, latex)), ""))
    except RecursionError:
        raise LatexError("This is nested too deeply. Write it more simply.") from None


def as_latex(value: str, before: str, after: str) -> str:
    """A filled-in value, which cannot act as LaTeX, to stand between these two stretches of it."""
    inert = value.translate(str.maketrans("\\{}$", "＼｛｝＄"))
    if re.search(rf"{WORDS}[^{{}}]*$", before):
        return inert
    if not re.fullmatch(r"[-−\d.,/%≈ ]+", value):
        return rf"{{\text{{{inert}}}}}"
    if after.lstrip().startswith("^") and not re.fullmatch(r"[\d.]+", value):
        value = f"({value})"
    return "{" + value.replace("%", r"\%") + "}"


def _items(tokens: deque[str], end: str, cell_break: str | None = None) -> list[Item]:
    """Read up to the token `end`, or with none to the end of the maths."""
    items: list[Item] = []
    while (token := tokens.popleft() if tokens else "") != end:
        if not token:
            raise LatexError(f"A {end} is missing. Add it.")
        if token in ("&", r"\\") and cell_break is not None:
            items += map(Item, cell_break if token == "&" else "; ")
        elif token in SCRIPTS:
            while items and items[-1].text == " ":
                items.pop()
            script = _script(token, _argument(tokens, token))
            named = items and items[-1].sort == "name" and script.sort == "plain"
            items.append(script._replace(sort="name") if named else script)
        else:
            items += _read(token, tokens)
    return items


def _argument(tokens: deque[str], command: str) -> str:
    while tokens and tokens[0] == " ":
        tokens.popleft()
    if not tokens or tokens[0] in ("}", "&", *SCRIPTS):
        raise LatexError(f"{command} lacks an argument. Put each in braces.")
    return _line(_read(tokens.popleft(), tokens))


def _read(token: str, tokens: deque[str]) -> list[Item]:
    """What this token stands for, with any arguments that it takes."""

    def argument() -> str:
        return _argument(tokens, token)

    name = token.partition("{")[2][:-1]
    if token in STRAYS:
        raise LatexError(STRAYS[token])
    if token == "{":
        return _items(tokens, "}")
    if token in SIGNS or not token.startswith("\\"):
        return [Item(SIGNS.get(token, token))]
    if token.endswith("}") and not token.startswith((r"\begin", r"\end")):
        return [Item(unescaped(name), "name" if "operator" in token[:9] else "plain")]
    if token.startswith(r"\begin") and name in ENVIRONMENTS:
        start, cell_break, end = ENVIRONMENTS[name]
        rows = _line(_items(tokens, rf"\end{{{name}}}", cell_break)).rstrip(";")
        return [Item(start + re.sub(r" (?=[,;])", "", rows) + end)]
    if token in (r"\frac", r"\dfrac", r"\tfrac"):
        return [Item(f"{_bracketed(argument())}/{_bracketed(argument())}", "fraction")]
    if token == r"\binom":
        return [Item(f"C({argument()}, {argument()})")]
    if token == r"\sqrt":
        index = ""
        if tokens and tokens[0] == "[":
            tokens.popleft()
            index = _script("^", _line(_items(tokens, "]"))).text
        under = argument()
        root = f"{index}√{under}" if len(under) == 1 or under.isdecimal() else f"{index}√({under})"
        return [Item(f"({root})") if index else Item(root, "open")]
    if token in (r"\underbrace", r"\overbrace"):
        return [Item(f"({argument()})")]
    if token in ACCENTS:
        under = argument()
        named = Item(f"{token[1:]}({under})", "name")
        return [Item(under + ACCENTS[token]) if len(under) == 1 else named]
    if token == r"\not":
        return [Item(unicodedata.normalize("NFC", argument() + "\u0338"))]
    if re.fullmatch(FONT, token):
        letters = argument()
        fancy = token[5:] in ("bb", "cal", "bf") and _symbol(f"{token}{{{letters}}}")
        return [Item(fancy or letters)]
    if re.fullmatch(SIZE, token):
        return [Item(argument().strip("."))]
    if re.fullmatch(FUNCTION, token):
        return [Item(token[1:].replace("bmod", "mod"), "name")]
    if symbol := _symbol(token):
        return [Item(symbol)]
    if re.match(WORDS, token + "{"):
        raise LatexError(f"{token} takes plain words in braces, with no braces among them.")
    raise LatexError(f"{token} is not known. Check its spelling, or use what the manual lists.")


def unescaped(words: str) -> str:
    """The words in a \\text, as they are shown."""
    if "\\" in words and "\\" in (words := re.sub(r"\\([%&#_$ ])", r"\1", words)):
        raise LatexError(r"\text takes plain words. Close it before the next command.")
    return words


def _symbol(command: str) -> str:
    # Its table is slow to load, and maths that names no symbol does without it.
    from latex2mathml.symbols_parser import convert_symbol

    symbol = chr(int(code, 16)) if (code := convert_symbol(command)) else ""
    return "" if symbol and unicodedata.category(symbol).startswith("M") else symbol


def _script(mark: str, text: str) -> Item:
    tight = re.sub(r"(?<!\w) | (?!\w)", "", text) if " " in text else text
    if all(ord(letter) in SCRIPTS[mark] for letter in tight):
        return Item(tight.translate(SCRIPTS[mark]))
    return Item(mark + tight, "open") if len(tight) == 1 else Item(f"{mark}({tight})")


def _bracketed(text: str) -> str:
    """The text, in brackets unless it is one number, symbol, bracket or P(…) already."""
    outline, count = text, 1
    while count:
        outline, count = re.subn(r"\([^()]*\)", "\1", outline)
    bare = "".join(x for x in outline if unicodedata.category(x) not in ("Mn", "Lm", "No"))
    return text if re.fullmatch(r"[\d.]+|P?\x01|.", bare) else f"({text})"


def _line(items: list[Item]) -> str:
    shown = [item.text for item in items if item.text.strip()]
    neighbours = zip(["", *shown], [*shown[1:], ""], strict=False)
    line = ""
    for (text, sort), following in zip(items, [*items[1:], Item("")], strict=False):
        before, after = next(neighbours) if text.strip() else ("", "")
        if sort == "fraction" and not (before in {*BREAKS, *"(["} and after in {*BREAKS, *")]."}):
            text = f"({text})"
        elif text in RELATIONS:
            text = f" {text} "
        elif sort == "name" and line[-1:].isalnum() and text[:1].isascii() and text[:1].isalpha():
            text = f" {text}"
        runs_on = following.text[:1].isalpha() or following.text[:1].isdecimal()
        is_script = following.text[:1] and unicodedata.category(following.text[0]) == "Lm"
        line += f"{text} " if sort in ("name", "open") and runs_on and not is_script else text
    return " ".join(line.split()).replace("( ", "(").replace(" )", ")")
