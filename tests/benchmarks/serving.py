"""A served class under load and faults: python -m tests.benchmarks.serving [PART ...]

The parts are rate, crowd, browsers and labs, which take under three minutes together, and kills,
which runs only if it is named. Each starts its own servers on loopback, and stops them.
"""

import asyncio
import csv
import io
import json
import os
import random
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from tests.classroom.term import run

PENCIL, TASK = "cost-complexity", "price-1"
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

    async def exchange(self, path, credential, body=""):
        self.writer.write(
            f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            f"{credential}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        async with asyncio.timeout(120):
            head = await self.reader.readuntil(b"\r\n\r\n")
            size = int((head.partition(b"content-length:")[2] or b"0").split()[0])
            answer = await self.reader.readexactly(size)
        assert head.split()[1] in (b"200", b"204", b"303"), answer
        return head, answer

    async def ask(self, token, path, event=None):
        sent = f"Authorization: Bearer {token}", json.dumps(event) if event else ""
        return (await self.exchange(f"/api/lessons/{path}", *sent))[1]

    async def begin(self, token, lesson):
        """Open the lesson and predict. Returns the view of its work."""
        view = json.loads(await self.ask(token, f"{lesson}?stage=commit"))
        option = view["body"]["task"]["form"]["options"][0]["id"]
        await self.ask(token, lesson, {"kind": "predict", "option": option})
        return json.loads(await self.ask(token, lesson, {"kind": "visit", "stage": "work"}))


def wrong_number():
    return random.randrange(3 * 10**6, 10**7)


def check(task, number):
    return {"kind": "check", "answers": {task: f"0.{number:07}"}}


class Client:
    """A learner who uses the JSON interface."""

    def __init__(self, token):
        self.token = token

    async def begin(self, line):
        await line.begin(self.token, PENCIL)
        return self

    async def check(self, line, number):
        answer = await line.ask(self.token, PENCIL, check(TASK, number))
        assert b"0.%07d" % number in answer


class Browser(Client):
    """One who makes a browser's requests, from the link on, with an empty cache."""

    has_scripts = True

    async def begin(self, line):
        home = await self.visit(line, f"/join/{self.token}")
        brief = await self.visit(line, f"/lessons/{PENCIL}")
        files = {*re.findall(r'"(/static/[^"]+)"', home + brief)}
        script = next(file for file in files if file.endswith("lesson.js"))
        for file in (*files, *(script.replace("lesson", x) for x in ("page", "figures"))):
            await self.visit(line, file)
        commit = await self.post(line, brief, "brief", go="commit/0")
        option = re.search(r'name="answer:prediction" value="(.*?)"', commit)[1]
        work = await self.post(line, commit, "commit", predict="", **{"answer:prediction": option})
        self.fields = self.hidden(work)
        return self

    async def check(self, line, number):
        typed = {"check": TASK, f"answer:{TASK}": f"0.{number:07}"}
        page = await self.visit(line, f"/lessons/{PENCIL}/work", self.fields | typed)
        assert f'value="0.{number:07}"' in page

    def hidden(self, page):
        fields = dict(re.findall(r'type="hidden" name="(.*?)" value="(.*?)"', page))
        shown = " ".join(re.findall(r'class="shown" id="(.*?)"', page))
        return fields | {"shown": shown} if self.has_scripts else fields

    async def post(self, line, page, stage, **fields):
        return await self.visit(line, f"/lessons/{PENCIL}/{stage}", self.hidden(page) | fields)

    async def visit(self, line, path, fields=()):
        cookie = f"Cookie: courseware{line.port}={self.token}"
        head, page = await line.exchange(path, cookie, urlencode(fields))
        following = re.search(r"location: ([^\s#]+)", head.decode())
        return await self.visit(line, following[1]) if following else page.decode()


class NoScripts(Browser):
    has_scripts = False


async def begin_all(port, tokens, kind=Client):
    async with Line(port) as line:
        return [await kind(token).begin(line) for token in tokens]


async def timed_check(port, learner):
    start = time.perf_counter()
    async with Line(port) as line:
        await learner.check(line, wrong_number())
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


def cpu_seconds(pid):
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def seconds_held_up(pid):
    """How long it has waited for a core, which shows when the machine was not its own."""
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[1]) / 1e9


class Bare(Client):
    async def check(self, line, number):
        await line.ask(self.token, PENCIL, check(TASK, number))


