from pathlib import Path

from courseware.course.catalog import Course
from courseware.flow.events import Carry, Check, Predict
from courseware.flow.store import Store
from courseware.grading.writing import key_answers
from courseware.tui.map import MapScreen
from tests.tui.driving import KINDS, driven, facing, session_of


def course_in(folder):
    text = Path(KINDS).read_text()
    for id, more in (("one", ""), ("two", 'needs = ["one"]\noptional = true')):
        lesson = text.replace('id = "kinds"', f'id = "{id}"\n{more}')
        (folder / f"{id}.toml").write_text(lesson.replace("Every [/] kind", f"Lesson {id}"))
    (folder / "torn.toml").write_text("format = [")
    return Course(folder)


@driven
async def test_a_lesson_that_is_not_open_says_what_it_assumes_and_returns_to_the_map(tmp_path):
    async with facing(lambda: MapScreen(course_in(tmp_path), Store(None))) as me:
        await me.sees("→ next  open", "not yet", "optional", "torn.toml:1", "0 of 2 passed")
        await me.click("Lesson two")
        await me.click("Open it anyway")
        await me.sees("Assumes Lesson one", "2*a*b")
        await me.press("n", "1", "enter", "2", "enter", "escape")
        await me.sees("Course map", "1 of 5 accepted", "Resume")


@driven
async def test_a_pass_opens_what_follows_and_the_last_variant_is_resumed(tmp_path):
    course, store = course_in(tmp_path), Store(None)
    session = session_of(store, str(tmp_path / "one.toml"), "Ada")
    keys = key_answers(session.state.problem)
    for event in (Predict("no"), Check({"one": "pear"}), Check(keys), Carry("Mine [/]\x1b")):
        session.send(event)
    async with facing(lambda: MapScreen(course, store), (160, 45)) as me:
        await me.sees("1 of 2 passed", "because you passed Lesson one", "Mine [/]\\x1b")
        await me.press("up", "enter")
        await me.sees("variant Ada")


@driven
async def test_an_empty_store_is_remarked_on_by_the_map_and_the_lesson(tmp_path):
    (path := tmp_path / "progress.sqlite").touch()
    async with facing(lambda: MapScreen(Course(), Store(path)), (160, 45)) as me:
        await me.sees("Course map", "bytes).")
        await me.press("enter")
        await me.sees("Make a prediction", "bytes).")
