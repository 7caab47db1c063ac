"""The JSON interface, which the terminal uses."""

import json

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from courseware.view.data import Malformed, Writer, action_from_data, with_fields
from courseware.view.page import Page, Work
from courseware.view.remote import Contents
from courseware.view.source import Source
from courseware.web.guards import read_body
from courseware.web.learners import Learner
from courseware.web.site import Site, glossary_of, place_in, settings_in
from courseware.web.sources import OpenLesson

JSON = "application/json"


class Api:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.routes = [
            Route("/api/lessons", self.contents),
            Route("/api/lessons/{lesson}", self.lesson, methods=["GET", "POST"]),
            Route("/api/lessons/{lesson}/again", self.again, methods=["POST"]),
            Route("/api/lessons/{lesson}/experiments/{experiment}", self.experiment),
        ]

    async def contents(self, request: Request) -> Response:
        entries = await self.site.sources.course_map(learner := self._learner(request))
        return _json(Contents(self.site.learners.title, entries, glossary_of(learner)))

    async def lesson(self, request: Request) -> Response:
        lesson, place, action = self._open(request), place_in(request.query_params), None
        if request.method == "POST":
            try:
                action = action_from_data(json.loads(await read_body(request)))
            except Malformed as error:
                raise HTTPException(422, str(error)) from None
            except (ValueError, RecursionError):
                raise HTTPException(400, "The body is not JSON.") from None

        def exchange(source: Source) -> Response:
            if action is not None:
                source.send(action)
            return _view(source.view(place), lesson.slot.writer)

        return await lesson.use(exchange)

    async def again(self, request: Request) -> Response:
        return _view(await self._open(request).go_again(), Writer())

    async def experiment(self, request: Request) -> Response:
        query, id = request.query_params, request.path_params["experiment"]
        run = self._open(request).run
        figures = await run(place_in(query), id, settings_in(query), request.is_disconnected)
        return _json(figures)

    def _learner(self, request: Request) -> Learner:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        return self.site.admit(token.strip() if scheme.lower() == "bearer" else "")

    def _open(self, request: Request) -> OpenLesson:
        lesson, variant = request.path_params["lesson"], request.query_params.get("variant")
        return self.site.open(self._learner(request), lesson, variant)


def _view(page: Page, writer: Writer) -> Response:
    """The page, with its stage and its tasks where a script finds them at once."""
    more = {"stage": f'"{page.place.stage}"'}
    if isinstance(page.body, Work):
        tasks = [{"id": x.id, "prompt": x.prompt, "status": x.status} for x in page.body.tasks]
        more["tasks"] = json.dumps(tasks)
    return Response(with_fields(writer.json(page), **more), media_type=JSON)


def _json(view: object) -> Response:
    return Response(Writer().json(view), media_type=JSON)
