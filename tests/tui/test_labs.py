import time
from threading import Event

from textual.geometry import Size

from courseware.figures import Knob, Live, Table
from courseware.flow.events import Predict, Visit
from courseware.flow.store import Store
from courseware.view.page import Experiment
from courseware.view.source import LocalSource
from tests.tui.driving import KINDS, driven, learning, session_of


async def show(me, figures, height=14):
    await me.sees("2*a*b")
    panels = me.app.screen.panels
    panels.lay_out = lambda: None  # A late resize would bring the lesson's own figures back.
    lives = {each.title: each for each in figures if isinstance(each, Live)}
    panels.figures.use(lambda id, *rest: lives[id].run(*rest))
    shown = [Experiment(x.title, x.title, x.knobs, "") if x.title in lives else x for x in figures]
    panels.figures.show(tuple(shown), Size(78, height), flowing=False, whole=False)


def in_a_real_lab(store):
    option = next(iter(session_of(store, "depth-limits").state.problem.prediction.options))
    return learning("depth-limits", Predict(option), Visit("work"), store=store)


@driven
async def test_a_run_shows_progress_and_stopping_it_puts_the_knob_back():
    stopped = Event()

    def run(settings, progress):
        try:
            while settings["speed"] == "endless":
                progress(0.5)
                time.sleep(0.005)
        finally:
            if settings["speed"] == "endless":
                stopped.set()
        rows = [[str(n)] for n in range(15)]
        return [Table(f"{name} at {settings['speed']}", ["n"], rows) for name in ("One", "Two")]

    live = Live("A lab", [Knob("speed", "Speed", ["fast", "brisk", "endless"], "fast")], run)
    async with learning(KINDS) as me:
        await show(me, [live])
        await me.sees("One at fast ")
        await me.click("◂ ", right=10)
        await me.sees("One at brisk")
        await me.press("f")
        await me.sees("▸ Two at brisk")
        await me.press("right")
        await me.sees("Running", "50%", "endless")
        await me.press("escape")
        await me.sees("◂  brisk", without=["Running", "endless"])
        assert stopped.wait(5)


@driven
async def test_turning_a_knob_of_a_real_lab_is_no_evaluated_run():
    store = Store(None)
    async with in_a_real_lab(store) as me:
        await me.sees("Held-out", "At 0:")
        await me.press("f7", "right", "right")
        await me.sees("At 2:")
    assert not any(session_of(store, "depth-limits").state.runs)


@driven
async def test_the_screen_answers_while_marking_is_slow(monkeypatch):
    gate, send = Event(), LocalSource.send
    monkeypatch.setattr(LocalSource, "send", lambda *arguments: gate.wait() and send(*arguments))
    async with learning("cost-complexity", Predict("4"), Visit("work")) as me:
        await me.sees("0 of 4")
        me.app.screen.controller.patience = 0.05
        try:
            await me.press(*"2/375", "enter", "f1")
            await me.sees("Start over")
            await me.press("escape")
            await me.sees("Working…", "0 of 4")
        finally:
            gate.set()
        await me.sees("1 of 4", without=["Working…"])


def long_table(rows):
    return Table("Long", ["Step", "Square"], [[f"row {n}.", str(n * n)] for n in range(rows)])


@driven
async def test_a_table_takes_the_room_that_the_task_can_spare():
    async with in_a_real_lab(Store(None)) as me:
        await me.sees("At 0:")
        await me.press("f3")
        await me.sees("│ 0  ", "│ none  ", "How many times", without=["more: "])
        await me.press("9", "9", "enter")
        await me.sees("│ 0  ", "How many times", "1 attempt: 99")


@driven
async def test_a_scrolled_table_keeps_its_headings():
    async with learning(KINDS) as me:
        await show(me, [long_table(30)], height=10)
        await me.sees("Square", "row 0.", "↓ 23 more")
        me.app.screen.panels.figures.slide(99)
        await me.sees("Square", "row 23.", "row 29.", without=["row 22."])


@driven
async def test_a_knob_that_two_experiments_have_turns_both():
    def lab(name):
        def run(settings, _):
            return [Table(f"{name} at {settings['speed']}", ["n"], [["1"]])]

        return Live(name, [Knob("speed", "Speed", ["slow", "fast"], "slow")], run)

    async with learning(KINDS) as me:
        await show(me, [lab("A"), lab("B")])
        await me.sees("A at slow", "B at slow")
        assert me.text.count("Speed") == 1
        await me.press("right")
        await me.sees("A at fast", "B at fast")


@driven
async def test_a_limit_far_from_the_best_is_told_where_to_look():
    async with in_a_real_lab(Store(None)) as me:
        await me.sees("At 0:")
        await me.press("0", "enter", "1", "enter")
        await me.sees("well above the least")


@driven
async def test_a_new_source_runs_an_experiment_of_the_same_id_again():
    async with learning(KINDS) as me:
        for title in ("Before the edit", "After the edit"):
            await show(me, [Live("A lab", [], lambda *_, x=title: [Table(x, ["n"], [["1"]])])])
            await me.sees(title)


@driven
async def test_a_knob_brings_the_figure_that_it_changes_into_view():
    async with learning("depth-limits", Predict("zero"), Visit("work", "stopped-leaves")) as me:
        await me.sees("Fitted to 400 rows")
        await me.press("f7", "right")
        await me.sees("━ Grow, then prune")


@driven
async def test_a_large_screen_shows_the_table_under_the_picture():
    events = Predict("more"), Visit("work", "new-roots")
    async with learning("instability", *events, size=(160, 45)) as me:
        await me.sees("Trial 1: 10 of 200", "First question")


@driven
async def test_a_close_up_stays_on_the_marked_run_while_knobs_turn():
    async with in_a_real_lab(Store(None)) as me:
        await me.sees("(your marked run)")
        await me.press("f7", "down", "right")
        await me.sees("Not marked: Labels flipped 0.3")
        await me.press("enter", "tab")
        await me.sees("Close up. Error by depth limit (your marked run)")
