"""`courseware serve`: the course in a browser, or a class's served assignments."""

import gc
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from courseware.cli import PASSED
from courseware.course.catalog import Course
from courseware.files import Fault, InputError
from courseware.files.writing import printable
from courseware.flow.store import Store, default_path


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, nargs="?", metavar="FOLDER", help="a class; otherwise your own work")
    add("--host", default="127.0.0.1", metavar="H", help="where to listen (%(default)s)")
    add("--port", type=_port, default=8000, metavar="P", help="0 is any free one (%(default)s)")
    add("--url", type=base_url, help="the https address that learners use, such as a proxy's")
    add("--certificate", type=Path, metavar="FILE", help="speak HTTPS, with this PEM file")
    add("--key", type=Path, metavar="FILE", help="its private key, if that is in another file")


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError("a port is a whole number from 0 to 65535")
    return int(text)


def base_url(text: str) -> str:
    """As a browser writes it in Origin. Plain HTTP is for loopback only."""
    from courseware.view.remote import is_loopback

    url = text.lower().removesuffix("/")
    found = re.fullmatch(r"(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(?::(\d+))?", url)
    if not (
        found
        and _port(found[3] or "443")
        and (found[1] == "https" or is_loopback(found[2].strip("[]")))
    ):
        raise ArgumentTypeError("write it as https://HOST or https://HOST:PORT, with no path")
    return url.removesuffix(":443" if found[1] == "https" else ":80")


def run(args: Namespace) -> int:
    from courseware.classroom.folder import Classroom
    from courseware.view.remote import is_loopback
    from courseware.web.app import listen, make_app, make_server
    from courseware.web.classes import ServedClass
    from courseware.web.learners import Learners, OnePerson, own_token

    host = args.host.lower()
    if not is_loopback(host) and not ((args.url or "").startswith("https:") or args.certificate):
        cure = "Give --certificate FILE, or the --url https://HOST of a proxy that has one."
        raise _error(host, f"Beyond this machine, links must travel by HTTPS. {cure}")
    if host in ("0.0.0.0", "::", "") and not args.url:
        raise _error(host, "This names no one address. Give the --url that learners will use.")
    if args.key and not args.certificate:
        raise _error("--key", "A key goes with a certificate. Give --certificate FILE too.")
    learners: Learners
    if args.folder:
        learners, ending, faults = ServedClass(Classroom(args.folder, args.course)), "", []
        advice = f"For personal links, run: courseware class links {args.folder} --url {{url}}"
    else:
        course, path = Course(args.course), default_path()
        token = own_token(path.with_name("serve-token"))
        learners, ending = OnePerson(course, Store(path), token), f"/join/{token}"
        faults, advice = course.contents[1], "Open this link in a browser, and keep it to yourself."
    try:
        listener = listen(host, args.port)
    except OSError as error:
        cure = "Choose another --port or --host; --port 0 takes any free one."
        raise _error(f"{host}:{args.port}", f"{error.strerror}. {cure}") from None
    with listener:
        scheme, name = "https" if args.certificate else "http", f"[{host}]" if ":" in host else host
        url = args.url or f"{scheme}://{name}:{listener.getsockname()[1]}"
        try:
            server = make_server(make_app(learners, url), args.certificate, args.key)
        except OSError as error:
            cure = "Give a PEM certificate, and its private key in the same file or as --key."
            raise _error(str(args.certificate), f"{error.strerror}. {cure}") from None
        print(url + ending, flush=True)
        for line in (*map(str, faults), advice.replace("{url}", url), "Ctrl+C stops."):
            print(printable(line), file=sys.stderr)
        # Short sweeps, and seldom a whole one: with a large class open that takes half a second.
        gc.set_threshold(20_000, 2, 50)
        server.run([listener])
    return PASSED


def _error(subject: str, message: str) -> InputError:
    return InputError(Fault(subject, None, message))
