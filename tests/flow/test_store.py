import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from courseware.flow.events import Carry, Check, Draft, Predict, ReadHint, Restart, Visit
from courseware.flow.session import Refused, Session
from courseware.flow.store import Store, StoreError
from tests.samples import MAIN, RIGHT, load


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "progress.sqlite"
    Session(load(MAIN), None, Store(path)).send(Predict("4"))
    return path


def writer(mode, path):
    command = [sys.executable, "-m", "tests.flow.writer", mode, path]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[2]
    )


def acknowledged(process):
    lines = process.communicate()[0].split()
    assert process.returncode == 0
    return lines


def saved(path):
    events = Store(path).events("cost-complexity", None)
    return [event.answers["price-1"] for _, event in events if isinstance(event, Check)]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and SIGKILL")
def test_a_hundred_kills_lose_no_acknowledged_event(path):
    told = acknowledged(writer("kills", path))
    assert len(told) >= 75
    assert set(told) <= set(saved(path))
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_two_writers_at_once_lose_nothing(path):
    writers = [writer(name, path) for name in ("left", "right")]
    told = [line for process in writers for line in acknowledged(process)]
    assert len(told) == 200
    assert sorted(told) == sorted(saved(path))


def test_a_prediction_made_in_one_terminal_binds_the_other(tmp_path):
    one, other = (Session(load(MAIN), None, Store(tmp_path / "shared")) for _ in range(2))
    one.send(Predict("2"))
    with pytest.raises(Refused):
        other.send(Predict("4"))
    assert other.state.prediction == "2"


def test_format_1_keeps_opening(tmp_path):
    rows = {
        "visit": ('{"stage": "work", "task": "grid"}', Visit("work", "grid")),
        "predict": ('{"option": "4"}', Predict("4")),
        "draft": ('{"answers": {"price-1": "0.0"}}', Draft({"price-1": "0.0"})),
        "check": ('{"answers": {"grid": ["T0", "T1"]}}', Check({"grid": ("T0", "T1")})),
        "hint": ('{"task": "grid", "rung": 1, "answer": true}', ReadHint("grid", 1, True)),
        "carry": ('{"text": "Mine."}', Carry("Mine.")),
        "restart": ("{}", Restart()),
    }
    with closing(sqlite3.connect(tmp_path / "old")) as old, old:
        old.execute(
            "CREATE TABLE events (id INTEGER PRIMARY KEY, time, lesson, variant, kind, fields)"
        )
        old.execute("PRAGMA user_version = 1")
        for kind, (fields, _) in rows.items():
            old.execute("INSERT INTO events VALUES (NULL, 0, 'x', '', ?, ?)", (kind, fields))
    found = [(type(event), event) for _, event in Store(tmp_path / "old").events("x", None)]
    assert found == [(type(event), event) for _, event in rows.values()]


def test_reading_makes_no_file(tmp_path):
    assert Store(tmp_path / "none" / "progress.sqlite").variants("x") == []
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("damage", [lambda data: b"garbage" * 500, lambda data: data[:5000]])
def test_a_damaged_store_is_reported_and_kept(path, damage):
    path.write_bytes(broken := damage(path.read_bytes()))
    with pytest.raises(StoreError, match="damaged"):
        Session(load(MAIN), None, Store(path))
    with pytest.raises(StoreError, match="damaged"):
        Store(path).append("x", None, Restart())
    assert path.read_bytes() == broken


def test_a_newer_store_says_to_upgrade(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 3")
    with pytest.raises(StoreError, match="Upgrade"):
        Session(load(MAIN), None, Store(path))


def test_on_a_full_disk_nothing_is_shown_as_saved(path):
    session = Session(load(MAIN), None, Store(path))
    with session.store.writing() as connection:
        connection.execute("PRAGMA max_page_count = 1")
    with pytest.raises(StoreError, match="full"):
        session.send(Check(RIGHT | {"price-3": "9" * 20_000}))
    assert session.state.tally(0) == (0, 4)
    assert Session(load(MAIN), None, Store(path)).state.prediction == "4"
