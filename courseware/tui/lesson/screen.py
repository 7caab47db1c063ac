"""A lesson as a learner opens it."""

import asyncio
from collections.abc import Callable

from courseware.tui.lesson.desk import Desk
from courseware.tui.lesson.page import Place
from courseware.tui.lesson.working import Working
from courseware.tui.text import line


class LessonScreen(Working):
    def __init__(
        self, desk: Desk, assumes: Callable[[], str] = str, *, from_map: bool = False
    ) -> None:
        """`assumes` gives a line on any prerequisites that are not passed. It may be slow."""
        super().__init__(desk.lesson.title, lab=bool(desk.lesson.slow))
        self.desk, self.assumes, self.from_map = desk, assumes, from_map
        if from_map:
            self.ending = "Back to the map"

    async def on_mount(self) -> None:
        await self.perform(self.open)
        if self.desk.lesson.needs:
            self.call_after_refresh(self.run_worker, self._show_assumed)

    async def _show_assumed(self) -> None:
        text = await asyncio.to_thread(self.assumes)
        async with self._turn:  # A slow lesson's first page may still be on its way.
            # Whoever is at work has read it already, and needs the line.
            if text and not (self.page and self.page.place.stage == "work"):
                self.banner.show([line(text, "$warning", "! ")])
                self.lay_out()

    async def go(self, place: Place) -> None:
        self.banner.show([])
        await super().go(place)
