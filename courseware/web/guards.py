"""What a request must pass before it reaches a lesson, and the headers on every answer."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from courseware.view.remote import is_loopback

LARGEST_BODY, BODY_SECONDS = 512 * 1024, 30
BURST, EACH_SECOND = 40, 10
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    # No path, so no token. With `no-referrer`, a browser would send its forms with no Origin.
    "Referrer-Policy": "strict-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",  # Unless the answer says otherwise.
}
RAW_HEADERS = {name.lower().encode(): value.encode() for name, value in HEADERS.items()}


def guarded(app: ASGIApp, url: str) -> ASGIApp:
    """The app, for requests that are addressed to `url` and do not come from another site."""

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*(RAW_HEADERS | dict(message["headers"])).items()]
            await send(message)

        await (_refusal(Request(scope), url) or app)(scope, receive, send_with_headers)

    return guard


def _refusal(request: Request, url: str) -> JSONResponse | None:
    own, host, name = urlsplit(url), request.headers.get("host", ""), ""
    with suppress(ValueError):
        name = urlsplit(f"//{host}").hostname or ""
    if name != own.hostname and not is_loopback(name):
        return JSONResponse({"error": "This server does not answer to that Host."}, 400)
    if request.headers.get("origin", url) not in (url, f"{own.scheme}://{host}"):
        return JSONResponse({"error": "Requests from other sites are refused."}, 403)
    return None


async def read_body(request: Request) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > LARGEST_BODY:
                    raise HTTPException(413, f"A request has at most {LARGEST_BODY:,} bytes.")
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The request did not arrive whole. Send it again.") from None
    return bytes(body)


@dataclass
class Allowance:
    """One learner's requests: a burst, which fills again at a steady rate."""

    spent: float = 0
    at: float = field(default_factory=monotonic)

    def spend(self) -> None:
        now = monotonic()
        self.spent, self.at = max(self.spent - (now - self.at) * EACH_SECOND, 0), now
        if self.spent + 1 > BURST:
            message = "That is too many requests. Wait a second, and try again."
            raise HTTPException(429, message, {"Retry-After": "1"})
        self.spent += 1
