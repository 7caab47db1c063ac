"""Remake lesson.svg, the README's picture: python docs/picture.py"""

import asyncio
import re
from pathlib import Path

from courseware.arithmetic.display import plain
from courseware.course.catalog import Course
from courseware.course.variants import Poser
from courseware.flow.store import Store
from courseware.grading.writing import key_answers
from courseware.tui.app import BaseApp
from courseware.tui.lesson.screen import LessonScreen
from courseware.view.source import LocalSource

VARIANT = "picture"  # Not the lesson as written, whose answers the README must not show.


async def picture() -> str:
    lesson = Course().find("cost-complexity")
    problem = Poser(lesson).pose(VARIANT)
    big, small = problem.figures(lesson.show)[0].rows[:2]
    keys = key_answers(problem)
    (slip, *_) = (x for slip, x in problem.questions["price-2"].slips if slip.id == "no-division")
    arithmetic = f"({small[2]}-{big[2]})/{int(big[1]) - int(small[1])}"
    source = LocalSource(lesson, VARIANT, Store(None))
    app = BaseApp(lambda: LessonScreen(lesson.title, source))
    async with app.run_test(size=(140, 33)) as pilot:
        await pilot.press("n", "3", "enter")
        for answer in [arithmetic, plain(slip), keys["price-2"], keys["price-3"]]:
            await pilot.press("ctrl+u", *answer, "enter")
            await app.workers.wait_for_complete()
        await pilot.press(*["right"] * 19)
        svg = app.export_screenshot(title="courseware learn cost-complexity")
    # Rich names fonts on a CDN. Any monospaced font will do.
    svg = re.sub(r"@font-face\s*{.*?}", "", svg, flags=re.S)
    return svg.replace("Fira Code", "Menlo, Consolas, 'DejaVu Sans Mono'")


if __name__ == "__main__":
    Path(__file__).with_name("lesson.svg").write_text(asyncio.run(picture()), encoding="utf-8")
