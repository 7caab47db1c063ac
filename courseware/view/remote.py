"""A course on a server, reached by a personal link. The server is not trusted."""

import json
import re
import socket
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from ipaddress import ip_address
from ssl import SSLCertVerificationError
from threading import Timer
from time import sleep
from typing import Any, NamedTuple, Self
from urllib.parse import quote, urlencode, urlsplit

from courseware.course.glossary import Term
from courseware.figures import Figure, Progress
from courseware.files import Fault, InputError
from courseware.flow.events import Action
from courseware.flow.session import Refused
from courseware.view.course_map import Entry
from courseware.view.data import Data, action_as_data, from_data
from courseware.view.downloads import SAFE_NAME
from courseware.view.page import Page, Place, Work

CONNECT_SECONDS, ANSWER_SECONDS = 10, 120  # An experiment is slow.
LARGEST_ANSWER, LONGEST_ERROR = 8_000_000, 400
KNOB = "knob:"  # Before a knob's name in a query.
DROPPED = "There is no connection to the server. Nothing is lost: try again when it is back."


class Contents(NamedTuple):
    """What a link leads to."""

    title: str
    lessons: Sequence[Entry]
    glossary: Sequence[Term] = ()


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


class Server:
    """No message names the token."""

    def __init__(self, link: str) -> None:
        try:
            address = urlsplit(link.strip())
            self._host, self._port = address.hostname or "", address.port
            path = re.fullmatch(r"([!-~]*)/join/([\w.~-]+)/?", address.path, re.ASCII)
        except ValueError:
            path = None
        if not path or not self._host or address.scheme not in ("http", "https"):
            message = "A link looks like https://HOST/join/TOKEN. Copy the whole of yours."
            raise InputError(Fault("LINK", None, message))
        self._base, self._token = path.groups()
        self._secure = address.scheme == "https"
        if not self._secure and not is_loopback(self._host):
            raise self._error("Over plain HTTP others could read your link. Ask for an https one.")

    def contents(self) -> Contents:
        try:
            contents: Contents = self.ask(Contents, "")
        except Refused as refusal:
            raise self._error(str(refusal)) from None
        if not contents.lessons:
            raise self._error("No lesson is open to you yet.")
        return contents

    def ask(self, kind: Any, path: str, event: Data = None) -> Any:
        """The answer, as this type. With an event it is a POST. Raises Refused or InputError."""
        status, body = self._exchange(path, event)
        if status == 429:
            sleep(1)
            status, body = self._exchange(path, event)
        try:
            data = json.loads(body)
            if status == 200:
                return from_data(kind, data)
            reason = from_data(str, data["error"])[:LONGEST_ERROR]
        except (ValueError, LookupError, TypeError, RecursionError):
            message = f"The answer (status {status}) is not from this version of courseware."
            raise self._error(f"{message} Check the link, or try again later.") from None
        raise Refused(reason) if status in (409, 413, 422) else self._error(reason)

    def _exchange(self, path: str, event: Data) -> tuple[int, bytes]:
        """http.client follows no redirect and uses no proxy, so the token goes nowhere else."""
        opener = HTTPSConnection if self._secure else HTTPConnection
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        method, sent = ("POST", json.dumps(event)) if event is not None else ("GET", None)
        try:
            port = self._port or opener.default_port
            with closing(opener(self._host, port, timeout=CONNECT_SECONDS)) as connection:
                connection.connect()
                # A socket's timeout starts again with each byte, so it cannot bound the whole.
                connection.sock.settimeout(None)
                deadline = Timer(ANSWER_SECONDS, _hang_up, [connection.sock])
                deadline.daemon = True
                deadline.start()
                try:
                    connection.request(method, f"{self._base}/api/lessons{path}", sent, headers)
                    with connection.getresponse() as response:
                        body = response.read(LARGEST_ANSWER + 1)
                finally:
                    deadline.cancel()
        except SSLCertVerificationError as error:
            raise self._error(f"Its certificate is not trusted: {error.verify_message}") from None
        except (OSError, HTTPException, UnicodeError):
            raise self._error(DROPPED) from None
        if len(body) > LARGEST_ANSWER:
            raise self._error(f"The answer is over {LARGEST_ANSWER:,} bytes, and was not read.")
        if response.length:
            raise self._error(DROPPED)
        return response.status, body

    def _error(self, message: str) -> InputError:
        return InputError(Fault(self._host, None, message))


def _hang_up(line: socket.socket) -> None:
    with suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)


class RemoteSource:
    """A lesson on a server."""

    def __init__(self, server: Server, lesson: str) -> None:
        self.server, self.lesson = server, lesson
        self._page: Page | None = None  # The latest.

    def view(self, place: Place | None = None) -> Page:
        page: Page = self.server.ask(Page, self._path("", place))
        downloads = page.body.downloads if isinstance(page.body, Work) else ()
        if not all(SAFE_NAME.fullmatch(file.name) for file in downloads):
            raise Refused("The server offers a file with a name that is not safe to save.")
        self._page = page
        return page

    def send(self, action: Action) -> None:
        self.server.ask(Page, self._path(""), action_as_data(action))

    def run(
        self, experiment: str, settings: Mapping[str, str], progress: Progress
    ) -> Sequence[Figure]:
        knobs = {KNOB + name: value for name, value in settings.items()}
        ending = f"/experiments/{quote(experiment, safe='', errors='replace')}"
        path = self._path(ending, self._page.place if self._page else None, **knobs)
        figures: Sequence[Figure] = self.server.ask(Sequence[Figure], path)
        return figures

    def on_new_numbers(self) -> Self:
        self.server.ask(Page, self._path("/again"), {})
        return type(self)(self.server, self.lesson)

    def _path(self, ending: str, place: Place | None = None, **query: str) -> str:
        if self._page:  # So that no answer is marked on numbers that were dealt elsewhere since.
            query["variant"] = self._page.variant or ""
        fields = urlencode(query | (place._asdict() if place else {}), errors="replace")
        return f"/{quote(self.lesson, safe='', errors='replace')}{ending}?{fields}"
