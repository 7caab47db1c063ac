"""The bar along the bottom: the keys that work now, and any notice."""

from functools import lru_cache
from time import monotonic

from textual.binding import Binding
from textual.widget import Widget

from courseware.tui.text import Block, Text, clickable, line, plain, side_by_side

NAMES = {
    "enter": "Enter",
    "escape": "Esc",
    "space": "Space",
    "tab": "Tab",
    "question_mark": "?",
    "left": "←→",
    "up": "↑↓",
}
LAST = ("help", "quit")
ERROR_SECONDS = 1.5  # An error stays at least this long, or the rest of a word would wipe it.


def key(keys: str, action: str, label: str = "") -> Binding:
    """Give a letter, then a key that works in a text box too: the bar shows the first that works.

    With no label the key is not shown. All have priority, so that keys act in the order typed.
    """
    return Binding(keys, action, label, show=bool(label), priority=True)


def key_name(name: str) -> str:
    if name.startswith("ctrl+"):
        return f"^{name[5:].upper()}"
    return NAMES.get(name, name.upper() if len(name) > 1 else name)


class KeyBar(Text):
    """What does not fit is left to the help screen. The last two keys, help and quit, stay."""

    notice: Block | None = None
    _stays_until = 0.0
    _stale = False

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, self._expire, immediate=True)

    def _expire(self, _: object) -> None:
        # One key may announce new bindings five times. They are worked out once.
        if not self._stale:
            self._stale = self.call_later(self.redraw)

    def on_resize(self) -> None:
        self.redraw()

    def say(self, notice: Block, seconds: float) -> None:
        self.notice, self._stays_until = notice, monotonic() + seconds
        self.redraw()

    def forget_notice(self) -> None:
        if self.notice and monotonic() >= self._stays_until:
            self.notice = None
            self.redraw()

    def redraw(self) -> None:
        self._stale = False
        shown: dict[str, str] = {}
        for name, (_, binding, _, _) in self.screen.active_bindings.items():
            if binding.show:
                shown.setdefault(binding.description, name)
        keys = _keys(
            tuple(sorted(shown.items(), key=lambda pair: pair[0] in LAST)), self.app.size.width - 2
        )
        self.show([self.notice, keys] if self.notice else [keys])


def say(widget: Widget, text: str, *, error: bool = False) -> None:
    """Show a notice above the keys, until the next key is pressed."""
    for bar in widget.app.screen.query_children(KeyBar):
        if error:
            bar.say(line(text, "bold $error", "✗ "), ERROR_SECONDS)
        else:
            bar.say(line(text, "$accent", "› "), 0)


@lru_cache(64)
def _keys(shown: tuple[tuple[str, str], ...], width: int) -> Block:
    labels = [
        clickable(
            plain(key_name(name), "bold $primary") + plain(f" {does}"),
            f"app.simulate_key({name!r})",
        )
        for does, name in shown
    ]
    keys, last = labels[:-2], side_by_side(labels[-2:])
    while keys and side_by_side([*keys, last]).cell_length > width:
        keys.pop()
    return Block(side_by_side(keys), tail=last)
