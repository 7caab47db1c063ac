"""Remake lesson.svg, the README's picture: python docs/picture.py"""

import asyncio
import re
from pathlib import Path

from courseware.course.catalog import Course
from courseware.flow.store import Store
from courseware.tui.app import BaseApp
from courseware.tui.lesson.desk import Desk
from courseware.tui.lesson.screen import LessonScreen

ANSWERS = ["(0.166-0.150)/3", "0.026", "0.013", "0.054"]


async def picture() -> str:
    desk = Desk(Course().find("cost-complexity"), None, Store(None))
    app = BaseApp(lambda: LessonScreen(desk))
    async with app.run_test(size=(140, 33)) as pilot:
        await pilot.press("n", "3", "enter")
        for answer in ANSWERS:
            await pilot.press("ctrl+u", *answer, "enter")
            await app.workers.wait_for_complete()
        await pilot.press(*["right"] * 19)
        svg = app.export_screenshot(title="courseware learn cost-complexity")
    # Rich names fonts on a CDN. Any monospaced font will do.
    svg = re.sub(r"@font-face\s*{.*?}", "", svg, flags=re.S)
    return svg.replace("Fira Code", "Menlo, Consolas, 'DejaVu Sans Mono'")


if __name__ == "__main__":
    Path(__file__).with_name("lesson.svg").write_text(asyncio.run(picture()), encoding="utf-8")
