"""What the worksheet and its key share: a page that needs no other file and runs no script."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from courseware.exports.markup import Exhibit
from courseware.exports.paper import Paper, Part, unseen
from courseware.figures.svg.shapes import escaped

POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def page(name: str, sheets: Iterable[str]) -> bytes:
    style = Path(__file__).with_name("pages.css").read_text(encoding="utf-8")
    head = (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escaped(name)}</title>\n<style>\n{style}</style></head><body>"
    )
    articles = (f"<article>{sheet}</article>" for sheet in sheets)
    return "\n".join([head, *articles, "</body></html>\n"]).encode()


def heading(paper: Paper, kind: str) -> str:
    lesson = paper.problem.lesson
    about = escaped(f"{kind} · {lesson.id} · {paper.label}")
    return f'<header><p class="about">{about}</p><h1>{escaped(lesson.title)}</h1></header>'


def title(number: int, part: Part) -> str:
    return f"<h2>{f'{number}. ' if number else ''}{escaped(part.title)}</h2>"


def section(start: str, blocks: Sequence[str]) -> str:
    """No page ends between a heading and the first thing under it."""
    return f'<div class="lead">{start}{"".join(blocks[:1])}</div>{"".join(blocks[1:])}'


def figures(exhibits: Iterable[Exhibit], seen: set[Exhibit]) -> list[str]:
    """Each with its table, since a plot cannot be read to three decimals."""
    return [
        f'<div class="picture"><figure><figcaption>{escaped(shown.title)}</figcaption>'
        f"{shown.svg}</figure>{shown.table}</div>"
        if shown.svg
        else shown.table
        for shown in unseen(exhibits, seen)
    ]


def prompt(id: str, text: str) -> str:
    return f'<p class="prompt"><span class="id">{id}</span> {escaped(text)}</p>'
