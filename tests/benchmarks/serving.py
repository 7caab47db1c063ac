"""A served class under load and faults: python -m tests.benchmarks.serving [PART ...]

The parts are rate, crowd, labs and kills. Each starts its own servers on loopback, and stops them.
"""

import asyncio
import csv
import io
import json
import os
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.classroom.term import run

PENCIL = "cost-complexity"
BARE = """
import sqlite3, sys
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route
from courseware.web.app import listen, make_server
database = sqlite3.connect(sys.argv[1], isolation_level=None)
database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE t (x)")
async def insert(request):
    database.execute("INSERT INTO t VALUES (?)", [await request.body()])
    return JSONResponse({})
listener = listen("127.0.0.1", 0)
print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
app = Starlette(routes=[Route("/api/lessons/{id}", insert, methods=["POST"])])
make_server(app).run([listener])
"""


def new_class(folder, size):
    """Its learners' tokens."""
    rows = "".join(f"s{n:05},Learner {n}\n" for n in range(size))
    (folder / "roster.csv").write_text(f"id,name\n{rows}")
    (folder / "class.toml").write_text(
        'format = 1\ntitle = "Load"\nroster = "roster.csv"\n[[assignments]]\nid = "a"\n'
        f'lessons = ["{PENCIL}", "penguins"]\nmode = "served"\n'
    )
    links = run("class", "links", folder, "--url", "http://127.0.0.1").out
    return [row["link"].rpartition("/")[2] for row in csv.DictReader(io.StringIO(links))]


@contextmanager
def started(*arguments):
    """A server's process, and its port."""
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            yield process, int(process.stdout.readline().rpartition(b":")[2])
        finally:
            process.kill()


def served(folder):
    return started("-m", "courseware", "serve", folder, "--port", "0")


class Line:
    """One connection. It is small, so that the cores are left to the server."""

    def __init__(self, port):
        self.port = port

    async def __aenter__(self):
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)
        return self

    async def __aexit__(self, *_):
        self.writer.close()

    async def ask(self, token, path, event=None):
        body = json.dumps(event) if event else ""
        self.writer.write(
            f"{'POST' if event else 'GET'} /api/lessons/{path} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            f"Authorization: Bearer {token}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        async with asyncio.timeout(120):
            head = await self.reader.readuntil(b"\r\n\r\n")
            size = int(head.partition(b"content-length:")[2].split()[0])
            answer = await self.reader.readexactly(size)
        assert head.split()[1] == b"200", answer
        return answer

    async def begin(self, token, lesson):
        """Open the lesson and predict. Returns the view of its work."""
        view = json.loads(await self.ask(token, f"{lesson}?stage=commit"))
        option = view["body"]["task"]["form"]["options"][0]["id"]
        await self.ask(token, lesson, {"kind": "predict", "option": option})
        return json.loads(await self.ask(token, lesson, {"kind": "visit", "stage": "work"}))


def check(task, number):
    return {"kind": "check", "answers": {task: f"0.{number:07}"}}


async def begin_all(port, tokens):
    """Returns the id of the first task."""
    async with Line(port) as line:
        views = [await line.begin(token, PENCIL) for token in tokens]
    return views[0]["tasks"][0]["id"]


async def timed_check(port, token, task):
    start = time.perf_counter()
    async with Line(port) as line:
        await line.ask(token, PENCIL, check(task, random.randrange(10**7)))
    return time.perf_counter() - start


def spread(seconds):
    seconds = sorted(seconds)
    middle, high = (1000 * seconds[int(share * len(seconds))] for share in (0.5, 0.95))
    return f"median {middle:.0f} ms, 95th {high:.0f} ms, worst {1000 * seconds[-1]:.0f} ms"


def megabytes(pid):
    """The peak memory of a process and of those that it started."""
    peak = int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0])
    children = " ".join(x.read_text() for x in Path(f"/proc/{pid}/task").glob("*/children"))
    return peak // 1024 + sum(map(megabytes, children.split()))


