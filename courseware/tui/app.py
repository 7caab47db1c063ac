"""What every screen runs in: the theme, the order of keys, and leaving."""

import asyncio
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from traceback import format_tb
from typing import Any, ClassVar

from textual import events
from textual.app import App
from textual.binding import BindingType
from textual.screen import Screen

from courseware.course.glossary import Term
from courseware.files import InputError
from courseware.tui.keys import KeyBar, key, say
from courseware.tui.terminal import DiscreetApp, run
from courseware.tui.theme import THEMES

WIDE = 120  # From this width, a screen has two columns.
NO_TERMINAL = (
    "courseware: this needs a terminal. Without one, read a lesson with `courseware show LESSON`, "
    "fill in `courseware answers LESSON --blank`, and mark it with `courseware grade FILE`."
)
UNDECODED = "\ufffd"
NOT_UTF_8 = f"A byte that is not UTF-8 was read as {UNDECODED}. Set the terminal to UTF-8."


class BaseApp(DiscreetApp, inherit_bindings=False):
    """Runs one screen. A screen with work to save before the app ends has `async def leave()`."""

    TITLE = "courseware"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        key("d,f9", "flip_theme"),
        key("i,ctrl+t", "glossary", "glossary"),
        key("q,ctrl+q", "quit", "quit"),
        key("ctrl+c", "quit"),
    ]

    def __init__(
        self,
        first: Callable[[], Screen[Any]] = Screen,
        terms: Callable[[], Sequence[Term]] = tuple,
        folder: Path = Path(),
    ) -> None:
        """`folder` is for the learner's code and data files."""
        # With ANSI colours Textual drops all colour for NO_COLOR; without, it paints in greys.
        styles = Path(__file__).with_name("styles.tcss")
        super().__init__(css_path=styles, ansi_color="NO_COLOR" in os.environ)
        self.first, self.terms, self.folder = first, terms, folder
        self.animation_level = "none"
        for theme in THEMES.values():
            self.register_theme(theme)
        light = os.environ.get("COURSEWARE_THEME") == "light"
        self.set_reactive(App.theme, "light" if light else "dark")
        self.stylesheet.set_variables(self.get_css_variables())

    def get_default_screen(self) -> Screen[Any]:
        return self.first()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            for bar in self.screen.query_children(KeyBar):
                bar.forget_notice()
            typed = event.text if isinstance(event, events.Paste) else event.character
            if typed and UNDECODED in typed:
                say(self.screen, NOT_UTF_8, error=True)
            # Letters queue up in a text box. Enter must not overtake them.
            done = asyncio.Event()
            if self.focused and self.focused.call_later(done.set):
                with suppress(TimeoutError):  # A box that is removed meanwhile never answers.
                    await asyncio.wait_for(done.wait(), 2)
        await super().on_event(event)

    def action_flip_theme(self) -> None:
        self.theme = "light" if self.theme == "dark" else "dark"

    async def action_glossary(self) -> None:
        from courseware.tui.glossary import Glossary

        try:
            if not isinstance(self.screen, Glossary):
                await self.push_screen(Glossary(self.terms()))
        except InputError as error:
            say(self.screen, str(error), error=True)

    async def action_quit(self) -> None:
        try:
            for screen in self.screen_stack:
                if leave := getattr(screen, "leave", None):
                    await leave()
        except InputError as error:
            self.failure = error
        self.exit()


def launch(make_app: Callable[[], BaseApp], no_terminal: str = NO_TERMINAL) -> int:
    """Run an app and give its exit status. An InputError that ended it is raised again."""
    if not all(map(os.isatty, (0, 1, 2))):  # Textual draws on standard error.
        print(no_terminal, file=sys.stderr)
        return 2
    app = make_app()
    asyncio.run(run(app))
    if isinstance(app.failure, InputError):
        raise app.failure
    if app.failure:
        # Not the message either: it may quote a key.
        trace = "".join(format_tb(app.failure.__traceback__))
        name = type(app.failure).__name__
        print(f"{trace}courseware stopped on a fault of its own ({name}).", file=sys.stderr)
        return 2
    return app.return_code or 0
