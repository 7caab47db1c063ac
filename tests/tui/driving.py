"""Drive a screen as a person does: by what it shows."""

import asyncio
import functools
from contextlib import asynccontextmanager
from pathlib import Path

from textual import events

from courseware.course.catalog import Course
from courseware.flow.session import Session
from courseware.flow.store import Store
from courseware.tui.app import BaseApp
from courseware.tui.lesson.screen import LessonScreen
from courseware.view.source import LocalSource

KINDS = str(Path(__file__).with_name("kinds.toml"))


def driven(test):
    """Run an async test."""

    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run


class Person:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    async def sees(self, *texts, without=()):
        def there():
            shown = self.text
            return all(x in shown for x in texts) and not any(x in shown for x in without)

        for _ in range(3000):
            if there():
                return
            await asyncio.sleep(0.01)
        raise AssertionError(f"Wanted {texts} and not {without} in:\n{self.text}")

    async def press(self, *keys):
        """All at once, as a fast typist would."""
        for key in keys:
            character = key if len(key) == 1 else {"space": " ", "enter": "\r"}.get(key)
            self.app.post_message(events.Key(key, character))
        done = asyncio.Event()
        if self.app.call_later(done.set):
            await asyncio.wait_for(done.wait(), 60)

    async def click(self, text, right=0, down=0):
        await self.sees(text)
        await self.pilot.pause()
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(line.index(text) + right, y + down))


@asynccontextmanager
async def facing(screen, size=(80, 24)):
    async with BaseApp(screen).run_test(size=size) as pilot:
        yield Person(pilot)


def session_of(store, name="cost-complexity", variant=None):
    return Session(Course().find(name), variant, store)


def learning(name="cost-complexity", *events, store=None, size=(80, 24)):
    store = store or Store(None)
    for event in events:
        session_of(store, name).send(event)
    return facing(lambda: LessonScreen(name, LocalSource(Course().find(name), None, store)), size)
