"""The course's terms, narrowed as the learner types."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.widgets import Input

from courseware.course.glossary import NO_GLOSSARY, Term
from courseware.tui.dialog import Dialog
from courseware.tui.prose import prose
from courseware.tui.text import Block, line, spaced


class Glossary(Dialog):
    AUTO_FOCUS = "Input"

    def __init__(self, terms: Sequence[Term]) -> None:
        self.terms = terms
        super().__init__("Glossary", self._entries(""))

    def compose(self) -> ComposeResult:
        yield Input(placeholder="Type to find a term", compact=True)
        yield from super().compose()

    def on_input_changed(self, event: Input.Changed) -> None:
        self.text.show(self._entries(event.value.strip().casefold()))
        self.panel.scroll_home(animate=False)
        self.call_after_refresh(self.refresh_bindings)

    def _entries(self, sought: str) -> list[Block]:
        """The terms that have this in their name, and then those that only mention it."""
        found = [term for term in self.terms if sought in " ".join(term).casefold()]
        found.sort(key=lambda term: sought not in term.name.casefold())
        entries = ([line(name, "bold $primary"), *prose(meaning)] for name, meaning in found)
        return spaced(*entries) or [line("No term has that." if self.terms else NO_GLOSSARY)]
