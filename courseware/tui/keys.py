"""The bar along the bottom: the keys that work now, and any notice."""

from textual.binding import Binding
from textual.content import Content

from courseware.tui.text import Block, Text, clickable, line, plain

NAMES = {
    "enter": "Enter",
    "escape": "Esc",
    "space": "Space",
    "tab": "Tab",
    "question_mark": "?",
    "left": "←→",
    "up": "↑↓",
    "shift+up": "Shift↑↓",
}
SPACE = Content("  ")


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

    DEFAULT_CSS = "KeyBar { dock: bottom; padding: 0 1; background: $surface; min-height: 1; }"

    notice: Block | None = None

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.redraw())

    def on_resize(self) -> None:
        self.redraw()

    def say(self, text: str = "", *, error: bool = False) -> None:
        if text or self.notice:
            style, lead = ("bold $error", "✗ ") if error else ("$accent", "› ")
            self.notice = line(text, style, lead) if text else None
            self.redraw()

    def redraw(self) -> None:
        shown: dict[str, Content] = {}
        for name, (_, binding, _, _) in self.screen.active_bindings.items():
            if binding.show and binding.description not in shown:
                label = plain(key_name(name), "bold $primary") + plain(f" {binding.description}")
                shown[binding.description] = clickable(label, f"app.simulate_key({name!r})")
        labels = list(shown.values())
        keys, last = labels[:-2], SPACE.join(labels[-2:])
        while keys and SPACE.join([*keys, last]).cell_length > self.app.size.width - 2:
            keys.pop()
        self.show(filter(None, [self.notice, Block(SPACE.join(keys), tail=last)]))
