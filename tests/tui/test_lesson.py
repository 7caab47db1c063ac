import pytest
from textual.geometry import Region

from courseware.course.catalog import Course
from courseware.figures import Table
from courseware.files import Fault
from courseware.flow.events import Check, Predict, Visit
from courseware.flow.store import Store, StoreError
from tests.tui.driving import KINDS, driven, learning, session_of

WORK = (Predict("4"), Visit("work"))
PRICES = Check({"price-1": "2/375", "price-2": "0.013", "price-3": "0.054"})
GRID = Check({"grid": ("T0", "T1", "T2", "T3")})


@driven
async def test_brief_to_carry_by_keyboard_with_the_fixture_in_view():
    store = Store(None)
    async with learning(store=store) as me:
        await me.sees("price per leaf", "Illustrative")
        await me.press("enter", "enter")
        await me.sees("Choose one first", without=["●"])  # Enter alone commits to nothing.
        await me.press("down", "enter")
        await me.sees("Enter: Commit")
        assert session_of(store).state.prediction is None
        await me.press("enter", *"16/3000")
        await me.sees("read as ≈ 0.00533333", "0.166", "0 of 4 accepted")
        await me.press("enter", *"0.013", "enter", *"0.0549", "backspace")
        await me.sees("read as 0.054", "0.192", "0.300", "2 of 4", without=["Leaves kept"])
        await me.press("enter", *["right"] * 20)
        await me.sees("keeps T1, 5 leaves")
        await me.press("enter", "t")
        await me.sees("0.1820", "0.6300", "Which tree has the smallest")
        await me.press(*"012", "enter")
        await me.sees("Still blank")
        await me.press("3", "enter", "enter")
        await me.sees("It went another way", "One: the same tree", "Four: each of these")
        await me.press("n")
        await me.sees("The gate is met", "courseware answers cost-complexity")
        await me.press("enter", "ctrl+a", *"Mine [/]", "enter")
        await me.sees("Lesson complete", "Mine [/]")
        await me.press("a")
        await me.sees("variant practice-1", "Make a prediction")
    state = session_of(store).state
    assert (state.standing, state.takeaway, state.runs) == ("passed", "Mine [/]", [4])


@driven
async def test_by_mouse_on_a_wide_screen():
    store = Store(None)
    async with learning(store=store, size=(160, 45)) as me:
        await me.click("Work")
        await me.sees("Commit to a prediction first.")
        await me.click("Make a prediction")
        await me.click("Four: each")
        await me.click("Enter: Commit")
        for name, answer in reversed(PRICES.answers.items()):
            await me.click(name.replace("price-", " 1.") + " ")
            await me.press(*answer)
        await me.click("Enter: Check")
        await me.sees("3 of 4 accepted", "keeps T0")
        await me.click(" T2 ─")
        await me.sees("keeps T2, 3 leaves")
        for row, heading in enumerate(["0.004", "0.010", "0.020", "0.060"], 1):
            await me.pilot.pause()
            y, line = next((y, x) for y, x in enumerate(me.lines) if "α = 0.004  " in x[:72])
            await me.pilot.click(offset=(line.index(heading), y + row))
        await me.click("Enter: Check")
        await me.click("See the verdict")
        await me.sees("as you predicted", "Training error alone")
    assert session_of(store).state.runs == [2]


@driven
async def test_rungs_open_by_runs_and_the_answer_is_read_only_on_request():
    store = Store(None)
    async with learning("cost-complexity", *WORK, store=store) as me:
        await me.press("1", "enter", "enter", "end", "[", "/", "enter")
        await me.sees("1[/", "cost no attempt", "1 attempt: 1")
        await me.press("f2")
        await me.sees("Opens after 3 evaluated runs. So far: 1.")
        await me.press("escape")
        await me.sees(without=["Hints ─"])
        await me.press("ctrl+u", "2", "enter", "3", "enter")
        await me.sees("hint open", "3 attempts: 1, 2, 3", without=["Going from one tree"])
        await me.press("4", "enter", "5", "enter", "f2")
        await me.sees("Going from one tree", "counts as assisted", without=["0.013"])
        await me.press("a")
        await me.sees("Answer: ≈ 0.00533")
    session = session_of(store)
    session.send(PRICES)
    session.send(GRID)
    async with learning("cost-complexity", Visit("gate"), store=store) as me:
        await me.sees("This pass is assisted")


@driven
async def test_drafts_are_saved_and_starting_over_asks_first():
    store = Store(None)
    async with learning("cost-complexity", *WORK, store=store) as me:
        await me.press(*"0.0", "tab", *"(1-")
        await me.sees("(1-")
        await me.app.action_quit()
    async with learning(store=store) as me:
        await me.sees("› 0.0 ", "› (1- ")
        await me.press("ctrl+r")
        await me.sees("Start over?")
        await me.press("enter")
        await me.sees("› 0.0 ", without=["Start over?"])
        await me.press("ctrl+r", "y")
        await me.sees("Make a prediction")
    state = session_of(store).state
    assert (state.started, state.drafts, state.prediction) == (True, {}, None)


