"""The pieces that the HTML report is built from. Their arguments are markup already."""

from collections.abc import Iterable, Iterator, Mapping, Sequence


def card(title: str, body: Iterable[str], id: str = "") -> Iterator[str]:
    anchor = f' id="{id}"' if id else ""
    yield f'<article class="card"{anchor}><h3>{title}</h3>'
    yield from body
    yield "</article>\n"


def table(kind: str, headings: Sequence[str], rows: Iterable[str]) -> Iterator[str]:
    yield f'<table class="{kind}"><thead>{row(*headings, tag="th")}</thead><tbody>'
    yield from rows
    yield "</tbody></table>"


def row(*cells: str, tag: str = "td", kind: str = "") -> str:
    """A cell that begins with > is a number. Escaped text never does."""
    inner = [
        f'<{tag} class="n">{cell[1:]}</{tag}>' if cell[:1] == ">" else f"<{tag}>{cell}</{tag}>"
        for cell in cells
    ]
    start = f'<tr class="{kind}">' if kind else "<tr>"
    return f"{start}{''.join(inner)}</tr>\n"


def bar(parts: Mapping[str, int], whole: int) -> str:
    """Counts laid end to end, each in the colour of its name."""
    drawn = {name: count for name, count in parts.items() if count}
    spans = (
        f'<i class="{name}" style="width:{100 * count / whole:.2f}%" title="{count:,}"></i>'
        for name, count in drawn.items()
    )
    label = ", ".join(f"{count:,} {name}" for name, count in drawn.items())
    return f'<span class="bar" role="img" aria-label="{label}">{"".join(spans)}</span>'


def legend(names: Mapping[str, str]) -> str:
    return "".join(f'<span class="key"><i class="{k}"></i>{v}</span> ' for k, v in names.items())
