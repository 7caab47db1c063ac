"""The terminal's side: a real server, and one that says what it likes."""

import json
import time
from contextlib import contextmanager, suppress
from fractions import Fraction
from http.server import BaseHTTPRequestHandler, HTTPServer
from math import inf
from threading import Thread

import pytest

from courseware.cli import main
from courseware.figures import Series, Table
from courseware.files import InputError
from courseware.flow.events import Check, Predict
from courseware.flow.session import Refused
from courseware.flow.store import Store
from courseware.tui.lesson.screen import LessonScreen
from courseware.tui.served import ServedApp, ServedMap
from courseware.view import remote
from courseware.view.data import Malformed, as_data, from_data
from courseware.view.downloads import Download
from courseware.view.page import Page, Place
from courseware.view.remote import RemoteSource, Server
from courseware.view.source import LocalSource
from tests.samples import RIGHT
from tests.tui.driving import Person, driven, facing
from tests.web.serving import COURSE, MAIN, TOKEN, serving


@contextmanager
def answering(status, body, *, pause=0, **headers):
    """A server that always gives this answer. It gives its link, and the paths asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            with suppress(OSError):
                for part in body if pause else [body]:
                    self.wfile.write(part.encode())
                    time.sleep(pause)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/join/{TOKEN}", asked
        finally:
            server.shutdown()


def test_a_remote_source_does_what_a_local_one_does(served):
    source = RemoteSource(Server(served.link), MAIN)
    other = RemoteSource(Server(served.link), MAIN)
    local = LocalSource(COURSE.lesson(MAIN), None, served.store)
    for action in (Predict("4"), Check({"price-1": "9"}), Check(RIGHT)):
        source.send(action)
        assert as_data(other.view(Place("work"))) == as_data(local.view(Place("work")))
    with pytest.raises(Refused, match="cannot be changed"):
        source.send(Predict("1"))
    assert source.on_new_numbers().view().variant == "practice-1"
    with pytest.raises(Refused, match="new numbers in another window"):
        other.send(Predict("1"))


def test_an_experiment_runs_on_the_server(served):
    source = RemoteSource(Server(served.link), "depth-limits")
    source.send(Predict(source.view(Place("commit")).body.task.form.options[0].id))
    lab = source.view(Place("work")).body.figures[0]
    knob = lab.knobs[0]
    assert source.run(lab.id, {knob.name: "2"}, print)[1].title == "The tree at depth limit 2"
    with pytest.raises(Refused):
        source.run(lab.id, {knob.name: "999"}, print)


@pytest.mark.parametrize(
    ("kind", "data"),
    [
        (int, True),
        (str, 1),
        (Fraction, "1e999999999"),
        (Fraction, "1/0"),
        (Place, {"type": "Place", "stage": "app.quit"}),
        (Place, {"type": "Visit", "stage": "work"}),
        (Page, {"type": "Page"}),
    ],
)
def test_the_decoder_coerces_nothing(kind, data):
    with pytest.raises(Malformed):
        from_data(kind, data)


def test_a_number_that_json_lacks_comes_through():
    series = Series("", (0, 1.5), (inf, -inf))
    assert from_data(Series, json.loads(json.dumps(as_data(series), allow_nan=False))) == series


@pytest.mark.parametrize(
    ("words", "status", "body", "more"),
    [
        ("status 302", 302, "", {"Location": "/elsewhere"}),
        ("status 200", 200, "<html>", {}),
        ("status 200", 200, "[" * 9_000, {}),
        ("over 10,000 bytes", 200, " " * 20_000, {}),
        ("no connection", 200, "{}", {"Content-Length": 9}),
        ("no connection", 200, " " * 1000, {"pause": 0.02}),
        ("Gone.\\x1b[2J", 401, '{"error": "Gone.\\u001b[2J"}', {}),
    ],
    ids=range(7),
)
def test_a_strange_answer_is_a_plain_error(words, status, body, more, monkeypatch, capfd):
    monkeypatch.setattr(remote, "LARGEST_ANSWER", 10_000)
    monkeypatch.setattr(remote, "ANSWER_SECONDS", 0.3)
    with answering(status, body, **more) as (link, asked):
        assert main(["learn", link]) == 2
    error = capfd.readouterr().err
    assert words in error
    assert TOKEN not in error
    assert asked == ["/api/lessons"]


@pytest.mark.parametrize(
    "start",
    ["http://class.example", "http://127.0.0.1@class.example", "ftp://localhost", "http://["],
)
def test_a_link_is_for_https_or_loopback(start):
    """Making a Server connects to nothing."""
    with pytest.raises(InputError, match="https") as caught:
        Server(f"{start}/join/{TOKEN}")
    assert TOKEN not in str(caught.value)


@pytest.mark.parametrize(
    "name",
    ["../a.csv", "/tmp/a.csv", "conftest.py", "a-b.sh", "../a-b.py", ".a.csv", "a.csv\n", ""],
)
def test_a_server_cannot_choose_where_a_file_is_saved(name):
    source = LocalSource(COURSE.lesson(MAIN), None, Store(None))
    source.send(Predict("4"))
    page = as_data(source.view(Place("work")))
    page["body"]["downloads"] = [as_data(Download(name, "", Table("", [], [])))]
    with answering(200, json.dumps(page)) as (link, _), pytest.raises(Refused, match="not safe"):
        RemoteSource(Server(link), MAIN).view()


def spoiled(data, name=""):
    """With an escape sequence, markup and an action in front of every text."""
    if isinstance(data, dict):
        return {key: spoiled(value, key) for key, value in data.items()}
    if isinstance(data, list):
        return [spoiled(item, name) for item in data]
    fractions = {"weight", "tolerance", "alpha", "error"}
    fixed = name in {"type", "stage", "standing", "status", "style", "practice", *fractions}
    return f"\x1b]0;\x9b[/][@click=app.quit]{data}" if isinstance(data, str) and not fixed else data


@pytest.mark.parametrize("stage", ["brief", "commit", "work", "verdict", "gate", "carry"])
@driven
async def test_text_from_a_server_stays_text(stage):
    source = LocalSource(COURSE.lesson(MAIN), None, Store(None))
    source.send(Predict("4"))
    source.send(Check(RIGHT | ({"price-1": "9", "grid": ()} if stage == "work" else {})))
    with answering(200, json.dumps(spoiled(as_data(source.view(Place(stage)))))) as (link, _):
        screen = lambda: LessonScreen("\x1b[/]", RemoteSource(Server(link), MAIN))  # noqa: E731
        async with facing(screen, (160, 60)) as me:
            await me.sees("[/][@click=app.quit]")
            assert not {"\x1b", "\x9b"} & {*me.text}


@driven
async def test_the_terminal_works_a_served_lesson_and_outlasts_a_dropped_connection():
    store = Store(None)
    with serving(store=store) as served:
        served.send("predict", option="4")
        served.send("visit", stage="work")
        server = Server(served.link)
        entries = server.contents().lessons
    async with ServedApp(lambda: ServedMap(server, entries)).run_test() as pilot:
        me = Person(pilot)
        with serving(store=store, port=served.port):
            await me.sees("0 of 4 accepted")
            await me.press("enter")
            await me.sees("overtake T0?")
        await me.press(*"0.0053", "enter")
        await me.sees("no connection", "0.0053")
        await me.press("ctrl+q")
        await me.sees("Quit again")
        with serving(store=store, port=served.port):
            await me.press("enter")
            await me.sees("accepted, 1 attempt")
            await me.press("escape")
            await me.sees("Course map", "1 of 4 accepted")


def test_a_link_brings_the_course_s_glossary(served):
    assert list(Server(served.link).contents().glossary) == COURSE.glossary() != []
