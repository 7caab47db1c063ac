"""What every screen runs in: the theme, the order of keys, leaving, and failing safely."""

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from traceback import format_tb
from typing import Any, ClassVar, cast

from textual import events
from textual.app import App
from textual.binding import BindingType
from textual.driver import Driver
from textual.screen import Screen
from textual.worker import WorkerFailed

from courseware.files import InputError
from courseware.tui.hangup import Forgiving
from courseware.tui.keys import KeyBar, key
from courseware.tui.theme import THEMES

WIDE = 120  # From this width, a screen has two columns.
NO_TERMINAL = (
    "courseware: this needs a terminal. Without one, read a lesson with `courseware show LESSON`, "
    "fill in `courseware answers LESSON --blank`, and mark it with `courseware grade FILE`."
)


class BaseApp(App[None], inherit_bindings=False):
    """Runs one screen. A screen with work to save before the app ends has `async def leave()`."""

    TITLE = "courseware"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    CSS = "* { scrollbar-size: 0 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("d,f9", "flip_theme"),
        key("q,ctrl+q", "quit", "quit"),
        key("ctrl+c", "quit"),
    ]

    def __init__(self, first: Callable[[], Screen[Any]] = Screen) -> None:
        # With ANSI colours Textual drops all colour for NO_COLOR; without, it paints in greys.
        super().__init__(ansi_color="NO_COLOR" in os.environ)
        self.first = first
        self.failure: BaseException | None = None
        self.animation_level = "none"
        for theme in THEMES.values():
            self.register_theme(theme)
        light = os.environ.get("COURSEWARE_THEME") == "light"
        self.set_reactive(App.theme, "light" if light else "dark")
        self.stylesheet.set_variables(self.get_css_variables())

    def get_default_screen(self) -> Screen[Any]:
        return self.first()

    def _build_driver(self, *args: Any, **options: Any) -> Driver:
        driver: Any = super()._build_driver(*args, **options)
        if sys.platform != "win32" and not driver.is_headless:
            driver._file = Forgiving(driver._file)
            on_signal = asyncio.get_running_loop().add_signal_handler
            on_signal(signal.SIGTERM, self.call_later, self.action_quit)
            on_signal(signal.SIGHUP, self.call_later, self._notice_hangup, True)
            self.set_interval(1, self._notice_hangup)  # Not every process is sent the signal.
        return cast(Driver, driver)

    async def _notice_hangup(self, signalled: bool = False) -> None:
        if not os.isatty(0):
            await self.action_quit()
            os._exit(128 + signal.SIGHUP)  # Textual's input thread spins on a closed terminal.
        elif signalled:
            await self.action_quit()

    def on_ready(self) -> None:
        if not self.is_headless:
            gc.freeze()  # So that a collection never has to walk the libraries between two keys.
            gc.set_threshold(10_000)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            self.say("")
            # Letters queue up in a text box. Enter must not overtake them.
            done = asyncio.Event()
            if self.focused and self.focused.call_later(done.set):
                with suppress(TimeoutError):  # A box that is removed meanwhile never answers.
                    await asyncio.wait_for(done.wait(), 2)
        await super().on_event(event)

    def say(self, text: str, *, error: bool = False) -> None:
        """Show a notice above the keys, until the next key is pressed."""
        for child in self.screen.children if self.screen_stack else ():
            if isinstance(child, KeyBar):
                child.say(text, error=error)

    def action_flip_theme(self) -> None:
        self.theme = "light" if self.theme == "dark" else "dark"

    async def action_quit(self) -> None:
        try:
            for screen in self.screen_stack:
                if leave := getattr(screen, "leave", None):
                    await leave()
        except InputError as error:
            self.failure = error
        self.exit()

    def _handle_exception(self, error: Exception) -> None:
        # Textual's own report prints local variables, and those hold keys.
        cause = error.error if isinstance(error, WorkerFailed) else error
        self.failure = self.failure or cause
        super()._handle_exception(error)
        self._exit_renderables.clear()

    def _fatal_error(self) -> None:
        self.panic()


def say(widget: Any, text: str, *, error: bool = False) -> None:
    """`BaseApp.say`, from any widget or screen."""
    widget.app.say(text, error=error)


def launch(make_app: Callable[[], BaseApp], no_terminal: str = NO_TERMINAL) -> int:
    """Run an app and give its exit status. An InputError that ended it is raised again."""
    if not all(map(os.isatty, (0, 1, 2))):  # Textual draws on standard error.
        print(no_terminal, file=sys.stderr)
        return 2
    app = make_app()
    app.run()
    if isinstance(app.failure, InputError):
        raise app.failure
    if app.failure:
        # Not the message either: it may quote a key.
        trace = "".join(format_tb(app.failure.__traceback__))
        name = type(app.failure).__name__
        print(f"{trace}courseware stopped on a fault of its own ({name}).", file=sys.stderr)
        return 2
    return app.return_code or 0
