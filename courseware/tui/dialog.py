"""A panel over the screen, for help, hints and questions."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.events import Click
from textual.screen import ModalScreen

from courseware.tui.keys import KeyBar, key
from courseware.tui.text import Block, Text, line, plain


class Dialog(ModalScreen[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("up", "page(-1)", "scroll"),
        key("down", "page(1)"),
        key("pageup", "page(-10)"),
        key("pagedown", "page(10)"),
        key("escape,f1,question_mark", "dismiss(False)", "close"),
        key("enter", "dismiss(False)"),
    ]

    def __init__(self, title: str, blocks: Iterable[Block]) -> None:
        super().__init__()
        self.text = Text(blocks)
        self.panel = Vertical(self.text)
        self.panel.border_title = plain(title, "bold")

    def compose(self) -> ComposeResult:
        yield self.panel
        yield KeyBar()

    def on_mount(self) -> None:
        self.call_after_refresh(self.refresh_bindings)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "page" or self.panel.max_scroll_y > 0

    def action_page(self, lines: int) -> None:
        self.panel.scroll_relative(y=lines, animate=False)

    def on_click(self, event: Click) -> None:
        if event.widget is self:
            self.dismiss(False)


def key_table(rows: Sequence[tuple[str, str]]) -> list[Block]:
    """Keys and what they do, for a help dialog. A row with no keys is a heading."""
    width = max(len(keys) for keys, _ in rows) + 2
    return [
        Block(plain(does), plain(keys.ljust(width), "bold $primary"))
        if keys
        else line(does, "bold")
        for keys, does in rows
    ]
