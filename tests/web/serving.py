"""Servers on loopback that stop by themselves, and a plain client for them."""

import json
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from threading import Thread
from typing import NamedTuple
from urllib.parse import urlencode

from courseware.course.catalog import Course
from courseware.flow.session import Session
from courseware.flow.store import Store
from courseware.web.app import listen, make_app, make_server
from courseware.web.learners import OnePerson

TOKEN = "a-token-for-tests"
COURSE = Course()
MAIN = "cost-complexity"


class Answer(NamedTuple):
    status: int
    headers: object
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Served(NamedTuple):
    port: int
    store: Store
    course: Course

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def link(self):
        return f"{self.url}/join/{TOKEN}"

    def ask(self, path, body=None, **headers):
        own = {"Authorization": f"Bearer {TOKEN}", "Cookie": f"courseware{self.port}={TOKEN}"}
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            connection.request("GET" if body is None else "POST", path, body, own | headers)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read().decode())

    def send(self, kind, lesson=MAIN, **fields):
        return self.ask(f"/api/lessons/{lesson}", json.dumps({"kind": kind, **fields}))

    def post(self, place, fields, lesson=MAIN):
        return self.ask(f"/lessons/{lesson}/{place}", urlencode(fields))

    def state(self, lesson=MAIN, variant=None):
        return Session(self.course.lesson(lesson), variant, self.store).state


@contextmanager
def serving(course=COURSE, store=None, *, port=0, url=None, learners=None):
    store = store or Store(None)
    with listen("127.0.0.1", port) as listener:
        served = Served(listener.getsockname()[1], store, course)
        app = make_app(learners or OnePerson(course, store, TOKEN), url or served.url)
        server = make_server(app)
        thread = Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            served.ask("/static")  # One that is stopped as it starts leaves a socket open.
            yield served
        finally:
            server.should_exit = True
            thread.join(10)
