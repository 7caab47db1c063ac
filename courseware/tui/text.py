"""Text that is never read as markup, wrapped with hanging indents, with parts to click."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from rich.segment import Segment
from textual.content import Content
from textual.events import Click
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget

from courseware.files import Fault
from courseware.files.writing import printable

EMPTY = Content("")
TIE = "\uf8f0"  # Stands for a space until the lines are broken. Textual breaks at U+00A0.


class Block(NamedTuple):
    """A paragraph."""

    body: Content = EMPTY
    lead: Content = EMPTY  # Before the first line.
    hang: Content | None = None  # Before the others. Spaces, unless set.
    tail: Content = EMPTY  # At the right edge of the first line.
    picture: str = ""  # A data: address, to draw in place of the body.


GAP = Block()


def plain(text: str, style: str = "") -> Content:
    """The text exactly as it is, with control characters spelled out."""
    shown = "\n".join(map(printable, text.split("\n")))
    return Content.styled(shown, style) if style else Content(shown)


def line(text: str, style: str = "", lead: str = "") -> Block:
    return Block(plain(text, style), plain(lead, style))


def fault_line(fault: Fault) -> Block:
    """It names the file without its folder."""
    return line(str(fault._replace(file=Path(fault.file).name)), "$error", "✗ ")


def clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"action": action}))


def unbroken(content: Content) -> Content:
    """Text that is not wrapped at its spaces."""
    return Content(content.plain.replace(" ", TIE), list(content.spans))


def button(label: str, action: str, colour: str = "$primary") -> Content:
    # Reverse video shows it without colour.
    return clickable(unbroken(plain(f" {label} ", f"bold reverse {colour}")), action)


def progress_bar(share: float, cells: int, colour: str = "$primary") -> Content:
    done = round(min(share, 1) * cells)
    return plain("█" * done, colour) + plain("░" * (cells - done), "$line")


def side_by_side(parts: Iterable[Content]) -> Content:
    """The parts that hold anything, two spaces apart."""
    return Content("  ").join(filter(None, parts))


def spaced(*groups: Iterable[Block]) -> list[Block]:
    """The groups that hold anything, with a blank line between them."""
    filled = filter(None, map(list, groups))
    return [block for group in filled for block in (GAP, *group)][1:]


def wrap(block: Block, width: int) -> list[Content]:
    body, lead, hang, tail, picture = block
    room = max(width - lead.cell_length - (tail.cell_length + 2 if tail else 0), 1)
    if picture:
        from courseware.tui.pictures import cells  # Slow to import.

        return [lead + each for each in cells(picture, room)]
    fits = body.cell_length <= room and "\n" not in body.plain
    first, *rest = [body] if fits else body.wrap(room) or [EMPTY]
    if tail:
        first += Content(" " * (room - first.cell_length + 2)) + tail
    hang = Content(" " * lead.cell_length) if hang is None else hang
    return [_untied(each) for each in (lead + first, *(hang + each for each in rest))]


def _untied(text: Content) -> Content:
    return Content(text.plain.replace(TIE, " "), list(text.spans)) if TIE in text.plain else text


def height_of(blocks: Iterable[Block], width: int) -> int:
    return sum(len(wrap(block, width)) for block in blocks)


class Text(Widget):
    """Blocks of text. When they change, only the lines that differ are painted again."""

    def __init__(
        self, blocks: Iterable[Block] = (), id: str | None = None, owner: Widget | None = None
    ) -> None:
        super().__init__(id=id)
        self.owner = owner  # Whose actions the clicks run, if not its own.
        self.blocks = list(blocks)
        self._wrapped: dict[int, list[Content]] = {}

    def show(self, blocks: Iterable[Block]) -> None:
        width = self.size.width
        before = self.lines(width) if width else None
        self.blocks, self._wrapped = list(blocks), {}
        if before is None:
            self.refresh(layout=True)
        else:
            self.repaint(before, self.lines(width))

    def repaint(self, before: list[Content], after: list[Content]) -> None:
        if len(before) != len(after):
            self.refresh(layout=True)
            return
        changed = (y for y, old in enumerate(before) if not old.is_same(after[y]))
        if rows := [Region(0, y, self.size.width, 1) for y in changed]:
            self.refresh(*rows)

    def lines(self, width: int) -> list[Content]:
        if width not in self._wrapped:
            self._wrapped[width] = [each for block in self.blocks for each in wrap(block, width)]
        return self._wrapped[width]

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.lines(width))

    def render_line(self, y: int) -> Strip:
        lines = self.lines(self.size.width)
        text = lines[y] if y < len(lines) else EMPTY
        parts = text.render(self.visual_style, "", self.app.stylesheet.parse_style)
        return Strip(Segment(words, style.rich_style) for words, style in parts)

    def on_click(self, event: Click) -> None:
        if action := event.style.meta.get("action"):
            event.stop()
            # In the app's queue, so that it keeps its turn among the keys.
            self.app.call_later(self.app.run_action, action, self.owner or self)