@driven
async def test_nothing_is_shown_as_saved_that_was_not(monkeypatch):
    def full(*_, **__):
        raise StoreError(Fault("progress", None, "The disk is full."))

    async with learning("cost-complexity", *WORK) as me:
        monkeypatch.setattr(Store, "append", full)
        await me.press(*"2/375", "enter")
        await me.sees("The disk is full.", "0 of 4 accepted", "› 2/375")
        await me.app.action_quit()
        assert isinstance(me.app.failure, StoreError)


@driven
async def test_every_kind_of_task_and_text_that_stays_text():
    store = Store(None)
    async with learning(KINDS, store=store, size=(100, 40)) as me:
        await me.sees("Every [/] kind", "Is 2*a*b the same as R[t] or <b>?")
        await me.press("n")
        await me.sees("Guess [b]now[/b]", "Yes [/]")
        await me.press("1", "enter", "n")
        await me.sees("Opens once task 1.1 is accepted", without=["secret", "α path"])
        await me.press("p", "1", "enter")
        await me.sees("Too [red].", "First table", without=["Second table"])
        await me.press("down", "enter")
        await me.sees("Second table", without=["First table"])
        await me.press("enter", "space", "3", "enter")
        await me.sees("Oak · Elm", "Second table")
        for place, name in enumerate(["Growing", "Pruning"], 1):
            await me.click(name)
            await me.sees("↕")
            await me.press(str(place), "space")
            await me.sees(f"{place}  {name}", without=["↕"])
        await me.press("enter")
        await me.sees("Growing → Pruning → Testing")
        await me.press("enter", *"28%")
        await me.sees("A secret introduction", "read as 28 points")
        await me.press("enter", *"10", "enter", *"Because", "enter")
        await me.sees("never marked", "See the verdict")
    state = session_of(store, KINDS).state
    assert (state.standing, state.handed_in["words"]) == ("passed", "Because")


@driven
async def test_a_figure_is_saved_beside_an_earlier_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "nested-subtrees.csv").write_text("mine")
    async with learning() as me:
        await me.press("s")
        await me.sees("Saved nested-subtrees-2.svg")
    assert (tmp_path / "nested-subtrees.csv").read_text() == "mine"
    assert "T1,5,0.166,0.796" in (tmp_path / "nested-subtrees-2.csv").read_text()
    assert "<svg" in (tmp_path / "nested-subtrees-2.svg").read_text()


@pytest.mark.parametrize("size", [(20, 6), (250, 70)])
@driven
async def test_any_size_of_terminal_keeps_the_work(size):
    async with learning("cost-complexity", *WORK, PRICES) as me:
        await me.press("0")
        await me.pilot.resize_terminal(*size)
        await me.press("z", "f", "t", "z", "d", "up", "up", "right", "tab")
        await me.pilot.resize_terminal(80, 24)
        await me.sees("3 of 4 accepted")
        assert me.app.screen.panels.tasks.fields["grid"].raw == ("T0", "", "", "")


@driven
async def test_a_price_stays_where_it_was_left():
    async with learning("cost-complexity", *WORK) as me:
        await me.press(*"2/375", "enter", *"0.013", "enter", *"0.054", "enter")
        await me.sees("keeps T0", without=["hint open"])
        await me.press(*["right"] * 20)
        await me.sees("keeps T1")
        await me.press("tab")
        await me.sees(without=["keeps T1"])
        await me.press("shift+tab")
        await me.sees("keeps T1")


@driven
async def test_one_price_moves_every_figure():
    async with learning("cost-complexity", *WORK, size=(160, 45)) as me:
        await me.press(*"2/375", "enter", *"0.013", "enter", *"0.054", "enter")
        await me.sees("keeps T0", without=["hint open"])
        await me.press(*["right"] * 20)
        await me.sees(without=["keeps T0"])
        assert me.text.count("keeps T1") == 3


@driven
async def test_the_glossary_is_searched_and_leaves_the_typing_alone():
    async with learning("cost-complexity", *WORK) as me:
        me.app.terms = Course().glossary
        await me.press(*"0.00", "ctrl+t")
        await me.sees("Type to find a term")
        await me.press(*"squared")
        await me.sees("Mean squared error", without=["Accuracy"])
        await me.press("escape", "5")
        await me.sees("› 0.005")


@driven
async def test_a_figure_is_drawn_to_its_new_size_ahead_of_the_layout():
    async with learning("cost-complexity", *WORK, PRICES) as me:
        await me.sees("Which tree has the smallest")
        pane = me.app.screen.panels.figures.panes[0]
        pane.place(Region(0, 0, 40, 12))
        pane.show(Table("Placed", ["word"], [["long " * 12]]))
        assert [pane.render_line(y).text.count("long") for y in (3, 4)] == [7, 5]
