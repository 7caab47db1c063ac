"""The real program, in a real pseudo-terminal."""

import os
import re
import signal
import subprocess
import sys

import pytest

from courseware.flow.events import Predict, Visit
from courseware.flow.store import Store, default_path
from tests.tui.driving import session_of

pytest.importorskip("termios")
from tests.tui.terminal import Terminal

COMMAND = (sys.executable, "-m", "courseware")


def test_a_lesson_typed_ahead_without_colour_passes_the_grader(tmp_path):
    with Terminal(*COMMAND, "learn", "cost-complexity", NO_COLOR="1") as terminal:
        terminal.expect("Make a prediction")
        assert not re.search(rb"[\[;][34]8;[25];", terminal.output)
        for keys, shown in [
            ("\r", "cannot be changed"),
            ("4\r", "overtake"),
            ("2/375\r", "1 of 4"),
            ("0.0199\x7f\x7f3\r", "2 of 4"),
            ("0.054\r", "3 of 4"),
            ("\r0123\r", "4 of 4"),
        ]:
            terminal.send(keys)
            terminal.expect(shown)
        terminal.send("q")
        assert terminal.wait() == 0
    answers = tmp_path / "answers.toml"
    answers.write_bytes(subprocess.check_output([*COMMAND, "answers", "cost-complexity"]))
    assert subprocess.run([*COMMAND, "grade", answers], capture_output=True).returncode == 0


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_half_typed_answer_outlives_a_signal(number):
    store = Store(default_path())
    for event in (Predict("4"), Visit("work")):
        session_of(store).send(event)
    with Terminal(*COMMAND, "learn", "cost-complexity") as terminal:
        terminal.expect("overtake")
        terminal.send("0.25")
        terminal.expect("read as 0.25")
        if number == signal.SIGHUP:
            terminal.hang_up()
        terminal.process.send_signal(number)
        terminal.wait()
    assert session_of(store).state.drafts == {"price-1": "0.25"}


@pytest.mark.parametrize("shown", ["\x1b[?1049h", "Course map"], ids=["starting", "started"])
def test_it_ends_when_its_terminal_closes(shown):
    with Terminal(*COMMAND) as terminal:
        while shown.encode() not in terminal.output:
            assert terminal.read(20)
        terminal.hang_up()
        assert terminal.wait() == 128 + signal.SIGHUP


def test_with_no_terminal_it_points_to_show_and_grade():
    done = subprocess.run(COMMAND, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert (done.returncode, done.stdout) == (2, "")
    assert "courseware show" in done.stderr
    assert "courseware grade" in done.stderr


CRASH = """
import sys
from textual.screen import Screen
from courseware.tui.app import BaseApp, launch
class Broken(Screen):
    def on_mount(self):
        key = 6 * 7007
        raise ValueError(key)
sys.exit(launch(lambda: BaseApp(Broken)))
"""


def test_a_crash_fails_and_prints_no_key():
    with Terminal(sys.executable, "-c", CRASH) as terminal:
        assert terminal.wait() == 2
        assert "ValueError" in terminal.text
        assert "42042" not in terminal.text


def test_the_map_says_plainly_what_stops_it(tmp_path):
    with Terminal(*COMMAND, "--course", tmp_path) as terminal:
        assert terminal.wait() == 2
        assert "There are no lessons here" in terminal.text
    default_path().write_text("not a database, though long enough to be read as one" * 20)
    with Terminal(*COMMAND) as terminal:
        assert terminal.wait() == 2
        assert "The progress store is damaged" in terminal.text


def test_a_byte_that_is_not_utf_8_is_shown_and_said_and_costs_no_attempt():
    store = Store(default_path())
    for event in (Predict("4"), Visit("work")):
        session_of(store).send(event)
    with Terminal(*COMMAND, "learn", "cost-complexity") as terminal:
        terminal.expect("overtake")
        os.write(terminal.master, "0·03".encode("latin-1"))
        terminal.expect("not UTF-8")
        terminal.send("\r")
        terminal.expect("cost no attempt")
        terminal.send("\x11")
        assert terminal.wait() == 0
    assert session_of(store).state.drafts == {"price-1": "0\ufffd03"}


def test_a_crash_while_reading_keys_fails_too():
    broken = "import textual.driver; textual.driver.Driver.process_message = lambda *_: 1 / 0"
    program = f"{broken}; from courseware.cli import run; run()"
    with Terminal(sys.executable, "-c", program) as terminal:
        terminal.expect("Course map")
        terminal.send("j")
        assert terminal.wait() == 2
        assert "a fault of its own" in terminal.text