async def rate(folder):
    tokens, numbers = new_class(folder, 512), count()

    async def a_second(port, task):
        async def client(own):
            async with Line(port) as line:
                for token in own * 2:
                    await line.ask(token, PENCIL, check(task, next(numbers) * 7919 % 10**7))

        start = time.perf_counter()
        await asyncio.gather(*(client(tokens[n::16]) for n in range(16)))
        return 2 * len(tokens) / (time.perf_counter() - start)

    with served(folder) as (_, ours), started("-c", BARE, folder / "bare") as (_, bare):
        task = await begin_all(ours, tokens)
        rounds = [(await a_second(ours, task), await a_second(bare, task)) for _ in range(7)]
    mine, theirs = (sorted(each)[3] for each in zip(*rounds, strict=True))
    return f"{mine:,.0f} checks a second, and {theirs:,.0f} bare inserts: {mine / theirs:.0%}"


async def crowd(folder):
    tokens, checks, openings = new_class(folder, 2000), [], []

    async def learner(port, token):
        await asyncio.sleep(random.uniform(0, 60))
        start = time.perf_counter()
        task = await begin_all(port, [token])
        openings.append(time.perf_counter() - start)
        while time.perf_counter() + 10 < end:
            await asyncio.sleep(10)
            checks.append(await timed_check(port, token, task))

    with served(folder) as (process, port):
        end = time.perf_counter() + 85
        await asyncio.gather(*(learner(port, token) for token in tokens))
        memory = megabytes(process.pid)
    return f"{len(checks):,} checks: {spread(checks)}. Opening: {spread(openings)}. {memory} MB"


async def labs(folder):
    tokens, checks = new_class(folder, 250), []

    async def open_lab(port, token):
        async with Line(port) as line:
            view = await line.begin(token, "penguins")
            lab = next(x for x in view["body"]["figures"] if x["type"] == "Experiment")
            await line.ask(token, f"penguins/experiments/{lab['id']}")
            await line.ask(token, "penguins", check(view["tasks"][0]["id"], 1))

    with served(folder) as (process, port):
        task, start = await begin_all(port, tokens[200:]), time.perf_counter()
        opening = asyncio.gather(*(open_lab(port, token) for token in tokens[:200]))
        while not opening.done():
            checks.append(await timed_check(port, random.choice(tokens[200:]), task))
            await asyncio.sleep(0.02)
        await opening
        taken, memory = time.perf_counter() - start, megabytes(process.pid)
    return f"200 labs took {taken:.0f} s. Others' checks: {spread(checks)}. {memory} MB"


async def kills(folder, times=100):
    tokens, acknowledged, numbers = new_class(folder, 48), set(), count()

    async def client(port, own, task, answered):
        with suppress(OSError, asyncio.IncompleteReadError):
            async with Line(port) as line:
                for token in own * 30:
                    await line.ask(token, PENCIL, event := check(task, next(numbers)))
                    acknowledged.add(json.dumps({"answers": event["answers"]}))
                    answered.set()

    with served(folder) as (_, port):
        task = await begin_all(port, tokens)
    for _ in range(times):
        with served(folder) as (process, port):
            answered = asyncio.Event()
            load = asyncio.gather(*(client(port, tokens[n::8], task, answered) for n in range(8)))
            await asyncio.wait_for(answered.wait(), 60)
            await asyncio.sleep(random.uniform(0, 0.15))
            process.kill()
            await load
    with closing(sqlite3.connect(folder / "served.sqlite")) as database:
        lost = acknowledged - {x for (x,) in database.execute("SELECT fields FROM events")}
    return f"{times} kills, {len(acknowledged):,} events acknowledged, {len(lost)} lost"


if __name__ == "__main__":
    parts = {part.__name__: part for part in (rate, crowd, labs, kills)}
    for name in sys.argv[1:] or parts:
        with TemporaryDirectory() as scratch:
            outcome = asyncio.run(parts[name](Path(scratch)))
        print(f"{name}: {outcome} (load average {os.getloadavg()[0]:.1f})", flush=True)
