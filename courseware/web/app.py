"""The server: its routes, what it says when something is wrong, and where it listens."""

import socket
import sys
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp

from courseware.files import InputError
from courseware.files.writing import loggable
from courseware.flow.session import Refused
from courseware.web import assets
from courseware.web.api import Api
from courseware.web.guards import guarded
from courseware.web.learners import Learners
from courseware.web.pages import Pages, html
from courseware.web.practice import PracticePages
from courseware.web.site import Site

FAULT = "The server could not do that, and has said why in its log. Your saved work is safe."


def make_app(learners: Learners, url: str) -> ASGIApp:
    """`url` is the scheme, host and port at which learners reach it."""
    site = Site(learners, url)
    app = Starlette(
        routes=[
            *Api(site).routes,
            *Pages(site).routes,
            *PracticePages(site).routes,
            *assets.ROUTES,
        ],
        exception_handlers=dict.fromkeys([HTTPException, Refused, InputError, 500], _error),
    )
    app.router.redirect_slashes = False  # Behind a proxy it would lead to plain HTTP.
    return guarded(app, url)


async def _error(request: Request, error: Exception) -> Response:
    status, message, headers = 500, FAULT, None
    match error:
        case HTTPException():
            status, message, headers = error.status_code, error.detail, error.headers
        case Refused():
            status, message = 409, str(error)
        case InputError():  # A lesson's fault may quote a key, so only the log has it.
            print(*(loggable(str(fault)) for fault in error.faults), sep="\n", file=sys.stderr)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"error": message}, status, headers)
    response = html("web/error.html", status, message=message, invited=status != 401)
    response.headers.update(headers or {})
    return response


def make_server(
    app: ASGIApp, certificate: Path | None = None, key: Path | None = None
) -> uvicorn.Server:
    """Raises OSError if the certificate cannot be used. Run it on a socket from `listen`."""
    config = uvicorn.Config(
        app,
        ssl_certfile=certificate,
        ssl_keyfile=key,
        access_log=False,  # It would hold the links.
        log_level="warning",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=3,
    )
    config.load()
    return uvicorn.Server(config)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=2048)
    # Or the body of each answer waits 40 ms for the headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
