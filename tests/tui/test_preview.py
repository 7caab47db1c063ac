import shutil
from pathlib import Path

from courseware.course.catalog import BUNDLED
from courseware.tui.preview import PreviewScreen
from tests.illustrated import write_lesson
from tests.tui.driving import driven, facing


@driven
async def test_everything_opens_and_a_save_keeps_the_place(tmp_path, progress_home):
    file = Path(shutil.copy(BUNDLED / "cost-complexity.toml", tmp_path))
    text = "\n".join(x for x in file.read_text().split("\n") if not x.startswith("needs"))

    def save(text):  # By renaming, as many editors do.
        (draft := tmp_path / "draft").write_text(text)
        draft.replace(file)

    save("format = [")
    async with facing(lambda: PreviewScreen(file, None), (160, 45)) as me:
        await me.sees("cost-complexity.toml:1:", "1 fault")
        save(text)
        await me.sees("price per leaf", "no faults")
        await me.click("Verdict")
        await me.sees("Training error alone")
        await me.click("Work")
        await me.sees("Between one jump", "The answer is open")
        await me.press("tab", *"0.5")
        save(text.replace("Price the steps", "Cost the steps"))
        await me.sees("Cost the steps", "› 0.5 ")
        await me.pilot.pause()
        await me.press("1")
        await me.sees("› 0.51 ")
        save(text.replace("price(T0, T1)", "price(T0, T9)"))
        await me.sees("T9", "Cost the steps")
        save(text)
        await me.sees("Price the steps", without=["T9"])
        await me.press("f12", "ctrl+g")
        await me.sees("preview-1", "4 of 4 accepted")
        await me.press("ctrl+l")
        await me.sees("cannot be changed")
    assert not list(progress_home.iterdir())


@driven
async def test_prerequisites_are_found_in_the_course_that_is_named(tmp_path):
    text = (BUNDLED / "cost-complexity.toml").read_text()
    (file := tmp_path / "cost-complexity.toml").write_text(text.replace('"instability"', '"mine"'))
    (course := tmp_path / "course").mkdir()
    (course / "mine.toml").write_text('format = 1\nid = "mine"\n')
    async with facing(lambda: PreviewScreen(file, None)) as me:
        await me.sees("No lesson has the id mine")
    async with facing(lambda: PreviewScreen(file, None, course)) as me:
        await me.sees("no faults")


@driven
async def test_a_picture_is_drawn_and_saving_it_reloads(tmp_path, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    file, picture = write_lesson(tmp_path), tmp_path / "figures" / "tree.png"
    whole = picture.read_bytes()
    async with facing(lambda: PreviewScreen(file, None), (160, 45)) as me:
        await me.sees("▀" * 56, "[Picture: A tree with 3 leaves]", "= 3/8", "no faults")
        picture.write_bytes(whole[:100])
        await me.sees("no whole PNG")
        picture.write_bytes(whole)
        await me.sees("▀" * 56, "no faults")