async def rate(folder):
    tokens = new_class(folder, 512 + 192 + 64)

    async def a_round(process, port, learners):
        """Checks a second, and the server's CPU time for each."""

        async def client(own):
            async with Line(port) as line:
                for learner in own * 2:
                    await learner.check(line, wrong_number())

        start, used, done = time.perf_counter(), cpu_seconds(process.pid), 2 * len(learners)
        await asyncio.gather(*(client(learners[n::16]) for n in range(16)))
        return done / (time.perf_counter() - start), (cpu_seconds(process.pid) - used) / done

    with served(folder) as ours, started("-c", BARE, folder / "bare") as bare:
        loads = {
            "bare inserts": (*bare, [*map(Bare, tokens)]),
            "JSON": (*ours, await begin_all(ours[1], tokens[:512])),
            "browser": (*ours, await begin_all(ours[1], tokens[512:-64], Browser)),
            "scripts off": (*ours, await begin_all(ours[1], tokens[-64:], NoScripts)),
        }
        rounds = [[await a_round(*load) for load in loads.values()] for _ in range(5)]
    medians = [[*map(median, zip(*each, strict=True))] for each in zip(*rounds, strict=True)]
    return "".join(
        f"\n  {name}: {speed:,.0f} a second ({speed / medians[0][0]:.0%}), {1000 * cpu:.2f} ms CPU"
        for name, (speed, cpu) in zip(loads, medians, strict=True)
    )


async def crowd(folder, kind=Client):
    tokens, checks, openings = new_class(folder, 2000), [], []

    async def attend(port, token):
        await asyncio.sleep(random.uniform(0, 60))
        start = time.perf_counter()
        (learner,) = await begin_all(port, [token], kind)
        openings.append(time.perf_counter() - start)
        while time.perf_counter() + 10 < end:
            await asyncio.sleep(10)
            checks.append(await timed_check(port, learner))

    with served(folder) as (process, port):
        end = time.perf_counter() + 71
        await asyncio.gather(*(attend(port, token) for token in tokens))
        use = f"{megabytes(process.pid)} MB, {cpu_seconds(process.pid):.0f} s of CPU"
        use += f", {seconds_held_up(process.pid):.0f} s waiting for a core"
    return f"{len(checks):,} checks: {spread(checks)}. Opening: {spread(openings)}. {use}"


async def browsers(folder):
    return await crowd(folder, Browser)


async def labs(folder):
    tokens, checks = new_class(folder, 250), []

    async def open_lab(port, token):
        async with Line(port) as line:
            view = await line.begin(token, "penguins")
            lab = next(x for x in view["body"]["figures"] if x["type"] == "Experiment")
            await line.ask(token, f"penguins/experiments/{lab['id']}")
            await line.ask(token, "penguins", check(view["tasks"][0]["id"], 1))

    with served(folder) as (process, port):
        others, start = await begin_all(port, tokens[200:]), time.perf_counter()
        opening = asyncio.gather(*(open_lab(port, token) for token in tokens[:200]))
        while not opening.done():
            checks.append(await timed_check(port, random.choice(others)))
            await asyncio.sleep(0.02)
        await opening
        taken, memory = time.perf_counter() - start, megabytes(process.pid)
    return f"200 labs took {taken:.0f} s. Others' checks: {spread(checks)}. {memory} MB"


async def kills(folder, times=100):
    tokens, acknowledged, numbers = new_class(folder, 48), set(), count()

    async def client(port, own, answered):
        with suppress(OSError, asyncio.IncompleteReadError):
            async with Line(port) as line:
                for token in own * 30:
                    await line.ask(token, PENCIL, event := check(TASK, next(numbers)))
                    acknowledged.add(json.dumps({"answers": event["answers"]}))
                    answered.set()

    with served(folder) as (_, port):
        await begin_all(port, tokens)
    for _ in range(times):
        with served(folder) as (process, port):
            answered = asyncio.Event()
            load = asyncio.gather(*(client(port, tokens[n::8], answered) for n in range(8)))
            await asyncio.wait_for(answered.wait(), 60)
            await asyncio.sleep(random.uniform(0, 0.15))
            process.kill()
            await load
    with closing(sqlite3.connect(folder / "served.sqlite")) as database:
        lost = acknowledged - {x for (x,) in database.execute("SELECT fields FROM events")}
    return f"{times} kills, {len(acknowledged):,} events acknowledged, {len(lost)} lost"


if __name__ == "__main__":
    parts = {part.__name__: part for part in (rate, crowd, browsers, labs, kills)}
    for name in sys.argv[1:] or [*parts][:-1]:
        with TemporaryDirectory() as scratch:
            outcome = asyncio.run(parts[name](Path(scratch)))
        print(f"{name}: {outcome} (load average {os.getloadavg()[0]:.1f})", flush=True)
