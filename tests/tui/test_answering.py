"""Answers as people really type and paste them."""

from pathlib import Path

import pytest
from textual import events

from courseware.course.catalog import BUNDLED
from courseware.course.forms import GridForm, Option, WordForm
from courseware.flow.events import Check, Predict, ReadHint, Visit
from courseware.flow.store import Store
from courseware.tui.lesson.fields.grid import Grid
from courseware.tui.lesson.fields.line import LineField
from courseware.tui.lesson.fields.options import Choice, Several
from tests.tui.driving import KINDS, driven, learning, session_of

WORK = (Predict("4"), Visit("work"))
PRICES = Check({"price-1": "2/375", "price-2": "0.013", "price-3": "0.054"})
LATER = (Predict("no"), Check({"one": "pear"}), Visit("work", "gap"))


def edited(folder, file, old, new):
    text = Path(file).read_text()
    assert old in text
    (copy := folder / Path(file).name).write_text(text.replace(old, new))
    return str(copy)


async def paste(me, text):
    me.app.post_message(events.Paste(text))
    await me.press()


@driven
async def test_typing_the_name_of_an_option_picks_it_and_is_no_command(tmp_path):
    lesson, store = edited(tmp_path, KINDS, "{ id = 12 }", '{ id = "none" }'), Store(None)
    async with learning(lesson, *LATER, store=store) as me:
        await me.press("tab", *"none")
        await me.sees("● none", "^N next", "p previous")
        await me.press("enter")
        await me.sees("1 attempt")
        await me.press(*"10", "enter")
        await me.sees("1 of 2 accepted")
    assert [each.raw for each in session_of(store, lesson).state.attempts["depth"]] == [
        "none",
        "10",
    ]


@driven
async def test_typing_replaces_a_wrong_answer_also_after_resuming():
    async with learning("cost-complexity", *WORK, Check({"price-1": "4"})) as me:
        await me.press(*".5")
        await me.sees("read as 0.5")


OPTIONS = [Option(x, x) for x in ("no", "none", "no limit", "Half", "T1", "Prune it all back")]


@pytest.mark.parametrize(
    ("field", "typed", "answer"),
    [
        (Choice(OPTIONS, ""), "no", "no"),
        (Choice(OPTIONS, ""), "none", "none"),
        (Choice(OPTIONS, ""), "no limit", "no limit"),
        (Choice(OPTIONS, ""), "nonehalf", "Half"),
        (Choice(OPTIONS, ""), "tp", ""),
        (Several(OPTIONS, ()), "noneHalfT1", ("none", "Half", "T1")),
        (Grid(GridForm(OPTIONS, "abc", "", ()), ()), "halfnonehalf", ("Half", "none", "Half")),
    ],
)
def test_a_name_is_picked_once_however_much_of_it_is_typed(field, typed, answer):
    for character in typed:
        field.type(character)
    assert field.raw == answer


@driven
async def test_a_wrong_grid_is_typed_again_from_its_first_column():
    store = Store(None)
    async with learning("cost-complexity", *WORK, PRICES, store=store) as me:
        await me.press(*"3210", "enter", *"0123", "enter")
        await me.sees("4 of 4 accepted")
    assert len(session_of(store).state.attempts["grid"]) == 2


@driven
async def test_an_unreadable_number_is_replaced_by_typing():
    async with learning("cost-complexity", *WORK) as me:
        await me.press(*"2/(", "enter")
        await me.sees("cost no attempt")
        await me.press(*"2/375", "enter")
        await me.sees("1 of 4 accepted")


@driven
async def test_a_paste_is_kept_whole_or_refused_aloud():
    store = Store(None)
    async with learning(KINDS, *LATER, store=store, size=(100, 40)) as me:
        await paste(me, "27\r\n")
        await me.sees("read as 27 points")
        await paste(me, "1\r2")
        await me.sees("it has 2 lines", "read as 27 points")
        await paste(me, "1" * 2_000_000)
        await me.sees("at most 20,000 characters", "read as 27 points")
        await me.press("tab")
        await paste(me, "10")
        await me.sees("no text box")
        await me.press("tab")
        await paste(me, "One\r\ntwo\rthree")
        await me.sees("│ One ", "│ two ", "│ three ")
        await paste(me, "word " * 400_000)
        await me.sees("at most 20,000 characters", without=["word word"])
        await me.press("!", "tab")
        await me.sees("│ One ", "│ two ", "│ three! ")
        await me.app.action_quit()
    drafts = session_of(store, KINDS).state.drafts
    assert drafts == {"one": "pear", "gap": "27", "words": "One\ntwo\nthree!"}


@driven
async def test_each_box_keeps_its_own_text_and_cursor():
    async with learning("cost-complexity", *WORK, size=(160, 45)) as me:
        await me.press(*"12", "left", "down", *"34", "up", "0", "down", "5")
        await me.sees("› 102 ", "› 345 ")
        await me.press("ctrl+p", "n")
        await me.sees("› 102 ", "› 345 ")


@driven
async def test_working_of_two_paragraphs_shows_as_written(tmp_path):
    ending = 'prompt = "Say why"\n'
    lesson = edited(
        tmp_path, KINDS, ending, f"{ending}\n[[exercises.hints]]\nafter = 1\nanswer = true"
    )
    lesson = edited(tmp_path, lesson, 'key = "28"', 'key = "28"\nworking = "First.\\n\\nSecond."')
    async with learning(lesson, *LATER, Check({"gap": "1"}), ReadHint("gap", 0)) as me:
        await me.press("f2")
        await me.sees("│  A secret prompt", "│    First.", "│    Second.", "│    Answer: 28")


@driven
async def test_an_answer_on_numbers_that_have_changed_says_so_and_costs_no_attempt(tmp_path):
    file, store = BUNDLED / "cost-complexity.toml", Store(None)
    for event in (*WORK, Check({"price-3": "0.054"})):
        session_of(store).send(event)
    lesson = edited(tmp_path, file, "0.300", "0.310")
    async with learning(lesson, store=store, size=(160, 45)) as me:
        await me.sees("› 0.054", "! The lesson's numbers have changed")
        await me.press(*"2/375", "enter")
        await me.sees("1 of 4 accepted", "! The lesson's numbers have changed")
    assert not session_of(store, lesson).state.attempts["price-3"]


@driven
async def test_a_draft_that_is_refused_on_quitting_is_said_and_the_others_are_saved(monkeypatch):
    monkeypatch.setattr("courseware.flow.refusals.TOTAL_LIMIT", 5)
    monkeypatch.setattr("courseware.tui.lesson.controller.PAUSE", 60)
    store = Store(None)
    async with learning("cost-complexity", *WORK, store=store) as me:
        await me.press(*"123456", "tab", "7")
        await me.sees("read as 7")
        await me.app.action_quit()
        assert "price-1: This draft is not saved." in str(me.app.failure)
    assert session_of(store).state.drafts == {"price-2": "7"}


@driven
async def test_a_notice_does_not_push_the_box_out_of_view():
    async with learning("cost-complexity", *WORK, size=(80, 20)) as me:
        await me.press("tab", "tab", *"77")
        await me.sees("read as 77")
        await paste(me, "1\n2")
        await me.sees("it has 2 lines")
        await me.pilot.pause(0.1)
        await me.sees("it has 2 lines", "read as 77")


def test_a_list_that_was_saved_for_a_line_is_shown_as_its_words():
    assert LineField(WordForm(), ("weakest", "link")).raw == "weakest link"
