"""Splitting and cutting in the terminal, by keyboard and by mouse."""

import pytest

from courseware.flow.events import Predict, Visit
from tests.tui.driving import driven, learning

SIZES = [(80, 24), (160, 45)]


@pytest.mark.parametrize("size", SIZES)
@driven
async def test_a_split_is_moved_placed_and_undone(size):
    async with learning(
        "grow-a-tree", Predict("worse"), Visit("work", "first-split"), size=size
    ) as me:
        await me.sees("Splits 0 of 1", "Errors 14 of 30", "sun < 1.5")
        await me.press("up", "up", "space")
        await me.sees("Splits 1 of 1", "Errors 12 of 30")
        await me.press("u")
        await me.sees("Splits 0 of 1", "rain < 4.5")
        await me.press(*["right"] * 5)
        await me.sees("sun < 5.5", "gives Gini 0.2278")
        await me.press("enter")
        await me.sees("Your split took the Gini from 0.4978 to 0.2278")


@driven
async def test_a_click_splits_between_rows_or_columns():
    async with learning("grow-a-tree", Predict("worse"), Visit("work", "no-errors")) as me:
        await me.click(" 5 │", right=5, down=1)
        await me.sees("Splits 1 of 10")
        await me.click(" 3 │", right=35)
        await me.sees("Splits 2 of 10", "Errors 1 of 30")
        assert me.app.screen.panels.field.raw == "A: rain < 4.5; B: sun < 8.5"


@pytest.mark.parametrize("size", SIZES)
@driven
async def test_branches_are_cut_restored_and_undone(size):
    async with learning(
        "prune-by-hand", Predict("higher"), Visit("work", "cheap-leaves"), size=size
    ) as me:
        await me.sees("0/25 + 0.03 × 6 = 0.18")
        await me.press("enter")
        await me.sees("a cut at every node")
        await me.press("down", "space")
        await me.sees("✂ B", "1/25 + 0.03 × 4 = 0.16", without=["a cut at every node"])
        await me.click("A: 11/25")
        await me.sees("11/25 + 0.03 × 1 = 0.47")
        await me.click("A: 11/25")
        await me.sees("= 0.16")
        await me.press("u")
        await me.sees("= 0.47")
        await me.press("u", "enter")
        await me.sees("A lower price keeps a larger tree: 4 leaves")
