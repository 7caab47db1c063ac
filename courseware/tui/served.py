"""A served course, through the same map and lesson screens as a local one."""

import asyncio
from collections.abc import Sequence

from courseware.files import InputError
from courseware.tui.app import BaseApp
from courseware.tui.keys import say
from courseware.tui.lesson.screen import LessonScreen
from courseware.tui.map import BaseMap
from courseware.tui.text import line
from courseware.view.course_map import Entry
from courseware.view.remote import RemoteSource, Server


class ServedMap(BaseMap):
    def __init__(self, server: Server, entries: Sequence[Entry]) -> None:
        super().__init__()
        self.server, self.entries = server, entries

    def lesson_screen(self, number: int) -> LessonScreen:
        entry = self.entries[number]
        return LessonScreen(
            entry.title,
            RemoteSource(self.server, entry.id),
            lambda: [] if entry.open else [entry.reason],
            lab=entry.lab,
            back_to="map",
        )

    async def catch_up(self, number: int) -> None:
        try:
            entries = (await asyncio.to_thread(self.server.contents)).lessons
        except InputError as error:
            self.remarks = [line(str(error), "$warning", "! ")]
        else:
            if len(entries) != len(self.entries):
                self.chosen = None
            self.entries, self.remarks = entries, []
        self.redraw()


class ServedApp(BaseApp):
    warned = False

    async def action_quit(self) -> None:
        """Typing that has not reached the server holds off the first attempt to quit."""
        try:
            for screen in self.screen_stack:
                if isinstance(screen, LessonScreen) and not self.warned:
                    await screen.leave()
        except InputError:
            self.warned = True
            words = "Your latest typing has not reached the server. Quit again to leave without it."
            say(self.screen, words, error=True)
        else:
            await super().action_quit()
