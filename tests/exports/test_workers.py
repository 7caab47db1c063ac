import os
import signal
import subprocess
import sys

import pytest

from courseware import workers
from courseware.files import InputError
from tests.exports.samples import LINKED, exported
from tests.samples import MAIN

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks"),
    pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning"),
]
VARIANTS = list("123456")


@pytest.fixture
def share(monkeypatch):
    def share():
        monkeypatch.setattr(workers, "WORTH_IT", 0)
        monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})

    return share


def test_work_goes_to_other_processes_and_comes_back_shared_map(share):
    share()
    results = list(workers.shared_map(lambda item: (item, os.getpid()), range(9)))
    assert [item for item, _ in results] == list(range(9))
    assert results[-1][1] != os.getpid()


@pytest.mark.parametrize("target", ["moodle", "canvas", "worksheet"])
def test_sharing_changes_nothing(share, target):
    alone, batch = exported(target, MAIN, VARIANTS)
    share()
    shared, twin = exported(target, MAIN, VARIANTS)
    assert (shared, twin.notes) == (alone, batch.notes)


def test_a_workers_note_and_fault_come_back(share):
    share()
    variants = ["1", "2", "3", None]  # Only as written is a 600.
    thirds = LINKED.replace('key = "2 + 2"', 'key = "1 / 3 if a == 600 else 1", tolerance = 0')
    assert any("widened" in note for note in exported("moodle", thirds, variants)[1].notes)
    with pytest.raises(InputError, match=r"lesson\.toml:\d+: .*zero"):
        exported("moodle", LINKED.replace("2 + 2", "1 / (a - 600)"), variants)


def start(work):
    """The command's entry point, running `work` in two workers."""
    code = f"""
import os, signal, time
from courseware import cli, workers
os.sched_getaffinity = lambda _: {{0, 1}}
cli.main = lambda _: len(list(workers.shared_map(lambda _: {work}, range(2), slow=True)))
cli.run()
"""
    pipe = subprocess.PIPE
    return subprocess.Popen([sys.executable, "-c", code], stdout=pipe, stderr=pipe)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_workers_end_with_the_command(name):
    command = start("(os.write(1, b'.'), time.sleep(20))")
    assert command.stdout.read(2) == b".."
    command.send_signal(signal.Signals[name])
    assert command.communicate(timeout=10) == (b"", b"")  # A live worker would hold the pipes open.


def test_a_killed_worker_is_a_message_and_status_2():
    command = start("os.kill(os.getpid(), signal.SIGKILL)")
    assert command.communicate(timeout=10)[1].decode() == f"courseware: {workers.KILLED}\n"
    assert command.returncode == 2
