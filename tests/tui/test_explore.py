import re
import threading
from contextlib import asynccontextmanager

import pytest

from courseware.explore.data_file import read_data
from courseware.explore.model import Settings, fit
from courseware.explore.printouts import read_printout
from courseware.figures.layout import count_leaves
from courseware.subject.labs.data import penguins
from courseware.tui.app import BaseApp
from courseware.tui.explore import screen as module
from courseware.tui.explore.screen import Playground
from tests.explore.test_printouts import TABLE
from tests.tui.driving import Person, driven


@asynccontextmanager
async def playing(source=None, size=(80, 24), name="penguins.csv", wait=True):
    app = BaseApp(lambda: Playground(name, source or penguins(), Settings()))
    async with app.run_test(size=size) as pilot:
        if wait:
            await press(pilot)
        yield pilot, app.screen
    assert app.failure is None


async def press(pilot, *keys):
    await pilot.press(*keys)
    await pilot.pause()
    screen = pilot.app.screen_stack[0]
    # The jobs and not their threads: one job's result may start the other.
    while screen.growing.share is not None or screen.bagging.share is not None:
        await pilot.pause(0.01)
    await pilot.pause()


def seen(pilot):
    return Person(pilot).text


async def click(pilot, text):
    await Person(pilot).click(text, right=len(text) - 1)
    await press(pilot)


@driven
async def test_raising_alpha_passes_through_every_tree_on_the_path():
    async with playing() as (pilot, screen):
        steps, drawn = screen.prune.pruning.steps, []
        for _ in range(45):
            drawn.append(count_leaves(screen.prune.tree_pane.figure.root))
            screen.action_price(1)
        assert list(dict.fromkeys(drawn)) == [step.leaves for step in steps]
        await press(pilot, "o", "[", "]")
        chosen = steps[screen.prune.pruning.choices["1-SE"]]
        assert f"The tree · {chosen.leaves} leaves · 1-SE" in seen(pilot)
        for label, error in ("training", chosen[3]), ("CV", chosen[4]), ("held-out", chosen[6]):
            assert f"│ {label} {error:.3f} " in " ".join(seen(pilot).split())


@driven
async def test_repainting_only_what_changed_leaves_nothing_stale():
    async with playing(size=(160, 45)) as (pilot, screen):
        for key in ("b", "right", "]", "o"):
            before = seen(pilot)
            await press(pilot, key)
            partly = seen(pilot)
            for pane in screen.query("FigurePane"):
                pane.refresh()
            assert before != partly == seen(pilot)


@driven
async def test_the_mouse_moves_the_price_turns_knobs_and_opens_tabs():
    async with playing(size=(160, 45)) as (pilot, screen):
        prune = screen.prune
        await pilot.click(prune.stairs, offset=(prune.stairs.inner.width, 4))
        await press(pilot)
        assert "The tree · 1 leaf" in seen(pilot)
        await click(pilot, " least CV")
        assert prune.step == prune.pruning.fit.best
        await click(pilot, "2  >")
        assert prune.pruning.fit.settings.min_size == 3
        assert screen.ensembles is None
        await click(pilot, "2 Compare")
        assert "Forest, 100 trees" in seen(pilot)


@driven
async def test_quick_keys_end_on_the_fit_that_was_asked_for_last():
    async with playing() as (pilot, screen):
        await press(pilot, "2")
        before = screen.ensembles
        await press(pilot, "-", "-", "r", ">", "r", ">", "<")
        assert screen.settings._replace(depth=None) == Settings(seed=2, min_size=3)
        assert screen.settings.depth
        assert screen.prune.pruning.steps == fit(penguins(), screen.settings).steps
        assert screen.ensembles.staged != before.staged


@driven
async def test_keys_work_during_a_fit_and_leaving_stops_it(monkeypatch):
    stopped = threading.Event()

    def endless(data, settings, progress):
        try:
            while not stopped.wait(0.005):
                progress(0.5)
        finally:
            stopped.set()

    monkeypatch.setattr(module, "fit", endless)
    async with playing(wait=False) as (pilot, _):
        await pilot.press("right", "]", "b", "-", "c", "w", "2", "1")
        await Person(pilot).sees("Growing", "50%")
    in_time = stopped.wait(10)
    stopped.set()
    assert in_time


@pytest.mark.parametrize("size", [(80, 24), (30, 8)])
@driven
async def test_a_printout_has_a_path_and_no_knobs_and_its_text_stays_text(size, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    tree = read_printout("f", b"1) root 10 90 5\n2) [/]R[t]< 1 5 10 2 *\n3) [/]R[t]>=1 5 20 8 *")
    async with playing(tree, size, name="[/].txt") as (pilot, screen):
        await press(pilot, "2", "b", "-", "r")
        if size[0] == 80:
            assert "[/]R[t] < 1" in seen(pilot)
            assert "[/].txt" in seen(pilot)
        assert "depth" not in seen(pilot)
        await press(pilot, "]", "c", "?", "escape")
        assert screen.prune.step == 1


@driven
async def test_a_cp_table_stands_in_for_the_tree_and_has_its_own_choices():
    async with playing(read_printout("f", TABLE.encode())) as (pilot, screen):
        await press(pilot, "o", "w", "l", "c")
        assert re.search(r"▶ +0.04 +4 +1-SE", seen(pilot))
        await press(pilot, "b")
        assert screen.prune.step == 0


@driven
async def test_rows_with_gaps_reach_every_picture():
    # No row has both features, so the regions have no point to draw.
    rows = (f"{n % 7},NA,{n % 7 > 2}\nNA,{'pqr'[n % 3]},{n % 3 > 0}" for n in range(20))
    data = read_data("d.csv", "y", ["a", "b"], content="\n".join(["a,b,y", *rows]).encode())
    async with playing(data, (160, 45)) as (pilot, _):
        assert all(text in seen(pilot) for text in ("b = p", "Regions", "grown on 28 rows"))
        await press(pilot, "2")
        assert "Forest, 100 trees" in seen(pilot)


@driven
async def test_the_score_lines_follow_the_same_price_as_the_tree():
    async with playing(size=(160, 45)) as (pilot, screen):
        await press(pilot, "l", "o", "]")
        leaves = count_leaves(screen.prune.tree_pane.figure.root)
        assert "Score by price" in seen(pilot)
        assert f"keeps {leaves} leaves" in seen(pilot)
        await press(pilot, "l")
        assert "Leaves by price" in seen(pilot)


@pytest.mark.parametrize(("size", "keys"), [((80, 24), "g"), ((160, 45), "")])
@driven
async def test_the_regions_follow_the_same_price_as_the_tree(size, keys):
    async with playing(size=size) as (pilot, _):
        await press(pilot, *keys, "o")
        assert "Regions · 1 feature not shown" in seen(pilot)
        await press(pilot, "]")
        assert "The tree asks about nothing else" in seen(pilot)
        await press(pilot, "g")
        assert "Regions" not in seen(pilot)
        assert "The tree · 3 leaves" in seen(pilot)
