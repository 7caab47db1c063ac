"""A program in a real pseudo-terminal."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time

ESCAPE = re.compile(r"\x1b(\[[0-9;?<>=$]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\))")


class Terminal:
    def __init__(self, *command, size=(80, 24), cwd=None, **environment):
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))
        inherited = {
            k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES", "NO_COLOR")
        }
        self.output = b""
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=slave,
            stdout=slave,
            stderr=slave,
            cwd=cwd,
            env=inherited | {"TERM": "xterm-256color", "COLORTERM": "truecolor", **environment},
            start_new_session=True,
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.hang_up()

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
            self.master = None

    @property
    def text(self):
        """What has been written since the last key, without escape sequences."""
        return ESCAPE.sub("", self.output.decode(errors="replace"))

    def read(self, seconds):
        """True if anything came in this time."""
        if not select.select([self.master], [], [], seconds)[0]:
            return False
        try:
            self.output += (chunk := os.read(self.master, 1 << 16))
        except OSError:  # The program has closed its end.
            return False
        return bool(chunk)

    def expect(self, text, seconds=20):
        """The time at which the text appeared."""
        deadline = time.perf_counter() + seconds
        while text not in self.text:
            assert time.perf_counter() < deadline, f"No {text!r} in: {self.text[-2000:]}"
            self.read(0.05)
        return time.perf_counter()

    def settle(self, quiet=0.1):
        while self.read(quiet):
            pass

    def send(self, keys):
        """The time at which they were sent."""
        self.output = b""
        now = time.perf_counter()
        os.write(self.master, keys.encode())
        return now

    def wait(self, seconds=20):
        deadline = time.perf_counter() + seconds
        while self.process.poll() is None:
            assert time.perf_counter() < deadline, "It did not end."
            if self.master is None or not self.read(0.02):
                time.sleep(0.01)
        if self.master is not None:
            self.settle(0)
        return self.process.returncode
