"""Practice in a browser, for one person. A class has none, since its keys are secret."""

import asyncio
from functools import partial
from typing import get_args
from urllib.parse import parse_qsl

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from courseware.flow.practice.planning import Kind
from courseware.view.practice import MASTERY, NO_SLIPS, Practice
from courseware.view.sitting import SittingSource
from courseware.web.guards import read_body
from courseware.web.pages import address, html, respond
from courseware.web.site import Site
from courseware.web.sources import OpenLesson

SITTING = "/practice/{sitting:int}"


class PracticePages:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.routes = [
            Route("/practice", self.overview, methods=["GET"]),
            Route("/practice", self.begin, methods=["POST"]),
            Route("/practice/slips", self.overview),
            Route(SITTING, self.resume),
            Route(SITTING + "/{stage}", self.page, methods=["GET", "POST"]),
            Route(SITTING + "/{stage}/{exercise}", self.page, methods=["GET", "POST"]),
        ]

    def _practice(self, request: Request) -> Practice:
        self.site.admit(request.cookies.get(self.site.cookie, ""))
        if not (practice := self.site.learners.practice):
            raise HTTPException(404, "A served class has no practice.")
        return practice

    async def overview(self, request: Request) -> Response:
        overview = await asyncio.to_thread(self._practice(request).overview)
        name = "slips" if request.url.path.endswith("slips") else "practice"
        return html(f"web/{name}.html", overview=overview, MASTERY=MASTERY, NO_SLIPS=NO_SLIPS)

    async def begin(self, request: Request) -> Response:
        """The button's value is `resume`, a kind of sitting, or `drill LESSON EXERCISE`."""
        practice, body = self._practice(request), await read_body(request)
        kind, *names = dict(parse_qsl(body.decode(errors="replace"))).get("begin", "").split(" ")
        if kind == "resume":
            sitting = await asyncio.to_thread(practice.left)
        elif known := [each for each in get_args(Kind) if each == kind]:
            sitting = await asyncio.to_thread(practice.begin, known[0], *names[:2])
        else:
            raise HTTPException(400, "There is no such kind of sitting.")
        return RedirectResponse(f"/practice/{sitting.id}" if sitting else "/practice", 303)

    async def resume(self, request: Request) -> Response:
        page = await self._open(request).use(lambda source: source.view())
        return RedirectResponse(address(page, page.place), 303)

    async def page(self, request: Request) -> Response:
        return await respond(request, partial(self._open, request))

    def _open(self, request: Request, _variant: str | None = None) -> OpenLesson:
        practice, id = self._practice(request), request.path_params["sitting"]

        def source() -> SittingSource:
            if id >= 2**63 or not (sitting := practice.find(id)):
                raise HTTPException(404, "You have no sitting with this number.")
            return SittingSource(sitting)

        return OpenLesson(self.site.sources, "", f"practice/{id}", source, is_slow=True)
