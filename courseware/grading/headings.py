"""Compare a column's heading with a prompt, as forms decorate it and people edit it."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

from courseware.course.fields import Sentence
from courseware.files.sheets import column_key

GAP = "\0"  # Stands where a prompt has a placeholder.
DECORATION = re.compile(
    r"(?i)^\W*?(?:(?:q|question|task)\s*\d+[a-z]?(?:\.\d+)*[\s.:)–—-]+|\(?(?:\d+(?:\.\d+)*[a-z]?|[a-z])"
    r"(?:[.:)]|\s[–—-])\s+)"
    r"|^[*\s]+|[*\s]+$|\s*[(\[](?:required|[\d.]+ (?:points?|pts?|marks?))[)\]]| - Selected Choice$"
)
ASKING = re.compile(r"(?i)^(please )?(what is |what's |enter |type )?(your|recipient) ?|\([^()]*\)")
FIGURE = re.compile(r"[^\s\d]{0,9}\d\S*")
WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W_]+|\0")


@lru_cache(maxsize=2048)  # Each heading is compared with every lesson, if none is named.
def undecorated(heading: str) -> str:
    """Without its number, its star and its points: `2. Name *` is `Name`."""
    return DECORATION.sub("", heading[:2000])


def subject_of(heading: str) -> str:
    """The column key of what a heading asks for: `1. What is your name?` asks for `name`."""
    return column_key(ASKING.sub("", undecorated(heading)).rstrip("?:. "))


@lru_cache(maxsize=2048)
def words(text: str) -> str:
    """The words in lower case, with a space on each side of each, and α spelled as alpha."""
    text = unicodedata.normalize("NFKC", text).casefold()
    text = re.sub("[α-ω]", lambda letter: f" {_greek_name(letter[0])} ", text)
    return "".join(f" {word} " for word in WORD.findall(text))


def _greek_name(letter: str) -> str:
    return unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")


def prompt_words(prompt: Sentence) -> str:
    return words(GAP.join(prompt.wording))


def span_of(prompt: str, heading: str) -> tuple[int, int] | None:
    """Where a prompt's words stand in a heading's. Anything may fill a placeholder."""
    pieces = [piece for piece in prompt.split(f" {GAP} ") if piece]
    if not pieces:
        return None
    start, at = heading.find(pieces[0]), 0
    for piece in pieces:
        if (at := heading.find(piece, at)) < 0:
            return None
        at += len(piece)
    # A prompt of a word or two turns up in other questions by chance.
    return (start, at) if len(prompt.split()) > 3 or 2 * (at - start) > len(heading) else None


def likeness(prompt: str, heading: str) -> float:
    """From 0 to 1. Prompts that differ in a number, as T1 from T2, are different questions."""
    ours, theirs = set(prompt.split()), set(heading.split())
    if 4 * len(ours & theirs) < len(ours | theirs):  # A quick refusal, for sheets that are wide.
        return 0
    one, other = prompt.replace("  ", " "), heading.replace("  ", " ")
    ratio = SequenceMatcher(None, one, other, autojunk=False).ratio()
    same_figures = GAP in prompt or FIGURE.findall(prompt) == FIGURE.findall(heading)
    return ratio if same_figures else 0.7 * ratio
